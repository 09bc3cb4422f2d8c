package runtime_test

import (
	"image/color"
	"slices"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

func TestAPassUsesOnlyItsPartOfADeclaredGroup(t *testing.T) {
	for _, perDraw := range []bool{false, true} {
		dev := open(t)
		g := gpu.NewGraph(dev)
		lightmap, tally := gpu.NewTarget(g, "lightmap", gpu.RGBA16Float), gpu.NewArray[uint32](dev, 1)
		stage := gen.StageGroup{Level: gpu.NewBufferOf[float32](dev, 0.2), Lightmap: lightmap, Tally: tally}
		overrides := gen.DeclaredOverrides{Boost: new(float32(2)), Bias: new(float32(0.1))}

		// The first pass draws to a texture that its own group holds.
		if perDraw {
			pass, material := gpu.NewPass(g, "bake", gen.ColorTargets{Color: lightmap}), gpu.NewMaterial(stage)
			bake := gen.NewBake(pass, gen.StageGroup{}, overrides)
			pass.OnDraw(func() { bake.SetStageGroup(material); bake.Draw() })
		} else {
			gen.AddBake(g, stage, lightmap, overrides)
		}
		gen.AddTakeTally(g, gen.StageGroup{Tally: tally}, gpu.Workgroups(1), overrides)
		gen.AddRelight(g, stage, g.Screen(), overrides)

		frame, screen := compile(t, g), gpu.NewOffscreen(dev, 2, 2)
		for range 2 {
			if got, want := picture(t, frame, screen).NRGBAAt(1, 1), (color.NRGBA{153, 51, 0, 255}); got != want { // (0.2 + 0.1) × 2, and 0.2
				t.Errorf("with a material %v: got %v, want %v", perDraw, got, want)
			}
		}
		got, err := tally.Read(t.Context())
		must(t, err)
		if !slices.Equal(got, []uint32{2}) {
			t.Errorf("the tally is %v, want 2", got)
		}
	}
}

func TestADeclaredGroupHidesNoMistake(t *testing.T) {
	dev := open(t)
	level := gpu.NewBufferOf[float32](dev, 1)
	g := gpu.NewGraph(dev)
	gen.AddRelight(g, gen.StageGroup{Level: level}, g.Screen())
	_, err := g.Compile(t.Context())
	wantError(t, err, `"lightmap"`, "not set")

	g = gpu.NewGraph(dev)
	gen.AddBake(g, gen.StageGroup{Level: level}, g.Screen(), gpu.Override("boots", 1))
	_, err = g.Compile(t.Context())
	wantError(t, err, `no override "boots"`)
}

func TestADeclaredGroupCanBeEmptyWhereOnlyItsValueIsUsed(t *testing.T) {
	dev := open(t)
	g := gpu.NewGraph(dev)
	gen.AddPrime(g, gen.CoatGroup{}, new(float32(0.4)), g.Screen())
	if got, want := picture(t, compile(t, g), gpu.NewOffscreen(dev, 1, 1)).NRGBAAt(0, 0), (color.NRGBA{102, 0, 0, 255}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

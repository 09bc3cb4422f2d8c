package runtime_test

import (
	"testing"
	"time"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/recipes/gen"
)

// The docs quote the recipes here.

func TestRecipeForPicking(t *testing.T) {
	dev := open(t)
	g := gpu.NewGraph(dev)
	ids := gpu.NewTarget(g, "ids", gpu.R32Uint, gpu.Keep()) // it is 0 where nothing is drawn
	var pick gpu.Request[[]uint32]
	pass := gpu.NewPass(g, "ids", gen.UintColorTargets{Color: ids})
	numbered := gen.NewPick(pass)
	topLeft := gpu.NewMesh(dev, []gen.PickVertex{{Position: [2]float32{-1, -1}}, {Position: [2]float32{1, 1}}, {Position: [2]float32{-1, 1}}})
	const number = 1<<31 + 1 // which no float holds
	pass.OnDraw(func() { numbered.Draw(topLeft, number) })
	gen.AddSky(g, new(uint32), g.Screen())
	frame, screen := compile(t, g), gpu.NewOffscreen(dev, 8, 8)

	var selected uint32
	afterRender := func(clicked bool, x, y int) error {
		if size := ids.Size(); clicked && x < size.Width && y < size.Height {
			pick = gpu.TexelsLater[uint32](ids.Rect(x, y, 1, 1))
		}
		if id, ok, err := pick.Poll(); ok {
			selected = id[0]
		} else if err != nil {
			return err
		}
		return nil
	}
	for _, c := range [][3]uint32{{5, 1, number}, {6, 5, 0}, {1, 5, number}} {
		for i := 0; i == 0 || pick.Pending(); i++ {
			must(t, frame.Render(screen))
			must(t, afterRender(i == 0, int(c[0]), int(c[1])))
			time.Sleep(time.Millisecond)
		}
		if selected != c[2] {
			t.Errorf("(%d, %d) has %d, want %d", c[0], c[1], selected, c[2])
		}
	}
	must(t, afterRender(true, 8, 0))
	wantError(t, afterRender(true, -1, 0), "ids", "does not fit")
}

func TestRecipeForBakingOnce(t *testing.T) {
	r := newRig(t)
	dev, ctx := r.dev, t.Context()
	sky := gpu.NewTextureOf[gpu.DimCube](dev, "sky", gpu.RGBA16Float, 64, 64, gpu.Mips(gpu.AllMips))
	bake := gpu.NewGraph(dev)
	for face := range uint32(6) {
		gen.AddSky(bake, &face, sky.Layer(int(face)))
	}
	gpu.AddMips(bake, "sky mips", sky)
	err := bake.Run(ctx)
	must(t, err)
	for face := range 6 {
		r.near(r.pixels(sky.Layer(face).Mip(6))[0][:], 0.003, 0.5, 0.5, float32(face), 1)
	}
}

func TestAFrameFileCopiesRectanglesAndMakesMips(t *testing.T) {
	r := newRig(t)
	patch, err := gen.NewPatchFrame(r.g, gen.PatchInputs{})
	must(t, err)
	r.compute()
	r.near(r.pixels(patch.Patched.Rect(1, 1, 1, 1))[0][:], 0, 0.625, 0.125, 8, 1)
	r.near(r.pixels(patch.Patched.Mip(2))[0][:], 0, 0.75/4, 0.25/4, 8.0/4, 1.0/4)
}

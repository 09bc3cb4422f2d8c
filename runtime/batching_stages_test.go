package runtime_test

import (
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	batches "github.com/wgslgen/wgslgen/runtime/internal/fixture/batches/gen"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

func rectanglePass(g *gpu.Graph) (gpu.RenderPass[batches.UintColorTargets], gpu.Texture2D[gpu.Uint]) {
	target := gpu.NewTarget(g, "target", gpu.R32Uint, gpu.Fixed(batches.Side, batches.Side), gpu.Keep())
	return gpu.NewPass(g, "rectangles", batches.UintColorTargets{Color: target}), target
}

// The two stages of each pipeline here declare one dynamic binding in different ways.
func TestStagesThatDisagreeOnADynamicBindingReadTheSameValue(t *testing.T) {
	dev := open(t)
	pixel, _ := rectangleMesh(dev, 0)
	g := gpu.NewGraph(dev)
	pass, target := rectanglePass(g)
	wide := batches.WideGroup{Bias: gpu.NewBufferOf(dev, uint32(0))}
	widened, narrowed, halfMarked := batches.NewWidened(pass, wide), batches.NewNarrowed(pass, wide), batches.NewHalfMarked(pass)
	paired := gpu.Pair(pass, batches.TonedVertexStage(), batches.WiderFragmentStage(wide))
	wider := func(x, y uint32) batches.Wider {
		return batches.Wider{Shift: [2]uint32{x, y}, Tone: 1 + x, More: [4]uint32{3: 100 * x}}
	}
	rows := []func(x, y uint32){
		func(x, y uint32) { widened.Draw(pixel, wider(x, y)) },
		func(x, y uint32) { narrowed.Draw(pixel, wider(x, y)) },
		func(x, y uint32) { halfMarked.Draw(pixel, batches.Place{Shift: [2]uint32{x, y}, Tone: 1 + x}, 99*x) },
		func(x, y uint32) {
			gpu.SetValue(paired, 0, new(wider(x, y)))
			paired.Draw(pixel)
		},
	}
	pass.OnDraw(func() {
		for y, draw := range rows {
			for x := range uint32(batches.Side) {
				draw(x, uint32(y))
			}
		}
	})
	must(t, compile(t, g).Render(nil))
	texels, err := target.Read(t.Context())
	must(t, err)
	for i, got := range store.ElementsOf[uint32](texels)[:len(rows)*batches.Side] {
		if x, y := i%batches.Side, i/batches.Side; got != uint32(1+101*x) {
			t.Errorf("draw %d of pipeline %d gives %d, want %d", x, y, got, 1+101*x)
		}
	}
}

func TestAPairTakesTheMaterialOfAStageThatHasAllOfAGroup(t *testing.T) {
	dev := open(t)
	pixel, _ := rectangleMesh(dev, 0)
	g := gpu.NewGraph(dev)
	pass, target := rectanglePass(g)
	bias := func(n uint32) batches.NarrowerVertexBiasGroup {
		return batches.NarrowerVertexBiasGroup{Bias: gpu.NewBufferOf(dev, n)}
	}
	first := bias(10)
	pair := gpu.Pair(pass, batches.NarrowerVertexStage(first), batches.WiderFragmentStage(batches.WideGroup(first)))
	pass.OnDraw(func() {
		draw := func(x uint32) {
			gpu.SetValue(pair, 0, &batches.Wider{Shift: [2]uint32{x, 0}})
			pair.Draw(pixel)
		}
		draw(0)
		gpu.SetMaterial(pair, 1, gpu.NewMaterial(bias(20)))
		draw(1)
		gpu.SetMaterial(pair, 1, gpu.NewMaterial(batches.WideGroup{Bias: bias(30).Bias}))
		draw(2)
	})
	must(t, compile(t, g).Render(nil))
	texels, err := gpu.TexelsLater[uint32](target.Rect(0, 0, 3, 1)).Wait(t.Context())
	must(t, err)
	if [3]uint32(texels) != [3]uint32{10, 20, 30} {
		t.Errorf("the materials give %v", texels)
	}
}

func TestAPairSaysThatOnlyOneStageIsDynamic(t *testing.T) {
	g := gpu.NewGraph(open(t))
	pass, _ := rectanglePass(g)
	gpu.Pair(pass, batches.TonedVertexStage(), batches.UnmarkedFragmentStage(batches.UnmarkedFragmentUnmarkedGroup{}))
	pass.OnDraw(func() {})
	_, err := g.Compile(t.Context())
	wantError(t, err, "unmarked.wgsl:4", `"place"`, "only one is //wgslgen:dynamic")
}

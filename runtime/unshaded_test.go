package runtime_test

import (
	"strings"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// A vertex stage whose fragment stage is in another file is a depth-only pipeline, which is easily taken for the pair.
func TestPassWithNoFragmentStage(t *testing.T) {
	dev := open(t)
	type pass = gpu.RenderPass[gen.ColorTargets]
	try := func(more func(*gpu.Graph, pass)) error {
		g := gpu.NewGraph(dev)
		depth := gpu.NewTarget(g, "depth", gpu.Depth24Plus)
		for range 3 {
			p := gpu.NewPass(g, "scene", gen.ColorTargets{Color: g.Screen(), Depth: depth})
			gpu.Pair(p, gen.CoverVertexStage(), gpu.FragmentStage{})
			p.OnDraw(func() {})
			more(g, p)
		}
		_, err := g.Compile(t.Context())
		return err
	}
	err := try(func(*gpu.Graph, pass) {})
	wantError(t, err, "stages.wgsl", `pass "scene #1 (unshaded_test.go:`, "no fragment stage")
	if strings.Contains(err.Error(), "\n") {
		t.Errorf("the mistake of a loop is repeated:\n%v", err)
	}
	must(t, try(func(_ *gpu.Graph, p pass) { gen.NewBox(p) }))
	must(t, try(func(g *gpu.Graph, p pass) { p.Clear(g.Screen(), 1, 0, 0, 1) }))
}

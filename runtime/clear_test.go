package runtime_test

import (
	"math"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

type colorPass = gpu.RenderPass[gen.ColorTargets]

func TestDepthAndStencilAreClearedApart(t *testing.T) {
	r := newRig(t)
	depthOnly := func(p colorPass) { p.ClearDepthOnly(0.75) }
	stencilOnly := func(p colorPass) { p.ClearStencilOnly(5) }
	for name, c := range map[string]struct {
		clear    func(colorPass)
		depths   []float32
		stencils []float32
	}{
		"the depth":   {depthOnly, []float32{0.75, 0.75, 0.75, 0.75}, []float32{1, 1, 0, 0}},
		"the stencil": {stencilOnly, []float32{0.25, 0.25, 1, 1}, []float32{5, 5, 5, 5}},
		"each":        {func(p colorPass) { depthOnly(p); stencilOnly(p) }, []float32{0.75, 0.75, 0.75, 0.75}, []float32{5, 5, 5, 5}},
	} {
		r.run(name, func(r *rig) {
			both := gpu.NewTarget(r.g, "both", gpu.Depth24PlusStencil8, gpu.Keep())
			r.masksLeftHalf(both)
			c.clear(r.boxes("second", gen.ColorTargets{Color: r.g.Screen(), Depth: both}, state(gpu.DepthWriteOff)))
			r.render()
			r.near(r.reds(both), 1e-6, c.depths...)
			r.near(r.reds(gpu.StencilOf(both)), 0, c.stencils...)
		})
	}
	r.run("a mask outlives the depth that it was drawn with", func(r *rig) {
		both := gpu.NewTarget(r.g, "both", gpu.Depth24PlusStencil8)
		r.masksLeftHalf(both)
		marked := desc.Stencil{Front: desc.StencilFace{Test: desc.NotEqual}}
		depthOnly(r.boxes("second", gen.ColorTargets{Color: r.g.Screen(), Depth: both}, state(marked), band(1, 4, inkGreen, 0.5)))
		r.shows(".G..")
	})
	r.eachIsRefused(map[string]func(r *rig){
		"which has no stencil": func(r *rig) {
			stencilOnly(r.boxes("scene", gen.ColorTargets{Color: r.g.Screen(), Depth: r.depth()}, nil))
		},
		"which has no depth to clear": func(r *rig) {
			depthOnly(r.boxes("scene", gen.ColorTargets{Color: r.g.Screen(), Depth: gpu.NewTarget(r.g, "mask", gpu.Stencil8)}, state(gpu.Always)))
		},
	})
}

// masksLeftHalf adds a depth-only pass that gives the left half of a target the depth 0.25 and the stencil value 1.
func (r *rig) masksLeftHalf(both depthTex) {
	pass := gpu.NewPass(r.g, "mask", gpu.DepthTargets{Depth: both})
	drawRects(pass, gpu.Pair(pass, gen.LooseVertexStage(), gpu.FragmentStage{}, stencilCount), []gen.Rect{band(0, 2, inkRed, 0.25)})
}

func TestClearColorChangesBetweenFrames(t *testing.T) {
	r := newRig(t)
	for name, multisampled := range map[string]bool{"plain": false, "multisampled": true} {
		r.run(name, func(r *rig) {
			view, dot := r.view(), gpu.NewMesh(r.dev, square(0))
			pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
			pass.Clear(r.g.Screen(), 1, 0, 0, 1)
			if multisampled {
				pass.Multisample()
			}
			white := gen.NewWhite(pass, view)
			draw := func() { pass.SetClearColor(r.g.Screen(), 0, 1, 0, 1) }
			pass.OnDraw(func() { draw() })
			r.shows("GGGG")
			draw = func() {}
			r.shows("RRRR")
			draw = func() {
				for range 3 { // each write ends the pass and resumes it
					view.View.Set(gen.View{Scale: [2]float32{0.25, 1}})
					white.Draw(dot)
				}
				pass.SetClearColor(r.g.Screen(), 0, 0, 1, 1)
			}
			r.shows("WBBB")
			r.equal("the parts of the pass", len(r.sent.passes), 3)
			draw = func() { pass.SetClearColor(r.g.Screen(), math.NaN(), 0, 0, 1) }
			r.failsToRender(r.screen, "clear_test.go", "cannot be cleared to NaN")
		})
	}
	r.run("with no Clear", func(r *rig) {
		pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
		pass.OnDraw(func() { pass.SetClearColor(r.g.Screen(), 0, 1, 0, 1) })
		r.failsToRender(r.screen, "give that target to Clear before Compile")
	})
}

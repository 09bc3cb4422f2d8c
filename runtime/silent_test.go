package runtime_test

import (
	"slices"
	"strings"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// WebGPU allows each of these mistakes, and draws nothing.

func TestMistakesThatWouldBeSilent(t *testing.T) {
	scene := func(r *rig, depth depthTex) gpu.RenderPass[gen.ColorTargets] {
		return r.boxes("scene", gen.ColorTargets{Color: r.g.Screen(), Depth: depth}, nil)
	}
	inSized := func(change func(gpu.RenderPass[gen.ColorTargets])) func(*rig) {
		return func(r *rig) {
			outer := scene(r, depthTex{})
			r.render() // which gives the graph a size, so that Compile calls the function
			r.g.Sized(func(gpu.Size) { change(outer) })
		}
	}
	newRig(t).eachIsRefused(map[string]func(*rig){
		"no colour to clear: use ClearDepth": func(r *rig) { scene(r, r.depth(gpu.ClearColor(0, 0, 0, 1))) },
		"no depth to clear: use ClearColor":  func(r *rig) { r.drawAndShow(r.target("t", gpu.ClearDepth(1, 0))) },
		"to a colour: use ClearDepth": func(r *rig) {
			depth := r.depth()
			scene(r, depth).Clear(depth, 0, 0, 0, 1)
		},
		"so nothing that … passes the test less":        func(r *rig) { scene(r, r.depth(gpu.ClearDepth(0, 0))) },
		"has the depth test less, but the pass has no":  func(r *rig) { r.boxes("scene", gen.ColorTargets{Color: r.g.Screen()}, state(gpu.Less)) },
		"it has no function, so nothing is uploaded":    func(r *rig) { gpu.AddUpload(r.g, "upload", r.texture("R"), nil) },
		"OnDraw was called twice":                       func(r *rig) { scene(r, depthTex{}).OnDraw(func() {}) },
		`pass "scene": a function given to Sized`:       inSized(func(p gpu.RenderPass[gen.ColorTargets]) { gen.NewBox(p) }),
		"changes this pass, which it did not add":       inSized(func(p gpu.RenderPass[gen.ColorTargets]) { p.Multisample() }),
		"add the pass inside that function":             inSized(func(p gpu.RenderPass[gen.ColorTargets]) { p.OnDraw(nil) }),
		"WGSL has nothing like float64, so use float32": func(r *rig) { r.paint("scene", r.g.Screen()).Uses(gpu.NewArray[struct{ X [2]float64 }](r.dev, 1)) },
	})
}

func TestABlendConstantThatIsNeverSet(t *testing.T) {
	r := newRig(t)
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	fill, draws, sets := gen.NewFill(pass, gpu.BlendConstant), true, false
	pass.OnDraw(nil)
	pass.OnDraw(func() {
		if sets {
			pass.SetBlendConstant(1, 0, 1, 1)
		}
		if draws {
			fill.Draw(inkWhite)
		}
	})
	r.failsToRender(r.screen, "never sets: call SetBlendConstant")
	draws = false
	r.shows("....")
	draws, sets = true, true
	r.shows("MMMM")
}

func TestEveryFaultOfOnePassIsReported(t *testing.T) {
	r := newRig(t)
	closed := r.texture("R")
	closed.Close()
	gen.AddShow(r.g, gen.SourceGroup{Source: closed}, r.g.Screen(), gpu.BlendAt(-1, gpu.BlendAdd), gpu.WriteMask(9, 0), gpu.Less)
	r.show(r.target("unwritten"))
	_, err := r.g.Compile(t.Context())
	wantError(t, err, "it is closed", "location -1", "location 9", "has no depth target", `reads "unwritten"`)
	r.equal("messages", 1+strings.Count(err.Error(), "\n"), 5)
}

func TestAComputePassIsNotToldToDraw(t *testing.T) {
	r := newRig(t)
	pass := gpu.NewComputePass(r.g, "sum")
	sum, array := gen.NewSum(pass, gen.SumGroup{}), gpu.NewArray[uint32](r.dev, 128)
	var halves *gpu.Material[gen.SumGroup]
	pass.OnDispatch(func() {
		if halves != nil {
			sum.SetSumGroup(*halves)
		}
		sum.Dispatch(gpu.Workgroups(1))
	})
	r.failsToRender(nil, "set a material before the dispatch")
	halves = new(gpu.NewMaterial(gen.SumGroup{Counts: array.Slice(0, 64), Addends: array.Slice(64, 128)}))
	if err := r.try(nil); err == nil || !strings.HasSuffix(err.Error(), "use two buffers, even for parts that do not overlap") {
		t.Errorf("got %v", err)
	}
}

func TestRangesNestAndABaseVertexStaysInside(t *testing.T) {
	r := newRig(t)
	var mesh gpu.Mesh
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	white := gen.NewWhite(pass, r.view())
	pass.OnDraw(func() { white.Draw(mesh) })
	squares := slices.Concat(square(0), square(1), square(2), square(3))
	plain, indexed := gpu.NewMesh(r.dev, squares), gpu.NewIndexedMesh(r.dev, squares, []uint16{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
	for want, m := range map[string]gpu.Mesh{
		"..W.": plain.Range(6, 18).Range(6, 12).Range(0, 6),
		"..WW": indexed.BaseVertex(12),
		"...W": indexed.Range(0, 6).BaseVertex(18),
		"W...": indexed.Range(6, 6).BaseVertex(-6),
	} {
		mesh = m
		r.shows(want)
	}
	for want, m := range map[string]gpu.Mesh{
		"reaches past the 6 vertices of the range": plain.Range(6, 6).Range(3, 6).Range(0, 3),
		"each from 0":              plain.Range(6, 6).Range(-3, 3),
		"and a count, each from 0": plain.Range(0, -1).Range(0, 0),
		"but the mesh has 24":      plain.Range(18, 12).Range(6, 6),
		"base vertex 13 takes":     indexed.BaseVertex(13),
		"base vertex -1 takes":     indexed.BaseVertex(-1),
		"base vertex 24 takes":     indexed.Range(0, 3).BaseVertex(24),
		"BaseVertex has no effect": plain.BaseVertex(6),
	} {
		mesh = m
		r.failsToRender(r.screen, want)
	}
}

func TestAdviceOnReadingSuitsTheTarget(t *testing.T) {
	r := newRig(t)
	for words, target := range map[string]colorTex{
		"render to an Offscreen": r.g.Screen(), "make it with Keep": r.target("t"), "use it in a pass": r.target("t", gpu.Keep()),
	} {
		_, err := target.Read(t.Context())
		wantError(t, err, words)
	}
}

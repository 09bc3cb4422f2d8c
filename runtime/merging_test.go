package runtime_test

import (
	"regexp"
	"strings"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

func TestNeighbouringComputePassesShareOne(t *testing.T) {
	r := newRig(t)
	total := gpu.NewArray[uint32](r.dev, 2)
	var counts []gpu.ComputePass
	for range 3 { // the clears of these arrays must not part the passes
		ones := gpu.NewScratch[uint32](r.g, "ones", 2)
		counts = append(counts, gen.AddCount(r.g, gen.CountsGroup{Counts: ones}, gpu.Over(ones)))
		gen.AddSum(r.g, gen.SumGroup{Counts: total, Addends: ones}, gpu.Over(total))
		gen.AddSum(r.g, gen.SumGroup{Counts: total, Addends: ones}, gpu.Over(total))
	}
	r.compute()
	r.counted(total, 6, 6)
	r.equal("passes", regexp.MustCompile(` \(merging_test.go:\d+\)`).ReplaceAllString(r.sent.passNames(), ""), "count #1 to sum #6 (9 passes)")
	r.equal("pipelines set", r.sent.count(driver.SetPipeline), 6)
	r.equal("merged steps in the plan", strings.Count(r.frame.Describe(), "(compute, merged)"), 8)
	counts[1].Enable(false)
	r.compute()
	r.counted(total, 10, 10)

	r.needs("timestamp-query")
	times, err := r.frame.Time(t.Context(), nil)
	must(t, err)
	r.equal("times", len(times), 8)
}

func TestMergedRenderPassesStartAfresh(t *testing.T) {
	r := newRig(t)
	targets := gen.ColorTargets{Color: r.g.Screen(), Depth: gpu.NewTarget(r.g, "stencil", gpu.Stencil8)}
	first := gpu.NewPass(r.g, "first", targets)
	marking := gen.NewBox(first, stencilWrite)
	first.OnDraw(func() {
		first.SetStencilReference(7)
		first.SetViewport(0, 0, 2, 1)
		first.SetScissor(0, 0, 1, 1)
		marking.Draw(gpu.Vertices(6), band(0, 4, inkRed, 0))
	})
	second := r.boxes("second", targets, state(stencilEqual), band(0, 3, inkGreen, 0))
	for _, p := range []gpu.RenderPass[gen.ColorTargets]{first, second} {
		p.Multisample()
	}
	for range 2 {
		r.shows("RGG.")
		r.equal("passes", r.sent.passNames(), "first and second")
	}
	merged := r.pass("first and second")
	r.equal("operations", []driver.Ops{merged.Colors[0].Ops, merged.Depth.Stencil}, []driver.Ops{clearAndDiscard, clearAndDiscard})
}

func TestWhatKeepsRenderPassesApart(t *testing.T) {
	r := newRig(t)
	for name, c := range map[string]struct {
		between func(r *rig, image colorTex)
		want    string
	}{
		"nothing": {func(r *rig, image colorTex) { r.paint("b", image, band(1, 2, inkGreen, 0)) }, "a and b, show"},
		"a depth target": {func(r *rig, image colorTex) {
			r.boxes("b", gen.ColorTargets{Color: image, Depth: r.depth()}, nil, band(1, 2, inkGreen, 0))
		}, "a, b, show"},
		"a write": {func(r *rig, image colorTex) {
			texels := r.texture("....")
			for _, name := range []string{"b", "c"} {
				pass := gpu.NewPass(r.g, name, gen.ColorTargets{Color: image})
				show := gen.NewShow(pass, gen.SourceGroup{Source: texels}, gpu.BlendAdd)
				pass.OnDraw(func() {
					texels.Write(inkTexels(map[string]string{"b": "....", "c": ".G.."}[name]))
					show.Draw()
				})
			}
		}, "a to c (3 passes), c, show"},
	} {
		r.run(name, func(r *rig) {
			image := r.target("image")
			r.paint("a", image, band(0, 1, inkRed, 0))
			c.between(r, image)
			r.show(image)
			r.shows("RG..")
			r.equal("passes", r.sent.passNames(), c.want)
		})
	}
}

func TestAPassIsNotMergedWithOneThatReadsItsResolveTarget(t *testing.T) {
	r := newRig(t)
	for name, background := range map[string]func(r *rig) (scene colorTex){
		"the target shares a texture": func(r *rig) colorTex {
			sky, scene := r.target("sky"), r.target("scene")
			r.paint("sky", sky, band(0, 2, inkBlue, 0))
			gen.AddShow(r.g, gen.SourceGroup{Source: sky}, scene).Multisample()
			return scene
		},
		"an earlier resolve is read": func(r *rig) colorTex {
			scene := r.target("scene")
			r.paint("sky", scene, band(0, 2, inkBlue, 0)).Multisample()
			gen.AddShow(r.g, gen.SourceGroup{Source: scene}, scene, gpu.BlendAlpha).Multisample()
			return scene
		},
		"a material holds it": func(r *rig) colorTex {
			scene := r.texture("BB..")
			pass := gpu.NewPass(r.g, "sky", gen.ColorTargets{Color: scene})
			pass.Multisample()
			pass.Clear(scene, 0, 0, 0, 0)
			show := gen.NewShow(pass, gen.SourceGroup{})
			pass.OnDraw(func() {
				show.SetSourceGroup(gpu.NewMaterial(gen.SourceGroup{Source: scene}))
				show.Draw()
			})
			return scene
		},
	} {
		r.run(name, func(r *rig) {
			scene := background(r)
			r.paint("opaque", scene, band(1, 2, inkGreen, 0)).Multisample()
			r.paint("glass", scene, band(2, 3, inkRed, 0)).Multisample()
			r.show(scene)
			r.shows("BGR.")
		})
	}
}

// An empty array takes another form of the pipeline, so that pass sets two.
func TestMergedPassesEachHaveTheirOwnPipeline(t *testing.T) {
	r := newRig(t)
	empty, full := gpu.NewArray[uint32](r.dev, 0), gpu.NewArray[uint32](r.dev, 2)
	for _, counts := range []gpu.Array[uint32]{empty, full, empty, empty, full} {
		gen.AddCount(r.g, gen.CountsGroup{Counts: counts}, gpu.Workgroups(1))
	}
	r.compute()
	r.compute()
	r.counted(full, 4, 4)
	r.equal("passes", regexp.MustCompile(` \(\S+\)`).ReplaceAllString(r.sent.passNames(), ""), "count #1 to count #5 (5 passes)")
}

// withGap is one colour target, and then a location with none.
type withGap struct{ color colorTex }

func (t withGap) Attachments() ([]gpu.Resource, depthTex) {
	return []gpu.Resource{t.color, nil}, depthTex{}
}

func TestPassesWhoseTargetsEndInAGap(t *testing.T) {
	r := newRig(t)
	for i, ink := range []rgba{inkRed, inkGreen, inkBlue} {
		rect := band(float32(i), float32(i+1), ink, 0)
		if i == 1 {
			r.paint("plain", r.g.Screen(), rect)
			continue
		}
		pass := gpu.NewPass(r.g, "with a gap", withGap{r.g.Screen()})
		drawRects(pass, gpu.Pair(pass, gen.LooseVertexStage(), gen.PlainFragmentStage()), []gen.Rect{rect})
	}
	r.shows("RGB.")
}

func TestIndirectDispatchesInAMergedPass(t *testing.T) {
	r := newRig(t)
	args, counts := gpu.NewArray[gpu.DispatchArgs](r.dev, 1), gpu.NewArray[uint32](r.dev, 12)
	grow := gen.AddCount(r.g, gen.CountsGroup{Counts: gpu.ViewArray[uint32](args)}, gpu.Elements(3))
	gen.AddCount(r.g, gen.CountsGroup{Counts: counts}, gpu.Elements(4))
	gen.AddCount(r.g, gen.CountsGroup{Counts: counts}, gpu.Indirect(args.At(0)))
	gen.AddCount(r.g, gen.CountsGroup{Counts: counts}, gpu.Indirect(args.At(0)))
	gen.AddCount(r.g, gen.CountsGroup{Counts: counts}, gpu.Elements(8))
	for range 3 { // the later frames are replayed
		args.Set([]gpu.DispatchArgs{{X: 2}})
		counts.Set(make([]uint32, 12))
		r.compute()
		r.equal("passes", len(r.sent.passes), 1)
		r.counted(counts, 4, 4, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2)
	}
	grow.Enable(false)
	args.Set([]gpu.DispatchArgs{{X: 1, Y: 1, Z: 1}})
	edited := *gen.ComputeModule
	edited.Source = strings.Replace(edited.Source, "counts[id.x] += 1", "counts[id.x] += 10", 1)
	must(t, sealed.Of(r.dev).Pipelines.Replace(t.Context(), gen.ComputeModule, &edited))
	r.compute()
	r.counted(counts, 44, 44, 44, 44, 13, 13, 13, 13, 2, 2, 2, 2)
}

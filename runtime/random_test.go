package runtime_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/diagnose"
	model "github.com/wgslgen/wgslgen/runtime/internal/fixture/model/gen"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

var (
	randomGraphs = flag.Uint64("graphs", 12, "how many random graphs to run")
	firstGraph   = flag.Uint64("first-graph", 0, "the seed of the first random graph")
)

// TestRandomGraphs renders random graphs for some frames each, with changes in
// between, and compares all that outlasts each frame with the CPU's model.
func TestRandomGraphs(t *testing.T) {
	dev, w := openWatched(t)
	graphs, droppedEarly := *randomGraphs, 0
	if testing.Short() {
		graphs = 2
	}
	for seed := *firstGraph; seed < *firstGraph+graphs; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			runRandomGraph(t, dev, seed, func(r *simRun) {
				before := w.counts().dropped
				r.render()
				droppedEarly += w.counts().dropped - before
			})
		})
	}
	seen := w.counts()
	t.Logf("%+v; %d bundles were dropped by frames", seen, droppedEarly)
	if seen.dropped != seen.bundles {
		t.Errorf("%d bundles were made, and %d released", seen.bundles, seen.dropped)
	}
	if graphs >= 12 && (seen.merged == 0 || seen.resumed == 0 || seen.replays <= seen.bundles || droppedEarly == 0 || seen.mostInstances <= simMostInstances) {
		t.Error("the graphs did not merge and resume passes, reuse bundles, drop bundles and merge draws")
	}
}

// TestRandomGraphsWithoutOptimisations is TestRandomGraphs with each optimisation off, and then with all of them.
func TestRandomGraphsWithoutOptimisations(t *testing.T) {
	all := []gpu.Optimisation{gpu.Bundles, gpu.Merging, gpu.Batching, gpu.MultiDraw, gpu.MeshPool, gpu.Replay, gpu.Sharing, gpu.PassMerging}
	for i, off := range append(slices.Collect(slices.Chunk(all, 1)), all) {
		dev, err := gpu.Open(t.Context(), testenv.Opened{Device: testenv.Device(t, testDriver)}, off...)
		must(t, err)
		each := max(1, *randomGraphs/12)
		for n := range each {
			seed := *firstGraph + uint64(i)*each + n
			t.Run(fmt.Sprint(off, seed), func(t *testing.T) { runRandomGraph(t, dev, seed, (*simRun).render) })
		}
	}
}

// TestRandomGraphsWithDiagnoses has a diagnosis stand in for some of the frames, which must leave all but the screen the same.
func TestRandomGraphsWithDiagnoses(t *testing.T) {
	dev, err := gpu.Open(t.Context(), testenv.Opened{Device: testenv.Device(t, testDriver)})
	must(t, err)
	for seed := *firstGraph; seed < *firstGraph+max(1, *randomGraphs/6); seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			runRandomGraph(t, dev, seed, func(r *simRun) {
				if r.number%16 != 5 {
					r.render()
					return
				}
				r.surface.Resize(r.size.X, r.size.Y)
				r.failing = nil
				_, err := diagnose.Frame(t.Context(), r.frame, r.surface)
				must(t, err)
				r.modelFrame()
				r.compareResources()
			})
		})
	}
}

func runRandomGraph(t *testing.T, dev *gpu.Device, seed uint64, render func(*simRun)) {
	r := &simRun{sim: newSim(dev, seed), t: t, surface: gpu.NewOffscreen(dev, 0, 0)}
	r.other.surface = gpu.NewOffscreen(dev, 0, 0)
	defer r.finish()
	defer r.startBystander()()
	r.compile()
	for r.number = range 32 {
		r.vary()
		r.noteScenery()
		render(r)
	}
}

// simRun renders a sim.
type simRun struct {
	*sim
	t       *testing.T
	surface *gpu.Offscreen
	frame   *gpu.Frame
	number  int
	other   simSurface
}

// simSurface is a second frame of the graph, and a second surface.
type simSurface struct {
	surface *gpu.Offscreen
	frame   *gpu.Frame
}

// switchSurface goes to another surface, or to the other frame, or both. All share the graph's one set of contents.
func (r *simRun) switchSurface() {
	if r.oneIn(2) {
		r.frame, r.other.frame = r.other.frame, r.frame
	}
	if r.roams {
		r.surface, r.other.surface = r.other.surface, r.surface
	} else {
		r.surface.Close()
		r.surface = gpu.NewOffscreen(r.dev, 0, 0)
	}
	if r.oneIn(2) {
		r.resize()
	}
}

// startBystander starts a goroutine that sets, appends to and reads an array which every frame copies.
func (r *simRun) startBystander() (stop func()) {
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for n := uint32(0); ctx.Err() == nil; n++ {
			want := slices.Repeat([]uint32{n}, simScratchLength+int(n%40))
			r.aside.Set(want[:simScratchLength])
			r.aside.Append(want[simScratchLength:]...)
			if got, err := r.aside.Read(r.t.Context()); err != nil || !slices.Equal(got, want) {
				r.t.Errorf("another goroutine wrote %v, and read %v, %v", want, got, err)
				return
			}
			time.Sleep(200 * time.Microsecond)
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

func (r *simRun) finish() {
	if r.t.Failed() {
		for _, p := range r.passes {
			r.t.Logf("pass %s, off: %v", p.about, p.off)
		}
	}
	r.frame.Close()
	r.other.frame.Close()
	r.surface.Close()
	r.other.surface.Close()
	r.close()
}

func (r *simRun) compile() {
	for _, replaced := range []**gpu.Frame{&r.frame, &r.other.frame} {
		frame, err := r.graph.Compile(r.t.Context())
		must(r.t, err)
		(*replaced).Close()
		*replaced = frame
	}
}

// vary makes the changes that come between two frames.
func (r *simRun) vary() {
	switch r.IntN(28) {
	case 0, 1:
		r.resize()
	case 2:
		r.surface.Resize(r.IntN(2)*r.size.X, 0)
		must(r.t, r.frame.Render(r.surface))
	case 3:
		simPick(r.sim, []func(){r.addPass, r.addLookBack})()
		r.compile()
	case 4: // a graph's targets go with its last frame
		r.frame.Close()
		r.other.frame.Close()
		r.compile()
		r.resetTargets(func(*simTexture) bool { return true })
	case 5, 6, 7, 8, 9:
		r.toggle(r.passToSwitch())
	case 19:
		r.removePass()
	case 20:
		module := simPick(r.sim, []*desc.Module{model.ScreenModule, model.TilesModule})
		must(r.t, sealed.Of(r.dev).Pipelines.Replace(r.t.Context(), module, module))
	case 17, 18:
		r.switchSurface()
	case 10, 11, 12, 13:
		r.varyScenery()
	case 14, 15, 16:
		r.varyResources()
	}
	for _, p := range r.passes {
		if p.vary != nil {
			p.vary()
		}
	}
}

// passToSwitch favours the passes that others build on: those that write a history, start a target's samples, or pass something through.
func (r *simRun) passToSwitch() *simPass {
	wanted := simPick(r.sim, []func(*simPass) bool{
		func(*simPass) bool { return true },
		func(p *simPass) bool { return p.smooth && !p.builds },
		func(p *simPass) bool { return p.standIn != nil },
		func(p *simPass) bool { return len(p.targets) > 0 && p.targets[0].life == simHistory },
	})
	if some := simWhere(r.passes, wanted); len(some) > 0 {
		return simPick(r.sim, some)
	}
	return simPick(r.sim, r.passes)
}

func (r *simRun) toggle(p *simPass) {
	p.off = !p.off
	p.Enable(!p.off)
	if r.losesContents() {
		r.surface.Resize(r.size.X, r.size.Y)
		wantError(r.t, r.frame.Render(r.surface), "is switched off", "would lose")
		r.toggle(p)
	}
}

// removePass removes a pass that the graph can do without, because another writes its target before it.
func (r *simRun) removePass() {
	at := r.IntN(len(r.passes))
	p, all := r.passes[at], r.passes
	if len(p.targets) != 1 || p.smooth || !slices.ContainsFunc(all[:at], func(earlier *simPass) bool { return slices.Contains(earlier.targets, p.targets[0]) }) {
		return
	}
	if slices.ContainsFunc(p.sources, func(s *simPart) bool { return s.life != simDevice && !s.hasWriter }) {
		return // a target that no pass names follows neither resizes nor surfaces, as the model's do
	}
	p.Remove()
	r.passes = slices.Delete(slices.Clone(all), at, at+1)
	r.compile()
}

func (r *simRun) resize() {
	old := r.size
	r.size = r.randomSize()
	r.resetTargets(func(t *simTexture) bool { return t.scale.on(old) != t.scale.on(r.size) })
}

func (r *simRun) resetTargets(wanted func(*simTexture) bool) {
	for _, t := range r.textures {
		if t.life != simDevice && wanted(t) {
			t.reset(r.size)
		}
	}
}

func (r *simRun) varyResources() {
	tint := simPick(r.sim, r.tints)
	tint.amount = r.byte()
	tint.buffer.Set(model.Tint{Amount: tint.amount})
	if a := simPick(r.sim, r.arrays); !a.scratch {
		a.values = r.numbers(simScratchLength, 40)
		a.array.Set(a.values)
	}
	part := r.target(func(p *simPart) bool { return p.life == simDevice })
	part.now = r.noise(part.now.bounds.Max)
	part.color.Write(part.now.bytes())
}

func (r *simRun) render() {
	r.surface.Resize(r.size.X, r.size.Y)
	r.failing = nil
	if able := simWhere(r.passes, func(p *simPass) bool { return p.fails && !p.off }); len(able) > 0 && r.oneIn(8) {
		r.failing = simPick(r.sim, able)
	}
	var answers []func()
	for _, p := range r.passes {
		if p.ask != nil && !p.off && r.failing == nil && r.oneIn(2) {
			answers = append(answers, p.ask(r.t))
		}
	}
	err := r.frame.Render(r.surface)
	if r.failing != nil {
		wantError(r.t, err, r.failing.about)
		r.modelFailure()
		return
	}
	must(r.t, err)
	r.modelFrame()
	r.compare()
	for _, check := range answers {
		check()
	}
}

func (r *simRun) modelFailure() {
	for _, p := range r.passes[:slices.Index(r.passes, r.failing)+1] {
		if !p.off && p.store != nil {
			p.store()
		}
	}
}

func (r *simRun) modelFrame() {
	r.rewindScenery()
	for _, t := range r.textures {
		t.beginFrame(r.size)
	}
	for _, a := range r.arrays {
		if a.scratch {
			a.values = make([]uint32, simScratchLength)
		}
	}
	for _, p := range r.passes {
		for _, step := range []func(){p.store, p.run} {
			if !p.off && step != nil {
				step()
			}
		}
		if p.off && p.standIn != nil {
			p.standIn()
		}
	}
	for _, t := range r.textures {
		t.endFrame()
	}
}

func (r *simRun) compare() {
	shown, err := r.surface.Image(r.t.Context())
	must(r.t, err)
	for i := range r.screen.now.texels {
		r.screen.now.texels[i][3] = 255
	}
	r.compareImage(r.screen, shown.Pix)
	r.compareResources()
}

func (r *simRun) compareResources() {
	ctx := r.t.Context()
	for _, p := range r.colors {
		if p.life == simDevice || p.life != simTransient && p.named {
			texels, err := p.color.Read(ctx)
			must(r.t, err)
			r.compareImage(p, texels)
		}
	}
	echo, err := r.echo.Read(ctx)
	if err != nil || len(slices.Compact(echo)) != 1 {
		r.t.Fatalf("frame %d saw a part of another goroutine's write: %v, %v", r.number, echo, err)
	}
	for i, a := range r.arrays {
		if !a.scratch {
			values, err := a.array.Read(ctx)
			must(r.t, err)
			if !slices.Equal(values, a.values) {
				r.t.Fatalf("frame %d: array %d holds %v, want %v", r.number, i, values, a.values)
			}
		}
	}
}

func (r *simRun) compareImage(p *simPart, got []byte) {
	want := p.now.bytes()
	if len(got) != len(want) {
		r.t.Fatalf("frame %d: %v has %d bytes, want %d", r.number, p, len(got), len(want))
	}
	for i := 0; i < len(want); i += 4 {
		if width := p.now.bounds.Dx(); !bytes.Equal(got[i:i+4], want[i:i+4]) {
			r.t.Fatalf("frame %d: %v holds %v at (%d, %d), want %v", r.number, p, got[i:i+4], i/4%width, i/4/width, want[i:i+4])
		}
	}
}

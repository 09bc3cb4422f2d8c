package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Frame is a compiled graph. Later changes to the graph do not touch it, so it
// can keep rendering while they are compiled.
type Frame struct {
	dev   *Device
	graph *Graph
	items []item
	// sized says that some item is a section.
	sized  bool
	closed atomic.Bool

	size    plan.Size
	passes  []*livePass
	objects map[*plan.Resource]*object
	// schedules holds a plan for each recent set of switched-off passes, the latest first.
	schedules []*schedule
	textures  []*memory // the transient ones, which the schedules share
	stores    []*memory // of the latest schedule, for the frame being recorded

	values, staging arena
	spare           *memory // see spareBuffer
}

// livePass is a pass in a frame.
type livePass struct {
	declared *Pass
	declaration
	pipelines []*livePipeline
	// arena is the frame's for a pass with no function. Any other has its own,
	// so that a change in its draws does not move the offsets of other passes.
	arena            *arena
	runs             []run
	plain            bool // no run of it can be a bundle
	blendsByConstant bool
}

// Compile checks the graph, reporting every mistake, and then makes its
// pipelines in parallel. It may run on another goroutine than the one that renders.
func (g *Graph) Compile(ctx context.Context) (*Frame, error) {
	f := &Frame{dev: g.dev, graph: g, items: slices.Clone(g.items)}
	f.sized = slices.ContainsFunc(f.items, func(i item) bool { return i.section != nil })
	f.values.label, f.staging.label = "values", "staged writes"
	if err := errors.Join(ctx.Err(), g.dev.usable()); err != nil {
		return nil, err
	}
	if err := f.build(ctx, plan.Size{}); err != nil {
		return nil, err
	}
	return f, nil
}

// build makes the frame's passes those for a screen size, or for the graph's
// latest if that is zero. After an error the frame is as it was.
func (f *Frame) build(ctx context.Context, size plan.Size) error {
	passes, size, err := f.expand(size)
	if err != nil {
		return err
	}
	objects, err := f.checkPasses(passes)
	if err != nil {
		return err
	}
	first, err := f.plan(passes, size)
	if err != nil {
		return err
	}
	added := slices.DeleteFunc(slices.Clone(passes), func(p *livePass) bool { return p.arena != nil })
	if err := f.makePipelines(ctx, passes, first.plan); err != nil {
		f.dropPasses(added)
		return err
	}
	kept := map[*livePass]bool{}
	for _, p := range passes {
		kept[p] = true
	}
	f.dropPasses(slices.DeleteFunc(f.passes, func(p *livePass) bool { return kept[p] }))
	f.holdObjects(objects)
	f.size, f.passes, f.schedules = size, passes, []*schedule{first}
	return nil
}

// expand returns the passes for a size. Those that the frame has already are returned as they are.
func (f *Frame) expand(size plan.Size) (passes []*livePass, _ plan.Size, _ error) {
	g := f.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	if size != (plan.Size{}) {
		g.size = size
	}
	known := map[*Pass]*livePass{}
	for _, p := range f.passes {
		known[p.declared] = p
	}
	for _, item := range f.items {
		declared := []*Pass{item.pass}
		if item.section != nil {
			if err := g.buildSection(item.section, g.size); err != nil {
				return nil, size, err
			}
			declared = item.section.passes
		}
		for _, p := range declared {
			if known[p] == nil {
				known[p] = &livePass{declared: p, declaration: p.decl}
			}
			passes = append(passes, known[p])
		}
	}
	return passes, g.size, nil
}

// checkPasses makes the checks that the planner cannot, and returns the objects that the passes name.
func (f *Frame) checkPasses(passes []*livePass) (map[*plan.Resource]*object, error) {
	objects := map[*plan.Resource]*object{}
	var errs []error
	for _, p := range passes {
		for _, o := range p.objects {
			objects[&o.Resource] = o
		}
		if p.arena != nil {
			continue // it was checked when it joined the frame
		}
		if err := f.checkPass(p); err != nil {
			errs = append(errs, fmt.Errorf("pass %q: %w", p.Name, err))
		}
	}
	return objects, errors.Join(errs...)
}

func (f *Frame) checkPass(p *livePass) error {
	if p.err != nil {
		return p.err
	}
	for _, o := range p.objects {
		if err := o.usableOn(f.dev); err != nil {
			return err
		}
		if o.graph != nil && o.graph != f.graph {
			return fmt.Errorf("%q belongs to another graph", o.Name)
		}
	}
	for _, pipeline := range p.declaration.pipelines {
		if len(pipeline.groups) > maxSlots {
			return fmt.Errorf("the pipeline %q has %d groups, over the limit of %d", pipeline.desc.Name, len(pipeline.groups), maxSlots)
		}
		if !p.Custom {
			if err := pipeline.checkBound(); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkBound checks that a pipeline can run with no function to give it values or work.
func (p *Pipeline) checkBound() error {
	if p.desc.Compute != nil && p.work == nil {
		return fmt.Errorf("nothing dispatches the pipeline %q: give the pass a dispatch function", p.desc.Name)
	}
	n := 0
	for _, layout := range p.desc.Groups {
		for i := 0; layout != nil && p.desc.Vertex == nil && i < len(layout.Bindings); i++ {
			if b := &layout.Bindings[i]; b.Dynamic {
				if p.values[n] == nil {
					return fmt.Errorf("%v: nothing gives the dynamic binding %q a value: give the pass a function", b.At, b.Name)
				}
				n++
			}
		}
	}
	return nil
}

// makePipelines gives the passes that are new to the frame their pipelines.
func (f *Frame) makePipelines(ctx context.Context, passes []*livePass, planned *plan.Plan) error {
	type pending struct {
		pass *livePass
		*variant
	}
	var making []pending
	for i, p := range passes {
		if p.arena != nil {
			continue
		}
		if p.arena, p.plain = &f.values, p.Kind != plan.Render; p.Custom {
			p.arena = &arena{label: p.Name + " values"}
		}
		for j := range planned.Pipelines[i] {
			described := &planned.Pipelines[i][j]
			program, variants, err := f.dev.holdProgram(described)
			if err != nil {
				return fmt.Errorf("pass %q: %w", p.Name, err)
			}
			p.pipelines = append(p.pipelines, newLivePipeline(p.declaration.pipelines[j], program, described.Groups))
			// wgpu does not carry the stencil reference into a bundle.
			p.plain = p.plain || described.UsesStencil()
			p.blendsByConstant = p.blendsByConstant || described.UsesBlendConstant()
			for _, v := range variants {
				making = append(making, pending{p, v})
			}
		}
	}
	var errs []error
	reported := map[string]bool{}
	for _, m := range making {
		if err := m.wait(ctx); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil && !reported[err.Error()] {
			reported[err.Error()] = true
			errs = append(errs, fmt.Errorf("pass %q: %w", m.pass.Name, err))
		}
	}
	return errors.Join(errs...)
}

func (f *Frame) dropPasses(passes []*livePass) {
	d := f.dev
	for _, p := range passes {
		for _, l := range p.pipelines {
			d.dropProgram(l.program)
		}
		if p.Custom && p.arena != nil {
			p.arena.truncate(d, 0)
		}
		d.whenIdle(func() { d.dropRuns(p, 0) })
	}
}

// holdObjects makes objects the ones that the frame holds. The memory of a graph's object goes with its last frame.
func (f *Frame) holdObjects(objects map[*plan.Resource]*object) {
	d := f.dev
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, o := range objects {
		o.frames++
	}
	for _, o := range f.objects {
		if o.frames--; o.frames == 0 && o.graph != nil {
			o.setMemory(nil, nil)
		}
	}
	f.objects = objects
	d.runIdle()
}

// Needs returns the features that the frame takes, and the limits that it takes
// above WebGPU's defaults, for a program that requests its own device.
func (f *Frame) Needs() desc.Capabilities { return f.schedules[0].plan.Needs }

// Close releases what the frame holds. Twice is harmless.
func (f *Frame) Close() {
	if f.closed.Swap(true) {
		return
	}
	f.dev.betweenFrames(func() {
		f.dropPasses(f.passes)
		f.holdObjects(nil)
		f.values.truncate(f.dev, 0)
		f.staging.truncate(f.dev, 0)
		for _, m := range append(f.textures, f.spare) {
			f.dev.freeLater(m)
		}
	})
}

package runtime

import (
	"context"
	"errors"
	"fmt"
	goruntime "runtime"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Compile checks the graph, reporting every mistake, and then makes its
// pipelines in parallel. It may run on another goroutine than the one that renders.
func (g *Graph) Compile(ctx context.Context) (*Frame, error) {
	g = g.orNone()
	if err := errors.Join(ctx.Err(), g.dev.usable()); err != nil {
		return nil, err
	}
	f := &Frame{
		dev: g.dev, graph: g, items: slices.Clone(g.items), format: g.screen.Format,
		values: &arena{label: "values"}, staging: &arena{label: "staged writes"},
	}
	f.sized = slices.ContainsFunc(f.items, func(i item) bool { return i.section != nil })
	if err := f.build(ctx, plan.Size{}); err != nil {
		return nil, err
	}
	goruntime.SetFinalizer(f, (*Frame).release) // so nothing that a frame holds may point back at it
	return f, nil
}

// build makes the frame's passes those for a screen size, or for the graph's
// latest if that is zero. After an error the frame is as it was.
func (f *Frame) build(ctx context.Context, size plan.Size) error {
	passes, basis, err := f.expand(size)
	if err != nil {
		return err
	}
	objects, err := f.checkPasses(passes, basis.size)
	if err != nil {
		return err
	}
	first, err := f.plan(passes, basis.size)
	if err != nil {
		return err
	}
	if err := f.makePipelines(ctx, passes, first.plan); err != nil {
		f.dropPasses(without(passes, f.passes))
		return err
	}
	f.dropPasses(without(f.passes, passes))
	f.holdObjects(objects)
	f.basis, f.passes, f.schedules = basis, passes, []*schedule{first}
	return nil
}

// without returns the passes that are not among others.
func without(passes, others []*livePass) []*livePass {
	among := map[*livePass]bool{}
	for _, p := range others {
		among[p] = true
	}
	return slices.DeleteFunc(slices.Clone(passes), func(p *livePass) bool { return among[p] })
}

// expand returns the passes for a size. Those that the frame has already are returned as they are.
func (f *Frame) expand(size plan.Size) ([]*livePass, basis, error) {
	g := f.graph
	if err := g.lock(); err != nil {
		return nil, basis{}, err
	}
	defer g.mu.Unlock()
	if size != (plan.Size{}) {
		g.size = size
	}
	known := map[*Pass]*livePass{}
	for _, p := range f.passes {
		known[p.declared] = p
	}
	var passes []*livePass
	for _, item := range f.items {
		declared, err := g.passesOf(item)
		if err != nil {
			return nil, basis{}, err
		}
		for _, p := range declared {
			if known[p] == nil {
				known[p] = &livePass{declared: p, declaration: p.decl}
			}
			passes = append(passes, known[p])
		}
	}
	return passes, f.basisFor(g.size), nil
}

// checkPasses makes the checks that the planner cannot, and returns the objects that the passes name.
// If one fails, the planner's faults with the other passes are reported too.
func (f *Frame) checkPasses(passes []*livePass, size plan.Size) (map[*plan.Resource]*object, error) {
	objects := map[*plan.Resource]*object{}
	reported := func(o *object) bool { return objects[&o.Resource] != nil && f.checkObject(o) != nil }
	sound := plan.Graph{Screen: size, Device: &f.dev.info.Capabilities}
	var errs []error
	for _, p := range passes {
		// A pass was checked when it joined the frame, and a faulty resource is reported once.
		if !p.joined() && (errs == nil || !slices.ContainsFunc(p.objects, reported)) {
			if err := f.checkPass(p); err != nil {
				errs = append(errs, fmt.Errorf("pass %q: %w", p.Name, err))
			} else {
				sound.Passes = append(sound.Passes, &p.Pass)
			}
		}
		for _, o := range p.objects {
			objects[&o.Resource] = o
		}
	}
	if errs != nil {
		return nil, errors.Join(append(errs, plan.CheckEach(&sound))...)
	}
	return objects, nil
}

func (f *Frame) checkPass(p *livePass) error {
	if p.err != nil {
		return p.err
	}
	for _, o := range p.objects {
		if err := f.checkObject(o); err != nil {
			return err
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

func (f *Frame) checkObject(o *object) error {
	if err := o.usableOn(f.dev); err != nil || o.graph == nil || o.graph == f.graph {
		return err
	}
	return fmt.Errorf("%q belongs to another graph", o.Name)
}

// checkBound checks that a pipeline can run with no function to give it values or work.
func (p *Pipeline) checkBound() error {
	if p.desc.Compute != nil && p.work == nil {
		return fmt.Errorf("nothing dispatches the pipeline %q: give the pass a dispatch function", p.desc.Name)
	}
	for n, b := range dynamicBindings(&p.desc) {
		if p.desc.Vertex == nil && p.values[n] == nil {
			return fmt.Errorf("%v: nothing gives the dynamic binding %q a value: give the pass a function", b.At, b.Name)
		}
	}
	return nil
}

func dynamicBindings(p *desc.Pipeline) (dynamic []*desc.Binding) {
	for _, layout := range p.Groups {
		if layout == nil {
			continue
		}
		for i := range layout.Bindings {
			if b := &layout.Bindings[i]; b.Dynamic {
				dynamic = append(dynamic, b)
			}
		}
	}
	return dynamic
}

// makePipelines gives the passes that are new to the frame their pipelines.
func (f *Frame) makePipelines(ctx context.Context, passes []*livePass, planned *plan.Plan) (err error) {
	making := make([][]*variant, len(passes))
	for i, p := range passes {
		if p.joined() {
			continue
		}
		if making[i], err = f.join(p, planned.Pipelines[i]); err != nil {
			return fmt.Errorf("pass %q: %w", p.Name, err)
		}
	}
	var errs []error
	reported := map[string]bool{}
	for i, p := range passes {
		for _, v := range making[i] {
			err := v.wait(ctx)
			if ctx.Err() != nil {
				return errors.Join(ctx.Err(), f.dev.usable())
			}
			if err != nil && !reported[err.Error()] {
				reported[err.Error()] = true
				errs = append(errs, fmt.Errorf("pass %q: %w", p.Name, err))
			}
		}
	}
	return errors.Join(errs...)
}

// join readies a pass for the frame, and returns the pipelines to wait for.
func (f *Frame) join(p *livePass, programs []plan.Program) (making []*variant, _ error) {
	p.arena, p.plain = f.values, p.Kind != plan.Render || !p.Custom
	if p.Custom {
		p.arena = &arena{label: p.Name + " values"}
	}
	for i := range programs {
		described := &programs[i]
		program, variants, err := f.dev.holdProgram(described)
		if err != nil {
			return nil, err
		}
		making = append(making, variants...)
		p.pipelines = append(p.pipelines, newLivePipeline(p.declaration.pipelines[i], program, described.Groups))
		p.plain = p.plain || described.UsesStencil() // wgpu does not carry the stencil reference into a bundle
		p.blendsByConstant = p.blendsByConstant || described.UsesBlendConstant()
	}
	return making, nil
}

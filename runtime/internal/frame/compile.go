package frame

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Compile checks the graph, reporting every mistake, and then makes its pipelines in parallel.
func (g *Graph) Compile(ctx context.Context) (*Frame, error) {
	if err := errors.Join(ctx.Err(), g.Dev.Err()); err != nil {
		return nil, err
	}
	f := &Frame{dev: g.Dev, graph: g, items: slices.Clone(g.items), format: g.Screen.Format, recorder: record.NewRecorder(g.Dev.Device, &g.Owner)}
	f.holdings, f.declared = &holdings{recorded: f.recorder.Holdings}, g.Dev.Pipelines.NewDeclared()
	f.sized = slices.ContainsFunc(f.items, func(i item) bool { return i.section != nil })
	if err := f.build(ctx, plan.Size{}); err != nil {
		return nil, err
	}
	f.join()
	held := f.holdings // the cleanup must not lead to f
	f.cleanup = store.WhenDropped(g.Dev.Store, f, held.release)
	return f, nil
}

// build makes the frame's passes those for a screen size, or for the graph's
// latest if that is zero. After an error the frame is as it was.
func (f *Frame) build(ctx context.Context, size plan.Size) error {
	passes, declared, basis, err := f.expand(ctx, size)
	if err != nil {
		return err
	}
	resized := map[*plan.Resource]plan.Size{}
	for _, p := range passes {
		for _, o := range p.Objects {
			o.AddResized(resized)
		}
	}
	objects, err := f.checkPasses(passes, basis.size, resized)
	if err != nil {
		return err
	}
	schedules := f.schedules
	if !f.plansSuit(passes, basis, resized) {
		first, err := f.plan(passes, basis.size, resized)
		if err != nil {
			return err
		}
		schedules = []*schedule{first}
	}
	if err := f.makePipelines(ctx, passes, schedules[0].plan); err != nil {
		f.dropPasses(passes, f.passes)
		return err
	}
	f.dropPasses(f.passes, passes)
	f.holdObjects(objects)
	f.basis, f.resized, f.passes, f.schedules = basis, resized, passes, schedules
	f.latest.Store(schedules[0].plan)
	f.declared.Store(&plan.Graph{Passes: declared, Screen: basis.size, Resized: resized, Device: &f.dev.Info.Capabilities})
	return nil
}

// dropPasses drops the passes that are not among others, nor among those of a parked setup.
func (f *Frame) dropPasses(passes, others []*record.Live) {
	among := map[*record.Live]bool{}
	for _, p := range others {
		among[p] = true
	}
	for _, s := range f.parked {
		for _, p := range s.passes {
			among[p] = true
		}
	}
	for _, p := range passes {
		if !among[p] {
			f.recorded.Drop(p)
		}
	}
}

// expand returns the passes for a size, and a copy of each as it was declared. Those
// that the frame has already are returned as they are, unless a shader has been revised since.
func (f *Frame) expand(ctx context.Context, size plan.Size) (passes []*record.Live, copies []*plan.Pass, _ basis, _ error) {
	g := f.graph
	if err := g.lock(ctx); err != nil {
		return nil, nil, basis{}, err
	}
	defer g.unlock()
	if size != (plan.Size{}) {
		g.size, g.rendered = size, true
	}
	known := map[*record.Pass]*record.Live{}
	revisions := f.dev.Pipelines.Revisions()
	resizes := g.resizes.Load()
	for _, s := range append(slices.Clip(f.parked), f.setup) {
		for _, p := range s.passes {
			if revisions == s.revisions {
				known[p.Declared] = p
			}
		}
	}
	add := func(p *record.Pass) (err error) {
		if known[p] == nil {
			known[p] = record.NewLive(p)
			known[p].Pipelines, err = f.dev.Pipelines.Revised(p.Pipelines)
		}
		passes, copies = append(passes, known[p]), append(copies, new(p.Pass))
		return err
	}
	for _, item := range f.items {
		declared, err := g.passesOf(item)
		if err != nil {
			return nil, nil, basis{}, err
		}
		for _, p := range declared {
			err = add(p)
			for _, standIn := range known[p].StandIns {
				err = errors.Join(err, add(standIn))
				if live := known[standIn]; !live.Joined() {
					live.Name = plan.ThroughName(known[p].Name) // which may have changed since
				}
			}
			if err != nil {
				return nil, nil, basis{}, err
			}
		}
	}
	b := f.basisFor(g.size)
	b.madeUp, b.revisions, b.resizes = f.sized && !g.rendered, revisions, resizes
	return passes, copies, b, nil
}

// checkPasses makes the checks that the planner cannot, and returns the objects that the passes name.
// If one fails, the planner's faults are reported too.
func (f *Frame) checkPasses(passes []*record.Live, size plan.Size, resized map[*plan.Resource]plan.Size) (map[*plan.Resource]*store.Object, error) {
	objects := map[*plan.Resource]*store.Object{}
	all := plan.Graph{Screen: size, Resized: resized, Device: &f.dev.Info.Capabilities, Refused: map[*plan.Resource]bool{}}
	var errs []error
	for _, p := range passes {
		var faults []error
		for _, o := range p.Objects {
			objects[&o.Resource] = o
			// A pass was checked when it joined the frame, and a faulty resource is reported once.
			if err := f.checkObject(o); err != nil && !p.Joined() && !all.Refused[&o.Resource] {
				faults, all.Refused[&o.Resource] = append(faults, err), true
			}
		}
		if !p.Joined() {
			faults = append(faults, p.Check()...)
		}
		for _, err := range faults {
			errs = append(errs, fmt.Errorf("pass %q: %w", p.Name, err))
		}
		all.Passes = append(all.Passes, &p.Pass)
	}
	if errs != nil {
		return nil, errors.Join(append(errs, plan.Check(&all))...)
	}
	return objects, nil
}

func (f *Frame) checkObject(o *store.Object) error {
	if err := o.Check(f.dev.Store); err != nil || o.Graph == 0 || o.Graph == f.graph.ID {
		return err
	}
	return o.OfAnotherGraph()
}

// makePipelines gives the passes that are new to the frame their pipelines.
func (f *Frame) makePipelines(ctx context.Context, passes []*record.Live, planned *plan.Plan) (err error) {
	making := make([][]*pipeline.Build, len(passes))
	for i, p := range passes {
		if p.Joined() {
			continue
		}
		if making[i], err = f.recorder.Join(p, planned.Pipelines[i]); err != nil {
			return fmt.Errorf("pass %q: %w", p.Name, err)
		}
	}
	return f.waitFor(ctx, passes, making)
}

// waitFor waits for the pipelines of each pass, and reports each failure once.
func (f *Frame) waitFor(ctx context.Context, passes []*record.Live, making [][]*pipeline.Build) error {
	var errs []error
	reported := map[string]bool{}
	for i, p := range passes {
		for _, build := range making[i] {
			err := build.Wait(ctx)
			if ctx.Err() != nil {
				return errors.Join(ctx.Err(), f.dev.Err())
			}
			if err != nil && !reported[err.Error()] {
				reported[err.Error()] = true
				errs = append(errs, fmt.Errorf("pass %q: %w", p.Name, err))
			}
		}
	}
	return errors.Join(errs...)
}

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
	f := &Frame{dev: g.Dev, graph: g, items: slices.Clone(g.items), format: g.Screen.Format, fitting: &fitting{}}
	f.recorder, f.edits = record.NewRecorder(g.Dev.Device, &g.owner), g.Dev.Pipelines.Subscribe()
	f.holdings = &holdings{recorded: f.recorder.Holdings}
	for i, item := range f.items {
		if item.section != nil {
			f.hasSections = true
		} else {
			f.items[i].declared = item.pass.Snapshot()
		}
	}
	first, err := f.fit(ctx, g.contents.size, f.fitting)
	if err != nil {
		return nil, err
	}
	f.take(first, true)
	g.contents.hold()
	held := f.holdings // a cleanup that pointed to f would keep it alive
	f.cleanup = store.WhenDropped(g.Dev.Store, f, held.release)
	return f, nil
}

// checkPasses makes the checks that the planner cannot. If one fails, the planner's faults are reported too.
func (f *Frame) checkPasses(of *fitting) error {
	all := f.planInput(of)
	all.Refused = map[*plan.Resource]bool{}
	var errs []error
	for _, p := range of.passes {
		all.Passes = append(all.Passes, &p.Pass)
		if p.Joined() {
			continue
		}
		var faults []error
		for _, o := range p.Objects {
			if err := f.checkObject(o); err != nil && !all.Refused[&o.Resource] { // a faulty resource is reported once
				faults, all.Refused[&o.Resource] = append(faults, err), true
			}
		}
		for _, err := range append(faults, p.Check()...) {
			errs = append(errs, fmt.Errorf("pass %q: %w", p.Name, err))
		}
	}
	if errs != nil {
		return errors.Join(append(errs, plan.Check(&all))...)
	}
	return nil
}

func (f *Frame) checkObject(o *store.Object) error {
	if err := o.Check(f.dev.Store); err != nil || o.Owner == nil || o.Owner.Graph() == f.graph.owner.ID {
		return err
	}
	return o.OfAnotherGraph()
}

// makePipelines gives the passes that are new to the frame their pipelines.
func (f *Frame) makePipelines(ctx context.Context, passes []*record.Live, planned *plan.Plan) error {
	making := make([][]*pipeline.Build, len(passes))
	for i, p := range passes {
		if p.Joined() {
			continue
		}
		builds, err := f.recorder.Join(p, planned.Pipelines[i])
		if err != nil {
			return fmt.Errorf("pass %q: %w", p.Name, err)
		}
		making[i] = builds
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

package frame

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/readback"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

var errSkipped = errors.New("the surface has no image, so no frame was rendered")

// Capture renders a frame, and starts to read what a target holds at its end.
func (f *Frame) Capture(ctx context.Context, surface driver.Surface, target record.Binding, form readback.Form) (*readback.Download, error) {
	switch err := target.Check(f.dev.Store); {
	case err != nil:
		return nil, err
	case target.Buffer:
		return nil, fmt.Errorf("%q is a buffer: Read it instead", target.Name)
	case target.Life == plan.Screen && target.View.Plane == plan.Current:
		return nil, errors.New("the screen cannot be captured: render to an Offscreen, and take its Image")
	}
	var pending *readback.Download
	err := f.whileRendering(surface, func(r rendering) (err error) {
		pending, err = f.capture(ctx, r, store.FirstImage(target.View), form)
		return err
	})
	if err == nil && pending == nil {
		err = errSkipped
	}
	return pending, err
}

// capture renders a frame with a last pass that reads a view, and starts to read that back.
func (f *Frame) capture(ctx context.Context, r rendering, view plan.View, form readback.Form) (_ *readback.Download, err error) {
	if f.objects[view.Resource] == nil {
		return nil, fmt.Errorf("no pass of the frame uses %q", view.Resource.Name)
	}
	defer f.trim()
	reading := func(v plan.View) (*schedule, error) {
		v.Rect = plan.Rect{}
		return f.plan(f.passes, f.size, f.resized, &plan.Pass{Name: "capture", Kind: plan.Compute, Keep: true, Uses: []plan.View{v}})
	}
	if r.schedule, err = reading(view); err != nil && view.Plane == plan.Current { // it may have only samples
		view.Plane = plan.Samples
		r.schedule, _ = reading(view)
	}
	if r.schedule == nil {
		return nil, err
	}
	if submitted, err := f.run(r); !submitted || err != nil {
		return nil, err
	}
	last := slices.IndexFunc(r.plan.Steps, func(step plan.Step) bool { return step.Pass == len(f.passes) })
	return f.dev.Reader.Texture(ctx, f.stores[r.plan.Steps[last].Uses[0].Store], view, form)
}

// MustRender is Render for which a frame that is skipped is an error.
func (f *Frame) MustRender(surface driver.Surface) error { return f.Watch(surface, nil) }

// Device returns the frame's device.
func (f *Frame) Device() *Device { return f.dev }

// Watch is MustRender with a watcher, which may be nil. A watcher submits the frame, and the surface is not drawn on.
func (f *Frame) Watch(surface driver.Surface, watcher record.Watcher) error {
	submitted := false
	err := f.whileRendering(surface, func(r rendering) (err error) {
		r.watcher = watcher
		submitted, err = f.run(r)
		return err
	})
	if err == nil && !submitted {
		return errSkipped
	}
	return err
}

// refuseQuestions ends the requests of a frame that is closed.
func (f *Frame) refuseQuestions() {
	for _, q := range f.graph.questions.take(func(q question) bool { return q.frame == f }) {
		q.request.Fail(fmt.Errorf("cannot time the frame: %w", store.ErrClosed))
	}
}

// takeQuestions returns the questions that a rendering answers, and gives its input the queries for them.
func (f *Frame) takeQuestions(in *record.Input) (asked []question) {
	if in.Watcher != nil { // which has queries of its own
		return nil
	}
	for _, q := range f.graph.questions.take(func(q question) bool { return q.frame == nil || q.frame == f }) {
		var err error
		if q.pass != nil {
			q.pass, err = q.pass.QueriedAmong(f.passes)
		}
		if err == nil {
			err = f.prepare(q, in)
		}
		if err != nil {
			q.request.Fail(err)
			continue
		}
		asked = append(asked, q)
	}
	return asked
}

func (f *Frame) prepare(q question, in *record.Input) (err error) {
	if q.frame != nil {
		if f.timestamps.Results == nil {
			f.timestamps, err = f.dev.NewTimestamps()
		}
		if err == nil {
			in.Timer = &record.Timer{Queries: f.timestamps}
		}
		return err
	}
	for _, d := range in.Plan.Dropped {
		if d.Pass < len(f.passes) && f.passes[d.Pass].Declared == q.pass && !f.passes[d.Pass].Off {
			return fmt.Errorf("pass %q makes no occlusion queries, since it is dropped, as %s: call its Keep before Compile", d.Name, d.Why)
		}
	}
	if f.occlusion.Results == nil {
		if f.occlusion, err = f.dev.NewOcclusionQueries(); err != nil {
			return err
		}
	}
	if in.Occlusion == nil {
		in.Occlusion = &record.Occlusion{Queries: f.occlusion, Asked: map[*record.Pass]bool{}}
	}
	in.Occlusion.Asked[q.pass] = true
	return nil
}

// answer starts to read the results of a rendering's queries. If that was not submitted, the questions wait for the next.
func (f *Frame) answer(asked []question, in record.Input, submitted bool) {
	if !submitted {
		f.graph.questions.putBack(asked)
		return
	}
	for _, q := range asked {
		q.start(in, q.pass)
	}
}

package frame

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/readback"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

var errSkipped = errors.New("the surface has no image, so no frame was rendered")

// download renders a frame with start, which returns nil if that was skipped, and else what it has started to read.
func (f *Frame) download(surface driver.Surface, start func(rendering) (*readback.Download, error)) (pending *readback.Download, err error) {
	err = f.whileRendering(surface, func(r rendering) (err error) {
		pending, err = start(r)
		return err
	})
	if err == nil && pending == nil {
		err = errSkipped
	}
	return pending, err
}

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
	return f.download(surface, func(r rendering) (*readback.Download, error) {
		return f.capture(ctx, r, store.FirstImage(target.View), form)
	})
}

// capture renders a frame with a last pass that reads a view, and starts to read that back.
func (f *Frame) capture(ctx context.Context, r rendering, view plan.View, form readback.Form) (_ *readback.Download, err error) {
	if f.objects[view.Resource] == nil {
		return nil, fmt.Errorf("no pass of the frame uses %q", view.Resource.Name)
	}
	defer f.trim()
	reading := func(v plan.View) (*schedule, error) {
		return f.plan(f.passes, f.size, &plan.Pass{Name: "capture", Kind: plan.Compute, Keep: true, Uses: []plan.View{v}})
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

// Time renders a frame, waits for it, and returns its render and compute passes with the GPU's time for each.
func (f *Frame) Time(ctx context.Context, surface driver.Surface) (passes []string, times []time.Duration, _ error) {
	d := f.dev
	if !d.Info.Has("timestamp-query") {
		return nil, nil, fmt.Errorf("timing takes the feature \"timestamp-query\", which this device lacks: %w", errors.ErrUnsupported)
	}
	pending, err := f.download(surface, func(r rendering) (_ *readback.Download, err error) {
		if r.timer, err = d.NewTimer(); err != nil {
			return nil, err
		}
		if submitted, err := f.run(r); !submitted || err != nil {
			return nil, err
		}
		passes = r.timer.Passes
		return d.Reader.Buffer(r.timer.Results, "timings", 0, 16*len(passes))
	})
	if err != nil {
		return nil, nil, err
	}
	data, err := pending.Bytes(ctx)
	for _, ticks := range store.ElementsOf[[2]uint64](data) {
		times = append(times, time.Duration(float64(max(ticks[0], ticks[1])-ticks[0])*d.Info.TimestampPeriod))
	}
	return passes, times, err
}

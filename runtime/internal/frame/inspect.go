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

// ErrSkipped is the error of a tool that needs a frame, when the surface has none to give.
var ErrSkipped = errors.New("the surface has no image, so no frame was rendered")

// Capture renders a frame, and starts to read what a target holds at its end.
func (f *Frame) Capture(ctx context.Context, surface driver.Surface, target record.Binding, form readback.Form) (*readback.Download, error) {
	switch err := target.Check(f.dev.Store); {
	case err != nil:
		return nil, err
	case target.Buffer:
		return nil, fmt.Errorf("%q is a buffer: Read it instead", target.Label())
	case target.Life == plan.Screen && target.View.Plane == plan.Current:
		return nil, errors.New("the screen cannot be captured: render to an Offscreen, and take its Image")
	}
	var pending *readback.Download
	err := f.whileRendering(surface, func(r rendering) (err error) {
		pending, err = f.capture(ctx, r, store.FirstImage(target.View), form)
		return err
	})
	if err == nil && pending == nil {
		err = ErrSkipped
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
		return f.plan(f.fitting, &plan.Pass{Name: "capture", Kind: plan.Compute, Keep: true, Uses: []plan.View{v}})
	}
	r.schedule, err = reading(view)
	if err != nil && view.Plane == plan.Current { // it may have only samples
		view.Plane = plan.Samples
		r.schedule, _ = reading(view)
	}
	if r.schedule == nil {
		return nil, err
	}
	if submitted, err := f.submit(r); !submitted || err != nil {
		return nil, err
	}
	if err := f.dev.Reader.WaitToStart(ctx, view.Resource.Name); err != nil {
		return nil, err
	}
	last := slices.IndexFunc(r.plan.Steps, func(step plan.Step) bool { return step.Pass == len(f.passes) })
	return f.dev.Reader.Texture(ctx, f.stores[r.plan.Steps[last].Uses[0].Store], view, form)
}

// Device returns the frame's device.
func (f *Frame) Device() *Device { return f.dev }

// Watch is Render, except that a skipped frame is an error. Unless the watcher is nil, it submits the frame, and the surface is not drawn on.
func (f *Frame) Watch(surface driver.Surface, watcher record.Watcher) error {
	submitted := false
	err := f.whileRendering(surface, func(r rendering) (err error) {
		r.Watcher = watcher
		submitted, err = f.submit(r)
		return err
	})
	if err == nil && !submitted {
		return ErrSkipped
	}
	return err
}

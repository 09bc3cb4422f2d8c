package frame

import (
	"context"
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
)

// Pending returns how the frame treats pipelines that are being made.
func (f *Frame) Pending() *record.Pending { return &f.recorder.Pending }

// Warm makes the pipelines of every variant that has been named, for every mesh layout, and waits for them.
func (f *Frame) Warm(ctx context.Context) error {
	passes, making, err := f.startVariants()
	return errors.Join(err, f.waitFor(ctx, passes, making))
}

func (f *Frame) startVariants() ([]*record.Live, [][]*pipeline.Build, error) {
	if f.graph.Rendering.Swap(true) {
		return nil, nil, errors.New("the graph is rendering: call Warm between frames")
	}
	defer f.graph.Rendering.Store(false)
	defer f.dev.Pin().Unpin()
	if err := f.ready(); err != nil {
		return nil, nil, err
	}
	making := make([][]*pipeline.Build, len(f.passes))
	var errs []error
	for i, p := range f.passes {
		var err error
		if making[i], err = f.recorder.Warm(p, f.passes, f.schedules[0].plan); err != nil {
			errs = append(errs, fmt.Errorf("pass %q: %w", p.Name, err))
		}
	}
	return f.passes, making, errors.Join(errs...)
}

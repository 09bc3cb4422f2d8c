package runtime

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

var errSkipped = errors.New("the surface has no image, so no frame was rendered")

// Capture renders a frame as Render does, and returns what any target of the
// graph holds at its end, as an opaque picture. See [Texture.Image] for the colours.
// Of samples that cannot be resolved it shows the first.
func (f *Frame) Capture(ctx context.Context, surface Surface, target Resource) (*image.NRGBA, error) {
	b := bindingOf(target)
	switch err := b.usableOn(f.dev); {
	case err != nil:
		return nil, err
	case b.Buffer:
		return nil, fmt.Errorf("%q is a buffer: Read it instead", b.Name)
	case b.Life == plan.Screen && b.view.Plane == plan.Current:
		return nil, errors.New("the screen cannot be captured: render to an Offscreen, and take its Image")
	}
	var pending *download
	err := f.whileRendering(surface, func(*schedule) (err error) {
		pending, err = f.capture(ctx, surface, firstImage(b.view))
		return err
	})
	if err != nil {
		return nil, err
	}
	if pending == nil {
		return nil, errSkipped
	}
	picture, err := pending.image(ctx)
	return opaque(picture), err
}

// capture renders a frame with a last pass that reads a view, and starts to read that back.
func (f *Frame) capture(ctx context.Context, surface Surface, view plan.View) (*download, error) {
	if f.objects[view.Resource] == nil {
		return nil, fmt.Errorf("no pass of the frame uses %q", view.Resource.Name)
	}
	defer f.trim()
	reading := func(v plan.View) (*schedule, error) {
		return f.plan(f.passes, f.size, &plan.Pass{Name: "capture", Kind: plan.Compute, Keep: true, Uses: []plan.View{v}})
	}
	s, err := reading(view)
	if err != nil && view.Plane == plan.Current { // it may have only samples
		view.Plane = plan.Samples
		s, _ = reading(view)
	}
	if s == nil {
		return nil, err
	}
	if submitted, err := f.run(s, surface); !submitted || err != nil {
		return nil, err
	}
	last := slices.IndexFunc(s.plan.Steps, func(step plan.Step) bool { return step.Pass == len(f.passes) })
	return f.dev.startPixels(ctx, f.stores[s.plan.Steps[last].Uses[0].Store], view, asPicture)
}

// Timing is the time that the GPU spent on a pass.
type Timing struct {
	Pass string
	Time time.Duration
}

// timer gives the passes of one frame their timestamps.
type timer struct {
	queries driver.Handle
	results *memory
	timings []Timing
}

// maxTimedPasses follows from WebGPU's 4,096 queries in a set.
const maxTimedPasses = 2048

// Time renders a frame as Render does, waits for it, and returns the GPU's time
// for each render and compute pass. It takes the feature "timestamp-query".
func (f *Frame) Time(ctx context.Context, surface Surface) ([]Timing, error) {
	d := f.dev
	if !d.info.Has("timestamp-query") {
		return nil, fmt.Errorf("timing takes the feature \"timestamp-query\", which this device lacks: %w", errors.ErrUnsupported)
	}
	var t timer
	var pending *download
	err := f.whileRendering(surface, func(s *schedule) (err error) {
		if t.queries, err = d.driver.CreateTimestamps("timings", 2*maxTimedPasses); err != nil {
			return err
		}
		defer d.driver.Release(driver.KindQuerySet, t.queries)
		if t.results, err = d.newBufferMemory("timings", 16*maxTimedPasses, driver.BufferQueryResolve|driver.BufferCopySrc); err != nil {
			return err
		}
		defer d.freeLater(t.results)
		d.recorder.timer = &t
		defer func() { d.recorder.timer = nil }()
		if submitted, err := f.run(s, surface); !submitted || err != nil {
			return err
		}
		pending, err = d.startBytes(t.results, "timings", 0, 16*len(t.timings))
		return err
	})
	if err != nil {
		return nil, err
	}
	if pending == nil {
		return nil, errSkipped
	}
	data, err := pending.wait(ctx)
	if err != nil {
		return nil, err
	}
	for i, ticks := range elementsOf[[2]uint64](data) {
		t.timings[i].Time = time.Duration(float64(max(ticks[0], ticks[1])-ticks[0]) * d.info.TimestampPeriod)
	}
	return t.timings, nil
}

func (t *timer) attach(pass *driver.Pass) {
	if t != nil && len(t.timings) < maxTimedPasses {
		pass.Timestamps, pass.FirstTimestamp = t.queries, 2*len(t.timings)
		t.timings = append(t.timings, Timing{Pass: pass.Label})
	}
}

func (t *timer) resolve(r *recorder) {
	if t != nil && len(t.timings) > 0 {
		r.copy(driver.ResolveTimestamps, driver.Copy{From: t.queries, To: t.results.handle, Size: 2 * len(t.timings)})
	}
}

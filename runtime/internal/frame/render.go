package frame

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Render runs the frame's passes and presents the screen. The surface is nil for a graph that does not use its screen.
func (f *Frame) Render(surface driver.Surface) error {
	if inspect := f.inspector.Load(); inspect != nil {
		return (*inspect)(surface)
	}
	return f.whileRendering(surface, func(r rendering) error {
		_, err := f.submit(r)
		return err
	})
}

// rendering is one call of Render, Capture, Watch or Inspect.
type rendering struct {
	*schedule
	surface driver.Surface
	// Input is what the recorder is given. Of that, the caller sets only the pin and what a tool asks for.
	record.Input
}

// whileRendering calls render with the schedule for a surface, unless that has no pixels.
func (f *Frame) whileRendering(surface driver.Surface, render func(rendering) error) error {
	g := f.graph
	if g.owner.Rendering.Swap(true) {
		return errors.New("the graph is already rendering: it renders one frame at a time, and not from one of its own functions")
	}
	defer g.owner.Rendering.Store(false)
	pin := f.dev.Pin()
	defer pin.Unpin()
	g.contents.hold() // in case its last frame is closed meanwhile
	defer g.contents.letGo()
	if err := f.ready(); err != nil {
		return err
	}
	s, err := f.scheduleFor(surface)
	if s == nil {
		return err
	}
	defer f.subscribeVariants()
	return render(rendering{schedule: s, surface: surface, Input: record.Input{Pin: pin}})
}

var errNoSurface = errors.New("the graph draws to the screen, so Render needs a surface")

// scheduleFor returns the schedule for a surface, or for none. It is nil if the surface has no pixels.
func (f *Frame) scheduleFor(surface driver.Surface) (*schedule, error) {
	contents := f.graph.contents
	var size plan.Size
	if surface == nil {
		size = contents.size()
	} else {
		size.Width, size.Height = surface.Size()
		switch {
		case size.Width < 0 || size.Height < 0:
			return nil, fmt.Errorf("the surface is %d × %d: a side cannot be negative", size.Width, size.Height)
		case size.Width == 0 || size.Height == 0:
			return nil, nil
		}
		if err := contents.turnTo(surface, size); err != nil {
			return nil, err
		}
	}
	if err := f.fitTo(surface, size); err != nil {
		return nil, err
	}
	if err := f.checkScreen(); err != nil {
		return nil, err
	}
	s, err := f.schedule()
	switch {
	case err != nil:
	case s.toScreen && surface == nil:
		err = errNoSurface
	case !s.toScreen && surface != nil:
		err = errors.New("no pass draws to the screen: draw to Graph.Screen, or render with a nil surface")
	case s.toScreen && s.carried != nil:
		err = contents.stayWith(surface, s.carried)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// ready returns why the frame cannot be rendered now, or nil.
func (f *Frame) ready() error {
	if f.closed.Load() {
		return fmt.Errorf("cannot render the frame: %w", store.ErrClosed)
	}
	if f.format != f.graph.Screen.Format {
		return errors.New("SRGB or HDR was called after the frame was compiled: compile the graph again")
	}
	if err := f.dev.Err(); err != nil {
		return err
	}
	return f.graph.owner.TakeStray()
}

// submit records and submits a schedule. It reports whether it was submitted.
func (f *Frame) submit(r rendering) (submitted bool, err error) {
	defer func() { f.finishStores(r.schedule, submitted) }()
	if err := f.findStores(r.schedule); err != nil {
		return false, err
	}
	defer func() {
		f.recorder.End(submitted)
		if failed := f.recorder.EndPrints(submitted); failed != nil {
			err = errors.Join(err, failed)
		}
	}()
	in := r.Input
	in.Plan, in.Sizes, in.Passes, in.Objects, in.Stores = r.plan, f.sizes, f.passes, f.objects, f.stores
	if asked := f.takeQuestions(&in); asked != nil {
		defer func() { f.answer(asked, in, submitted) }()
	}
	if err := f.recorder.Record(in); err != nil {
		return false, err
	}
	if !r.toScreen || r.Watcher != nil && !r.Faithful {
		err := f.recorder.Submit(0, 0)
		return err == nil, err
	}
	view, encoded, err := f.acquire(r)
	switch {
	case errors.Is(err, driver.ErrNoImage):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("taking the screen's image: %w", err)
	}
	err = f.recorder.Submit(view, encoded)
	submitted = err == nil
	return submitted, cmp.Or(err, r.surface.Present())
}

var errNoTwins = errors.New("this surface cannot take both linear and encoded values: leave out SRGB, and encode in the shaders")

// acquire takes the screen's image, with a view that does not encode if some step needs one.
func (f *Frame) acquire(r rendering) (view, encoded driver.Handle, err error) {
	switch twins, ok := r.surface.(driver.TwinSurface); {
	case !r.encoded:
		view, err = r.surface.Acquire(f.dev.Driver, f.format, f.screen.Width, f.screen.Height)
	case ok && f.dev.Info.Twins:
		encoded, view, err = twins.AcquireTwins(f.dev.Driver, f.screen.Width, f.screen.Height)
	default:
		err = errNoTwins
	}
	return view, encoded, err
}

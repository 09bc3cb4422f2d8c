package runtime

import (
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Surface is where a frame's screen is shown: a window, a canvas or an [Offscreen].
type Surface = driver.Surface

// Render runs the frame's passes and presents the screen. The frame follows the
// surface's size, and is skipped while that is zero. A graph that does not use
// its screen takes a nil surface. A steady frame allocates nothing.
func (f *Frame) Render(surface Surface) error {
	return f.whileRendering(surface, func(s *schedule) error {
		_, err := f.run(s, surface)
		return err
	})
}

// whileRendering calls render with the schedule for a surface, unless that has no pixels.
func (f *Frame) whileRendering(surface Surface, render func(*schedule) error) error {
	d := f.dev
	if err := d.beginFrame(); err != nil {
		return err
	}
	defer d.endFrame()
	if f.closed.Load() {
		return fmt.Errorf("cannot render the frame: %w", ErrClosed)
	}
	if err := d.usable(); err != nil {
		return err
	}
	if err := d.takeFailure(); err != nil {
		return err
	}
	size := f.size
	if surface != nil {
		if size.Width, size.Height = surface.Size(); size.Width <= 0 || size.Height <= 0 {
			return nil
		}
	}
	s, err := f.schedule(size)
	switch {
	case err != nil:
		return err
	case s.screen && surface == nil:
		return errors.New("the graph draws to the screen, so Render needs a surface")
	case !s.screen && surface != nil:
		return errors.New("no pass draws to the screen: draw to Graph.Screen, or render with a nil surface")
	}
	return render(s)
}

// run records and submits a schedule. It reports whether it was submitted.
func (f *Frame) run(s *schedule, surface Surface) (submitted bool, err error) {
	if err := f.findStores(s); err != nil {
		return false, err
	}
	d, r := f.dev, &f.dev.recorder
	r.begin(f)
	defer func() { r.end(submitted) }()
	for i := range s.plan.Stores {
		if init := s.plan.Stores[i].Init; init != nil && f.stores[i].blank {
			if err := r.recordAll(init); err != nil {
				return false, err
			}
		}
	}
	if err := r.recordAll(s.plan.Steps); err != nil {
		return false, err
	}
	r.timer.resolve(r)
	f.eachArena(func(a *arena) { a.flush(&r.list) })
	if s.screen {
		view, err := surface.Acquire(d.driver, f.graph.screen.Format, f.size.Width, f.size.Height)
		if errors.Is(err, driver.ErrNoImage) {
			return false, nil
		} else if err != nil {
			return false, fmt.Errorf("taking the screen's image: %w", err)
		}
		r.useScreen(view)
	}
	if err = d.driver.Submit(&r.list); err == nil {
		f.finishStores(s)
	}
	if submitted = err == nil; s.screen {
		if presented := surface.Present(); err == nil {
			err = presented
		}
	}
	return submitted, err
}

func (f *Frame) eachArena(visit func(*arena)) {
	visit(&f.values)
	visit(&f.staging)
	for _, p := range f.passes {
		if p.Custom {
			visit(p.arena)
		}
	}
}

func (r *recorder) begin(f *Frame) {
	list := &r.list
	list.Writes, list.Commands, list.Passes, list.Copies = list.Writes[:0], list.Commands[:0], list.Passes[:0], list.Copies[:0]
	r.frame, r.colors, r.staged, r.bound = f, r.colors[:0], r.staged[:0], bound{}
	r.dev.frameStart.Store(r.scope + 1)
}

func (r *recorder) recordAll(steps []plan.Step) error {
	for i := range steps {
		if step := &steps[i]; step.Pass < len(r.frame.passes) { // a later one only stands for a capture
			if err := r.record(step); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *recorder) end(submitted bool) {
	r.dev.frameStart.Store(0)
	if !submitted {
		r.rescueWrites()
	}
	r.frame.eachArena(func(a *arena) { a.reset(r.dev, submitted) })
	r.dev.ageGroups()
	r.frame, r.pass, r.step, r.timer = nil, nil, nil, nil
}

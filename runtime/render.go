package runtime

import (
	"cmp"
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
	if !f.compiled() {
		return errors.New("the frame is not set: make it with Graph.Compile")
	}
	if err := f.dev.beginFrame(); err != nil {
		return err
	}
	defer f.dev.endFrame()
	if err := f.ready(); err != nil {
		return err
	}
	size, shown := f.size, !isNil(surface)
	if shown {
		size.Width, size.Height = surface.Size()
	}
	switch {
	case size.Width < 0 || size.Height < 0:
		return fmt.Errorf("the surface is %d × %d: a side cannot be negative", size.Width, size.Height)
	case size.Width == 0 || size.Height == 0:
		return nil
	}
	s, err := f.schedule(size)
	switch {
	case err != nil:
		return err
	case s.screen && !shown:
		return errors.New("the graph draws to the screen, so Render needs a surface")
	case !s.screen && shown:
		return errors.New("no pass draws to the screen: draw to Graph.Screen, or render with a nil surface")
	}
	return render(s)
}

// ready returns why the frame cannot be rendered now, if so.
func (f *Frame) ready() error {
	if f.closed.Load() {
		return fmt.Errorf("cannot render the frame: %w", ErrClosed)
	}
	if f.format != f.graph.screen.Format {
		return errors.New("SRGB was called after the frame was compiled: compile the graph again")
	}
	if err := f.dev.usable(); err != nil {
		return err
	}
	return f.dev.takeFailure()
}

// run records and submits a schedule. It reports whether it was submitted.
func (f *Frame) run(s *schedule, surface Surface) (submitted bool, err error) {
	if err := f.findStores(s); err != nil {
		return false, err
	}
	r := &f.dev.recorder
	r.begin(f)
	defer func() { r.end(submitted) }()
	if err := r.recordPlan(s.plan); err != nil {
		return false, err
	}
	if !s.screen {
		err := f.submit(s)
		return err == nil, err
	}
	view, err := surface.Acquire(f.dev.driver, f.format, f.size.Width, f.size.Height)
	switch {
	case errors.Is(err, driver.ErrNoImage):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("taking the screen's image: %w", err)
	}
	r.useScreen(view)
	err = f.submit(s)
	submitted = err == nil
	return submitted, cmp.Or(err, surface.Present())
}

func (f *Frame) submit(s *schedule) error {
	if err := f.dev.driver.Submit(&f.dev.recorder.list); err != nil {
		return err
	}
	f.finishStores(s)
	return nil
}

func (f *Frame) eachArena(visit func(*arena)) {
	visit(f.values)
	visit(f.staging)
	for _, p := range f.passes {
		if p.Custom {
			visit(p.arena)
		}
	}
}

func (r *recorder) begin(f *Frame) {
	list := &r.list
	list.Writes, list.Commands, list.Passes, list.Copies = list.Writes[:0], list.Commands[:0], list.Passes[:0], list.Copies[:0]
	r.frame, r.colors, r.staged = f, r.colors[:0], r.staged[:0]
	r.dev.frameStart.Store(r.scope + 1)
}

// recordPlan fills the list: first the clears of textures that are new, then the steps.
func (r *recorder) recordPlan(p *plan.Plan) error {
	for i := range p.Stores {
		if init := p.Stores[i].Init; init != nil && r.frame.stores[i].blank {
			if err := r.recordAll(init); err != nil {
				return err
			}
		}
	}
	if err := r.recordAll(p.Steps); err != nil {
		return err
	}
	r.timer.resolve(r)
	r.frame.eachArena(func(a *arena) { a.flush(&r.list) })
	return nil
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
	r.frame, r.pass, r.step, r.timer, r.bound = nil, nil, nil, nil, bound{}
}

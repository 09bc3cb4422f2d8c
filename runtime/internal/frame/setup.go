package frame

import (
	"maps"
	"reflect"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// setup is what a frame has for one surface: its history, and the passes and plans for its size.
// Setups share the passes that they have in common, and their transient textures where the sizes agree.
type setup struct {
	*member
	surface driver.Surface // nil until it has been turned to one
	// parent is the history that its own starts as a copy of, until it has been rendered.
	parent *store.History

	basis
	resized map[*plan.Resource]plan.Size
	passes  []*record.Live
	objects map[*plan.Resource]*store.Object
	// schedules holds a plan for each recent set of switched-off passes, the latest first.
	schedules []*schedule
}

// maxSurfaces is how many surfaces a frame remembers.
const maxSurfaces = 16

// holdObjects makes objects the ones that the setup holds.
func (s *setup) holdObjects(objects map[*plan.Resource]*store.Object) {
	for _, o := range objects {
		o.Hold()
	}
	for _, o := range s.objects {
		o.LetGo()
	}
	s.objects = objects
}

func (s *setup) isClosed() bool {
	surface, ok := s.surface.(driver.ClosingSurface)
	return ok && surface.Closed()
}

// allPasses yields the passes of every setup, since one setup can take over those of another.
func (f *Frame) allPasses(yield func(*record.Live) bool) {
	for _, s := range append(slices.Clip(f.parked), f.setup) {
		for _, p := range s.passes {
			if !yield(p) {
				return
			}
		}
	}
}

// join gives the current setup a place among the graph's histories.
func (f *Frame) join() {
	f.member = f.graph.histories.join()
	f.members = append(f.members, f.member)
}

// turnTo makes the setup for a surface the current one. A new surface takes over that of a closed one, or else a copy of the latest.
func (f *Frame) turnTo(surface driver.Surface) {
	if surface == nil {
		return
	}
	if f.history != nil && f.surface != nil && !sameSurface(f.surface, surface) {
		f.parked = append(f.parked, f.setup)
		at := slices.IndexFunc(f.parked, func(s setup) bool { return sameSurface(s.surface, surface) })
		if at < 0 {
			at = slices.IndexFunc(f.parked, func(s setup) bool { return s.isClosed() })
		}
		f.unpark(at)
	} else if at := slices.IndexFunc(f.parked, func(s setup) bool { return sameSurface(s.surface, surface) }); at >= 0 {
		unused := f.setup // no rendering of it got as far as a history
		f.unpark(at)
		f.forget(unused)
	}
	f.surface = surface
	for at := len(f.parked) - 1; at >= 0; at-- {
		if s := f.parked[at]; s.isClosed() || len(f.parked)-at >= maxSurfaces {
			f.parked = slices.Delete(f.parked, at, at+1)
			f.forget(s)
		}
	}
}

// unpark replaces the current setup with a parked one or, if at is negative, with a copy of it.
func (f *Frame) unpark(at int) {
	if at >= 0 {
		f.setup = f.parked[at]
		f.parked = slices.Delete(f.parked, at, at+1)
		return
	}
	objects := f.objects
	f.objects, f.schedules, f.parent = nil, slices.Clone(f.schedules), &f.history.History
	f.holdObjects(objects)
	f.join()
}

// forget gives up a setup that is neither current nor parked.
func (f *Frame) forget(s setup) {
	f.members = slices.DeleteFunc(f.members, func(m *member) bool { return m == s.member })
	s.leave(true)
	s.holdObjects(nil)
	f.dropPasses(s.passes, f.passes)
	f.trim()
}

// plan plans passes as they are switched now, with extra ones after them.
func (f *Frame) plan(passes []*record.Live, size plan.Size, resized map[*plan.Resource]plan.Size, extra ...*plan.Pass) (*schedule, error) {
	s := &schedule{}
	input := plan.Graph{Screen: size, Resized: resized, Device: &f.dev.Info.Capabilities, Edited: f.dev.Pipelines.Edits() > 0, Unshared: f.dev.Off&record.Sharing != 0}
	off := false // the latest pass that stands in for none
	for _, p := range passes {
		if !p.StandsIn {
			off = p.Declared.Off.Load()
		}
		p.Off = off != p.StandsIn
		s.off, input.Passes = append(s.off, p.Off), append(input.Passes, &p.Pass)
	}
	input.Passes = append(input.Passes, extra...)
	var err error
	if s.plan, err = plan.Make(&input); err != nil {
		return nil, err
	}
	s.screen = slices.ContainsFunc(s.plan.Stores, func(s plan.Store) bool { return s.Resource == &f.graph.Screen.Resource })
	s.encoded = slices.ContainsFunc(s.plan.Steps, func(step plan.Step) bool { return step.Encoded })
	return s, nil
}

// plansSuit reports whether the setup's plans hold for passes that have been built again, as they are after a visit to another surface.
func (s *setup) plansSuit(passes []*record.Live, b basis, resized map[*plan.Resource]plan.Size) bool {
	return len(s.schedules) > 0 && s.size == b.size && s.revisions == b.revisions && s.edited == b.edited &&
		maps.Equal(s.resized, resized) && slices.EqualFunc(s.passes, passes, plannedAlike)
}

// plannedAlike reports whether the planner sees no difference between two passes, however they are switched.
func plannedAlike(a, b *record.Live) bool {
	if a == b {
		return true
	}
	x, y := a.Pass, b.Pass
	x.Off = y.Off
	// DeepEqual alone would take two resources that are declared alike for one.
	return slices.Equal(a.Objects, b.Objects) && slices.Equal(x.Clears, y.Clears) && reflect.DeepEqual(x, y)
}

// schedule returns the schedule for a size and for the passes that are switched on now.
func (f *Frame) schedule(size plan.Size) (*schedule, error) {
	if f.basis != f.basisFor(size) {
		if err := f.build(f.dev.Alive, size); err != nil {
			return nil, err
		}
	}
	at := slices.IndexFunc(f.schedules, f.switchedAs)
	if at < 0 {
		s, err := f.plan(f.passes, size, f.resized)
		if err != nil {
			return nil, err
		}
		at = min(len(f.schedules), maxSchedules-1)
		f.schedules = append(f.schedules[:at], s)
	}
	s := f.schedules[at]
	copy(f.schedules[1:], f.schedules[:at])
	f.schedules[0] = s
	for i, p := range f.passes {
		p.Off = s.off[i]
	}
	f.latest.Store(s.plan)
	return s, nil
}

// switchedAs reports whether the passes are switched as they were for a schedule.
func (f *Frame) switchedAs(s *schedule) bool {
	for i, p := range f.passes {
		if !p.StandsIn && s.off[i] != p.Declared.Off.Load() {
			return false
		}
	}
	return true
}

// schedule is a plan with its transient textures.
type schedule struct {
	plan     *plan.Plan
	off      []bool          // by pass
	textures []*store.Memory // by store, once it has been rendered
	screen   bool            // it draws to the screen
	encoded  bool            // some step of it is Encoded
}

// maxSchedules is how many sets of switched-off passes a frame remembers.
const maxSchedules = 8

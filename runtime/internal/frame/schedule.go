package frame

import (
	"maps"
	"reflect"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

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

// plan plans passes as they are switched now, with extra ones after them.
func (f *Frame) plan(passes []*record.Live, size plan.Size, resized map[*plan.Resource]plan.Size, extra ...*plan.Pass) (*schedule, error) {
	s := &schedule{}
	input := plan.Graph{Screen: size, Resized: resized, Device: &f.dev.Info.Capabilities, Edited: f.dev.Pipelines.Edits() > 0, Unshared: f.dev.Off&record.Sharing != 0}
	off := false // whether the latest pass that is no stand-in is switched off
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

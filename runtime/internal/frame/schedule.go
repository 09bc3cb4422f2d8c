package frame

import (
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

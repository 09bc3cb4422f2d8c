package frame

import (
	"cmp"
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
	toScreen bool            // it draws to the screen
	encoded  bool            // some step of it is Encoded
	carried  *plan.Resource  // a target that starts with what the frame before left, or nil
}

// maxSchedules is how many sets of switched-off passes a fitting remembers.
const maxSchedules = 8

// schedule returns the schedule for the passes that are switched on now.
func (f *Frame) schedule() (*schedule, error) {
	at := slices.IndexFunc(f.schedules, f.switchedAs)
	if at < 0 {
		s, err := f.plan(f.fitting)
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

// planInput returns all that the planner takes for a fitting but its passes.
// With no screen it checks them at a nominal size, which checkScreen keeps from any texture.
func (f *Frame) planInput(of *fitting) plan.Graph {
	return plan.Graph{
		Screen: cmp.Or(of.screen, plan.Nominal), Resized: of.sizes.resized, Bytes: of.sizes.bytes, Partial: of.sizes.partial,
		Device: &f.dev.Info.Capabilities, Unshared: f.dev.Off&record.Sharing != 0, Unmerged: f.dev.Off&record.PassMerging != 0,
	}
}

// plan plans a fitting's passes as they are switched now, with extra ones after them.
func (f *Frame) plan(of *fitting, extra ...*plan.Pass) (*schedule, error) {
	input, switches := f.planInput(of), make([]bool, len(of.passes))
	off := false // whether the latest pass that is no stand-in is switched off
	for i, p := range of.passes {
		if !p.StandsIn {
			off = p.Declared.Off.Load()
		}
		p.Off = off != p.StandsIn
		switches[i], input.Passes = p.Off, append(input.Passes, &p.Pass)
	}
	input.Passes = append(input.Passes, extra...)
	planned, err := plan.Make(&input)
	if err != nil {
		return nil, err
	}
	return scheduleOf(of, planned, switches)
}

func scheduleOf(of *fitting, planned *plan.Plan, switches []bool) (*schedule, error) {
	s := &schedule{plan: planned, off: switches, encoded: slices.ContainsFunc(planned.Steps, func(step plan.Step) bool { return step.Encoded })}
	for _, kept := range planned.Stores {
		switch r := kept.Resource; {
		case r == nil:
		case r.Life == plan.Screen:
			s.toScreen = true
		case kept.History && targetOf(of.objects[r]).inSection:
			return nil, targetOf(of.objects[r]).errCarriedInSection("has its Previous frame read")
		case kept.History || r.Life == plan.Kept && r.Preserve:
			s.carried = r
		}
	}
	return s, nil
}

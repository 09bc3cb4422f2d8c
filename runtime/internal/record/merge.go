package record

import (
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
)

// lastPass is what the next step needs to know to go on in the list's latest pass.
type lastPass struct {
	end      int              // the length of the list just after the pass; if the list is longer now, something has come between
	resets   []driver.Command // these undo the viewport and the like that the latest step has set
	settings settings         // what the latest step left set; all zero if it has a function, as its commands are too many to search
}

// settings holds the latest SetPipeline of a pass, and then the latest SetGroup for each slot.
type settings [1 + pipeline.MaxSlots]driver.Command

// change notes a SetPipeline or a SetGroup, and reports whether it differs from what was set.
func (s *settings) change(c *driver.Command) bool {
	current := &s[0]
	if c.Op == driver.SetGroup {
		current = &s[1+c.Slot]
	}
	changed := *current != *c
	*current = *c
	return changed
}

// notePass notes what the commands of a step's pass leave behind.
func (r *Recorder) notePass(body []driver.Command) {
	last := &r.last
	last.end, last.resets, last.settings = len(r.list.Commands), last.resets[:0], settings{}
	switch p := r.pass; {
	case p == nil:
	case p.Custom:
		for i, first := range r.firstState() {
			if r.state[i] != first {
				last.resets = append(last.resets, driver.Command{Op: driver.SetViewport + driver.Op(i), Args: first})
			}
		}
	default:
		for i := range body {
			switch c := &body[i]; {
			case isSetting(c.Op):
				last.settings.change(c)
			case c.Op == driver.ExecuteBundle: // which unsets everything
				last.settings = settings{}
			}
		}
	}
}

// canMerge reports whether a step's pass can go on in the one before. The planner has found that their usages allow it.
// But a copy may have come between them, and times and watchers are for each pass.
func (r *Recorder) canMerge(described *driver.Pass) bool {
	list := &r.list
	return r.step.MergedAs != "" && r.breaks == 0 && r.last.end == len(list.Commands) && r.Timer == nil && r.Watcher == nil &&
		list.Passes[len(list.Passes)-1].Occlusion == described.Occlusion
}

// mergePass adds a step's commands to the list's latest pass, which then ends as the step's own would.
func (r *Recorder) mergePass(described *driver.Pass, body []driver.Command) {
	list := &r.list
	into := &list.Passes[len(list.Passes)-1]
	into.Label = r.step.MergedAs
	for i := range into.Colors {
		into.Colors[i].Store, into.Colors[i].Resolve = described.Colors[i].Store, described.Colors[i].Resolve
	}
	into.Depth.Depth.Store, into.Depth.Stencil.Store = described.Depth.Depth.Store, described.Depth.Stencil.Store
	list.Commands = append(list.Commands[:len(list.Commands)-1], r.last.resets...)
	for ; len(body) > 0 && isSetting(body[0].Op); body = body[1:] {
		if r.last.settings.change(&body[0]) {
			list.Commands = append(list.Commands, body[0])
		}
	}
	list.Commands = append(list.Commands, body...)
}

func isSetting(op driver.Op) bool { return op == driver.SetPipeline || op == driver.SetGroup }

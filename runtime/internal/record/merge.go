package record

import (
	"slices"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// lastPass is what the next step needs to know to go on in the list's latest pass.
type lastPass struct {
	end      int              // the number of commands in the list, with its EndPass
	resets   []driver.Command // these undo the viewport and the like that the latest step has set
	settings []driver.Command // the pipeline and the groups of its one draw or dispatch, if it has no function
}

// notePass notes what the commands of a step's pass leave behind.
func (r *Recorder) notePass(body []driver.Command) {
	last := &r.last
	last.end, last.resets, last.settings = len(r.list.Commands), last.resets[:0], last.settings[:0]
	switch p := r.pass; {
	case p == nil:
	case p.Custom:
		for i, first := range r.firstState() {
			if r.state[i] != first {
				last.resets = append(last.resets, driver.Command{Op: driver.SetViewport + driver.Op(i), Args: first})
			}
		}
	case len(p.pipelines) == 1 && len(body) > 0 && !slices.ContainsFunc(body[:len(body)-1], func(c driver.Command) bool { return !isSetting(c.Op) }):
		last.settings = append(last.settings, body[:len(body)-1]...)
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
	for i := range body { // what is set already need not be set again
		if i == len(r.last.settings) || !isSetting(body[i].Op) {
			list.Commands = append(list.Commands, body[i:]...)
			break
		}
		if body[i] != r.last.settings[i] {
			list.Commands = append(list.Commands, body[i])
		}
	}
}

func isSetting(op driver.Op) bool { return op == driver.SetPipeline || op == driver.SetGroup }

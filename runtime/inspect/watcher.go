package inspect

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// watcher follows one rendering. It notes what the passes bind, and submits
// their commands in parts, so that each look finds what the passes before it have left.
type watcher struct {
	dev     *frame.Device
	shaders *shaders
	looks   []*look
	edits   []edit

	steps   []step
	current step
	noted   map[boundKey]bool // of the current step
	survey  *survey           // once it is submitted
}

// step is a step of the plan, as it was recorded.
type step struct {
	*plan.Step
	parts []int // where its pass begins among the commands, and where that resumes after a write
	end   int
	bound []bound
	look  *look // set if the step is only a probe, which marks the place of this look
}

// bound is a buffer, a texture or a dynamic value, as a draw or a dispatch found it.
type bound struct {
	*desc.Binding
	pipeline *desc.Pipeline
	with     record.Binding
	memory   *store.Memory // of an object of the device
	value    []byte
}

type boundKey struct {
	binding *desc.Binding
	object  *store.Object
	offset  int
}

// Called implements record.Watcher.
func (w *watcher) Called(c record.Call) {
	c.Bindings(func(b *desc.Binding, with *record.Binding, value []byte) {
		key := boundKey{b, with.Object, with.Offset}
		if w.noted[key] || with.Object == nil && !b.Dynamic {
			return
		}
		if w.noted == nil {
			w.noted = map[boundKey]bool{}
		}
		w.noted[key] = true
		found := bound{Binding: b, pipeline: &c.Program.Pipeline, with: *with, value: slices.Clone(value)}
		if with.Object != nil {
			found.memory = with.Memory()
		}
		w.current.bound = append(w.current.bound, found)
	})
}

// Began implements record.Watcher.
func (w *watcher) Began(commands int) { w.current.parts = append(w.current.parts, commands) }

// Recorded implements record.Watcher.
func (w *watcher) Recorded(planned *plan.Step, _ *record.Live, commands int) {
	w.current.Step, w.current.end = planned, commands
	if at := slices.IndexFunc(w.looks, func(l *look) bool { return l.Step == planned }); at >= 0 {
		w.current.look = w.looks[at]
		w.current.look.reach()
	}
	w.steps, w.current = append(w.steps, w.current), step{}
	clear(w.noted)
}

// Submit implements record.Watcher.
func (w *watcher) Submit(in record.Input, list *driver.List, shift int) error {
	w.survey = newSurvey(in, w.steps)
	patches, err := w.newPatches()
	defer patches.retire()
	if err != nil {
		return err
	}
	out := splicer{from: list.Commands, part: driver.List{Writes: list.Writes, Passes: list.Passes, Copies: slices.Clip(list.Copies)}}
	for _, s := range w.steps {
		if before, after := patches.around(in, s); before != nil {
			for _, begin := range s.parts {
				out.takeUpTo(shift + begin)
				out.addCopies(before)
				out.takePass()
				out.addCopies(after)
			}
		}
		if s.look != nil {
			out.takeUpTo(shift + s.end)
			if err := out.submit(w.dev.Driver); err != nil {
				return err
			}
			s.look.download, s.look.Err = s.look.start(w, in)
		}
	}
	out.takeUpTo(len(list.Commands))
	return out.submit(w.dev.Driver)
}

// splicer submits a list in parts, with other commands between its own.
type splicer struct {
	from  []driver.Command
	taken int
	part  driver.List
}

func (s *splicer) takeUpTo(end int) {
	s.part.Commands, s.taken = append(s.part.Commands, s.from[s.taken:end]...), end
}

func (s *splicer) takePass() {
	s.takeUpTo(s.taken + 1 + slices.IndexFunc(s.from[s.taken:], func(c driver.Command) bool { return c.Op == driver.EndPass }))
}

func (s *splicer) addCopies(copies []driver.Copy) {
	for _, c := range copies {
		s.part.Commands = append(s.part.Commands, driver.Command{Op: driver.CopyBuffer, Args: [driver.MaxOffsets]uint32{uint32(len(s.part.Copies))}})
		s.part.Copies = append(s.part.Copies, c)
	}
}

func (s *splicer) submit(to driver.Device) error {
	if len(s.part.Commands)+len(s.part.Writes) == 0 {
		return nil
	}
	err := to.Submit(&s.part)
	s.part.Commands, s.part.Writes = s.part.Commands[:0], nil
	return err
}

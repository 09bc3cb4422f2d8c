package diagnose

import (
	"slices"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// dispatch submits a compute pass, and notes which pipelines work. It ends and resumes the pass before each
// indirect dispatch, as those before and after that one may write its arguments.
func (e *examiner) dispatch(s *step, list *driver.List, part []driver.Command) error {
	var current driver.Handle
	var state []driver.Command // the latest that set the pipeline and each group
	pending := []driver.Command{part[0]}
	for _, c := range part[1:] {
		switch c.Op {
		case driver.SetPipeline, driver.SetGroup:
			state = append(slices.DeleteFunc(state, func(old driver.Command) bool { return old.Op == c.Op && old.Slot == c.Slot }), c)
		case driver.DispatchIndirect:
			if err := e.submit(list, append(pending, driver.Command{Op: driver.EndPass})); err != nil {
				return err
			}
			pending = append(pending[:1], state...)
		}
		current, pending = e.noteWork(s, current, c), append(pending, c)
	}
	return e.submit(list, pending)
}

// noteWork follows a command that is about to run with one of the driver's pipelines set, and returns the one that is set after it.
func (e *examiner) noteWork(s *step, current driver.Handle, c driver.Command) driver.Handle {
	if c.Op == driver.SetPipeline {
		return c.Handle
	}
	for _, p := range s.pipelines {
		if !p.worked && isWork(c) && p.has(current) {
			p.worked = p.foreignArgs || e.hasWork(c)
		}
	}
	return current
}

// hasWork reports whether a draw or a dispatch has any counts that are all above zero.
func (e *examiner) hasWork(c driver.Command) bool {
	count, stride := c.DrawCount()
	counts := 2
	switch c.Op {
	case driver.DispatchIndirect:
		count, stride, counts = 1, 12, 3
	case driver.DrawIndirect, driver.DrawIndexedIndirect:
	default:
		return true
	}
	words := store.ElementsOf[uint32](e.read(&store.Memory{Handle: c.Handle}, int(c.Args[0]), int(c.Args[0]+count*stride)))
	for args := range slices.Chunk(words, int(stride/4)) {
		if !slices.Contains(args[:counts], 0) {
			return true
		}
	}
	return false
}

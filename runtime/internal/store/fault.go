package store

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/caller"
)

// fault is a write that failed. The object's reads and the frames that use it
// report that, until the same part of the object, or all of it, is written.
type fault struct {
	err  error
	part part
}

// part is a buffer's span, or a texture's range and rectangle.
type part struct {
	offset, count int
	plan.Range
	rect plan.Rect
}

// noPart equals no part that can be written, so only a write of everything ends its fault.
var noPart = part{count: unknown}

// note marks the object after a write to a part of it. covered says that the
// write was to all of that part, and whole that the part is all of the object.
func (o *Object) note(written part, covered, whole bool, err error) {
	if err == nil {
		if covered && (whole || written == o.fault.part) {
			o.fault = fault{}
		}
		return
	}
	err = caller.Blame(err)
	switch {
	case o.failUsers(err) && o.Owner != nil: // a graph's object keeps no fault: this frame fails, and the next starts afresh
	case o.fault.err == nil:
		o.fault = fault{fmt.Errorf("an earlier write failed: %w", err), written}
	case o.fault.part != written:
		o.fault.part = noPart
	}
}

// failUsers fails the frames that are being recorded and have used the object, and reports whether there are any.
func (o *Object) failUsers(err error) bool {
	users := o.lockUsers(nil)
	defer unlockUsers(users)
	for _, u := range users {
		u.recording.fail(err)
	}
	return len(users) > 0
}

// Fail gives the object the error of a call that returns none, as a failed write does.
func (o *Object) Fail(err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.fault = fault{caller.Blame(err), noPart}
}

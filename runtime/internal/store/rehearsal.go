package store

import (
	"sync/atomic"

	"github.com/wgslgen/wgslgen/runtime/internal/caller"
)

// rehearsals counts the calls of Rehearse that are running, and the writes that any has left out.
type rehearsals struct{ running, leftOut atomic.Int64 }

// Rehearse calls a function that works from made-up values. It leaves out the function's
// writes to what a frame uses, and reports whether it may have left any out.
func (d *Device) Rehearse(f func()) (leftOut bool) {
	r := &d.rehearsals
	before := r.leftOut.Load()
	r.running.Add(1)
	defer r.running.Add(-1)
	caller.Rehearse(f)
	return r.leftOut.Load() != before
}

// spared reports whether a write to the object is one that a rehearsal leaves out. It is called with mu held.
func (o *Object) spared() bool {
	r := &o.Dev.rehearsals
	if r.running.Load() == 0 || o.Graph != 0 || o.frames == 0 && len(o.users) == 0 || !caller.InRehearsal() {
		return false
	}
	r.leftOut.Add(1)
	return true
}

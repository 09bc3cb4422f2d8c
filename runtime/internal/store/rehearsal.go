package store

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/runtime/internal/caller"
)

// Rehearsal holds back the writes that a function given to Sized makes, at a made-up size, to objects that a frame uses.
// They are not dropped, since the function may not make them again when it is called with the real size.
type Rehearsal struct {
	writes []postponed
	sizes  map[*Object]int // that those would give buffers
}

// postponed is a write that a rehearsal holds back.
type postponed struct {
	object *Object
	part   part
	after  uint64 // the object's count of writes when it came
	// write makes it, with the object's mu held.
	write func() error
}

// rehearsals holds those that are running on a device.
type rehearsals struct {
	running     atomic.Int64
	byGoroutine sync.Map
}

// Rehearse calls a function that works from made-up values.
func (r *Rehearsal) Rehearse(d *Device, f func()) {
	all, here := &d.rehearsals, caller.Goroutine()
	all.running.Add(1)
	defer all.running.Add(-1)
	if outer, nested := all.byGoroutine.Swap(here, r); nested {
		defer all.byGoroutine.Store(here, outer)
	} else {
		defer all.byGoroutine.Delete(here)
	}
	f()
}

// HoldsWrites reports whether Perform has any writes to make.
func (r *Rehearsal) HoldsWrites() bool { return len(r.writes) > 0 }

// Perform makes the writes that were held back, and then calls the function with real values. It leaves out those
// to an object that has been written whole since. One that fails counts only if the function then leaves that object alone.
func (r *Rehearsal) Perform(f func()) {
	writes := slices.DeleteFunc(r.writes, postponed.overtaken)
	*r = Rehearsal{}
	errs := make([]error, len(writes))
	for i := range writes {
		errs[i] = writes[i].make()
	}
	f()
	for i, err := range errs {
		if err != nil {
			writes[i].fail(err)
		}
	}
}

func (p postponed) overtaken() bool {
	p.object.mu.Lock()
	defer p.object.mu.Unlock()
	return p.object.lastWhole > p.after
}

func (p *postponed) make() error {
	p.object.mu.Lock()
	defer p.object.mu.Unlock()
	p.after = p.object.writes
	return p.write()
}

func (p postponed) fail(err error) {
	o := p.object
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.writes == p.after {
		o.note(p.part, false, false, fmt.Errorf("in a function given to Sized: %w", err))
	}
}

func (r *Rehearsal) postpone(o *Object, written part, write func() error) {
	r.writes = append(r.writes, postponed{o, written, o.writes, write})
}

// postponeBytes is postpone for Span.write.
func (r *Rehearsal) postponeBytes(s Span, offset int, data []byte, resize bool) {
	held := slices.Clone(data)
	r.postpone(s.Object, part{offset: s.Offset, count: s.Count}, func() error { return s.write(offset, held, resize) })
	if resize && s.Count == ToEnd {
		if r.sizes == nil {
			r.sizes = map[*Object]int{}
		}
		r.sizes[s.Object] = s.Offset + len(data)
	}
}

// rehearsedLength is Length as it would be if this goroutine's rehearsal had held nothing back.
func (s Span) rehearsedLength() int {
	if r := s.Dev.rehearsal(); r != nil {
		if size, ok := r.sizes[s.Object]; ok {
			return s.LengthIn(size)
		}
	}
	return s.Length()
}

// sparedBy returns the rehearsal that must hold back a write to the object, or nil. It is called with mu held.
func (o *Object) sparedBy() *Rehearsal {
	if o.Graph != 0 || o.frames == 0 && len(o.users) == 0 {
		return nil
	}
	return o.Dev.rehearsal()
}

// rehearsal returns the one that this goroutine is in, or nil.
func (d *Device) rehearsal() *Rehearsal {
	if d.rehearsals.running.Load() == 0 {
		return nil
	}
	found, _ := d.rehearsals.byGoroutine.Load(caller.Goroutine())
	r, _ := found.(*Rehearsal)
	return r
}

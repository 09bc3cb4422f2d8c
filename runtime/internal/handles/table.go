// Package handles gives out driver handles for objects that have no address
// that could serve as one.
package handles

import (
	"fmt"
	"iter"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Table holds a device's objects. Its handles are small numbers from 1, reused
// once removed. The zero value is empty. It is not safe for concurrent use.
type Table[T any] struct {
	entries []Entry[T] // by handle, less one
	free    []driver.Handle
}

// Entry is an object in a Table.
type Entry[T any] struct {
	Kind   driver.Kind
	Object T
	// Borrowed marks an object of the program's own, which a driver never frees.
	Borrowed bool
	live     bool
}

// Add returns a handle for an object.
func (t *Table[T]) Add(e Entry[T]) driver.Handle {
	e.live = true
	if last := len(t.free) - 1; last >= 0 {
		h := t.free[last]
		t.free, t.entries[h-1] = t.free[:last], e
		return h
	}
	t.entries = append(t.entries, e)
	return driver.Handle(len(t.entries))
}

// Find returns the entry of a handle.
func (t *Table[T]) Find(h driver.Handle) (e Entry[T], ok bool) {
	if h-1 < driver.Handle(len(t.entries)) {
		e = t.entries[h-1]
	}
	return e, e.live
}

// Remove takes out the entry of a handle, if it is of the given kind.
func (t *Table[T]) Remove(kind driver.Kind, h driver.Handle) (Entry[T], bool) {
	e, ok := t.Find(h)
	if !ok || e.Kind != kind {
		return Entry[T]{}, false
	}
	t.entries[h-1] = Entry[T]{}
	t.free = append(t.free, h)
	return e, true
}

// All visits the entries, which may be removed on the way.
func (t *Table[T]) All() iter.Seq2[driver.Handle, Entry[T]] {
	return func(yield func(driver.Handle, Entry[T]) bool) {
		for i, e := range t.entries {
			if e.live && !yield(driver.Handle(i+1), e) {
				return
			}
		}
	}
}

// Unknown is the error for a handle that names no object of the kind needed.
type Unknown driver.Handle

func (h Unknown) Error() string {
	return fmt.Sprintf("handle %d names no object of the kind needed: it was released, or is from another device", driver.Handle(h))
}

package store

import (
	"fmt"
	"slices"
	"sync"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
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

// note marks the object after a write to a part of it. covered says that the
// write was to all of that part, and whole that the part is all of the object.
func (o *Object) note(written part, covered, whole bool, err error) {
	o.writes++
	if err == nil {
		if covered && whole {
			o.lastWhole = o.writes
		}
		if covered && (whole || written == o.fault.part) {
			o.fault = fault{}
		}
		return
	}
	switch err = caller.Blame(err); {
	case o.failUsers(err) && o.Graph != 0:
	case o.fault.err == nil:
		o.fault = fault{fmt.Errorf("an earlier write failed: %w", err), written}
	case o.fault.part != written:
		o.fault.part = part{count: Invalid}
	}
}

// Set replaces the span's bytes, and gives the buffer the length that takes.
func (s Span) Set(data []byte) { s.change(0, data, true, true) }

// Write replaces the span's bytes from an offset on.
func (s Span) Write(offset int, data []byte) { s.change(offset, data, false, len(data) == s.Length()) }

// Append adds bytes at the end of the buffer, which the span must reach. They do not escape.
func (s Span) Append(data []byte) {
	if s.Object == nil || len(data) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	written := part{offset: s.Offset, count: s.Count}
	if r := s.sparedBy(); r != nil {
		held := slices.Clone(data)
		r.postpone(s.Object, written, func() error { return s.append(held) })
		return
	}
	s.note(written, false, false, s.append(data))
}

func (s Span) append(data []byte) error {
	odd := 0 // the bytes that are written again, as WebGPU writes whole groups of 4
	if s.ending.size == s.ByteLen() {
		odd = s.ByteLen() % 4
	}
	held := bounce.Get().(*[]byte)
	defer bounce.Put(held)
	*held = append(append((*held)[:0], s.ending.bytes[:odd]...), data...)
	return s.write(s.Length()-odd, *held, true)
}

// ending is the bytes after a buffer's last whole group of 4. They are known while the buffer has that size.
type ending struct {
	bytes [3]byte
	size  int
}

// bounce holds copies of values, so that callers' variables can stay on their stacks.
var bounce = sync.Pool{New: func() any { return new([]byte) }}

// SetValue writes the one value that the span holds, which does not escape.
func (s Span) SetValue(value []byte) {
	held := bounce.Get().(*[]byte)
	defer bounce.Put(held)
	*held = append((*held)[:0], value...)
	s.change(0, *held, false, true)
}

// SetJoined is Set for a head and a tail, which do not escape.
func (s Span) SetJoined(head, tail []byte) {
	held := bounce.Get().(*[]byte)
	defer bounce.Put(held)
	*held = append(append((*held)[:0], head...), tail...)
	s.Set(*held)
}

// Fill writes a new buffer's first contents. If that fails, the buffer is broken.
func (s Span) Fill(data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Broken == nil {
		s.Broken = s.write(0, data, false)
	}
}

func (s Span) change(offset int, data []byte, resize, covers bool) {
	if s.Object == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if r := s.sparedBy(); r != nil {
		r.postponeBytes(s, offset, data, resize)
		return
	}
	err := s.write(offset, data, resize)
	s.note(part{offset: s.Offset, count: s.Count}, covers, s.Length() == s.ByteLen(), err)
}

func (s Span) write(offset int, data []byte, resize bool) error {
	w, err := s.startWrite()
	if err != nil {
		return err
	}
	defer w.done()
	size, start := s.ByteLen(), s.Offset+offset
	if err := s.Fits(size); err != nil {
		return err
	}
	switch length := s.Length(); {
	case resize && offset > 0 && (s.Count != ToEnd || s.Graph != 0):
		return fmt.Errorf("cannot append to a fixed part of %q", s.Name)
	case resize && offset+len(data) != length && (s.Count != ToEnd || s.Graph != 0):
		return fmt.Errorf("cannot set %d bytes in a fixed part of %q that has %d", len(data), s.Name, length)
	case resize && offset+len(data) != length:
		size = start + len(data)
	case offset < 0 || offset+len(data) > length:
		return fmt.Errorf("cannot write %d bytes at byte %d of %q, which has %d", len(data), max(offset, 0), s.Name, length)
	}
	if len(data) > 0 && (start%4 != 0 || len(data)%4 != 0 && start+len(data) < size) {
		return fmt.Errorf("cannot write bytes %d to %d of %q: WebGPU writes whole groups of 4", start, start+len(data), s.Name)
	}
	if size != s.ByteLen() {
		if err := w.resize(size, start); err != nil {
			return err
		}
	}
	if len(data) > 0 && start+len(data) == size {
		s.ending.size = size
		copy(s.ending.bytes[:], data[len(data)-size%4:])
	}
	return w.writeBytes(start, data)
}

// CapacityFor returns the capacity that a buffer takes for a size, given the memory
// that it has, if any. That grows by doubling, and shrinks once it is mostly unused.
func (o *Object) CapacityFor(size int, old *Memory) int {
	switch {
	case old == nil:
		return max(size, o.Least)
	case size > old.Capacity || old.Capacity > 1<<20 && max(size, o.Least) < old.Capacity/8:
		return max(size, o.Least, min(2*min(size, old.Capacity), o.Dev.Limit("maxBufferSize")))
	}
	return old.Capacity
}

// resize changes a buffer's length, keeping its first bytes.
func (w *writer) resize(size, keep int) error {
	o, old := w.object, w.memory
	if capacity := o.CapacityFor(size, old); capacity != old.Capacity {
		moved, err := o.Dev.NewBufferMemory(o.Name, capacity, AnyBufferUsage)
		if err == nil && keep > 0 {
			err = w.write(Write{Op: driver.CopyBuffer, Copy: driver.Copy{From: old.Handle, To: moved.Handle, Size: RoundUp(keep, 4)}})
		}
		if err != nil {
			moved.Retire()
			return err
		}
		w.memory = moved
		o.setMemory(moved, nil)
	}
	o.size.Store(int64(size))
	return nil
}

// writeBytes writes to a buffer. The offset is a multiple of 4; the data is padded to one.
func (w writer) writeBytes(offset int, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	if len(data)%4 != 0 {
		held := bounce.Get().(*[]byte)
		defer bounce.Put(held)
		*held = append(append((*held)[:0], data...), 0, 0, 0)
		data = (*held)[:RoundUp(len(data), 4)]
	}
	return w.write(Write{Op: driver.CopyBuffer, Copy: driver.Copy{To: w.memory.Handle, ToOffset: offset, Size: len(data)}, Data: data})
}

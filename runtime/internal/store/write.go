package store

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Set replaces the span's bytes, and gives the buffer the length that takes.
func (s Span) Set(data []byte) { s.change(edit{data: data, resizes: true}, true) }

// Write replaces the span's bytes from an offset on.
func (s Span) Write(offset int, data []byte) {
	s.change(edit{offset: offset, data: data}, len(data) == s.Length())
}

// edit is bytes for a span.
type edit struct {
	offset  int
	data    []byte
	same    int  // how many of the first bytes the buffer has already
	resizes bool // the buffer is to end where they do
}

// Append adds bytes at the end of the buffer, which the span must reach. It copies them: see bounce.
func (s Span) Append(data []byte) {
	if s.Object == nil || len(data) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	odd := 0 // the buffer's last bytes are written again, if they are known, since whole words cost less than single bytes
	if s.ending.size == s.ByteLen() {
		odd = s.ByteLen() % 4
	}
	held := bounce.Get().(*[]byte)
	defer bounce.Put(held)
	*held = append(append((*held)[:0], s.ending.bytes[:odd]...), data...)
	err := s.write(edit{offset: s.Length() - odd, data: *held, same: odd, resizes: true})
	s.note(part{offset: s.Offset, count: s.Count}, false, false, err)
}

// ending is the bytes after a buffer's last whole word, which Append writes again. They are known only while size is the buffer's.
type ending struct {
	bytes [3]byte
	size  int
}

// bounce holds buffers to copy values to. A slice that reaches the driver escapes to the heap, so
// without the copy each caller's variable would be allocated.
var bounce = sync.Pool{New: func() any { return new([]byte) }}

// SetValue writes the one value that the span holds. It copies that: see bounce.
func (s Span) SetValue(value []byte) {
	held := bounce.Get().(*[]byte)
	defer bounce.Put(held)
	*held = append((*held)[:0], value...)
	s.change(edit{data: *held}, true)
}

// SetJoined is Set for a head and then a tail.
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
		s.Broken = s.write(edit{data: data})
	}
}

// change makes an edit, and notes how that went. covers says that it is to all of the span.
func (s Span) change(e edit, covers bool) {
	if s.Object == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.write(e)
	s.note(part{offset: s.Offset, count: s.Count}, covers, s.Length() == s.ByteLen(), err)
}

func (s Span) write(e edit) error {
	w, err := s.startWrite()
	if err != nil {
		return err
	}
	old := w.memory
	err = s.apply(w, e)
	moved := w.memory
	err = cmp.Or(err, w.commit())
	if moved != old { // only now, as the writes copy from the old memory
		s.replaceMemory(moved).Retire()
	}
	return err
}

func (s Span) apply(w *writer, e edit) error {
	size, err := s.sizeAfter(e)
	if err != nil {
		return err
	}
	start, end := s.Offset+e.offset, s.Offset+e.offset+len(e.data)
	if size != s.ByteLen() {
		if err := w.resize(size, start); err != nil {
			return err
		}
	}
	if len(e.data) == 0 {
		return nil
	}
	switch odd := size % 4; {
	case end == size && len(e.data) >= odd:
		s.ending.size = size
		copy(s.ending.bytes[:], e.data[len(e.data)-odd:])
	case end > size-odd:
		s.ending.size = unknown
	}
	changed := Extent{start + e.same, end}
	words := Extent{start, end}.Words(size)
	if words.From < words.To {
		data := w.pad(e.data[words.From-start : words.To-start])
		w.add(Write{Op: driver.CopyBuffer, Copy: driver.Copy{To: w.memory.Handle, ToOffset: words.From, Size: len(data)}, Data: data, Extent: changed})
	}
	add := func(op driver.Op, c driver.Copy) { w.add(Write{Op: op, Copy: c, Extent: changed}) }
	return cmp.Or(
		s.Dev.WriteBytes(w.memory.Handle, start, e.data[:words.From-start], add),
		s.Dev.WriteBytes(w.memory.Handle, words.To, e.data[words.To-start:], add))
}

// sizeAfter returns the size that an edit gives the buffer.
func (s Span) sizeAfter(e edit) (int, error) {
	if err := s.Fits(s.ByteLen()); err != nil {
		return 0, err
	}
	length, end, fixed := s.Length(), e.offset+len(e.data), s.Count != ToEnd || s.Owner != nil
	switch {
	case e.resizes && e.offset > 0 && fixed:
		return 0, fmt.Errorf("cannot append to %s, as a slice or a scratch array keeps its length: append to a whole array of the device", s.Quoted())
	case e.resizes && end != length && fixed:
		return 0, fmt.Errorf("cannot set %s to %d bytes, as a slice or a scratch array keeps its length of %d: give it as many, or use Write",
			s.Quoted(), len(e.data), length)
	case e.resizes && end != length:
		return s.Offset + end, nil
	case e.offset < 0:
		return 0, fmt.Errorf("cannot write to %s at a negative index", s.Quoted())
	case len(e.data) > length-e.offset:
		return 0, fmt.Errorf("cannot write %d bytes at byte %d of %s, which has %d: Write keeps an array's length, so lengthen it with Set or Append",
			len(e.data), e.offset, s.Quoted(), length)
	}
	return s.ByteLen(), nil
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
	change := Write{Object: o} // a frame must hear of the new length, even if no byte changes
	if capacity := o.CapacityFor(size, old); capacity != old.Capacity {
		moved, err := o.Dev.NewBufferMemory(o.Label(), capacity, AnyBufferUsage)
		if err != nil {
			return err
		}
		w.memory = moved
		if keep > 0 {
			change.Op, change.Copy, change.memory = driver.CopyBuffer, driver.Copy{From: old.Handle, To: moved.Handle, Size: RoundUp(keep, 4)}, moved
		}
	}
	w.writes = append(w.writes, change)
	o.size.Store(int64(size))
	return nil
}

// pad returns data with a length that is a multiple of 4.
func (w *writer) pad(data []byte) []byte {
	if len(data)%4 == 0 {
		return data
	}
	w.padded = append(append(w.padded[:0], data...), 0, 0, 0)
	return w.padded[:RoundUp(len(data), 4)]
}

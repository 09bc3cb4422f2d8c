package store

import (
	"fmt"
	"strconv"
)

// Span is a run of bytes in a buffer: the typed buffers without their types.
type Span struct {
	*Object
	Offset int
	Count  int     // or ToEnd
	Misfit error   // why the run could not be made of another
	label  *string // the name of this part of the buffer, if it has one
}

const (
	// ToEnd as a span's count follows the buffer's length.
	ToEnd = -1
	// unknown is a size that equals no real one.
	unknown = -2
)

// Named names the buffer if the span is all of it, and else only the span and its parts.
func (s Span) Named(name string) Span {
	switch {
	case s.Object == nil:
	case s.Offset == 0 && (s.Count == ToEnd || s.Count == s.ByteLen()):
		s.Name, s.BoundAs = name, nil
	default:
		s.label = &name
	}
	return s
}

// Quoted returns the span as a message names it. Offsets in messages count from the start of the buffer, so that is named too.
func (s Span) Quoted() string {
	if s.label != nil {
		return fmt.Sprintf("%q (through its view %q)", s.Label(), *s.label)
	}
	return strconv.Quote(s.Label())
}

// Check is Object.Check for a span.
func (s Span) Check(dev *Device) error {
	if s.Misfit != nil {
		return s.Misfit
	}
	return s.Object.Check(dev)
}

// Err is Object.Err for a span.
func (s Span) Err() error {
	if s.Misfit != nil {
		return s.Misfit
	}
	if err := s.Object.Err(); err != nil {
		return err
	}
	return s.Fits(s.ByteLen())
}

// Length returns the span's size in bytes.
func (s Span) Length() int {
	if s.Object == nil {
		return 0
	}
	return s.LengthIn(s.ByteLen())
}

// LengthIn is Length for a buffer of the given size.
func (s Span) LengthIn(size int) int {
	if s.Count == ToEnd {
		return max(0, size-s.Offset)
	}
	return s.Count
}

// Fits returns an error unless the span lies within a buffer of the given size.
func (s Span) Fits(size int) error {
	if end := s.Offset + max(s.Count, 0); s.Misfit == nil && end > size {
		return fmt.Errorf("a view of %s ends at byte %d, but the buffer has %d", s.Quoted(), end, size)
	}
	return s.Misfit
}

// refinable reports whether a narrower span can be made. If not, callers return this one, so that the first error is the one reported.
func (s Span) refinable() bool { return s.Misfit == nil && s.usable() == nil }

// awaitsLength reports whether a frame has yet to give the span a length. Until then, only a use can check its parts.
func (s Span) awaitsLength() bool { return s.Owner != nil && s.Count == ToEnd && s.Length() == 0 }

// Unless returns the span or, if err is set, an empty one that reports it wherever it is used.
func (s Span) Unless(err error) Span {
	if err == nil || !s.refinable() {
		return s
	}
	return Span{Object: s.Object, Misfit: err}
}

// Part returns count bytes of the span, from an offset on.
func (s Span) Part(offset, count int) Span {
	switch {
	case !s.refinable():
		return s
	case offset < 0:
		return s.Unless(fmt.Errorf("a view of %s cannot start at a negative index", s.Quoted()))
	case count < 0:
		return s.Unless(fmt.Errorf("a view of %s cannot end before it starts: Slice takes the first index and the end, not a length", s.Quoted()))
	case count > s.Length()-offset && !s.awaitsLength():
		return s.Unless(fmt.Errorf("a view of %d bytes at byte %d does not fit %s, which has %d: take less, or make the buffer longer first", count, offset, s.Quoted(), s.Length()))
	}
	return Span{Object: s.Object, Offset: s.Offset + offset, Count: count, label: s.label}
}

// From returns the span from an offset on.
func (s Span) From(offset int) Span {
	if s.Count == ToEnd {
		s.Offset += offset
		return s
	}
	return s.Part(offset, s.Count-offset)
}

// OfElements returns the span, if it is a head and then whole elements.
func (s Span) OfElements(head, stride int) Span {
	switch length := s.Length(); {
	case !s.refinable(), s.awaitsLength():
	case length < head:
		return s.Unless(fmt.Errorf("%s has %d bytes, too few for a view whose head takes %d: make the buffer longer", s.Quoted(), length, head))
	case (length-head)%stride != 0:
		return s.Unless(fmt.Errorf("%s cannot be viewed as elements of %d bytes, as %d of its %d bytes would be left over: view a slice of it, or change its length",
			s.Quoted(), stride, (length-head)%stride, length))
	}
	return s
}

// Package slab hands out many small values from a few allocations, which can be
// used again.
package slab

// A Slab holds values of one type. The zero Slab is ready to use.
type Slab[T any] struct {
	chunk []T // handed out up to its length
}

const (
	firstChunk   = 8
	largestChunk = 1024 // but for one that a single request fills
)

// Make returns n zero values, with no room to append to.
func (s *Slab[T]) Make(n int) []T {
	if n > cap(s.chunk)-len(s.chunk) {
		s.grow(n)
	}
	start := len(s.chunk)
	s.chunk = s.chunk[:start+n]
	return s.chunk[start : start+n : start+n]
}

// New returns a zero value.
func (s *Slab[T]) New() *T {
	if len(s.chunk) == cap(s.chunk) {
		s.grow(1)
	}
	s.chunk = s.chunk[:len(s.chunk)+1]
	return &s.chunk[len(s.chunk)-1]
}

// Clone returns a copy of items, or nil if there are none.
func (s *Slab[T]) Clone(items []T) []T {
	if len(items) == 0 {
		return nil
	}
	return append(s.Make(len(items))[:0], items...)
}

func (s *Slab[T]) grow(need int) {
	s.chunk = make([]T, 0, max(need, firstChunk, min(2*cap(s.chunk), largestChunk)))
}

// Reset takes back all that was handed out, none of which may be used again.
func (s *Slab[T]) Reset() {
	if cap(s.chunk) > largestChunk {
		s.chunk = nil
	}
	clear(s.chunk)
	s.chunk = s.chunk[:0]
}

// Emptied returns m with no entries, to use again, or nil if it is too large to clear quickly.
func Emptied[K comparable, V any](m map[K]V) map[K]V {
	if len(m) > firstChunk {
		return nil
	}
	clear(m)
	return m
}

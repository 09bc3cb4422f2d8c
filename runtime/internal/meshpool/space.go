package meshpool

import (
	"math/bits"

	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// space is the free bytes of a page. Taking and giving cost the same however many holes it has.
type space struct {
	bins  [32][]*hole   // by binOf their size
	edges map[int]*hole // by their start, and by their end; no two holes touch
}

type hole struct {
	start, end int
	at         int // in its bin
}

func binOf(size int) int { return bits.Len(uint(size)) }

func newSpace(size int) *space {
	s := &space{edges: map[int]*hole{}}
	s.add(0, size)
	return s
}

// maxTries is how many holes of a bin take looks at. Only in the first bins that it tries can one be too small.
const maxTries = 8

// take returns a range that ends in size bytes at a multiple of align. The gap before
// those is a part of it, as that would be too small for another mesh.
func (s *space) take(size, align int) (start, end int, ok bool) {
	for _, bin := range s.bins[binOf(size):] {
		for _, h := range bin[max(0, len(bin)-maxTries):] {
			if end := store.RoundUp(h.start, align) + size; end <= h.end {
				s.remove(h)
				s.add(end, h.end)
				return h.start, end, true
			}
		}
	}
	return 0, 0, false
}

// give takes a range back, and returns the size of the hole that it is then a part of.
func (s *space) give(start, end int) int {
	if before := s.edges[start]; before != nil {
		s.remove(before)
		start = before.start
	}
	if after := s.edges[end]; after != nil {
		s.remove(after)
		end = after.end
	}
	s.add(start, end)
	return end - start
}

func (s *space) add(start, end int) {
	if start == end {
		return
	}
	bin := &s.bins[binOf(end-start)]
	h := &hole{start, end, len(*bin)}
	*bin, s.edges[start], s.edges[end] = append(*bin, h), h, h
}

func (s *space) remove(h *hole) {
	bin := &s.bins[binOf(h.end-h.start)]
	last := (*bin)[len(*bin)-1]
	(*bin)[h.at], last.at = last, h.at
	*bin = (*bin)[:len(*bin)-1]
	delete(s.edges, h.start)
	delete(s.edges, h.end)
}

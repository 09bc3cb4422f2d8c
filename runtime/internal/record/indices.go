package record

import (
	"math"
	"slices"
	"sync"
)

// Indices is a copy of a mesh's indices, against which a draw's base vertex is checked.
type Indices struct {
	all    indexSpan
	length int
	scan   func(first, count int32) indexSpan

	mu     sync.Mutex
	ranges map[[2]int32]indexSpan // those that have been scanned, by their first index and their count
}

// indexSpan is the least and the greatest of some indices. If there are none, the least is the greater.
type indexSpan struct{ least, most int64 }

// NewIndices copies indices. The largest value of I restarts a strip, and names no vertex.
func NewIndices[I uint16 | uint32](indices []I) *Indices {
	kept := slices.Clone(indices)
	return &Indices{all: spanOf(kept), length: len(kept), scan: func(first, count int32) indexSpan { return spanOf(kept[first:][:count]) }}
}

func spanOf[I uint16 | uint32](indices []I) indexSpan {
	span := indexSpan{least: math.MaxUint32}
	for _, i := range indices {
		if i != ^I(0) {
			span = indexSpan{min(span.least, int64(i)), max(span.most, int64(i))}
		}
	}
	return span
}

func (s indexSpan) fits(base, vertices int32) bool {
	return s.least > s.most || 0 <= s.least+int64(base) && s.most+int64(base) < int64(vertices)
}

// fit reports whether each index of a range names one of some vertices, once a base is added to it.
func (x *Indices) fit(first, count, base, vertices int32) bool {
	if x.all.fits(base, vertices) {
		return true
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	span, known := x.ranges[[2]int32{first, count}]
	if !known {
		if x.ranges == nil || len(x.ranges) > x.length { // a range that changes in each frame must not fill memory
			x.ranges = map[[2]int32]indexSpan{}
		}
		span = x.scan(first, count)
		x.ranges[[2]int32{first, count}] = span
	}
	return span.fits(base, vertices)
}

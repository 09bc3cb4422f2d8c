package slab

import (
	"slices"
	"testing"
)

func TestValuesAreZeroAndApart(t *testing.T) {
	var s Slab[int]
	for range 3 {
		var all [][]int
		for n := 0; n < 3*largestChunk; n += 1 + n/2 {
			values := s.Make(n)
			if len(values) != n || cap(values) != n || slices.Max(append(values, 0)) != 0 || *s.New() != 0 {
				t.Fatalf("%d values are not fresh", n)
			}
			for i := range values {
				values[i] = n
			}
			all = append(all, values, s.Clone(values))
		}
		for _, values := range all {
			if slices.ContainsFunc(values, func(v int) bool { return v != len(values) }) {
				t.Fatalf("%d values were written over", len(values))
			}
		}
		*s.New() = 1
		s.Reset()
	}
}

func TestEmptied(t *testing.T) {
	for _, n := range []int{1, 1000} {
		m := map[int]bool{}
		for i := range n {
			m[i] = true
		}
		if got := Emptied(m); len(got) != 0 || (got != nil) != (n == 1) {
			t.Errorf("from %d entries: %d are left, and kept is %v", n, len(got), got != nil)
		}
	}
}

package meshpool

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Leases never overlap, keep their alignment, and leave one free range once all are returned.
func TestPageLeases(t *testing.T) {
	const size = 4096
	random := rand.New(rand.NewPCG(1, 1))
	p := &page{size: size, free: [][2]int{{0, size}}}
	type lease struct{ start, end int }
	var held []lease
	refused := 0
	for range 5000 {
		if i := random.IntN(len(held) + 40); i < len(held) {
			p.give(held[i].start, held[i].end)
			held = slices.Delete(held, i, i+1)
			continue
		}
		length, align := 4+4*random.IntN(64), 4+4*random.IntN(8)
		start, ok := p.take(length, align)
		l := lease{start, start + length}
		if !ok {
			refused++
			continue
		}
		overlaps := slices.ContainsFunc(held, func(other lease) bool { return l.start < other.end && other.start < l.end })
		if overlaps || l.start%align != 0 || l.end > size {
			t.Fatalf("%d bytes at a multiple of %d were given %d to %d", length, align, l.start, l.end)
		}
		held = append(held, l)
	}
	if refused == 0 {
		t.Error("the page was never full")
	}
	for i, l := range held {
		if empty := p.give(l.start, l.end); empty != (i == len(held)-1) {
			t.Fatalf("with %d leases left, empty is %v", len(held)-1-i, empty)
		}
	}
}

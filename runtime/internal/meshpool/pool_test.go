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
	p := newSpace(size)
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
		start, end, ok := p.take(length, align)
		l := lease{start, end}
		if !ok {
			refused++
			continue
		}
		overlaps := slices.ContainsFunc(held, func(other lease) bool { return l.start < other.end && other.start < l.end })
		if overlaps || (end-length)%align != 0 || end-length < start || l.end > size {
			t.Fatalf("%d bytes at a multiple of %d were given %d to %d", length, align, l.start, l.end)
		}
		held = append(held, l)
	}
	if refused == 0 {
		t.Error("the page was never full")
	}
	for i, l := range held {
		if empty := p.give(l.start, l.end) == size; empty != (i == len(held)-1) {
			t.Fatalf("with %d leases left, empty is %v", len(held)-1-i, empty)
		}
	}
}

// A mesh of 44 bytes at a multiple of 8 leaves a gap, which is no hole for later ones to look at.
func TestGapsAreNotKeptAndHolesAreUsedAgain(t *testing.T) {
	const meshes = 1000
	p := newSpace(48 * meshes)
	var held [][2]int
	for range meshes {
		start, end, _ := p.take(44, 8)
		held = append(held, [2]int{start, end})
	}
	if len(p.edges) != 2 {
		t.Errorf("the page has %d holes, want only its last 4 bytes", len(p.edges)/2)
	}
	for i := 0; i < meshes; i += 2 {
		p.give(held[i][0], held[i][1])
	}
	for i := range meshes / 2 {
		if _, _, ok := p.take(44, 8); !ok {
			t.Fatalf("only %d of %d holes were used again", i, meshes/2)
		}
	}
}

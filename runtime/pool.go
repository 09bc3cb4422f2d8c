package runtime

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// meshPool packs small meshes, which never change, into a few buffers. Draws of
// different meshes then differ in their base vertex and first index, and set no buffers.
type meshPool struct {
	mu    sync.Mutex
	pages []*page
}

// page is one buffer of the pool.
type page struct {
	span
	free [][2]int // ascending ranges, no two of which touch
}

// lease is a mesh's part of a page.
type lease struct {
	page       *page
	start, end int
	returned   atomic.Bool
}

const (
	smallestPage, largestPage = 256 << 10, 16 << 20
	// largestPooled is the size of a mesh from which the draw itself outweighs the setting of its buffers.
	largestPooled = 1 << 20
)

// lease returns a part of a page that holds data, at a multiple of align. Both are multiples of 4.
func (d *Device) lease(data []byte, align int) (*lease, error) {
	l, err := d.pool.take(d, len(data), align)
	if err != nil {
		return nil, err
	}
	// No frame uses this part, so the write need not be ordered within one.
	if err := d.driver.WriteBuffer(driver.Write{Buffer: l.page.memory.handle, Offset: l.start, Data: data}); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (p *meshPool) take(d *Device, size, align int) (*lease, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	held := 0
	for _, page := range p.pages {
		if l := page.take(size, align); l != nil {
			return l, nil
		}
		held += page.size
	}
	capacity := max(size, min(max(smallestPage, held), largestPage))
	added := &page{newBuffer(d, contentsOf[struct{}, uint32](), "meshes", capacity), [][2]int{{0, capacity}}}
	if added.err != nil {
		return nil, added.err
	}
	p.pages = append(p.pages, added)
	return added.take(size, align), nil
}

func (p *page) take(size, align int) *lease {
	for i, room := range p.free {
		start := roundUp(room[0], align)
		if end := start + size; end <= room[1] {
			rest := slices.DeleteFunc([][2]int{{room[0], start}, {end, room[1]}}, func(r [2]int) bool { return r[0] == r[1] })
			p.free = slices.Replace(p.free, i, i+1, rest...)
			return &lease{page: p, start: start, end: end}
		}
	}
	return nil
}

// give takes a range back, and reports whether the page is then empty.
func (p *page) give(start, end int) bool {
	from, _ := slices.BinarySearchFunc(p.free, start, func(room [2]int, at int) int { return room[0] - at })
	to := from
	if from > 0 && p.free[from-1][1] == start {
		from--
		start = p.free[from][0]
	}
	if to < len(p.free) && p.free[to][0] == end {
		end = p.free[to][1]
		to++
	}
	p.free = slices.Replace(p.free, from, to, [2]int{start, end})
	return end-start == p.size
}

// close returns the lease, once no frame that is being recorded can have drawn it. An empty page is released.
func (l *lease) close() {
	if l.returned.Swap(true) {
		return
	}
	d := l.page.dev
	d.betweenFrames(func() {
		d.pool.mu.Lock()
		defer d.pool.mu.Unlock()
		if l.page.give(l.start, l.end) {
			d.pool.pages = slices.DeleteFunc(d.pool.pages, func(p *page) bool { return p == l.page })
			l.page.close()
		}
	})
}

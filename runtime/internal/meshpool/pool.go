// Package meshpool packs small meshes, which never change, into a few buffers. Draws of
// different meshes then differ in their base vertex and first index, and set no buffers.
package meshpool

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Pool is a device's pool. Any goroutine may use it.
type Pool struct {
	dev   *store.Device
	mu    sync.Mutex
	pages []*page
}

// page is one buffer of the pool.
type page struct {
	buffer *store.Object
	size   int
	free   [][2]int // ascending ranges, no two of which touch
}

// Lease is a mesh's part of a page.
type Lease struct {
	store.Span
	Handle   driver.Handle // of the page
	pool     *Pool
	page     *page
	returned atomic.Bool
}

const (
	smallestPage, largestPage = 256 << 10, 16 << 20
	// Largest is the size of a mesh from which the draw itself outweighs the setting of its buffers.
	Largest = 1 << 20
)

// New returns an empty pool.
func New(dev *store.Device) *Pool { return &Pool{dev: dev} }

// Lease returns a part of a page that holds data, at a multiple of align. Both are multiples of 4.
func (p *Pool) Lease(data []byte, align int) (*Lease, error) {
	from, start, err := p.take(len(data), align)
	if err != nil {
		return nil, err
	}
	m := from.buffer.Memory()
	l := &Lease{Span: store.Span{Object: from.buffer, Offset: start, Count: len(data)}, Handle: m.Handle, pool: p, page: from}
	// No frame uses this part, so the write need not be ordered within one.
	if err := p.dev.Driver.WriteBuffer(driver.Write{Buffer: m.Handle, Offset: start, Data: data}); err != nil {
		l.Return()
		return nil, err
	}
	return l, nil
}

func (p *Pool) take(size, align int) (from *page, start int, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	held := 0
	for _, page := range p.pages {
		if start, ok := page.take(size, align); ok {
			return page, start, nil
		}
		held += page.size
	}
	capacity := max(size, min(max(smallestPage, held), largestPage))
	added := &page{store.DeclareBuffer(p.dev, "meshes", capacity), capacity, [][2]int{{0, capacity}}}
	added.buffer.Make()
	if added.buffer.Broken != nil {
		return nil, 0, added.buffer.Broken
	}
	p.pages = append(p.pages, added)
	start, _ = added.take(size, align)
	return added, start, nil
}

func (p *page) take(size, align int) (start int, ok bool) {
	for i, room := range p.free {
		start := store.RoundUp(room[0], align)
		if end := start + size; end <= room[1] {
			rest := slices.DeleteFunc([][2]int{{room[0], start}, {end, room[1]}}, func(r [2]int) bool { return r[0] == r[1] })
			p.free = slices.Replace(p.free, i, i+1, rest...)
			return start, true
		}
	}
	return 0, false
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

// Returned reports whether Return has been called.
func (l *Lease) Returned() bool { return l.returned.Load() }

// Return retires the lease. An empty page is released. Twice is harmless.
func (l *Lease) Return() {
	if l.returned.Swap(true) {
		return
	}
	p := l.pool
	p.dev.Retire(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if l.page.give(l.Offset, l.Offset+l.Count) {
			p.pages = slices.DeleteFunc(p.pages, func(other *page) bool { return other == l.page })
			l.page.buffer.Close()
		}
	})
}

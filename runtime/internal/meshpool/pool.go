// Package meshpool packs small meshes, which never change, into a few buffers. Draws of
// different meshes then differ in their base vertex and first index, and set no buffers.
package meshpool

import (
	"slices"
	"sync"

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
	free   *space
}

// Lease is a mesh's part of a page.
type Lease struct {
	store.Span
	Handle   driver.Handle // of the page
	pool     *Pool
	page     *page
	start    int // of its range, which may begin with a gap
	returned store.Flag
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
	from, start, end, err := p.take(len(data), align)
	if err != nil {
		return nil, err
	}
	m, offset := from.buffer.Memory(), end-len(data)
	l := &Lease{Span: store.Span{Object: from.buffer, Offset: offset, Count: len(data)}, Handle: m.Handle, pool: p, page: from, start: start}
	// No frame uses this part, so the write need not be ordered within one.
	if err := p.dev.Driver.WriteBuffer(driver.Write{Buffer: m.Handle, Offset: offset, Data: data}); err != nil {
		l.Return()
		return nil, err
	}
	return l, nil
}

func (p *Pool) take(size, align int) (from *page, start, end int, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	held := 0
	for _, page := range p.pages {
		if start, end, ok := page.free.take(size, align); ok {
			return page, start, end, nil
		}
		held += page.size
	}
	capacity := max(size, min(max(smallestPage, held), largestPage))
	added := &page{store.DeclareBuffer(p.dev, "meshes", capacity), capacity, newSpace(capacity)}
	added.buffer.Make()
	if added.buffer.Broken != nil {
		return nil, 0, 0, added.buffer.Broken
	}
	p.pages = append(p.pages, added)
	start, end, _ = added.free.take(size, align)
	return added, start, end, nil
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
		if l.page.free.give(l.start, l.Offset+l.Count) == l.page.size {
			p.pages = slices.DeleteFunc(p.pages, func(other *page) bool { return other == l.page })
			l.page.buffer.Close()
		}
	})
}

// Package arena holds the values, instances and staged writes of a frame. An arena is
// filled from the start in each frame and remembers what the GPU has, so that a frame
// uploads only what changed, and names the same offsets as the last one did.
package arena

import (
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Arena is for one goroutine at a time.
type Arena struct {
	dev    *store.Device
	label  string
	chunks []*Chunk
	next   int // the number of chunks in use

	top            *Chunk // the last of those
	used, capacity int    // of top

	needed int // by the frames before, in bytes
	slack  int // frames in a row that have needed far less
}

// Chunk is a buffer and the CPU's copy of it.
type Chunk struct {
	*store.Memory
	data  []byte
	valid int // the GPU has data up to here

	// What this frame has changed: some ranges, and then one that can still grow.
	dirty      [][2]int
	start, end int
	eagerUntil int // up to here, data is taken to have changed
}

// Place is where some bytes are in an arena.
type Place struct {
	Chunk  *Chunk
	Offset int
}

const (
	smallestChunk, largestChunk = 4 << 10, 16 << 20
	// writeGap is the number of unchanged bytes that cost as much to upload as one more write does.
	writeGap = 8 << 10
	// eagerBytes is how much is stored with no comparison after a value that has changed.
	eagerBytes = 2 << 10
	// slackFrames is how long an arena stays far larger than frames need.
	slackFrames = 256
)

// New returns an empty arena.
func New(dev *store.Device, label string) *Arena { return &Arena{dev: dev, label: label} }

// Put stores data at a multiple of align, which is a power of two.
func (a *Arena) Put(data []byte, align int) (Place, error) {
	at := (a.used + align - 1) & -align
	if at+len(data) > a.capacity {
		if err := a.grow(len(data)); err != nil {
			return Place{}, err
		}
		at = 0
	}
	a.used = at + len(data)
	a.top.store(at, data)
	return Place{a.top, at}, nil
}

// PutRows stores rows of a size, each at a multiple of pitch from the first.
func (a *Arena) PutRows(data []byte, row, pitch int) (Place, error) {
	rows := len(data) / row
	at := store.RoundUp(a.used, store.RowAlignment)
	if at+rows*pitch > a.capacity {
		if err := a.grow(rows * pitch); err != nil {
			return Place{}, err
		}
		at = 0
	}
	a.used = at + rows*pitch
	for i := range rows {
		a.top.store(at+i*pitch, data[i*row:][:row])
	}
	return Place{a.top, at}, nil
}

// grow moves on to a chunk of at least size bytes.
func (a *Arena) grow(size int) error {
	if a.next == len(a.chunks) || len(a.chunks[a.next].data) < size {
		capacity := min(max(smallestChunk, a.needed+a.needed/2, 4*a.capacity), largestChunk)
		if size > capacity {
			capacity = max(size, min(size+size/2, a.dev.Limit("maxBufferSize")))
		}
		m, err := a.dev.NewBufferMemory(a.label, capacity, store.AnyBufferUsage)
		if err != nil {
			return err
		}
		a.truncate(a.next)
		a.chunks = append(a.chunks, &Chunk{Memory: m, data: make([]byte, m.Capacity)})
	}
	a.top = a.chunks[a.next]
	a.used, a.capacity = 0, len(a.top.data)
	a.next++
	return nil
}

func (a *Arena) truncate(keep int) {
	for _, c := range a.chunks[keep:] {
		c.Retire()
	}
	clear(a.chunks[keep:])
	a.chunks = a.chunks[:keep]
}

// Release gives up the arena's memory. Call it between frames.
func (a *Arena) Release() { a.truncate(0) }

// store writes data at an offset past all that was stored in this frame.
func (c *Chunk) store(at int, data []byte) {
	end := at + len(data)
	held := c.data[at:end]
	if end > c.eagerUntil {
		if end <= c.valid && store.Equal(held, data) {
			return
		}
		if c.end == 0 || at-c.end >= writeGap {
			c.closeRange()
			c.start = min(at, max(c.valid, c.end))
		}
		c.eagerUntil = end + eagerBytes
	}
	c.end = end
	copy(held, data)
}

func (c *Chunk) closeRange() {
	if c.end > 0 {
		c.dirty = append(c.dirty, [2]int{c.start, c.end})
	}
}

// Flush adds the frame's changes to a list.
func (a *Arena) Flush(list *driver.List) {
	for _, c := range a.chunks[:a.next] {
		c.closeRange()
		for _, changed := range c.dirty {
			from, to := changed[0]&^3, store.RoundUp(changed[1], 4)
			list.Writes = append(list.Writes, driver.Write{Buffer: c.Handle, Offset: from, Data: c.data[from:to]})
		}
	}
}

// Reset ends a frame. If its writes were not made, the next frame uploads everything.
func (a *Arena) Reset(written bool) {
	needed, held := a.used-a.capacity, 0
	for i, c := range a.chunks {
		held += len(c.data)
		if i >= a.next {
			continue
		}
		needed += len(c.data)
		c.valid = max(c.valid, c.end)
		if !written {
			c.valid = 0
		}
		c.dirty, c.end, c.eagerUntil = c.dirty[:0], 0, 0
	}
	if needed < held/8 && held > smallestChunk {
		a.slack++
	} else {
		a.slack = 0
	}
	// One chunk takes the fewest writes, so the next frame starts with one that holds it all.
	if a.next > 1 && len(a.chunks[0].data) < largestChunk || a.slack > slackFrames {
		a.Release()
		a.needed, a.slack = needed, 0
	}
	a.next, a.top, a.used, a.capacity = 0, nil, 0, 0
}

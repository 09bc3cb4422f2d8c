package runtime

import (
	"bytes"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// arena holds the values, instances and staged writes of a frame. It is filled
// from the start in each frame and remembers what the GPU has, so that a frame
// uploads only what changed, and names the same offsets as the last one did.
type arena struct {
	label  string
	chunks []*chunk
	next   int // the number of chunks in use

	top            *chunk // the last of those
	used, capacity int    // of top

	needed int // by the frames before, in bytes
	slack  int // frames in a row that have needed far less
}

// chunk is a buffer and the CPU's copy of it.
type chunk struct {
	*memory
	data  []byte
	valid int // the GPU has data up to here

	// What this frame has changed: some ranges, and then one that can still grow.
	dirty      [][2]int
	start, end int
	eagerUntil int // up to here, data is taken to have changed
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

// reserve returns room for size bytes at a multiple of align.
func (a *arena) reserve(d *Device, size, align int) (*chunk, int, error) {
	at := roundUp(a.used, align)
	if a.top == nil || at+size > a.capacity {
		if err := a.grow(d, size); err != nil {
			return nil, 0, err
		}
		at = 0
	}
	a.used = at + size
	return a.top, at, nil
}

// grow moves on to a chunk of at least size bytes.
func (a *arena) grow(d *Device, size int) error {
	if a.next == len(a.chunks) || len(a.chunks[a.next].data) < size {
		capacity := min(max(smallestChunk, a.needed+a.needed/2, 4*a.capacity), largestChunk)
		if size > capacity {
			capacity = max(size, min(size+size/2, d.limit("maxBufferSize")))
		}
		m, err := d.newBufferMemory(a.label, capacity, driver.BufferUniform|driver.BufferVertex|driver.BufferCopySrc|driver.BufferCopyDst)
		if err != nil {
			return err
		}
		a.truncate(d, a.next)
		a.chunks = append(a.chunks, &chunk{memory: m, data: make([]byte, m.capacity)})
	}
	a.top = a.chunks[a.next]
	a.used, a.capacity = 0, len(a.top.data)
	a.next++
	return nil
}

func (a *arena) truncate(d *Device, keep int) {
	for _, c := range a.chunks[keep:] {
		d.freeLater(c.memory)
	}
	clear(a.chunks[keep:])
	a.chunks = a.chunks[:keep]
}

// store writes data at an offset past all that was stored in this frame.
func (c *chunk) store(at int, data []byte) {
	end := at + len(data)
	held := c.data[at:end]
	if end > c.eagerUntil {
		if end <= c.valid && bytes.Equal(held, data) {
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

func (c *chunk) closeRange() {
	if c.end > 0 {
		c.dirty = append(c.dirty, [2]int{c.start, c.end})
	}
}

// flush adds the frame's changes to a list.
func (a *arena) flush(list *driver.List) {
	for _, c := range a.chunks[:a.next] {
		c.closeRange()
		for _, changed := range c.dirty {
			from, to := changed[0]&^3, roundUp(changed[1], 4)
			list.Writes = append(list.Writes, driver.Write{Buffer: c.handle, Offset: from, Data: c.data[from:to]})
		}
	}
}

// reset ends a frame. If its writes were not made, the next frame uploads everything.
func (a *arena) reset(d *Device, written bool) {
	needed, held := a.used-a.capacity, 0
	for i, c := range a.chunks {
		held += len(c.data)
		if i >= a.next {
			continue
		}
		needed += len(c.data)
		c.valid = max(c.valid, c.end) * bit(written)
		c.dirty, c.end, c.eagerUntil = c.dirty[:0], 0, 0
	}
	if needed < held/8 && held > smallestChunk {
		a.slack++
	} else {
		a.slack = 0
	}
	// One chunk takes the fewest writes, so the next frame starts with one that holds it all.
	if a.next > 1 && len(a.chunks[0].data) < largestChunk || a.slack > slackFrames {
		a.truncate(d, 0)
		a.needed, a.slack = needed, 0
	}
	a.next, a.top, a.used, a.capacity = 0, nil, 0, 0
}

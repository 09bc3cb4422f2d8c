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
	next   int    // the number of chunks in use
	top    *chunk // the last of those
	used   int    // of top
	spare  int    // frames in a row in which some chunks were not used
}

// chunk is a buffer and the CPU's copy of it.
type chunk struct {
	*memory
	data  []byte
	valid int      // the GPU has data up to here, once dirty is uploaded
	dirty [][2]int // ascending ranges
}

const (
	firstChunk, largestChunk = 16 << 10, 4 << 20
	// writeGap is the number of unchanged bytes that cost as much to upload as one more write does.
	writeGap = 8 << 10
	// spareFrames is how long chunks are kept that no frame needs.
	spareFrames = 256
)

// reserve returns room for size bytes at a multiple of align.
func (a *arena) reserve(d *Device, size, align int) (*chunk, int, error) {
	at := (a.used + align - 1) &^ (align - 1)
	if align&(align-1) != 0 {
		at = roundUp(a.used, align)
	}
	if a.top == nil || at+size > len(a.top.data) {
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
		capacity := min(firstChunk<<min(3*a.next, 16), largestChunk)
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
	if end <= c.valid && bytes.Equal(c.data[at:end], data) {
		return
	}
	copy(c.data[at:end], data)
	if end > c.valid {
		at, c.valid = min(at, c.valid), end
	}
	if n := len(c.dirty); n > 0 && at-c.dirty[n-1][1] < writeGap {
		c.dirty[n-1][1] = end
	} else {
		c.dirty = append(c.dirty, [2]int{at, end})
	}
}

// flush adds the frame's changes to a list.
func (a *arena) flush(list *driver.List) {
	for _, c := range a.chunks[:a.next] {
		for _, changed := range c.dirty {
			from, to := changed[0]&^3, roundUp(changed[1], 4)
			list.Writes = append(list.Writes, driver.Write{Buffer: c.handle, Offset: from, Data: c.data[from:to]})
		}
	}
}

// reset ends a frame. If its writes were not made, the next frame uploads everything.
func (a *arena) reset(d *Device, written bool) {
	for _, c := range a.chunks[:a.next] {
		if c.dirty = c.dirty[:0]; !written {
			c.valid = 0
		}
	}
	if a.spare++; a.next == len(a.chunks) || a.spare > spareFrames {
		a.truncate(d, a.next)
		a.spare = 0
	}
	a.next, a.top, a.used = 0, nil, 0
}

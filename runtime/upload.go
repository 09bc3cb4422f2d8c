package runtime

import (
	"fmt"
	"slices"
	"sync"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// A queue write lands before the whole frame. So a write to what the frame has
// already used goes through the frame's arena, and is copied between two passes.

// recorderForWrite returns the recorder if a write to o must be ordered within its frame.
func (o *object) recorderForWrite() (*recorder, error) {
	r, start := &o.dev.recorder, o.dev.frameStart.Load()
	switch {
	case o.graph != nil:
		if start == 0 || r.pass == nil || r.pass.Kind != plan.Upload || r.pass.To.Resource != &o.Resource {
			return nil, fmt.Errorf("%q belongs to a graph, so only a pass can write it: see AddUpload", o.Name)
		}
	case start == 0 || o.usedIn < start:
		return nil, nil
	case o.usedIn >= r.passStart:
		return nil, fmt.Errorf("%q was set after a draw of the same pass had used it: for a value per draw, mark the uniform //wgslgen:dynamic", o.Name)
	}
	return r, nil
}

// bounce holds copies of values, so that callers' variables can stay on their stacks.
var bounce = sync.Pool{New: func() any { return new([]byte) }}

// writeCopy is write for data that must not escape.
func (s span) writeCopy(data []byte) {
	held := bounce.Get().(*[]byte)
	defer bounce.Put(held)
	*held = append((*held)[:0], data...)
	s.write(0, *held)
}

// upload writes to a buffer. The offset is a multiple of 4; the data is padded to one.
func (o *object) upload(offset int, data []byte) error {
	r, err := o.recorderForWrite()
	if err != nil {
		return err
	}
	m, _, err := o.pinned()
	if err != nil {
		return err
	}
	defer o.dev.unpin()
	if r != nil {
		return r.stageBuffer(m, offset, data)
	}
	if len(data)%4 != 0 {
		data = append(slices.Clip(data), 0, 0, 0)[:roundUp(len(data), 4)]
	}
	return o.dev.driver.WriteBuffer(driver.Write{Buffer: m.handle, Offset: offset, Data: data})
}

func (r *recorder) stageBuffer(to *memory, offset int, data []byte) error {
	size := roundUp(len(data), 4)
	c, at, err := r.frame.staging.reserve(r.dev, size, 4)
	if err != nil {
		return err
	}
	c.store(at, data)
	r.copy(driver.CopyBuffer, driver.Copy{From: c.handle, FromOffset: at, To: to.handle, ToOffset: offset, Size: size})
	r.staged = append(r.staged, stagedWrite{buffer: driver.Write{Buffer: to.handle, Offset: offset, Data: c.data[at : at+size]}})
	return nil
}

// uploadTexture writes one mip level of a view from tightly packed rows.
func (o *object) uploadTexture(v plan.View, data []byte) error {
	r, err := o.recorderForWrite()
	if err != nil {
		return err
	}
	var m *memory
	if o.graph != nil {
		m = r.frame.stores[r.step.Uses[0].Store]
	} else if m, _, err = o.pinned(); err != nil {
		return err
	} else {
		defer o.dev.unpin()
	}
	region, err := m.copyRegion(v, true)
	if err != nil {
		return err
	}
	row, rows := m.rows(region)
	if len(data) != row*rows*region.Size[2] {
		return fmt.Errorf("cannot write %d bytes to %q: %d × %d × %d texels of %s take %d",
			len(data), o.Name, region.Size[0], region.Size[1], region.Size[2], o.Format, row*rows*region.Size[2])
	}
	if r == nil {
		return o.dev.driver.WriteTexture(region, data, row)
	}
	pitch := roundUp(row, rowAlignment)
	c, at, err := r.frame.staging.reserve(r.dev, len(data)/row*pitch, rowAlignment)
	if err != nil {
		return err
	}
	for i := range len(data) / row {
		c.store(at+i*pitch, data[i*row:][:row])
	}
	r.copy(driver.CopyBufferToTexture, driver.Copy{From: c.handle, FromOffset: at, ToTexture: region, BytesPerRow: pitch, RowsPerImage: rows})
	r.staged = append(r.staged, stagedWrite{buffer: driver.Write{Data: c.data[at:][:len(data)/row*pitch]}, texture: region, pitch: pitch})
	return nil
}

// rowAlignment is what the rows of a texture in a buffer are aligned to.
const rowAlignment = 256

// stagedWrite is a write within a frame, to a texture if that is named and else to a buffer.
type stagedWrite struct {
	buffer  driver.Write
	texture driver.TextureRegion
	pitch   int
}

// rescueWrites makes the staged writes of a frame that was not submitted, so that none is lost.
func (r *recorder) rescueWrites() {
	for _, w := range r.staged {
		if w.texture.Texture != 0 {
			_ = r.dev.driver.WriteTexture(w.texture, w.buffer.Data, w.pitch) // the frame's own error is the one to report
		} else {
			_ = r.dev.driver.WriteBuffer(w.buffer)
		}
	}
}

package runtime

import (
	"fmt"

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

// rowAlignment is what the rows of a texture in a buffer are aligned to.
const rowAlignment = 256

// stagedWrite is a write to a resource of the device that a frame's list makes.
type stagedWrite struct {
	op   driver.Op
	copy driver.Copy
	data []byte // what the copy takes from the arena; nil if it is from a buffer's old memory
}

func (r *recorder) stageBuffer(o *object, to *memory, offset int, data []byte) error {
	size := roundUp(len(data), 4)
	c, at, err := r.frame.staging.reserve(r.dev, size, 4)
	if err != nil {
		return err
	}
	c.store(at, data)
	r.stage(o, stagedWrite{driver.CopyBuffer, driver.Copy{From: c.handle, FromOffset: at, To: to.handle, ToOffset: offset, Size: size}, c.data[at:][:size]})
	return nil
}

// stageTexture stages rows of row bytes each.
func (r *recorder) stageTexture(o *object, to driver.TextureRegion, data []byte, row int) error {
	rows, pitch := len(data)/row, roundUp(row, rowAlignment)
	c, at, err := r.frame.staging.reserve(r.dev, rows*pitch, rowAlignment)
	if err != nil {
		return err
	}
	for i := range rows {
		c.store(at+i*pitch, data[i*row:][:row])
	}
	texels := driver.Copy{From: c.handle, FromOffset: at, ToTexture: to, BytesPerRow: pitch, RowsPerImage: rows / to.Size[2]}
	r.stage(o, stagedWrite{driver.CopyBufferToTexture, texels, c.data[at:][:rows*pitch]})
	return nil
}

// stage adds a write to the list. One to a graph's object is a pass's result, and so fails with its frame.
func (r *recorder) stage(o *object, w stagedWrite) {
	r.copy(w.op, w.copy)
	if o.graph == nil {
		r.staged = append(r.staged, w)
	}
}

// rescueWrites makes the staged writes of a frame that was not submitted, so
// that none is lost. The frame's own error is the one to report.
func (r *recorder) rescueWrites() {
	for _, w := range r.staged {
		switch {
		case w.data == nil:
			_ = r.dev.copyNow(w.copy)
		case w.op == driver.CopyBuffer:
			_ = r.dev.driver.WriteBuffer(driver.Write{Buffer: w.copy.To, Offset: w.copy.ToOffset, Data: w.data})
		default:
			_ = r.dev.driver.WriteTexture(w.copy.ToTexture, w.data, w.copy.BytesPerRow)
		}
	}
}

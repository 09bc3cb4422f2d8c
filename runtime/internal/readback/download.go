// Package readback brings bytes and pixels back from the GPU.
package readback

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Reader starts downloads on a device. Any goroutine may use it.
type Reader struct {
	dev       *store.Device
	pipelines *pipeline.Cache
	spare     atomic.Pointer[store.Memory] // the staging buffer for the next download
}

// NewReader returns a device's reader.
func NewReader(dev *store.Device, pipelines *pipeline.Cache) *Reader {
	return &Reader{dev: dev, pipelines: pipelines}
}

// Download is a copy to the CPU that has been submitted. It is started with the
// device pinned and waited for without, so that a slow read holds up no release.
type Download struct {
	reader  *Reader
	name    string
	staging *store.Memory
	// The wanted bytes are rows of row bytes, pitch apart, after skip.
	skip, row, pitch, rows int

	// Of a texture.
	Width, Height int
	format        desc.Format // of the bytes
}

// start submits a list that fills the download's staging buffer.
func (dl *Download) start(fill func(staging driver.Handle) driver.List) (_ *Download, err error) {
	if dl.staging, err = dl.reader.takeStaging(dl.size()); err != nil {
		return nil, err
	}
	list := fill(dl.staging.Handle)
	if err := dl.reader.dev.Driver.Submit(&list); err != nil {
		dl.staging.Retire()
		return nil, fmt.Errorf("reading %q: %w", dl.name, err)
	}
	return dl, nil
}

func (dl *Download) size() int { return store.RoundUp(dl.skip+dl.pitch*dl.rows, 4) }

// largestSpare is the largest staging buffer that a device keeps for its next
// read. On a real GPU, making one costs many times what a small read does.
const largestSpare = 64 << 20

func (r *Reader) takeStaging(size int) (*store.Memory, error) {
	spare := r.spare.Swap(nil)
	if spare != nil && spare.Capacity >= size {
		return spare, nil
	}
	spare.Retire()
	return r.dev.NewBufferMemory("readback", size, driver.BufferMapRead|driver.BufferCopyDst)
}

// Bytes waits for the bytes, and returns them tightly packed and aligned for any element.
func (dl *Download) Bytes(ctx context.Context) ([]byte, error) {
	r, done := dl.reader, dl.staging
	data := store.SliceBytes(make([]uint64, (dl.size()+7)/8))[:dl.size()]
	err := r.dev.Driver.ReadBuffer(ctx, done.Handle, data)
	if err == nil && done.Capacity <= largestSpare { // after an error, the driver may still be mapping it
		done = r.spare.Swap(done)
	}
	done.Retire()
	if err != nil {
		return nil, fmt.Errorf("reading %q: %w", dl.name, err)
	}
	for i := 0; i < dl.rows && (dl.skip > 0 || dl.pitch > dl.row); i++ {
		copy(data[i*dl.row:][:dl.row], data[dl.skip+i*dl.pitch:])
	}
	return data[:dl.row*dl.rows], nil
}

// Span starts to read what the frames so far have left in a span.
func (r *Reader) Span(s store.Span) (*Download, error) {
	state, pin, err := s.Contents()
	if err != nil {
		return nil, err
	}
	defer pin.Unpin()
	if err := s.Fits(state.Size); err != nil {
		return nil, err
	}
	return r.Buffer(state.Memory, s.Name, s.Offset, s.Offset+s.LengthIn(state.Size))
}

// Buffer starts to read some bytes of a buffer. The device must be pinned.
func (r *Reader) Buffer(m *store.Memory, name string, from, to int) (*Download, error) {
	dl := &Download{reader: r, name: name, skip: from % 4, row: to - from, pitch: to - from, rows: 1}
	return dl.start(func(staging driver.Handle) driver.List {
		return driver.List{
			Commands: []driver.Command{{Op: driver.CopyBuffer}},
			Copies:   []driver.Copy{{From: m.Handle, FromOffset: from &^ 3, To: staging, Size: store.RoundUp(to, 4) - from&^3}},
		}
	})
}

// View starts to read what the frames so far have left in a view of a texture, in a form.
func (r *Reader) View(ctx context.Context, o *store.Object, v plan.View, form Form) (*Download, error) {
	state, pin, err := o.Contents()
	if err != nil {
		return nil, err
	}
	defer pin.Unpin()
	if v.Plane != plan.Current {
		return nil, fmt.Errorf("the samples and the previous frame of %q can only be read by a pass, or by Frame.Capture", o.Name)
	}
	return r.Texture(ctx, state.Memory, v, form)
}

// texels reads the bytes of a view's first mip level, after the commands of a list.
func (r *Reader) texels(m *store.Memory, v plan.View, list driver.List) (*Download, error) {
	region, err := m.CopyRegion(v, false)
	if err != nil {
		return nil, err
	}
	row, rows := m.Rows(region)
	dl := &Download{
		reader: r, name: v.Resource.Name, row: row, pitch: store.RoundUp(row, store.RowAlignment), rows: rows * region.Size[2],
		Width: region.Size[0], Height: region.Size[1], format: m.Texture.Format,
	}
	return dl.start(func(staging driver.Handle) driver.List {
		list.Commands = append(list.Commands, driver.Command{Op: driver.CopyTextureToBuffer})
		list.Copies = []driver.Copy{{FromTexture: region, To: staging, BytesPerRow: dl.pitch, RowsPerImage: rows}}
		return list
	})
}

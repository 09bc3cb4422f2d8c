// Package readback brings bytes and pixels back from the GPU.
package readback

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/wgslgen/wgslgen/internal/format"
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
	poller    driver.Poller

	mu     sync.Mutex
	spares []*store.Memory // staging buffers for the next downloads, the latest last
}

// NewReader returns a device's reader.
func NewReader(dev *store.Device, pipelines *pipeline.Cache) *Reader {
	return &Reader{dev: dev, pipelines: pipelines, poller: driver.PollerOf(dev.Driver)}
}

// Download is a copy to the CPU that has been submitted. It is started with the
// device pinned and waited for without, so that a slow read holds up no release.
type Download struct {
	reader  *Reader
	name    string
	staging *store.Memory // nil once the download has ended
	cleanup runtime.Cleanup
	into    []byte // the caller's, or nil
	arrived []byte // what the staging buffer is read into
	// The wanted bytes are rows of row bytes, pitch apart, after skip.
	skip, row, pitch, rows int

	// Of a texture.
	Width, Height int
	format        desc.Format // of the bytes
}

// start submits a list that fills the download's staging buffer.
func (dl *Download) start(fill func(staging driver.Handle) driver.List) (_ *Download, err error) {
	dl.staging, err = dl.reader.takeStaging(dl.size())
	if err != nil {
		return nil, err
	}
	list := fill(dl.staging.Handle)
	err = dl.reader.dev.Driver.Submit(&list)
	if err == nil {
		err = dl.reader.poller.StartRead(dl.staging.Handle, dl.size())
	}
	if err != nil {
		dl.staging.Retire()
		return nil, fmt.Errorf("reading %q: %w", dl.name, err)
	}
	dl.cleanup = store.WhenDropped(dl.reader.dev, dl, dl.staging.Retire)
	return dl, nil
}

func (dl *Download) size() int { return store.RoundUp(max(1, dl.skip+dl.pitch*dl.rows), 4) }

// A device keeps staging buffers for its next reads, up to a number and a sum of
// bytes. On a real GPU, making one costs many times what a small read does.
const maxSpares, maxSpareBytes = 8, 65 << 20

// takeStaging returns the smallest spare that is large enough, or a new buffer.
func (r *Reader) takeStaging(size int) (*store.Memory, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var best *store.Memory
	for _, m := range r.spares {
		if m.Capacity >= size && (best == nil || m.Capacity < best.Capacity) {
			best = m
		}
	}
	if best == nil {
		return r.dev.NewBufferMemory("readback", size, driver.BufferMapRead|driver.BufferCopyDst)
	}
	r.spares = slices.DeleteFunc(r.spares, func(m *store.Memory) bool { return m == best })
	return best, nil
}

// keepStaging makes a buffer a spare, and retires the oldest that then do not fit.
func (r *Reader) keepStaging(m *store.Memory) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.spares = append(r.spares, m)
	count, bytes := 0, 0
	for i, m := range slices.Backward(r.spares) {
		if count < maxSpares && m.Capacity <= maxSpareBytes-bytes {
			count, bytes = count+1, bytes+m.Capacity
		} else {
			m.Retire()
			r.spares = slices.Delete(r.spares, i, i+1)
		}
	}
}

// Into has the bytes put in a slice of the caller's. It reports whether that has their length, and if not ends the download.
func (dl *Download) Into(into []byte) bool {
	dl.into = into
	if len(into) != dl.row*dl.rows {
		dl.cancel()
	}
	return dl.staging != nil
}

// Bytes waits for the bytes, and returns them tightly packed and aligned for any element.
func (dl *Download) Bytes(ctx context.Context) ([]byte, error) {
	return dl.finish(dl.reader.dev.Driver.ReadBuffer(ctx, dl.staging.Handle, dl.destination()))
}

// poll is Bytes without the wait.
func (dl *Download) poll() (data []byte, done bool, err error) {
	done, err = dl.reader.poller.PollRead(dl.staging.Handle, dl.destination())
	if done || err != nil {
		data, err = dl.finish(err)
	}
	return data, done && err == nil, err
}

// destination returns what the staging buffer is read into: the caller's own slice, unless there is padding.
func (dl *Download) destination() []byte {
	switch {
	case dl.arrived != nil:
	case len(dl.into) == dl.size():
		dl.arrived = dl.into
	default:
		dl.arrived = store.SliceBytes(make([]uint64, (dl.size()+7)/8))[:dl.size()]
	}
	return dl.arrived
}

func (dl *Download) finish(err error) ([]byte, error) {
	if err != nil {
		dl.cancel() // the driver may still be mapping the buffer
		return nil, fmt.Errorf("reading %q: %w", dl.name, err)
	}
	dl.cleanup.Stop()
	dl.reader.keepStaging(dl.staging)
	dl.staging = nil
	packed := dl.into
	if packed == nil {
		packed = dl.arrived[:dl.row*dl.rows]
	}
	for i := 0; i < dl.rows && len(packed) < len(dl.arrived); i++ {
		copy(packed[i*dl.row:][:dl.row], dl.arrived[dl.skip+i*dl.pitch:])
	}
	return packed, nil
}

// cancel ends the download, unless it has ended.
func (dl *Download) cancel() {
	dl.cleanup.Stop()
	dl.staging.Retire()
	dl.staging = nil
}

// WaitToStart waits until a download can start at once. Its submission could not be interrupted, and this can.
func (r *Reader) WaitToStart(ctx context.Context, name string) error {
	if waiter, ok := r.dev.Driver.(driver.Waiter); ok {
		if err := waiter.WaitToSubmit(ctx); err != nil {
			return fmt.Errorf("reading %q: %w", name, err)
		}
	}
	return nil
}

// Span starts to read what the frames so far have left in a span.
func (r *Reader) Span(ctx context.Context, s store.Span) (*Download, error) {
	if err := r.WaitToStart(ctx, s.Label()); err != nil {
		return nil, err
	}
	state, err := s.Contents()
	if err != nil {
		return nil, err
	}
	defer state.Done()
	if err := s.Fits(state.Size); err != nil {
		return nil, err
	}
	return r.Buffer(state.Memory, s.Label(), s.Offset, s.Offset+s.LengthIn(state.Size))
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
	if err := r.WaitToStart(ctx, o.Name); err != nil {
		return nil, err
	}
	state, err := o.Contents()
	if err != nil {
		return nil, err
	}
	defer state.Done()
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
	if v.Encoded {
		dl.format = format.Linear(dl.format)
	}
	return dl.start(func(staging driver.Handle) driver.List {
		list.Commands = append(list.Commands, driver.Command{Op: driver.CopyTextureToBuffer})
		list.Copies = []driver.Copy{{FromTexture: region, To: staging, BytesPerRow: dl.pitch, RowsPerImage: rows}}
		return list
	})
}

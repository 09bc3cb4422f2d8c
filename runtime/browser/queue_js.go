package browser

import (
	"context"
	"errors"
	"syscall/js"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

const (
	// maxStaged bounds the memory that is kept for uploads.
	maxStaged = 4 << 20
	// submitsPerFence bounds unfinished work: Submit waits when the GPU is this far behind.
	submitsPerFence = 32
)

func bytesOf[T driver.Command | float64](items []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(items[0])))
}

// Submit hands the list to JavaScript, which replays it. It also returns the
// errors that the browser has found in earlier calls; the list has run all the same.
func (d *Device) Submit(list *driver.List) error {
	var behind js.Value
	err := d.call(func() {
		for _, w := range list.Writes {
			d.writeBuffer(w)
		}
		d.tables.encode(list)
		d.submit.Invoke(d.stagedCommands.fill(bytesOf(list.Commands)), len(list.Commands), d.stagedTables.fill(bytesOf(d.tables)))
		d.submits++
		if d.submits%submitsPerFence == 0 {
			behind = d.fence.Invoke()
		}
	})
	if behind.Truthy() {
		_, err = await(context.Background(), behind)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return errors.Join(d.lateErrors(), err)
}

// WaitToSubmit implements driver.Waiter.
func (d *Device) WaitToSubmit(ctx context.Context) (err error) {
	d.mu.Lock()
	mark, due := d.glue.Get("mark"), (d.submits+1)%submitsPerFence == 0
	d.mu.Unlock()
	if due && mark.Truthy() {
		_, err = await(ctx, mark)
	}
	return err
}

// WriteBuffer implements driver.Device.
func (d *Device) WriteBuffer(w driver.Write) error {
	return d.call(func() { d.writeBuffer(w) })
}

func (d *Device) writeBuffer(w driver.Write) {
	for at := 0; at < len(w.Data); at += maxStaged {
		part := w.Data[at:min(at+maxStaged, len(w.Data))]
		d.write.Invoke(int(w.Buffer), w.Offset+at, d.stagedData.fill(part), len(part))
	}
}

// WriteTexture implements driver.Device.
func (d *Device) WriteTexture(to driver.TextureRegion, data []byte, bytesPerRow int) error {
	return d.call(func() {
		stage := &d.stagedData
		if len(data) > maxStaged {
			stage = new(staging)
		}
		d.raw.Get("queue").Call("writeTexture", d.destination(&to), stage.fill(data).Call("subarray", 0, len(data)),
			dict{"bytesPerRow": bytesPerRow, "rowsPerImage": to.RowsPerImage(len(data), bytesPerRow)}, triple(to.Size))
	})
}

func (d *Device) destination(r *driver.TextureRegion) dict {
	return dict{"texture": d.object(driver.KindTexture, r.Texture), "aspect": enum(r.Aspect), "mipLevel": r.Mip, "origin": triple(r.Origin)}
}

func triple(v [3]int) []any { return []any{v[0], v[1], v[2]} }

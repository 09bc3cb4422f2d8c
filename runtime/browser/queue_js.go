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
	mapModeRead     = 1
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
		if d.submits++; d.submits%submitsPerFence == 0 {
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
		d.raw.Get("queue").Call("writeTexture",
			dict{
				"texture": d.object(driver.KindTexture, to.Texture), "aspect": enum(to.Aspect),
				"mipLevel": to.Mip, "origin": []any{to.Origin[0], to.Origin[1], to.Origin[2]},
			},
			stage.fill(data).Call("subarray", 0, len(data)),
			dict{"bytesPerRow": bytesPerRow, "rowsPerImage": to.RowsPerImage(len(data), bytesPerRow)},
			[]any{to.Size[0], to.Size[1], to.Size[2]})
	})
}

// ReadBuffer parks the goroutine until the buffer can be read. It returns every
// error in the calls before it that has not been returned yet.
func (d *Device) ReadBuffer(ctx context.Context, h driver.Handle, into []byte) error {
	var buffer js.Value
	_, err := d.wait(ctx, func() js.Value {
		buffer = d.object(driver.KindBuffer, h)
		return buffer.Call("mapAsync", mapModeRead, 0, len(into))
	})
	if buffer.Truthy() && (err == nil || errors.Is(err, ctx.Err())) {
		if err == nil {
			err = try(func() { js.CopyBytesToGo(into, jsUint8Array.New(buffer.Call("getMappedRange", 0, len(into)))) })
		}
		buffer.Call("unmap") // which also calls off a pending mapAsync
	}
	if _, canceled := await(ctx, d.glue.Call("settle")); canceled != nil {
		return canceled
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if lost := d.lost(); lost != nil {
		err = lost
	}
	return errors.Join(d.lateErrors(), err)
}

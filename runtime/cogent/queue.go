package cogent

import (
	"context"
	"fmt"
	"time"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// WriteBuffer implements driver.Device.
func (d *Device) WriteBuffer(w driver.Write) error {
	return d.call(func() { d.writeBuffer(w) })
}

func (d *Device) writeBuffer(w driver.Write) {
	if len(w.Data) > 0 {
		check(d.queue.WriteBuffer(get[*wgpu.Buffer](d, w.Buffer), uint64(w.Offset), w.Data))
	}
}

// WriteTexture implements driver.Device.
func (d *Device) WriteTexture(to driver.TextureRegion, data []byte, bytesPerRow int) error {
	return d.call(func() {
		if len(data) > 0 {
			layout := wgpu.TextureDataLayout{BytesPerRow: uint32(bytesPerRow), RowsPerImage: uint32(to.RowsPerImage(len(data), bytesPerRow))}
			check(d.queue.WriteTexture(d.textureSide(&to), data, &layout, extent(to.Size)))
		}
	})
}

// Submit implements driver.Device, except that the library allocates.
func (d *Device) Submit(list *driver.List) error {
	return d.call(func() {
		for _, w := range list.Writes {
			d.writeBuffer(w)
		}
		encoder := must(d.raw.CreateCommandEncoder(nil))
		defer encoder.Release()
		d.encode(encoder, list)
		commands := must(encoder.Finish(nil))
		defer commands.Release()
		d.pace.submit(d.raw, d.queue, commands)
		check(d.faults.late())
	})
}

const pollInterval = 200 * time.Microsecond

// ReadBuffer implements driver.Device. Other calls wait for it.
func (d *Device) ReadBuffer(ctx context.Context, h driver.Handle, into []byte) error {
	return d.call(func() {
		check(ctx.Err())
		buffer, mapped := get[*wgpu.Buffer](d, h), make(chan wgpu.BufferMapAsyncStatus, 1)
		check(buffer.MapAsync(wgpu.MapModeRead, 0, uint64(len(into)), func(status wgpu.BufferMapAsyncStatus) { mapped <- status }))
		defer buffer.Unmap() //nolint:errcheck // it fails only if the mapping did
		for d.raw.Poll(false, nil); len(mapped) == 0; d.raw.Poll(false, nil) {
			check(ctx.Err())
			time.Sleep(pollInterval)
		}
		switch status := <-mapped; status {
		case wgpu.BufferMapAsyncStatusSuccess:
			copy(into, buffer.GetMappedRange(0, uint(len(into))))
		case wgpu.BufferMapAsyncStatusDeviceLost:
			check(driver.ErrLost)
		default:
			check(fmt.Errorf("mapping a buffer: %v", status))
		}
		check(d.faults.late())
	})
}

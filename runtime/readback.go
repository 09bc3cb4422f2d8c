package runtime

import (
	"context"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// download is a copy to the CPU that has been submitted. It is started with the
// device pinned and waited for without, so that a slow read holds up no release.
type download struct {
	dev     *Device
	name    string
	staging *memory
	// The wanted bytes are rows of row bytes, pitch apart, after skip.
	skip, row, pitch, rows int

	// Of a texture.
	width, height int
	format        desc.Format // of the bytes
}

// start submits a list that fills the download's staging buffer.
func (dl *download) start(fill func(staging driver.Handle) driver.List) (_ *download, err error) {
	d := dl.dev
	if err := d.takeFailure(); err != nil { // a Set that failed must not pass for one that worked
		return nil, err
	}
	if dl.staging, err = d.takeStaging(dl.size()); err != nil {
		return nil, err
	}
	list := fill(dl.staging.handle)
	if err := d.driver.Submit(&list); err != nil {
		d.releaseStaging(dl.staging)
		return nil, fmt.Errorf("reading %q: %w", dl.name, err)
	}
	return dl, nil
}

func (dl *download) size() int { return roundUp(dl.skip+dl.pitch*dl.rows, 4) }

// largestSpare is the largest staging buffer that a device keeps for its next
// read. On a real GPU, making one costs many times what a small read does.
const largestSpare = 64 << 20

func (d *Device) takeStaging(size int) (*memory, error) {
	spare := d.spareStaging.Swap(nil)
	if spare != nil && spare.capacity >= size {
		return spare, nil
	}
	d.releaseStaging(spare)
	return d.newBufferMemory("readback", size, driver.BufferMapRead|driver.BufferCopyDst)
}

func (d *Device) releaseStaging(m *memory) {
	if m != nil {
		d.driver.Release(driver.KindBuffer, m.handle)
	}
}

// wait returns the bytes, tightly packed and aligned for any element.
func (dl *download) wait(ctx context.Context) ([]byte, error) {
	d, done := dl.dev, dl.staging
	data := sliceBytes(make([]uint64, (dl.size()+7)/8))[:dl.size()]
	err := d.driver.ReadBuffer(ctx, done.handle, data)
	if err == nil && done.capacity <= largestSpare { // after an error, the driver may still be mapping it
		done = d.spareStaging.Swap(done)
	}
	d.releaseStaging(done)
	if err != nil {
		return nil, fmt.Errorf("reading %q: %w", dl.name, err)
	}
	for i := 0; i < dl.rows && (dl.skip > 0 || dl.pitch > dl.row); i++ {
		copy(data[i*dl.row:][:dl.row], data[dl.skip+i*dl.pitch:])
	}
	return data[:dl.row*dl.rows], nil
}

func (d *Device) startBytes(m *memory, name string, from, to int) (*download, error) {
	dl := &download{dev: d, name: name, skip: from % 4, row: to - from, pitch: to - from, rows: 1}
	return dl.start(func(staging driver.Handle) driver.List {
		return driver.List{
			Commands: []driver.Command{{Op: driver.CopyBuffer}},
			Copies:   []driver.Copy{{From: m.handle, FromOffset: from &^ 3, To: staging, Size: roundUp(to, 4) - from&^3}},
		}
	})
}

// startTexels reads the bytes of a view's first mip level, after the commands of a list.
func (d *Device) startTexels(m *memory, v plan.View, list driver.List) (*download, error) {
	region, err := m.copyRegion(v, false)
	if err != nil {
		return nil, err
	}
	row, rows := m.rows(region)
	dl := &download{
		dev: d, name: v.Resource.Name, row: row, pitch: roundUp(row, rowAlignment), rows: rows * region.Size[2],
		width: region.Size[0], height: region.Size[1], format: m.texture.Format,
	}
	return dl.start(func(staging driver.Handle) driver.List {
		list.Commands = append(list.Commands, driver.Command{Op: driver.CopyTextureToBuffer})
		list.Copies = []driver.Copy{{FromTexture: region, To: staging, BytesPerRow: dl.pitch, RowsPerImage: rows}}
		return list
	})
}

// firstImage narrows a view to its first layer of its first mip level.
func firstImage(v plan.View) plan.View {
	v.Mips, v.Layers, v.Dimension = 1, 1, desc.D2
	v.Stencil = v.Stencil || v.Resource.Format == "stencil8"
	return v
}

// download starts a read of the texture with the device pinned.
func (t Texture[K, D]) download(start func(*memory) (*download, error)) (*download, error) {
	m, _, err := t.o.pinned()
	if err != nil {
		return nil, err
	}
	defer t.o.dev.unpin()
	if t.view.Plane != plan.Current {
		return nil, fmt.Errorf("the samples and the previous frame of %q can only be read by a pass, or by Frame.Capture", t.o.Name)
	}
	return start(m)
}

// Read waits for the frames so far and returns the texels of the view's first
// mip level, packed as Write takes them. A target needs the option Keep.
func (t Texture[K, D]) Read(ctx context.Context) ([]byte, error) {
	dl, err := t.download(func(m *memory) (*download, error) { return t.o.dev.startTexels(m, t.view, driver.List{}) })
	if err != nil {
		return nil, err
	}
	return dl.wait(ctx)
}

func (t Texture[K, D]) startPixels(ctx context.Context, form pixelForm) (*download, error) {
	return t.download(func(m *memory) (*download, error) { return t.o.dev.startPixels(ctx, m, firstImage(t.view), form) })
}

package runtime

import (
	"fmt"
	goruntime "runtime"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// memory is a driver's buffer or texture.
type memory struct {
	handle   driver.Handle
	capacity int            // of a buffer
	texture  driver.Texture // of a texture
	views    map[viewKey]driver.Handle
	groups   map[*group]struct{} // the bind groups that hold it
	borrowed bool                // other code owns the handle
	onlyView bool                // the handle is a view of the texture
	freed    bool
	blank    bool // it has not yet had the first clear that its plan asks for

	// See object.own.
	cleanup goruntime.Cleanup
	owned   int64
}

type viewKey struct {
	mip, mips     uint8
	layer, layers uint16
	dimension     desc.Dimension
	aspect        driver.Aspect
}

// maxBufferSize keeps every offset within a command's 32 bits, and within an int on any system.
const maxBufferSize = 1<<31 - 256

func (d *Device) newBufferMemory(label string, size int, usage driver.BufferUsage) (*memory, error) {
	if err := d.usable(); err != nil {
		return nil, fmt.Errorf("making buffer %q: %w", label, err)
	}
	if limit := d.limit("maxBufferSize"); size > limit {
		return nil, fmt.Errorf("buffer %q takes %d bytes, over this device's maxBufferSize of %d", label, size, limit)
	}
	size = roundUp(max(size, 4), 4)
	handle, err := d.driver.CreateBuffer(driver.Buffer{Label: label, Size: size, Usage: usage})
	if err != nil {
		return nil, fmt.Errorf("making buffer %q: %w", label, err)
	}
	return &memory{handle: handle, capacity: size}, nil
}

func (d *Device) newTextureMemory(t driver.Texture) (*memory, error) {
	if err := d.usable(); err != nil {
		return nil, fmt.Errorf("making texture %q: %w", t.Label, err)
	}
	handle, err := d.driver.CreateTexture(t)
	if err != nil {
		return nil, fmt.Errorf("making texture %q: %w", t.Label, err)
	}
	return &memory{handle: handle, texture: t, blank: true}, nil
}

// view returns a view of a texture, which lives as long as that.
func (d *Device) view(m *memory, r plan.Range, dimension desc.Dimension, aspect driver.Aspect) (driver.Handle, error) {
	if m.onlyView {
		return m.handle, nil
	}
	key := viewKey{uint8(r.Mip), uint8(r.Mips), uint16(r.Layer), uint16(r.Layers), dimension, aspect}
	if handle, ok := m.views[key]; ok {
		return handle, nil
	}
	handle, err := d.driver.CreateView(m.describeView(r, dimension, aspect))
	if err != nil {
		return 0, fmt.Errorf("making a view of %q: %w", m.texture.Label, err)
	}
	if m.views == nil {
		m.views = map[viewKey]driver.Handle{}
	}
	m.views[key] = handle
	return handle, nil
}

func (m *memory) describeView(r plan.Range, dimension desc.Dimension, aspect driver.Aspect) driver.View {
	switch {
	case m.texture.Samples > 1:
		r = plan.Range{Mips: 1, Layers: 1}
	case m.texture.Dimension == desc.D3:
		r.Layer, r.Layers, dimension = 0, 1, desc.D3
	}
	return driver.View{
		Label: m.texture.Label, Texture: m.handle, Dimension: dimension, Aspect: aspect,
		Mip: r.Mip, Mips: r.Mips, Layer: r.Layer, Layers: r.Layers,
	}
}

// region returns the layers of one mip level that a range covers.
func (m *memory) region(r plan.Range, mip int) driver.TextureRegion {
	t := &m.texture
	if t.Samples > 1 {
		r, mip = plan.Range{Layers: 1}, 0
	}
	size := plan.Size{Width: t.Width, Height: t.Height}.Mip(mip)
	info := format.Of(t.Format)
	columns, rows := info.Blocks(size.Width, size.Height)
	return driver.TextureRegion{
		Texture: m.handle, Aspect: driver.AllAspects, Mip: mip, Origin: [3]int{2: r.Layer},
		Size: [3]int{columns * info.BlockWidth, rows * info.BlockHeight, min(r.Layers, plan.LayersAt(*t, mip)-r.Layer)},
	}
}

// free releases memory and all that was made from it. It is called from whenIdle.
func (d *Device) free(m *memory) {
	if m == nil || m.freed {
		return
	}
	m.freed = true
	d.disown(m)
	for g := range m.groups {
		d.dropGroup(g)
	}
	for _, view := range m.views {
		d.driver.Release(driver.KindView, view)
	}
	switch {
	case m.borrowed:
	case m.capacity > 0:
		d.release(driver.KindBuffer, m.handle)
	default:
		d.driver.Release(driver.KindTexture, m.handle)
	}
}

// freeLater releases memory once no frame is being recorded.
func (d *Device) freeLater(m *memory) {
	if m != nil {
		d.whenIdle(func() { d.free(m) })
	}
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

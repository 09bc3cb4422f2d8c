package runtime

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Resource is a buffer, a texture or a sampler.
type Resource interface{ binding() binding }

// binding is a resource without its type.
type binding struct {
	span                     // of a texture, only the object
	view         plan.View   // of a buffer, only the Resource
	head, stride int         // of a buffer: the size of what comes before its elements, and of each
	sampler      *samplerKey // if it is a sampler
}

func bindingOf(r Resource) binding {
	if r == nil {
		return binding{}
	}
	return r.binding()
}

// object is a buffer or a texture, of the device or of a graph.
type object struct {
	plan.Resource
	dev    *Device
	graph  *Graph // nil if it is the device's
	err    error  // why it could not be made
	closed atomic.Bool

	// These change with dev.mu held. A graph's object has memory only if it
	// outlasts the frame, and only while some frame holds it.
	memory *memory
	spare  *memory // of a target with a previous frame: the one to draw next
	size   int     // of a buffer, in bytes
	frames int

	// The scopes in which it was last used at all, read, and written by a shader.
	usedIn, readIn, writtenIn uint64
}

var errUnset = errors.New("the resource is not set")

// usableOn returns why a device cannot use the object, if so.
func (o *object) usableOn(dev *Device) error {
	switch {
	case o == nil:
		return errUnset
	case o.err != nil:
		return o.err
	case o.dev != dev:
		return fmt.Errorf("%q was made on another device", o.Name)
	case o.closed.Load():
		return fmt.Errorf("cannot use %q: %w", o.Name, ErrClosed)
	}
	return nil
}

func (o *object) usable() error {
	if o == nil {
		return errUnset
	}
	return o.usableOn(o.dev)
}

// close releases a resource of the device. A graph's belong to its frames.
func (o *object) close() {
	if o != nil && o.graph == nil && !o.closed.Swap(true) {
		o.dev.whenIdle(func() { o.dev.free(o.memory) })
	}
}

// pinned returns the object's memory and size, with the device pinned unless there is an error.
func (o *object) pinned() (*memory, int, error) {
	if o == nil {
		return nil, 0, errUnset
	}
	d := o.dev
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := o.usable(); err != nil {
		return nil, 0, err
	}
	if o.memory == nil {
		return nil, 0, fmt.Errorf("%q has no contents outside a frame: make it with Keep and render first, or use Frame.Capture", o.Name)
	}
	d.pins++
	return o.memory, o.size, nil
}

// setMemory replaces the memory of a graph's object. It is called with mu held.
func (o *object) setMemory(current, spare *memory) {
	d, old, oldSpare := o.dev, o.memory, o.spare
	o.memory, o.spare = current, spare
	d.idle = append(d.idle, func() {
		d.free(old)
		d.free(oldSpare)
	})
}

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

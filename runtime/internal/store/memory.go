package store

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Memory is a driver's buffer or texture.
type Memory struct {
	Handle   driver.Handle
	Capacity int                // of a buffer
	Texture  driver.Texture     // of a texture
	Borrowed bool               // other code owns the handle
	Usage    driver.BufferUsage // of a buffer that is borrowed, if its owner has said
	// Blank says that a texture has not yet had the first clear that its plan asks for.
	Blank atomic.Bool

	dev      *Device
	onlyView bool  // the handle is a view of the texture
	bytes    int64 // its size, as the pacer counts it
	retired  atomic.Bool
	adopted  bool            // see Object.Adopt
	cleanup  runtime.Cleanup // retires adopted memory when its object is collected

	mu    sync.Mutex
	views map[viewKey]driver.Handle
}

type viewKey struct {
	mip, mips     uint8
	layer, layers uint16
	dimension     desc.Dimension
	aspect        driver.Aspect
	twin          bool
}

// AnyBufferUsage is the usage of the buffers that users make.
const AnyBufferUsage = driver.BufferCopySrc | driver.BufferCopyDst | driver.BufferIndex | driver.BufferVertex |
	driver.BufferUniform | driver.BufferStorage | driver.BufferIndirect

// NewBufferMemory makes a buffer of at least a size.
func (d *Device) NewBufferMemory(label string, size int, usage driver.BufferUsage) (*Memory, error) {
	if err := d.Err(); err != nil {
		return nil, fmt.Errorf("making buffer %q: %w", label, err)
	}
	if limit := d.Limit("maxBufferSize"); size > limit {
		return nil, fmt.Errorf("buffer %q takes %d bytes, over this device's maxBufferSize of %d: split it into several", label, size, limit)
	}
	size = RoundUp(max(size, 4), 4)
	handle, err := d.Driver.CreateBuffer(driver.Buffer{Label: label, Size: size, Usage: usage})
	if err != nil {
		return nil, fmt.Errorf("making buffer %q: %w", label, err)
	}
	m := &Memory{dev: d, Handle: handle, Capacity: size, bytes: int64(size)}
	d.pacer.add(m.bytes)
	return m, nil
}

// NewTextureMemory makes a texture.
func (d *Device) NewTextureMemory(t driver.Texture) (*Memory, error) {
	if err := d.Err(); err != nil {
		return nil, fmt.Errorf("making texture %q: %w", t.Label, err)
	}
	t.Twin = d.Info.Twins && format.IsSRGB(t.Format) // WebGPU must know now whether a view may skip the encoding, and any later frame may ask for one
	handle, err := d.Driver.CreateTexture(t)
	if err != nil {
		return nil, fmt.Errorf("making texture %q: %w", t.Label, err)
	}
	m := &Memory{dev: d, Handle: handle, Texture: t, bytes: int64((&plan.Store{Texture: t}).Bytes())}
	m.Blank.Store(true)
	d.pacer.add(m.bytes)
	return m, nil
}

// WithEveryUsage gives a texture every usage that suits its format.
func (d *Device) WithEveryUsage(t driver.Texture) driver.Texture {
	info := format.Of(t.Format)
	t.Usage = driver.TextureSampled | driver.TextureCopySrc | driver.TextureCopyDst
	if d.Info.Offers(info.Render) && t.Dimension != desc.D1 {
		t.Usage |= driver.TextureAttachment
	}
	if d.Info.Offers(info.Storage) {
		t.Usage |= driver.TextureStorage
	}
	return t
}

// View returns a view of a texture, which is released with the texture.
func (m *Memory) View(r plan.Range, dimension desc.Dimension, aspect driver.Aspect) (driver.Handle, error) {
	return m.view(r, dimension, aspect, "")
}

// ViewOf is View for what a plan's view shows, which may skip an sRGB conversion.
func (m *Memory) ViewOf(v plan.View, dimension desc.Dimension, aspect driver.Aspect) (driver.Handle, error) {
	if v.Encoded && format.IsSRGB(m.Texture.Format) {
		return m.plainView(v.Range, dimension)
	}
	return m.View(v.Range, dimension, aspect)
}

// PlainView returns a view of a 2D sRGB texture that does not encode.
func (m *Memory) PlainView() (driver.Handle, error) { return m.plainView(OneImage, desc.D2) }

func (m *Memory) plainView(r plan.Range, dimension desc.Dimension) (driver.Handle, error) {
	switch t := &m.Texture; {
	case !m.dev.Info.Twins:
		return 0, fmt.Errorf("this device cannot view %q, which is %s, with no sRGB conversion: convert it in a shader", t.Label, t.Format)
	case !t.Twin || m.onlyView:
		return 0, fmt.Errorf("%q has no Encoded view: that takes ImportTexture, of a texture with Twin", t.Label)
	}
	return m.view(r, dimension, driver.AllAspects, format.Linear(m.Texture.Format))
}

func (m *Memory) view(r plan.Range, dimension desc.Dimension, aspect driver.Aspect, twin desc.Format) (driver.Handle, error) {
	if m.onlyView {
		return m.Handle, nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	key := viewKey{uint8(r.Mip), uint8(r.Mips), uint16(r.Layer), uint16(r.Layers), dimension, aspect, twin != ""}
	if handle, ok := m.views[key]; ok {
		return handle, nil
	}
	switch {
	case m.Texture.Samples > 1:
		r = OneImage
	case m.Texture.Dimension == desc.D3:
		r.Layer, r.Layers, dimension = 0, 1, desc.D3
	}
	handle, err := m.dev.Driver.CreateView(driver.View{
		Label: m.Texture.Label, Texture: m.Handle, Dimension: dimension, Aspect: aspect, Format: twin,
		Mip: r.Mip, Mips: r.Mips, Layer: r.Layer, Layers: r.Layers,
	})
	if err != nil {
		return 0, fmt.Errorf("making a view of %q: %w", m.Texture.Label, err)
	}
	if m.views == nil {
		m.views = map[viewKey]driver.Handle{}
	}
	m.views[key] = handle
	return handle, nil
}

// Retire gives the memory up, with all that was made of it. It may be nil, and twice is harmless.
func (m *Memory) Retire() {
	if m != nil && !m.retired.Swap(true) {
		m.cleanup.Stop()
		m.dev.Retire(m.release)
	}
}

func (m *Memory) release() {
	d := m.dev
	d.pacer.add(-m.bytes)
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, view := range m.views {
		d.Release(driver.KindView, view)
	}
	switch {
	case m.Borrowed:
		d.giveBack(m.Handle)
	case m.Capacity > 0:
		d.Release(driver.KindBuffer, m.Handle)
	default:
		d.Release(driver.KindTexture, m.Handle)
	}
}

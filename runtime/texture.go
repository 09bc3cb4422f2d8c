package runtime

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Texture is a texture of the device, a target of a graph, or a part of either.
// K is its kind and D its dimension. Copies of it name the same memory, and its
// zero value is not set.
type Texture[K Kind, D Dimension] struct {
	o    *object
	view plan.View
}

// The textures, named as in WGSL. Texture's own methods must not mention these:
// Go 1.26's compiler deadlocks on importing such a method.
type (
	Texture1D[K Kind]           = Texture[K, Dim1D]
	Texture2D[K Kind]           = Texture[K, Dim2D]
	Texture2DArray[K Kind]      = Texture[K, Dim2DArray]
	TextureCube[K Kind]         = Texture[K, DimCube]
	TextureCubeArray[K Kind]    = Texture[K, DimCubeArray]
	Texture3D[K Kind]           = Texture[K, Dim3D]
	TextureMultisampled[K Kind] = Texture[K, DimMultisampled]
)

// Dimension is the shape of a texture.
type Dimension interface {
	Shape | DimMultisampled
}

// Shape is a Dimension that a texture can be made with.
type Shape interface {
	Dim1D | Dim2D | Dim2DArray | DimCube | DimCubeArray | Dim3D
}

// The dimensions.
type (
	Dim1D           struct{}
	Dim2D           struct{}
	Dim2DArray      struct{}
	DimCube         struct{}
	DimCubeArray    struct{}
	Dim3D           struct{}
	DimMultisampled struct{}
)

func dimensionOf[D Shape]() desc.Dimension {
	switch any(D{}).(type) {
	case Dim1D:
		return desc.D1
	case Dim2DArray:
		return desc.D2Array
	case DimCube:
		return desc.Cube
	case DimCubeArray:
		return desc.CubeArray
	case Dim3D:
		return desc.D3
	}
	return desc.D2
}

// NewTarget declares a 2D texture of a graph. By default it has the screen's
// size, its first write in a frame clears it, and it shares its memory.
func NewTarget[K Kind](g *Graph, name string, f Format[K], options ...TextureOption) Texture2D[K] {
	return NewTargetOf[Dim2D](g, name, f, options...)
}

// NewTargetOf is NewTarget for any shape.
func NewTargetOf[D Shape, K Kind](g *Graph, name string, f Format[K], options ...TextureOption) Texture[K, D] {
	g = g.orNone()
	t := declareTexture[D](g.dev, plan.Resource{Name: name}, f, options)
	t.o.graph = g
	return t
}

// NewTexture makes a 2D texture on the device, with every usage that suits its format.
func NewTexture[K Kind](dev *Device, name string, f Format[K], width, height int, options ...TextureOption) Texture2D[K] {
	return NewTextureOf[Dim2D](dev, name, f, width, height, options...)
}

// NewTextureOf is NewTexture for any shape.
func NewTextureOf[D Shape, K Kind](dev *Device, name string, f Format[K], width, height int, options ...TextureOption) Texture[K, D] {
	r := plan.Resource{Name: name, Life: plan.Imported, Size: plan.Size{Width: width, Height: height}}
	t := declareTexture[D](dev, r, f, options)
	if t.o.err == nil {
		t.o.err = t.o.makeTexture()
	}
	return t
}

func (o *object) makeTexture() error {
	described, err := plan.Texture(&o.Resource, &o.dev.info.Capabilities)
	if err == nil {
		err = o.start(o.dev.newTextureMemory(o.dev.withEveryUsage(described)))
	}
	return err
}

// ImportTexture wraps a 2D texture that other code owns and releases. No frame
// clears it unless a pass says so. Array and Cube give its other views.
func ImportTexture[K Kind](dev *Device, handle driver.Handle, t driver.Texture) Texture2D[K] {
	r := plan.Resource{
		Name: t.Label, Life: plan.Imported, Size: plan.Size{Width: t.Width, Height: t.Height},
		Layers: t.Layers, Mips: t.Mips, Preserve: true, Forbidden: ^t.Usage,
	}
	imported := declareTexture[Dim2DArray](dev, r, Format[K](t.Format), nil)
	if imported.o.err == nil {
		imported.o.err = imported.o.borrowTexture(handle, t)
	}
	return imported.Layer(0)
}

func (o *object) borrowTexture(handle driver.Handle, t driver.Texture) error {
	switch {
	case handle == 0:
		return fmt.Errorf("%q cannot be imported: its handle is zero", o.Name)
	case t.Samples > 1 || t.Dimension == desc.D1 || t.Dimension == desc.D3:
		return fmt.Errorf("%q cannot be imported: it is not a single-sampled 2d texture", o.Name)
	}
	described, err := plan.Texture(&o.Resource, &o.dev.info.Capabilities)
	if err == nil {
		described.Usage = t.Usage
		err = o.start(&memory{handle: handle, texture: described, borrowed: true}, o.dev.usable())
	}
	return err
}

// ImportView is ImportTexture for a 2D view, which can be bound and drawn to but not copied.
func ImportView[K Kind](dev *Device, view driver.Handle, t driver.Texture) Texture2D[K] {
	t.Usage &^= driver.TextureCopySrc | driver.TextureCopyDst
	t.Mips, t.Layers = 1, 1
	imported := ImportTexture[K](dev, view, t)
	if m := imported.o.memory; m != nil {
		m.onlyView = true
	}
	return imported
}

func declareTexture[D Shape, K Kind](dev *Device, r plan.Resource, f Format[K], options []TextureOption) Texture[K, D] {
	r.Format, r.Dimension = desc.Format(f), dimensionOf[D]()
	o := &object{Resource: r, dev: dev.orNone()}
	for _, option := range options {
		if option.fault != "" {
			o.err = fmt.Errorf("%q cannot have %s", r.Name, option.fault)
		} else if option.apply != nil {
			option.apply(&o.Resource)
		}
	}
	var kind K
	if info := format.Of(r.Format); info != nil && info.Sample != kind.sample() {
		o.err = fmt.Errorf("%q is declared as a %s texture, but %s is a %s format", r.Name, kind.sample(), f, info.Sample)
	}
	return Texture[K, D]{o: o, view: plan.View{Resource: &o.Resource}}
}

func (d *Device) withEveryUsage(t driver.Texture) driver.Texture {
	info := format.Of(t.Format)
	t.Usage = driver.TextureSampled | driver.TextureCopySrc | driver.TextureCopyDst
	if d.info.Has(info.Render) && t.Dimension != desc.D1 {
		t.Usage |= driver.TextureAttachment
	}
	if d.info.Has(info.Storage) {
		t.Usage |= driver.TextureStorage
	}
	return t
}

// Mip returns a view of one mip level. A pass that is given a whole texture writes level 0.
func (t Texture[K, D]) Mip(level int) Texture[K, D] { return t.MipRange(level, 1) }

// MipRange returns a view of some mip levels.
func (t Texture[K, D]) MipRange(first, count int) Texture[K, D] {
	t.view.Mip, t.view.Mips = t.view.Mip+first, orInvalid(count)
	return t
}

// orInvalid keeps a count of zero from meaning "the rest".
func orInvalid(count int) int {
	if count == 0 {
		return invalid
	}
	return count
}

// Layer returns a view of one layer of an array, one face of a cube (in the
// order +X, -X, +Y, -Y, +Z, -Z), or one slice of a 3D texture to draw to.
func (t Texture[K, D]) Layer(index int) Texture[K, Dim2D] {
	t.view.Layer, t.view.Layers, t.view.Dimension = t.view.Layer+index, 1, desc.D2
	return Texture[K, Dim2D](t)
}

// Array returns a view of some layers as an array.
func (t Texture[K, D]) Array(first, count int) Texture[K, Dim2DArray] {
	t.view.Layer, t.view.Layers, t.view.Dimension = t.view.Layer+first, orInvalid(count), desc.D2Array
	return Texture[K, Dim2DArray](t)
}

// Cube returns a view of six layers as a cube.
func (t Texture[K, D]) Cube(first int) Texture[K, DimCube] {
	t.view.Layer, t.view.Layers, t.view.Dimension = t.view.Layer+first, 6, desc.Cube
	return Texture[K, DimCube](t)
}

// Previous returns a target as the last frame left it. In the first frame, and
// after a resize, it holds the target's clear value.
func (t Texture[K, D]) Previous() Texture[K, D] {
	t.view.Plane = plan.Previous
	return t
}

// Samples returns what multisampled passes drew to a target, before it was resolved.
func (t Texture[K, D]) Samples() Texture[K, DimMultisampled] {
	if t.view.Plane == plan.Current { // the previous frame has none, so a binding refuses it
		t.view.Plane, t.view.Mips = plan.Samples, 1
	}
	return Texture[K, DimMultisampled](t)
}

// AsFloat returns a view of a depth texture for a binding of floats, which must not filter it.
func AsFloat[D Dimension](t Texture[Depth, D]) Texture[Float, D] { return Texture[Float, D](t) }

// StencilOf returns a view of a texture's stencil.
func StencilOf[D Dimension](t Texture[Depth, D]) Texture[Uint, D] {
	t.view.Stencil = true
	return Texture[Uint, D](t)
}

// Write replaces the view's first mip level with tightly packed texels, row by
// row and then layer by layer. Inside a frame it is ordered as [Buffer.Set] is.
func (t Texture[K, D]) Write(texels []byte) {
	err := t.Err()
	if err == nil {
		err = t.o.uploadTexture(t.view, texels)
	}
	t.o.report(err)
}

// Err returns why the texture cannot be used, if so. A target is checked by [Graph.Compile].
func (t Texture[K, D]) Err() error { return t.o.usable() }

// Close releases a texture of the device, for every view of it. Twice is harmless.
func (t Texture[K, D]) Close() { t.o.close() }

// Handle returns the driver's texture, or zero for a target that does not outlast the frame.
func (t Texture[K, D]) Handle() driver.Handle { return t.o.handle() }

func (t Texture[K, D]) binding() binding { return binding{span: span{object: t.o}, view: t.view} }

// aspectOf returns the aspect that a shader reads through a view.
func aspectOf(v plan.View) driver.Aspect {
	switch {
	case v.Stencil:
		return driver.StencilOnly
	case format.Of(v.Resource.Format).Depth:
		return driver.DepthOnly
	}
	return driver.AllAspects
}

// copyRegion returns the first mip level of a view, for a copy from or to memory of the CPU.
func (m *memory) copyRegion(v plan.View, write bool) (driver.TextureRegion, error) {
	if err := plan.CheckRange(v, m.texture); err != nil {
		return driver.TextureRegion{}, err
	}
	if !m.copiable(v, write) {
		return driver.TextureRegion{}, notCopiable(v, write)
	}
	region := m.region(v.Within(m.texture).Range, v.Mip)
	region.Aspect = aspectOf(v)
	return region, nil
}

func (m *memory) copiable(v plan.View, write bool) bool {
	usage := driver.TextureCopySrc
	if write {
		usage = driver.TextureCopyDst
	}
	return m.texture.Usage&usage != 0 && m.texture.Samples == 1 && format.Copiable(m.texture.Format, v.Stencil, write)
}

func notCopiable(v plan.View, write bool) error {
	switch r := v.Resource; {
	case format.Copiable(r.Format, v.Stencil, write):
		return fmt.Errorf("the bytes of %q cannot be copied: it was imported without the usage for that", r.Name)
	case write:
		return fmt.Errorf("%q is %s, whose depth WebGPU cannot write as bytes: use depth16unorm", r.Name, r.Format)
	default:
		return fmt.Errorf("%q is %s, whose depth WebGPU cannot read as bytes: use Pixels, or depth32float", r.Name, r.Format)
	}
}

// rows returns the size in bytes of a region's rows of blocks, and their number in a layer.
func (m *memory) rows(region driver.TextureRegion) (size, count int) {
	info := format.Of(m.texture.Format)
	columns, count := info.Blocks(region.Size[0], region.Size[1])
	switch {
	case region.Aspect == driver.StencilOnly:
		return columns, count
	case info.Depth:
		return columns * min(info.Bytes, 4), count
	}
	return columns * info.Bytes, count
}

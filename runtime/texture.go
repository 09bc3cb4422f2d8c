package runtime

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Texture is a texture of the device, a target of a graph, or a part of either.
// K is its kind and D its dimension. Copies of it name the same memory, and its
// zero value is not set.
type Texture[K Kind, D Dimension] struct {
	dev  *frame.Device
	o    *store.Object
	view plan.View
}

// Texture's own methods must not mention the aliases below: Go 1.26's compiler deadlocks on importing such a method.

// These are the types of [Texture] for each view dimension, named as in WGSL.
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

// These are the view dimensions that a [Texture] can have.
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
	graph := g.inner()
	t, sizing := declareTexture[D](graph.Dev, plan.Resource{Name: name}, f, options)
	graph.AddTarget(t.o, sizing)
	return t
}

// NewTexture makes a 2D texture on the device, with every usage that suits its format.
func NewTexture[K Kind](dev *Device, name string, f Format[K], width, height int, options ...TextureOption) Texture2D[K] {
	return NewTextureOf[Dim2D](dev, name, f, width, height, options...)
}

// NewTextureOf is NewTexture for any shape.
func NewTextureOf[D Shape, K Kind](dev *Device, name string, f Format[K], width, height int, options ...TextureOption) Texture[K, D] {
	r := plan.Resource{Name: name, Life: plan.Imported, Size: plan.Size{Width: width, Height: height}}
	t, sizing := declareTexture[D](dev.inner(), r, f, options)
	if sizing.Derive != nil {
		t.o.Broken = fmt.Errorf("%q is a texture of the device, whose size is fixed: SizeFrom is for a graph's target", name)
	}
	t.o.Make()
	return t
}

// ImportTexture wraps a 2D texture that other code owns and releases. No frame
// clears it unless a pass says so. Array and Cube give its other views.
func ImportTexture[K Kind](dev *Device, handle driver.Handle, t driver.Texture) Texture2D[K] {
	return importTexture[K](dev, handle, t, false)
}

// ImportView is ImportTexture for a 2D view, which can be bound and drawn to but not copied.
func ImportView[K Kind](dev *Device, view driver.Handle, t driver.Texture) Texture2D[K] {
	t.Usage &^= driver.TextureCopySrc | driver.TextureCopyDst
	t.Mips, t.Layers = 1, 1
	return importTexture[K](dev, view, t, true)
}

func importTexture[K Kind](dev *Device, handle driver.Handle, t driver.Texture, onlyView bool) Texture2D[K] {
	r := plan.Resource{
		Name: t.Label, Life: plan.Imported, Size: plan.Size{Width: t.Width, Height: t.Height},
		Layers: t.Layers, Mips: t.Mips, Preserve: true, Forbidden: ^t.Usage,
	}
	imported, _ := declareTexture[Dim2DArray](dev.inner(), r, Format[K](t.Format), nil)
	imported.o.BorrowTexture(handle, t, onlyView)
	return imported.Layer(0)
}

func declareTexture[D Shape, K Kind](dev *frame.Device, r plan.Resource, f Format[K], options []TextureOption) (Texture[K, D], frame.Sizing) {
	r.Format, r.Dimension = desc.Format(f), dimensionOf[D]()
	o := &declaration{Object: store.Declare(dev.Store, r)}
	for _, option := range options {
		if option.fault != "" {
			o.Broken = fmt.Errorf("%q cannot have %s", r.Name, option.fault)
		} else if option.apply != nil {
			option.apply(o)
		}
	}
	var kind K
	if info := format.Of(r.Format); info != nil && info.Sample != kind.sample() {
		o.Broken = fmt.Errorf("%q is declared as a %s texture, but %s is a %s format", r.Name, kind.sample(), f, info.Sample)
	}
	return Texture[K, D]{dev, o.Object, plan.View{Resource: &o.Resource}}, o.Sizing
}

// Mip returns a view of one mip level. A pass that is given a whole texture writes level 0.
func (t Texture[K, D]) Mip(level int) Texture[K, D] { return t.MipRange(level, 1) }

// MipRange returns a view of some mip levels.
func (t Texture[K, D]) MipRange(first, count int) Texture[K, D] {
	t.view = t.view.OfMips(first, count)
	return t
}

// Layer returns a view of one layer of an array, one face of a cube (in the
// order +X, -X, +Y, -Y, +Z, -Z), or one slice of a 3D texture to draw to.
func (t Texture[K, D]) Layer(index int) Texture[K, Dim2D] {
	t.view = t.view.OfLayer(index)
	return Texture[K, Dim2D](t)
}

// Array returns a view of some layers as an array.
func (t Texture[K, D]) Array(first, count int) Texture[K, Dim2DArray] {
	t.view = t.view.OfArray(first, count)
	return Texture[K, Dim2DArray](t)
}

// Cube returns a view of six layers as a cube.
func (t Texture[K, D]) Cube(first int) Texture[K, DimCube] {
	t.view = t.view.OfCube(first)
	return Texture[K, DimCube](t)
}

// Rect returns a view of a rectangle in each layer of the first mip level, in texels from the top
// left. It can be written, read and copied, but not bound or drawn to. A write keeps the texels around it.
func (t Texture[K, D]) Rect(x, y, width, height int) Texture[K, D] {
	t.view = t.view.OfRect(x, y, width, height)
	return t
}

// Box is Rect for depth layers or 3D slices, from z on.
func (t Texture[K, D]) Box(x, y, z, width, height, depth int) Texture[K, D] {
	t.view = t.view.OfBox(x, y, z, width, height, depth)
	return t
}

// Previous returns a target as the last frame left it. In the first frame, and
// after a resize, it holds the target's clear value.
func (t Texture[K, D]) Previous() Texture[K, D] {
	t.view = t.view.OfPrevious()
	return t
}

// Samples returns what multisampled passes drew to a target, before it was resolved.
func (t Texture[K, D]) Samples() Texture[K, DimMultisampled] {
	t.view = t.view.OfSamples()
	return Texture[K, DimMultisampled](t)
}

// Encoded returns a view of an sRGB texture in the matching format that is not sRGB: shaders load and draw its
// encoded values with no conversion, as a pass that is [RenderPass.Encoded] wants them. Any other texture stays as it is.
func (t Texture[K, D]) Encoded() Texture[K, D] {
	t.view = t.view.OfEncoded()
	return t
}

// AsFloat returns a view of a depth texture for a binding of floats, which must not filter it.
func AsFloat[D Dimension](t Texture[Depth, D]) Texture[Float, D] { return Texture[Float, D](t) }

// StencilOf returns a view of a texture's stencil.
func StencilOf[D Dimension](t Texture[Depth, D]) Texture[Uint, D] {
	t.view = t.view.OfStencil()
	return Texture[Uint, D](t)
}

// Resize gives a target a size in place of the one that it was declared with, from the next frame on.
// Those that follow it by [SizeOf] change too. A side under 1 counts as 1. Any goroutine may call it.
func (t Texture[K, D]) Resize(width, height int) {
	frame.Resize(t.o, plan.Size{Width: max(width, 1), Height: max(height, 1)})
}

// Size returns the size that a read of the view would have now. For a target, that is as the
// latest frame left it, and is zero unless it outlasts the frame and has been rendered.
func (t Texture[K, D]) Size() Size {
	if t.o == nil {
		return Size{}
	}
	m := t.o.Memory()
	switch rect := t.view.Rect; {
	case m == nil:
		return Size{}
	case rect.IsSet():
		return Size{max(int(rect.Width), 0), max(int(rect.Height), 0)}
	}
	return Size(plan.Size{Width: m.Texture.Width, Height: m.Texture.Height}.Mip(max(t.view.Mip, 0)))
}

// Err returns why the texture cannot be used, if so. That includes a failed write,
// until the same view or all of the texture is written. A target is checked by [Graph.Compile].
func (t Texture[K, D]) Err() error { return t.o.Err() }

// Close releases a texture of the device, for every view of it. Twice is harmless.
func (t Texture[K, D]) Close() { t.o.Close() }

// Handle returns the driver's texture, or zero for a target that does not outlast the frame.
func (t Texture[K, D]) Handle() driver.Handle { return t.o.Handle() }

func (t Texture[K, D]) binding() record.Binding {
	return record.Binding{Span: store.Span{Object: t.o}, View: t.view}
}

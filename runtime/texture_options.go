package runtime

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// declaration is a texture while its options are applied.
type declaration struct {
	*store.Object
	frame.Sizing
}

// TextureOption sets something of a texture or a target.
type TextureOption struct {
	apply func(*declaration)
	fault string // what a texture cannot have, if the option asks for that
}

// unless returns the option, or one that is refused if its arguments are at fault.
func (o TextureOption) unless(faulty bool, what string, args ...any) TextureOption {
	if faulty {
		return TextureOption{fault: fmt.Sprintf(what, args...)}
	}
	return o
}

// Fixed gives a target a size that does not follow the screen's.
func Fixed(width, height int) TextureOption {
	o := TextureOption{apply: func(r *declaration) { r.Size = plan.Size{Width: width, Height: height} }}
	return o.unless(width < 1 || height < 1, "the size %d × %d: no side may be under 1", width, height)
}

// SizeOf has a target follow the size of another texture, or of one of its mip levels, in place of the screen's.
func SizeOf[K Kind, D Dimension](other Texture[K, D]) TextureOption {
	o := TextureOption{apply: func(r *declaration) {
		r.Texture, r.Like = other.o, plan.View{Resource: other.view.Resource, Range: plan.Range{Mip: other.view.Mip}}
	}}
	return o.unless(other.view.Rect.IsSet(), "the size of a rectangle: use Fixed").unless(other.o == nil, "the size of a texture that is not set")
}

// Scale gives a target the screen's size, or that from SizeOf, times a factor, rounded down.
func Scale(factor float64) TextureOption {
	o := TextureOption{apply: func(r *declaration) { r.Scale = factor }}
	return o.unless(!(factor > 0), "the scale %v: a scale is above zero", factor)
}

// SizeFrom gives a target the size that a function returns for the one that it would have otherwise: the
// screen's, or that from SizeOf and Scale. A side under 1 counts as 1. The function sees only real sizes.
func SizeFrom(size func(Size) Size) TextureOption {
	o := TextureOption{apply: func(r *declaration) {
		r.Derive = func(from plan.Size) plan.Size { return plan.Size(size(Size(from))) }
	}}
	return o.unless(size == nil, "its size from a function that is nil")
}

// AllMips as the number of mip levels asks for the full chain.
const AllMips = plan.AllMips

// Mips gives a texture mip levels. A target whose size can change has only as many of them as that size allows.
func Mips(count int) TextureOption {
	o := TextureOption{apply: func(r *declaration) { r.Mips = count }}
	return o.unless(count < 1 && count != AllMips, "%d mip levels: give it at least 1, or AllMips", count)
}

// Layers gives the number of an array's layers, six for each cube, or the depth of a 3D texture.
func Layers(count int) TextureOption {
	o := TextureOption{apply: func(r *declaration) { r.Layers = count }}
	return o.unless(count < 1, "%d layers: give it at least 1", count)
}

// ClearColor sets what a colour target is cleared to, in place of transparent black. A texture of
// the device starts with that colour, and without this option no frame clears it.
func ClearColor(r, g, b, a float64) TextureOption { return clearTo([4]float64{r, g, b, a}, false) }

// ClearDepth sets what a depth target is cleared to. The default depth is 1, or
// 0 if the pipelines that write it keep the greater depth. A frame's first
// draw to a depth texture of the device clears that too, unless it is Persistent.
func ClearDepth(depth float64, stencil uint8) TextureOption {
	return clearTo([4]float64{depth, float64(stencil)}, true)
}

func clearTo(value [4]float64, depth bool) TextureOption {
	return TextureOption{apply: func(o *declaration) {
		switch info := format.Of(o.Format); {
		case info == nil || depth == (info.Sample == desc.Depth):
			o.Clear = &value
		case depth:
			o.Broken = fmt.Errorf("%q is %s, so it has no depth to clear: use ClearColor", o.Name, o.Format)
		default:
			o.Broken = fmt.Errorf("%q is %s, so it has no colour to clear: use ClearDepth", o.Name, o.Format)
		}
	}}
}

// Keep gives a target a texture of its own that outlasts the frame, so that it
// can be read back. The passes that write it are not dropped.
func Keep() TextureOption {
	return TextureOption{apply: func(r *declaration) { r.Life = max(r.Life, plan.Kept) }}
}

// Persistent is Keep, and no frame clears the texture: it starts each as the
// last one left it. It is cleared when it is made, and a target on a resize too.
func Persistent() TextureOption {
	return TextureOption{apply: func(r *declaration) { r.Life, r.Preserve = max(r.Life, plan.Kept), true }}
}

// Premultiplied has NewTextureFrom and WriteImage store colours multiplied by their alpha, for [BlendPremultiplied].
func Premultiplied() TextureOption {
	return TextureOption{apply: func(o *declaration) { o.Alpha = store.PremultipliedAlpha }}
}

// AlphaAsData has NewTextureFrom and WriteImage treat a picture's four channels
// alike, for one whose alpha is not opacity, such as a normal map with heights.
func AlphaAsData() TextureOption {
	return TextureOption{apply: func(o *declaration) { o.Alpha = store.AlphaAsData }}
}

// FlipY has NewTextureFrom, WriteImage and WriteExternal store a picture upside
// down, for texture coordinates that start at the bottom left, as OpenGL's do.
func FlipY() TextureOption {
	return TextureOption{apply: func(o *declaration) { o.FlipY = true }}
}

package runtime

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
)

// TextureOption sets something of a texture or a target.
type TextureOption struct {
	apply func(*plan.Resource)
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
	o := TextureOption{apply: func(r *plan.Resource) { r.Size = plan.Size{Width: width, Height: height} }}
	return o.unless(width < 1 || height < 1, "the size %d × %d: no side may be under 1", width, height)
}

// Scale gives a target the screen's size times a factor, rounded down.
func Scale(factor float64) TextureOption {
	o := TextureOption{apply: func(r *plan.Resource) { r.Scale = factor }}
	return o.unless(!(factor > 0), "the scale %v: a scale is above zero", factor)
}

// AllMips as the number of mip levels asks for the full chain.
const AllMips = plan.AllMips

// Mips gives a texture mip levels.
func Mips(count int) TextureOption {
	o := TextureOption{apply: func(r *plan.Resource) { r.Mips = count }}
	return o.unless(count < 1 && count != AllMips, "%d mip levels: give it at least 1, or AllMips", count)
}

// Layers gives the number of an array's layers, six for each cube, or the depth of a 3D texture.
func Layers(count int) TextureOption {
	o := TextureOption{apply: func(r *plan.Resource) { r.Layers = count }}
	return o.unless(count < 1, "%d layers: give it at least 1", count)
}

// ClearColor sets what a colour target is cleared to, in place of transparent
// black. A colour texture of the device keeps its contents unless it has this option.
func ClearColor(r, g, b, a float64) TextureOption {
	return TextureOption{apply: func(to *plan.Resource) { to.Clear = &[4]float64{r, g, b, a} }}
}

// ClearDepth sets what a depth target is cleared to. The default depth is 1, or
// 0 if the first pipeline to test it keeps the greater depth. A frame's first
// draw to a depth texture of the device clears that too, unless it is Persistent.
func ClearDepth(depth float64, stencil uint8) TextureOption {
	return ClearColor(depth, float64(stencil), 0, 0)
}

// Keep gives a target a texture of its own that outlasts the frame, so that it
// can be read back. The passes that write it are not dropped.
func Keep() TextureOption {
	return TextureOption{apply: func(r *plan.Resource) { r.Life = max(r.Life, plan.Kept) }}
}

// Persistent is Keep, and no frame clears the texture: it starts each as the
// last one left it. A target is cleared when it is made, and on a resize.
func Persistent() TextureOption {
	return TextureOption{apply: func(r *plan.Resource) { r.Life, r.Preserve = max(r.Life, plan.Kept), true }}
}

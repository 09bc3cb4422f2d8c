package plan

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Rect is a rectangle of texels in each layer of a view. Its zero value is all of them.
type Rect struct {
	X, Y, Width, Height int32
	isSet               bool
	strays              bool // it was taken of another, and reaches outside that
}

// IsSet reports whether a view has been narrowed to a rectangle.
func (r Rect) IsSet() bool { return r.isSet }

func (r Rect) String() string {
	return fmt.Sprintf("rectangle of %d × %d at (%d, %d)", r.Width, r.Height, r.X, r.Y)
}

func (r Rect) fits(size Size) bool {
	return r.X >= 0 && r.Y >= 0 && int(r.X+r.Width) <= size.Width && int(r.Y+r.Height) <= size.Height
}

// OfRect returns a rectangle of a view's first mip level, counted from its top left.
func (v View) OfRect(x, y, width, height int) View {
	short := func(n int) int32 { return int32(min(max(n, -LongestSide), LongestSide)) } // so that no sum overflows
	r := Rect{X: short(x), Y: short(y), Width: short(width), Height: short(height), isSet: true}
	if outer := v.Rect; outer.isSet {
		r.strays = outer.strays || !r.fits(Size{int(outer.Width), int(outer.Height)})
		r.X, r.Y = r.X+outer.X, r.Y+outer.Y
	}
	v.Rect = r
	if v.Mips >= 0 {
		v.Mips = 1
	}
	return v
}

// OfBox is OfRect for some layers or 3D slices.
func (v View) OfBox(x, y, z, width, height, depth int) View {
	return v.ofLayers(z, depth, v.Dimension).OfRect(x, y, width, height)
}

// SizeIn returns the size of a view's first mip level, or of its rectangle.
func (v View) SizeIn(t driver.Texture) Size {
	if v.Rect.isSet {
		return Size{int(v.Rect.Width), int(v.Rect.Height)}
	}
	return Size{t.Width, t.Height}.Mip(v.Mip)
}

// isPartial reports whether a view leaves out some texels of its layers.
func (v View) isPartial(t driver.Texture) bool {
	return v.SizeIn(t) != Size{t.Width, t.Height}.Mip(v.Mip)
}

func (s site) checkRect(v View, t driver.Texture) {
	switch r, name, size := v.Rect, v.Resource.Name, (Size{t.Width, t.Height}).Mip(v.Mip); {
	case !r.isSet:
	case r.Width < 1 || r.Height < 1:
		s.fail("the %v of %q is empty: no side may be under 1", r, name)
	case r.strays:
		s.fail("the %v of %q reaches outside the rectangle that it was taken of", r, name)
	case !r.fits(size):
		s.fail("the %v does not fit mip level %d of %q, which is %d × %d", r, v.Mip, name, size.Width, size.Height)
	case v.Mips != 1:
		s.fail("a rectangle of %q is in one mip level, not %d", name, v.Mips)
	}
}

// CheckWhole refuses a rectangle, for a use that takes whole layers.
func CheckWhole(v View) error {
	if !v.Rect.isSet {
		return nil
	}
	return fmt.Errorf("a rectangle of %q can only be written, read, and copied to or from a buffer or a texture: "+
		"here give all of it, and narrow the work with a viewport, a scissor or the shader's coordinates", v.Resource.Name)
}

// CheckCopiedRect checks that WebGPU can copy the bytes of a view's rectangle, if it has one.
func CheckCopiedRect(v View, t driver.Texture) error {
	if !v.isPartial(t) {
		return nil
	}
	info, r, size := format.Of(t.Format), v.Rect, Size{t.Width, t.Height}.Mip(v.Mip)
	aligned := func(at, length int32, block, side int) bool {
		return int(at)%block == 0 && (int(length)%block == 0 || int(at+length) == side)
	}
	switch {
	case info.Sample == desc.Depth:
		return fmt.Errorf("%q is %s, which WebGPU copies only whole: to read a rectangle of it, use Pixels", v.Resource.Name, t.Format)
	case !aligned(r.X, r.Width, info.BlockWidth, size.Width) || !aligned(r.Y, r.Height, info.BlockHeight, size.Height):
		return fmt.Errorf("the %v of %q is not made of whole blocks, which in %s are %d × %d", r, v.Resource.Name, t.Format, info.BlockWidth, info.BlockHeight)
	}
	return nil
}

// checkRectUse reports whether an access can be to its rectangle, if it has one.
func (ps *pass) checkRectUse(s site, a *access) bool {
	err := CheckWhole(a.View)
	if err != nil && (ps.Kind == Copy || ps.Kind == Upload) {
		err = CheckCopiedRect(a.View, a.image.texture)
	}
	if err != nil {
		s.fail("%v", err)
	}
	return err == nil
}

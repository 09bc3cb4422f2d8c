package plan

import (
	"cmp"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Range is a box of mip levels and layers. In a View, a zero count means "the rest".
type Range struct{ Mip, Mips, Layer, Layers int }

// Contains reports whether r holds all of s.
func (r Range) Contains(s Range) bool {
	return r.Mip <= s.Mip && s.Mips <= r.Mip+r.Mips-s.Mip && r.Layer <= s.Layer && s.Layers <= r.Layer+r.Layers-s.Layer
}

// Overlaps reports whether r and s have a subresource in common.
func (r Range) Overlaps(s Range) bool {
	return r.Mip < s.Mip+s.Mips && s.Mip < r.Mip+r.Mips && r.Layer < s.Layer+s.Layers && s.Layer < r.Layer+r.Layers
}

// Plane picks one of the images that a target stands for.
type Plane uint8

// The planes.
const (
	Current  Plane = iota
	Previous       // as the last frame left it
	Samples        // what multisampled passes draw to, before it is resolved
)

// View is a part of a resource. It is unset if it has no Resource.
type View struct {
	Resource *Resource
	Plane    Plane
	Range
	Rect      Rect
	Dimension desc.Dimension // empty means the resource's
	Stencil   bool           // it reads the stencil aspect
	Encoded   bool           // it skips the conversion of an sRGB format
}

// Format returns the format in which a view shows its texels.
func (v View) Format() desc.Format {
	if v.Encoded {
		return format.Linear(v.Resource.Format)
	}
	return v.Resource.Format
}

func (v View) isSet() bool { return v.Resource != nil }

// OfMips returns some mip levels of a view, counted from its first.
func (v View) OfMips(first, count int) View {
	v.Mip, v.Mips = v.Mip+first, stated(count)
	return v
}

// OfLayer returns one layer of a view, counted from its first.
func (v View) OfLayer(index int) View { return v.ofLayers(index, 1, desc.D2) }

// OfArray returns some layers of a view as an array.
func (v View) OfArray(first, count int) View { return v.ofLayers(first, count, desc.D2Array) }

// OfCube returns six layers of a view as a cube.
func (v View) OfCube(first int) View { return v.ofLayers(first, 6, desc.Cube) }

func (v View) ofLayers(first, count int, shape desc.Dimension) View {
	v.Layer, v.Layers, v.Dimension = v.Layer+first, stated(count), shape
	return v
}

// stated keeps a count of zero from meaning "the rest".
func stated(count int) int { return cmp.Or(count, -1) }

// OfPrevious returns a view as the last frame left it.
func (v View) OfPrevious() View {
	v.Plane = Previous
	return v
}

// OfSamples returns what multisampled passes drew to a view. The previous frame
// has no samples, so it stays as it is, for a multisampled binding to refuse.
func (v View) OfSamples() View {
	if v.Plane == Current {
		v.Plane, v.Mips = Samples, 1
	}
	return v
}

// OfStencil returns the stencil aspect of a view.
func (v View) OfStencil() View {
	v.Stencil = true
	return v
}

// OfEncoded returns a view without the conversion of an sRGB format.
func (v View) OfEncoded() View {
	v.Encoded = true
	return v
}

// Within fills in a view's zero counts and its dimension, for its resource's texture.
func (v View) Within(t driver.Texture) View {
	v.Mips = cmp.Or(v.Mips, t.Mips-v.Mip)
	v.Layers = cmp.Or(v.Layers, LayersAt(t, v.Mip)-v.Layer)
	v.Dimension = cmp.Or(v.Dimension, v.Resource.Dimension, desc.D2)
	return v
}

// LayersAt returns the number of layers, or of 3D slices, that a mip level has.
func LayersAt(t driver.Texture, mip int) int {
	if t.Dimension == desc.D3 {
		return max(1, t.Layers>>max(mip, 0))
	}
	return t.Layers
}

// CheckRange checks that a view lies within its resource's texture.
func CheckRange(v View, t driver.Texture) error {
	return check(nil, func(s site) { s.checkRange(v.Within(t), t) })
}

func (s site) checkRange(v View, t driver.Texture) bool {
	failed, name := s.failed, v.Resource.Name
	switch layers := LayersAt(t, v.Mip); {
	case t.Mips < v.Resource.Mips && v.Mip >= 0 && (v.Mip >= t.Mips || v.Mips > t.Mips-v.Mip):
		s.advise("add the passes for its levels in Sized, or in a frame file give it mips = \"all\" and repeat by its mips").
			fail("%q has no mip level %d: at %d × %d it has only %d of its %d", name, max(v.Mip, t.Mips), t.Width, t.Height, t.Mips, v.Resource.Mips)
	case v.Mip < 0 || v.Mip >= t.Mips:
		s.fail("%q has no mip level %d: it has %d", name, v.Mip, t.Mips)
	case v.Layer < 0 || v.Layer >= layers:
		s.fail("%q has no layer %d: it has %d", name, v.Layer, layers)
	case v.Mips < 1 || v.Layers < 1:
		s.fail("a view of %q has no mip levels or no layers: it takes at least one of each", name)
	case v.Mips > t.Mips-v.Mip:
		s.fail("%q has no mip level %d: it has %d", name, t.Mips, t.Mips)
	case v.Layers > layers-v.Layer:
		s.fail("%q has no layer %d: it has %d", name, layers, layers)
	case v.Stencil && !format.Of(t.Format).Stencil:
		s.lacksStencil(v.Resource)
	default:
		s.checkDimension(v, t)
		s.checkRect(v, t)
	}
	return s.failed == failed
}

func (s site) lacksStencil(r *Resource) {
	s.fail("%q is %s, which has no stencil: use a format such as depth24plus-stencil8", r.Name, r.Format)
}

// checkDimension checks that a view has the layers that its dimension asks for.
func (s site) checkDimension(v View, t driver.Texture) {
	name := v.Resource.Name
	switch cube := v.Dimension == desc.Cube || v.Dimension == desc.CubeArray; {
	case cube && t.Width != t.Height && v.Resource.Size == Size{}:
		s.fail("%q is a cube, so it cannot follow the screen: give it a fixed, square size", name)
	case cube && t.Width != t.Height:
		s.fail("%q is a cube, so it needs a fixed, square size, not %d × %d", name, t.Width, t.Height)
	case cube && v.Rect.IsSet(): // a box of its faces
	case cube && v.Layers%6 != 0, v.Dimension == desc.Cube && v.Layers != 6:
		s.fail("%q has %d layers, but a cube has 6", name, v.Layers)
	case v.Dimension == desc.D1 && v.Layers != 1:
		s.fail("%q is 1d, so it cannot have %d layers: make it a 2d array with a height of 1", name, v.Layers)
	case v.Dimension == desc.D2 && v.Layers != 1:
		s.fail("%q is 2d, so it cannot have %d layers: make it an array", name, v.Layers)
	}
}

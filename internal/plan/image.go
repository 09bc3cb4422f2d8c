package plan

import (
	"cmp"
	"fmt"
	"iter"
	"math"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// image is one plane of a resource: something with contents. A buffer is an
// image with one subresource.
type image struct {
	imageKey
	texture driver.Texture
	info    *format.Info
	life    Life
	changes bool   // some pass writes it
	levels  uint32 // a bit for each mip level that some pass writes
	history bool   // the resource's Previous plane is read
	broken  bool   // its declaration was refused

	// Of a buffer.
	hasLastWriter bool    // drop has come to it
	unfinishedBy  *string // see Store

	// By subresource, for the stage that is running.
	marks []mark
	store int  // where its contents are now
	aside bool // of the screen: that store is a transient texture, in the format of the field texture
}

// imageKey names an image. Each subresource has a Samples plane of its own.
type imageKey struct {
	*Resource
	plane      Plane
	mip, layer int
}

// mark is the state of a subresource.
type mark uint8

const (
	empty   mark = iota // it has no contents, or none that anything needs
	old                 // it has contents from before the frame
	cleared             // it has its clear value, for want of a write
	written             // it has contents from this frame, or they are needed
)

// image returns the image that a view shows, after checking its resource.
func (s site) image(v View) *image {
	key := imageKey{Resource: v.Resource, plane: v.Plane}
	if v.Plane == Samples {
		key.mip, key.layer = v.Mip, v.Layer
	}
	if im := s.images[key]; im != nil {
		return im
	}
	im := &image{imageKey: key, life: v.Resource.Life, info: format.Of(v.Resource.Format), store: -1}
	failed := s.failed
	s = s.on(v.Resource)
	switch {
	case s.Refused[v.Resource]:
		im.broken = true
	case im.Buffer:
		im.texture = driver.Texture{Mips: 1, Layers: 1}
		s.limit("maxBufferSize", s.bytesOf(im.Resource), "the size of buffer %q", im.Name)
	case v.Plane == Current:
		im.texture = s.texture(v.Resource)
	default:
		s.derive(im, s.image(View{Resource: v.Resource}))
	}
	im.broken = im.broken || s.failed > failed
	if !im.broken {
		im.marks = make([]mark, im.texture.Mips*im.texture.Layers)
	}
	s.images[key] = im
	s.order = append(s.order, im)
	return im
}

// derive makes a Previous or a Samples plane from the Current one.
func (s site) derive(im, current *image) {
	im.texture, im.broken = current.texture, current.broken
	if im.broken {
		return
	}
	if im.plane == Samples {
		size := current.size(im.mip)
		im.life = Transient
		im.texture = driver.Texture{
			Label: im.Name + " (samples)", Format: im.Format, Dimension: desc.D2,
			Width: size.Width, Height: size.Height, Layers: 1, Mips: 1, Samples: 4, Usage: driver.TextureAttachment,
		}
		if !s.takes(im.info.Multisample) {
			s.suggestFormat(im.Format, func(i *format.Info) desc.Feature { return i.Multisample }).
				lacks(im.info.Multisample, "multisampling %q, which is %s,", im.Name, im.Format)
		}
		return
	}
	switch {
	case im.Life == Screen:
		s.fail("the screen has no previous frame: draw to a target, copy that to the screen, and read the target's")
	case im.Life > Kept || im.Preserve:
		s.fail("%q has no previous frame: only a graph's target that is not persistent has one", im.Name)
	}
	im.texture.Label += " (previous)"
	im.life, current.life = Kept, Kept
	im.history, current.history = true, true
}

// suggestFormat advises a format of the same kind that has a capability on every device.
func (s site) suggestFormat(f desc.Format, capability func(*format.Info) desc.Feature) site {
	if other := format.Nearest(f, capability); other != "" {
		return s.advise("use a format such as %s", other)
	}
	return s
}

// Texture checks a texture's declaration and returns its description, with no usage, and what it takes of a device.
func Texture(r *Resource, device *desc.Capabilities) (t driver.Texture, needs desc.Capabilities, err error) {
	err = check(device, func(s site) {
		t = s.texture(r)
		needs = s.plan.Needs
	})
	return t, needs, err
}

func (s site) texture(r *Resource) driver.Texture {
	info := format.Of(r.Format)
	if info == nil {
		s.fail("%q has the unknown format %q%s", r.Name, r.Format, didYouMean(r.Format, format.Names()))
		return driver.Texture{}
	}
	s.need(info.Exists, "the format %s of %q", r.Format, r.Name)
	t := driver.Texture{Label: r.Name, Format: r.Format, Dimension: desc.D2, Samples: 1, Mips: cmp.Or(r.Mips, 1), Layers: r.LayersAt(0)}
	if r.Dimension == desc.D1 || r.Dimension == desc.D3 {
		t.Dimension = r.Dimension
	}
	size := r.SizeOn(s.Screen, s.Resized)
	t.Width, t.Height = size.Width, size.Height
	chain := r.mipsAt(size)
	if _, resized := s.Resized[r]; t.Mips == AllMips || t.Mips > chain && (resized || !r.isFixed()) {
		t.Mips = chain
	}
	switch {
	case r.Scale < 0 || math.IsNaN(r.Scale):
		s.fail("%q has the scale %v, which is not above zero", r.Name, r.Scale)
	case r.Size != (Size{}) && cmp.Or(r.Scale, 1) != 1:
		s.fail("%q has both a fixed size and a scale: give it one of them", r.Name)
	case r.Size != (Size{}) && r.Like.isSet():
		s.fail("%q has both a size of its own and that of %q: give it one of them", r.Name, r.Like.Resource.Name)
	case t.Width < 1 || t.Height < 1 || r.Layers < 0:
		s.fail("%q is %d × %d × %d: no side may be under 1", r.Name, t.Width, t.Height, t.Layers)
	case t.Mips < 1 || t.Mips > chain:
		s.fail("%q cannot have %d mip levels: at %d × %d it has 1 to %d", r.Name, t.Mips, t.Width, t.Height, chain)
	default:
		s.checkShape(r, t, info)
	}
	if r.Clear != nil {
		s.checkClear(r, *r.Clear)
	}
	if r.Clear != nil && *r.Clear != [4]float64{} {
		drawing := info.Render
		if t.Dimension == desc.D1 {
			drawing = format.Never
		}
		s.need(drawing, "clearing %q, which is %s %s, to anything but zero", r.Name, t.Dimension, r.Format)
	}
	return t
}

// maxLayers is above any device's limit. It bounds the planner's work where no device is known.
const maxLayers = 1 << 14

func (s site) checkShape(r *Resource, t driver.Texture, info *format.Info) {
	side, layers := desc.Limit("maxTextureDimension2D"), desc.Limit("maxTextureArrayLayers")
	switch t.Dimension {
	case desc.D1:
		side = "maxTextureDimension1D"
	case desc.D3:
		side, layers = "maxTextureDimension3D", "maxTextureDimension3D"
		s.need(info.Volume, "making %q a 3d texture of %s", r.Name, r.Format)
	}
	s.limit(side, max(t.Width, t.Height), "the longest side of %q", r.Name)
	s.limit(layers, t.Layers, "the number of layers of %q", r.Name)
	switch {
	case t.Layers > maxLayers && s.Device == nil:
		s.fail("%q has %d layers, over the limit of %d", r.Name, t.Layers, maxLayers)
	case t.Dimension == desc.D1 && (info.Sample == desc.Depth || info.Compressed()):
		s.fail("%q cannot be %s, as it is %s", r.Name, t.Dimension, r.Format)
	case t.Dimension == desc.D1 && (t.Height > 1 || t.Mips > 1):
		s.fail("%q is 1d, so it needs a fixed size with a height of 1, and one mip level", r.Name)
	case t.Width%info.BlockWidth != 0 || t.Height%info.BlockHeight != 0:
		s.fail("%q is %d × %d, but %s needs a multiple of %d × %d", r.Name, t.Width, t.Height, r.Format, info.BlockWidth, info.BlockHeight)
	default:
		s.checkDimension(View{Resource: r}.Within(t), t)
	}
}

func (s site) checkClear(r *Resource, value [4]float64) {
	if err := CheckClear(r, value); err != nil {
		s.fail("%v", err)
	}
}

// CheckClear returns why a texture cannot be cleared to a value, if so.
func CheckClear(r *Resource, value [4]float64) error {
	info := format.Of(r.Format)
	for _, v := range value {
		if !holds(format.ScalarOf(info.Sample), v) {
			return fmt.Errorf("%q is %s, so it cannot be cleared to %v", r.Name, r.Format, v)
		}
	}
	switch depth, stencil := value[0], value[1]; {
	case info.Sample != desc.Depth:
	case depth < 0 || depth > 1:
		return fmt.Errorf("%q cannot be cleared to the depth %v: a depth is within 0 to 1", r.Name, depth)
	case stencil != math.Trunc(stencil) || stencil < 0 || stencil > 255:
		return fmt.Errorf("%q cannot be cleared to the stencil value %v: that is a whole number from 0 to 255", r.Name, stencil)
	}
	return nil
}

// current returns the image of a resource's Current plane.
func (p *planner) current(r *Resource) *image { return p.images[imageKey{Resource: r}] }

func (im *image) size(mip int) Size { return Size{im.texture.Width, im.texture.Height}.Mip(mip) }

func (im *image) whole() Range { return Range{Mips: im.texture.Mips, Layers: im.texture.Layers} }

// each yields the subresources of a range, with their marks.
func (im *image) each(r Range) iter.Seq2[Range, *mark] {
	if im.plane == Samples {
		r = im.whole()
	}
	return func(yield func(Range, *mark) bool) {
		for mip := r.Mip; mip < r.Mip+r.Mips; mip++ {
			for layer := r.Layer; layer < min(r.Layer+r.Layers, LayersAt(im.texture, mip)); layer++ {
				if !yield(Range{mip, 1, layer, 1}, &im.marks[mip*im.texture.Layers+layer]) {
					return
				}
			}
		}
	}
}

func (im *image) set(r Range, to mark) {
	for _, m := range im.each(r) {
		*m = to
	}
}

// forget lets go of what a range holds from before the frame.
func (im *image) forget(r Range) {
	for _, m := range im.each(r) {
		if *m == old {
			*m = empty
		}
	}
}

// hasMark reports whether some subresource of a range has a mark.
func (im *image) hasMark(r Range, wanted mark) bool {
	for _, m := range im.each(r) {
		if *m == wanted {
			return true
		}
	}
	return false
}

// begin marks the contents that the image has when a frame begins.
func (im *image) begin() {
	if im.life == Imported || im.plane == Previous || im.Preserve && im.plane == Current {
		im.set(im.whole(), old)
	} else {
		im.set(im.whole(), empty)
	}
}

// describe names a subresource as a user would.
func (im *image) describe(r Range) string {
	name := fmt.Sprintf("%q", im.Label())
	if im.texture.Layers > 1 && r.Layers == 1 {
		name = fmt.Sprintf("layer %d of %s", r.Layer, name)
	}
	if im.texture.Mips > 1 && r.Mips == 1 {
		name = fmt.Sprintf("mip level %d of %s", r.Mip, name)
	}
	return name
}

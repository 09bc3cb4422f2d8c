package plan

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

func (ps *pass) checkCopy() {
	from := ps.access(ps.site, ps.From, From, driver.TextureCopySrc)
	to := ps.access(ps.site, ps.To, To, driver.TextureCopyDst)
	if from == nil || to == nil {
		return
	}
	switch {
	case from.Plane == Samples || to.Plane == Samples:
		ps.refuseSamples(from, to)
	case from.image.Buffer && to.image.Buffer:
	case to.image.Buffer:
		ps.checkTexels(from)
	case from.image.Buffer:
		ps.checkTexels(to)
		to.replaces = !to.image.hasTwoAspects() && !to.isPartial(to.image.texture) // the rest stays
	default:
		ps.checkAlike(from, to)
		to.replaces = !to.isPartial(to.image.texture)
	}
}

func (ps *pass) refuseSamples(from, to *access) {
	switch s := ps.site.on(from.Resource); {
	case to.Plane == Samples:
		s.on(to.Resource).fail("samples cannot be copied to: draw to %q in a multisampled pass", to.Resource.Name)
	case s.resolvable(from.Resource):
		s.fail("samples cannot be copied: copy the target itself, which resolves it")
	default:
		s.fail("samples cannot be copied: read them in a shader")
	}
	ps.withdraw()
	ps.withdraw()
}

func (ps *pass) checkUpload() {
	to := ps.access(ps.site, ps.To, To, driver.TextureCopyDst)
	if to == nil || to.image.Buffer {
		return
	}
	s, r := ps.site.on(to.Resource), to.Resource
	switch {
	case to.Plane == Samples:
		s.fail("the samples of %q cannot be uploaded to", r.Name)
		ps.withdraw()
	case !format.Copiable(r.Format, to.image.info.Stencil, true):
		s.fail("%q is %s, which WebGPU cannot upload to: use depth16unorm, or write the depth in a shader", r.Name, r.Format)
	case to.Mips > 1 && r.Life != Imported && s.has(to.image.info.Render): // a picture's levels are drawn
		to.usage |= mipsUsage
	}
}

// checkTexels checks the texture of a copy from or to a buffer.
func (ps *pass) checkTexels(a *access) {
	s, r := ps.site.on(a.Resource), a.Resource
	switch copiable := format.Copiable(r.Format, a.Stencil, a.writes); {
	case a.Mips != 1:
		s.fail("a copy between %q and a buffer takes one mip level, not %d: pick one with Mip", r.Name, a.Mips)
	case !copiable && a.writes:
		s.fail("%q is %s, whose depth WebGPU cannot copy from a buffer: use depth16unorm, or write the depth in a shader", r.Name, r.Format)
	case !copiable && a.image.info.Stencil:
		s.fail("%q is %s, whose depth WebGPU cannot copy to a buffer: use depth32float-stencil8", r.Name, r.Format)
	case !copiable:
		s.fail("%q is %s, whose depth WebGPU cannot copy to a buffer: use depth32float", r.Name, r.Format)
	case a.writes && s.Device != nil:
		if err := CheckUpload(r, s.Device.Quirks); err != nil {
			s.fail("%v", err)
		}
	}
}

// CheckUpload returns why a device cannot put bytes in a texture, although WebGPU allows that.
func CheckUpload(r *Resource, quirks desc.Quirks) error {
	if r.Format == "depth32float-stencil8" && quirks.Has(desc.StencilUploadsStray) {
		return fmt.Errorf("%q is %s, whose stencil this GPU's driver can upload to the wrong place: use depth24plus-stencil8, or draw the stencil", r.Name, r.Format)
	}
	return nil
}

// checkAlike checks a copy between two textures.
func (ps *pass) checkAlike(from, to *access) {
	s := ps.site.on(to.Resource)
	a, b := from.image.texture.Dimension, to.image.texture.Dimension
	switch {
	case s.Partial: // their sizes may not be known
	case from.SizeIn(from.image.texture) != to.SizeIn(to.image.texture), format.Linear(from.Resource.Format) != format.Linear(to.Resource.Format):
		s.fail("it copies %s to %s: to convert or scale, draw a full-screen pass", from.shape(), to.shape())
	case from.Mips != to.Mips, from.Layers != to.Layers:
		s.fail("it copies %s to %s: take views with as many mip levels and layers on each side", from.shape(), to.shape())
	case a != b && (from.Mips > 1 || a == desc.D1 || b == desc.D1):
		s.fail("it copies the %s texture %q to the %s texture %q: only one mip level can go between 2d and 3d", a, from.Resource.Name, b, to.Resource.Name)
	case to.image.hasTwoAspects() && (from.Stencil || to.Stencil):
		s.fail("WebGPU copies the stencil of %q only together with its depth: copy both, or go through a buffer", from.Resource.Name)
	}
}

func (a *access) shape() string {
	size := a.SizeIn(a.image.texture)
	return fmt.Sprintf("%q (%s, %d × %d × %d, %d mip levels)", a.Resource.Name, a.Resource.Format, size.Width, size.Height, a.Layers, a.Mips)
}

func (im *image) hasTwoAspects() bool { return im.info.Depth && im.info.Stencil }

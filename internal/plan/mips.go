package plan

import (
	"cmp"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// mipsUsage is what a texture needs for each of its mip levels to be drawn from the one before.
const mipsUsage = driver.TextureSampled | driver.TextureAttachment

// CheckMips checks that the levels of a view can be made from its first.
func CheckMips(v View, t driver.Texture, device *desc.Capabilities) error {
	return check(device, func(s site) {
		v = v.Within(t)
		if s.checkRange(v, t) {
			s.checkMips(v, t)
		}
	})
}

func (s site) checkMips(v View, t driver.Texture) bool {
	failed, r, info := s.failed, v.Resource, format.Of(t.Format)
	switch {
	case v.Rect.IsSet():
		s.fail("%v", CheckWhole(v))
	case v.Plane != Current:
		s.fail("mip levels cannot be made of the samples or the previous frame of %q: make those of the target itself", r.Name)
	case cmp.Or(r.Mips, 1) == 1:
		s.fail("%q has one mip level, so there are none to make: give it the option Mips", r.Name)
	case v.Mips == 1 && t.Mips > 1:
		s.fail("the view of %q has one mip level, so there are none to make: give a range of them, or the whole texture", r.Name)
	case info.Sample != desc.Float:
		s.fail("%q is %s, whose values have no mean: write its mip levels with a shader", r.Name, t.Format)
	case t.Dimension == desc.D3 && v.Layers != LayersAt(t, v.Mip):
		s.fail("%q is 3d, so its mip levels are made of all its slices at once", r.Name)
	case !s.takes(info.Render):
		s.suggestFormat(t.Format, func(i *format.Info) desc.Feature { return i.Render }).
			lacks(info.Render, "making the mip levels of %q, which is %s,", r.Name, t.Format)
	case r.Forbidden&driver.TextureSampled != 0:
		s.forbid(driver.TextureSampled, r)
	case r.Forbidden&driver.TextureAttachment != 0:
		s.forbid(driver.TextureAttachment, r)
	}
	return s.failed == failed
}

// checkMipsPass gathers a read of the first level of To, and a write of each further one. A target may be too small to have any.
func (ps *pass) checkMipsPass() {
	all := ps.access(ps.site, ps.To, From, driver.TextureSampled)
	if all == nil {
		return
	}
	s, v, t := ps.site.on(all.Resource), all.View, all.image.texture
	if all.image.Buffer {
		s.fail("%q is a buffer, which has no mip levels", v.Resource.Name)
	}
	if all.image.Buffer || !s.checkMips(v, t) {
		all.writes = true
		ps.withdraw()
		return
	}
	all.Mips = 1
	for level := 1; level < v.Mips; level++ {
		next := v.OfMips(level, 1)
		if t.Dimension == desc.D3 {
			next.Layers = 0
		}
		if to := ps.access(s, next, To, mipsUsage); to != nil {
			to.replaces = true
		}
	}
}

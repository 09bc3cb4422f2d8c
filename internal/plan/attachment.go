package plan

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

func (ps *pass) checkAttachments() driver.Attachments {
	s, failed := ps.site, ps.site.failed
	shape := driver.Attachments{Samples: 1, Colors: make([]desc.Format, len(ps.Colors))}
	if ps.Multisample {
		shape.Samples = 4
	}
	if len(ps.Colors) > desc.MaxColorTargets {
		s.fail("it has %d colour targets, but WebGPU allows %d: split the pass in two", len(ps.Colors), desc.MaxColorTargets)
		return shape
	}
	s.limit("maxColorAttachments", len(ps.Colors), "the number of its colour targets")
	cost := 0
	for location, v := range ps.Colors {
		if a := ps.attach(v, Color, location); a != nil {
			shape.Colors[location] = v.Format()
			align := max(1, a.image.info.Align)
			cost = (cost+align-1)/align*align + a.image.info.Cost
		}
	}
	s.limit("maxColorAttachmentBytesPerSample", cost, "the number of bytes in a sample of its colour targets")
	if ps.attach(ps.Depth, DepthStencil, 0) != nil {
		shape.Depth = ps.Depth.Resource.Format
	}
	if !ps.hasTargets() {
		s.fail("it has no target to draw to: give it a colour target or a depth target")
	}
	if !ps.site.Partial {
		ps.checkSizes()
	}
	ps.checkEncoded(shape.Colors)
	for _, c := range ps.Clears {
		if s.failed == failed && !ps.faulty {
			ps.forceClear(c)
		}
	}
	return shape
}

func (ps *pass) hasTargets() bool {
	return ps.Depth.isSet() || slices.ContainsFunc(ps.Colors, View.isSet)
}

// checkEncoded gives the screen its plain format, in a pass that writes encoded values to it.
func (ps *pass) checkEncoded(formats []desc.Format) {
	at := slices.IndexFunc(ps.Colors, func(v View) bool { return v.isSet() && v.Resource.Life == Screen })
	isEncoded := ps.Encoded || at >= 0 && (ps.Colors[at].Encoded || ps.StandsIn && ps.original().Encoded)
	switch s := ps.site; {
	case !isEncoded:
	case at < 0:
		s.fail("it writes encoded values, but not to the screen: for a target, draw to its Encoded view, or use a format that is not sRGB")
	case formats[at] == driver.HDRFormat:
		s.fail("it writes encoded values, but an HDR screen takes only linear ones: draw them to a target, and decode that in a shader")
	default:
		formats[at] = format.Linear(formats[at])
		for _, a := range ps.accesses {
			a.Encoded = a.Encoded || a.role == Color && a.location == at
		}
	}
	for _, a := range ps.accesses {
		if ps.Multisample && a.role == Color && a.skipsEncoding() {
			ps.site.on(a.Resource).fail("it writes encoded values to %q, which is sRGB, so it cannot be multisampled", a.Resource.Name)
		}
	}
}

// skipsEncoding reports whether a view has another format than its texture.
func (v View) skipsEncoding() bool { return v.Format() != v.Resource.Format }

// checkShaded refuses a pass that draws, though nothing in the graph ever puts a colour in its colour targets.
func (ps *pass) checkShaded() {
	if ps.site.Partial || ps.Kind != Render || len(ps.Pipelines) == 0 || slices.ContainsFunc(ps.Pipelines, isShaded) ||
		ps.Depth.Resource == nil || !slices.ContainsFunc(ps.Colors, View.isSet) ||
		slices.ContainsFunc(ps.Colors, func(v View) bool { return ps.site.isColored(v.Resource) }) {
		return
	}
	first := ps.Pipelines[0]
	ps.site.near(first.Vertex.At).fail("%q has no fragment stage, so nothing draws to the colour targets: "+
		"pair it with one, or give the pass only a depth target", first.Name)
}

func isShaded(p Pipeline) bool { return p.Vertex == nil || p.Fragment != nil }

// isColored reports whether any pass shades a colour target, or clears it on purpose.
func (p *planner) isColored(r *Resource) bool {
	if p.colored == nil {
		p.colored = map[*Resource]bool{}
		for _, pass := range p.Passes {
			for _, c := range pass.Clears {
				p.colored[c.Resource] = true
			}
			if slices.ContainsFunc(pass.Pipelines, isShaded) {
				for _, v := range pass.Colors {
					p.colored[v.Resource] = true
				}
			}
		}
	}
	return r != nil && p.colored[r]
}

// attach records an attachment, and in a multisampled pass its resolve.
func (ps *pass) attach(v View, role Role, location int) *access {
	if v.Resource == nil {
		return nil
	}
	s, target := ps.site.on(v.Resource), v
	switch {
	case v.Plane == Samples:
		s.fail("the samples of %q are no target: draw to it as it is, and make the pass multisampled", v.Resource.Name)
		s.doubtful[v.Resource] = true
		return nil
	case v.Plane == Current && ps.Multisample:
		v.Plane = Samples
	}
	a := ps.access(s, v, role, driver.TextureAttachment)
	if a == nil {
		return nil
	}
	a.location = location
	if !s.checkTarget(a) {
		ps.withdraw()
		return nil
	}
	if ps.Multisample {
		ps.resolve(target, location)
	}
	return a
}

// checkTarget reports whether a view can be an attachment.
func (s site) checkTarget(a *access) bool {
	switch r := a.Resource; {
	case r.Buffer || r.Dimension == desc.D1:
		s.fail("%q cannot be drawn to: a target is a 2d texture, or a layer or a slice of another", r.Name)
	case a.Mips != 1 || a.Layers != 1:
		s.fail("%q cannot be drawn to: a target is one mip level of one 2d layer, as Mip and Layer give", r.Name)
	case a.role == Color && a.image.info.Sample == desc.Depth:
		s.fail("%q is %s, which does not suit a colour target: make it the depth target, or use a format such as rgba8unorm", r.Name, r.Format)
	case a.role == DepthStencil && a.image.info.Sample != desc.Depth:
		s.fail("%q is %s, which does not suit a depth target: use a format such as depth32float", r.Name, r.Format)
	case !s.takes(a.image.info.Render):
		s.suggestFormat(r.Format, func(i *format.Info) desc.Feature { return i.Render }).
			lacks(a.image.info.Render, "drawing to %q, which is %s,", r.Name, r.Format)
	default:
		return true
	}
	return false
}

// resolve records that a multisampled pass resolves to a target, where WebGPU can.
func (ps *pass) resolve(target View, location int) {
	s, r := ps.site.on(target.Resource), target.Resource
	if !s.resolvable(r) {
		if r.Life != Transient {
			s.advise("draw to a target that is not kept, and read its Samples in a later pass").
				fail("%q outlasts the pass, but its samples cannot be resolved", r.Name)
			s.doubtful[r] = true
		}
		return
	}
	if a := ps.access(s, target, Resolve, driver.TextureAttachment); a != nil {
		a.location, a.replaces = location, true
	}
}

func (p *planner) resolvable(r *Resource) bool {
	return p.has(p.current(r).info.Resolve) && r.Dimension != desc.D3
}

func (ps *pass) checkSizes() {
	for _, a := range ps.accesses {
		if first := ps.accesses[0]; a.role != Resolve && ps.sizeOf(a) != ps.sizeOf(first) {
			ps.site.on(a.Resource).fail("its targets must have one size, but %s and %s: give them the same size or scale", ps.describeSize(first), ps.describeSize(a))
			return
		}
	}
}

func (ps *pass) sizeOf(a *access) Size { return ps.site.current(a.Resource).size(a.Mip) }

func (ps *pass) describeSize(a *access) string {
	name, size, screen := ps.site.current(a.Resource).describe(a.Range), ps.sizeOf(a), ps.site.Screen
	switch {
	case a.Resource.Size != Size{} || a.Resource.Like.isSet() || ps.site.Resized[a.Resource] != Size{}:
		return fmt.Sprintf("%s is %d × %d", name, size.Width, size.Height)
	case size == screen:
		return name + " has the screen's size"
	}
	return fmt.Sprintf("%s is %d × %d on a screen of %d × %d", name, size.Width, size.Height, screen.Width, screen.Height)
}

// StartsAt reports whether two views begin at the same mip level and layer of one resource.
func (v View) StartsAt(other View) bool {
	return v.Resource == other.Resource && v.Mip == other.Mip && v.Layer == other.Layer
}

func (ps *pass) forceClear(c Clear) {
	if c.Resource == nil {
		ps.site.fail("it has a clear value for a target that is not set")
		return
	}
	s := ps.site.on(c.Resource)
	for _, a := range ps.accesses {
		if a.StartsAt(c.View) {
			if c.Color && a.role == DepthStencil {
				s.fail("it clears the depth target %q to a colour: use ClearDepth", c.Resource.Name)
				return
			}
			s.checkClear(c.Resource, c.Value)
			s.noteClear(a, c)
			return
		}
	}
	s.fail("it has a clear value for %q, which is not one of its targets", c.Resource.Name)
}

// noteClear gives an attachment a clear. Its earlier contents still show in an aspect that has none.
func (s site) noteClear(a *access, c Clear) {
	info := a.image.info
	switch {
	case c.Only == DepthAspect && !info.Depth:
		s.fail("%q is %s, which has no depth to clear: use ClearStencilOnly", a.Resource.Name, a.Resource.Format)
	case c.Only == StencilAspect && !info.Stencil:
		s.lacksStencil(a.Resource)
	}
	if c.Only != StencilAspect {
		a.clear = &c.Value
	}
	if c.Only != DepthAspect && info.Stencil {
		a.stencil = &c.Value[1]
	}
	a.replaces = (a.clear != nil || !info.Depth) && (a.stencil != nil || !info.Stencil)
}

// deriveWrites finds which attachments are surely covered, and which aspects of the depth target are written.
func (ps *pass) deriveWrites() {
	for _, a := range ps.accesses {
		switch a.role {
		case Color:
			a.replaces = a.replaces || !ps.Custom && ps.covers(a.location)
		case DepthStencil:
			a.writes, a.optional = a.clear != nil || a.stencil != nil || len(ps.programs) == 0, true
			for i := range ps.programs {
				p := &ps.programs[i]
				a.writes = a.writes || p.State.DepthWrite == desc.DepthWriteOn || p.writesStencil()
				a.optional = a.optional && !p.tests()
			}
		}
	}
}

// covers reports whether one of the pass's pipelines surely replaces every pixel of a target.
func (ps *pass) covers(location int) bool {
	for i := range ps.programs {
		if ps.programs[i].covers(location) {
			return true
		}
	}
	return false
}

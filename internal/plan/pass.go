package plan

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// pass is a declared pass with what it reads and writes.
type pass struct {
	*Pass
	site     site
	accesses []*access
	programs []Program
	broken   bool // it uses a resource whose declaration was refused
	runs     bool
}

// access is a pass's use of an image.
type access struct {
	View
	image    *image
	role     Role
	usage    driver.TextureUsage
	writes   bool
	replaces bool // nothing of the earlier contents shows in the result
	optional bool // a read for which no earlier write is owed
	needed   bool // something later reads what it writes

	location                   int
	clear                      *[4]float64 // a clear that the pass asks for
	writesDepth, writesStencil bool

	binding  *desc.Binding
	pipeline int
}

func (p *planner) checkPass(index int, declared *Pass) *pass {
	ps := &pass{Pass: declared, site: site{planner: p, pass: index}}
	errors := len(p.errors)
	var attachments driver.Attachments
	switch ps.Kind {
	case Render:
		attachments = ps.checkAttachments()
	case Copy:
		ps.checkCopy()
	case Upload:
		ps.access(ps.To, To, driver.TextureCopyDst)
	}
	if len(p.errors) == errors && !ps.broken {
		for i, pipeline := range ps.Pipelines {
			ps.programs = append(ps.programs, ps.checkPipeline(i, pipeline, attachments))
		}
		for _, v := range ps.Uses {
			ps.access(v, Read, driver.TextureSampled)
		}
		ps.deriveWrites()
		ps.checkHazards()
	}
	p.plan.Pipelines = append(p.plan.Pipelines, ps.programs)
	return ps
}

// access checks a view and records its use. It returns nil if that fails.
func (ps *pass) access(v View, role Role, usage driver.TextureUsage) *access {
	s := ps.site.on(v.Resource)
	if v.Resource == nil {
		s.fail("one of its resources is not set")
		return nil
	}
	current := s.image(View{Resource: v.Resource})
	if current.broken {
		ps.broken = true
		return nil
	}
	if usage&(driver.TextureAttachment|driver.TextureStorage) != 0 && v.Mips == 0 {
		v.Mips = 1
	}
	if v = v.Within(current.texture); !s.checkRange(v, current.texture) {
		return nil
	}
	a := &access{View: v, image: s.image(v), role: role, usage: usage, writes: role != Read && role != From}
	switch name := v.Resource.Name; {
	case a.image.broken:
		ps.broken = true
		return nil
	case a.writes && v.Plane == Previous:
		s.fail("the previous frame of %q can only be read", name)
	case v.Resource.Life == Screen && usage != driver.TextureAttachment && v.Plane != Samples:
		s.fail("the screen can only be drawn to: use a target here, and draw that to the screen in a last pass")
	case v.Resource.Forbidden&usage != 0 && v.Plane != Samples:
		s.fail("%q was imported without the usage that this takes", name)
	}
	ps.accesses = append(ps.accesses, a)
	return a
}

func (ps *pass) checkAttachments() driver.Attachments {
	s := ps.site
	shape := driver.Attachments{Samples: 1, Colors: make([]desc.Format, len(ps.Colors))}
	if ps.Multisample {
		shape.Samples = 4
	}
	if len(ps.Colors) > desc.MaxColorTargets {
		s.fail("it has %d colour targets, but WebGPU allows %d", len(ps.Colors), desc.MaxColorTargets)
		return shape
	}
	s.limit("maxColorAttachments", len(ps.Colors), "the number of its colour targets")
	cost := 0
	for location, v := range ps.Colors {
		if a := ps.attach(v, Color, location); a != nil {
			shape.Colors[location] = v.Resource.Format
			align := max(1, a.image.info.Align)
			cost = (cost+align-1)/align*align + a.image.info.Cost
		}
	}
	s.limit("maxColorAttachmentBytesPerSample", cost, "the number of bytes in a sample of its colour targets")
	if ps.attach(ps.Depth, DepthStencil, 0) != nil {
		shape.Depth = ps.Depth.Resource.Format
	}
	if ps.Depth.Resource == nil && !slices.ContainsFunc(ps.Colors, func(v View) bool { return v.Resource != nil }) {
		s.fail("it has no target to draw to")
	}
	ps.checkSizes()
	for _, c := range ps.Clears {
		ps.forceClear(c)
	}
	return shape
}

// attach records an attachment, and in a multisampled pass its resolve.
func (ps *pass) attach(v View, role Role, location int) *access {
	if v.Resource == nil {
		return nil
	}
	s, target := ps.site.on(v.Resource), v
	if ps.Multisample && v.Plane == Current {
		v.Plane = Samples
	}
	a := ps.access(v, role, driver.TextureAttachment)
	if a == nil {
		return nil
	}
	a.location = location
	switch r := v.Resource; {
	case r.Buffer || a.Mips != 1 || a.Layers != 1 || r.Dimension == desc.D1:
		s.fail("%q cannot be drawn to: a target is one mip level of one 2d layer", r.Name)
		return nil
	case (role == DepthStencil) != (a.image.info.Sample == desc.Depth):
		s.fail("%q is %s, which does not suit a %s target", r.Name, r.Format, map[Role]string{Color: "colour", DepthStencil: "depth"}[role])
		return nil
	}
	s.need(a.image.info.Render, "drawing to %q, which is %s,", v.Resource.Name, v.Resource.Format)
	if ps.Multisample && ps.site.has(a.image.info.Resolve) && v.Resource.Dimension != desc.D3 {
		if resolve := ps.access(target, Resolve, driver.TextureAttachment); resolve != nil {
			resolve.location, resolve.replaces = location, true
		}
	} else if ps.Multisample && v.Resource.Life != Transient {
		s.fail("%q outlasts the pass, but its samples cannot be resolved: draw to a plain target, and read its Samples in a later pass", v.Resource.Name)
	}
	return a
}

func (ps *pass) checkSizes() {
	var first *access
	size := func(a *access) Size { return ps.site.images[imageKey{Resource: a.Resource}].size(a.Mip) }
	describe := func(a *access) string {
		s := size(a)
		if a.Resource.Size == (Size{}) {
			return fmt.Sprintf("%q follows the screen (%d × %d at %d × %d)", a.Resource.Name, s.Width, s.Height, ps.site.Screen.Width, ps.site.Screen.Height)
		}
		return fmt.Sprintf("%q is %d × %d", a.Resource.Name, s.Width, s.Height)
	}
	for _, a := range ps.accesses {
		if first == nil {
			first = a
		} else if a.role != Resolve && size(a) != size(first) {
			ps.site.on(a.Resource).fail("its targets must have one size, but %s and %s", describe(first), describe(a))
		}
	}
}

func (ps *pass) forceClear(c Clear) {
	if c.Resource == nil {
		ps.site.fail("the target that it clears is not set")
		return
	}
	s := ps.site.on(c.Resource)
	for _, a := range ps.accesses {
		if a.Resource == c.Resource && a.Mip == c.Mip && a.Layer == c.Layer {
			s.checkClear(c.Resource, c.Value)
			a.clear, a.replaces = &c.Value, true
			return
		}
	}
	s.fail("it has a clear value for %q, which is not one of its targets", c.Resource.Name)
}

// deriveWrites finds which attachments are surely covered, and which aspects of the depth target are written.
func (ps *pass) deriveWrites() {
	for _, a := range ps.accesses {
		switch a.role {
		case Color:
			a.replaces = a.replaces || !ps.Custom && slices.ContainsFunc(ps.programs, func(p Program) bool { return p.covers(a.location) })
		case DepthStencil:
			all := a.clear != nil || len(ps.programs) == 0
			a.writesDepth, a.writesStencil, a.optional = all, all, true
			for _, p := range ps.programs {
				a.writesDepth = a.writesDepth || p.State.DepthWrite == desc.DepthWriteOn
				a.writesStencil = a.writesStencil || p.writesStencil()
				a.optional = a.optional && !p.tests()
			}
			a.writes = a.writesDepth || a.writesStencil
		}
	}
}

// conflicts reports whether two accesses cannot be to one texture at once.
func conflicts(a, b *access) bool {
	if a.image != b.image || !a.writes && !b.writes {
		return false
	}
	if a.image.texture.Dimension == desc.D3 && (a.role != Color || b.role != Color) {
		return a.Mip < b.Mip+b.Mips && b.Mip < a.Mip+a.Mips
	}
	return a.Overlaps(b.Range)
}

// together reports whether two accesses share a usage scope: a render pass, or one dispatch.
func (ps *pass) together(a, b *access) bool {
	return ps.Kind != Compute || a.binding == nil || b.binding == nil || a.pipeline == b.pipeline
}

// checkHazards refuses the conflicts that a second texture cannot mend.
func (ps *pass) checkHazards() {
	for i, a := range ps.accesses {
		if !a.writes {
			continue
		}
		for j, b := range ps.accesses {
			if i == j || b.writes && j < i || !conflicts(a, b) || !ps.together(a, b) {
				continue
			}
			s, name := ps.site.on(a.Resource).near(b.at()), a.image.describe(a.Range)
			switch {
			case a.role == Storage && b.role == Storage && a.pipeline != b.pipeline:
			case b.writes:
				s.fail("it writes %s twice, as %s and as %s", name, a, b)
			case a.image.Buffer && ps.Kind == Compute && b.binding == nil: // arguments for another of its dispatches
			case a.image.Buffer || b.role != Read || ps.Kind == Compute && len(ps.Pipelines) > 1:
				s.fail("it writes %s as %s and reads it as %s: use two, or two passes", name, a, b)
			case a.Resource.Forbidden&driver.TextureCopySrc != 0:
				s.fail("it reads and writes %s, which takes a copy, but that was imported without the usage for one", name)
			}
		}
	}
}

func (a *access) at() desc.Position {
	if a.binding == nil {
		return desc.Position{}
	}
	return a.binding.At
}

func (a *access) String() string {
	switch {
	case a.binding != nil:
		return fmt.Sprintf("the binding %q", a.binding.Name)
	case a.role == Color || a.role == Resolve:
		return fmt.Sprintf("the target at location %d", a.location)
	}
	return map[Role]string{DepthStencil: "its depth target", From: "the source", To: "the destination", Read: "one that it uses"}[a.role]
}

func (ps *pass) checkCopy() {
	from, to := ps.access(ps.From, From, driver.TextureCopySrc), ps.access(ps.To, To, driver.TextureCopyDst)
	if from == nil || to == nil {
		return
	}
	s := ps.site.on(to.Resource)
	to.replaces = !to.image.Buffer
	for _, a := range []*access{from, to} {
		if a.Plane == Samples {
			s.fail("the samples of %q cannot be copied", a.Resource.Name)
		} else if from.image.Buffer != to.image.Buffer && !a.image.Buffer && (a.Mips != 1 || !format.Copiable(a.Resource.Format, a.Stencil, a.writes)) {
			s.fail("%q cannot be copied to or from a buffer: that takes one mip level of a colour format, or of a depth format that WebGPU can copy", a.Resource.Name)
		}
	}
	if from.image.Buffer || to.image.Buffer {
		return
	}
	a, b := from.image.size(from.Mip), to.image.size(to.Mip)
	if a != b || from.Mips != to.Mips || from.Layers != to.Layers || linear(from.Resource.Format) != linear(to.Resource.Format) {
		const shape = "%q (%s, %d × %d × %d, %d mip levels)"
		s.fail("it copies "+shape+" to "+shape+": to convert or scale, draw a full-screen pass",
			from.Resource.Name, from.Resource.Format, a.Width, a.Height, from.Layers, from.Mips,
			to.Resource.Name, to.Resource.Format, b.Width, b.Height, to.Layers, to.Mips)
	}
}

func linear(f desc.Format) desc.Format {
	if format.IsSRGB(f) {
		return f[:len(f)-len("-srgb")]
	}
	return f
}

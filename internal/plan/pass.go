package plan

import (
	"fmt"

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

	location int
	clear    *[4]float64 // a clear that the pass asks for

	binding  *desc.Binding
	pipeline int
}

func (p *planner) checkPass(index int, declared *Pass) *pass {
	ps := &pass{Pass: declared, site: site{planner: p, pass: index}}
	failed := p.failed
	var attachments driver.Attachments
	switch ps.Kind {
	case Render:
		attachments = ps.checkAttachments()
	case Copy:
		ps.checkCopy()
	case Upload:
		ps.checkUpload()
	}
	if p.failed == failed && !ps.broken {
		for i, pipeline := range ps.Pipelines {
			ps.programs = append(ps.programs, ps.checkPipeline(i, pipeline, attachments))
		}
		ps.checkShaded()
		for _, v := range ps.Uses {
			ps.use(v)
		}
	}
	if p.failed == failed && !ps.broken {
		ps.deriveWrites()
		ps.checkHazards()
	}
	p.plan.Pipelines = append(p.plan.Pipelines, ps.programs)
	return ps
}

// access checks a view and records its use. It returns nil if that fails.
func (ps *pass) access(s site, v View, role Role, usage driver.TextureUsage) *access {
	s = s.on(v.Resource)
	if v.Resource == nil {
		s.fail("%s is not set", roleNames[role])
		return nil
	}
	declaration := ps.site.on(v.Resource) // its faults are not those of a line of WGSL
	current := declaration.image(View{Resource: v.Resource})
	if current.broken {
		ps.broken = true
		return nil
	}
	if usage&(driver.TextureAttachment|driver.TextureStorage) != 0 && v.Mips == 0 {
		v.Mips = 1
	}
	v = v.Within(current.texture)
	if !s.checkRange(v, current.texture) {
		return nil
	}
	a := &access{View: v, image: declaration.image(v), role: role, usage: usage, writes: role != Read && role != From}
	if a.image.broken {
		ps.broken = true
		return nil
	}
	if !s.checkAllowed(a) {
		return nil
	}
	ps.accesses = append(ps.accesses, a)
	return a
}

// checkAllowed reports whether the owner of a resource allows an access.
func (s site) checkAllowed(a *access) bool {
	switch r := a.Resource; {
	case a.Plane == Samples:
		return true // they are the graph's own
	case a.writes && a.Plane == Previous:
		s.fail("the previous frame of %q can only be read", r.Name)
	case r.Life == Screen && a.usage != driver.TextureAttachment:
		s.fail("the screen can only be drawn to: use a target here, and copy that to the screen")
	case r.Forbidden&a.usage != 0:
		s.forbid(a.usage, r)
	default:
		return true
	}
	return false
}

var usageNames = map[driver.TextureUsage]string{
	driver.TextureCopySrc: "COPY_SRC", driver.TextureCopyDst: "COPY_DST", driver.TextureSampled: "TEXTURE_BINDING",
	driver.TextureStorage: "STORAGE_BINDING", driver.TextureAttachment: "RENDER_ATTACHMENT",
}

func (s site) forbid(usage driver.TextureUsage, r *Resource) {
	s.fail("%q was imported without the usage %s, which this takes", r.Name, usageNames[usage])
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
			case a.image.Buffer && ps.Kind == Compute && b.binding == nil && (ps.Custom || len(ps.Pipelines) > 1): // arguments for another of its dispatches
			case a.image.Buffer || b.role != Read || ps.Kind == Compute && len(ps.Pipelines) > 1:
				s.fail("it writes %s as %s and reads it as %s: use two resources, or two passes", name, a, b)
			case a.Resource.Forbidden&driver.TextureCopySrc != 0:
				s.fail("it reads and writes %s, which takes a copy, but that was imported without the usage COPY_SRC", name)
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
	return roleNames[a.role]
}

var roleNames = map[Role]string{
	DepthStencil: "its depth target", From: "the source", To: "the destination", Read: "a resource that it uses",
}

func (a *access) isAttachment() bool { return a.role == Color || a.role == DepthStencil }

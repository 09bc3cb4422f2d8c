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
	faulty   bool // it has a fault, or uses a resource that has one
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
	clear    *[4]float64 // a clear that the pass asks for, of the colour or the depth
	stencil  *float64    // the same for the stencil

	binding  *desc.Binding
	at       desc.Position // of the binding
	pipeline int
	sampled  bool // through a sampler, which chooses the mip level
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
	case Zero:
		ps.access(ps.site, ps.To, To, driver.TextureCopyDst)
	case Mips:
		ps.checkMipsPass()
	}
	for i, pipeline := range ps.Pipelines {
		ps.programs = append(ps.programs, ps.checkPipeline(i, pipeline, attachments))
	}
	ps.checkShaded()
	for _, v := range ps.Uses {
		ps.use(v)
	}
	ps.deriveWrites()
	ps.checkStandIn()
	ps.checkHazards()
	if p.failed == failed {
		ps.checkScreenFormats()
	}
	ps.faulty = ps.faulty || p.failed > failed
	if ps.faulty && ps.Depth.Resource != nil {
		p.doubtful[ps.Depth.Resource] = true // what it does to that follows from its pipelines' state
	}
	p.plan.Pipelines = append(p.plan.Pipelines, ps.programs)
	return ps
}

// access checks a view and records its use. It returns nil if that fails.
func (ps *pass) access(s site, v View, role Role, usage driver.TextureUsage) *access {
	if v.Resource == nil {
		s.fail("%s is not set", roleNames[role])
		return nil
	}
	a := &access{View: v, role: role, usage: usage, writes: role != Read && role != From}
	if !ps.admit(s.on(v.Resource), a) {
		ps.faulty = true
		s.doubtful[v.Resource] = s.doubtful[v.Resource] || a.writes
		return nil
	}
	ps.accesses = append(ps.accesses, a)
	return a
}

// admit completes an access, and reports whether it is possible.
func (ps *pass) admit(s site, a *access) bool {
	declaration := ps.site.on(a.Resource) // its faults are not those of a line of WGSL
	current := declaration.image(View{Resource: a.Resource})
	if current.broken {
		return false
	}
	if a.usage&(driver.TextureAttachment|driver.TextureStorage) != 0 && a.Mips == 0 {
		a.Mips = 1
	}
	a.View = a.Within(current.texture)
	if !s.checkRange(a.View, current.texture) {
		return false
	}
	a.image = declaration.image(a.View)
	return !a.image.broken && s.checkAllowed(a) && ps.checkRectUse(s, a)
}

// withdraw takes back the latest access, which was refused.
func (ps *pass) withdraw() {
	last := ps.accesses[len(ps.accesses)-1]
	ps.accesses = ps.accesses[:len(ps.accesses)-1]
	ps.site.doubtful[last.Resource] = ps.site.doubtful[last.Resource] || last.writes
}

// siteOf returns the site of an access.
func (ps *pass) siteOf(a *access) site {
	s := ps.site.on(a.Resource).near(a.at)
	if a.binding != nil {
		s.binding = a.binding.Name
	}
	return s
}

// checkAllowed reports whether the owner of a resource allows an access.
func (s site) checkAllowed(a *access) bool {
	switch r := a.Resource; {
	case a.Plane == Samples:
		return true // they are the graph's own
	case a.writes && a.Plane == Previous:
		s.fail("the previous frame of %q can only be read", r.Name)
	case r.Life == Screen && a.usage&(driver.TextureCopySrc|driver.TextureCopyDst) != 0:
		s.fail("the screen's bytes differ between devices, so it can be copied only to and from all of a 2d target of floats: go through one")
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
	if a.binding == nil || b.binding == nil {
		return ps.Kind != Compute || !ps.Custom || !a.image.Buffer // only its function knows which dispatch that is in
	}
	return ps.Kind != Compute || a.pipeline == b.pipeline
}

// checkHazards refuses the conflicts that a second texture cannot mend.
func (ps *pass) checkHazards() {
	for i, a := range ps.accesses {
		if !a.writes {
			ps.checkExclusive(a)
			continue
		}
		for j, b := range ps.accesses {
			if (j > i || !b.writes) && conflicts(a, b) && ps.together(a, b) {
				ps.checkConflict(a, b)
			}
		}
	}
}

// checkExclusive refuses a read-only storage binding of texels that are sampled too, on a device that cannot do that.
func (ps *pass) checkExclusive(a *access) {
	if a.binding == nil || a.usage != driver.TextureStorage || !ps.site.hasQuirk(desc.ReadStorageIsExclusive) {
		return
	}
	for _, b := range ps.accesses {
		if b.binding != nil && b.usage == driver.TextureSampled && b.image == a.image && b.Overlaps(a.Range) && ps.together(a, b) {
			ps.siteOf(a).advise("declare both as texture_2d or the like, which textureLoad takes too").
				fail("this device cannot read %s both as %s, which is a storage texture, and as %s", a.image.describe(a.Range), a, b)
			return
		}
	}
}

// canSeparate reports whether a pass can read a second texture in place of one that it writes.
func (ps *pass) canSeparate(w, b *access) bool {
	return b.role == Read && !b.writes && !w.image.Buffer && ps.Kind != Copy && (ps.Kind != Compute || len(ps.Pipelines) <= 1) &&
		w.Resource.Forbidden&driver.TextureCopySrc == 0
}

// checkConflict checks a write, and another access to the same texels or buffer at the same time.
func (ps *pass) checkConflict(w, b *access) {
	if ps.canSeparate(w, b) {
		return
	}
	s, name := ps.siteOf(b), w.image.describe(w.Range)
	refuse := func(advice string) { s.advise("%s", advice).fail("it writes %s as %s and reads it as %s", name, w, b) }
	onePipeline := w.binding != nil && b.binding != nil && w.pipeline == b.pipeline
	switch {
	case w.role == Storage && b.role == Storage && w.pipeline != b.pipeline:
	case b.writes && w.image.Buffer:
		s.fail("it writes %s twice, as %s and as %s: use two buffers, even for parts that do not overlap", name, w, b)
	case b.writes:
		s.fail("it writes %s twice, as %s and as %s", name, w, b)
	case ps.Kind == Copy:
		refuse("copy to another resource, and from there back")
	case w.image.Buffer && ps.Kind == Compute && b.binding == nil && len(ps.Pipelines) > 1: // arguments for another of its dispatches
	case w.image.Buffer && (onePipeline || len(ps.Pipelines) == 1):
		refuse("use two buffers, even for parts that do not overlap")
	case w.image.Buffer:
		refuse("use two buffers, or a pass for each pipeline")
	case b.role != Read:
		refuse("use two textures")
	case ps.Kind == Compute && len(ps.Pipelines) > 1:
		refuse("use two textures, or give the pipeline a pass of its own, which then reads a copy")
	default:
		s.fail("it reads and writes %s, which takes a copy, but that was imported without the usage COPY_SRC", name)
	}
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

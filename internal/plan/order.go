package plan

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// subresource names one mip level of one layer of a resource, in all its planes.
type subresource struct {
	*Resource
	mip, layer int
}

// history is what the passes so far have done to a subresource.
type history struct {
	plain        *pass // the last to write it, if that was not multisampled
	multisampled *pass // the last to write it, if that was
	skipped      *pass // the last that would have written it, but is switched off
	depthWriters []depthWriter
}

// subject begins a message about the next pass.
func (h *history) subject() string {
	if h.skipped != nil {
		return fmt.Sprintf("while the pass %q is switched off, it", h.skipped.Name)
	}
	return "it"
}

type depthWriter struct {
	pass    *pass
	program *Program
}

type histories map[subresource]*history

// of returns the history of the first subresource of a range.
func (all histories) of(r *Resource, sub Range) *history {
	key := subresource{Resource: r, mip: sub.Mip, layer: sub.Layer}
	if all[key] == nil {
		all[key] = &history{}
	}
	return all[key]
}

// checkOrder checks, with every pass switched on, that each finds what it needs.
func (p *planner) checkOrder() {
	for _, ps := range p.passes {
		for _, a := range ps.accesses {
			if a.writes {
				a.image.changes = true
				a.image.levels |= (1<<a.Mips - 1) << a.Mip
			}
		}
	}
	p.walk(false)
}

// checkResult refuses a graph whose every pass would be dropped.
func (p *planner) checkResult() {
	outlasts := func(im *image) bool { return im.changes && im.life != Transient }
	if !slices.ContainsFunc(p.order, outlasts) && !slices.ContainsFunc(p.passes, (*pass).pinned) {
		site{planner: p, pass: Derived}.fail("the graph has no result: no pass writes the screen, a kept target or a resource of the device, and none has Keep")
	}
}

// checkSwitches checks the order again without the passes that are switched off. One of
// those may be what parts a plain pass from a multisampled one.
func (p *planner) checkSwitches() {
	if slices.ContainsFunc(p.Passes, func(ps *Pass) bool { return ps.Off }) && slices.ContainsFunc(p.Passes, func(ps *Pass) bool { return ps.Multisample }) {
		p.walk(true)
	}
}

// walk checks each pass against those before it. If switched is set, it leaves out those that are off.
func (p *planner) walk(switched bool) {
	for _, im := range p.order {
		if !im.broken {
			im.begin()
		}
	}
	all := histories{}
	for _, ps := range p.passes {
		accesses := slices.DeleteFunc(slices.Clone(ps.accesses), func(a *access) bool { return p.doubtful[a.Resource] })
		if switched && ps.Off {
			ps.noteSkipped(accesses, all)
		} else {
			ps.checkOrder(accesses, all, switched)
		}
	}
}

func (ps *pass) noteSkipped(accesses []*access, all histories) {
	for _, a := range accesses {
		for sub := range ps.site.current(a.Resource).each(a.Range) {
			if a.writes {
				all.of(a.Resource, sub).skipped = ps
			}
		}
	}
}

func (ps *pass) checkOrder(accesses []*access, all histories, switched bool) {
	for _, a := range accesses {
		if !a.writes && !a.optional {
			ps.checkRead(a, all, switched)
		}
	}
	for _, a := range accesses {
		if a.image.Buffer || a.role == Resolve || a.role == Read || a.role == From {
			continue
		}
		for sub := range ps.site.current(a.Resource).each(a.Range) {
			h := all.of(a.Resource, sub)
			ps.checkHistory(a, h)
			if a.role == DepthStencil && !switched {
				ps.checkInvariance(a, h)
			}
			if a.writes {
				ps.site.outdateOtherPlane(a, sub)
			}
		}
	}
	for _, a := range accesses {
		if a.writes {
			a.image.set(a.Range, written)
		}
	}
}

// outdateOtherPlane keeps a read of a subresource from finding what its other
// plane, plain or multisampled, held before a write. A resolve renews the plain one.
func (p *planner) outdateOtherPlane(a *access, sub Range) {
	other := p.current(a.Resource)
	if a.Plane == Current {
		other = p.images[imageKey{Resource: a.Resource, plane: Samples, mip: sub.Mip, layer: sub.Layer}]
	}
	if other != nil && !other.broken {
		other.set(sub, empty)
	}
}

// checkRead checks that what a pass reads has been written. If switched is set, having no writer is no fault.
func (ps *pass) checkRead(a *access, all histories, switched bool) {
	if ps.Kind == Compute && slices.ContainsFunc(ps.accesses, func(b *access) bool { return conflicts(a, b) && !ps.together(a, b) }) {
		return // another of its dispatches writes it
	}
	s, current := ps.siteOf(a), ps.site.current(a.Resource)
	if a.Plane == Previous && !current.changes {
		s.fail("it reads the previous frame of %q, which no pass writes or resolves to", a.Resource.Name)
		return
	}
	if a.sampled && a.Plane != Samples && a.Resource.Life != Imported && (a.Plane == Previous || a.Resource.Preserve) {
		s.checkLevels(a.View, current.levels)
	}
	for sub, m := range a.image.each(a.Range) {
		if a.Plane == Samples {
			sub = a.Range
		}
		if *m != empty {
			continue
		}
		if h := all.of(a.Resource, sub); h.plain != nil || h.multisampled != nil {
			ps.refusePlane(a, h, current.describe(sub))
		} else if switched || a.image.texture.Dimension == desc.D3 && a.image.partlyWritten(a.Range) {
			continue
		} else {
			ps.refuseUnwritten(a, sub)
		}
		a.image.set(a.Range, written) // later readers make the same mistake
		return
	}
}

// CheckLevels refuses to sample a view of which some mip levels are filled and others never are.
// filled has a bit for each level of its texture. The view has no zero count.
func CheckLevels(v View, filled uint32) error {
	return check(nil, func(s site) { s.checkLevels(v, filled) })
}

func (s site) checkLevels(v View, filled uint32) {
	viewed := uint32(1<<v.Mips-1) << v.Mip
	if missing := viewed &^ filled; missing != 0 && missing != viewed {
		s.advise("fill every level, as MakeMips and AddMips do, or bind only those that are filled, as Mip(%d) does", bits.TrailingZeros32(viewed&filled)).
			fail("it samples mip level %d of %q, which nothing fills", bits.TrailingZeros32(missing), v.Resource.Name)
	}
}

// refusePlane refuses a read of a subresource whose latest contents are in its other plane.
func (ps *pass) refusePlane(a *access, h *history, name string) {
	s := ps.siteOf(a)
	if h.multisampled != nil {
		advice := map[Role]string{Read: "read its Samples", From: "read its Samples in a shader", DepthStencil: "make both passes multisampled"}[a.role]
		s.advise("%s", advice).fail("%s reads %s as %s, but the multisampled pass %q wrote it, and %s", h.subject(), name, a, h.multisampled.Name, unresolvable(a.Resource))
		return
	}
	advice := "read the target itself"
	switch render := h.plain.Kind == Render; {
	case a.role == DepthStencil && render:
		advice = "make both passes multisampled, or neither"
	case a.role == DepthStencil:
		advice = "draw this pass without multisampling"
	case render:
		advice = "make that pass multisampled, or read the target itself"
	}
	s.advise("%s", advice).fail("%s reads the samples of %s, but the pass %q that wrote it is not multisampled", h.subject(), name, h.plain.Name)
}

// unresolvable says why a target's samples cannot be resolved.
func unresolvable(r *Resource) string {
	if r.Dimension == desc.D3 {
		return "a 3d texture cannot be resolved to"
	}
	return string(r.Format) + " cannot be resolved"
}

func (ps *pass) refuseUnwritten(a *access, sub Range) {
	s, name := ps.siteOf(a), ps.site.current(a.Resource).describe(sub)
	switch later := a.image.changes && len(a.image.marks) == 1; {
	case later && !a.image.Buffer && a.Plane == Current && a.role != DepthStencil && a.Resource.Life != Screen:
		s.fail("it reads %s as %s before any pass has written it: add the writer first, or read its previous frame", name, a)
	case later:
		s.fail("it reads %s as %s before any pass has written it: add the writer first", name, a)
	case a.role == DepthStencil:
		s.fail("it reads %s as %s, but no earlier pass writes it: add one, or have this pass clear it, or leave it out", name, a)
	case a.Mips > 1 && sub.Mip > a.Mip:
		s.fail("it reads %s as %s, but no earlier pass writes it: add one, such as AddMips, or read only the levels that are written, as Mip(%d) does", name, a, a.Mip)
	default:
		s.fail("it reads %s as %s, but no earlier pass writes it: add one, or read something else", name, a)
	}
}

// partlyWritten reports whether each mip level of a range has a slice with contents.
func (im *image) partlyWritten(r Range) bool {
	for mip := r.Mip; mip < r.Mip+r.Mips; mip++ {
		if !im.hasMark(Range{Mip: mip, Mips: 1, Layer: r.Layer, Layers: r.Layers}, written) {
			return false
		}
	}
	return true
}

// checkHistory checks a write, or the use of a depth target, against what came before.
func (ps *pass) checkHistory(a *access, h *history) {
	s, r := ps.site.on(a.Resource), a.Resource
	multisampled := a.Plane == Samples
	both := func(plain *pass) site { // only a render pass can be multisampled, or clear
		switch {
		case plain.Kind == Render:
			return s.advise("make both multisampled, or have it clear the target")
		case plain != ps:
			return s.advise("have it clear the target, or draw it without multisampling")
		}
		return s.advise("write to another target, or draw that pass without multisampling")
	}
	switch {
	case a.replaces || !a.writes || ps.faulty:
	case multisampled && h.plain != nil:
		both(h.plain).fail("%s is multisampled and would lose what the pass %q wrote to %q", h.subject(), h.plain.Name, r.Name)
	case multisampled && h.multisampled == nil && (r.Preserve || r.Life == Imported && !clearsFirst(r)):
		s.fail("%s is multisampled and would lose the contents of %q: have it clear the target", h.subject(), r.Name)
	case !multisampled && h.multisampled != nil && !s.resolvable(r):
		both(ps).fail("%s would lose what the multisampled pass %q wrote to %q, as %s", h.subject(), h.multisampled.Name, r.Name, unresolvable(r))
	}
	switch {
	case a.writes && multisampled:
		h.plain, h.multisampled, h.skipped = nil, ps, nil
	case a.writes:
		h.plain, h.multisampled, h.skipped = ps, nil, nil
	}
	if a.replaces || a.clear != nil {
		h.depthWriters = nil
	}
}

// checkInvariance refuses a test for equal depth unless both sides compute their positions alike.
func (ps *pass) checkInvariance(a *access, h *history) {
	const advice = "mark the position @invariant, or the depths can differ in their last bits"
	s := ps.site.on(a.Resource)
	for i := range ps.programs {
		p := &ps.programs[i]
		if p.Vertex == nil {
			continue
		}
		if p.State.DepthTest == desc.Equal {
			if !p.Vertex.Invariant {
				s.near(p.Vertex.PositionAt).fail("%q tests for equal depth: %s", p.Name, advice)
			}
			for _, w := range h.depthWriters {
				if w.program.Vertex != p.Vertex {
					s.near(w.program.Vertex.PositionAt).fail("%q tests for depth equal to what %q wrote in the pass %q: %s", p.Name, w.program.Name, w.pass.Name, advice)
				}
			}
			h.depthWriters = nil
		}
		if p.State.DepthWrite == desc.DepthWriteOn && !p.Vertex.Invariant {
			h.depthWriters = append(h.depthWriters, depthWriter{pass: ps, program: p})
		}
	}
}

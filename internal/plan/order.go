package plan

import (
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
	depthWriters []depthWriter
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
	for _, im := range p.order {
		im.begin()
	}
	for _, ps := range p.passes {
		for _, a := range ps.accesses {
			a.image.changes = a.image.changes || a.writes
		}
	}
	all := histories{}
	for _, ps := range p.passes {
		ps.checkOrder(all)
	}
	outlasts := func(im *image) bool { return im.changes && im.life != Transient }
	if p.errors == nil && !slices.ContainsFunc(p.order, outlasts) && !slices.ContainsFunc(p.passes, (*pass).pinned) {
		site{planner: p, pass: Derived}.fail("the graph has no result: no pass writes the screen, a kept target or a resource of the device")
	}
}

func (ps *pass) checkOrder(all histories) {
	for _, a := range ps.accesses {
		if !a.writes && !a.optional {
			ps.checkRead(a, all)
		}
	}
	for _, a := range ps.accesses {
		if a.image.Buffer || a.role == Resolve || a.role == Read || a.role == From {
			continue
		}
		for sub := range ps.site.current(a.Resource).each(a.Range) {
			ps.checkHistory(a, all.of(a.Resource, sub))
			if a.writes {
				ps.site.outdateOtherPlane(a, sub)
			}
		}
	}
	for _, a := range ps.accesses {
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
	if other != nil {
		other.set(sub, empty)
	}
}

func (ps *pass) checkRead(a *access, all histories) {
	if ps.Kind == Compute && slices.ContainsFunc(ps.accesses, func(b *access) bool { return conflicts(a, b) && !ps.together(a, b) }) {
		return // another of its dispatches writes it
	}
	s, current := ps.site.on(a.Resource).near(a.at()), ps.site.current(a.Resource)
	if a.Plane == Previous {
		if !current.changes {
			s.fail("it reads the previous frame of %q, which no pass writes or resolves to", a.Resource.Name)
		}
		return
	}
	sub, missing := a.image.find(a.Range, empty)
	if !missing || a.image.texture.Dimension == desc.D3 && a.image.partlyWritten(a.Range) {
		return
	}
	if a.Plane == Samples {
		sub = a.Range
	}
	switch h, name := all.of(a.Resource, sub), current.describe(sub); {
	case h.multisampled != nil:
		s.fail("it reads %s as %s, but the multisampled pass %q wrote it, and %s cannot be resolved: read its Samples, or make both passes multisampled",
			name, a, h.multisampled.Name, a.Resource.Format)
	case h.plain != nil:
		s.fail("it reads the samples of %s, but the pass %q that wrote it is not multisampled: make both passes multisampled, or neither", name, h.plain.Name)
	case a.image.changes && !a.image.Buffer && len(a.image.marks) == 1:
		s.fail("it reads %s as %s before any pass has written it: add the writer first, or read its previous frame", name, a)
	default:
		s.fail("it reads %s as %s, but no earlier pass writes it: add one, or read something else", name, a)
	}
	a.image.set(a.Range, written) // later readers make the same mistake
}

// partlyWritten reports whether each mip level of a range has a slice with contents.
func (im *image) partlyWritten(r Range) bool {
	for mip := r.Mip; mip < r.Mip+r.Mips; mip++ {
		if _, ok := im.find(Range{Mip: mip, Mips: 1, Layer: r.Layer, Layers: r.Layers}, written); !ok {
			return false
		}
	}
	return true
}

// checkHistory checks a write, or the use of a depth target, against what came before.
func (ps *pass) checkHistory(a *access, h *history) {
	s, r := ps.site.on(a.Resource), a.Resource
	multisampled := a.Plane == Samples
	switch {
	case a.replaces || !a.writes:
	case multisampled && h.plain != nil:
		s.fail("it is multisampled and would lose what the pass %q wrote to %q: make both multisampled, or have it clear the target", h.plain.Name, r.Name)
	case multisampled && h.multisampled == nil && (r.Preserve || r.Life == Imported && !clearsFirst(r)):
		s.fail("it is multisampled and would lose the contents of %q: have it clear the target", r.Name)
	case !multisampled && h.multisampled != nil && !s.resolvable(r):
		s.fail("the multisampled pass %q wrote %q, and %s cannot be resolved: make both multisampled, or have it clear the target", h.multisampled.Name, r.Name, r.Format)
	}
	switch {
	case a.writes && multisampled:
		h.plain, h.multisampled = nil, ps
	case a.writes:
		h.plain, h.multisampled = ps, nil
	}
	if a.replaces {
		h.depthWriters = nil
	}
	if a.role == DepthStencil {
		ps.checkInvariance(a, h)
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

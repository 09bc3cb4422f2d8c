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

// checkOrder checks, with every pass switched on, that each finds what it needs.
func (p *planner) checkOrder() {
	for _, im := range p.order {
		im.begin()
	}
	histories := map[subresource]*history{}
	results := false
	for _, ps := range p.passes {
		for _, a := range ps.accesses {
			if !a.writes && !a.optional {
				ps.checkRead(a, histories)
			}
		}
		for _, a := range ps.accesses {
			if a.role == Resolve || a.image.Buffer || a.role == Read || a.role == From {
				continue
			}
			for sub := range p.images[imageKey{Resource: a.Resource}].each(a.Range) {
				key := subresource{a.Resource, sub.Mip, sub.Layer}
				if histories[key] == nil {
					histories[key] = &history{}
				}
				ps.checkHistory(a, histories[key])
			}
		}
		for _, a := range ps.accesses {
			if a.writes {
				a.image.set(a.Range, written)
				results = results || a.image.life != Transient
			}
		}
		results = results || ps.pinned()
	}
	if !results {
		site{planner: p, pass: Derived}.fail("the graph has no result: no pass writes the screen, a kept target or a resource of the device")
	}
}

func (ps *pass) checkRead(a *access, histories map[subresource]*history) {
	if ps.Kind == Compute && slices.ContainsFunc(ps.accesses, func(b *access) bool { return conflicts(a, b) && !ps.together(a, b) }) {
		return // another of its dispatches writes it
	}
	if a.Plane == Previous {
		if !ps.site.writtenAnywhere(a.Resource) {
			ps.site.on(a.Resource).near(a.at()).fail("it reads the previous frame of %q, which no pass writes", a.Resource.Name)
		}
		return
	}
	sub, missing := a.image.find(a.Range, empty)
	if !missing || a.image.texture.Dimension == desc.D3 && a.image.partlyWritten(a.Range) {
		return
	}
	s, name := ps.site.on(a.Resource).near(a.at()), a.image.describe(sub)
	switch h := histories[subresource{a.Resource, max(a.Mip, sub.Mip), max(a.Layer, sub.Layer)}]; {
	case h != nil && h.multisampled != nil:
		s.fail("it reads %s as %s, but the multisampled pass %q wrote it, and %s cannot be resolved: read its Samples, or make both passes multisampled",
			name, a, h.multisampled.Name, a.Resource.Format)
	case h != nil && h.plain != nil:
		s.fail("it reads the samples of %s, but the pass %q that wrote it is not multisampled", name, h.plain.Name)
	case s.writtenAnywhere(a.Resource) && !a.image.Buffer && len(a.image.marks) == 1:
		s.fail("it reads %s as %s before any pass has written it: add the writer first, or read its previous frame", name, a)
	default:
		s.fail("it reads %s as %s, but no earlier pass writes it", name, a)
	}
}

// partlyWritten reports whether each mip level of a range has a slice with contents.
func (im *image) partlyWritten(r Range) bool {
	for mip := r.Mip; mip < r.Mip+r.Mips; mip++ {
		if _, ok := im.find(Range{mip, 1, r.Layer, r.Layers}, written); !ok {
			return false
		}
	}
	return true
}

func (p *planner) writtenAnywhere(r *Resource) bool {
	if p.writtenSet == nil {
		p.writtenSet = map[*Resource]bool{}
		for _, ps := range p.passes {
			for _, a := range ps.accesses {
				p.writtenSet[a.Resource] = p.writtenSet[a.Resource] || a.writes
			}
		}
	}
	return p.writtenSet[r]
}

// checkHistory checks a write, or the use of a depth target, against what came before.
func (ps *pass) checkHistory(a *access, h *history) {
	s, r := ps.site.on(a.Resource), a.Resource
	switch multisampled := a.Plane == Samples; {
	case a.clear != nil || !a.writes:
	case multisampled && h.plain != nil:
		s.fail("it is multisampled and would lose what the pass %q wrote to %q: make both multisampled, or have it clear the target", h.plain.Name, r.Name)
	case multisampled && h.multisampled == nil && (r.Preserve || r.Life == Imported && !clearsFirst(r)):
		s.fail("it is multisampled and would lose the contents of %q: have it clear the target", r.Name)
	case !multisampled && h.multisampled != nil && !a.replaces && !s.has(a.image.info.Resolve):
		s.fail("the multisampled pass %q wrote %q, and %s cannot be resolved: make both multisampled, or have it clear the target", h.multisampled.Name, r.Name, r.Format)
	}
	if a.writes {
		if h.plain, h.multisampled = ps, nil; a.Plane == Samples {
			h.plain, h.multisampled = nil, ps
		}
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
			h.depthWriters = append(h.depthWriters, depthWriter{ps, p})
		}
	}
}

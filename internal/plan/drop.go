package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// drop walks the passes backwards, marking the subresources whose contents are
// still needed. It decides which passes run and which writes are stored.
func (p *planner) drop() {
	for _, im := range p.order {
		if im.life == Transient {
			im.set(im.whole(), empty)
		} else {
			im.set(im.whole(), written)
		}
	}
	for i, ps := range slices.Backward(p.passes) {
		if ps.Off && ps.StandsIn {
			continue
		}
		if ps.Off {
			p.plan.Dropped = append(p.plan.Dropped, Dropped{Name: ps.Name, Why: "it is switched off", Pass: i})
			continue
		}
		ps.runs = ps.pinned()
		for _, a := range ps.accesses {
			a.needed = a.image.hasMark(a.Range, written)
			ps.runs = ps.runs || a.writes && a.needed
		}
		if ps.runs {
			ps.markNeeds()
		} else {
			p.plan.Dropped = append(p.plan.Dropped, Dropped{Name: ps.Name, Why: ps.whyDropped(), Pass: i})
		}
		ps.noteUnfinished()
	}
	slices.Reverse(p.plan.Dropped)
}

// noteUnfinished notes the buffers that the pass is the last to write, if it is dropped. Later passes come first.
func (ps *pass) noteUnfinished() {
	for _, a := range ps.accesses {
		if im := a.image; im.Buffer && a.writes && !im.hasLastWriter {
			im.hasLastWriter = true
			if !ps.runs {
				im.unfinishedBy = new(ps.Name)
			}
		}
	}
}

// pinned reports whether a pass runs even if nothing in the graph needs it.
func (ps *pass) pinned() bool {
	if ps.Keep || slices.ContainsFunc(ps.accesses, func(a *access) bool { return a.writes && a.Resource.Life == Imported }) {
		return true
	}
	return ps.Custom && ps.mayWriteBindings() // a draw function can put a resource of the device in any writable binding
}

// mayWriteBindings reports whether a shader of the pass, or of a variant that its function asks for, can write through a binding.
func (ps *pass) mayWriteBindings() bool {
	for b := range ps.bindings() {
		if b.Writes() {
			return true
		}
	}
	return ps.Custom && slices.ContainsFunc(ps.Pipelines, Pipeline.hasWritingVariant)
}

// hasWritingVariant reports whether some choice of features could have a pipeline write through a binding.
func (p Pipeline) hasWritingVariant() bool {
	return p.hasChoices() && slices.ContainsFunc(p.Groups, func(g *desc.GroupLayout) bool {
		return g != nil && slices.ContainsFunc(g.Bindings, func(b desc.Binding) bool { return b.Writes() })
	})
}

// markNeeds marks what must hold its contents when the pass begins.
func (ps *pass) markNeeds() {
	ps.accesses = slices.DeleteFunc(ps.accesses, func(a *access) bool { return a.role == Resolve && !a.needed })
	for _, a := range ps.accesses {
		if a.role == Color && !a.needed && !ps.resolves(a.location) {
			a.replaces = true // nothing will look
		}
		if a.replaces {
			a.image.set(a.Range, empty)
		}
	}
	for _, a := range ps.accesses {
		if !a.replaces {
			a.image.set(a.Range, written)
		}
	}
}

func (ps *pass) resolves(location int) bool {
	return slices.ContainsFunc(ps.accesses, func(a *access) bool { return a.role == Resolve && a.location == location })
}

func (ps *pass) whyDropped() string {
	var names []string
	for _, a := range ps.accesses {
		if name := fmt.Sprintf("%q", a.Resource.Label()); a.writes && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if names == nil {
		return "it writes nothing"
	}
	return "nothing reads what it writes to " + strings.Join(names, " or ")
}

package plan

import (
	"cmp"
	"slices"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// ThroughName returns the name of a pass that stands in for another.
func ThroughName(original string) string { return original + " (passed through)" }

// ThroughPass returns the pass that gives one view the contents of another, in place of a pass
// that is switched off. It follows that in the graph, and is switched on whenever that is off.
func ThroughPass(original string, to, from View) Pass {
	for _, v := range []*View{&to, &from} {
		if v.isSet() && !v.Resource.Buffer {
			v.Mips = cmp.Or(v.Mips, 1) // a pass writes one level
		}
	}
	p := CopyPass(ThroughName(original), to, from)
	if to.isSet() && from.isSet() && takesDraw(to, from) {
		p = showPass(p.Name, to, from)
	}
	p.StandsIn = true
	return p
}

// takesDraw reports whether two views may differ in a way that a draw, and no copy, can bridge.
func takesDraw(to, from View) bool {
	a, b := to.Resource, from.Resource
	info := format.Of(a.Format)
	if info == nil || b.Buffer || to.Rect.IsSet() || from.Rect.IsSet() || info.Sample != desc.Float || info.Render == format.Never {
		return false
	}
	// Any target can be resized, so one format is no reason to copy, unless drawing to it takes a feature.
	return cmp.Or(to.Dimension, a.Dimension, desc.D2) == desc.D2 && (a.Format != b.Format || info.Render == "")
}

// original returns the pass that this one stands in for.
func (ps *pass) original() *pass {
	at := ps.site.pass - 1
	for ps.site.passes[at].StandsIn {
		at--
	}
	return ps.site.passes[at]
}

// checkStandIn refuses a stand-in that writes what its original does not.
func (ps *pass) checkStandIn() {
	if !ps.StandsIn || ps.original().faulty {
		return
	}
	for _, a := range ps.accesses {
		writesIt := func(b *access) bool {
			return (b.writes || b.Resource.Buffer) && b.Resource == a.Resource && b.Overlaps(a.Range)
		}
		if original := ps.original(); a.writes && !slices.ContainsFunc(original.accesses, writesIt) {
			ps.site.on(a.Resource).fail("the pass %q does not write %s, so it cannot pass anything through to that", original.Name, a.image.describe(a.Range))
		}
	}
}

package frame

import (
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
)

// namesOf returns what messages call each of a frame's passes. Those of one name gain a number and the line that added them.
func namesOf(passes []*record.Live) []string {
	type namesakes struct{ all, named int }
	counts := map[string]namesakes{}
	for _, p := range passes {
		if !p.StandsIn {
			counts[p.GivenName()] = namesakes{all: counts[p.GivenName()].all + 1}
		}
	}
	names := make([]string, len(passes))
	var original string // the name of the latest pass that is no stand-in
	for i, p := range passes {
		if p.StandsIn {
			names[i] = plan.ThroughName(original)
			continue
		}
		original = p.GivenName()
		if c := counts[original]; c.all > 1 {
			c.named++
			counts[original] = c
			original = plan.NumberedName(original, c.named, p.Declared.AddedBy.Line())
		}
		names[i] = original
	}
	return names
}

// applyNames gives the passes their names in this fitting. Fittings share passes, but may number them differently.
func (f *fitting) applyNames() {
	for i, p := range f.passes {
		p.Name = f.names[i]
	}
}

package lower

import (
	"fmt"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// immediateSlot returns the slot of the uniform that stands for a module's
// immediate data. It is the last that every device has, unless a resource has taken that. So it
// is out of the way of the author's groups, and stages from different files agree on it.
func immediateSlot(info *check.Info) desc.Slot {
	slot := desc.Slot{Group: 3, Binding: 999}
	taken := map[int]bool{desc.PaddingBinding: true} // the grid's binding is in group 0
	for _, o := range info.Globals {
		if o.IsResource() && o.Group == int64(slot.Group) {
			taken[int(o.Binding)] = true
		}
	}
	for taken[slot.Binding] && slot.Binding > 0 {
		slot.Binding--
	}
	return slot
}

// immediates moves immediate data to a uniform buffer, where the runtime gives it a value
// for each draw. Few drivers have the language feature immediate_address_space.
// As an entry point uses at most one such variable, they can all share a slot.
func immediates(m *module) {
	if !m.needs("immediate_address_space") {
		return
	}
	m.Immediate = immediateSlot(m.info)
	for _, o := range m.info.Globals {
		if o.Kind == check.Var && o.Space == types.Immediate {
			m.prefix(span(o.Decl).Start, fmt.Sprintf("@group(%d) @binding(%d) ", m.Immediate.Group, m.Immediate.Binding))
		}
	}
	for id := range each[*syntax.Ident](m) {
		if o := m.facts(id).Object; o != nil && o.Decl == nil && m.name(id.Name) == "immediate" {
			m.replace(id.Span, "uniform")
		}
	}
}

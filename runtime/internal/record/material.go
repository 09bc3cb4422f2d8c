package record

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/bindgroup"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Material is the resources of a bind group.
type Material struct {
	Name string // for messages, if the user gave one

	id       store.ID
	layout   *desc.GroupLayout
	bindings []Binding // one for each of the layout's
	// suits is the latest layout that the planner's checks of each binding have passed for.
	suits atomic.Pointer[pipeline.Layout]
}

// NewMaterial returns a group of a layout, with the resources of its bindings that are not dynamic.
// Those that are left out have no buffer or texture, and default samplers.
func NewMaterial(layout *desc.GroupLayout, resources ...Binding) *Material {
	layout = cmp.Or(layout, pipeline.EmptyLayout)
	m := &Material{id: store.NewID(), layout: layout, bindings: make([]Binding, len(layout.Bindings))}
	for i := range layout.Bindings {
		if b := &layout.Bindings[i]; b.Dynamic || len(resources) == 0 {
			m.bindings[i].Sampler = bindgroup.DefaultFor(b)
		} else {
			m.bindings[i], resources = resources[0], resources[1:]
			if o := m.bindings[i].Object; o != nil {
				o.NoteBinding(b)
			}
		}
	}
	return m
}

// isBlank reports whether the group takes buffers or textures, and has none.
func (m *Material) isBlank() bool {
	return plan.TakesResources(m.layout) && !slices.ContainsFunc(m.bindings, func(b Binding) bool { return b.Object != nil })
}

// merge joins what a vertex stage and a fragment stage bind in one group.
func merge(a, b *Material, group int) (*Material, error) {
	if a == nil || b == nil {
		return cmp.Or(a, b), nil
	}
	layout := &desc.GroupLayout{Name: a.layout.Name + " and " + b.layout.Name, Bindings: slices.Clone(a.layout.Bindings)}
	merged := &Material{id: store.NewID(), layout: layout, bindings: slices.Clone(a.bindings)}
	for i, added := range b.layout.Bindings {
		at, found := slices.BinarySearchFunc(layout.Bindings, added.Number, func(b desc.Binding, n int) int { return b.Number - n })
		if !found {
			layout.Bindings = slices.Insert(layout.Bindings, at, added)
			merged.bindings = slices.Insert(merged.bindings, at, b.bindings[i])
			continue
		}
		held, mine, theirs := &layout.Bindings[at], &merged.bindings[at], b.bindings[i]
		if mine.isDefault() {
			*mine = theirs
		}
		if held.Type == added.Type && held.Dynamic != added.Dynamic {
			return a, fmt.Errorf("%v: %q and %q (%v) are both binding %d of group %d, but only one is //wgslgen:dynamic: mark both", added.At, added.Name, held.Name, held.At, added.Number, group)
		}
		if !plan.MergeBinding(held, added) {
			return a, fmt.Errorf("%v: %q and %q (%v) are both binding %d of group %d, but of different types: give one another number", added.At, added.Name, held.Name, held.At, added.Number, group)
		}
		if !theirs.isDefault() && !theirs.same(mine) {
			return a, fmt.Errorf("%v: the two stages were given different resources for binding %d of group %d: give both the same, or give one another number", added.At, added.Number, group)
		}
	}
	if a.layout == b.layout {
		merged.layout = a.layout
	}
	return merged, nil
}

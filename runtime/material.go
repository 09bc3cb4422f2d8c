package runtime

import (
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// Group is a generated struct of the resources in a bind group.
type Group interface {
	// Bindings returns the layout, and a resource for each of its bindings that is not dynamic.
	Bindings() (*desc.GroupLayout, []Resource)
}

// Material is a group that is ready to be set between draws. It needs no Close.
type Material[G Group] struct{ sealedMaterial }

type sealedMaterial = sealed.Box[*record.Material]

// NewMaterial prepares a group. Make each once, and keep it.
func NewMaterial[G Group](group G) Material[G] { return Material[G]{sealed.New(materialOf(group))} }

// Named gives the material a name for messages, and returns it. Call it before the material is used.
func (m Material[G]) Named(name string) Material[G] {
	if inner := sealed.Open(m.sealedMaterial); inner != nil {
		inner.Name = name
	}
	return m
}

func materialOf(g Group) *record.Material {
	if isNil(g) {
		return nil
	}
	layout, resources := g.Bindings()
	bindings := make([]record.Binding, len(resources))
	for i, r := range resources {
		bindings[i] = bindingOf(r)
	}
	return record.NewMaterial(layout, bindings...)
}

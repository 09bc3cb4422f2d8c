package reflect

import (
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// withImmediatesBound returns a description in which each immediate is also
// what lowering makes of it: a dynamic uniform, in a slot that they all share.
func (m *Module) withImmediatesBound(slot desc.Slot) *Module {
	if len(m.Immediates) == 0 {
		return m
	}
	bound, uniforms := *m, map[*Immediate]*Binding{}
	bound.Bindings, bound.EntryPoints = slices.Clone(m.Bindings), slices.Clone(m.EntryPoints)
	for _, v := range m.Immediates {
		uniforms[v] = &Binding{Decl: v.Decl, Group: slot.Group, Binding: slot.Binding, Space: Uniform, Access: Read, Type: v.Type, MinSize: v.Type.Size}
		uniforms[v].Directives = slices.Concat(v.Directives, []*Directive{{Name: "dynamic", Pos: v.Pos}})
		bound.Bindings = append(bound.Bindings, uniforms[v])
	}
	for i, e := range m.EntryPoints {
		if e.Immediate != nil {
			bound.EntryPoints[i] = new(*e)
			bound.EntryPoints[i].Bindings = slices.Concat(e.Bindings, []*Binding{uniforms[e.Immediate]})
		}
	}
	return &bound
}

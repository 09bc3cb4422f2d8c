package lower

import (
	"fmt"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// exactLengths writes the form desc.ExactLengths. WebGPU binds whole words, and at least
// one element, so an array can seem longer than it is. The last word of an array of f16 can
// also hold an element that is not the array's, so indices that may write are kept off that.
func exactLengths(m *module) {
	tables := map[int64]string{} // by group
	padding := func(array *check.Object) string {
		if tables[array.Group] == "" {
			tables[array.Group] = m.fresh("padding")
			m.declare(array.Decl, fmt.Sprintf("@group(%d) @binding(%d) var<uniform> %s: array<vec4u, %d>;",
				array.Group, desc.PaddingBinding, tables[array.Group], desc.PaddingLength/4))
		}
		return fmt.Sprintf("%s[%d].%c", tables[array.Group], array.Binding%desc.PaddingLength/4, "xyzw"[array.Binding%4])
	}
	for call := range each[*syntax.Call](m) {
		if m.builtinName(call) != "arrayLength" {
			continue
		}
		if array := m.storageRoot(call.Args[0]); array != nil {
			m.replace(call.Callee.Span, "(arrayLength")
			m.replace(m.previous(call.Span.End, ")"), ") - "+padding(array)+")")
		}
	}
	for e := range each[*syntax.Index](m) {
		t := m.storeType(e.X)
		if t.Kind != types.Array || !t.Is(types.RuntimeSized) || t.Elem.Size%4 == 0 || t.Elem.Align%4 == 0 {
			continue
		}
		if array := m.storageRoot(e.X); array != nil && array.Access != types.Read {
			m.replace(m.next(span(e.X).End, "["), "[min(u32(")
			m.replace(m.previous(e.Span.End, "]"), fmt.Sprintf("), arrayLength(&%s) - %s - 1u)]", m.tailOf(array), padding(array)))
		}
	}
}

// storageRoot returns the binding whose array an expression refers or points to, or nil if
// that is a view of a buffer or comes through a parameter.
func (m *module) storageRoot(e syntax.Expr) *check.Object {
	if o := m.root(e); o != nil && o.Kind == check.Var && o.Type.Kind != types.Buffer {
		return o
	}
	return nil
}

// tailOf returns the expression for the runtime-sized array that a binding is or ends in.
func (m *module) tailOf(binding *check.Object) string {
	if members := binding.Type.Members; binding.Type.Kind == types.Struct {
		return m.name(binding.Name) + "." + members[len(members)-1].Name
	}
	return m.name(binding.Name)
}

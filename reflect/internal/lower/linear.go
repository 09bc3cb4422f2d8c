package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

func isLinearIndex(builtin string) bool {
	return builtin == "global_invocation_index" || builtin == "workgroup_index"
}

// linearIndices works out global_invocation_index and workgroup_index from the IDs, for
// drivers that lack the language feature linear_indexing.
func linearIndices(m *module) {
	if !m.needs("linear_indexing") {
		return
	}
	for a := range each[*syntax.Attr](m) {
		if a.Kind == syntax.AttrBuiltin && isLinearIndex(m.name(a.Names[0])) {
			m.replace(a.Span, "")
		}
	}
	for _, f := range m.info.Funcs {
		if entry := f.Function.Entry; entry != nil && slices.ContainsFunc(entry.Inputs, func(in check.Varying) bool { return isLinearIndex(in.Builtin) }) {
			m.deriveInputs(f)
		}
	}
}

// deriveInputs gives a compute shader a parameter for each built-in value, and makes the parameters that it had from those.
func (m *module) deriveInputs(f *check.Object) {
	var params []string
	names := map[string]string{}
	input := func(builtin string, t *types.Type) string {
		if names[builtin] == "" {
			names[builtin] = m.fresh(builtin)
			params = append(params, fmt.Sprintf("@builtin(%s) %s: %s", builtin, names[builtin], t))
		}
		return names[builtin]
	}
	decl, entry, id := f.Decl.(*syntax.Func), f.Function.Entry, types.Vec(types.U32, 3)
	values := map[*check.Object][]string{}
	for _, in := range entry.Inputs {
		var value string
		switch in.Builtin {
		case "workgroup_index":
			value = fmt.Sprintf("%s.x + %s.x * (%[1]s.y + %[2]s.y * %[1]s.z)", input("workgroup_id", id), input("num_workgroups", id))
		case "global_invocation_index":
			value = fmt.Sprintf("%s.x + %s.x * %s * (%[1]s.y + %[2]s.y * %[4]s * %[1]s.z)",
				input("global_invocation_id", id), input("num_workgroups", id), m.workgroupSide(entry, 0), m.workgroupSide(entry, 1))
		default:
			value = input(in.Builtin, in.Type)
		}
		values[in.Param] = append(values[in.Param], value)
	}
	var lets string
	for _, p := range f.Function.Params {
		value := strings.Join(values[p], ", ")
		if p.Type.Kind == types.Struct {
			value = p.Type.Name + "(" + value + ")"
		}
		lets += fmt.Sprintf(" let %s = %s;", m.name(p.Name), value)
	}
	m.replace(between(decl.Params[0].Span.Start, decl.Params[len(decl.Params)-1].Span.End), strings.Join(params, ", "))
	m.suffix(m.opening(decl.Body), lets)
}

func (m *module) workgroupSide(entry *check.EntryPoint, axis int) string {
	if side := entry.WorkgroupSize[axis]; side.Value == 0 {
		return "u32(" + m.textOf(side.Span) + ")"
	}
	return fmt.Sprintf("%du", entry.WorkgroupSize[axis].Value)
}

// opening returns the offset after a block's opening brace.
func (m *module) opening(b *syntax.Block) int32 { return m.next(b.Span.Start, "{").End }

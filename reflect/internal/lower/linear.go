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
	id := types.Vec(types.U32, 3)
	for _, f := range m.entryPoints() {
		entry := f.Function.Entry
		m.deriveInputs(f, isLinearIndex, func(builtin string, input inputNamer) string {
			if builtin == "workgroup_index" {
				return fmt.Sprintf("%s.x + %s.x * (%[1]s.y + %[2]s.y * %[1]s.z)", input("workgroup_id", id), input("num_workgroups", id))
			}
			return fmt.Sprintf("%s.x + %s.x * %s * (%[1]s.y + %[2]s.y * %[4]s * %[1]s.z)",
				input("global_invocation_id", id), input("num_workgroups", id), m.workgroupSide(entry, 0), m.workgroupSide(entry, 1))
		})
	}
}

// An inputNamer returns the name of the parameter that has a built-in value.
type inputNamer func(builtin string, t *types.Type) string

// deriveInputs has a compute shader work out some of its built-in values, if it takes any of them.
// It then gets a parameter for each of the others, and makes the parameters that it had from all those.
func (m *module) deriveInputs(f *check.Object, derived func(builtin string) bool, derive func(builtin string, input inputNamer) string) {
	decl, entry := f.Decl.(*syntax.Func), f.Function.Entry
	if !slices.ContainsFunc(entry.Inputs, func(in check.Varying) bool { return derived(in.Builtin) }) {
		return
	}
	var params []string
	names := map[string]string{}
	input := func(builtin string, t *types.Type) string {
		if names[builtin] == "" {
			names[builtin] = m.fresh(builtin)
			params = append(params, fmt.Sprintf("@builtin(%s) %s: %s", builtin, names[builtin], t))
		}
		return names[builtin]
	}
	lets := m.parameterLets(f, func(in check.Varying) string {
		if derived(in.Builtin) {
			return derive(in.Builtin, input)
		}
		return input(in.Builtin, in.Type)
	})
	m.replace(between(decl.Params[0].Span.Start, m.next(decl.Params[len(decl.Params)-1].Span.End, ")").Start), strings.Join(params, ", "))
	m.suffix(m.bodyStart(f), lets)
}

func (m *module) workgroupSide(entry *check.EntryPoint, axis int) string {
	if side := entry.WorkgroupSize[axis]; side.Value == 0 {
		return "u32(" + m.textOf(side.Span) + ")"
	}
	return fmt.Sprintf("%du", entry.WorkgroupSize[axis].Value)
}

package lower

import (
	"fmt"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// splitGrid writes the form desc.SplitGrid. A device takes some 65,535 workgroups along an axis, so
// more are dispatched in parts. The body of each entry point goes into a block, in which its parameters
// have the values that one dispatch would give them. Linear indices have already been derived from those.
func splitGrid(m *module) {
	grid := ""
	for _, f := range m.entryPoints() {
		if f.Function.Entry.Stage != check.Compute {
			continue
		}
		if grid == "" {
			grid = m.fresh("grid")
			m.declare(f.Decl, fmt.Sprintf("@group(0) @binding(%d) var<uniform> %s: array<vec3u, 2>;", desc.GridBinding, grid))
		}
		if lets := m.parametersInGrid(f, grid); lets != "" {
			m.suffix(m.bodyStart(f), " {"+lets)
			m.replace(m.previous(f.Decl.(*syntax.Func).Body.Span.End, "}"), "}}")
		}
	}
}

// parametersInGrid returns the statements that hide an entry point's parameters by their values in the whole grid.
func (m *module) parametersInGrid(f *check.Object, grid string) string {
	entry := f.Function.Entry
	return m.parameterLets(f, func(in check.Varying) string {
		switch in.Builtin {
		case "global_invocation_id":
			return fmt.Sprintf("%s + %s[0] * vec3(%s, %s, %s)", m.inputText(in), grid, m.workgroupSide(entry, 0), m.workgroupSide(entry, 1), m.workgroupSide(entry, 2))
		case "workgroup_id":
			return m.inputText(in) + " + " + grid + "[0]"
		case "num_workgroups":
			return grid + "[1]"
		}
		return m.inputText(in)
	})
}

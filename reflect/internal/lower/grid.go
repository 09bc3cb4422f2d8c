package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// foldedGrid writes the form desc.FoldedGrid. A device takes some 65,535 workgroups along an axis, so more are dispatched in
// another shape. Its spare workgroups return at once. The body of each entry point goes into a block, in which its
// parameters have the values that the intended grid would give them. Linear indices have already been derived from those.
func foldedGrid(m *module) {
	var grid, own, intended string
	for _, f := range m.entryPoints() {
		if f.Function.Entry.Stage != check.Compute {
			continue
		}
		if grid == "" {
			grid, own, intended = m.fresh("grid"), m.fresh("folded"), m.fresh("workgroup")
			m.declare(f.Decl, fmt.Sprintf("@group(0) @binding(%d) var<uniform> %s: array<vec3u, 2>;", desc.GridBinding, grid))
		}
		unfold := m.helper(f.Decl, "unfold", fmt.Sprintf("($id: vec3u) -> vec3u { let $a = %s[0]; let $b = %[1]s[1]; if all($a == $b) { return $id; } "+
			"let $i = $id.x + $a.x * ($id.y + $a.y * $id.z); return vec3($i %% $b.x, $i / $b.x %% $b.y, $i / $b.x / $b.y); }", grid))
		m.suffix(m.bodyStart(f), fmt.Sprintf(" let %s = %s(%s); if %[1]s.z >= %[4]s[1].z { return; } {%s",
			intended, unfold, m.uniformWorkgroupID(f, own), grid, m.parametersInGrid(f, grid, intended)))
		m.replace(m.previous(f.Decl.(*syntax.Func).Body.Span.End, "}"), "}}")
	}
}

// uniformWorkgroupID returns an expression for workgroup_id that may decide whether a barrier is reached. A struct is only as
// uniform as all of its members, so one that has it beside others gives it up to a parameter of its own, which gets a name.
func (m *module) uniformWorkgroupID(f *check.Object, name string) string {
	inputs := f.Function.Entry.Inputs
	at := slices.IndexFunc(inputs, func(in check.Varying) bool { return in.Builtin == "workgroup_id" })
	if at < 0 || inputs[at].Struct == nil || len(inputs[at].Struct.Type.Members) == 1 {
		return m.builtinInput(f, "workgroup_id", "vec3u", func() string { return name })
	}
	in, rest := inputs[at], m.fresh("Inputs")
	var members []string
	for i, member := range in.Struct.Decl.(*syntax.Struct).Members {
		if i != in.Member {
			members = append(members, m.text(member))
		}
	}
	m.declare(f.Decl, fmt.Sprintf("struct %s { %s }", rest, strings.Join(members, ", ")))
	m.replace(f.Decl.(*syntax.Func).Params[slices.Index(f.Function.Params, in.Param)].Type.Span, rest)
	m.addParam(f, fmt.Sprintf("@builtin(workgroup_id) %s: vec3u", name))
	return name
}

// parametersInGrid returns the statements that hide an entry point's parameters by their values in the intended grid.
func (m *module) parametersInGrid(f *check.Object, grid, workgroup string) string {
	entry := f.Function.Entry
	return m.parameterLets(f, func(in check.Varying) string {
		switch in.Builtin {
		case "global_invocation_id":
			size := fmt.Sprintf("vec3(%s, %s, %s)", m.workgroupSide(entry, 0), m.workgroupSide(entry, 1), m.workgroupSide(entry, 2))
			return fmt.Sprintf("%s %% %s + %s * %[2]s", m.inputText(in), size, workgroup)
		case "workgroup_id":
			return workgroup
		case "num_workgroups":
			return grid + "[1]"
		}
		return m.inputText(in)
	})
}

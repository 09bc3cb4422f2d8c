package lower

import (
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// nagaEnables drops the enable of extensions that naga refuses by name, and has without one.
func nagaEnables(m *module) {
	m.respellEnables(func(extension string) string {
		if extension == "subgroups" || extension == "primitive_index" {
			return ""
		}
		return extension
	})
}

// nagaSubgroups respells what naga's subgroups lack: subgroupElect, and an invocation's ID as an i32.
func nagaSubgroups(m *module) {
	if !m.needs("subgroups") {
		return
	}
	for call := range each[*syntax.Call](m) {
		switch m.builtinName(call) {
		case "subgroupElect": // the active invocation with the lowest ID has none before it
			m.replace(call.Span, "(subgroupExclusiveAdd(1u) == 0u)")
		case "subgroupBroadcast", "quadBroadcast", "subgroupShuffle", "subgroupShuffleUp", "subgroupShuffleDown", "subgroupShuffleXor":
			if id := call.Args[1]; m.facts(id).Type.Kind != types.U32 {
				m.wrap(id, "u32(", ")")
			}
		}
	}
}

// subgroupIDs works out subgroup_invocation_id and subgroup_id, which naga refuses in a workgroup of more than one dimension.
// When a compute shader starts, an invocation's ID is the number of those before it. Subgroups take their IDs from a counter.
func subgroupIDs(m *module) {
	isID := func(builtin string) bool { return builtin == "subgroup_invocation_id" || builtin == "subgroup_id" }
	counted := false
	for _, f := range m.entryPoints() {
		if entry := f.Function.Entry; entry.Stage != check.Compute || entry.WorkgroupSize[1].Value == 1 && entry.WorkgroupSize[2].Value == 1 {
			continue
		}
		m.deriveInputs(f, isID, func(builtin string, _ inputNamer) string {
			if builtin == "subgroup_invocation_id" {
				return "subgroupExclusiveAdd(1u)"
			}
			counted = true
			counter := m.fresh("subgroups")
			m.declare(f.Decl, "var<workgroup> "+counter+": atomic<u32>;")
			// Without the barrier, SwiftShader gives every subgroup the ID 0.
			body := "workgroupBarrier(); return subgroupBroadcastFirst(atomicAdd(&" + counter + ", u32(subgroupElect())));"
			return m.helper(f.Decl, "subgroup_id", "() -> u32 { "+body+" }") + "()"
		})
	}
	if counted { // the analysis knows that subgroup_id is the same all over a subgroup, but not that this is
		m.switchOff("subgroup_uniformity")
	}
}

// switchOff has drivers skip a rule of uniformity, which the module kept as it was written.
func (m *module) switchOff(rule string) {
	isRule := func(f *syntax.Filter) bool { return f != nil && f.Subrule.Symbol == 0 && m.name(f.Rule) == rule }
	for _, d := range m.file.Directives {
		if isRule(d.Filter) {
			m.replace(d.Span, "")
		}
	}
	for a := range each[*syntax.Attr](m) {
		if isRule(a.Filter) {
			m.replace(a.Span, "")
		}
	}
	m.prefix(span(m.file.Decls[0]).Start, "diagnostic(off, "+rule+"); ")
}

package lower

import (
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

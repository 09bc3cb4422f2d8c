package lower

import (
	"strconv"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// nagaGroups is the most bind groups that wgpu-native has on any device.
const nagaGroups = 8

// farGroups moves a resource whose group no device has to a slot that no other takes.
// wgpu-native would refuse the whole module, where WebGPU refuses only the pipelines that use it.
func farGroups(m *module) {
	const firstBinding = 1 << 20
	for _, o := range m.info.Globals {
		if !o.IsResource() || o.Group < nagaGroups {
			continue
		}
		for _, a := range o.Decl.(*syntax.Var).Attrs {
			if a.Kind == syntax.AttrGroup {
				m.replace(span(a.Args[0]), "0")
			} else {
				m.replace(span(a.Args[0]), strconv.Itoa(firstBinding+int(o.Index)))
			}
		}
	}
}

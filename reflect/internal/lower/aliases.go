package lower

import (
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// expandAliases writes out an alias of an array, and one that stands in a template list. To naga an alias is
// a type of its own there, so array<Meters, 2> is not array<f32, 2>. In an atomic or a texture it takes none.
func expandAliases(m *module) {
	for id := range each[*syntax.Ident](m) {
		o := m.facts(id).Object
		if o == nil {
			continue
		}
		_, isAlias := o.Decl.(*syntax.Alias)
		_, inTemplate := m.parent(id).(*syntax.Ident)
		if isAlias && (inTemplate || o.Type.Kind == types.Array) && o.Type.Kind != types.Struct && !o.Type.Is(types.OverrideSized) {
			m.replace(id.Span, typeName(o.Type))
		}
	}
}

package lower

import (
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// expandAliases writes out the aliases of all but structs, in a module where naga could take one for a type of its own.
// It does so within other types: array<Meters, 2> is not array<f32, 2>. In an atomic or a texture it takes none.
func expandAliases(m *module) {
	var uses []*syntax.Ident
	nested := false // a type may be made from an alias, or from a value that has one for its type
	for id := range each[*syntax.Ident](m) {
		o := m.facts(id).Object
		if o == nil {
			continue
		}
		if _, isAlias := o.Decl.(*syntax.Alias); isAlias && o.Type.Kind != types.Struct && !o.Type.Is(types.OverrideSized) {
			_, inTemplate := m.parent(id).(*syntax.Ident)
			uses, nested = append(uses, id), nested || inTemplate || o.Type.Kind == types.Array
		} else if o.Decl == nil && (m.name(id.Name) == "ptr" || m.name(id.Name) == "array" && id.Template() == nil) {
			nested = true
		}
	}
	if nested {
		for _, id := range uses {
			m.replace(id.Span, typeName(m.facts(id).Object.Type))
		}
	}
}

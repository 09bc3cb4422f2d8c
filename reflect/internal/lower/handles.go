package lower

import (
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// handleLets names a texture or a sampler itself wherever a let stands for it, for
// drivers that lack the language feature texture_and_sampler_let.
func handleLets(m *module) {
	if !m.needs("texture_and_sampler_let") {
		return
	}
	params := map[*check.Object]string{} // those that a let stands for get a name that nothing hides
	for v := range each[*syntax.Var](m) {
		if v.Keyword != syntax.KwLet || !m.facts(v.Init).Type.IsHandle() {
			continue
		}
		m.replace(between(v.Span.Start, span(v.Init).Start), "_ = ") // still a use of the resource
		if root := m.root(v.Init); root.Kind == check.Param && params[root] == "" {
			params[root] = m.fresh(m.name(root.Name))
			m.replace(root.Name.Span, params[root])
		}
	}
	for id := range each[*syntax.Ident](m) {
		o := m.facts(id).Object
		if o == nil || o.Kind != check.Let && o.Kind != check.Param || !o.Type.IsHandle() {
			continue
		}
		if root := m.root(id); params[root] != "" {
			m.replace(id.Span, params[root])
		} else if root != o {
			m.replace(id.Span, m.name(root.Name))
		}
	}
}

// externalTextures writes texture_external as texture_2d<f32>, which is what the runtime
// binds to one. wgpu-native has no external textures.
func externalTextures(m *module) {
	isExternal := func(t *types.Type) bool {
		return t != nil && t.Kind == types.Texture && types.Textures[t.Texture].Class == types.ExternalTexture
	}
	for _, node := range m.nodes {
		switch n := node.(type) {
		case *syntax.Ident:
			if o := m.facts(n).Object; o != nil && o.Decl == nil && isExternal(o.Type) {
				m.replace(n.Span, "texture_2d<f32>")
			}
		case *syntax.Call:
			if m.builtinName(n) == "textureLoad" && isExternal(m.facts(n.Args[0]).Type) {
				m.suffix(span(n.Args[1]).End, ", 0")
			}
		}
	}
}

package lower

import (
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// nagaWords holds the words that are free in WGSL, and that naga refuses as names or has a meaning of its own for.
var nagaWords = setOf(`CompileShader ComputeShader DomainShader GeometryShader Hullshader
	binding_array bitcast handle i64 u64 f64 inout signed push_constant
	texture_1d_array texture_multisampled_2d_array texture_storage_1d_array
	RayDesc RayIntersection acceleration_structure ray_query vertex_return`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func isNagaWord(name string) bool {
	return nagaWords[name] || strings.HasPrefix(name, "RAY_FLAG_") || strings.HasPrefix(name, "RAY_QUERY_INTERSECTION_")
}

// reservedNames renames what naga would refuse or take for something else: its own words,
// WGSL's types, which it knows by their spelling whatever is in scope, and a declaration
// in a continuing block that hides one of the loop's body, as it gives the two one scope.
//
// An override, entry point or resource that hides any predeclared name is renamed too. Other
// declarations wait until a rewrite needs the name, but these must keep theirs when a shader is edited.
func reservedNames(m *module) {
	decls := map[syntax.Node]bool{}
	for _, n := range m.nodes {
		if name, ok := declaredName(n); ok && m.isReserved(name, n) {
			decls[n] = true
		}
	}
	for loop := range each[*syntax.Loop](m) {
		hiddenInContinuing(loop, decls)
	}
	m.rename(decls)
}

func (m *module) isReserved(name syntax.Name, decl syntax.Node) bool {
	hidden := check.Predeclared(name.Symbol)
	if hidden == nil {
		return isNagaWord(m.name(name))
	}
	return isNagaWord(m.name(name)) || hidden.IsType() && hidden.Type.Kind != types.Buffer || m.isInterface(decl)
}

func hiddenInContinuing(loop *syntax.Loop, decls map[syntax.Node]bool) {
	if loop.Continuing == nil {
		return
	}
	outer := map[syntax.Symbol]bool{}
	for _, s := range loop.Body.Stmts {
		if v, ok := s.(*syntax.Var); ok {
			outer[v.Name.Symbol] = true
		}
	}
	for _, s := range loop.Continuing.Stmts {
		if v, ok := s.(*syntax.Var); ok && outer[v.Name.Symbol] {
			decls[v] = true
		}
	}
}

func declaredName(n syntax.Node) (syntax.Name, bool) {
	name := syntax.NameOf(n)
	return name, name.Symbol != 0
}

func (m *module) isMember(n syntax.Node) bool {
	_, ok := m.parent(n).(*syntax.Struct)
	return ok
}

// isInterface reports whether a declaration is an override, a resource or an entry point.
func (m *module) isInterface(n syntax.Node) bool {
	switch n := n.(type) {
	case *syntax.Var:
		return n.Keyword == syntax.KwOverride || len(n.Attrs) > 0
	case *syntax.Func:
		return syntax.HasAttr(n.Attrs, syntax.AttrCompute) || syntax.HasAttr(n.Attrs, syntax.AttrVertex) || syntax.HasAttr(n.Attrs, syntax.AttrFragment)
	}
	return false
}

// hiders returns the declarations that hide a global or predeclared name which the pending edits
// mention. They are renamed, so that a rewrite can write such a name anywhere.
func (m *module) hiders() map[syntax.Node]bool {
	if len(m.edits) == 0 && len(m.appendix) == 0 {
		return nil
	}
	globals := make([]syntax.Node, m.file.NumSymbols())
	for _, o := range m.info.Globals {
		globals[o.Name.Symbol] = o.Decl
	}
	var mentioned map[string]bool
	decls := map[syntax.Node]bool{}
	for _, n := range m.nodes {
		name, ok := declaredName(n)
		if !ok || m.isMember(n) || check.Predeclared(name.Symbol) == nil && (globals[name.Symbol] == nil || globals[name.Symbol] == n) {
			continue
		}
		if mentioned == nil {
			mentioned = m.mentioned()
		}
		if mentioned[m.name(name)] {
			decls[n] = true
		}
	}
	return decls
}

// mentioned returns the words of the pending edits.
func (m *module) mentioned() map[string]bool {
	words := map[string]bool{}
	add := func(text string) {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) }) {
			words[word] = true
		}
	}
	for _, e := range m.edits {
		add(e.text)
	}
	for _, d := range m.appendix {
		add(d.text)
	}
	return words
}

// rename gives declarations fresh names. Members of one name must be renamed together.
func (m *module) rename(decls map[syntax.Node]bool) {
	m.renameFrom(decls, func(old string) string { return old })
}

// renameFrom is rename with other stems for the names.
func (m *module) renameFrom(decls map[syntax.Node]bool, stem func(old string) string) {
	if len(decls) == 0 {
		return
	}
	names, members := map[syntax.Node]string{}, map[syntax.Symbol]string{}
	for _, n := range m.nodes {
		if !decls[n] {
			continue
		}
		name, _ := declaredName(n)
		switch old := m.name(name); {
		case m.isMember(n):
			if members[name.Symbol] == "" {
				members[name.Symbol] = m.fresh(stem(old))
			}
			names[n] = members[name.Symbol]
		case m.parent(n) == nil:
			if m.Renamed == nil {
				m.Renamed = map[string]string{}
			}
			names[n] = m.fresh(stem(old))
			m.Renamed[old] = names[n]
		default:
			names[n] = m.fresh(stem(old))
		}
	}
	for _, node := range m.nodes {
		switch n := node.(type) {
		case *syntax.Ident:
			if o := m.facts(n).Object; o != nil && names[o.Decl] != "" {
				m.replace(n.Name.Span, names[o.Decl])
			}
		case *syntax.Selector:
			if members[n.Name.Symbol] != "" {
				m.replace(n.Name.Span, members[n.Name.Symbol])
			}
		default:
			if name, ok := declaredName(n); ok && names[n] != "" {
				m.replace(name.Span, names[n])
			}
		}
	}
}

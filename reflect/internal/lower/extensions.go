package lower

import (
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// needs reports whether the module uses, enables or requires an extension.
func (m *module) needs(extension string) bool {
	for feature, at := range m.info.Needs {
		if at.End != 0 && check.Features[feature].Extension == extension {
			return true
		}
	}
	return false
}

// respellEnables puts another name in place of each that an enable directive has, or none if that is empty.
func (m *module) respellEnables(respell func(extension string) string) {
	for _, d := range m.file.Directives {
		if d.Keyword != syntax.KwEnable {
			continue
		}
		var before, after []string
		for _, name := range d.Names {
			before = append(before, m.name(name))
			if kept := respell(m.name(name)); kept != "" {
				after = append(after, kept)
			}
		}
		if after == nil {
			m.replace(d.Span, "")
		} else if !slices.Equal(before, after) {
			m.replace(d.Span, "enable "+strings.Join(after, ", ")+";")
		}
	}
}

// idleExtensions drops the enable of an extension that few devices have, if the module makes no use of it.
func idleExtensions(m *module) {
	m.respellEnables(func(extension string) string {
		instead, rare := rareExtensions[extension]
		if !rare || slices.ContainsFunc(m.nodes, func(n syntax.Node) bool { return m.extensionOf(n) == extension }) {
			return extension
		}
		return instead
	})
}

// rareExtensions holds what else each of them enables.
var rareExtensions = map[string]string{
	"clip_distances": "", "primitive_index": "", "atomic_vec2u_min_max": "", "subgroup_size_control": "subgroups",
}

// extensionOf returns the name of the rare extension that a node needs, if it needs one.
func (m *module) extensionOf(node syntax.Node) string {
	switch n := node.(type) {
	case *syntax.Attr:
		switch n.Kind {
		case syntax.AttrSubgroupSize:
			return "subgroup_size_control"
		case syntax.AttrBuiltin:
			return m.name(n.Names[0]) // as each of these extensions is named
		}
	case *syntax.Ident:
		if m.name(n.Name) == "atomic" && len(n.Template()) > 0 && m.namesVector(n.Template()[0]) {
			return "atomic_vec2u_min_max"
		}
	}
	return ""
}

// namesVector reports whether the type within an atomic is a vector.
func (m *module) namesVector(e syntax.Expr) bool {
	o := m.facts(syntax.Unparen(e)).Object
	return o == nil || o.Type == nil || o.Type.Kind == types.Vector
}

// depthModes drops the second argument of @builtin(frag_depth, less), for drivers that lack
// the language feature fragment_depth. It is only a promise, which can make a depth test faster.
func depthModes(m *module) {
	for a := range each[*syntax.Attr](m) {
		if a.Kind == syntax.AttrBuiltin && len(a.Names) == 2 {
			m.replace(between(a.Names[0].Span.End, a.Names[1].Span.End), "")
		}
	}
}

package lower

import (
	"fmt"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// defaultSampling gives each @interpolate its sampling, since naga compares that between stages as it is written.
func defaultSampling(m *module) {
	for a := range each[*syntax.Attr](m) {
		switch {
		case a.Kind != syntax.AttrInterpolate || len(a.Names) > 1:
		case m.name(a.Names[0]) == "flat":
			m.suffix(a.Names[0].Span.End, ", first")
		default:
			m.suffix(a.Names[0].Span.End, ", center")
		}
	}
}

// innerAlignment puts an @align on each member whose type is aligned only through an @align
// inside it. naga overlooks the inner one, and would put the member at another offset than Go does.
func innerAlignment(m *module) {
	plain := plainAlignments{}
	for _, o := range m.info.Globals {
		decl, ok := o.Decl.(*syntax.Struct)
		if !ok {
			continue
		}
		for i, member := range o.Type.Members {
			if field := decl.Members[i]; member.Align != plain.of(member.Type) && !syntax.HasAttr(field.Attrs, syntax.AttrAlign) {
				m.prefix(field.Name.Span.Start, fmt.Sprintf("@align(%d) ", member.Align))
			}
		}
	}
}

// plainAlignments holds the alignments that structs would have with no @align.
type plainAlignments map[*types.Type]int64

func (p plainAlignments) of(t *types.Type) int64 {
	switch t.Kind {
	case types.Array:
		return p.of(t.Elem)
	case types.Struct:
		if p[t] == 0 {
			for _, member := range t.Members {
				p[t] = max(p[t], p.of(member.Type))
			}
		}
		return p[t]
	}
	return t.Align
}

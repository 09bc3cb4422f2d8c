package lower

import (
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// plainSpelling drops what means nothing and naga cannot parse: a requires directive, the comma that
// ends a template list or an attribute, parentheses around a type or an enumerant, and <function> after var.
// It parts two minus signs, which naga would take for a decrement.
func plainSpelling(m *module) {
	for _, d := range m.file.Directives {
		if d.Keyword == syntax.KwRequires {
			m.replace(d.Span, "")
		}
	}
	for _, node := range m.nodes {
		switch n := node.(type) {
		case *syntax.Ident:
			m.plainTemplate(n.Template(), n.Span.End)
		case *syntax.Unary:
			if n.Op == syntax.Minus && m.Source[n.Span.Start-1] == '-' {
				m.prefix(n.Span.Start, " ")
			}
		case *syntax.Attr:
			if m.Source[n.Span.End-1] == ')' {
				m.dropCommaBefore(n.Span.End - 1)
			}
		case *syntax.Var:
			if len(n.Template) > 0 && m.parent(n) != nil {
				m.replace(between(n.Span.Start, n.Name.Span.Start), "var ")
			} else {
				m.plainTemplate(n.Template, n.Name.Span.Start)
			}
		}
	}
}

// plainTemplate tidies a template list, whose > is the last one before an offset.
func (m *module) plainTemplate(list []syntax.Expr, end int32) {
	for _, e := range list {
		if inner := syntax.Unparen(e); inner != e && m.facts(inner).Type == nil {
			m.replace(span(e), m.text(inner))
		}
	}
	if len(list) > 0 && end > span(list[len(list)-1]).End+1 {
		m.dropCommaBefore(m.previous(end, ">").Start)
	}
}

func (m *module) dropCommaBefore(offset int32) {
	if before := strings.TrimSpace(m.bare()[:offset]); strings.HasSuffix(before, ",") {
		m.replace(m.previous(offset, ","), "")
	}
}

// noStatementFilters drops @diagnostic where naga cannot parse it. naga has no check that it would switch off.
func noStatementFilters(m *module) {
	for a := range each[*syntax.Attr](m) {
		if _, onFunction := m.parent(a).(*syntax.Func); a.Kind == syntax.AttrDiagnostic && !onFunction {
			m.replace(a.Span, "")
		}
	}
}

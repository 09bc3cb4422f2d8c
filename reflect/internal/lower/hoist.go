package lower

import (
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// hoist puts statements before one, which must then stay a single statement or
// be wrapped as a whole. They come before those that were hoisted there earlier.
//
// The head of a for loop has no room for them. That loop is then unfolded, and the rewrite runs again.
func (m *module) hoist(s syntax.Stmt, statements string) {
	if statements == "" || !m.hasRoom(s) {
		return
	}
	var attrs []*syntax.Attr
	switch s := s.(type) {
	case *syntax.If:
		attrs = s.Attrs
	case *syntax.Switch:
		attrs = s.Attrs
	}
	if len(attrs) == 0 {
		m.prefix(span(s).Start, statements+" ")
		return
	}
	m.prefix(attrs[len(attrs)-1].Span.End, " { "+statements) // where a diagnostic filter still holds
	m.suffix(span(s).End, " }")
}

// hasRoom reports whether a statement can be replaced by several. If it cannot, the
// rewrite's edits are dropped, and it runs again once there is room.
func (m *module) hasRoom(s syntax.Stmt) bool {
	loop, ok := m.parent(s).(*syntax.For)
	if !ok || s == loop.Body {
		return true
	}
	m.wantUnfolded(loop)
	return false
}

// wantUnfolded has a for or while loop turned into a plain one, and the rewrite run again.
func (m *module) wantUnfolded(loop syntax.Stmt) {
	if m.cramped == nil {
		m.cramped = map[syntax.Stmt]bool{}
	}
	m.cramped[loop] = true
}

// unfold writes for and while loops as the plain loops that define them.
func (m *module) unfold(loops map[syntax.Stmt]bool) {
	for s := range each[syntax.Stmt](m) {
		if !loops[s] {
			continue
		}
		switch s := s.(type) {
		case *syntax.While:
			m.replace(between(afterAttrs(s, s.Attrs), s.Body.Span.Start), "loop { "+m.leaveUnless(s.Cond))
			m.suffix(s.Span.End, " }")
		case *syntax.For:
			head, tail := "loop { "+m.leaveUnless(s.Cond), " }"
			if s.Update != nil {
				tail = " continuing { " + m.statement(s.Update) + " } }"
			}
			if s.Init != nil {
				head, tail = "{ "+m.statement(s.Init)+" "+head, tail+" }"
			}
			m.replace(between(afterAttrs(s, s.Attrs), s.Body.Span.Start), head)
			m.suffix(s.Span.End, tail)
		}
	}
}

func afterAttrs(s syntax.Stmt, attrs []*syntax.Attr) int32 {
	if len(attrs) > 0 {
		return attrs[len(attrs)-1].Span.End
	}
	return span(s).Start
}

func (m *module) leaveUnless(cond syntax.Expr) string {
	if cond == nil {
		return ""
	}
	return "if !" + m.operand(cond) + " { break; } "
}

// statement returns the text of a simple statement with its semicolon, which it lacks in the head of a for loop.
func (m *module) statement(s syntax.Stmt) string {
	text := m.text(s)
	if text[len(text)-1] != ';' {
		text += ";"
	}
	return text
}

package lower

import (
	"slices"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// zeroInLoops gives a variable in a loop its zero value in so many words. naga and Tint zero it only once, before the loop.
func zeroInLoops(m *module) {
	for v := range each[*syntax.Var](m) {
		if v.Init == nil && m.isInLoop(v) {
			m.suffix(v.Type.Span.End, " = "+m.text(v.Type)+"()")
		}
	}
}

func (m *module) isInLoop(n syntax.Node) bool {
	for outer := m.parent(n); outer != nil; n, outer = outer, m.parent(outer) {
		switch outer := outer.(type) {
		case *syntax.Loop, *syntax.While:
			return true
		case *syntax.For:
			if n != outer.Init {
				return true
			}
		}
	}
	return false
}

// forHeads unfolds the for loops whose heads naga cannot parse.
func forHeads(m *module) {
	for loop := range each[*syntax.For](m) {
		switch init := loop.Init.(type) {
		case *syntax.IncDec:
			m.wantUnfolded(loop)
		case *syntax.Var:
			if init.Keyword == syntax.KwConst {
				m.wantUnfolded(loop)
			}
		case *syntax.Assign, *syntax.CallStmt:
			m.wantUnfolded(loop)
		}
		if update, ok := loop.Update.(*syntax.Assign); ok && update.LHS == nil {
			m.wantUnfolded(loop)
		}
	}
}

// lastReturn ends a function with a return that is never reached, where naga cannot see that every path has one.
func lastReturn(m *module) {
	for _, o := range m.info.Funcs {
		if f := o.Decl.(*syntax.Func); f.Result != nil && !endsInReturn(f.Body) {
			m.prefix(f.Body.Span.End-1, "return "+m.text(f.Result)+"(); ")
		}
	}
}

func endsInReturn(b *syntax.Block) bool {
	if b == nil || len(b.Stmts) == 0 {
		return false
	}
	switch s := b.Stmts[len(b.Stmts)-1].(type) {
	case *syntax.Return:
		return true
	case *syntax.Block:
		return endsInReturn(s)
	case *syntax.If:
		return endsInReturn(s.Else) && !slices.ContainsFunc(s.Clauses, func(c syntax.IfClause) bool { return !endsInReturn(c.Body) })
	case *syntax.Switch:
		return !slices.ContainsFunc(s.Cases, func(c *syntax.Case) bool { return !endsInReturn(c.Body) })
	}
	return false
}

package lower

import (
	"fmt"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// compoundOrder writes x += f() as x = x + f() where f can change x, since naga reads x after the call.
// It also writes out a signed %=, for signedRemainder.
func compoundOrder(m *module) {
	for s := range each[*syntax.Assign](m) {
		if s.Op == syntax.Equal || !m.canChange(s.RHS, s.LHS) && !m.isSignedRemainder(s.Op, s.LHS) {
			continue
		}
		h := hoister{module: m}
		if m.effectOf(s.LHS)&writes != 0 {
			h.pinIndices(s.LHS, writes)
		}
		m.replace(s.OpSpan, "= "+m.text(s.LHS)+" "+s.Op.String())
		if _, ok := s.RHS.(*syntax.Binary); ok {
			m.wrap(s.RHS, "(", ")")
		}
		m.hoist(s, h.take())
	}
}

// canChange reports whether evaluating an expression may write to what a reference refers to.
func (m *module) canChange(e, ref syntax.Expr) bool {
	if m.effectOf(e)&writes == 0 {
		return false
	}
	return !m.isLocal(ref) || contains(e, func(n syntax.Node) bool {
		x, ok := n.(syntax.Expr)
		return ok && m.isPointer(x) && m.root(x) == m.root(ref)
	})
}

func (m *module) isPointer(e syntax.Expr) bool {
	t := m.facts(e).Type
	return t != nil && t.Kind == types.Pointer
}

// shortCircuit writes && and || as if statements where the right side calls or writes,
// since naga always evaluates both sides. What comes earlier in the statement is kept earlier.
func shortCircuit(m *module) {
	h := hoister{module: m}
	for s := range each[syntax.Stmt](m) {
		switch s := s.(type) {
		case *syntax.If:
			h.ifStatement(s)
		case *syntax.While:
			h.loopCondition(s, s.Cond)
		case *syntax.For:
			h.loopCondition(s, s.Cond)
		case *syntax.Loop:
			if h.hasGuard(s.BreakIf) {
				h.expression(s.BreakIf)
				m.prefix(m.previous(span(s.BreakIf).Start, "break").Start, h.take()+" ")
			}
		default:
			h.operands(s)
			m.hoist(s, h.take())
		}
	}
}

// A hoister moves parts of expressions into statements of their own.
type hoister struct {
	*module
	statements []string
}

func (h *hoister) addf(format string, args ...any) {
	h.statements = append(h.statements, fmt.Sprintf(format, args...))
}

// take returns the statements so far, and starts again.
func (h *hoister) take() string {
	text := strings.Join(h.statements, " ")
	h.statements = h.statements[:0]
	return text
}

func (h *hoister) hasGuard(e syntax.Expr) bool { return e != nil && h.effectOf(e)&guards != 0 }

// ifStatement works out the conditions before the statement, up to the last that has a guard, each
// only if none before it holds. To put each within the else before it could nest deeper than a browser allows.
func (h *hoister) ifStatement(s *syntax.If) {
	clauses := s.Clauses
	for len(clauses) > 0 && !h.hasGuard(clauses[len(clauses)-1].Cond) {
		clauses = clauses[:len(clauses)-1]
	}
	if len(clauses) == 1 {
		h.expression(clauses[0].Cond)
	} else if len(clauses) > 1 {
		open := h.fresh("open")
		h.addf("var %s = true;", open)
		for _, clause := range clauses {
			holds := h.fresh("holds")
			h.addf("var %s = false; if %s {", holds, open)
			h.expression(clause.Cond)
			h.addf("%s = %s; %s = !%[1]s; }", holds, h.text(clause.Cond), open)
			h.replace(span(clause.Cond), holds)
		}
	}
	h.hoist(s, h.take())
}

func (h *hoister) loopCondition(loop syntax.Stmt, cond syntax.Expr) {
	if h.hasGuard(cond) {
		h.wantUnfolded(loop)
	}
}

// expression hoists the guards out of e. If all of e has become a variable, it returns the name.
func (h *hoister) expression(e syntax.Expr) string {
	logical, ok := syntax.Unparen(e).(*syntax.Binary)
	if !ok || !isLogical(logical) || h.effectOf(logical.Y)&(writes|calls) == 0 {
		h.operands(e)
		return ""
	}
	name := h.expression(logical.X)
	if name == "" {
		name = h.fresh("cond")
		h.addf("var %s = %s;", name, h.text(logical.X))
	}
	if logical.Op == syntax.AndAnd {
		h.addf("if %s {", name)
	} else {
		h.addf("if !%s {", name)
	}
	h.expression(logical.Y)
	h.addf("%s = %s; }", name, h.text(logical.Y))
	h.replace(logical.Span, name)
	return name
}

// operands hoists the guards out of the expressions directly within a node, and pins those before a guard.
func (h *hoister) operands(n syntax.Node) {
	last, lastWriter, count := -1, -1, 0
	eachOperand(n, func(e syntax.Expr) {
		if h.hasGuard(e) {
			last = count
		}
		count++
	})
	if last < 0 {
		return
	}
	var list []syntax.Expr
	eachOperand(n, func(e syntax.Expr) { list = append(list, e) })
	for i, e := range list[:last+1] {
		if h.effectOf(e)&writes != 0 {
			lastWriter = i
		}
	}
	for i, e := range list[:last] {
		var later effect
		if i < lastWriter {
			later = writes
		}
		if h.isPlace(n, e) {
			h.pinIndices(e, later)
		} else {
			h.pin(e, later)
		}
	}
	h.expression(list[last])
}

func eachOperand(n syntax.Node, f func(syntax.Expr)) {
	syntax.Children(n, func(child syntax.Node) {
		if e, ok := child.(syntax.Expr); ok {
			f(e)
		}
	})
}

// isPlace reports whether an operand of a node stands for memory, and not for what is in it.
func (h *hoister) isPlace(n syntax.Node, e syntax.Expr) bool {
	switch n := n.(type) {
	case *syntax.Assign:
		return e == n.LHS
	case *syntax.Index:
		return e == n.X && (h.facts(e).IsRef() || h.isPointer(e))
	}
	t := h.facts(e).Type
	return t != nil && t.Kind >= types.Pointer
}

// pin evaluates a value now, unless it makes no difference whether that is before or after some later effects.
func (h *hoister) pin(e syntax.Expr, later effect) {
	own := h.effectOf(e)
	if h.expression(e) == "" && (own&writes != 0 || own&reads != 0 && later&writes != 0) {
		name := h.fresh("value")
		h.addf("let %s = %s;", name, h.text(e))
		h.replace(span(e), name)
	}
}

// pinIndices pins the values that say which memory a reference or pointer stands for.
func (h *hoister) pinIndices(e syntax.Expr, later effect) {
	later |= h.effectOf(e)
	first := true
	eachOperand(e, func(part syntax.Expr) {
		switch {
		case h.facts(part).Type == nil: // a callee
			return
		case first:
			h.pinIndices(part, later)
		default:
			h.pin(part, later)
		}
		first = false
	})
}

package lower

import (
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// Where naga puts a vector together from constants or lets of them, it takes a part for a single component
// unless that is itself put together from scalars. So it makes invalid SPIR-V of vec4f(vec3f(), 1), and of vec4f(UP, w)
// for a constant UP and a let w = 1.0. This file finds such parts, and foldConstants writes them out.

// isFinal reports whether a constant goes into no other that naga could put together.
func (m *module) isFinal(e syntax.Expr) bool {
	switch outer := m.parent(e).(type) {
	case *syntax.Var:
		return outer.Keyword == syntax.KwVar
	case *syntax.Call:
		if m.callee(outer).IsType() {
			return m.facts(outer).Type.Kind > types.Matrix && m.isFinal(outer)
		}
		return !m.isKnown(outer)
	case syntax.Expr:
		return m.facts(outer).Phase == check.RuntimePhase
	}
	return true
}

// opaqueParts returns the constants that are such parts by way of a let, or beside one.
func (m *module) opaqueParts() (parts []syntax.Expr) {
	var early []bool
	for call := range each[*syntax.Call](m) {
		if !m.callee(call).IsType() || m.facts(call).Type.Kind != types.Vector || m.isKnown(call) {
			continue
		}
		for _, arg := range call.Args {
			part := m.behindLets(arg)
			if !m.isKnown(part) || m.typeOf(part).Kind != types.Vector || m.isFromScalars(part) {
				continue
			}
			if early == nil {
				early = m.earlyValues()
			}
			if early[call.ID] {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// behindLets returns the expression that another stands for, which is that itself unless it names a let.
func (m *module) behindLets(e syntax.Expr) syntax.Expr {
	for {
		e = syntax.Unparen(e)
		o := m.facts(e).Object
		if o == nil || o.Kind != check.Let {
			return e
		}
		e = o.Decl.(*syntax.Var).Init
	}
}

func (m *module) isFromScalars(e syntax.Expr) bool {
	call, ok := e.(*syntax.Call)
	return ok && (len(call.Args) > 1 || len(call.Args) == 1 && m.typeOf(call.Args[0]).IsScalar())
}

// earlyValues reports, by the ID of an expression, whether it depends only on constants, overrides and lets of those.
func (m *module) earlyValues() []bool {
	early := make([]bool, m.file.NumExprs)
	for e := range each[syntax.Expr](m) {
		early[e.Node().ID] = m.isEarly(e, early)
	}
	return early
}

// isEarly is one step of earlyValues, given the answers for all that comes before an expression.
func (m *module) isEarly(e syntax.Expr, early []bool) bool {
	facts := m.facts(e)
	if _, ok := e.(*syntax.Ident); ok || facts.Phase == check.ConstPhase {
		o := facts.Object
		return facts.Phase != check.RuntimePhase || o != nil && o.Kind == check.Let && early[o.Decl.(*syntax.Var).Init.Node().ID]
	}
	all := m.isFoldable(e)
	eachOperand(e, func(operand syntax.Expr) { all = all && early[operand.Node().ID] })
	return all
}

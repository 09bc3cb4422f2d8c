package lower

import (
	"fmt"

	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// lateOperands passes operands through a function, which hides their values from naga and which a GPU's compiler removes.
//
// When naga makes a pipeline of a module with overrides, it evaluates all that depends only on
// overrides, constants and lets of those, with the gaps and faults that foldConstants lists. In any module
// it sees through a let, and refuses an index, divisor or shift that is out of range, though WGSL defines the result.
func lateOperands(m *module) {
	for e := range each[syntax.Expr](m) {
		if operand := m.outOfRange(e); operand != nil {
			m.hide(operand)
		}
	}
}

// lateOverrides is the part of lateOperands for a module with overrides.
func lateOverrides(m *module) {
	if !m.hasOverrides() {
		return
	}
	early := make([]bool, m.file.NumExprs) // naga will evaluate it
	isEarly := func(e syntax.Expr) bool { return early[e.Node().ID] }
	for e := range each[syntax.Expr](m) {
		facts, id := m.facts(e), e.Node().ID
		if _, ok := e.(*syntax.Ident); ok || facts.Phase == check.ConstPhase {
			o := facts.Object
			early[id] = facts.Phase != check.RuntimePhase || o != nil && o.Kind == check.Let && isEarly(o.Decl.(*syntax.Var).Init)
			continue
		}
		var variable syntax.Expr // the last operand that is no constant
		all := m.isFoldable(e)
		eachOperand(e, func(operand syntax.Expr) {
			if all = all && isEarly(operand); m.facts(operand).Phase != check.ConstPhase {
				variable = operand
			}
		})
		if early[id] = all; all && !m.nagaSpecializes(e) && enclosing[*syntax.Block](m, e) != nil && !m.isInSize(e) {
			early[id] = !m.hide(variable)
		}
	}
}

// isFoldable reports whether an expression is an operation that could be carried out on constants.
func (m *module) isFoldable(e syntax.Expr) bool {
	call, ok := e.(*syntax.Call)
	if !ok {
		return true
	}
	callee := m.callee(call)
	return callee.IsType() || callee.Kind == check.Builtin && callee.Builtin.Is(builtin.Const)
}

// nagaSpecializes reports whether naga can be trusted with the outermost operation of an expression, whatever the values of overrides.
func (m *module) nagaSpecializes(e syntax.Expr) bool {
	t := m.facts(e).Type
	switch e := e.(type) {
	case *syntax.Paren:
		return true
	case *syntax.Unary:
		return t.Kind == types.F32 || t.Kind == types.Bool
	case *syntax.Binary:
		operands := m.typeOf(e.X).Kind
		switch {
		case !t.IsScalar() || operands == types.F16:
			return false
		case t.Kind == types.Bool:
			return operands != types.Bool || isLogical(e)
		case e.Op == syntax.Slash:
			return m.isKnown(e.Y) && m.valueOf(e.Y).Int() > 0 // which goes for the bits of a float too
		}
		return t.Kind == types.F32 && e.Op != syntax.Percent
	case *syntax.Call:
		if !m.callee(e).IsType() {
			return false
		}
		from := m.typeOf(e.Args[0])
		return t.Kind == types.Struct || t.Kind == types.Vector && from.IsScalar() || t.Kind == types.F32 && from.Kind != types.F16
	}
	return false
}

// hide passes a value through a function, and reports whether its type allows that.
func (m *module) hide(e syntax.Expr) bool {
	t := m.typeOf(e)
	if isBuiltinResult(t) {
		return false
	}
	m.wrap(e, m.helper(e, "late", fmt.Sprintf("(x: %s) -> %[1]s { return x; }", typeName(t)))+"(", ")")
	return true
}

// outOfRange returns the index, divisor or shift of an expression if it is a let of a constant that is out of range.
func (m *module) outOfRange(e syntax.Expr) syntax.Expr {
	var operand syntax.Expr
	var fits func(int64) bool
	switch e := e.(type) {
	case *syntax.Index:
		operand, fits = e.Index, func(i int64) bool {
			t := m.facts(e.X).Type
			if t.Kind == types.Pointer {
				t = t.Elem
			}
			return i >= 0 && (t.Len == 0 || i < t.Len)
		}
	case *syntax.Binary:
		switch e.Op {
		case syntax.Slash, syntax.Percent:
			operand, fits = e.Y, func(i int64) bool { return i != 0 }
		case syntax.ShiftLeft, syntax.ShiftRight:
			operand, fits = e.Y, func(i int64) bool { return i < 32 }
		}
	}
	if operand == nil || m.isKnown(operand) {
		return nil
	}
	value, ok := m.behindLets(operand)
	if t := m.typeOf(operand); !ok || !types.Integers.Has(t.Scalar) || !anyLane(t, func(i int) bool { return !fits(value.At(i).Int()) }) {
		return nil
	}
	return operand
}

// behindLets returns the constant that an expression is, or that it is another name for.
func (m *module) behindLets(e syntax.Expr) (constant.Value, bool) {
	for !m.isKnown(e) {
		o := m.facts(e).Object
		if o == nil || o.Kind != check.Let {
			return constant.Value{}, false
		}
		e = o.Decl.(*syntax.Var).Init
	}
	return m.valueOf(e), true
}

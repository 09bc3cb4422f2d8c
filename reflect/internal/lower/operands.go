package lower

import (
	"fmt"

	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// lateOverrides passes operands through a function, which hides their values from naga and which a GPU's compiler removes.
//
// When naga makes a pipeline of a module with overrides, it evaluates all that depends only
// on overrides, constants and lets of those, with the gaps and faults that foldConstants lists.
func lateOverrides(m *module) {
	if !m.hasOverrides() {
		return
	}
	early := make([]bool, m.file.NumExprs) // naga will evaluate it
	for e := range each[syntax.Expr](m) {
		id := e.Node().ID
		early[id] = m.isEarly(e, early)
		if _, named := e.(*syntax.Ident); named || !early[id] || m.facts(e).Phase == check.ConstPhase {
			continue
		}
		if !m.nagaSpecializes(e) && enclosing[*syntax.Block](m, e) != nil && !m.isInSize(e) {
			var variable syntax.Expr // the last operand that is no constant
			eachOperand(e, func(operand syntax.Expr) {
				if m.facts(operand).Phase != check.ConstPhase {
					variable = operand
				}
			})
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
			return m.isKnown(e.Y) && m.valueOf(e.Y).Int() > 0 && // which goes for the bits of a float too
				(t.Kind != types.F32 || m.facts(e).Phase != check.RuntimePhase)
		}
		// naga refuses an overflow, which is no error where a let takes part.
		return t.Kind == types.F32 && e.Op != syntax.Percent && m.facts(e).Phase != check.RuntimePhase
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
	m.wrap(e, m.helper(e, "late", fmt.Sprintf("($x: %s) -> %[1]s { return $x; }", typeName(t)))+"(", ")")
	return true
}

// lateOperands hides an index, a divisor or a count of a shift that is a let of a constant out of range, or of an override.
// naga sees through the let and refuses the shader, though WGSL allows any value at run time.
func lateOperands(m *module) {
	sources := map[syntax.Node]syntax.Expr{} // by the declaration of a let, the early expression that it is a name for
	sourceOf := func(e syntax.Expr) syntax.Expr {
		if o := m.facts(e).Object; o != nil {
			return sources[o.Decl]
		}
		return nil
	}
	hideRight := func(op syntax.Token, right syntax.Expr) {
		if source := sourceOf(right); source != nil && !m.suitsOperator(source, op) {
			m.hide(right)
		}
	}
	for _, node := range m.nodes {
		switch n := node.(type) {
		case *syntax.Binary:
			hideRight(n.Op, n.Y)
		case *syntax.Assign:
			hideRight(n.Op, n.RHS)
		case *syntax.Var:
			if n.Keyword != syntax.KwLet || !types.Integers.Has(m.typeOf(n.Init).Kind) {
				continue
			}
			if m.facts(n.Init).Phase != check.RuntimePhase {
				sources[n] = n.Init
			} else if source := sourceOf(n.Init); source != nil {
				sources[n] = source
			}
		case *syntax.Index:
			if source := sourceOf(n.Index); source != nil && !m.isInRange(source, m.storeType(n.X)) {
				m.hide(n.Index)
			}
		}
	}
}

// isInRange reports whether an index is known to be one of a type.
func (m *module) isInRange(index syntax.Expr, t *types.Type) bool {
	i := m.valueOf(index).Int()
	return m.isKnown(index) && i >= 0 && (t.Len == 0 || i < t.Len)
}

// suitsOperator reports whether an integer is known to be a right operand that an operator takes in a const-expression.
func (m *module) suitsOperator(right syntax.Expr, op syntax.Token) bool {
	switch op {
	case syntax.Slash, syntax.Percent:
		return m.isKnown(right) && m.valueOf(right).Int() != 0
	case syntax.ShiftLeft, syntax.ShiftRight:
		return m.isKnown(right) && m.valueOf(right).Int() < 32
	}
	return true
}

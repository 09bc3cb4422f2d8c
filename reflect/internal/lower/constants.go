package lower

import (
	"math"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// foldConstants writes const-expressions as their values, all but the plainest. naga lacks most
// built-in functions and all of matrix arithmetic at compile time, refuses integers that wrap, makes
// 1 of sign(0.0), and does not convert an abstract argument of every function.
func foldConstants(m *module) {
	folded := make([]bool, m.file.NumExprs)
	for _, part := range m.opaqueParts() {
		folded[part.Node().ID] = true
	}
	for e := range each[syntax.Expr](m) {
		if logical, ok := e.(*syntax.Binary); ok && m.skipsConstant(logical) {
			m.replace(logical.Span, literal(m.valueOf(logical.X), m.typeOf(e)))
			continue
		}
		if !m.isKnown(e) {
			continue
		}
		id := e.Node().ID
		folded[id] = folded[id] || !m.nagaEvaluates(e) || m.needsType(e)
		if !folded[id] {
			continue
		}
		if outer, ok := m.parent(e).(syntax.Expr); ok && m.isKnown(outer) && m.typeOf(outer).Kind <= types.Matrix {
			folded[outer.Node().ID] = true
		} else {
			m.fold(e)
		}
	}
	for v := range each[*syntax.Var](m) {
		if v.Keyword == syntax.KwConst && isBuiltinResult(m.typeOf(v.Init)) {
			m.replace(v.Span, "") // each use has become a value
		}
	}
	for s := range each[*syntax.ConstAssert](m) {
		m.replace(s.Span, "")
	}
}

func (m *module) isKnown(e syntax.Expr) bool { return m.info.Value(e.Node().ID).Known }

// valueOf returns the value of a const-expression in its own type.
func (m *module) valueOf(e syntax.Expr) constant.Value { return m.info.Value(e.Node().ID).Value }

// convertedValue returns the value of a const-expression after any automatic conversion.
func (m *module) convertedValue(e syntax.Expr) constant.Value {
	value, _ := new(constant.Converter).Convert(m.valueOf(e), m.facts(e).Type, m.typeOf(e)) // the checker has seen that it fits
	return value
}

func (m *module) fold(e syntax.Expr) {
	text := literal(m.convertedValue(e), m.typeOf(e))
	if _, isOperand := m.parent(e).(*syntax.Binary); isOperand && text[0] == '-' {
		text = "(" + text + ")"
	}
	m.replace(span(e), text)
}

// skipsConstant reports whether e is a && or || that leaves out an operation on constants, which may have no value.
func (m *module) skipsConstant(e *syntax.Binary) bool {
	if !isLogical(e) || m.isKnown(e) || !m.isKnown(e.X) || m.valueOf(e.X).Bool() != (e.Op == syntax.OrOr) {
		return false
	}
	return contains(e.Y, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Binary, *syntax.Call, *syntax.Index:
			return m.facts(n.(syntax.Expr)).Phase == check.ConstPhase
		}
		return false
	})
}

// needsType reports whether an abstract constant stands where naga would not convert it as WGSL does.
func (m *module) needsType(e syntax.Expr) bool {
	from, to := m.facts(e).Type, m.typeOf(e)
	if from == to {
		return false
	}
	call, ok := m.parent(e).(*syntax.Call)
	if ok && from.Kind == types.Array && m.facts(call).Type != nil && m.facts(call).Type.Kind == types.Array {
		return true // naga finds no common type for the rows of an array
	}
	if !ok || m.callee(call).Kind != check.Builtin || m.isKnown(call) {
		return false
	}
	f := m.callee(call).Builtin
	return f.Is(builtin.Derivative|builtin.Subgroup|builtin.Template) && !strings.HasPrefix(f.Name, "texture")
}

// nagaEvaluates reports whether naga can be trusted with the outermost operation of a const-expression.
func (m *module) nagaEvaluates(e syntax.Expr) bool {
	t := m.facts(e).Type
	if isBuiltinResult(t) {
		return false
	}
	switch e := e.(type) {
	case *syntax.Literal:
		return !types.Floats.Has(t.Kind) || !strings.ContainsAny(m.file.Text(e.Span), "xX")
	case *syntax.Unary:
		return t.Scalar != types.I32 || !anyLane(t, func(i int) bool { return m.valueOf(e).At(i).Int() == math.MinInt32 })
	case *syntax.Binary:
		return m.isKnown(e.Y) && m.nagaComputes(e)
	case *syntax.Call:
		return m.callee(e).Kind != check.Builtin && m.nagaConstructs(e)
	case *syntax.Index:
		return t.Kind > types.Matrix
	case *syntax.Selector:
		_, named := e.X.(*syntax.Ident)
		return t.Kind > types.Matrix || named && m.valueOf(e.X).Parts() != nil
	}
	return true
}

func anyLane(t *types.Type, test func(int) bool) bool {
	for i := range int(t.Rows) {
		if test(i) {
			return true
		}
	}
	return false
}

func (m *module) nagaComputes(e *syntax.Binary) bool {
	t, x, y := m.facts(e).Type, m.typeOf(e.X), m.typeOf(e.Y)
	switch {
	case x.Kind == types.Matrix || y.Kind == types.Matrix || x.Scalar == types.F16:
		return false
	case t.Scalar == types.Bool:
		return t.IsScalar() && (x.Scalar != types.Bool || isLogical(e))
	case types.Floats.Has(t.Scalar):
		return e.Op != syntax.Percent && (t.IsScalar() || m.facts(e.X).Type.Scalar != types.AbstractInt)
	}
	a, b, result := m.valueOf(e.X), m.valueOf(e.Y), m.valueOf(e)
	return !anyLane(t, func(i int) bool { return !isExact(e.Op, a.At(i).Int(), b.At(i).Int(), result.At(i).Int(), t) })
}

// isExact reports whether an operation on integers stays clear of every edge.
func isExact(op syntax.Token, a, b, result int64, t *types.Type) bool {
	if max(a, b) > math.MaxUint32 || min(a, b) <= math.MinInt32 {
		return false
	}
	switch op {
	case syntax.Plus:
		return a+b == result
	case syntax.Minus:
		return a-b == result
	case syntax.Star:
		return a*b == result
	case syntax.ShiftLeft, syntax.ShiftRight:
		return t.Kind == types.U32
	}
	return true
}

// nagaConstructs reports whether naga can be trusted with a constructor of constants.
func (m *module) nagaConstructs(call *syntax.Call) bool {
	t := m.facts(call).Type
	switch {
	case len(call.Args) == 0:
		return !t.Is(types.Abstract) && (t.Kind > types.Matrix || m.isFinal(call))
	case t.Kind == types.Matrix && t.Is(types.Abstract) && m.facts(call.Args[0]).Type.Kind == types.Vector:
		// From columns that are all integers, naga infers a matrix of integers.
		return slices.ContainsFunc(call.Args, func(column syntax.Expr) bool { return m.facts(column).Type.Scalar == types.AbstractFloat })
	case len(call.Args) > 1 || t.Kind > types.Matrix:
		return true
	}
	from := m.facts(call.Args[0]).Type
	switch {
	case from.Rows != t.Rows: // a scalar for every component
		return true
	case t.Kind == types.Matrix || t.Is(types.Abstract) || !types.Integers.Has(from.Scalar) && !from.Scalar.Targets().Has(t.Scalar):
		return false
	case !types.Integers.Has(from.Scalar):
		return true
	}
	arg := m.valueOf(call.Args[0])
	return t.Scalar != types.Bool && t.Scalar != types.F16 &&
		!anyLane(t, func(i int) bool {
			return arg.At(i).Int() < 0 && t.Scalar == types.U32 || arg.At(i).Int() > math.MaxInt32
		})
}

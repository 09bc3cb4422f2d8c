package check

import (
	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// value checks an expression and applies the load rule.
func (c *checker) value(x *operand, e syntax.Expr) {
	c.expr(x, e)
	c.load(x)
}

// condition checks a value that must be a bool.
func (c *checker) condition(x *operand, e syntax.Expr) bool {
	c.value(x, e)
	if x.Type != nil && x.Type != boolType {
		d := c.errorf(x.span, "a condition must be `bool`, but this is `%s`", x.Type)
		if x.Type.IsScalarOrVector(1 << types.Bool) {
			d.Helpf("reduce it with `all` or `any`")
		}
	}
	return x.Type == boolType
}

// expr checks an expression that must be a value or a reference.
func (c *checker) expr(x *operand, e syntax.Expr) {
	var base *syntax.Base
	switch e := e.(type) {
	case *syntax.Ident:
		base = &e.Base
		c.ident(x, e)
	case *syntax.Literal:
		base = &e.Base
		c.literal(x, e)
	case *syntax.Paren:
		base = &e.Base
		c.expr(x, e.X)
	case *syntax.Unary:
		base = &e.Base
		c.unary(x, e)
	case *syntax.Binary:
		base = &e.Base
		c.binary(x, e)
	case *syntax.Call:
		base = &e.Base
		c.callExpr(x, e, false)
	case *syntax.Index:
		base = &e.Base
		c.index(x, e)
	case *syntax.Selector:
		base = &e.Base
		c.selector(x, e)
	}
	x.span, x.id = base.Span, base.ID
	c.Exprs[base.ID] = x.Expr
	if c.values != nil && c.evaluates(x) {
		*c.valueToSet(base.ID) = Value{Value: x.value, Known: true}
	}
}

// phase returns when an expression that names o can be evaluated at the earliest.
func (o *Object) phase() Phase {
	switch o.Kind {
	case Override:
		return OverridePhase
	case Let, Param, Var, Func:
		return RuntimePhase
	case Builtin:
		if !o.Builtin.Is(builtin.Const) {
			return RuntimePhase
		}
	}
	return ConstPhase
}

func (c *checker) ident(x *operand, id *syntax.Ident) {
	o := c.resolve(id, &asValue)
	if o == nil || o.Type == nil {
		x.fail()
		return
	}
	x.Expr, x.root = Expr{Type: o.Type, Object: o, Phase: o.phase()}, nil
	switch o.Kind {
	case Const:
		x.value = *o.Value
	case Var:
		x.Space, x.Access, x.root = o.Space, o.Access, o
	case Let:
		x.View, x.root = o.view, o.Root
	case Param:
		if o.Type.Kind >= types.Pointer {
			x.root = o
		}
	}
	if o.skipped {
		c.skippedDeclaration(o, id)
	}
}

var literalKinds = [...]types.Kind{
	syntax.Bool: types.Bool, syntax.AbstractInt: types.AbstractInt, syntax.I32: types.I32, syntax.U32: types.U32,
	syntax.AbstractFloat: types.AbstractFloat, syntax.F32: types.F32, syntax.F16: types.F16,
}

func (c *checker) literal(x *operand, e *syntax.Literal) {
	kind := literalKinds[e.Kind]
	x.set(types.Scalar(kind), ConstPhase)
	x.value = constant.Int(e.Int)
	if types.Floats.Has(kind) {
		x.value = constant.Float(e.Float)
	}
	if kind == types.F16 {
		c.need(shaderF16, e.Span)
	}
}

func (c *checker) unary(x *operand, e *syntax.Unary) {
	switch e.Op {
	case syntax.And:
		c.expr(x, e.X)
		c.addressOf(x, e)
	case syntax.Star:
		c.value(x, e.X)
		if x.Type != nil && x.Type.Kind == types.Pointer {
			x.follow()
		} else if x.Type != nil {
			c.errorf(e.Span, "`*` needs a pointer, but this is `%s`", x.Type)
			x.fail()
		}
	default:
		var args [1]operand
		c.value(&args[0], e.X)
		c.apply(x, unaryOperators[e.Op], args[:], e.Span)
	}
}

// follow turns a pointer into a reference.
func (x *operand) follow() {
	x.Object, x.Space, x.Access, x.Type = nil, x.Type.Space, x.Type.Access, x.Type.Elem
}

func (c *checker) addressOf(x *operand, e *syntax.Unary) {
	switch {
	case x.Type == nil:
	case !x.IsRef():
		c.declaredHere(c.errorf(e.Span, "only a variable, or a part of one, has an address"), x.Object)
	case x.Space == types.Handle:
		c.errorf(e.Span, "a texture or sampler has no address").Helpf("pass it as it is")
	case x.View >= Component:
		c.errorf(e.Span, "a vector's components have no address")
	default:
		x.Expr = Expr{Type: c.table.Pointer(x.Space, x.Type, x.Access), Phase: RuntimePhase, View: x.View}
		return
	}
	x.fail()
}

func (c *checker) binary(x *operand, e *syntax.Binary) {
	var args [2]operand
	left := &args[0]
	c.value(left, e.X)
	unevaluated := c.unevaluated
	isLogical := e.Op == syntax.AndAnd || e.Op == syntax.OrOr
	decided := isLogical && left.Type == boolType && left.Phase == ConstPhase && left.value.Bool() == (e.Op == syntax.OrOr)
	c.unevaluated = unevaluated || decided
	c.value(&args[1], e.Y)
	c.unevaluated = unevaluated
	if decided {
		args[1].value = left.value // what it holds is arbitrary, and must not reach the result
	}
	c.apply(x, operators[e.Op], args[:], e.Span)
}

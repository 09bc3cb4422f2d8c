package check

import (
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

func (c *checker) assignment(s *syntax.Assign) {
	var args [2]operand
	left, right := &args[0], &args[1]
	if s.LHS == nil {
		c.value(right, s.RHS)
		if right.Type != nil {
			c.short(right.Type, right.span)
		}
		return
	}
	c.target(left, s.LHS)
	c.value(right, s.RHS)
	to := left.Type
	if s.Op == syntax.Equal {
		c.assign(right, to, "the target")
		return
	}
	c.load(left)
	result := operand{span: s.Span}
	if c.apply(&result, operators[s.Op], args[:], s.Span) && result.Type != to {
		c.errorf(s.Span, "the result of `%s` is `%s`, but the target is `%s`", s.Op, result.Type, to)
	}
}

func (c *checker) incDec(s *syntax.IncDec) {
	var x operand
	c.target(&x, s.X)
	switch {
	case x.Type == nil:
	case !types.Integers.Has(x.Type.Kind):
		c.errorf(x.span, "`%s` needs an `i32` or a `u32`, but this is `%s`", s.Op, x.Type)
	case x.View == Swizzle:
		c.errorf(x.span, "`%s` cannot be applied to a part of a swizzle", s.Op)
	default:
		c.load(&x)
	}
}

// target checks an expression that is written to.
func (c *checker) target(x *operand, e syntax.Expr) {
	c.expr(x, e)
	switch {
	case x.Type == nil:
	case !x.IsRef():
		c.immutable(x, e)
	case x.Access&types.Write == 0:
		d := c.declaredHere(c.errorf(x.span, "this cannot be changed: it is read-only memory in the `%s` address space", x.Space), x.root)
		if x.Space == types.Storage {
			d.Helpf("add the access mode `read_write`")
		}
	case !x.Type.Is(types.Constructible):
		d := c.errorf(x.span, "`%s` cannot be written as a whole: %s", x.Type, whyNotConstructible(x.Type))
		if x.Type.Kind == types.Atomic {
			d.Helpf("use `atomicStore`, `atomicAdd` or the like")
		}
	case x.View == Swizzle && repeats(x.lanes[:x.Type.Rows]):
		c.errorf(x.span, "a swizzle that is assigned to cannot repeat a component")
	default:
		if x.View == Swizzle {
			c.need(swizzleAssignment, x.span)
		}
		c.access(x.root, types.Write)
		return
	}
	x.fail()
}

func repeats(lanes []uint8) bool {
	seen := 0
	for _, lane := range lanes {
		if seen>>lane&1 != 0 {
			return true
		}
		seen |= 1 << lane
	}
	return false
}

// immutable reports an assignment to a value.
func (c *checker) immutable(x *operand, e syntax.Expr) {
	var o *Object
	syntax.Walk(e, func(n syntax.Node) bool {
		if id, ok := n.(*syntax.Ident); ok && o == nil {
			o = c.Exprs[id.ID].Object
		}
		return o == nil
	})
	switch {
	case x.Type.Kind == types.Pointer:
		c.errorf(x.span, "a pointer cannot be changed").Helpf("to write to what it points to, put `*` before it")
	case o == nil || o.Kind > Param:
		c.errorf(x.span, "only a variable, or a part of one, can be changed")
	case o.Kind == Param:
		c.declaredHere(c.errorf(x.span, "`%s` is a parameter, and cannot be changed", c.nameOf(o)), o).
			Helpf("copy it to a `var`, or pass a pointer")
	default:
		c.declaredHere(c.errorf(x.span, "`%s` is %s, and cannot be changed", c.nameOf(o), o.Kind), o).Helpf("declare it with `var`")
	}
}

package uniformity

import (
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// An operand is a value, or a view of memory that has not been loaded from.
type operand struct {
	node     node // of the value, or of where the view is
	variable variable
	view     view
	memory   memory
	whole    bool // a store to the view replaces all of the variable
}

type view uint8

const (
	noView view = iota
	reference
	pointer
)

// memory is what kind of variable a view is of.
type memory uint8

const (
	readOnly memory = iota
	local
	mutable // at module scope, where each invocation may see something else
)

// value analyses an expression whose value is used.
func (a *analysis) value(cf node, x syntax.Expr) node { return a.loaded(cf, x).node }

// loaded is expr with the load rule: the result is a value or a pointer.
func (a *analysis) loaded(cf node, x syntax.Expr) operand {
	o := a.expr(cf, x)
	if o.view == reference {
		return operand{node: a.load(o, x)}
	}
	return o
}

// load returns the node of what is now in the view that x gave.
func (a *analysis) load(o operand, x syntax.Expr) node {
	switch o.memory {
	case local:
		return a.both(o.node, a.get(o.variable))
	case mutable:
		return a.add(step{mutableRead, x.Node().Span}, nonUniform, o.node)
	}
	return o.node
}

func (a *analysis) expr(cf node, x syntax.Expr) operand {
	switch x := x.(type) {
	case *syntax.Ident:
		o := a.named(a.object(x))
		o.node = a.both(cf, o.node)
		return o
	case *syntax.Paren:
		return a.expr(cf, x.X)
	case *syntax.Unary:
		return a.unary(cf, x)
	case *syntax.Binary:
		left := a.value(cf, x.X)
		if x.Op == syntax.AndAnd || x.Op == syntax.OrOr {
			return operand{node: a.value(a.add(step{condition, x.X.Node().Span}, left, cf), x.Y)}
		}
		return operand{node: a.both(left, a.value(cf, x.Y))}
	case *syntax.Selector:
		o := a.expr(cf, x.X)
		return o.part(o.whole && a.swizzlesAll(x))
	case *syntax.Index:
		o := a.expr(cf, x.X).part(false)
		o.node = a.both(o.node, a.value(cf, x.Index))
		return o
	case *syntax.Call:
		return a.call(cf, x)
	}
	return operand{node: cf}
}

func (a *analysis) unary(cf node, x *syntax.Unary) operand {
	if x.Op != syntax.And && x.Op != syntax.Star {
		return operand{node: a.value(cf, x.X)}
	}
	o := a.expr(cf, x.X)
	o.view = reference
	if x.Op == syntax.And {
		o.view = pointer
	}
	return o
}

// part returns a component of o. That of a pointer is a reference.
func (o operand) part(whole bool) operand {
	o.view, o.whole = min(o.view, reference), whole
	return o
}

// swizzlesAll reports whether x is a swizzle as wide as its vector.
func (a *analysis) swizzlesAll(x *syntax.Selector) bool {
	vector := a.info.Exprs[x.X.Node().ID].Type
	if vector.Kind == types.Pointer {
		vector = vector.Elem
	}
	return a.info.Exprs[x.ID].Type == vector
}

func (a *analysis) object(id *syntax.Ident) *check.Object { return a.info.Exprs[id.ID].Object }

// named returns what a name stands for, apart from control flow.
func (a *analysis) named(o *check.Object) operand {
	if o.Global != nil && o.Kind == check.Var {
		return operand{view: reference, memory: memoryOf(o.Space, o.Access)}
	}
	return a.local(o)
}

// local returns the zero operand for all but what a function has declared so far.
func (a *analysis) local(o *check.Object) operand {
	if o == nil || o.Decl == nil {
		return operand{}
	}
	return a.locals[o.Decl.Node().ID]
}

func memoryOf(space types.Space, access types.Access) memory {
	switch {
	case space == types.Function:
		return local
	case space == types.Handle, access == types.Read:
		return readOnly
	}
	return mutable
}

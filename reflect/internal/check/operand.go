package check

import (
	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// An operand is a checked expression. Its Type is nil if it has an error.
type operand struct {
	Expr
	span  syntax.Span
	value constant.Value // in the ConstPhase; arbitrary while the checker is unevaluated
	root  *Object        // of a reference, pointer, texture or sampler
	lanes [4]uint8       // the components that a Swizzle view selects
	id    int32          // of the expression
}

// set makes x a value that is new: it names nothing and refers to nothing.
func (x *operand) set(t *types.Type, phase Phase) {
	x.Expr, x.root = Expr{Type: t, Phase: phase}, nil
}

// fail makes x an operand that has an error.
func (x *operand) fail() { x.set(nil, RuntimePhase) }

// evaluates reports whether x has a value to compute with.
func (c *checker) evaluates(x *operand) bool { return x.Phase == ConstPhase && !c.unevaluated }

// load applies the load rule.
func (c *checker) load(x *operand) {
	if !x.IsRef() {
		return
	}
	if !x.Type.Is(types.Constructible) && !x.Type.IsHandle() {
		d := c.errorf(x.span, "`%s` cannot be read as a whole: %s", x.Type, whyNotConstructible(x.Type))
		if x.Type.Kind == types.Atomic {
			d.Helpf("write `atomicLoad(&%s)`", syntax.Clip(c.file.Text(x.span)))
		} else {
			d.Helpf("`&%s` is a pointer to it", syntax.Clip(c.file.Text(x.span)))
		}
		x.fail()
		return
	}
	c.access(x.root, types.Read)
	if !x.Type.IsHandle() {
		x.root = nil
	}
	x.Space, x.Access, x.View = 0, 0, Whole
}

// convert gives x a type of the same shape, and reports whether its value fits.
func (c *checker) convert(x *operand, to *types.Type) bool {
	if c.values != nil && x.Type != to && c.table.Converts(x.Type, to) {
		c.valueToSet(x.id).As = to
	}
	if x.Type != to && c.evaluates(x) {
		var err error
		x.value, err = c.converter.Convert(x.value, x.Type, to)
		if err != nil {
			c.errorf(x.span, "%v", err)
			x.fail()
			return false
		}
	}
	x.Type = to
	return true
}

// concretize gives an abstract x its default type, and reports whether x is valid.
func (c *checker) concretize(x *operand) bool {
	return x.Type != nil && c.convert(x, c.table.Concrete(x.Type))
}

// assign converts x automatically to the type that its place, named by what, calls for. It reports whether that worked.
func (c *checker) assign(x *operand, to *types.Type, what string) bool {
	if x.Type != nil && to != nil {
		if c.table.Converts(x.Type, to) {
			return c.convert(x, to)
		}
		d := c.errorf(x.span, "this is `%s`, but %s is `%s`", x.Type, what, to)
		switch text := c.file.Text(x.span); {
		case len(text) > maxQuoted:
		case x.Type.Kind <= types.Matrix && x.Type.Rows == to.Rows && x.Type.Columns == to.Columns:
			d.Helpf("convert it: `%s(%s)`", to, text)
		case to.Kind == types.Pointer && to.Elem == x.Type:
			d.Helpf("take its address: `&%s`", text)
		case x.Type.Kind == types.Pointer && x.Type.Elem == to:
			d.Helpf("follow the pointer: `*%s`", text)
		}
	}
	x.fail()
	return false
}

// maxQuoted is the length of the longest expression that help repeats.
const maxQuoted = 40

// unify converts valid operands to one type, which stays abstract only if that is allowed.
func (c *checker) unify(list []operand, abstract bool, what string) bool {
	t, from := list[0].Type, 0
	for i := range list {
		switch common := c.table.Common(t, list[i].Type); common {
		case nil:
			c.errorf(list[i].span, "%s must have one type, but this is `%s`", what, list[i].Type).
				Notef(c.at(list[from].span), "this is `%s`", t)
			return false
		case t:
		default:
			t, from = common, i
		}
	}
	if !abstract {
		t = c.table.Concrete(t)
	}
	for i := range list {
		if !c.convert(&list[i], t) {
			return false
		}
	}
	return true
}

// knownBy checks that x, the value of e, is known by a phase.
func (c *checker) knownBy(x *operand, e syntax.Expr, phase Phase, what string) bool {
	if x.Phase <= phase {
		return true
	}
	kind := "a const-expression"
	if phase == OverridePhase {
		kind = "a const-expression or an override-expression"
	}
	d := c.errorf(x.span, "%s must be %s", what, kind)
	syntax.Walk(e, func(n syntax.Node) bool {
		if id, ok := n.(*syntax.Ident); ok && len(d.Notes) == 0 {
			if o := c.Exprs[id.ID].Object; o != nil && o.phase() > phase {
				d.Notef(c.at(id.Span), "`%s` is %s, known only when %s", c.nameOf(o), o.Kind,
					[...]string{OverridePhase: "a pipeline is made", RuntimePhase: "the shader runs"}[o.phase()])
			}
		}
		return len(d.Notes) == 0
	})
	return false
}

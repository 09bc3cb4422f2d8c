package check

import (
	"strings"

	"github.com/wgslgen/wgslgen/internal/suggest"
	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// composite checks the left side of an index or selector. It follows a pointer.
func (c *checker) composite(x *operand, e syntax.Expr, whole syntax.Span) {
	c.expr(x, e)
	if x.Type != nil && x.Type.Kind == types.Pointer {
		c.need(pointerAccess, whole)
		x.follow()
	}
	x.Object = nil
}

// narrow makes x its own i'th component.
func (x *operand) narrow(i int) {
	switch {
	case !x.IsRef():
		if x.Phase == ConstPhase && x.value.Parts() != nil {
			x.value = x.value.At(i)
		}
	case x.Type.Kind == types.Vector:
		x.View = max(x.View, Component)
	default:
		x.View = Part
	}
	x.Type = x.Type.Part(i)
}

func (c *checker) index(x *operand, e *syntax.Index) {
	c.composite(x, e.X, e.Span)
	var i operand
	valid := c.integer(&i, e.Index, RuntimePhase, "an index") && c.concretize(&i)
	if x.Type == nil || !valid && c.partial == nil {
		x.fail()
		return
	} else if !valid {
		i.fail()
	}
	t := x.Type
	if t.Kind < types.Vector || t.Kind > types.Array {
		c.errorf(x.span, "only an array, a vector or a matrix can be indexed, but this is `%s`", t)
		x.fail()
		return
	}
	n := int64(0)
	if c.evaluates(&i) {
		n = i.value.Int()
		if n < 0 || t.Len > 0 && n >= t.Len {
			c.errorf(i.span, "the index %d is out of bounds for `%s`", n, t)
			x.fail()
			return
		}
	}
	if i.Phase != ConstPhase && !c.concretize(x) {
		return
	}
	x.Phase = max(x.Phase, i.Phase)
	if c.unevaluated {
		x.value = constant.Value{}
	}
	x.narrow(int(n))
}

func (c *checker) selector(x *operand, e *syntax.Selector) {
	c.composite(x, e.X, e.Span)
	if x.Type == nil {
		return
	}
	name := c.file.Name(e.Name.Symbol)
	if c.unevaluated {
		x.value = constant.Value{}
	}
	if x.Type.Kind == types.Vector {
		c.swizzle(x, name, e.Name.Span)
	} else if i := x.Type.MemberIndex(name); i >= 0 {
		x.narrow(i)
	} else {
		c.noMember(x.Type, name, e.Name.Span)
		x.fail()
	}
}

func (c *checker) noMember(t *types.Type, name string, at syntax.Span) {
	var names []string
	for _, m := range t.Members {
		names = append(names, m.Name)
	}
	d := c.errorf(at, "`%s` has no member `%s`", t, name)
	if len(names) > 0 && len(names) <= maxNotes {
		d.Helpf("its members are %s", strings.Join(names, ", "))
	}
	c.declaredHere(d.DidYouMean(suggest.Among(name, names)), c.structs[t])
}

func (c *checker) swizzle(x *operand, name string, at syntax.Span) {
	lanes, ok := c.lanes(x.Type, name, at)
	switch n := len(name); {
	case !ok:
		x.fail()
		return
	case n == 1:
		x.narrow(int(lanes[0]))
		return
	case x.IsRef():
		for i := 0; i < n && x.View == Swizzle; i++ {
			lanes[i] = x.lanes[lanes[i]]
		}
		x.View, x.lanes = Swizzle, lanes
	case c.evaluates(x):
		parts := c.parts(n)
		for i := range parts {
			parts[i] = x.value.At(int(lanes[i]))
		}
		x.value = constant.Composite(parts)
	}
	x.Type = types.Vec(x.Type.Scalar, uint8(len(name)))
}

// lanes returns the components of a vector that a swizzle names.
func (c *checker) lanes(t *types.Type, name string, at syntax.Span) (lanes [4]uint8, ok bool) {
	const letters = "xyzwrgba"
	first := strings.IndexByte(letters, name[0])
	for i := range len(name) {
		switch letter := strings.IndexByte(letters, name[i]); {
		case letter < 0:
			c.errorf(at, "`%s` has no member `%s`", t, name).
				Helpf("a swizzle is made of the letters `%s`, or of `%s`", letters[:t.Rows], letters[4:4+t.Rows])
		case i == len(lanes):
			c.errorf(at, "a swizzle has at most 4 letters")
		case letter/4 != first/4:
			c.errorf(at, "a swizzle cannot mix the letters `xyzw` and `rgba`")
		case letter%4 >= int(t.Rows):
			c.errorf(at, "`%s` has no component `%c`", t, name[i])
		default:
			lanes[i] = uint8(letter % 4)
			continue
		}
		return lanes, false
	}
	return lanes, true
}

// parts returns room for the components of a constant.
func (c *checker) parts(n int) []constant.Value { return c.arena.values.Make(n) }

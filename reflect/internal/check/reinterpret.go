package check

import (
	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// templateCall checks a call of one of the functions that take a type: they all see bits as that type.
func (c *checker) templateCall(x *operand, e *syntax.Call, f *builtin.Func, args []operand) bool {
	if !c.template(e.Callee, 1, 1, "u32") {
		return false
	}
	t := c.typ(e.Callee.Template()[0])
	want := map[string]int{"bitcast": 1, "bufferView": 2, "bufferArrayView": 3}[f.Name]
	switch {
	case t == nil:
		return false
	case len(args) != want:
		c.errorf(e.Span, "`%s` takes %d argument%s, but gets %d", f.Name, want, plural(want), len(args))
		return false
	case want == 1:
		return c.bitcast(x, t, &args[0])
	}
	return c.bufferView(x, e, t, args)
}

// bitcastSource returns the type that an argument has when it is bitcast, or nil if it cannot be.
func bitcastSource(arg, to *types.Type) *types.Type {
	if !to.IsScalarOrVector(types.Numbers) || !arg.IsScalarOrVector(types.Numbers) {
		return nil
	}
	if arg.Scalar == types.AbstractInt && to == types.Vec(types.U32, arg.Rows) {
		return arg // browsers take whatever fits an i32 or a u32
	}
	for targets := arg.Scalar.Targets() &^ types.Abstracts; targets != 0; targets &= targets - 1 {
		if t := types.Vec(targets.Best(), arg.Rows); t.Size == to.Size {
			return t
		}
	}
	return nil
}

func (c *checker) bitcast(x *operand, to *types.Type, arg *operand) bool {
	from := bitcastSource(arg.Type, to)
	if from == nil {
		c.errorf(x.span, "`%s` cannot be bitcast to `%s`", arg.Type, to).
			Helpf("both must be numbers or vectors of numbers, with the same size in bytes")
		return false
	}
	if !c.convert(arg, from) {
		return false
	}
	x.set(to, arg.Phase)
	if c.evaluates(arg) {
		var err error
		x.value, err = constant.Bitcast(arg.value, from, to)
		if err != nil {
			c.errorf(x.span, "%v", err)
			return false
		}
	}
	return true
}

// bufferView checks bufferView, or bufferArrayView if there is a third argument.
func (c *checker) bufferView(x *operand, e *syntax.Call, t *types.Type, args []operand) bool {
	p, typeAt := args[0].Type, span(e.Callee.Template()[0])
	switch {
	case p.Kind != types.Pointer || p.Elem.Kind != types.Buffer:
		c.errorf(args[0].span, "expected a pointer to a `buffer`, but this is `%s`", p)
		return false
	case !t.Is(types.HostShareable) || t.Is(types.HasAtomic) || t.Kind == types.Buffer:
		c.errorf(typeAt, "a buffer cannot be viewed as `%s`: the type must be host-shareable, and hold no atomic or buffer", t)
		return false
	case len(args) == 3 && !t.Is(types.RuntimeSized):
		c.errorf(typeAt, "`bufferArrayView` needs a runtime-sized type, but this is `%s`", t)
		return false
	}
	var bytes [2]int64 // the offset and the size, where they are known
	for i := range args[1:] {
		arg := &args[1+i]
		if !types.Integers.Has(arg.Type.Kind) {
			c.errorf(arg.span, "a number of bytes must be an `i32` or a `u32`, but this is `%s`", arg.Type)
			return false
		}
		if c.concretize(arg) && c.evaluates(arg) {
			bytes[i] = arg.value.Int()
			if bytes[i] < 0 {
				c.errorf(arg.span, "a number of bytes cannot be negative, but this is %d", bytes[i])
			}
		}
	}
	if c.storable(t, p.Space, p.Access, typeAt, true) && bytes[0] >= 0 && bytes[1] >= 0 {
		c.viewBounds(e, t, p.Elem, bytes[0], bytes[1], len(args) == 3 && c.evaluates(&args[2]))
	}
	x.set(c.table.Pointer(p.Space, t, p.Access), RuntimePhase)
	x.root, x.View = args[0].root, Part
	if x.root != nil {
		x.root.Viewed = max(x.root.Viewed, t.MinSize())
	}
	return true
}

func (c *checker) viewBounds(e *syntax.Call, t, buffer *types.Type, offset, size int64, sized bool) {
	switch least, tail := t.MinSize(), t.Tail(); {
	case offset%t.Align != 0:
		c.errorf(span(e.Args[1]), "the offset must be a multiple of %d, the alignment of `%s`", t.Align, t)
	case sized && (size < least || (size-least)%tail.Stride() != 0):
		c.errorf(span(e.Args[2]), "the size of `%s` must be %d plus a multiple of %d, but is %d", t, least, tail.Stride(), size)
	case buffer.Len > 0 && offset+max(size, least) > buffer.Len:
		c.errorf(e.Span, "this view ends at byte %d, past the end of `%s`", offset+max(size, least), buffer)
	}
}

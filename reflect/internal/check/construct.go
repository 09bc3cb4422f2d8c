package check

import (
	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// construct checks a value constructor.
func (c *checker) construct(x *operand, e *syntax.Call, callee *Object, args []operand) bool {
	phase := ConstPhase
	for i := range args {
		phase = max(phase, args[i].Phase)
	}
	var t *types.Type
	if callee.Kind == generator && e.Callee.Template() == nil && callee.Type.Kind <= types.Array {
		t = c.infer(e, callee.Type, args, phase == ConstPhase)
	} else {
		t = c.typeOf(e.Callee, callee)
	}
	if t == nil {
		return false
	}
	if !t.Is(types.Constructible) {
		c.errorf(e.Callee.Span, "`%s` cannot be constructed: %s", t, whyNotConstructible(t))
		return false
	}
	x.set(t, phase)
	x.value = constant.Value{}
	switch {
	case len(args) == 0:
		return true
	case len(args) == 1 && t.Kind <= types.Matrix && args[0].Type.Rows == t.Rows && args[0].Type.Columns == t.Columns:
		ok := c.convert(&args[0], t)
		x.value = args[0].value
		return ok
	case t.IsScalar():
		_, text := typesOf(args)
		c.errorf(e.Span, "`%s` converts one scalar, but gets (%s)", t, text)
		return false
	case t.Kind == types.Vector:
		return c.vector(x, args)
	case t.Kind == types.Matrix:
		return c.matrix(x, args)
	}
	return c.aggregate(x, args)
}

// infer returns the type that a constructor with no template arguments makes.
func (c *checker) infer(e *syntax.Call, shape *types.Type, args []operand, abstract bool) *types.Type {
	if len(args) == 0 && shape.Kind != types.Vector {
		c.template(e.Callee, 1, 1, "f32")
		return nil
	}
	if shape.Kind == types.Array {
		if !c.unify(args, abstract, "an array's elements") || !c.nestable(args[0].Type, args[0].span, "an array's element") {
			return nil
		}
		return c.array(args[0].Type, types.Length{N: int64(len(args))}, e.Span)
	}
	kinds := types.Scalars
	if shape.Kind == types.Matrix {
		kinds = types.Floats
	}
	if !abstract {
		kinds &^= types.Abstracts
	}
	for i := range args {
		t := args[i].Type
		kinds &= t.Scalar.Targets()
		if kinds == 0 || t.Kind > types.Matrix {
			_, text := typesOf(args)
			c.errorf(args[i].span, "`%s` cannot be made of (%s)", c.name(e.Callee.Name), text).
				Helpf("all components must have one scalar type, which for a matrix is `f32` or `f16`")
			return nil
		}
	}
	return types.Mat(kinds.Best(), shape.Columns, shape.Rows)
}

func (c *checker) vector(x *operand, args []operand) bool {
	t, total := x.Type, 0
	for i := range args {
		arg := &args[i]
		if arg.Type.Kind > types.Vector {
			c.errorf(arg.span, "a vector is made of scalars and vectors, but this is `%s`", arg.Type)
			return false
		}
		total += int(arg.Type.Rows)
		if !c.assign(arg, types.Vec(t.Scalar, arg.Type.Rows), "what the vector takes") {
			return false
		}
	}
	if total != 1 && total != int(t.Rows) {
		c.errorf(x.span, "`%s` has %d components, but gets %d", t, t.Rows, total)
		return false
	}
	if c.evaluates(x) {
		parts := c.parts(int(t.Rows))[:0]
		for i := 0; len(parts) < int(t.Rows); i = (i + 1) % len(args) { // a lone scalar is repeated
			for lane := range int(args[i].Type.Rows) {
				parts = append(parts, args[i].value.At(lane))
			}
		}
		x.value = constant.Composite(parts)
	}
	return true
}

func (c *checker) matrix(x *operand, args []operand) bool {
	t := x.Type
	columns, rows := int(t.Columns), int(t.Rows)
	if len(args) == columns && !args[0].Type.IsScalar() {
		return c.aggregate(x, args)
	}
	if len(args) != columns*rows {
		_, text := typesOf(args)
		c.errorf(x.span, "`%s` is made of %d columns or %d scalars, but gets (%s)", t, columns, columns*rows, text)
		return false
	}
	for i := range args {
		if !c.assign(&args[i], t.Elem.Elem, "the matrix's element") {
			return false
		}
	}
	if c.evaluates(x) {
		parts := c.parts(columns)
		for i := range parts {
			parts[i] = c.join(args[i*rows : (i+1)*rows])
		}
		x.value = constant.Composite(parts)
	}
	return true
}

// aggregate makes an array, struct or matrix from one argument for each part.
func (c *checker) aggregate(x *operand, args []operand) bool {
	t, part, what := x.Type, "element", "the array's element"
	switch t.Kind {
	case types.Struct:
		part, what = "member", "the member"
	case types.Matrix:
		part, what = "column", "the matrix's column"
	}
	if int64(len(args)) != t.Len {
		c.declaredHere(c.errorf(x.span, "`%s` has %d %s%s, but gets %d", t, t.Len, part, plural(int(t.Len)), len(args)), c.structs[t])
		return false
	}
	if len(args) > maxArrayArgs {
		c.errorf(x.span, "this array lists too many elements: the limit is %d", maxArrayArgs)
		return false
	}
	for i := range args {
		if !c.assign(&args[i], t.Part(i), what) {
			return false
		}
	}
	if c.evaluates(x) {
		x.value = c.join(args)
		if x.value.Weight() > maxScalars {
			c.errorf(x.span, "this constant holds too many numbers: the limit is %d", maxScalars)
			return false
		}
	}
	return true
}

func (c *checker) join(args []operand) constant.Value {
	parts := c.parts(len(args))
	for i := range args {
		parts[i] = args[i].value
	}
	return constant.Composite(parts)
}

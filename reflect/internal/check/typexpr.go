package check

import (
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// typ returns the type that e denotes, or nil.
func (c *checker) typ(e syntax.Expr) *types.Type {
	o := c.resolveExpr(e, &asType)
	if o == nil {
		return nil
	}
	return c.typeOf(syntax.Unparen(e).(*syntax.Ident), o)
}

// typeOf returns the type that id denotes, given the object that it resolves to.
func (c *checker) typeOf(id *syntax.Ident, o *Object) *types.Type {
	if o.Kind == TypeName {
		if o.Decl == nil && o.Type.Scalar == types.F16 {
			c.need(shaderF16, id.Span)
		}
		return o.Type
	}
	switch shape := o.Type; shape.Kind {
	case types.Vector:
		return c.numericType(id, shape, types.Scalars, "a scalar type")
	case types.Matrix:
		return c.numericType(id, shape, types.Floats, "`f32` or `f16`")
	case types.Array:
		return c.arrayType(id)
	case types.Atomic:
		return c.atomicType(id)
	case types.Buffer:
		return c.bufferType(id)
	case types.Pointer:
		return c.pointerType(id)
	default:
		return c.textureType(id, shape.Texture)
	}
}

// template checks the number of id's template arguments. The example shows a right list.
func (c *checker) template(id *syntax.Ident, low, high int, example string) bool {
	n, name := len(id.Template()), c.file.Name(id.Name.Symbol)
	switch {
	case n >= low && n <= high:
		return true
	case high == 0:
		c.errorf(id.Span, "`%s` takes no template arguments", name)
	case n < low:
		c.errorf(id.Span, "`%s` needs %d template argument%s, as in `%s<%s>`", name, low, plural(low), name, example)
	default:
		c.errorf(span(id.Template()[high]), "`%s` takes at most %d template argument%s, as in `%s<%s>`", name, high, plural(high), name, example)
	}
	return false
}

// scalarArg returns the kind of id's one template argument, which must be in the set, or Invalid.
func (c *checker) scalarArg(id *syntax.Ident, set types.Set, what string) types.Kind {
	if !c.template(id, 1, 1, "f32") {
		return types.Invalid
	}
	switch t := c.typ(id.Template()[0]); {
	case t == nil:
	case set.Has(t.Kind):
		return t.Kind
	default:
		c.errorf(span(id.Template()[0]), "`%s` needs %s, but this is `%s`", c.name(id.Name), what, t)
	}
	return types.Invalid
}

func (c *checker) numericType(id *syntax.Ident, shape *types.Type, set types.Set, what string) *types.Type {
	return types.Mat(c.scalarArg(id, set, what), shape.Columns, shape.Rows) // nil for Invalid
}

func (c *checker) arrayType(id *syntax.Ident) *types.Type {
	if !c.template(id, 1, 2, "f32, 4") {
		return nil
	}
	elem := c.typ(id.Template()[0])
	length, ok := c.length(id.Template()[1:], "an array's length")
	if elem == nil || !c.nestable(elem, span(id.Template()[0]), "an array's element") || !ok {
		return nil
	}
	return c.array(elem, length, id.Span)
}

func (c *checker) array(elem *types.Type, length types.Length, at syntax.Span) *types.Type {
	if length.N > maxTypeSize/types.RoundUp(elem.Align, elem.Size) {
		c.errorf(at, "this array is too large: the limit is %d bytes", int64(maxTypeSize))
		return nil
	}
	return c.withinLimits(c.table.Array(elem, length), at)
}

func (c *checker) withinLimits(t *types.Type, at syntax.Span) *types.Type {
	switch {
	case t.Depth > maxTypeDepth:
		c.errorf(at, "this type is nested too deeply: the limit is %d levels", maxTypeDepth)
	case t.Size > maxTypeSize:
		c.errorf(at, "this type is too large: the limit is %d bytes", int64(maxTypeSize))
	default:
		return t
	}
	return nil
}

// nestable checks that a type can be a part of an array or struct.
func (c *checker) nestable(t *types.Type, at syntax.Span, what string) bool {
	switch {
	case t.Kind > types.Atomic:
		c.errorf(at, "%s cannot be `%s`", what, t)
	case t.Is(types.RuntimeSized):
		c.errorf(at, "%s cannot be `%s`, whose size is only known at run time", what, t)
	case t.Is(types.OverrideSized):
		c.errorf(at, "%s cannot be `%s`, whose size depends on an override", what, t)
	default:
		return true
	}
	return false
}

// length checks the optional length of an array or buffer.
func (c *checker) length(optional []syntax.Expr, what string) (types.Length, bool) {
	if len(optional) == 0 {
		return types.Length{}, true
	}
	var x operand
	e, unevaluated := optional[0], c.unevaluated
	c.unevaluated = false // a type is needed whether or not its value is
	ok := c.integer(&x, e, OverridePhase, what) && c.concretize(&x)
	c.unevaluated = unevaluated
	switch {
	case !ok:
		return types.Length{}, false
	case x.Phase == OverridePhase && x.Object != nil:
		return types.Length{Override: int64(x.Object.Index) + 1, Text: c.nameOf(x.Object)}, true
	case x.Phase == OverridePhase:
		return types.Length{Override: -int64(e.Node().ID) - 1, Text: c.file.Text(x.span)}, true
	case x.value.Int() <= 0:
		c.errorf(x.span, "%s must be at least 1, but is %d", what, x.value.Int())
		return types.Length{}, false
	}
	return types.Length{N: x.value.Int()}, true
}

func (c *checker) atomicType(id *syntax.Ident) *types.Type {
	if !c.template(id, 1, 1, "u32") {
		return nil
	}
	switch elem := c.typ(id.Template()[0]); elem {
	case nil:
	case types.Vec(types.U32, 2):
		c.need(wideAtomics, id.Span)
		return c.table.Atomic(elem)
	case i32Type, u32Type:
		return c.table.Atomic(elem)
	default:
		c.errorf(span(id.Template()[0]), "`atomic` needs `i32` or `u32`, but this is `%s`", elem)
	}
	return nil
}

func (c *checker) bufferType(id *syntax.Ident) *types.Type {
	if !c.template(id, 0, 1, "256") {
		return nil
	}
	c.need(bufferView, id.Span)
	size, ok := c.length(id.Template(), "a buffer's size")
	unit := int64(4)
	if c.enabled[shaderF16] {
		unit = 2
	}
	switch {
	case !ok:
		return nil
	case size.N%unit != 0:
		c.errorf(span(id.Template()[0]), "a buffer's size must be a multiple of %d, but is %d", unit, size.N)
		return nil
	}
	return c.table.Buffer(size)
}

func (c *checker) pointerType(id *syntax.Ident) *types.Type {
	if !c.template(id, 2, 3, "function, f32") {
		return nil
	}
	space, access := c.spaceAndAccess(id.Template()[0], id.Template()[2:])
	elem := c.typ(id.Template()[1])
	if space == 0 || elem == nil || !c.storable(elem, space, access, span(id.Template()[1]), true) {
		return nil
	}
	return c.table.Pointer(space, elem, access)
}

func (c *checker) textureType(id *syntax.Ident, kind types.TextureKind) *types.Type {
	switch types.Textures[kind].Class {
	case types.SampledTexture:
		if texel := c.scalarArg(id, 1<<types.F32|1<<types.I32|1<<types.U32, "`f32`, `i32` or `u32`"); texel != types.Invalid {
			return c.table.Texture(kind, texel, 0, 0)
		}
	case types.StorageTexture:
		if c.template(id, 2, 2, "rgba8unorm, write") {
			return c.storageTextureType(id, kind)
		}
	default:
		if c.template(id, 0, 0, "") {
			return c.table.Texture(kind, types.F32, 0, 0)
		}
	}
	return nil
}

func (c *checker) storageTextureType(id *syntax.Ident, kind types.TextureKind) *types.Type {
	format, access := c.resolveExpr(id.Template()[0], &asFormat), c.resolveExpr(id.Template()[1], &asAccess)
	if format == nil || access == nil {
		return nil
	}
	info := types.Formats[format.Index]
	if info.Tier1 {
		c.need(tier1Formats, id.Span)
		c.need(tier1Device, id.Span)
	}
	if info.Name == "bgra8unorm" {
		c.need(bgraStorage, id.Span)
	}
	if access.Access != types.Write {
		c.need(readableStorageTextures, id.Span)
	}
	if access.Access == types.ReadWrite && info.Tier2 {
		c.need(tier2Formats, id.Span)
	}
	return c.table.Texture(kind, info.Scalar, types.Format(format.Index), access.Access)
}

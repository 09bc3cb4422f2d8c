package model

import (
	"fmt"

	"github.com/wgslgen/wgslgen/reflect"
)

// maxTypeSize is the size past which a WGSL type has no Go type, since Go
// cannot pass values much larger. It is WebGPU's default limit on a binding.
const maxTypeSize = 128 << 20

// A Kind is a kind of Type.
type Kind uint8

// The kinds of type.
const (
	Basic      Kind = iota // one of Go's own, called Name
	Half                   // gpu.Float16
	Array                  // [Len]Elem; a vector too
	Matrix                 // [Len*Rows]Elem, column by column
	Padded                 // gpu.Name[Elem]: a matrix of Len columns, or a vector if Len is 0
	Structured             // Struct
	Mapped                 // the user's type, in place of Elem
)

// A Type is a Go type for WGSL values. Equal types are the same pointer.
type Type struct {
	Kind Kind
	GoType
	Len, Rows int
	Elem      *Type
	Struct    *Struct
	Size      int // in bytes
}

// align returns the type's alignment in Go.
func (t *Type) align() int {
	switch {
	case t.Struct != nil:
		return t.Struct.align
	case t.Elem != nil:
		return t.Elem.align()
	}
	return t.Size
}

// host reports whether the type can have the bytes that a shader sees.
func (t *Type) host() bool {
	switch {
	case t.Struct != nil:
		return t.Struct.Host
	case t.Elem != nil:
		return t.Elem.host()
	}
	return t.Name != "bool"
}

func (b *builder) intern(t Type) *Type {
	if b.sameType[t] == nil {
		b.sameType[t] = new(t)
	}
	return b.sameType[t]
}

func (b *builder) basic(name string, size int) *Type {
	return b.intern(Type{Kind: Basic, GoType: GoType{Name: name}, Size: size})
}

func (b *builder) arrayOf(n int, elem *Type) *Type {
	if elem == nil || n > maxTypeSize/elem.Size {
		return nil
	}
	return b.intern(Type{Kind: Array, Len: n, Elem: elem, Size: n * elem.Size})
}

func (b *builder) padded(name string, columns int, scalar *Type) *Type {
	return b.intern(Type{Kind: Padded, GoType: GoType{Name: name}, Len: columns, Elem: scalar, Size: max(columns, 1) * 4 * scalar.Size})
}

// A style is a way to give a WGSL type in Go.
type style uint8

const (
	inBuffer style = iota // with WGSL's padding, and the user's types
	natural               // with neither, and abstract numbers in 32 bits
	wide                  // the same, but in 64 bits
)

type typeUse struct {
	t     *reflect.Type
	style style
}

// typeOf returns the Go type for t, or nil if it is too large or runtime-sized.
func (b *builder) typeOf(t *reflect.Type, style style) *Type {
	goType, ok := b.types[typeUse{t, style}]
	if !ok {
		goType = b.convert(t, style)
		if user, ok := b.Types[t.String()]; ok && style == inBuffer {
			goType = b.mapped(user, goType)
		}
		b.types[typeUse{t, style}] = goType
	}
	return goType
}

func (b *builder) convert(t *reflect.Type, style style) *Type {
	switch t.Kind {
	case reflect.Atomic:
		return b.typeOf(t.Elem, style)
	case reflect.Vector:
		return b.arrayOf(t.Len, b.scalar(t.Elem.Kind, style))
	case reflect.Matrix:
		scalar := b.scalar(t.Elem.Kind, style)
		if t.Rows == 3 && style == inBuffer {
			return b.padded(fmt.Sprintf("Mat%dx3", t.Columns), t.Columns, scalar)
		}
		return b.intern(Type{Kind: Matrix, Len: t.Columns, Rows: t.Rows, Elem: scalar, Size: t.Columns * t.Rows * scalar.Size})
	case reflect.Array:
		if t.Len == 0 {
			return nil
		}
		return b.arrayOf(t.Len, b.elementOf(t, style))
	case reflect.Structure:
		if s := b.structOf(t.Struct); s != nil && s.Tail == nil {
			return b.structType(s)
		}
		return nil
	}
	return b.scalar(t.Kind, style)
}

func (b *builder) structType(s *Struct) *Type {
	return b.intern(Type{Kind: Structured, Struct: s, Size: s.Size})
}

// elementOf returns the type of an array's elements, which in a buffer has the size of its stride.
func (b *builder) elementOf(array *reflect.Type, style style) *Type {
	if t := array.Elem; style == inBuffer && t.Kind == reflect.Vector && t.Len == 3 && t.Elem.Kind != reflect.Bool {
		return b.padded("PaddedVec3", 0, b.scalar(t.Elem.Kind, style))
	}
	return b.typeOf(array.Elem, style)
}

func (b *builder) scalar(kind reflect.Kind, style style) *Type {
	switch {
	case kind == reflect.AbstractInt && style == wide:
		return b.basic("int64", 8)
	case kind == reflect.AbstractFloat && style == wide:
		return b.basic("float64", 8)
	case kind == reflect.I32 || kind == reflect.AbstractInt:
		return b.basic("int32", 4)
	case kind == reflect.F32 || kind == reflect.AbstractFloat:
		return b.basic("float32", 4)
	case kind == reflect.U32:
		return b.basic("uint32", 4)
	case kind == reflect.F16:
		return b.intern(Type{Kind: Half, Size: 2})
	case kind == reflect.Bool:
		return b.basic("bool", 1)
	}
	return nil
}

func (b *builder) mapped(user GoType, t *Type) *Type {
	if t.Kind == Mapped {
		t = t.Elem
	}
	return b.intern(Type{Kind: Mapped, GoType: user, Elem: t, Size: t.Size})
}

// directed returns t, or the type that a directive puts in its place.
func (b *builder) directed(d *reflect.Decl, t *Type) *Type {
	if directive := find(d, "type"); directive != nil && t != nil {
		if user, err := parseGoType(directive.Args); err == nil {
			return b.mapped(user, t)
		}
	}
	return t
}

package types

import (
	"fmt"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/slab"
)

// A Table makes the types of one module, each once. The zero Table is ready to use.
type Table struct {
	known map[key]*Type
}

// Emptied returns a table for another module, which takes over the memory of tb.
func (tb *Table) Emptied() Table { return Table{slab.Emptied(tb.known)} }

// A key identifies a type by its kind, its element, and its other parameters packed into numbers.
type key struct {
	elem     *Type
	kind     int64
	n, extra int64
}

func (tb *Table) intern(k key, build func() *Type) *Type {
	t := tb.known[k]
	if t == nil {
		if tb.known == nil {
			tb.known = map[key]*Type{}
		}
		t = build()
		tb.known[k] = t
	}
	return t
}

// A Length is the element count of an array, or the size of a buffer. The zero Length is that of a runtime-sized type.
type Length struct {
	N int64 // a constant length
	// Override tells the lengths that overrides decide apart, and is 0 for others. Text is how such a length is written.
	Override int64
	Text     string
}

func (n Length) flags() Flags {
	switch {
	case n.Override != 0:
		return OverrideSized
	case n.N == 0:
		return RuntimeSized
	}
	return 0
}

// Array returns an array type.
func (tb *Table) Array(elem *Type, n Length) *Type {
	return tb.intern(key{elem, int64(Array), n.N, n.Override}, func() *Type {
		t := &Type{Kind: Array, Scalar: elem.Scalar, Depth: elem.Depth + 1, Elem: elem, Len: n.N, Align: elem.Align, Name: n.Text}
		t.Size = max(n.N, 1) * t.Stride()
		t.Flags = elem.Flags | HasArray | n.flags()
		if n.N == 0 {
			t.Flags &^= Constructible
		}
		if n.Override != 0 {
			t.Flags &^= HostShareable
		}
		if n.N > MaxLength {
			t.Flags |= HasLongArray
		}
		if t.Stride()%16 != 0 {
			t.Flags |= Compact
		}
		return t
	})
}

// Buffer returns a buffer type.
func (tb *Table) Buffer(n Length) *Type {
	return tb.intern(key{nil, int64(Buffer), n.N, n.Override}, func() *Type {
		return &Type{Kind: Buffer, Flags: HostShareable | n.flags(), Len: n.N, Size: n.N, Align: 1, Name: n.Text}
	})
}

// Atomic returns an atomic type.
func (tb *Table) Atomic(elem *Type) *Type {
	return tb.intern(key{elem: elem, kind: int64(Atomic)}, func() *Type {
		t := &Type{Kind: Atomic, Flags: HostShareable | HasAtomic, Elem: elem, Size: elem.Size, Align: elem.Align}
		if elem.Kind == Vector {
			t.Flags |= HasWideAtomic
		}
		return t
	})
}

// Pointer returns a pointer type.
func (tb *Table) Pointer(space Space, elem *Type, access Access) *Type {
	return tb.intern(key{elem, int64(Pointer), int64(space), int64(access)}, func() *Type {
		return &Type{Kind: Pointer, Space: space, Access: access, Elem: elem}
	})
}

// Texture returns a texture type. Only storage textures have a format and an access mode.
func (tb *Table) Texture(kind TextureKind, texel Kind, format Format, access Access) *Type {
	return tb.intern(key{Scalar(texel), int64(Texture), int64(kind), int64(format)<<8 | int64(access)}, func() *Type {
		return &Type{Kind: Texture, Texture: kind, Scalar: texel, Format: format, Access: access}
	})
}

// A Result is one of the families of struct that built-in functions return.
type Result int64

// The families of result.
const (
	Frexp Result = iota + 1
	Modf
	Exchange
)

// Result returns the struct that a built-in function gives for an argument of type arg.
func (tb *Table) Result(family Result, arg *Type) *Type {
	return tb.intern(key{elem: arg, kind: int64(Struct), n: int64(family)}, func() *Type {
		suffix := strings.TrimSuffix(scalarNames[arg.Scalar], "-float")
		if arg.Kind == Vector {
			suffix = fmt.Sprintf("vec%d_%s", arg.Rows, suffix)
		}
		name, second := "__modf_result_", Member{Name: "whole", Type: arg}
		switch {
		case family == Exchange:
			return NewStruct("__atomic_compare_exchange_result<"+suffix+">",
				[]Member{{Name: "old_value", Type: arg}, {Name: "exchanged", Type: Scalar(Bool)}})
		case family == Frexp && arg.Is(Abstract):
			name, second = "__frexp_result_", Member{Name: "exp", Type: Vec(AbstractInt, arg.Rows)}
		case family == Frexp:
			name, second = "__frexp_result_", Member{Name: "exp", Type: Vec(I32, arg.Rows)}
		}
		t := NewStruct(name+suffix, []Member{{Name: "fract", Type: arg}, second})
		t.Scalar = arg.Scalar
		return t
	})
}

// WithScalar returns the abstract type t with another kind at its leaves. The kind is among t.Scalar's Targets.
func (tb *Table) WithScalar(t *Type, k Kind) *Type {
	switch t.Kind {
	case Array:
		return tb.Array(tb.WithScalar(t.Elem, k), Length{N: t.Len})
	case Struct:
		family := Modf
		if t.Members[1].Name == "exp" {
			family = Frexp
		}
		return tb.Result(family, Vec(k, t.Members[0].Type.Rows))
	}
	return Mat(k, t.Columns, t.Rows)
}

// Concrete returns the concretization of t.
func (tb *Table) Concrete(t *Type) *Type {
	if !t.Is(Abstract) {
		return t
	}
	return tb.WithScalar(t, t.Scalar.Concrete())
}

// Converts reports whether a value of type from converts automatically to the type to.
func (tb *Table) Converts(from, to *Type) bool {
	return from == to || from.Is(Abstract) && from.Scalar.Targets().Has(to.Scalar) && tb.WithScalar(from, to.Scalar) == to
}

// Common returns the type that both a and b convert to at the lowest rank, or nil.
func (tb *Table) Common(a, b *Type) *Type {
	switch {
	case tb.Converts(a, b):
		return b
	case tb.Converts(b, a):
		return a
	}
	return nil
}

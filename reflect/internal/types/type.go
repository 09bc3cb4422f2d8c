// Package types represents WGSL's types and their memory layouts.
// Equal types are the same pointer.
package types

import (
	"fmt"
	"math/bits"
)

// A Kind is a kind of type.
type Kind uint8

// The scalar kinds come first, in the order in which automatic conversion prefers them.
const (
	Invalid Kind = iota
	AbstractInt
	I32
	U32
	AbstractFloat
	F32
	F16
	Bool

	Vector
	Matrix
	Array
	Struct
	Atomic
	Buffer
	Pointer
	Texture
	Sampler
	ComparisonSampler
)

var scalarNames = [...]string{"invalid", "abstract-int", "i32", "u32", "abstract-float", "f32", "f16", "bool"}

// IsScalar reports whether k is bool or a number.
func (k Kind) IsScalar() bool { return Scalars.Has(k) }

// Concrete returns the kind that a scalar takes when nothing asks for another.
func (k Kind) Concrete() Kind { return (k.Targets() &^ Abstracts).Best() }

// Targets returns the scalars that k converts to automatically, itself among them.
func (k Kind) Targets() Set {
	switch k {
	case AbstractInt:
		return Numbers
	case AbstractFloat:
		return Floats
	}
	return 1 << k & Scalars
}

// A Set is a set of scalar kinds.
type Set uint8

// Sets that the type rules name.
const (
	Abstracts Set = 1<<AbstractInt | 1<<AbstractFloat
	Integers  Set = 1<<AbstractInt | 1<<I32 | 1<<U32
	Floats    Set = 1<<AbstractFloat | 1<<F32 | 1<<F16
	Numbers       = Integers | Floats
	Scalars       = Numbers | 1<<Bool
)

// Has reports whether k is in s.
func (s Set) Has(k Kind) bool { return s>>k&1 != 0 }

// Best returns the kind in s with the lowest conversion rank, or Invalid if s is empty.
func (s Set) Best() Kind { return Kind(bits.TrailingZeros8(uint8(s)) & 7) }

// Flags are the properties of a type that follow from its parts.
type Flags uint16

// The properties of types.
const (
	Constructible Flags = 1 << iota
	HostShareable
	Abstract
	RuntimeSized  // it is, or ends in, a runtime-sized array or buffer
	OverrideSized // it is an array or buffer whose length is an override-expression
	HasAtomic
	HasWideAtomic // it holds an atomic<vec2<u32>>
	HasArray
	HasLongArray // it holds an array of more than MaxLength elements
	// Compact marks a layout that the uniform address space takes only
	// with the language feature uniform_buffer_standard_layout.
	Compact
)

// MaxLength is the length of the longest array that browsers take outside storage buffers.
const MaxLength = 65535

// A Type is a WGSL type. References are not types here: the checker tracks them beside their store type.
type Type struct {
	Kind Kind
	// Scalar is the kind at the leaves of a scalar, vector, matrix, array of these,
	// or result of frexp or modf. For a texture it is what a texel is made of.
	Scalar Kind
	// Rows is a vector's width or a matrix's rows, and 1 for a scalar. Columns is a matrix's, and otherwise 0.
	Rows, Columns uint8
	Flags         Flags
	// Depth is how deeply composites nest in the type.
	Depth uint16

	Space   Space  // of a pointer
	Access  Access // of a pointer or storage texture
	Texture TextureKind
	Format  Format

	// Elem is a vector's scalar, a matrix's column, an array's element, or what an atomic or pointer holds.
	Elem *Type
	// Len counts the Elems of a vector, matrix or array, a struct's Members or a buffer's bytes.
	// It is 0 if it is not known yet.
	Len int64
	// Size and Align are in bytes. An unknown length counts as 1, and an abstract number as 32 bits.
	Size, Align int64

	// Name is a struct's name, or the text of a length that overrides decide.
	Name    string
	Members []Member
	byName  map[string]int // of a struct with many members
}

// Is reports whether t has any of the flags.
func (t *Type) Is(f Flags) bool { return t.Flags&f != 0 }

// IsScalar reports whether t is bool or a number.
func (t *Type) IsScalar() bool { return t.Kind.IsScalar() }

// IsHandle reports whether t is a texture or a sampler.
func (t *Type) IsHandle() bool { return t.Kind >= Texture }

// IsScalarOrVector reports whether t is a scalar of the set, or a vector of one.
func (t *Type) IsScalarOrVector(s Set) bool { return t.Kind <= Vector && s.Has(t.Scalar) }

// Stride returns the distance in bytes between the Elems of a matrix or array.
func (t *Type) Stride() int64 { return RoundUp(t.Elem.Align, t.Elem.Size) }

// Part returns the type of a composite's i'th component.
func (t *Type) Part(i int) *Type {
	if t.Kind == Struct {
		return t.Members[i].Type
	}
	return t.Elem
}

// String returns the type as WGSL writes it.
func (t *Type) String() string {
	switch t.Kind {
	case Vector:
		return fmt.Sprintf("vec%d<%s>", t.Rows, t.Elem)
	case Matrix:
		return fmt.Sprintf("mat%dx%d<%s>", t.Columns, t.Rows, t.Elem.Elem)
	case Array:
		if t.Is(RuntimeSized) {
			return "array<" + t.Elem.String() + ">"
		}
		return "array<" + t.Elem.String() + ", " + t.length() + ">"
	case Struct:
		return t.Name
	case Atomic:
		return "atomic<" + t.Elem.String() + ">"
	case Buffer:
		if t.Is(RuntimeSized) {
			return "buffer"
		}
		return "buffer<" + t.length() + ">"
	case Pointer:
		if t.Space == Storage {
			return fmt.Sprintf("ptr<%s, %s, %s>", t.Space, t.Elem, t.Access)
		}
		return fmt.Sprintf("ptr<%s, %s>", t.Space, t.Elem)
	case Texture:
		return t.textureString()
	case Sampler:
		return "sampler"
	case ComparisonSampler:
		return "sampler_comparison"
	}
	return scalarNames[t.Kind]
}

func (t *Type) length() string {
	if t.Is(OverrideSized) {
		return t.Name
	}
	return fmt.Sprint(t.Len)
}

// RoundUp returns the least multiple of k that is at least n.
func RoundUp(k, n int64) int64 { return (n + k - 1) / k * k }

// The sampler types.
var (
	SamplerType           = &Type{Kind: Sampler}
	ComparisonSamplerType = &Type{Kind: ComparisonSampler}
)

// numeric holds every scalar, vector and matrix, by scalar kind, columns and rows.
var numeric [Bool + 1][5][5]*Type

func init() {
	all := make([]Type, 0, int(Bool)*13)
	add := func(t Type) *Type {
		all = append(all, t)
		numeric[t.Scalar][t.Columns][t.Rows] = &all[len(all)-1]
		return &all[len(all)-1]
	}
	for k := AbstractInt; k <= Bool; k++ {
		size, flags := int64(4), Constructible
		switch {
		case Abstracts.Has(k):
			flags |= Abstract
		case k != Bool:
			flags |= HostShareable
		}
		if k == F16 {
			size = 2
		}
		scalar := add(Type{Kind: k, Scalar: k, Rows: 1, Flags: flags, Size: size, Align: size})
		for rows := int64(2); rows <= 4; rows++ {
			align := RoundUp(2, rows) * size
			column := add(Type{Kind: Vector, Scalar: k, Rows: uint8(rows), Flags: flags, Depth: 1,
				Elem: scalar, Len: rows, Size: rows * size, Align: align})
			for columns := int64(2); columns <= 4 && Floats.Has(k); columns++ {
				add(Type{Kind: Matrix, Scalar: k, Rows: uint8(rows), Columns: uint8(columns), Flags: flags, Depth: 2,
					Elem: column, Len: columns, Size: columns * align, Align: align})
			}
		}
	}
}

// Scalar returns the scalar type of a kind.
func Scalar(k Kind) *Type { return numeric[k][0][1] }

// Vec returns a vector type, or the scalar type if n is 1.
func Vec(k Kind, n uint8) *Type { return numeric[k][0][n] }

// Mat returns a matrix type, or what Vec does if columns is 0.
func Mat(k Kind, columns, rows uint8) *Type { return numeric[k][columns][rows] }

package reflect

import "fmt"

// A Kind is a kind of Type.
type Kind string

// The kinds of type. Abstract numbers occur only in constants.
const (
	Bool          Kind = "bool"
	I32           Kind = "i32"
	U32           Kind = "u32"
	F32           Kind = "f32"
	F16           Kind = "f16"
	AbstractInt   Kind = "abstract-int"
	AbstractFloat Kind = "abstract-float"

	Vector    Kind = "vector"
	Matrix    Kind = "matrix"
	Array     Kind = "array"
	Atomic    Kind = "atomic"
	Structure Kind = "struct"
	// Buffer is WGSL's buffer or buffer<N>: bytes that the shader views as it likes.
	Buffer Kind = "buffer"

	SampledTexture    Kind = "texture"
	DepthTexture      Kind = "depth-texture"
	StorageTexture    Kind = "storage-texture"
	ExternalTexture   Kind = "external-texture"
	Sampler           Kind = "sampler"
	ComparisonSampler Kind = "comparison-sampler"
)

// A Type is a WGSL type, with aliases resolved. Within a Module, equal types are the same pointer.
type Type struct {
	Kind Kind
	// Size and Align are in bytes. A runtime-sized array counts one element.
	// They are 0 for textures, samplers and types that hold abstract numbers.
	Size, Align int
	// Elem is the scalar of a vector or matrix, what an atomic holds (I32, U32 or a vec2<u32>),
	// the element of an array,
	// or the scalar (F32, I32 or U32) that reading a texture gives.
	Elem *Type
	// Len is a vector's width, an array's length or a Buffer's bytes. It is 0 if the type is runtime-sized.
	Len int
	// Columns and Rows are a matrix's shape.
	Columns, Rows int
	// Stride is the distance in bytes between an array's elements or a matrix's columns.
	Stride int
	// Struct is set for a Structure. It is not in Module.Structs if it is
	// the result type of a built-in function such as frexp.
	Struct *Struct

	// Dimension is a texture's GPUTextureViewDimension: "1d", "2d", "2d-array", "cube", "cube-array" or "3d".
	Dimension    string
	Multisampled bool
	// Format and Access belong to a StorageTexture. Format is a GPUTextureFormat.
	Format string
	Access Access

	name fmt.Stringer
}

// String returns the type as WGSL writes it, such as "array<vec3<f32>, 4>".
func (t *Type) String() string { return t.name.String() }

// RuntimeSized reports whether t is, or ends in, an array whose length its buffer decides.
func (t *Type) RuntimeSized() bool {
	return (t.Kind == Array || t.Kind == Buffer) && t.Len == 0 || t.Kind == Structure && t.Struct.RuntimeSized
}

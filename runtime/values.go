package runtime

import (
	"strconv"

	"github.com/x448/float16"
)

// Float16 is WGSL's f16. It is a struct so that a number cannot be taken for its bits.
type Float16 struct{ bits float16.Float16 }

// ToFloat16 returns the Float16 nearest to f.
func ToFloat16(f float32) Float16 { return Float16{float16.Fromfloat32(f)} }

// Float16FromBits returns the Float16 with an IEEE 754 binary16 encoding, as files of weights hold them.
func Float16FromBits(bits uint16) Float16 { return Float16{float16.Frombits(bits)} }

// Bits returns the IEEE 754 binary16 encoding of h.
func (h Float16) Bits() uint16 { return h.bits.Bits() }

// Float32 returns the value of h, exactly.
func (h Float16) Float32() float32 { return h.bits.Float32() }

func (h Float16) String() string { return strconv.FormatFloat(float64(h.Float32()), 'g', -1, 32) }

// Component is a number that a vector or a matrix can hold.
type Component interface {
	float32 | int32 | uint32 | Float16
}

// PaddedVec3 is a vec3 in an array or a matrix, where it takes the room of a vec4.
// Shaders ignore the last element.
type PaddedVec3[T Component] [4]T

// PadVec3 pads a vector.
func PadVec3[T Component](v [3]T) PaddedVec3[T] { return PaddedVec3[T]{v[0], v[1], v[2]} }

// Flat returns the vector without its padding.
func (v PaddedVec3[T]) Flat() [3]T { return [3]T(v[:3]) }

type (
	// Mat2x3 is a matrix of two padded columns.
	Mat2x3[T Component] [2]PaddedVec3[T]
	// Mat3x3 is a matrix of three padded columns.
	Mat3x3[T Component] [3]PaddedVec3[T]
	// Mat4x3 is a matrix of four padded columns.
	Mat4x3[T Component] [4]PaddedVec3[T]
)

// PadMat2x3 pads a column-major matrix.
func PadMat2x3[T Component](flat [6]T) (m Mat2x3[T]) { padColumns(m[:], flat[:]); return m }

// PadMat3x3 pads a column-major matrix.
func PadMat3x3[T Component](flat [9]T) (m Mat3x3[T]) { padColumns(m[:], flat[:]); return m }

// PadMat4x3 pads a column-major matrix.
func PadMat4x3[T Component](flat [12]T) (m Mat4x3[T]) { padColumns(m[:], flat[:]); return m }

// Flat returns the matrix in column-major order, without its padding.
func (m Mat2x3[T]) Flat() (flat [6]T) { flattenColumns(flat[:], m[:]); return flat }

// Flat returns the matrix in column-major order, without its padding.
func (m Mat3x3[T]) Flat() (flat [9]T) { flattenColumns(flat[:], m[:]); return flat }

// Flat returns the matrix in column-major order, without its padding.
func (m Mat4x3[T]) Flat() (flat [12]T) { flattenColumns(flat[:], m[:]); return flat }

func padColumns[T Component](columns []PaddedVec3[T], flat []T) {
	for i := range columns {
		copy(columns[i][:3], flat[3*i:])
	}
}

func flattenColumns[T Component](flat []T, columns []PaddedVec3[T]) {
	for i := range columns {
		copy(flat[3*i:], columns[i][:3])
	}
}

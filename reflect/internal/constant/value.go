// Package constant holds the values of WGSL's const-expressions, and the arithmetic and conversions on them.
package constant

import (
	"math"
	"strconv"

	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// A Value is a constant whose type is kept beside it. The zero Value is the zero of every type,
// however large. Values are immutable, and share their parts.
type Value struct {
	bits  uint64 // a scalar's int64 or float64; a composite's Weight
	parts []Value
}

// Int returns an integer value.
func Int(i int64) Value { return Value{bits: uint64(i)} }

// Float returns a floating-point value.
func Float(f float64) Value { return Value{bits: math.Float64bits(f)} }

// Bool returns a bool value.
func Bool(b bool) Value {
	if b {
		return Value{bits: 1}
	}
	return Value{}
}

// Composite returns a vector, matrix, array or struct, and keeps the slice.
func Composite(parts []Value) Value {
	v := Value{parts: parts}
	for _, p := range parts {
		v.bits += p.Weight()
	}
	return v
}

// Int returns the value of an integer.
func (v Value) Int() int64 { return int64(v.bits) }

// Float returns the value of a floating-point number.
func (v Value) Float() float64 { return math.Float64frombits(v.bits) }

// Bool returns the value of a bool.
func (v Value) Bool() bool { return v.bits != 0 }

// Parts returns a composite's components, or nil if it is the zero Value.
func (v Value) Parts() []Value { return v.parts }

// At returns a composite's i'th component. A scalar is its own every component.
func (v Value) At(i int) Value {
	if v.parts == nil {
		return v
	}
	return v.parts[i]
}

// Weight counts the scalars and zero Values in v, shared ones each time that they occur.
func (v Value) Weight() uint64 {
	if v.parts == nil {
		return 1
	}
	return v.bits
}

// Format returns a scalar of kind k as text.
func (v Value) Format(k types.Kind) string {
	switch {
	case k == types.Bool:
		return strconv.FormatBool(v.Bool())
	case k == types.F32:
		return strconv.FormatFloat(v.Float(), 'g', -1, 32)
	case types.Floats.Has(k):
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	}
	return strconv.FormatInt(v.Int(), 10)
}

package constant

import (
	"fmt"
	"math"

	"github.com/x448/float16"

	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

var largest = [...]float64{types.AbstractFloat: math.MaxFloat64, types.F32: math.MaxFloat32, types.F16: maxF16}

// ConvertScalar converts v as a value constructor does. Automatic conversions are a subset of these.
func ConvertScalar(v Value, from, to types.Kind) (Value, error) {
	a := Arith{Kind: to}
	fromFloat := types.Floats.Has(from)
	switch {
	case from == to:
		return v, nil
	case to == types.Bool:
		return Bool(fromFloat && v.Float() != 0 || !fromFloat && v.Int() != 0), nil
	case a.IsFloat():
		f := float64(v.Int())
		if fromFloat {
			f = v.Float()
		}
		if r, _ := a.Round(f); math.Abs(f) <= largest[to] {
			return r, nil
		}
	case fromFloat:
		return Int(saturate(v.Float(), from, to)), nil
	default:
		if r := a.Wrap(v.Int()); from != types.AbstractInt || r.Int() == v.Int() {
			return r, nil
		}
	}
	return Value{}, fmt.Errorf("%s cannot be represented as %s", v.Format(from), types.Scalar(to))
}

// saturate truncates f to the nearest integer of kind to that the kind from can represent too.
func saturate(f float64, from, to types.Kind) int64 {
	low, high := float64(math.MinInt32), float64(math.MaxInt32)
	if to == types.U32 {
		low, high = 0, math.MaxUint32
	}
	if from == types.F32 {
		high = float64(math.Nextafter32(float32(high), 0))
	}
	return int64(min(max(f, low), high))
}

// A Converter converts values of any type. It converts each array once,
// however often the array is used or shared. The zero Converter is ready to use.
type Converter struct {
	arrays map[conversion]Value
}

type conversion struct {
	first *Value
	to    *types.Type
}

// Convert converts each scalar of v. The two types have the same shape.
func (c *Converter) Convert(v Value, from, to *types.Type) (Value, error) {
	switch {
	case from.IsScalar():
		return ConvertScalar(v, from.Kind, to.Kind)
	case from == to || v.parts == nil:
		return v, nil
	}
	key := conversion{&v.parts[0], to}
	if from.Kind == types.Array {
		if done, ok := c.arrays[key]; ok {
			return done, nil
		}
	}
	result := Value{v.bits, make([]Value, len(v.parts))}
	var err error
	for i := 0; i < len(v.parts) && err == nil; i++ {
		result.parts[i], err = c.Convert(v.parts[i], from.Part(i), to.Part(i))
	}
	if from.Kind == types.Array {
		if c.arrays == nil {
			c.arrays = map[conversion]Value{}
		}
		c.arrays[key] = result
	}
	return result, err
}

// Bitcast reinterprets the bits of a scalar or vector as another of the same size.
func Bitcast(v Value, from, to *types.Type) (Value, error) {
	var halves []uint16
	for i := range int(from.Rows) {
		switch x := v.At(i); from.Scalar {
		case types.F16:
			halves = append(halves, float16.Fromfloat32(float32(x.Float())).Bits())
		case types.F32:
			bits := math.Float32bits(float32(x.Float()))
			halves = append(halves, uint16(bits), uint16(bits>>16))
		default:
			if x.Int() < math.MinInt32 || x.Int() > math.MaxUint32 {
				return Value{}, fmt.Errorf("%d does not fit in 32 bits", x.Int())
			}
			halves = append(halves, uint16(x.bits), uint16(x.bits>>16))
		}
	}
	a := Arith{Kind: to.Scalar}
	parts := make([]Value, to.Rows)
	for i := range parts {
		finite := true
		if a.Kind == types.F16 {
			parts[i], finite = a.Round(float64(float16.Frombits(halves[i]).Float32()))
		} else if bits := uint32(halves[2*i]) | uint32(halves[2*i+1])<<16; a.Kind == types.F32 {
			parts[i], finite = a.Round(float64(math.Float32frombits(bits)))
		} else {
			parts[i] = a.Wrap(int64(bits))
		}
		if !finite {
			return Value{}, fmt.Errorf("these bits are an infinity or a NaN as %s", types.Scalar(a.Kind))
		}
	}
	if to.IsScalar() {
		return parts[0], nil
	}
	return Composite(parts), nil
}

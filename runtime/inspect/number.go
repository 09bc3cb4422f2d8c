package inspect

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/x448/float16"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// number is a scalar of WGSL. A float64 holds each of those exactly.
type number struct {
	value  float64
	scalar desc.Scalar
}

// String gives the fewest digits that tell the number from its neighbours as an f32.
func (n number) String() string {
	if n.scalar == desc.I32 || n.scalar == desc.U32 {
		return strconv.FormatFloat(n.value, 'f', 0, 64)
	}
	return strconv.FormatFloat(n.value, 'g', -1, 32)
}

// MarshalJSON gives "NaN", "+Inf" and "-Inf" as strings, since JSON has no such numbers.
func (n number) MarshalJSON() ([]byte, error) {
	if !isFinite(n.value) {
		return strconv.AppendQuote(nil, n.String()), nil
	}
	return []byte(n.String()), nil
}

func decodeNumber(scalar desc.Scalar, data []byte) number {
	if scalar == desc.F16 {
		return number{float64(float16.Frombits(binary.LittleEndian.Uint16(data)).Float32()), scalar}
	}
	switch word := binary.LittleEndian.Uint32(data); scalar {
	case desc.I32:
		return number{float64(int32(word)), scalar}
	case desc.U32:
		return number{float64(word), scalar}
	default:
		return number{float64(math.Float32frombits(word)), scalar}
	}
}

// encodeNumber stores a text as a scalar.
func encodeNumber(to []byte, scalar desc.Scalar, text string) error {
	x, err := strconv.ParseFloat(text, 64)
	fits := err == nil
	switch scalar {
	case desc.F16:
		half := float16.Fromfloat32(float32(x))
		fits = fits && half.IsFinite()
		binary.LittleEndian.PutUint16(to, half.Bits())
	case desc.F32:
		fits = fits && isFinite(float64(float32(x)))
		binary.LittleEndian.PutUint32(to, math.Float32bits(float32(x)))
	default:
		binary.LittleEndian.PutUint32(to, uint32(int64(x)))
		fits = fits && decodeNumber(scalar, to).value == x
	}
	if !fits {
		return fmt.Errorf("%q is no %s", text, scalar)
	}
	return nil
}

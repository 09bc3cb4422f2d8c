package format

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// StoreScalar puts a number at the start of some memory, as a shader would find it there.
func StoreScalar(to []byte, scalar desc.Scalar, value float64) {
	switch scalar {
	case desc.F16:
		binary.LittleEndian.PutUint16(to, float16.Fromfloat32(float32(value)).Bits())
	case desc.F32:
		binary.LittleEndian.PutUint32(to, math.Float32bits(float32(value)))
	default:
		binary.LittleEndian.PutUint32(to, uint32(int64(value)))
	}
}

// LoadScalar returns the number at the start of some memory. No buffer holds a bool, so that is read as Go keeps it, in one byte.
func LoadScalar(from []byte, scalar desc.Scalar) float64 {
	switch scalar {
	case desc.Bool:
		return float64(from[0])
	case desc.F16:
		return float64(float16.Frombits(binary.LittleEndian.Uint16(from)).Float32())
	case desc.I32:
		return float64(int32(binary.LittleEndian.Uint32(from)))
	case desc.U32:
		return float64(binary.LittleEndian.Uint32(from))
	}
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(from)))
}

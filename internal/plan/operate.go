package plan

import (
	"math"
	"math/bits"

	"github.com/x448/float16"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// rounded converts a number to a type. A whole number keeps its magnitude, so that an overflow is reported as too large.
func rounded(v float64, to desc.Scalar) float64 {
	switch to {
	case desc.Bool:
		return oneIf(v != 0)
	case desc.F16:
		return float64(float16.Fromfloat32(float32(v)).Float32())
	case desc.F32:
		return float64(float32(v))
	}
	return math.Trunc(v)
}

func oneIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// operate carries out the Op of a [desc.Count].
func operate(op string, args []float64, result desc.Scalar) float64 {
	switch a := args[0]; {
	case op == "[]" && 0 <= a && a < float64(len(args)-1):
		return args[1+int(a)]
	case op == "[]":
		return math.NaN()
	case len(args) == 1:
		return unary(op, a, result)
	case len(args) == 2:
		return binary(op, a, args[1], result)
	case op == "clamp":
		return min(max(a, args[1]), args[2])
	case op == "fma":
		return a*args[1] + args[2]
	}
	return args[int(oneIf(args[2] != 0))] // select
}

func unary(op string, a float64, result desc.Scalar) float64 {
	functions := map[string]func(float64) float64{
		"abs": math.Abs, "ceil": math.Ceil, "floor": math.Floor, "round": math.RoundToEven, "trunc": math.Trunc,
		"sqrt": math.Sqrt, "exp": math.Exp, "exp2": math.Exp2, "log": math.Log, "log2": math.Log2,
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh, "asinh": math.Asinh, "acosh": math.Acosh, "atanh": math.Atanh,
	}
	if f := functions[op]; f != nil {
		return f(a)
	}
	word := uint32(int64(a))
	switch op {
	case "-":
		return -a
	case "!":
		return 1 - a
	case "sign":
		return oneIf(a > 0) - oneIf(a < 0)
	case "saturate":
		return min(max(a, 0), 1)
	case "fract":
		return a - math.Floor(a)
	case "inverseSqrt":
		return 1 / math.Sqrt(a)
	case "radians":
		return a * math.Pi / 180
	case "degrees":
		return a * 180 / math.Pi
	case "~":
		return fromWord(^word, result)
	case "reverseBits":
		return fromWord(bits.Reverse32(word), result)
	case "countOneBits":
		return float64(bits.OnesCount32(word))
	case "countLeadingZeros":
		return float64(bits.LeadingZeros32(word))
	case "countTrailingZeros":
		return float64(bits.TrailingZeros32(word))
	case "firstLeadingBit":
		return fromWord(uint32(bits.Len32(uint32(max(a, -a-1)))-1), result)
	case "firstTrailingBit":
		return fromWord(uint32(bits.Len32(word&-word)-1), result)
	}
	return a // a conversion
}

func binary(op string, a, b float64, result desc.Scalar) float64 {
	x, y := uint32(int64(a)), uint32(int64(b))
	switch op {
	case "==":
		return oneIf(a == b)
	case "!=":
		return oneIf(a != b)
	case "<":
		return oneIf(a < b)
	case "<=", "step":
		return oneIf(a <= b)
	case ">":
		return oneIf(a > b)
	case ">=":
		return oneIf(a >= b)
	case "&", "&&":
		return fromWord(x&y, result)
	case "|", "||":
		return fromWord(x|y, result)
	case "^":
		return fromWord(x^y, result)
	case "pow":
		return math.Pow(a, b)
	case "dot4U8Packed":
		return packedDot[uint8](x, y)
	case "dot4I8Packed":
		return packedDot[int8](x, y)
	}
	return Apply(op, a, b, true)
}

func fromWord(word uint32, as desc.Scalar) float64 {
	if as == desc.I32 {
		return float64(int32(word))
	}
	return float64(word)
}

func packedDot[Byte int8 | uint8](x, y uint32) (sum float64) {
	for shift := 0; shift < 32; shift += 8 {
		sum += float64(Byte(x>>shift)) * float64(Byte(y>>shift))
	}
	return sum
}

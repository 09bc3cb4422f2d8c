package builtin

import (
	"math"
	"math/bits"

	"github.com/x448/float16"

	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

func bitwise(name string) func(*Call) value {
	switch name {
	case "countLeadingZeros":
		return count(bits.LeadingZeros32)
	case "countOneBits":
		return count(bits.OnesCount32)
	case "countTrailingZeros":
		return count(bits.TrailingZeros32)
	case "firstLeadingBit":
		return unary(func(c *Call, x value) value { return c.Wrap(int64(bits.Len32(uint32(max(x.Int(), ^x.Int())))) - 1) })
	case "firstTrailingBit":
		return count(func(x uint32) int { return bits.Len32(x&-x) - 1 })
	case "reverseBits":
		return unary(func(c *Call, x value) value { return c.Wrap(int64(bits.Reverse32(uint32(x.Int())))) })
	case "extractBits":
		return ternary(func(c *Call, x, offset, count value) value {
			return constant.Int(field(x.Int(), offset.Int(), count.Int(), c.Kind == types.I32))
		})
	case "insertBits":
		return ternary(func(c *Call, x, insert, offset value) value {
			mask := (int64(1)<<c.Values[3].Int() - 1) << offset.Int()
			return c.Wrap(x.Int()&^mask | insert.Int()<<offset.Int()&mask)
		})
	case "dot4I8Packed", "dot4U8Packed":
		return binary(func(c *Call, x, y value) value {
			signed := c.Result.Kind == types.I32
			var sum int64
			for i := range int64(4) {
				sum += field(x.Int(), 8*i, 8, signed) * field(y.Int(), 8*i, 8, signed)
			}
			return constant.Int(sum)
		})
	}
	return nil
}

func count(f func(uint32) int) func(*Call) value {
	return unary(func(c *Call, x value) value { return c.Wrap(int64(f(uint32(x.Int())))) })
}

// field returns count bits of x, from the offset up.
func field(x, offset, count int64, signed bool) int64 {
	top := x >> offset << (64 - count)
	if signed {
		return top >> (64 - count)
	}
	return int64(uint64(top) >> (64 - count))
}

func packing(name string) func(*Call) value {
	switch name {
	case "pack4x8snorm":
		return pack(fromNormal(-1, math.MaxInt8))
	case "pack4x8unorm":
		return pack(fromNormal(0, math.MaxUint8))
	case "pack2x16snorm":
		return pack(fromNormal(-1, math.MaxInt16))
	case "pack2x16unorm":
		return pack(fromNormal(0, math.MaxUint16))
	case "pack2x16float":
		return pack(func(c *Call, x value) int64 { return int64(float16.Fromfloat32(float32(c.toF16(x).Float())).Bits()) })
	case "pack4xI8", "pack4xU8":
		return pack(func(_ *Call, x value) int64 { return x.Int() })
	case "pack4xI8Clamp":
		return pack(func(_ *Call, x value) int64 { return min(max(x.Int(), math.MinInt8), math.MaxInt8) })
	case "pack4xU8Clamp":
		return pack(func(_ *Call, x value) int64 { return min(x.Int(), math.MaxUint8) })
	case "unpack4x8snorm":
		return unpack(true, toNormal(math.MaxInt8))
	case "unpack4x8unorm":
		return unpack(false, toNormal(math.MaxUint8))
	case "unpack2x16snorm":
		return unpack(true, toNormal(math.MaxInt16))
	case "unpack2x16unorm":
		return unpack(false, toNormal(math.MaxUint16))
	case "unpack2x16float":
		return unpack(false, fromHalf)
	case "unpack4xI8", "unpack4xU8":
		return unpack(name == "unpack4xI8", func(_ *Call, x int64) value { return constant.Int(x) })
	}
	return nil
}

// pack puts a vector's encoded components side by side in 32 bits.
func pack(encode func(*Call, value) int64) func(*Call) value {
	return func(c *Call) value {
		n := c.Types[0].Len
		var packed int64
		for i := range n {
			packed |= field(encode(c, c.Values[0].At(int(i))), 0, 32/n, false) << (32 / n * i)
		}
		return constant.Int(packed)
	}
}

func unpack(signed bool, decode func(*Call, int64) value) func(*Call) value {
	return func(c *Call) value {
		width := 32 / c.Result.Len
		return build(c.Result, func(i int) value { return decode(c, field(c.Values[0].Int(), width*int64(i), width, signed)) })
	}
}

func fromNormal(low, scale float64) func(*Call, value) int64 {
	return func(_ *Call, x value) int64 { return int64(math.Floor(0.5 + scale*min(max(x.Float(), low), 1))) }
}

func toNormal(scale float32) func(*Call, int64) value {
	return func(_ *Call, x int64) value { return constant.Float(float64(max(float32(x)/scale, -1))) }
}

func fromHalf(c *Call, x int64) value {
	half := float16.Frombits(uint16(x))
	if !half.IsFinite() {
		return c.Fail("%#04x is an infinity or a NaN as f16", x)
	}
	return constant.Float(float64(half.Float32()))
}

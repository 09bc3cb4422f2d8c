package format

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/x448/float16"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Encoder appends the texel that is nearest to some values, as a shader would load them.
type Encoder func(to []byte, values [4]float64) []byte

// EncoderOf returns the encoder of a format that is not compressed, and has one aspect.
func EncoderOf(f desc.Format) Encoder {
	info, name := Of(f), string(Linear(f))
	if info.Packed() {
		pack := packers[name]
		return func(to []byte, v [4]float64) []byte { return binary.LittleEndian.AppendUint32(to, pack(v)) }
	}
	size, srgb, blueFirst := info.Bytes/info.Channels, IsSRGB(f), name == "bgra8unorm"
	bitsOf := channelEncoder(name, 8*size)
	return func(to []byte, v [4]float64) []byte {
		if blueFirst {
			v[0], v[2] = v[2], v[0]
		}
		for c, value := range v[:info.Channels] {
			if srgb && c < 3 {
				value = EncodeSRGB(value)
			}
			to = binary.LittleEndian.AppendUint32(to, bitsOf(value))[:len(to)+size]
		}
		return to
	}
}

func channelEncoder(name string, bits int) func(float64) uint32 {
	greatest := math.Ldexp(1, bits) - 1
	signed := (greatest - 1) / 2
	switch {
	case strings.HasSuffix(name, "32float"):
		return func(v float64) uint32 { return math.Float32bits(float32(v)) }
	case strings.HasSuffix(name, "float"):
		return half
	case strings.HasSuffix(name, "unorm"):
		return func(v float64) uint32 { return whole(v*greatest, 0, greatest) }
	case strings.HasSuffix(name, "snorm"):
		return func(v float64) uint32 { return whole(v*signed, -signed, signed) }
	case strings.HasSuffix(name, "sint"):
		return func(v float64) uint32 { return whole(v, -signed-1, signed) }
	}
	return func(v float64) uint32 { return whole(v, 0, greatest) }
}

// clamp is min and max, except that NaN becomes zero.
func clamp(v, low, high float64) float64 {
	if math.IsNaN(v) {
		return 0
	}
	return min(max(v, low), high)
}

// whole returns the bits of the nearest whole number within bounds.
func whole(v, low, high float64) uint32 { return uint32(int64(math.Round(clamp(v, low, high)))) }

// half keeps a finite value finite, since one infinite texel spoils all that is filtered from it.
func half(v float64) uint32 {
	if math.Abs(v) <= math.MaxFloat64 {
		v = clamp(v, -65504, 65504)
	}
	return uint32(float16.Fromfloat32(float32(v)).Bits())
}

// EncodeSRGB returns the sRGB encoding of a linear value.
func EncodeSRGB(v float64) float64 {
	if v <= 0.0031308 {
		return 12.92 * v
	}
	return 1.055*math.Pow(v, 1/2.4) - 0.055
}

var packers = map[string]func([4]float64) uint32{
	"rgb10a2uint": pack1010102,
	"rgb10a2unorm": func(v [4]float64) uint32 {
		return pack1010102([4]float64{1023 * v[0], 1023 * v[1], 1023 * v[2], 3 * v[3]})
	},
	"rg11b10ufloat": func(v [4]float64) uint32 {
		return shortFloat(v[0], 4) | shortFloat(v[1], 4)<<11 | shortFloat(v[2], 5)<<22
	},
	"rgb9e5ufloat": packSharedExponent,
}

func pack1010102(v [4]float64) uint32 {
	return whole(v[0], 0, 1023) | whole(v[1], 0, 1023)<<10 | whole(v[2], 0, 1023)<<20 | whole(v[3], 0, 3)<<30
}

// shortFloat returns a finite float of 16 bits without its sign and some of its last bits.
func shortFloat(v float64, dropped int) uint32 {
	const greatest = 0x7bff
	return min(half(clamp(v, 0, 65504))+1<<(dropped-1), greatest) >> dropped
}

// packSharedExponent stores three whole numbers of 9 bits, which stand for themselves times 2 to the power of an exponent less 24.
func packSharedExponent(v [4]float64) uint32 {
	const greatest = 511 << 7
	r, g, b := clamp(v[0], 0, greatest), clamp(v[1], 0, greatest), clamp(v[2], 0, greatest)
	_, exponent := math.Frexp(max(r, g, b, 0x1p-16))
	exponent += 15
	scaled := func(c float64) uint32 { return whole(math.Ldexp(c, 24-exponent), 0, 512) }
	if scaled(max(r, g, b)) == 512 {
		exponent++
	}
	return scaled(r) | scaled(g)<<9 | scaled(b)<<18 | uint32(exponent)<<27
}

package syntax

import (
	"math"
	"strconv"
	"strings"
)

// A numeral is the text of a number, taken apart.
type numeral struct {
	hex         bool
	significand string // with its point, if it has one
	exponent    string // with its e or p
	suffix      string
}

func isHex(c byte) bool { return classes[c] == digit || 'a' <= c|0x20 && c|0x20 <= 'f' }

func splitNumeral(text string) (n numeral) {
	exponent := byte('e')
	if len(text) > 1 && text[0] == '0' && text[1]|0x20 == 'x' {
		n.hex, exponent, text = true, 'p', text[2:]
	}
	i := 0
	for i < len(text) && (classes[text[i]] == digit || text[i] == '.' || n.hex && isHex(text[i])) {
		i++
	}
	n.significand, text = text[:i], text[i:]
	if text != "" && text[0]|0x20 == exponent {
		i = 1
		if len(text) > 1 && (text[1] == '+' || text[1] == '-') {
			i++
		}
		for i < len(text) && classes[text[i]] == digit {
			i++
		}
		n.exponent, text = text[:i], text[i:]
	}
	n.suffix = text
	return n
}

var literalTypes = [...]string{
	AbstractInt: "a 64-bit integer", I32: "`i32`", U32: "`u32`",
	AbstractFloat: "a 64-bit float", F32: "`f32`", F16: "`f16`",
}

// number gives a literal the type and the value of the text at its span.
func (p *parser) number(lit *Literal) {
	text := p.text[lit.Span.Start:lit.Span.End]
	if len(text) == 1 { // as most are
		lit.Kind, lit.Int = AbstractInt, int64(text[0]-'0')
		return
	}
	n := splitNumeral(text)
	isFloat := n.exponent != "" || strings.IndexByte(n.significand, '.') >= 0
	switch {
	case n.significand == "" || n.significand == ".":
		p.errorf(lit.Span, "the number `%s` has no digits", text)
	case n.exponent != "" && classes[n.exponent[len(n.exponent)-1]] != digit:
		p.errorf(lit.Span, "the exponent of `%s` has no digits", Clip(text))
	case n.suffix == "" && isFloat:
		p.float(lit, AbstractFloat, n, text)
	case n.suffix == "":
		p.integer(lit, AbstractInt, n, math.MaxInt64)
	case n.suffix == "i" && !isFloat:
		p.integer(lit, I32, n, math.MaxInt32)
	case n.suffix == "u" && !isFloat:
		p.integer(lit, U32, n, math.MaxUint32)
	case n.suffix == "f" && (!n.hex || n.exponent != ""):
		p.float(lit, F32, n, text[:len(text)-1])
	case n.suffix == "h" && (!n.hex || n.exponent != ""):
		p.float(lit, F16, n, text[:len(text)-1])
	case p.excluded > 0 && (n.suffix == "li" || n.suffix == "lu" || n.suffix == "lf"): // naga's 64-bit types, which a condition keeps from others
	default:
		p.errorf(lit.Span, "this number cannot end in `%s`", Clip(n.suffix)).
			Helpf("an integer may end in `i` or `u`, and a float in `f` or `h` (if it is hexadecimal, after an exponent)")
	}
}

func (p *parser) integer(lit *Literal, kind LiteralKind, n numeral, limit int64) {
	base := 16
	if !n.hex {
		base = 10
		p.refuseLeadingZero(lit, n)
	}
	value, err := strconv.ParseInt(n.significand, base, 64)
	if err != nil || value > limit {
		p.errorf(lit.Span, "this number does not fit in %s, whose largest value is %d", literalTypes[kind], limit)
	}
	lit.Kind, lit.Int = kind, value
}

func (p *parser) refuseLeadingZero(lit *Literal, n numeral) {
	if len(n.significand) > 1 && n.significand[0] == '0' {
		p.errorf(lit.Span, "a whole number cannot start with 0").Helpf("WGSL has no octal numbers; drop the leading zeros")
	}
}

// floatFormats has the significant bits, the exponent of the least subnormal
// and the largest value of each float type.
var floatFormats = [...]struct {
	bits, least int
	largest     float64
}{
	AbstractFloat: {53, -1074, math.MaxFloat64},
	F32:           {24, -149, math.MaxFloat32},
	F16:           {11, -24, 65504},
}

// float takes the text of a number without its suffix.
func (p *parser) float(lit *Literal, kind LiteralKind, n numeral, text string) {
	if n.exponent == "" && n.hex {
		text += "p0"
	} else if n.exponent == "" && strings.IndexByte(n.significand, '.') < 0 {
		p.refuseLeadingZero(lit, n)
	}
	value, _ := strconv.ParseFloat(text, 64) // well formed, and infinite if out of range
	format := &floatFormats[kind]
	lit.Kind, lit.Float = kind, value
	if value > format.largest {
		p.errorf(lit.Span, "this number does not fit in %s, whose largest value is %g", literalTypes[kind], format.largest)
		return
	}
	if kind == AbstractFloat {
		return
	}
	_, exponent := math.Frexp(value)
	unit := max(exponent-format.bits, format.least)
	lit.Float = math.Ldexp(math.RoundToEven(math.Ldexp(value, -unit)), unit)
	if n.hex {
		// Digits that even a float64 has lost make it inexact too.
		digits := strings.Trim(strings.Replace(n.significand, ".", "", 1), "0")
		if lit.Float != value || len(digits) > 8 || value == 0 && digits != "" {
			p.errorf(lit.Span, "%s cannot hold this hexadecimal number exactly", literalTypes[kind])
		}
	}
}

package constant

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// ParseInt returns the value and kind of a well-formed integer literal.
func ParseInt(text string) (Value, types.Kind, error) {
	digits, kind := text, types.AbstractInt
	switch text[len(text)-1] {
	case 'i':
		digits, kind = text[:len(text)-1], types.I32
	case 'u':
		digits, kind = text[:len(text)-1], types.U32
	}
	if len(digits) == 1 {
		return Int(int64(digits[0] - '0')), kind, nil
	}
	i, err := strconv.ParseInt(digits, 0, 64)
	if a := (Arith{Kind: kind}); err != nil || a.Wrap(i).Int() != i {
		return Value{}, kind, unrepresentable(kind)
	}
	return Int(i), kind, nil
}

// ParseFloat returns the value and kind of a well-formed floating-point literal.
func ParseFloat(text string) (Value, types.Kind, error) {
	hex := len(text) > 2 && text[1]|0x20 == 'x'
	digits, kind := text, types.AbstractFloat
	switch last := text[len(text)-1]; {
	case hex && !strings.ContainsAny(text, "pP"):
		digits += "p0"
	case last == 'f':
		digits, kind = text[:len(text)-1], types.F32
	case last == 'h':
		digits, kind = text[:len(text)-1], types.F16
	}
	f, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return Value{}, kind, unrepresentable(kind)
	}
	v, err := ConvertScalar(Float(f), types.AbstractFloat, kind)
	if err != nil {
		return Value{}, kind, unrepresentable(kind)
	}
	if hex && kind != types.AbstractFloat && !isExactly(digits, v.Float()) {
		return Value{}, kind, fmt.Errorf("this number cannot be represented exactly as %s", types.Scalar(kind))
	}
	return v, kind, nil
}

// isExactly reports whether a hexadecimal literal denotes f, to the 16 digits that count.
func isExactly(literal string, f float64) bool {
	significand, exponent, _ := strings.Cut(strings.ToLower(literal[2:]), "p")
	if f == 0 {
		return strings.Trim(significand, "0.") == ""
	}
	exact, _, err := big.ParseFloat(significand+"p"+exponent, 16, 64, big.ToZero)
	return err == nil && exact.Cmp(big.NewFloat(f)) == 0
}

func unrepresentable(kind types.Kind) error {
	return fmt.Errorf("this number cannot be represented as %s", types.Scalar(kind))
}

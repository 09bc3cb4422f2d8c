package inspect

import (
	"fmt"
	"strconv"

	"github.com/wgslgen/wgslgen/internal/format"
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

// encodeNumber stores a text as a scalar, unless that cannot hold it.
func encodeNumber(to []byte, scalar desc.Scalar, text string) error {
	x, err := strconv.ParseFloat(text, 64)
	format.StoreScalar(to, scalar, x)
	stored, mayRound := format.LoadScalar(to, scalar), scalar == desc.F16 || scalar == desc.F32
	if err != nil || !isFinite(stored) || stored != x && !mayRound {
		return fmt.Errorf("%q is no %s", text, scalar)
	}
	return nil
}

// Package sentinel holds the defaults by which a lowered shader sees that an override has been given no value.
package sentinel

import (
	"math"
	"strconv"
	"strings"
)

// The sentinels, as WGSL literals.
const (
	I32 = "-1985229329i"
	U32 = "4275878551u"
	F32 = "-1.6180339e+37f"
)

// Hides reports whether a lowered source could take an override's value for a sentinel.
func Hides(source string, value float64) bool {
	if math.Abs(value) < 1e9 { // as nearly all are, and no sentinel
		return false
	}
	integer, float := strconv.FormatFloat(value, 'f', -1, 64), strconv.FormatFloat(value, 'e', -1, 32)
	for _, literal := range []string{I32, U32, F32} {
		if number := literal[:len(literal)-1]; number == integer || number == float {
			return strings.Contains(source, " == "+literal)
		}
	}
	return false
}

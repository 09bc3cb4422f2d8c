package builtin

import "github.com/wgslgen/wgslgen/reflect/internal/types"

// checkOf returns the function that finds the errors which some constant arguments cause on their own.
func checkOf(name string) func(*Call) {
	switch name {
	case "/", "%":
		return whenKnown(1, 1, func(c *Call, divisor, _ value) {
			if !c.IsFloat() && divisor.Int() == 0 {
				c.Fail("integer division by zero")
			}
		})
	case "<<", ">>":
		return whenKnown(1, 1, func(c *Call, n, _ value) {
			if c.Kind != types.AbstractInt && n.Int() >= 32 {
				c.Fail("cannot shift by %d: %s has 32 bits", n.Int(), types.Scalar(c.Kind))
			}
		})
	case "clamp":
		return whenKnown(1, 2, func(c *Call, low, high value) {
			if c.Less(high, low) {
				c.Fail("clamp's low bound %s is greater than its high bound %s", low.Format(c.Kind), high.Format(c.Kind))
			}
		})
	case "smoothstep":
		return whenKnown(0, 1, func(c *Call, edge0, edge1 value) {
			if c.Equal(edge0, edge1) {
				c.Fail("smoothstep's edges must differ, but both are %s", edge0.Format(c.Kind))
			}
		})
	case "ldexp":
		return whenKnown(1, 1, func(c *Call, exponent, _ value) {
			limit := [...]int64{types.F16: 16, types.F32: 128, types.AbstractFloat: 1024}[c.Kind]
			if exponent.Int() > limit {
				c.Fail("ldexp's exponent must be at most %d for %s, but is %d", limit, types.Scalar(c.Kind), exponent.Int())
			}
		})
	case "extractBits":
		return whenKnown(1, 2, checkBitField)
	case "insertBits":
		return whenKnown(2, 3, checkBitField)
	}
	return nil
}

// whenKnown checks the components of arguments i and j, if both are constant.
func whenKnown(i, j int, check func(c *Call, x, y value)) func(*Call) {
	return func(c *Call) {
		if c.Known>>i&(c.Known>>j)&1 == 0 {
			return
		}
		for k := range int(c.Types[i].Rows) {
			check(c, c.Values[i].At(k), c.Values[j].At(k))
		}
	}
}

func checkBitField(c *Call, offset, count value) {
	if offset.Int()+count.Int() > 32 {
		c.Fail("offset + count must be at most 32, but is %d + %d", offset.Int(), count.Int())
	}
}

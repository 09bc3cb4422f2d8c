package plan

import (
	"math"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Apply computes an operator of Go, "min" or "max" as Go does, but for whole numbers that overflow, which keep their magnitude.
func Apply(op string, a, b float64, float bool) float64 {
	switch op {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "%":
		return math.Mod(a, b)
	case "<<":
		return a * math.Exp2(max(b, 0))
	case ">>":
		return math.Floor(a / math.Exp2(max(b, 0)))
	case "min":
		return min(a, b)
	case "max":
		return max(a, b)
	}
	if float {
		return a / b
	}
	return math.Trunc(a / b)
}

// valueOf works out a count of a compute pipeline. It is NaN if that lacks an override.
func valueOf(c desc.Count, p *desc.Pipeline) float64 {
	if c.Op == "" && c.Override == "" {
		return c.Value
	}
	for _, o := range p.Compute.Overrides {
		if value, set := p.State.Overrides[o.Name]; set && o.Key == c.Override {
			return rounded(value, o.Scalar)
		}
	}
	args := make([]float64, len(c.Args))
	for i, arg := range c.Args {
		args[i] = valueOf(arg, p)
	}
	switch {
	case c.Op != "":
		return rounded(operate(c.Op, args, c.Type), c.Type)
	case len(args) > 0:
		return args[0]
	}
	return math.NaN()
}

func isExpression(side desc.WorkgroupSide) bool {
	return side.Count.Op != "" || side.Count.Override != ""
}

// sideOf works out a side of a workgroup. It is zero if that has no value.
func sideOf(c desc.Count, p *desc.Pipeline) int {
	value := valueOf(c, p)
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return 0
	}
	return int(min(max(value, math.MinInt32), math.MaxInt32))
}

// checkWorkgroupMemory checks a compute pipeline's workgroup variables, with the lengths that its overrides give them.
func (s site) checkWorkgroupMemory(p *desc.Pipeline) {
	bytes := p.Compute.WorkgroupBytes
	for _, array := range p.Compute.WorkgroupArrays {
		s = s.near(array.At)
		length := valueOf(array.Length, p)
		if most := math.MaxInt32 / array.Stride; !(1 <= length && length <= float64(most)) {
			s.fail("the overrides of %q give this workgroup array the length %.0f: it takes at least 1, and must fit in workgroup memory", p.Name, length)
			return
		}
		bytes += (int(length)*array.Stride + 15) &^ 15
	}
	s.limit("maxComputeWorkgroupStorageSize", bytes, "the workgroup memory of %q", p.Name)
}

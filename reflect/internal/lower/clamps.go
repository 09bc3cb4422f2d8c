package lower

import (
	"fmt"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// The range that WGSL clamps the bias of a sample to.
const minBias, maxBias = -16, 15.99

// clampedBias clamps the bias of a sample, which naga leaves to the GPU's own limit.
func clampedBias(m *module) {
	for call := range each[*syntax.Call](m) {
		if m.builtinName(call) != "textureSampleBias" {
			continue
		}
		bias := call.Args[len(call.Args)-1]
		if !m.typeOf(bias).IsScalar() { // it is an offset
			bias = call.Args[len(call.Args)-2]
		}
		if m.isKnown(bias) {
			if value := m.convertedValue(bias).Float(); minBias <= value && value <= maxBias {
				continue
			}
		}
		m.wrap(bias, m.helper(call, "bias", fmt.Sprintf("($x: f32) -> f32 { return clamp($x, %v, %v); }", minBias, maxBias))+"(", ")")
	}
}

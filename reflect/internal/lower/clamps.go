package lower

import (
	"fmt"
	"iter"
	"slices"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/runtime/desc"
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

// clampedDepth clamps frag_depth to the range from 0 to 1, outside which Vulkan leaves it undefined.
func clampedDepth(m *module) {
	for s, depth := range m.returnedDepths() {
		m.wrap(s.X, m.depthClamper(s, depth, "0.0, 1.0")+"(", ")")
	}
}

// depthRange writes the form desc.DepthRange. WebGPU clamps frag_depth to the viewport, but wgpu-native does not ask Vulkan to.
func depthRange(m *module) {
	depths := ""
	for s, depth := range m.returnedDepths() {
		if depths == "" {
			depths = m.fresh("depths")
			m.declare(s, fmt.Sprintf("@group(0) @binding(%d) var<uniform> %s: vec2f;", desc.DepthBinding, depths))
		}
		m.passResult(s, m.depthClamper(s, depth, depths+".x, "+depths+".y"))
	}
}

// returnedDepths yields each return statement of an entry point that writes frag_depth, with that output.
func (m *module) returnedDepths() iter.Seq2[*syntax.Return, check.Varying] {
	return func(yield func(*syntax.Return, check.Varying) bool) {
		for _, f := range m.entryPoints() {
			outputs := f.Function.Entry.Outputs
			if at := slices.IndexFunc(outputs, func(v check.Varying) bool { return v.Builtin == "frag_depth" }); at >= 0 {
				contains(f.Decl, func(n syntax.Node) bool {
					s, ok := n.(*syntax.Return)
					return ok && !yield(s, outputs[at])
				})
			}
		}
	}
}

// depthClamper returns the name of a function that clamps the depth in what a statement returns.
func (m *module) depthClamper(s *syntax.Return, depth check.Varying, bounds string) string {
	result, place := "f32", "$out"
	if depth.Struct != nil {
		result, place = depth.Struct.Type.Name, "$out."+depth.Struct.Type.Members[depth.Member].Name
	}
	return m.helper(s, "clamp_depth", fmt.Sprintf("($x: %s) -> %[1]s { var $out = $x; %s = clamp(%[2]s, %s); return $out; }", result, place, bounds))
}

package lower

import (
	"fmt"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// signedLeadingBits works out firstLeadingBit of an i32 from that of a u32. lavapipe
// is one too high for a negative power of two that has been converted from a float.
func signedLeadingBits(m *module) {
	for call := range each[*syntax.Call](m) {
		facts := m.facts(call)
		if m.builtinName(call) != "firstLeadingBit" || facts.Type.Scalar != types.I32 || facts.Phase != check.RuntimePhase {
			continue
		}
		text := fmt.Sprintf("($x: %s) -> %[1]s { return %[1]s(firstLeadingBit(%[2]s($x ^ ($x >> %[2]s(31u))))); }",
			typeName(facts.Type), typeName(types.Vec(types.U32, facts.Type.Rows)))
		m.replace(call.Callee.Span, m.helper(call, "leading_bit", text))
	}
}

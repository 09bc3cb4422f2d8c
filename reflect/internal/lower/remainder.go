package lower

import (
	"fmt"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// signedRemainder works out % on i32 by division. Vulkan leaves the instruction that
// naga uses undefined for negative operands, and NVIDIA's driver makes 255 of -1 % 768.
func signedRemainder(m *module) {
	for e := range each[*syntax.Binary](m) {
		if !m.isSignedRemainder(e.Op, e) || m.facts(e).Phase != check.RuntimePhase {
			continue
		}
		name := m.helper(e, "remainder", fmt.Sprintf("($a: %s, $b: %s) -> %s { let $d = select($b, %[2]s(1), $b == %[2]s(0)); return $a - $a / $d * $d; }",
			typeName(m.typeOf(e.X)), typeName(m.typeOf(e.Y)), typeName(m.typeOf(e))))
		m.replace(m.next(span(e.X).End, "%"), ",")
		m.wrap(e, name+"(", ")")
	}
}

func (m *module) isSignedRemainder(op syntax.Token, result syntax.Expr) bool {
	return op == syntax.Percent && m.facts(result).Type.Scalar == types.I32
}

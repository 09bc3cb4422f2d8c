package lower

import (
	"fmt"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// namedResults puts a declared struct in place of the result of frexp or modf, which has no name. naga lacks
// frexp for f16, and both outside functions, where an initializer can be put off only if its type can be written.
func namedResults(m *module) {
	structs := map[*types.Type]string{}
	for call := range each[*syntax.Call](m) {
		name, t := m.builtinName(call), m.typeOf(call)
		if name != "frexp" && name != "modf" || structs[t] != "" {
			continue
		}
		if name == "frexp" && t.Scalar == types.F16 || enclosing[*syntax.Func](m, call) == nil {
			structs[t] = m.fresh("Parts")
			m.declare(call, fmt.Sprintf("struct %s { fract: %s, %s: %s }", structs[t], typeName(t.Part(0)), t.Members[1].Name, typeName(t.Part(1))))
		}
	}
	for call := range each[*syntax.Call](m) {
		name, t := m.builtinName(call), m.typeOf(call)
		if structs[t] == "" || name == "" {
			continue
		}
		parts := func(x string) string {
			result := fmt.Sprintf("%s(%s(%s))", name, single(t.Part(0)), x)
			return fmt.Sprintf("%s(%s(%s.fract), %s(%[3]s.%[5]s))", structs[t], typeName(t.Part(0)), result, typeName(t.Part(1)), t.Members[1].Name)
		}
		switch {
		case m.isKnown(call):
			m.replace(call.Span, structs[t]+"("+partLiterals(m.valueOf(call), t)+")")
		case enclosing[*syntax.Func](m, call) == nil:
			m.replace(call.Span, parts(m.text(call.Args[0])))
		default:
			m.replace(call.Callee.Span, m.helper(call, name, fmt.Sprintf("($x: %s) -> %s { return %s; }", typeName(t.Part(0)), structs[t], parts("$x"))))
		}
	}
}

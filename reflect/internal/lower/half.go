package lower

import (
	"fmt"

	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// halfFloats goes by way of f32 where naga lacks an operation on f16: bitcast,
// to which it gives the wrong type, saturate, and conversion to and from bool. So it does
// for subgroup operations, as wgpu-native does not ask Vulkan for them on f16.
func halfFloats(m *module) {
	for call := range each[*syntax.Call](m) {
		if f := m.callee(call).Builtin; f != nil && f.Is(builtin.Subgroup) && m.facts(call).Type.Scalar == types.F16 {
			m.inSingle(call)
			continue
		}
		if len(call.Args) != 1 || enclosing[*syntax.Block](m, call) == nil {
			continue
		}
		from, to := m.typeOf(call.Args[0]), m.facts(call).Type
		if to == nil || from.Scalar != types.F16 && to.Scalar != types.F16 {
			continue
		}
		switch name := m.builtinName(call); {
		case name == "bitcast":
			signature := fmt.Sprintf("($x: %s) -> %s", typeName(from), typeName(to))
			m.replace(call.Callee.Span, m.helper(call, name, signature+" { return "+halfBitcast(from, to)+"; }"))
		case name == "saturate":
			m.replace(call.Callee.Span, m.helper(call, name, fmt.Sprintf("($x: %s) -> %[1]s { return clamp($x, %[1]s(0), %[1]s(1)); }", typeName(to))))
		case m.callee(call).Kind != check.Func && to.Kind <= types.Vector && (from.Scalar == types.Bool || to.Scalar == types.Bool):
			m.wrap(call.Args[0], single(from)+"(", ")")
		}
	}
}

var transcendentals = setOf("sin cos tan sinh cosh tanh asinh acosh atanh exp exp2 log log2 pow")

// halfTranscendentals goes by way of f32 for the functions on f16 with which lavapipe ends the process.
func halfTranscendentals(m *module) {
	if !m.needs("f16") {
		return
	}
	for call := range each[*syntax.Call](m) {
		if facts := m.facts(call); transcendentals[m.builtinName(call)] && facts.Type.Scalar == types.F16 && facts.Phase == check.RuntimePhase {
			m.inSingle(call)
		}
	}
}

// inSingle has a built-in function take f32 in place of f16, and converts its result back.
func (m *module) inSingle(call *syntax.Call) {
	for _, arg := range call.Args {
		if t := m.typeOf(arg); t.Scalar == types.F16 {
			m.wrap(arg, single(t)+"(", ")")
		}
	}
	m.wrap(call, typeName(m.facts(call).Type)+"(", ")")
}

// single returns the name of the f32 type with the shape of a scalar or vector.
func single(t *types.Type) string { return typeName(types.Vec(types.F32, t.Rows)) }

// halfBitcast returns the expression for a bitcast of x.
func halfBitcast(from, to *types.Type) string {
	switch {
	case from == to:
		return "$x"
	case to == types.Vec(types.F16, 2):
		return "vec2h(unpack2x16float(bitcast<u32>($x)))"
	case to.Scalar == types.F16:
		return "vec4h(vec4f(unpack2x16float(bitcast<u32>($x.x)), unpack2x16float(bitcast<u32>($x.y))))"
	case to.IsScalar():
		return "bitcast<" + typeName(to) + ">(pack2x16float(vec2f($x)))"
	}
	return "bitcast<" + typeName(to) + ">(vec2u(pack2x16float(vec2f($x.xy)), pack2x16float(vec2f($x.zw))))"
}

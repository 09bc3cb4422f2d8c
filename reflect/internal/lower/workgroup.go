package lower

import (
	"fmt"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// maxWorkgroupBytes is more than any device gives a workgroup. No pipeline is made with a larger variable.
const maxWorkgroupBytes = 1 << 18

// zeroWorkgroups has each compute entry point first zero the workgroup variables that it uses. WGSL promises
// that they start at zero, but wgpu-native has that switched off, so a workgroup would see what the one before it left.
func zeroWorkgroups(m *module) {
	var z *zeroer
	for _, f := range m.entryPoints() {
		var calls []string
		for _, o := range f.Function.Entry.Uses {
			if o.Space != types.Workgroup || o.Type.Size > maxWorkgroupBytes || o.Type.Kind == types.Buffer {
				continue
			}
			if z == nil {
				z = &zeroer{module: m, index: m.fresh("index"), count: m.fresh("count"), counter: m.fresh("i"), functions: map[*check.Object]string{}}
			}
			calls = append(calls, z.function(o))
		}
		if len(calls) > 0 {
			index := m.builtinInput(f, "local_invocation_index", "u32", func() string { return z.index })
			arguments := fmt.Sprintf("(%s, %s); ", index, m.invocations(f))
			m.suffix(m.bodyStart(f), " "+strings.Join(calls, arguments)+arguments+"workgroupBarrier();")
		}
	}
}

// A zeroer writes the functions that zero workgroup variables.
type zeroer struct {
	*module
	index, count, counter string // the names of an invocation's index, of their number, and the stem for those of loops
	functions             map[*check.Object]string
}

func (z *zeroer) function(variable *check.Object) string {
	if z.functions[variable] == "" {
		name := z.name(variable.Name)
		z.functions[variable] = z.fresh("zero_" + name)
		var body strings.Builder
		z.zero(&body, name, variable.Type, 0)
		z.declare(variable.Decl, fmt.Sprintf("fn %s(%s: u32, %s: u32) {%s }", z.functions[variable], z.index, z.count, &body))
	}
	return z.functions[variable]
}

// zero writes the statements for a place that lies in so many loops. The
// invocations share out the outermost array, and the first does all the rest.
func (z *zeroer) zero(out *strings.Builder, place string, t *types.Type, loops int) {
	switch {
	case t.Kind == types.Struct && t.Is(types.HasArray|types.HasAtomic):
		for _, member := range t.Members {
			z.zero(out, place+"."+member.Name, member.Type, loops)
		}
	case t.Kind == types.Array:
		i, first, step, length := z.counter, z.index, z.count, fmt.Sprint(t.Len, "u")
		if loops > 0 {
			i, first, step = z.fresh("i"), "0u", "1u"
		}
		if t.Is(types.OverrideSized) {
			length = "u32(" + t.Name + ")"
		}
		fmt.Fprintf(out, " for (var %[1]s = %s; %[1]s < %[3]s; %[1]s += %[4]s) {", i, first, length, step)
		z.zero(out, place+"["+i+"]", t.Elem, loops+1)
		out.WriteString(" }")
	default:
		store := place + " = " + typeName(t) + "();"
		if t.Kind == types.Atomic {
			store = "atomicStore(&" + place + ", " + typeName(t.Elem) + "());"
		}
		if loops == 0 {
			store = "if " + z.index + " == 0u { " + store + " }"
		}
		out.WriteString(" " + store)
	}
}

// invocations returns the expression for the size of an entry point's workgroup.
func (m *module) invocations(f *check.Object) string {
	count, factors := int64(1), ""
	for _, side := range f.Function.Entry.WorkgroupSize {
		if side.Value == 0 {
			factors += " * u32(" + m.textOf(side.Span) + ")"
		} else {
			count = min(count*side.Value, maxWorkgroupBytes)
		}
	}
	return strings.TrimPrefix(fmt.Sprint(count, "u", factors), "1u * ")
}

// uniformAtomicLoad writes workgroupUniformLoad of an atomic, which naga lacks, as a load between two barriers.
func uniformAtomicLoad(m *module) {
	for call := range each[*syntax.Call](m) {
		if m.builtinName(call) != "workgroupUniformLoad" || m.facts(call.Args[0]).Type.Elem.Kind != types.Atomic {
			continue
		}
		before := m.helper(call, "barrier", "() -> bool { workgroupBarrier(); return true; }")
		after := m.helper(call, "loaded", fmt.Sprintf("($ready: bool, $x: %s) -> %[1]s { workgroupBarrier(); return $x; }", m.facts(call).Type))
		m.replace(call.Callee.Span, "atomicLoad")
		m.wrap(call, after+"("+before+"(), ", ")")
	}
}

package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// halfOutputs has a fragment shader return its f16 colours as f32. wgpu-native finds no format that suits them.
func halfOutputs(m *module) {
	wideners := map[*syntax.Func]string{}
	for _, f := range m.entryPoints() {
		outputs, decl := f.Function.Entry.Outputs, f.Decl.(*syntax.Func)
		if f.Function.Entry.Stage != check.Fragment || !slices.ContainsFunc(outputs, func(v check.Varying) bool { return v.Type.Scalar == types.F16 }) {
			continue
		}
		result, values := widened(f.Type), "$x"
		if s := outputs[0].Struct; s != nil {
			result, values = m.widenedStruct(s)
		}
		wideners[decl] = m.helper(decl, "widen", fmt.Sprintf("($x: %s) -> %s { return %[2]s(%s); }", typeName(f.Type), result, values))
		m.replace(decl.Result.Span, result)
	}
	if len(wideners) == 0 {
		return
	}
	for s := range each[*syntax.Return](m) {
		if widen := wideners[enclosing[*syntax.Func](m, s)]; widen != "" {
			m.wrap(s.X, widen+"(", ")")
		}
	}
}

// widened returns the name of a scalar or vector type, with f32 in place of f16.
func widened(t *types.Type) string {
	if t.Scalar == types.F16 {
		t = types.Vec(types.F32, t.Rows)
	}
	return typeName(t)
}

// widenedStruct declares a copy of a struct with f32 in place of f16. It returns the name, and the members' values given an x.
func (m *module) widenedStruct(s *check.Object) (name, values string) {
	decl, name := s.Decl.(*syntax.Struct), m.fresh(s.Type.Name)
	var list []string
	m.declareCopy(decl, func() {
		m.replace(decl.Name.Span, name)
		for i, member := range s.Type.Members {
			for _, a := range decl.Members[i].Attrs {
				if a.Kind == syntax.AttrAlign || a.Kind == syntax.AttrSize {
					m.replace(a.Span, "")
				}
			}
			m.replace(decl.Members[i].Type.Span, widened(member.Type))
			list = append(list, fmt.Sprintf("%s($x.%s)", widened(member.Type), member.Name))
		}
	})
	return name, strings.Join(list, ", ")
}

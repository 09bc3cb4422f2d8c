package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// entryPoints returns the functions that are entry points.
func (m *module) entryPoints() (entries []*check.Object) {
	for _, f := range m.info.Funcs {
		if f.Function.Entry != nil {
			entries = append(entries, f)
		}
	}
	return entries
}

// bodyStart returns the offset just inside a function's body.
func (m *module) bodyStart(f *check.Object) int32 {
	return m.next(f.Decl.(*syntax.Func).Body.Span.Start, "{").End
}

func (m *module) addParam(f *check.Object, param string) {
	if len(f.Function.Params) > 0 || f.Function.Entry.Stage == check.Compute { // in which the edits of two forms can each add one
		param += ", "
	}
	m.suffix(m.next(f.Name.Span.End, "(").End, param)
}

// inputText returns the expression for an input of an entry point.
func (m *module) inputText(in check.Varying) string {
	if in.Struct != nil {
		return m.name(in.Param.Name) + "." + in.Struct.Type.Members[in.Member].Name
	}
	return m.name(in.Param.Name)
}

// builtinInput returns the expression for a built-in value of an entry point. If that lacks it, it gets a parameter with the name that param gives.
func (m *module) builtinInput(f *check.Object, builtin, typ string, param func() string) string {
	inputs := f.Function.Entry.Inputs
	if at := slices.IndexFunc(inputs, func(in check.Varying) bool { return in.Builtin == builtin }); at >= 0 {
		return m.inputText(inputs[at])
	}
	name := param()
	m.addParam(f, fmt.Sprintf("@builtin(%s) %s: %s", builtin, name, typ))
	return name
}

// parameterLets returns the statements that declare an entry point's parameters anew, from a value for each input.
func (m *module) parameterLets(f *check.Object, valueOf func(check.Varying) string) (lets string) {
	values := map[*check.Object][]string{}
	for _, in := range f.Function.Entry.Inputs {
		values[in.Param] = append(values[in.Param], valueOf(in))
	}
	for _, p := range f.Function.Params {
		value := strings.Join(values[p], ", ")
		if p.Type.Kind == types.Struct {
			value = p.Type.Name + "(" + value + ")"
		}
		if value != m.name(p.Name) {
			lets += fmt.Sprintf(" let %s = %s;", m.name(p.Name), value)
		}
	}
	return lets
}

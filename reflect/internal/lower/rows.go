package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/uniformity"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// The forms desc.Rows and desc.RowsInFragments let draws with different dynamic values become
// one instanced draw. Each dynamic uniform becomes an array, and the instance says which row to read.

// isDynamic reports whether an object is a uniform that gets a value for each draw.
func (m *module) isDynamic(o *check.Object) bool {
	return o != nil && o.Kind == check.Var && o.Global != nil && slices.ContainsFunc(m.dynamic, func(name string) bool {
		return m.name(o.Name) == name && m.Renamed[name] == "" || m.name(o.Name) == m.Renamed[name]
	})
}

// hasRows reports whether the module's draws can be batched. Subgroup operations could tell that they are.
func (m *module) hasRows() bool {
	draws := func(f *check.Object) bool { return f.Function.Entry.Stage != check.Compute }
	return len(m.dynamic) > 0 && !m.needs("subgroups") && slices.ContainsFunc(m.entryPoints(), draws)
}

var rowInput = fmt.Sprintf("@location(%d) @interpolate(flat, either)", desc.RowLocation)

// rows writes the form desc.Rows.
func rows(m *module) {
	if !m.hasRows() {
		return
	}
	m.row = m.fresh("row")
	row, members := m.row, map[*check.Object]string{}
	for _, o := range m.info.Globals {
		if m.isDynamic(o) {
			if len(members) == 0 {
				m.declare(o.Decl, fmt.Sprintf("var<private> %s: u32;", row))
			}
			members[o] = m.declareArray(o)
		}
	}
	for id := range each[*syntax.Ident](m) {
		if member, ok := members[m.facts(id).Object]; ok {
			m.replace(id.Span, fmt.Sprintf("%s[%s]%s", m.name(id.Name), row, member))
		}
	}
	instance, inFragments := m.fresh("instance"), false
	for _, f := range m.entryPoints() {
		switch entry := f.Function.Entry; {
		case entry.Stage == check.Vertex:
			m.findRow(f, row, instance)
		case entry.Stage == check.Fragment && slices.ContainsFunc(entry.Uses, m.isDynamic):
			m.addParam(f, fmt.Sprintf("%s %s: u32", rowInput, instance))
			m.suffix(m.bodyStart(f), fmt.Sprintf(" %s = %s;", row, instance))
			inFragments = true
		}
	}
	isFilter := func(d *syntax.Directive) bool {
		return d.Filter != nil && m.name(d.Filter.Rule) == "derivative_uniformity"
	}
	if inFragments && !slices.ContainsFunc(m.file.Directives, isFilter) {
		// The analysis cannot know that a row is the same all over a primitive, which is all that derivatives need.
		start := span(m.file.Decls[0]).Start // an insertion there would be found by the comment before it
		first := between(start, start+max(1, int32(strings.IndexFunc(m.Source[start:], func(r rune) bool { return !isWordRune(r) }))))
		m.replace(first, "diagnostic(off, derivative_uniformity); "+m.file.Text(first))
	}
}

// declareArray turns a uniform into an array of rows, and returns what selects its value from a row.
func (m *module) declareArray(o *check.Object) (member string) {
	decl := o.Decl.(*syntax.Var)
	element := m.text(decl.Type)
	if stride := int64(desc.RowStride(int(o.Type.Size))); stride != o.Type.Size {
		padded := m.fresh("Padded")
		m.declare(decl, fmt.Sprintf("struct %s { @size(%d) value: %s }", padded, stride, element))
		element, member = padded, ".value"
	}
	m.replace(span(decl.Template[0]), "storage")
	m.replace(decl.Type.Span, "array<"+element+">")
	return member
}

// findRow makes a vertex shader take its row from the instance's index. If the shader
// reads that index itself, it gets the 0 that a draw of its own would give it.
func (m *module) findRow(f *check.Object, row, param string) {
	inputs, index := f.Function.Entry.Inputs, param
	at := slices.IndexFunc(inputs, func(in check.Varying) bool { return in.Builtin == "instance_index" })
	if at < 0 {
		m.addParam(f, fmt.Sprintf("@builtin(instance_index) %s: u32", param))
	} else if in := inputs[at]; in.Struct != nil {
		index += "." + in.Struct.Type.Members[in.Member].Name
	}
	batched := fmt.Sprintf("%s - %#xu < %#xu", index, desc.FirstRow, desc.MaxRows)
	start := fmt.Sprintf(" %s = select(0u, %s - %#xu, %s);", row, index, desc.FirstRow, batched)
	if at >= 0 {
		in, own := inputs[at], fmt.Sprintf("select(%s, 0u, %s)", index, batched)
		if in.Struct != nil {
			var members []string
			for _, member := range in.Struct.Type.Members {
				members = append(members, param+"."+member.Name)
			}
			members[in.Member] = own
			own = m.name(in.Struct.Name) + "(" + strings.Join(members, ", ") + ")"
		}
		m.replace(in.Param.Name.Span, param)
		start += fmt.Sprintf(" let %s = %s;", m.name(in.Param.Name), own)
	}
	m.suffix(m.bodyStart(f), start)
}

// rowsInFragments writes the form desc.RowsInFragments, in which vertex shaders return their row too.
func rowsInFragments(m *module) {
	if !m.hasRows() {
		return
	}
	row, makers := m.row, map[*syntax.Func]string{}
	made := map[string][2]string{} // by the result that was declared: the struct with the row, and the function that makes it
	for _, f := range m.entryPoints() {
		if f.Function.Entry.Stage != check.Vertex {
			continue
		}
		decl := f.Decl.(*syntax.Func)
		result := between(m.previous(decl.Result.Span.Start, "->").End, decl.Result.Span.End)
		declared := m.textOf(result)
		if _, ok := made[declared]; !ok {
			made[declared] = m.declareWithRow(f, row, strings.TrimSuffix(declared, m.text(decl.Result)))
		}
		m.replace(result, " "+made[declared][0])
		makers[decl] = made[declared][1]
	}
	for s := range each[*syntax.Return](m) {
		if maker := makers[enclosing[*syntax.Func](m, s)]; maker != "" {
			m.passResult(s, maker)
		}
	}
}

// passResult has a form pass what a statement returns through a function.
func (m *module) passResult(s *syntax.Return, function string) {
	m.replace(m.next(s.Span.Start, "return"), "return "+function+"(")
	m.replace(m.next(span(s.X).End, ";"), ");")
}

// declareWithRow declares a struct of a vertex shader's outputs and the row, and a function that makes one of its result.
func (m *module) declareWithRow(f *check.Object, row, resultAttrs string) (names [2]string) {
	result := m.text(f.Decl.(*syntax.Func).Result)
	members, values := []string{strings.TrimSpace(resultAttrs) + " position: " + result}, []string{"$result"}
	if outer := f.Function.Entry.Outputs[0].Struct; outer != nil {
		members, values = nil, nil
		for _, member := range outer.Decl.(*syntax.Struct).Members {
			members, values = append(members, m.text(member)), append(values, "$result."+m.name(member.Name))
		}
	}
	name := m.fresh("WithRow")
	m.declare(f.Decl, fmt.Sprintf("struct %s { %s, %s %s: u32 }", name, strings.Join(members, ", "), rowInput, row))
	return [2]string{name, m.helper(f.Decl, "with_row", fmt.Sprintf("($result: %s) -> %s { return %[2]s(%s, %s); }", result, name, strings.Join(values, ", "), row))}
}

// dropInvalidRows drops the forms with rows where they leave no valid module, as when a shader has taken
// RowLocation, or a value decides a branch around a barrier. Its draws then take dynamic offsets.
func (m *module) dropInvalidRows() {
	if forms := &m.Forms; !m.validWith(forms.Rows, forms.RowsInFragments) {
		forms.RowsInFragments = nil
		if !m.validWith(forms.Rows) {
			forms.Rows = nil
		}
	}
}

// validWith reports whether lists of edits give a valid module, and can be made beside those of the other forms.
func (m *module) validWith(lists ...[]desc.Edit) bool {
	if len(lists[0]) == 0 {
		return true
	}
	plain := desc.Module{Source: m.Source}
	if _, err := plain.Edited(append(lists, m.Native, m.Forms.ExactLengths)...); err != nil {
		return false
	}
	source, _ := plain.Edited(lists...)
	edited := &module{Result: &Result{Source: source}, lines: m.lines}
	defer edited.release()
	return edited.load() == nil && !uniformity.Check(edited.file, edited.info).HasErrors()
}

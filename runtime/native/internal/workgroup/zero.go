// Package workgroup makes compute shaders zero their workgroup variables.
// WGSL promises that they start at zero, but wgpu-native 27 has that switched
// off, so a workgroup would see what the one before it left.
package workgroup

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// The names that are added to a module.
const (
	prefix = "wgslgen_"
	index  = prefix + "index" // of the invocation in its workgroup
)

// maxStores is more than the variables of any workgroup have members.
const maxStores = 1 << 15

var (
	compute       = regexp.MustCompile(`@ *compute\b`)
	workgroupSize = regexp.MustCompile(`@ *workgroup_size *\(`)
	indexBuiltin  = regexp.MustCompile(`@ *builtin *\( *local_invocation_index\b`)
	mention       = regexp.MustCompile(`(?:\. *)?` + name) // with a dot, it is a member and names no declaration
)

// Zeroed returns a valid module with each compute entry point first zeroing the
// workgroup variables that it uses. Lines keep their numbers.
func Zeroed(source string) string {
	if strings.Count(source, "workgroup") == strings.Count(source, "workgroup_") {
		return source
	}
	m := outline(source)
	var edited, helpers strings.Builder
	copied := 0
	insert := func(at int, text string) {
		edited.WriteString(source[copied:at])
		edited.WriteString(text)
		copied = at
	}
	for i, f := range m.functions {
		if !compute.MatchString(f.attributes) {
			continue
		}
		variables := m.variablesUsedBy(f, map[string]bool{})
		if len(variables) == 0 {
			continue
		}
		helper, argument := prefix+"zero"+strconv.Itoa(i), m.indexIn(f.parameters)
		if argument == "" {
			argument = index
			insert(f.parametersAt, "@builtin(local_invocation_index) "+index+": u32, ")
		}
		insert(f.bodyAt, " "+helper+"("+argument+");")
		w := writer{module: m, out: &helpers, invocations: invocations(f)}
		w.helper(helper, variables)
	}
	insert(len(source), helpers.String())
	return edited.String()
}

func (m *module) variablesUsedBy(f *function, seen map[string]bool) (variables []string) {
	for _, word := range mention.FindAllString(f.body, -1) {
		if seen[word] {
			continue
		}
		seen[word] = true
		if callee := m.functionNamed[word]; callee != nil {
			variables = append(variables, m.variablesUsedBy(callee, seen)...)
		} else if m.variables[word] != "" {
			variables = append(variables, word)
		}
	}
	return variables
}

// indexIn returns the expression for the invocation's index, if a parameter or its member is that.
func (m *module) indexIn(fields []field) string {
	for _, f := range fields {
		if indexBuiltin.MatchString(f.attributes) {
			return f.name
		}
		if member := m.indexIn(m.structs[m.resolve(f.typ)]); member != "" {
			return f.name + "." + member
		}
	}
	return ""
}

// invocations returns the expression for the size of an entry point's workgroup.
func invocations(f *function) string {
	sides := list(f.attributes[workgroupSize.FindStringIndex(f.attributes)[1]:])
	return "u32(" + strings.Join(sides, ") * u32(") + ")"
}

type writer struct {
	*module
	out         *strings.Builder
	invocations string
	stores      int
}

func (w *writer) helper(name string, variables []string) {
	fmt.Fprintf(w.out, "\nfn %s(%s: u32) {\n", name, index)
	for _, variable := range variables {
		w.zero(variable, w.variables[variable], 0)
	}
	w.out.WriteString("workgroupBarrier();\n}\n")
}

// zero writes the statements for a place that lies in so many loops. The
// invocations share out the outermost array, and the first does all the rest.
func (w *writer) zero(place, typ string, loops int) {
	typ = w.resolve(typ)
	generator, arguments := template(typ)
	switch members, isStruct := w.structs[typ]; {
	case w.stores > maxStores:
	case isStruct:
		for _, member := range members {
			w.zero(place+"."+member.name, member.typ, loops)
		}
	case generator == "array":
		i, first, step := prefix+strconv.Itoa(loops), "0u", "1u"
		if loops == 0 {
			first, step = index, w.invocations
		}
		fmt.Fprintf(w.out, "for (var %[1]s = %s; %[1]s < u32(%[3]s); %[1]s += %[4]s) {\n", i, first, arguments[1], step)
		w.zero(place+"["+i+"]", arguments[0], loops+1)
		w.out.WriteString("}\n")
	default:
		store := place + " = " + typ + "();"
		if generator == "atomic" {
			store = "atomicStore(&" + place + ", " + arguments[0] + "());"
		}
		if loops == 0 {
			store = "if " + index + " == 0u { " + store + " }"
		}
		w.out.WriteString(store + "\n")
		w.stores++
	}
}

package lower

import (
	"regexp"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// metalWords holds the keywords of Metal and of C++ that WGSL leaves free.
var metalWords = setOf(`vertex fragment kernel device constant thread threadgroup threadgroup_imageblock ray_data object_data
	metal as_type restrict half bfloat float double char short int long signed unsigned bool void uchar ushort uint ulong
	and and_eq or or_eq xor xor_eq not not_eq bitand bitor compl private`)

// metalMacros matches the types that end in _t, and the macros of Metal's headers.
var metalMacros = regexp.MustCompile(`^(\w+_t|(M|FLT|HALF|DBL|FP|HUGE)_[A-Z0-9_]+|[A-Z]+_(MIN|MAX|BIT)|MAX(FLOAT|HALF|DOUBLE)|INFINITY|NAN|NULL)$`)

// metalNames renames the members of a stage's input that are words of Metal. naga writes them there as they
// are, less any underscores at the end, so the new names need more than one of those.
func metalNames(m *module) {
	stems := map[string]string{}
	for _, f := range m.entryPoints() {
		for _, in := range f.Function.Entry.Inputs {
			if in.Struct == nil || in.Builtin != "" {
				continue
			}
			name := in.Struct.Type.Members[in.Member].Name
			if word := strings.TrimRight(name, "_"); metalWords[word] || metalMacros.MatchString(word) {
				stems[name] = word + "_in"
			}
		}
	}
	if len(stems) == 0 {
		return
	}
	decls := map[syntax.Node]bool{}
	for member := range each[*syntax.Field](m) {
		decls[member] = m.isMember(member) && stems[m.name(member.Name)] != ""
	}
	m.renameFrom(decls, func(old string) string { return stems[old] })
}

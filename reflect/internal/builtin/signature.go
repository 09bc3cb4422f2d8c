package builtin

import (
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// Legend explains the one notation of overloads that is not the specification's.
const Legend = "`vec?<T>` is a `T` or a vector of `T`, with one width throughout"

// A Signature is an overload as it is shown: Head(Params)Tail.
type Signature struct {
	Head   string
	Params []string
	Tail   string
}

// templateSignatures are those of the functions whose rules the checker has.
var templateSignatures = map[string]Signature{
	"bitcast":         {"bitcast<T>", []string{"e: S"}, " -> T"},
	"bufferView":      {"bufferView<T>", []string{"p: ptr<AS, buffer, AM>", "offset: i32|u32"}, " -> ptr<AS, T, AM>"},
	"bufferArrayView": {"bufferArrayView<T>", []string{"p: ptr<AS, buffer, AM>", "offset: i32|u32", "size: i32|u32"}, " -> ptr<AS, T, AM>"},
}

// Signatures returns the overloads of a function. Those that take more of some first arguments come first.
func (f *Func) Signatures(args []*types.Type) (all []Signature) {
	if f.Is(Template) {
		return []Signature{templateSignatures[f.Name]}
	}
	sorted := slices.Clone(f.load())
	slices.SortStableFunc(sorted, func(a, b overload) int {
		return b.accepted(new(bindings), args, true) - a.accepted(new(bindings), args, true)
	})
	for _, o := range sorted {
		s := Signature{Head: f.Name}
		_, s.Tail, _ = strings.Cut(f.describe(o), ")")
		for _, p := range o.params {
			s.Params = append(s.Params, p.text)
		}
		all = append(all, s)
	}
	return all
}

// Package builtin knows WGSL's operators and built-in functions: their overloads,
// which stand in table.txt, and their values when the arguments are constant.
package builtin

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed table.txt
var table string

// Flags are the attributes of a function. The head of table.txt explains them.
type Flags uint16

// The attributes.
const (
	Const Flags = 1 << iota
	MustUse
	Fragment
	Compute
	Derivative
	Subgroup
	Barrier
	Reads
	Writes
	Template
)

var flagNames = map[string]Flags{
	"@const": Const | MustUse, "@must_use": MustUse, "@fragment": Fragment, "@compute": Compute,
	"@derivative": Derivative, "@subgroup": Subgroup, "@barrier": Barrier,
	"@reads": Reads, "@writes": Writes, "@template": Template,
}

// A Func is an operator or a built-in function. Negation is named "neg".
type Func struct {
	Name  string
	Flags Flags
	// Needs is the extension that the function belongs to, if any.
	Needs string

	text      string // the lines of its overloads, which are parsed at the first call
	once      sync.Once
	overloads []overload
	evaluator
}

// Is reports whether f has any of the flags.
func (f *Func) Is(flags Flags) bool { return f.Flags&flags != 0 }

// IsOperator reports whether f is an operator, and so has no name in WGSL's scopes.
func (f *Func) IsOperator() bool { return f.Name[0] < 'a' || f.Name[0] > 'z' || f.Name == "neg" }

// All returns every operator and function.
var All = sync.OnceValue(func() []Func {
	funcs := make([]Func, 0, 200)
	waiting := 0 // the first function that has no overloads yet
	for rest := table; rest != ""; {
		if rest[0] == '\t' {
			end := 0
			for end < len(rest) && rest[end] == '\t' {
				end += strings.IndexByte(rest[end:], '\n') + 1
			}
			for ; waiting < len(funcs); waiting++ {
				if !funcs[waiting].Is(Template) {
					funcs[waiting].text = rest[:end]
				}
			}
			rest = rest[end:]
			continue
		}
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if line != "" && line[0] != '#' {
			funcs = appendFuncs(funcs, line)
		}
	}
	return funcs
})

// appendFuncs appends the functions that a line of names and attributes declares.
func appendFuncs(funcs []Func, line string) []Func {
	first := len(funcs)
	var flags Flags
	var needs string
	for word := range strings.SplitSeq(line, " ") {
		if name, ok := strings.CutPrefix(word, "@needs("); ok {
			needs = strings.TrimSuffix(name, ")")
		} else if word[0] == '@' {
			flags |= flagNames[word]
		} else {
			funcs = append(funcs, Func{Name: word})
		}
	}
	for i := first; i < len(funcs); i++ {
		funcs[i].Flags, funcs[i].Needs = flags, needs
	}
	return funcs
}

func (f *Func) load() []overload {
	f.once.Do(func() {
		for line := range strings.Lines(f.text) {
			f.overloads = append(f.overloads, parseOverload(strings.TrimSpace(line)))
		}
		f.evaluator = evaluatorOf(f.Name)
	})
	return f.overloads
}

package check

import (
	"iter"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// Universe returns the predeclared objects.
func Universe() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for _, o := range universe {
			if o != nil && !yield(o) {
				return
			}
		}
	}
}

// IsEnumerant reports whether o is an address space, an access mode or a texel format.
func (o *Object) IsEnumerant() bool { return o.Kind > generator }

// Extensions returns the names that can follow enable or requires.
func Extensions(keyword syntax.Token) (names []string) {
	first, last := extensionRange(keyword)
	for _, known := range Features[first : last+1] {
		names = append(names, known.Extension)
	}
	return names
}

// Words returns the names that an argument of an attribute can be. There are none if it takes an expression.
func Words(kind syntax.AttrKind, argument int) (names []string) {
	switch {
	case kind == syntax.AttrBuiltin && argument == 0:
		for _, known := range &builtinValues {
			names = append(names, known.name)
		}
		return names
	case kind == syntax.AttrBuiltin:
		return depthModes
	case kind == syntax.AttrInterpolate:
		return [...][]string{interpolations, samplings}[min(argument, 1)]
	case kind == syntax.AttrDiagnostic:
		return [...][]string{severities, diagnosticRules}[min(argument, 1)]
	}
	return nil
}

// BuiltinValue returns the type of a name in @builtin, and says which stages have it. Both are empty if there is no such value.
func BuiltinValue(name string) (typ, where string) {
	b := builtinValueNamed(name)
	if b == nil {
		return "", ""
	}
	var uses []string
	for stage := range numStages {
		if b.in>>stage&1 != 0 {
			uses = append(uses, "an input of a "+stage.String()+" stage")
		}
		if b.out>>stage&1 != 0 {
			uses = append(uses, "an output of a "+stage.String()+" stage")
		}
	}
	typ = "array<f32, N>"
	if b.typ != nil {
		typ = b.typ.String()
	}
	return typ, strings.Join(uses, ", or ")
}

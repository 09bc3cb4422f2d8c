package lower

import (
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// namedLengths declares an override for each length of an array that is an expression of overrides.
// naga would make one with no name, and end the process if a named one came after that.
func namedLengths(m *module) {
	for id := range each[*syntax.Ident](m) {
		if len(id.Template()) == 0 || enclosing[*syntax.Func](m, id) != nil {
			continue
		}
		length := id.Template()[len(id.Template())-1]
		if _, named := syntax.Unparen(length).(*syntax.Ident); !named && m.facts(length).Phase == check.OverridePhase {
			name := m.fresh("length")
			m.declare(length, "override "+name+" = "+m.text(length)+";")
			m.replace(span(length), name)
		}
	}
}

// A Gap is an operation that naga would have to evaluate to make a pipeline of an entry point, and cannot.
type Gap struct {
	Entry, What string
	Line        int // of Source
}

// nagaBuiltins holds the built-in functions that naga gets right, for scalars, when it makes a pipeline. So it does sign, for integers.
var nagaBuiltins = setOf(`abs min max clamp saturate select
	cos cosh sin sinh tan tanh acos asin atan asinh acosh atanh radians degrees
	ceil floor round fract trunc exp exp2 log log2 pow fma step sqrt inverseSqrt
	countTrailingZeros countLeadingZeros countOneBits reverseBits firstTrailingBit firstLeadingBit dot4I8Packed dot4U8Packed`)

// sizeGaps returns the first gap of each entry point. What the size of an array or a workgroup depends
// on must be known when the pipeline is made, so no rewrite can put it off until the shader runs.
func (m *module) sizeGaps() (gaps []Gap) {
	if !m.hasOverrides() {
		return nil
	}
	f := gapFinder{m, map[syntax.Node]syntax.Expr{}}
	sizing := m.sizing()
	for _, entry := range m.entryPoints() {
		var sizes []syntax.Node
		for _, a := range entry.Decl.(*syntax.Func).Attrs {
			sizes = append(sizes, a)
		}
		for _, o := range entry.Function.Entry.Uses {
			if sizing[o] || o.Type.Is(types.OverrideSized) {
				sizes = append(sizes, o.Decl)
			}
		}
		for _, n := range sizes {
			if e := f.first(n); e != nil {
				gaps = append(gaps, Gap{m.name(entry.Name), m.nagaLacks(e), m.line(span(e).Start)})
				break
			}
		}
	}
	return gaps
}

type gapFinder struct {
	*module
	known map[syntax.Node]syntax.Expr
}

// first returns the first gap in a node or in the aliases that it names, or nil.
func (f gapFinder) first(node syntax.Node) syntax.Expr {
	gap, known := f.known[node]
	if known {
		return gap
	}
	contains(node, func(n syntax.Node) bool {
		e, ok := n.(syntax.Expr)
		if !ok {
			return false
		}
		if o := f.facts(e).Object; o != nil && o.IsType() && o.Decl != nil && o.Type.Is(types.OverrideSized) {
			gap = f.first(o.Decl)
		} else if f.facts(e).Phase == check.OverridePhase && f.nagaLacks(e) != "" {
			gap = e
		}
		return gap != nil
	})
	f.known[node] = gap
	return gap
}

// nagaLacks returns the words for the outermost operation of an expression in a size, or "" if naga can carry it out.
// It can put a vector together from scalars. If it computes one, it adds a type after the array's, and refuses its own module.
func (m *module) nagaLacks(e syntax.Expr) string {
	t := m.facts(e).Type
	switch e := e.(type) {
	case *syntax.Ident, *syntax.Paren:
		return ""
	case *syntax.Call:
		name := m.builtinName(e)
		if name != "" && !nagaBuiltins[name] && (name != "sign" || t.Scalar != types.I32) {
			return "call of `" + name + "`"
		}
		if name == "" && (len(e.Args) != 1 || m.typeOf(e.Args[0]).IsScalar()) {
			return ""
		}
	}
	if t.Kind == types.Vector || t.Kind == types.Matrix {
		return "operation on a vector or a matrix"
	}
	return ""
}

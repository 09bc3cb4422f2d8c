package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// CallAt implements ide.File.
func (f *File) CallAt(offset int32) ide.Call {
	cursor, v := syntax.CursorAt(f.Source(), offset), f.variantAt(offset)
	found := ide.Call{Argument: cursor.Argument}
	v.walk(func(n syntax.Node) {
		if call, ok := n.(*syntax.Call); ok && cursor.Callee.Symbol != 0 && v.nameAt(call.Callee.Name).Span == cursor.Callee.Span {
			found.Signatures = v.signatures(call, cursor.Argument)
		}
	})
	// Those with too few parameters come last.
	slices.SortStableFunc(found.Signatures, func(a, b ide.Signature) int {
		return min(len(b.Params), cursor.Argument+1) - min(len(a.Params), cursor.Argument+1)
	})
	return found
}

func (v *variant) signatures(call *syntax.Call, argument int) []ide.Signature {
	o := v.objectOf(call.Callee)
	switch {
	case o == nil:
		return nil
	case o.Kind == check.Builtin:
		var given []*types.Type
		for _, arg := range call.Args[:min(argument, len(call.Args))] {
			if v.facts().Exprs[arg.Node().ID].Type == nil {
				break
			}
			given = append(given, v.facts().Exprs[arg.Node().ID].Type)
		}
		return builtinSignatures(o, given...)
	case o.Kind == check.Func:
		s := v.functionSignature(o.Decl.(*syntax.Func))
		s.Doc = v.Linked.Doc(v.Linked.CommentsOf(o.Decl))
		return []ide.Signature{s}
	case o.IsType():
		return v.constructors(o, oneLine(v.at(call.Callee).Text()))
	}
	return nil
}

func (v *variant) functionSignature(f *syntax.Func) ide.Signature {
	result := ""
	if f.Result != nil {
		result = " -> " + v.attributes(f.ResultAttrs) + v.typeText(nil, f.Result)
	}
	return ide.NewSignature(v.nameAt(f.Name).Text(), v.fields(f.Params), result)
}

func (v *variant) fields(fields []*syntax.Field) (texts []string) {
	for _, f := range fields {
		texts = append(texts, v.field(f))
	}
	return texts
}

// constructors returns the commonest ways to construct a type.
func (v *variant) constructors(o *check.Object, name string) (all []ide.Signature) {
	add := func(params ...string) { all = append(all, ide.NewSignature(name, params, "")) }
	t, scalar := o.Type, "T"
	if t != nil && o.Kind == check.TypeName && t.Kind <= types.Matrix {
		scalar = types.Scalar(t.Scalar).String()
	}
	switch {
	case v.facts().Structs[t] != nil:
		add(v.fields(v.facts().Structs[t].Members)...)
	case t == nil:
	case t.IsScalar():
		add("e: T")
	case t.Kind == types.Vector:
		parts := []string{"x: " + scalar, "y: " + scalar, "z: " + scalar, "w: " + scalar}[:t.Rows]
		add(parts...)
		for n := 2; n < len(parts); n++ {
			add(append([]string{fmt.Sprintf("%s: vec%d<%s>", "xyz"[:n], n, scalar)}, parts[n:]...)...)
		}
		add("all: " + scalar)
	case t.Kind == types.Matrix:
		var columns []string
		for i := range t.Columns {
			columns = append(columns, fmt.Sprintf("column%d: vec%d<%s>", i, t.Rows, scalar))
		}
		add(columns...)
	}
	return all
}

// builtinSignatures returns the overloads of a built-in function. Those that suit its first arguments come first.
func builtinSignatures(o *check.Object, given ...*types.Type) (all []ide.Signature) {
	for _, s := range o.Builtin.Signatures(given) {
		all = append(all, ide.NewSignature(s.Head, s.Params, s.Tail))
	}
	return all
}

func builtinFacts(f *builtin.Func) string {
	var facts []string
	for _, s := range f.Signatures(nil) {
		if strings.Contains(fmt.Sprint(s), "vec?") {
			facts = []string{builtin.Legend + "."}
		}
	}
	switch {
	case f.Is(builtin.Fragment) && f.Is(builtin.Compute):
		facts = append(facts, "A vertex stage cannot call it.")
	case f.Is(builtin.Fragment):
		facts = append(facts, "Only a fragment stage can call it.")
	case f.Is(builtin.Compute):
		facts = append(facts, "Only a compute stage can call it.")
	}
	if f.Is(builtin.Derivative | builtin.Barrier | builtin.Subgroup) {
		facts = append(facts, "It needs uniform control flow.")
	}
	if f.Needs != "" {
		facts = append(facts, "It belongs to the extension `"+f.Needs+"`.")
	}
	return strings.Join(facts, " ")
}

package query

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/link"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// builtinValueScope is the scope of the names in @builtin. That of a swizzle, or of a member of a built-in result, is its type.
const builtinValueScope = "@builtin"

// A namer lists the names of a variant.
type namer struct {
	*variant
	found  []ide.Name
	scopes map[syntax.Node]string // of each local declaration and parameter
}

func (v *variant) names() []ide.Name {
	n := &namer{variant: v, scopes: map[syntax.Node]string{}}
	if wesl := v.Own.WESL; wesl != nil {
		n.paths(wesl)
	}
	v.walk(n.visit)
	return slices.DeleteFunc(n.found, func(name ide.Name) bool { return name.At.Start == name.At.End || name.At.File != v.Own.Source })
}

func (n *namer) add(at, declared diag.Location, scope string, kind ide.Kind) {
	of := ide.ID{File: declared.Filename(), Scope: scope, Name: declared.Text()}
	if declared.File == nil {
		of.Name = at.Text()
	}
	n.found = append(n.found, ide.Name{At: at, Of: of, Kind: kind, Declared: declared})
}

func (n *namer) visit(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.Func, *syntax.Block, *syntax.For:
		// Declarations of one name in one scope are forms of one thing, for different features.
		syntax.Children(node, func(child syntax.Node) { n.scopes[child] = fmt.Sprint("#", n.at(node).Start) })
	case *syntax.Ident:
		if o := n.objectOf(node); o != nil {
			n.object(node.Name, o)
		}
	case *syntax.Selector:
		n.selector(node)
	case *syntax.Struct:
		for _, field := range node.Members {
			n.member(field.Name, node, field)
		}
	case *syntax.Attr:
		if node.Kind == syntax.AttrBuiltin {
			n.add(n.nameAt(node.Names[0]), diag.Location{}, builtinValueScope, ide.Choice)
		}
	}
	if o := n.facts().Declared[node]; o != nil {
		n.object(o.Name, o)
	}
}

func (n *namer) object(name syntax.Name, o *check.Object) {
	if o.Decl == nil {
		n.add(n.nameAt(name), diag.Location{}, "", kindOfObject(o))
	} else {
		n.add(n.nameAt(name), n.nameAt(o.Name), n.scopes[o.Decl], kindOfObject(o))
	}
}

func (n *namer) member(name syntax.Name, of *syntax.Struct, field *syntax.Field) {
	n.add(n.nameAt(name), n.nameAt(field.Name), n.nameAt(of.Name).Text(), ide.Member)
}

func (n *namer) selector(s *syntax.Selector) {
	if decl := n.facts().Structs[n.subjectOf(s)]; decl != nil {
		if i := slices.IndexFunc(decl.Members, func(f *syntax.Field) bool { return f.Name.Symbol == s.Name.Symbol }); i >= 0 {
			n.member(s.Name, decl, decl.Members[i])
		}
	} else if t := n.facts().Exprs[s.ID].Type; t != nil {
		n.add(n.nameAt(s.Name), diag.Location{}, t.String(), ide.Member)
	}
}

// paths adds the names that linking takes out.
func (n *namer) paths(wesl *syntax.Extensions) {
	add := func(name syntax.Name, to link.Entry) {
		if to.Tree != nil {
			n.add(n.Own.Source.At(name.Span), to.At, "", kindOf(to.Decl))
		}
	}
	files := func(path []syntax.Name, inImport bool) {
		for i, name := range path {
			add(name, n.File(path[:i+1], inImport))
		}
	}
	for _, imp := range wesl.Imports {
		if imp.IsWildcard() {
			files(imp.Path, true)
			continue
		}
		last, to := len(imp.Path)-1, n.Find(imp.Path, true)
		files(imp.Path[:last], true)
		add(imp.Path[last], to)
		add(imp.As, to)
	}
	for _, qualifier := range wesl.Qualifiers {
		files(qualifier, false)
	}
	for _, c := range wesl.Conditions {
		for _, feature := range c.Features() {
			n.add(n.Own.Source.At(feature.Span), diag.Location{}, ide.FeatureScope, ide.Choice)
		}
	}
}

// kindOf returns the kind of a declaration at module scope, or for nil that of a file.
func kindOf(d syntax.Node) ide.Kind {
	switch d := d.(type) {
	case *syntax.Func:
		return ide.Function
	case *syntax.Struct:
		return ide.Struct
	case *syntax.Alias:
		return ide.Type
	case *syntax.Field:
		return ide.Parameter
	case *syntax.Var:
		if d.Keyword == syntax.KwConst || d.Keyword == syntax.KwOverride {
			return ide.Constant
		}
		return ide.Variable
	}
	return ide.Module
}

func kindOfObject(o *check.Object) ide.Kind {
	switch {
	case o.Decl != nil:
		return kindOf(o.Decl)
	case o.IsType():
		return ide.Type
	case o.IsEnumerant():
		return ide.Choice
	}
	return ide.Function
}

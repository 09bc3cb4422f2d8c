package query

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/link"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// A variant is a file with one value for each feature. Its nodes are those of the linked tree, and its offsets those of the file.
type variant struct {
	*link.Sketch
	facts func() *check.Partial
}

func newVariant(sketch *link.Sketch) *variant {
	return &variant{sketch, sync.OnceValue(func() *check.Partial { return check.Partly(sketch.Linked) })}
}

func (v *variant) conditions() []*syntax.Condition {
	if v.Own.WESL == nil {
		return nil
	}
	return v.Own.WESL.Conditions
}

func (v *variant) excluded() []*syntax.Condition {
	return slices.DeleteFunc(slices.Clone(v.conditions()), func(c *syntax.Condition) bool { return !c.Excluded })
}

func (v *variant) keeps(offset int32) bool {
	return !slices.ContainsFunc(v.conditions(), func(c *syntax.Condition) bool { return c.Excluded && c.Span.Start < offset && offset <= c.Span.End })
}

// at returns where a node was written.
func (v *variant) at(n syntax.Node) diag.Location { return v.Linked.Source.At(n.Node().Span) }

// nameAt returns where a name was written, without the path that the linker has replaced along with it.
func (v *variant) nameAt(n syntax.Name) diag.Location {
	at := v.Linked.Source.At(n.Span)
	if i := strings.LastIndex(at.Text(), "::"); i >= 0 {
		at.Start = at.End - int32(len(strings.TrimLeftFunc(at.Text()[i+2:], unicode.IsSpace)))
	}
	return at
}

// decls returns the file's own declarations.
func (v *variant) decls() []syntax.Decl {
	return slices.DeleteFunc(slices.Clone(v.Linked.Decls), func(d syntax.Decl) bool { return v.at(d).File != v.Own.Source })
}

// walk visits the nodes of the file's own declarations.
func (v *variant) walk(visit func(syntax.Node)) {
	for _, d := range v.decls() {
		syntax.Walk(d, func(n syntax.Node) bool {
			visit(n)
			return true
		})
	}
}

// around returns the nodes that hold an offset, outermost first.
func (v *variant) around(offset int32) (nodes []syntax.Node) {
	for _, d := range v.decls() {
		syntax.Walk(d, func(n syntax.Node) bool {
			at := v.at(n)
			holds := at.Start < offset && (offset < at.End || offset == at.End && !strings.HasSuffix(at.Text(), "}") && !strings.HasSuffix(at.Text(), ";"))
			if holds {
				nodes = append(nodes, n)
			}
			return holds
		})
	}
	return nodes
}

// locals returns the parameters and local declarations that are in scope at an offset, innermost first.
func (v *variant) locals(offset int32) (objects []*check.Object) {
	add := func(n syntax.Node) {
		if o := v.facts().Declared[n]; o != nil && v.at(n).End <= offset {
			objects = append(objects, o)
		}
	}
	for _, n := range v.around(offset) {
		switch n := n.(type) {
		case *syntax.Func:
			for i := 0; i < len(n.Params) && v.at(n.Body).Start < offset; i++ {
				add(n.Params[i])
			}
		case *syntax.For:
			add(n.Init)
		case *syntax.Block:
			for _, s := range n.Stmts {
				add(s)
			}
		}
	}
	slices.Reverse(objects)
	return objects
}

// objectOf returns what an identifier means, or nil.
func (v *variant) objectOf(id *syntax.Ident) *check.Object {
	if o := v.facts().Named[id.ID]; o != nil || id.Name.Symbol == syntax.Missing {
		return o
	}
	// The checker does not look at all that follows an error.
	isNamed := func(o *check.Object) bool { return o.Name.Symbol == id.Name.Symbol }
	if i := slices.IndexFunc(v.facts().Globals, isNamed); i >= 0 {
		return v.facts().Globals[i]
	}
	return check.Predeclared(id.Name.Symbol)
}

// subjectOf returns the type whose member or swizzle a selector names, or nil.
func (v *variant) subjectOf(s *syntax.Selector) *types.Type {
	t := v.facts().Exprs[s.X.Node().ID].Type
	if t != nil && t.Kind == types.Pointer {
		return t.Elem
	}
	return t
}

// layoutOf returns a struct's type, if every member has one.
func (v *variant) layoutOf(s *syntax.Struct) *types.Type {
	if t := v.facts().Declared[s].Type; t != nil && len(t.Members) == len(s.Members) {
		return t
	}
	return nil
}

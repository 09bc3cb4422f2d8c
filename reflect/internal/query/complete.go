package query

import (
	"slices"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/link"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

var (
	declarationKeywords = ide.Words(ide.Keyword, strings.Fields("fn struct var const override alias const_assert import public private enable requires diagnostic")...)
	statementKeywords   = ide.Words(ide.Keyword, strings.Fields("let var const return if else for while loop continuing switch case default break continue discard const_assert")...)
	valueKeywords       = ide.Words(ide.Keyword, "true", "false")
)

// Complete implements ide.File.
func (f *File) Complete(offset int32) ide.Completions {
	cursor := syntax.CursorAt(f.Source(), offset)
	if cursor.Place == syntax.InCondition {
		return ide.Completions{Word: cursor.Word, Items: ide.Words(ide.Choice, f.features()...)}
	}
	return ide.Completions{Word: cursor.Word, Items: f.variantAt(offset).complete(cursor)}
}

func (v *variant) complete(cursor syntax.Cursor) []ide.Completion {
	offset := cursor.Word.End
	switch cursor.Place {
	case syntax.AtMember:
		return v.members(cursor)
	case syntax.AtAttribute:
		return ide.Words(ide.Attribute, syntax.AttrNames()...)
	case syntax.AtExtension:
		return ide.Words(ide.Choice, check.Extensions(cursor.Keyword)...)
	case syntax.InImport, syntax.InPath:
		return entries(v.Below(cursor.Path, cursor.Place == syntax.InImport))
	case syntax.InVarTemplate:
		return spaces(cursor.Argument > 0)
	case syntax.InAttribute:
		if words := check.Words(cursor.Attr, cursor.Argument); words != nil {
			return ide.Words(ide.Choice, words...)
		}
		return v.inScope(offset, ide.Constant, ide.Function, ide.Type)
	case syntax.AtType:
		return v.inScope(offset, ide.Struct, ide.Type)
	case syntax.InTemplate:
		if o := check.Predeclared(cursor.Head.Symbol); o != nil && (o.IsType() || o.Kind == check.Builtin) {
			return v.inScope(offset, ide.Struct, ide.Type, ide.Choice, ide.Constant)
		}
	case syntax.Nowhere:
		return nil
	}
	return v.code(cursor)
}

// code completes a statement, a declaration or an expression.
func (v *variant) code(cursor syntax.Cursor) []ide.Completion {
	around, keywords := v.around(cursor.Word.End), valueKeywords
	inBlock := slices.ContainsFunc(around, func(n syntax.Node) bool { _, ok := n.(*syntax.Block); return ok })
	switch {
	case inBlock && cursor.Place == syntax.AtStart:
		keywords = statementKeywords
	case inBlock:
	case len(around) > 0 && (kindOf(around[0]) == ide.Struct || kindOf(around[0]) == ide.Function) && syntax.NameOf(around[0]).Symbol != syntax.Missing:
		return nil // the name of a member or a parameter
	case cursor.Place == syntax.AtStart || len(around) == 0:
		return declarationKeywords
	}
	return append(v.inScope(cursor.Word.End, ide.Variable, ide.Parameter, ide.Constant, ide.Function, ide.Struct, ide.Type), keywords...)
}

// inScope returns the names of some kinds that are in scope at an offset, the nearest first. Any may start with a path.
func (v *variant) inScope(offset int32, kinds ...ide.Kind) []ide.Completion {
	var all []ide.Completion
	add := func(o *check.Object) {
		all = append(all, ide.Completion{Text: v.nameAt(o.Name).Text(), Kind: kindOfObject(o), Detail: v.declaration(o), Doc: v.Linked.Doc(v.Linked.CommentsOf(o.Decl))})
	}
	for _, o := range v.locals(offset) {
		add(o)
	}
	for _, d := range v.decls() {
		if o := v.facts().Declared[d]; o != nil {
			add(o)
		}
	}
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(slices.Concat(all, entries(v.Imported()), predeclared(), entries(v.Below(nil, true))), func(c ide.Completion) bool {
		hidden := seen[c.Text]
		seen[c.Text] = true
		return hidden || c.Kind != ide.Module && !slices.Contains(kinds, c.Kind)
	})
}

var predeclared = sync.OnceValue(func() (all []ide.Completion) {
	for o := range check.Universe() {
		c := ide.Completion{Text: syntax.PredeclaredName(o.Name.Symbol), Kind: kindOfObject(o)}
		if o.Kind == check.Builtin {
			c.Detail = "fn " + builtinSignatures(o)[0].Text
		}
		all = append(all, c)
	}
	return all
})

// spaces returns the address spaces, or else the access modes.
func spaces(access bool) (all []ide.Completion) {
	for o := range check.Universe() {
		if o.IsEnumerant() && (access && o.Access != 0 || !access && o.Space != 0) {
			all = append(all, ide.Completion{Text: syntax.PredeclaredName(o.Name.Symbol), Kind: ide.Choice})
		}
	}
	return all
}

// entries completes with what other files have. They are not checked for that, so it shows them as they are written.
func entries(all []link.Entry) (items []ide.Completion) {
	for _, e := range all {
		c := ide.Completion{Text: e.Name, Kind: kindOf(e.Decl)}
		if e.Decl != nil {
			written := &variant{Sketch: &link.Sketch{Linked: e.Tree}}
			c.Detail, c.Doc = written.declaration(&check.Object{Name: syntax.NameOf(e.Decl), Decl: e.Decl}), e.Tree.Doc(e.Tree.CommentsOf(e.Decl))
		}
		items = append(items, c)
	}
	return items
}

func (v *variant) members(cursor syntax.Cursor) (items []ide.Completion) {
	var t *types.Type
	v.walk(func(n syntax.Node) {
		if s, ok := n.(*syntax.Selector); ok && v.at(s.X).End == cursor.Subject {
			t = v.subjectOf(s)
		}
	})
	switch decl := v.facts().Structs[t]; {
	case decl != nil:
		for _, f := range decl.Members {
			items = append(items, ide.Completion{Text: v.nameAt(f.Name).Text(), Kind: ide.Member, Detail: v.typeText(nil, f.Type), Doc: v.Linked.Doc(v.Linked.CommentsOf(f))})
		}
	case t == nil:
	case t.Kind == types.Vector:
		return swizzles(t, v.Own.Text(cursor.Word))
	default:
		for _, m := range t.Members {
			items = append(items, ide.Completion{Text: m.Name, Kind: ide.Member, Detail: m.Type.String()})
		}
	}
	return items
}

// swizzles returns the usual ones, and those that go on from what is typed by a letter.
func swizzles(t *types.Type, typed string) (items []ide.Completion) {
	add := func(text string) {
		if text != "" && len(text) <= 4 && !slices.ContainsFunc(items, func(c ide.Completion) bool { return c.Text == text }) {
			items = append(items, ide.Completion{Text: text, Kind: ide.Member, Detail: types.Vec(t.Scalar, uint8(len(text))).String()})
		}
	}
	for _, letters := range []string{"xyzw"[:t.Rows], "rgba"[:t.Rows]} {
		if strings.Trim(typed, letters) != "" {
			continue
		}
		add(typed)
		for _, letter := range letters {
			add(typed + string(letter))
		}
		for n := range letters {
			add(letters[:n+1])
		}
	}
	return items
}

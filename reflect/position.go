package reflect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/link"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// ReplacePosition returns a valid module in which a vertex entry point outputs an expression in place of its position.
// The expression calls the old position p. Only syntax is read, so the module may be in a driver's own dialect.
func ReplacePosition(source, entry, expression string) (string, error) {
	file := diag.NewFile(entry, source)
	tree, faults := syntax.Parse(file, syntax.WGSL)
	if tree == nil {
		return "", faults
	}
	defer tree.Release()
	at := slices.IndexFunc(tree.Decls, func(d syntax.Decl) bool {
		f, ok := d.(*syntax.Func)
		return ok && tree.Text(f.Name.Span) == entry && syntax.HasAttr(f.Attrs, syntax.AttrVertex) && f.Result != nil
	})
	if at < 0 {
		return "", fmt.Errorf("the module has no vertex entry point %q", entry)
	}
	f, helper := tree.Decls[at].(*syntax.Func), "replace_position"
	for strings.Contains(source, helper) {
		helper += "_"
	}
	var changes []link.Change
	syntax.Walk(f.Body, func(n syntax.Node) bool {
		if r, ok := n.(*syntax.Return); ok && r.X != nil {
			span := r.X.Node().Span
			changes = append(changes, link.Change{Span: span, Text: " " + helper + "(" + tree.Text(span) + ")", From: span})
		}
		return true
	})
	const function = "\nfn %[1]s(%[1]s1: %[2]s) -> %[2]s { var %[1]s2 = %[1]s1; let p = %[1]s2%[3]s; %[1]s2%[3]s = %[4]s; return %[1]s2; }\n"
	return link.Changed(file, changes).Text + fmt.Sprintf(function, helper, tree.Text(f.Result.Span), positionIn(tree, f.Result), expression), nil
}

// positionIn returns what selects the position from the result of a vertex stage, which is "" unless that is a struct.
func positionIn(tree *syntax.File, result *syntax.Ident) string {
	isPosition := func(a *syntax.Attr) bool {
		return a.Kind == syntax.AttrBuiltin && tree.Text(a.Names[0].Span) == "position"
	}
	for _, decl := range tree.Decls {
		switch d := decl.(type) {
		case *syntax.Alias:
			if tree.Text(d.Name.Span) == tree.Text(result.Span) {
				return positionIn(tree, d.Type)
			}
		case *syntax.Struct:
			for _, member := range d.Members {
				if tree.Text(d.Name.Span) == tree.Text(result.Span) && slices.ContainsFunc(member.Attrs, isPosition) {
					return "." + tree.Text(member.Name.Span)
				}
			}
		}
	}
	return ""
}

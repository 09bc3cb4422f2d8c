package reflect

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/link"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// IsTest reports whether a file is a test. Its name is like light_test.wgsl, and it has a test_ function that
// can run. Or else it asserts and has no entry point, so that a misspelt test is an error.
// [Loader.Load] makes each such function a compute entry point, each uniform that it reaches a private variable,
// each storage buffer writable, and each entry point that it imports a plain function.
func (l *Loader) IsTest(file string) bool {
	if !strings.HasSuffix(strings.TrimSuffix(file, path.Ext(file)), "_test") {
		return false
	}
	hasEntry := false
	for name, f := range l.folder.Functions(file) {
		if strings.HasPrefix(name, testPrefix) && canRun(f) {
			return true
		}
		hasEntry = hasEntry || isEntry(f)
	}
	return !hasEntry && l.folder.Comments(file, directivePrefix+"assert") != nil
}

const testPrefix = "test_"

// canRun reports whether a function has the signature of a compute entry point.
func canRun(f *syntax.Func) bool {
	return syntax.HasAttr(f.Attrs, syntax.AttrCompute) || f.Result == nil && !slices.ContainsFunc(f.Params, func(p *syntax.Field) bool { return p.Attrs == nil })
}

func isEntry(f *syntax.Func) bool {
	return syntax.HasAttr(f.Attrs, syntax.AttrVertex) || syntax.HasAttr(f.Attrs, syntax.AttrFragment) || syntax.HasAttr(f.Attrs, syntax.AttrCompute)
}

// stageAttrs returns the attributes that a function has only because it is an entry point, in order.
func stageAttrs(f *syntax.Func) []*syntax.Attr {
	if !isEntry(f) {
		return nil
	}
	attrs := slices.Clone(f.Attrs)
	for _, p := range f.Params {
		attrs = append(attrs, p.Attrs...)
	}
	return slices.DeleteFunc(append(attrs, f.ResultAttrs...), func(a *syntax.Attr) bool { return a.Kind == syntax.AttrDiagnostic })
}

func loadTest(folder *link.Folder, path string) (*Module, error) {
	edited := folder.Edited(func(source *diag.File) []link.Change {
		return testChanges(folder, source, folder.PathOf(source) == path)
	})
	m, err := loadLinked(edited, path, (*Module).finishTest)
	if faults, ok := errors.AsType[Diagnostics](err); ok {
		edited.Restore(faults)
	} else if err == nil {
		edited.Restore(m.Warnings)
	}
	return m, err
}

func testChanges(folder *link.Folder, source *diag.File, isRoot bool) (changes []link.Change) {
	tree, _ := folder.Parse(source) // linking reports its errors
	if tree == nil {
		return nil
	}
	defer tree.Release()
	replace := func(s syntax.Span, text string) {
		changes = append(changes, link.Change{Span: s, Text: text + strings.Repeat("\n", strings.Count(tree.Text(s), "\n")), From: s})
	}
	makePrivate := func(template []syntax.Expr, attrs []*syntax.Attr) {
		if len(template) > 0 && slices.Contains([]string{"uniform", "immediate"}, tree.Text(template[0].Node().Span)) {
			for _, a := range attrs {
				replace(a.Span, "")
			}
			replace(template[0].Node().Span, "private")
		}
	}
	makeWritable := func(template []syntax.Expr, access int) {
		switch {
		case len(template) < access || tree.Text(template[0].Node().Span) != "storage":
		case len(template) > access:
			replace(template[access].Node().Span, "read_write")
		default:
			end := template[access-1].Node().Span.End
			replace(syntax.Span{Start: end, End: end}, ", read_write")
		}
	}
	for _, decl := range tree.Decls {
		syntax.Walk(decl, func(n syntax.Node) bool {
			switch n := n.(type) {
			case *syntax.Var:
				makePrivate(n.Template, n.Attrs)
				makeWritable(n.Template, 1)
			case *syntax.Ident:
				if tree.Text(n.Name.Span) == "ptr" {
					makePrivate(n.Template(), nil)
					makeWritable(n.Template(), 2)
				}
			case *syntax.Func:
				if !isRoot {
					for _, a := range stageAttrs(n) {
						replace(a.Span, "")
					}
				}
				if isRoot && strings.HasPrefix(tree.Text(n.Name.Span), testPrefix) && canRun(n) && !syntax.HasAttr(n.Attrs, syntax.AttrCompute) {
					replace(syntax.Span{Start: n.Span.Start, End: n.Span.Start}, "@compute @workgroup_size(1) ")
				}
			}
			return true
		})
	}
	return changes
}

func (m *Module) finishTest(folder *link.Folder, path string, tree *syntax.File) Diagnostics {
	faults := m.addPrints(folder, path, tree) // a test is given nothing, so its directives may use what its code does not
	for _, decl := range tree.Decls {
		if f, ok := decl.(*syntax.Func); ok && !canRun(f) {
			if at := tree.Source.At(f.Name.Span); strings.HasPrefix(at.Text(), testPrefix) && folder.PathOf(at.File) == path {
				faults.Errorf(at, "`%s` cannot be a test, as it takes or returns a value", at.Text()).
					Helpf("if tests call it, give it a name that does not start with `%s`", testPrefix)
			}
		}
	}
	for _, d := range m.Directives {
		switch {
		case folder.PathOf(d.Pos.File) != path || d.isPrint():
		case d.Name != lengthDirective:
			faults.Errorf(d.Pos, "a test has no use for the directive `%s`", d.Name).Helpf("use assert, print or length")
		case !slices.ContainsFunc(m.EntryPoints, func(e *EntryPoint) bool { return slices.Contains(e.Directives, d) }):
			faults.Errorf(d.Pos, "misplaced directive `%s`", d.Name).Helpf("put it directly above a test")
		}
	}
	if faults != nil {
		return faults
	}
	if len(m.EntryPoints) == 0 {
		faults.Errorf(Location{File: diag.NewFile(m.Name, "")}, "no function's name starts with `%s`", testPrefix).
			Helpf("if this file is no test, give it a name that does not end in _test")
	}
	for i, e := range m.EntryPoints {
		switch printed := m.printedEntry(i); {
		case !strings.HasPrefix(e.Name, testPrefix):
			faults.Errorf(e.Pos, "`%s` is an entry point, but its name does not start with `%s`", e.Name, testPrefix)
		case printed == nil:
			faults.Errorf(e.Pos, "`%s` asserts nothing", e.Name).Helpf("add a line such as //wgslgen:assert x > 0")
		default:
			faults = append(faults, m.addTestBuffers(e, printed.Bindings)...)
		}
	}
	return faults
}

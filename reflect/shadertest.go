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

// IsTest reports whether a file is a test: its name is like light_test.wgsl, and it has a test_ function or else no entry point.
// [Loader.Load] makes each such function a compute entry point, and each uniform that it reaches a private variable.
func (l *Loader) IsTest(file string) bool {
	if !strings.HasSuffix(strings.TrimSuffix(file, path.Ext(file)), "_test") {
		return false
	}
	test := true
	for name, f := range l.folder.Functions(file) {
		if strings.HasPrefix(name, testPrefix) {
			return true
		}
		test = test && !hasAttr(f, syntax.AttrVertex) && !hasAttr(f, syntax.AttrFragment) && !hasAttr(f, syntax.AttrCompute)
	}
	return test
}

const testPrefix = "test_"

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
	for _, decl := range tree.Decls {
		switch d := decl.(type) {
		case *syntax.Var:
			if len(d.Template) > 0 && slices.Contains([]string{"uniform", "immediate"}, tree.Text(d.Template[0].Node().Span)) {
				for _, a := range d.Attrs {
					replace(a.Span, "")
				}
				replace(d.Template[0].Node().Span, "private")
			}
		case *syntax.Func:
			if isRoot && strings.HasPrefix(tree.Text(d.Name.Span), testPrefix) && !hasAttr(d, syntax.AttrCompute) {
				replace(syntax.Span{Start: d.Span.Start, End: d.Span.Start}, "@compute @workgroup_size(1) ")
			}
		}
	}
	return changes
}

func (m *Module) finishTest(folder *link.Folder, path string, tree *syntax.File) Diagnostics {
	faults := m.addPrints(folder, path, tree)
	for _, d := range m.Directives {
		if folder.PathOf(d.Pos.File) == path && !d.isPrint() {
			faults.Errorf(d.Pos, "a test has no use for the directive `%s`", d.Name).Helpf("use assert or print")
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
		switch {
		case !strings.HasPrefix(e.Name, testPrefix):
			faults.Errorf(e.Pos, "`%s` is an entry point, but its name does not start with `%s`", e.Name, testPrefix)
		case len(e.Bindings) > 0:
			faults.Errorf(e.Pos, "`%s` uses the binding `%s`, but a test can fill only uniforms", e.Name, e.Bindings[0].Name).
				Notef(e.Bindings[0].Pos, "declared here").Helpf("test a function that takes the values as parameters")
		case m.printedEntry(i) == nil:
			faults.Errorf(e.Pos, "`%s` asserts nothing", e.Name).Helpf("add a line such as //wgslgen:assert x > 0")
		}
	}
	return faults
}

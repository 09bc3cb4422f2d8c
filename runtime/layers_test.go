//go:build !js

package runtime_test

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// layers lists the runtime's packages. Each may import only those on lines before its own.
var layers = [][]string{
	{"desc"},
	{"driver", "internal/caller", "internal/option", "internal/sealed"},
	{"internal/store"},
	{"internal/arena", "internal/bindgroup", "internal/bundle", "internal/meshpool", "internal/picture", "internal/pipeline"},
	{"internal/readback", "internal/record"},
	{"internal/frame"},
	{".", "internal/printout"},
	{"diagnose", "impl"},
	{"inspect"},
}

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/wgslgen/wgslgen/"
	allowed := map[string]bool{}
	readsWGSL := map[string]bool{"diagnose": true, "inspect": true} // tools, which a program that ships does not link
	for _, layer := range layers {
		for _, dir := range layer {
			pkg, err := build.ImportDir(dir, 0)
			must(t, err)
			for _, imported := range pkg.Imports {
				ours, ok := strings.CutPrefix(imported, module)
				if ok && !allowed[ours] && !strings.HasPrefix(ours, "internal/") && (ours != "reflect" || !readsWGSL[dir]) {
					t.Errorf("%s imports %s", dir, ours)
				}
			}
		}
		for _, dir := range layer {
			allowed[path.Join("runtime", dir)] = true
		}
	}
}

// TestEveryRenderStateIsKnownEverywhere fails for a field of the state that a driver would ignore, or that no directive could set.
// What each does with a field is for their own tests, but those cannot know of a new one.
func TestEveryRenderStateIsKnownEverywhere(t *testing.T) {
	for _, dir := range []string{"native", "browser", "cogent", "../emit/internal/state"} {
		selected := selectedIn(t, dir)
		selected["Overrides"], selected["Features"] = true, true // which become constants and stages before any of these sees them
		for _, field := range fieldsOf(reflect.TypeFor[desc.State]()) {
			if !selected[field] {
				t.Errorf("%s never looks at the field %s of desc.State", dir, field)
			}
		}
	}
}

// fieldsOf returns the names of a type's fields, at any depth.
func fieldsOf(t reflect.Type) (names []string) {
	switch t.Kind() {
	case reflect.Array:
		return fieldsOf(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			names = append(append(names, field.Name), fieldsOf(field.Type)...)
		}
	}
	return names
}

// selectedIn returns the names that follow a dot in a package's own code for any system.
func selectedIn(t *testing.T, dir string) map[string]bool {
	files, err := filepath.Glob(dir + "/*.go")
	must(t, err)
	selected := map[string]bool{}
	for _, name := range files {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		must(t, err)
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				selected[selector.Sel.Name] = true
			}
		}
	}
	return selected
}

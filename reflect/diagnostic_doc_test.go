package reflect_test

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	goreflect "reflect"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/reflect"
)

// go doc does not follow an alias into an internal package, so each comment lists the fields.
func TestAliasesDocumentTheirFields(t *testing.T) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "diagnostic.go", nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := doc.NewFromFiles(files, []*ast.File{file}, "reflect")
	if err != nil {
		t.Fatal(err)
	}
	comments := map[string]string{}
	for _, documented := range pkg.Types {
		comments[documented.Name] = documented.Doc
	}
	for _, value := range []any{reflect.Diagnostic{}, reflect.Location{}, reflect.Note{}} {
		alias := goreflect.TypeOf(value)
		for _, field := range goreflect.VisibleFields(alias) {
			if field.IsExported() && !field.Anonymous && !strings.Contains(comments[alias.Name()], "\t"+field.Name+" ") {
				t.Errorf("the comment of %s lacks the field %s", alias.Name(), field.Name)
			}
		}
	}
}

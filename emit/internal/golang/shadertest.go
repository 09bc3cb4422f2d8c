package golang

import (
	"path"
	"reflect"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// TestFiles returns a Go test for each shader test of a package. Their package is the external one, so no name of theirs clashes with its own.
func TestFiles(tests []*desc.Module, pkg string) (list []*File) {
	files, functions := naming.NewScope(), naming.NewScope()
	for _, m := range tests {
		ext := path.Ext(m.Path)
		stem := strings.TrimSuffix(m.Path, "_test"+ext)
		name := functions.Claim("TestShader" + naming.Exported(stem))
		list = append(list, &File{
			Name: strings.TrimSuffix(files.File(stem+ext), ".go") + "_test.go", source: m.Path, common: &common{pkg: pkg + "_test"},
			parts: []func(*writer){func(w *writer) { w.shaderTest(name, m) }},
		})
	}
	return list
}

func (w *writer) shaderTest(name string, m *desc.Module) {
	const testPath = runtimePath + "/shadertest"
	w.ImportName(testPath, "shadertest")
	variable := "moduleOf" + name
	w.declare(jen.Null(), jen.Func().Id(name).Params(jen.Id("t").Op("*").Qual("testing", "T")).Block(
		jen.Qual(testPath, "Run").Call(jen.Id("t"), jen.Op("&").Id(variable))))
	w.vars = variables{m: name}
	w.declare(jen.Null(), jen.Var().Id(variable).Op("=").Add(qualified(descType(reflect.TypeOf(*m))+w.composite(reflect.ValueOf(m).Elem(), true))))
	w.declare(jen.Null(), jen.Const().Id(sourceName(name)).Op("=").Add(w.longString(m.Source)))
}

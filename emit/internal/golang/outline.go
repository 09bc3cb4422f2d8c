package golang

import (
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/model"
)

// plumbing lists the methods that only the runtime calls, or that every pipeline has.
var plumbing = []string{"Apply", "Bindings", "TailOffset", "Variant", "VertexLayout"}

// maxOutlined is how many declarations of each kind an outline has.
const maxOutlined = 3

// Outline returns the declarations that programs use of a part of a package, with no bodies. If a field is named, it returns only that of each struct.
func Outline(part *model.Package, field string) string {
	file := &File{source: "outline", common: &common{pkg: "gen"}, parts: []func(*writer){func(w *writer) {
		outline(part.Constants, w.constant)
		outline(part.Structs, w.structure)
		outline(part.Overrides, w.overrides)
		outline(part.Groups, w.group)
		outline(part.Pipelines, w.pipeline)
		outline(part.Stages, w.stage)
	}}}
	source, err := file.Render()
	places := token.NewFileSet()
	tree, unparsed := parser.ParseFile(places, "", source, parser.SkipObjectResolution)
	if err != nil || unparsed != nil { // a model with faults has gaps
		return ""
	}
	text := func(n ast.Node) string {
		var b strings.Builder
		_ = format.Node(&b, places, n) // it has just been parsed
		return b.String()
	}
	var lines []string
	for _, d := range tree.Decls {
		switch d := d.(type) {
		case *ast.FuncDecl:
			d.Body = nil
			if d.Name.IsExported() && field == "" && (d.Recv == nil || !slices.Contains(plumbing, d.Name.Name)) {
				lines = append(lines, text(d))
			}
		case *ast.GenDecl:
			lines = append(lines, outlineSpec(d, field, text)...)
		}
	}
	return strings.Join(lines, "\n")
}

func outline[T any](all []T, write func(T)) {
	for _, one := range all[:min(len(all), maxOutlined)] {
		write(one)
	}
}

func outlineSpec(d *ast.GenDecl, field string, text func(ast.Node) string) (lines []string) {
	switch spec := d.Specs[0].(type) {
	case *ast.ValueSpec:
		if literal, ok := spec.Values[0].(*ast.CompositeLit); ok {
			spec.Type, spec.Values = literal.Type, nil
		}
		return []string{text(d)}
	case *ast.TypeSpec:
		fields, ok := spec.Type.(*ast.StructType)
		if !ok {
			return nil
		}
		for _, f := range fields.Fields.List {
			if f.Names[0].Name == field {
				lines = append(lines, spec.Name.Name+"."+field+" "+text(f.Type))
			}
		}
		if field == "" && slices.ContainsFunc(fields.Fields.List, func(f *ast.Field) bool { return f.Names[0].IsExported() }) {
			return []string{strings.ReplaceAll(text(d), "\n\n", "\n")}
		}
	}
	return lines
}

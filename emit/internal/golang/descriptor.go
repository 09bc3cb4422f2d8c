package golang

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/output"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A descriptor is an exported variable with a desc value. They are all declared in one block of
// the shared file, which is one line in go doc. Each value is at the end of its own file, after the API.
type descriptor struct {
	*model.Symbol
	name  string
	value any
	// The comment has our own words, and then the author's.
	doc, author string
}

func descriptorsOf(pkg *model.Package) (list []descriptor) {
	add := func(s *model.Symbol, name string, value any, author, format string, arg string) {
		list = append(list, descriptor{s, name, value, name + " " + fmt.Sprintf(format, arg), author})
	}
	for _, p := range pkg.Pipelines {
		add(&p.Symbol, p.DescName, p.Desc, "", "describes the pipeline [%s].", p.Name)
	}
	for _, s := range pkg.Stages {
		add(&s.Symbol, s.DescName, s.Desc, s.Doc, "describes the entry point %s.", s.Entry)
	}
	for _, g := range pkg.Groups {
		if g.Name == "" {
			add(&g.Symbol, g.LayoutName, g.Layout, "", "is the layout of %s.", "a group whose values are given with each draw or dispatch")
		} else {
			add(&g.Symbol, g.LayoutName, g.Layout, "", "is the layout of a [%s].", g.Name)
		}
	}
	for _, s := range pkg.Structs {
		if s.Vertex != nil {
			add(&s.Symbol, s.VertexName, s.Vertex, "", "is the layout of a vertex buffer of [%s].", s.Name)
		}
	}
	for _, t := range pkg.Targets {
		add(&t.Symbol, t.OutputsName, t.Outputs, "", "lists the colour outputs that go to [%s].", t.Name)
	}
	for _, m := range pkg.Modules {
		add(&m.Symbol, m.Name, m.Desc, "", "is the WGSL of %s.", m.File)
	}
	return list
}

// variables gives the name of the variable that holds each pointer to a desc value.
type variables map[any]string

func variablesOf(descriptors []descriptor) variables {
	vars := make(variables, len(descriptors))
	for _, d := range descriptors {
		if reflect.TypeOf(d.value).Kind() == reflect.Pointer {
			vars[d.value] = d.name
		}
	}
	return vars
}

// export declares the descriptors.
func (w *writer) export(descriptors []descriptor) {
	var specs []string
	add := func(doc []string, name, value string) {
		specs = append(specs, "\t"+strings.Join(doc, "\n\t")+"\n\t"+name+" = "+value+"\n")
	}
	for _, d := range descriptors {
		doc, value := commentLines(d.author, d.doc), output.ValuePrefix+d.name
		if d.author != "" {
			doc = reformatted(doc)
		}
		if reflect.TypeOf(d.value).Kind() == reflect.Pointer {
			value = "&" + value
		}
		add(doc, d.name, value)
		for _, other := range w.aliases[d.name] {
			add(commentLines("", fmt.Sprintf(aliasDoc, other, d.name)), other, d.name)
		}
	}
	w.declare(comment("Layouts, stages and sources as plain data, for a render loop of your own."),
		w.verbatimDeclaration("var (\n"+strings.Join(specs, "\n")+")"))
}

// describe declares the value of a descriptor.
func (w *writer) describe(d descriptor) {
	v := reflect.Indirect(reflect.ValueOf(d.value))
	declaration := jen.Var().Id(output.ValuePrefix + d.name).Op("=")
	if m, ok := d.value.(*desc.Module); ok && m.Lines != nil {
		w.declare(jen.Null(), declaration.Add(w.linked(m)))
		return
	}
	w.declare(jen.Null(), declaration.Add(qualified(descType(v.Type())+w.composite(v, true))))
	if m, ok := d.value.(*desc.Module); ok {
		w.declare(jen.Null(), jen.Const().Id(sourceName(d.name)).Op("=").Add(w.longString(m.Source)))
	}
}

// sourceName names the constant for a module's source. It is not exported, which keeps it out of go doc.
func sourceName(module string) string { return "sourceOf" + module }

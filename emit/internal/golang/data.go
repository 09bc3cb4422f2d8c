package golang

import (
	"github.com/dave/jennifer/jen"

	"github.com/wgslgen/wgslgen/emit/internal/model"
)

func (w *writer) constant(c *model.Constant) {
	doc, keyword := documented(c.Doc, ""), jen.Const
	switch {
	case c.Type == nil:
		w.declare(comment("The constant %s is too large to give here.", c.Name), jen.Null())
		return
	case c.Untyped || c.Type.Name == "bool":
		value := scalar(c.Type, c.Value)
		if c.Type.Name == "float64" {
			value = pointed(value)
		}
		w.declare(doc, jen.Const().Id(c.Name).Op("=").Op(value))
	case c.Type.Kind == model.Basic:
		w.declare(doc, jen.Const().Id(c.Name).Add(w.typ(c.Type)).Op("=").Add(w.value(c.Type, c.Value, false)))
	default:
		keyword = jen.Var
		w.declare(doc, jen.Var().Id(c.Name).Op("=").Add(w.value(c.Type, c.Value, false)))
	}
	w.alias(keyword, c.Name)
}

func (w *writer) structure(s *model.Struct) {
	w.declare(structDoc(s), jen.Type().Id(s.Name).Struct(w.fields(s)...))
	w.alias(jen.Type, s.Name)
	if s.Host {
		w.checkLayout(s)
	}
	receiver := jen.Func().Params(jen.Id(s.Name))
	if s.Tail != nil && s.Overhangs() {
		w.declare(comment("TailOffset returns where %s starts, which is inside Go's padding.", s.Tail.Name),
			receiver.Clone().Id("TailOffset").Params().Int().Values(jen.Return(jen.Lit(s.Size))))
	}
	if s.Vertex != nil {
		w.declare(comment("VertexLayout implements [gpu.Vertex]."),
			receiver.Clone().Id("VertexLayout").Params().Op("*").Add(descName("VertexLayout")).Values(jen.Return(jen.Id(s.VertexName))))
	}
}

func structDoc(s *model.Struct) jen.Code {
	switch {
	case s.Tail != nil:
		return documented(s.Doc, "%s is the WGSL struct %s, up to its runtime-sized array %s.", s.Name, s.WGSL, s.Tail.Name)
	case s.Doc != "":
		return documented(s.Doc, "")
	case s.Vertex != nil && s.Vertex.Instanced:
		return comment("%s is what a vertex stage reads for each instance.", s.Name)
	case s.Vertex != nil:
		return comment("%s is what a vertex stage reads for each vertex.", s.Name)
	}
	return comment("%s is the WGSL struct %s.", s.Name, s.WGSL)
}

func (w *writer) fields(s *model.Struct) []jen.Code {
	var fields []jen.Code
	end := 0
	padTo := func(offset int) {
		if s.Host && offset > end {
			fields = append(fields, jen.Id("_").Index(jen.Lit(offset-end)).Byte())
		}
	}
	if s.Host {
		fields = append(fields, jen.Id("_").Qual("structs", "HostLayout"))
	}
	for _, f := range s.Fields {
		padTo(f.Offset)
		fields = append(fields, documented(f.Doc, ""), jen.Id(f.Name).Add(w.typ(f.Type)))
		end = f.Offset + f.Type.Size
	}
	padTo(s.Size)
	return fields
}

func (w *writer) checkLayout(s *model.Struct) {
	if !s.Overhangs() {
		w.check("Sizeof", jen.Id(s.Name).Values(), s.Size)
	}
	for _, f := range s.Fields {
		w.check("Offsetof", jen.Id(s.Name).Values().Dot(f.Name), f.Offset)
	}
}

func (w *writer) overrides(o *model.Overrides) {
	var fields, body []jen.Code
	for _, f := range o.Fields {
		field := jen.Id(f.Name).Op("*").Add(w.typ(f.Type))
		if f.Desc.Required {
			field.Comment("no default: a parameter of each pipeline that uses it")
		} else if f.Default != nil {
			field.Comment("default " + scalar(f.Type, *f.Default))
		}
		fields = append(fields, documented(f.Doc, ""), field)
		body = append(body, impl("OverrideIfSet").Call(jen.Id("s"), jen.Lit(f.Desc.Name), jen.Id("o").Dot(f.Name)))
	}
	w.declare(comment("%s is an option that sets the overrides of %s. A nil field changes nothing.", o.Name, o.File),
		jen.Type().Id(o.Name).Struct(fields...))
	w.declare(comment("Apply implements [gpu.Option]."),
		jen.Func().Params(jen.Id("o").Id(o.Name)).Id("Apply").Params(jen.Id("s").Op("*").Add(descName("State"))).Block(body...))
}

func (w *writer) feature(f *model.Feature) {
	w.declare(comment("%s is an option that turns the feature %s on or off, in a pipeline whose shaders test it.", f.Name, f.WGSL), jen.Type().Id(f.Name).Bool())
	w.declare(comment("Apply implements [gpu.Option]."),
		jen.Func().Params(jen.Id("on").Id(f.Name)).Id("Apply").Params(jen.Id("s").Op("*").Add(descName("State"))).
			Values(jen.Id("s").Dot("SetFeature").Call(jen.Lit(f.WGSL), jen.Bool().Call(jen.Id("on")))))
}

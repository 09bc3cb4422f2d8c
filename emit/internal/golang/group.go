package golang

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/wgslgen/wgslgen/emit/internal/model"
)

// resourceFields returns the fields for some resources, and the selector of each on a receiver.
func (w *writer) resourceFields(bindings []model.Binding, receiver string) (fields, selectors []jen.Code) {
	for _, b := range bindings {
		fields = append(fields, documented(b.Doc, ""), jen.Id(b.Name).Add(w.resource(b.Resource)))
		selectors = append(selectors, jen.Id(receiver).Dot(b.Name))
	}
	return fields, selectors
}

func resources() *jen.Statement { return jen.Index().Add(gpu("Resource")) }

// takenBy returns the end of a sentence that links to what takes a group.
func takenBy(names []string) string {
	switch last := len(names) - 1; last {
	case -1:
		return " that no pipeline takes"
	case 0:
		return " for [" + names[0] + "]"
	default:
		return " for [" + strings.Join(names[:last], "], [") + "] and [" + names[last] + "]"
	}
}

func (w *writer) group(g *model.Group) {
	if fields, selectors := w.resourceFields(g.Fields(), "g"); len(fields) > 0 {
		w.declare(comment("%s is a bind group%s.", g.Name, takenBy(g.Takers())), jen.Type().Id(g.Name).Struct(fields...))
		w.alias(jen.Type, g.Name)
		w.declare(comment("Bindings implements [gpu.Group]."),
			jen.Func().Params(jen.Id("g").Id(g.Name)).Id("Bindings").Params().
				Params(jen.Op("*").Add(descName("GroupLayout")), resources()).
				Block(jen.Return(jen.Id(g.LayoutName), resources().Values(selectors...))))
	}
}

func (w *writer) targets(t *model.Targets) {
	depth := func() *jen.Statement { return w.resource(model.Resource{Name: "Texture2D", Texel: "Depth"}) }
	receiver := func() *jen.Statement { return jen.Func().Params(jen.Id("t").Id(t.Name)) }
	fields, selectors := w.resourceFields(t.Fields, "t")
	w.declare(documented(t.Doc, "%s holds the attachments of a render pass.", t.Name),
		jen.Type().Id(t.Name).Struct(append(fields, jen.Id("Depth").Add(depth()).Comment("optional"))...))
	w.alias(jen.Type, t.Name)

	var colors []jen.Code
	for i, out := range t.Outputs {
		for len(colors) < out.Location {
			colors = append(colors, jen.Nil())
		}
		colors = append(colors, selectors[i])
	}
	w.declare(comment("Attachments implements [gpu.Targets]."),
		receiver().Id("Attachments").Params().Params(jen.Id("colors").Add(resources()), jen.Id("depth").Add(depth())).
			Block(jen.Return(resources().Values(colors...), jen.Id("t").Dot("Depth"))))

	methods := []jen.Code{gpu("Targets")}
	for i, out := range t.Outputs {
		name := "Location" + strconv.Itoa(out.Location)
		method := jen.Id(name).Params().Add(w.resource(t.Fields[i].Resource))
		w.declare(comment("%s returns the target of @location(%d).", name, out.Location),
			receiver().Add(method).Values(jen.Return(selectors[i])))
		methods = append(methods, method)
	}
	w.declare(comment("%s is any targets struct with at least the locations of %s.", t.Constraint, t.Name),
		jen.Type().Id(t.Constraint).Interface(methods...))
	w.alias(jen.Type, t.Constraint)
}

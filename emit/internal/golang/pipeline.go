package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/reflect"
)

func inner() *jen.Statement { return jen.Id("p").Dot("pipeline") }

func optionsParam() jen.Code { return jen.Id("options").Op("...").Add(gpu("Option")) }

func (w *writer) pipeline(p *model.Pipeline) {
	w.declare(pipelineDoc(p), jen.Type().Id(p.Name).Struct(jen.Id("pipeline").Op("*").Add(gpu("Pipeline"))))
	w.constructor(p)
	if p.Add != "" {
		w.add(p)
	}
	if p.Run != "" {
		w.runAlone(p)
	}
	w.run(p)
	w.declare(comment("Variant returns the pipeline with more options. See [gpu.Pipeline.Variant]."),
		jen.Func().Params(jen.Id("p").Id(p.Name)).Id("Variant").Params(optionsParam()).Id(p.Name).
			Block(jen.Return(jen.Id(p.Name).Values(inner().Dot("Variant").Call(jen.Id("options").Op("..."))))))
	for _, g := range p.Groups {
		for _, setter := range g.Setters {
			w.declare(comment("%s replaces group %d for the calls that follow.", setter, g.Number),
				jen.Func().Params(jen.Id("p").Id(p.Name)).Id(setter).Params(jen.Id("m").Add(gpu("Material")).Types(jen.Id(g.Type))).
					Block(gpu("SetMaterial").Call(inner(), jen.Lit(g.Number), jen.Id("m"))))
		}
	}
}

func pipelineDoc(p *model.Pipeline) jen.Code {
	switch {
	case p.Compute != nil:
		return documented(p.Doc, "%s is the compute pipeline of %s.", p.Name, p.Compute.Entry)
	case p.Vertex == nil:
		return documented(p.Doc, "%s is the full-screen pipeline of %s.", p.Name, p.Fragment.Entry)
	case p.Fragment == nil:
		return documented(p.Doc, "%s is the depth-only pipeline of %s.", p.Name, p.Vertex.Entry)
	}
	return documented(p.Doc, "%s is the render pipeline of %s and %s.", p.Name, p.Vertex.Entry, p.Fragment.Entry)
}

// groupParams returns the parameters for a signature's groups, and the list of them by number.
func groupParams(sig *model.Signature) (params []jen.Code, list jen.Code) {
	if len(sig.Groups) == 0 {
		return nil, jen.Nil()
	}
	var groups []jen.Code
	for _, g := range sig.Groups {
		for len(groups) < g.Number {
			groups = append(groups, jen.Nil())
		}
		groups = append(groups, jen.Id(g.Name))
		params = append(params, jen.Id(g.Name).Id(g.Type))
	}
	return params, jen.Index().Add(gpu("Group")).Values(groups...)
}

// requiredParams returns the parameters for a signature's required overrides, and options that set them.
func (w *writer) requiredParams(sig *model.Signature) (params []jen.Code, options jen.Code) {
	var structs []*model.Overrides
	fields := map[*model.Overrides][]jen.Code{}
	for _, r := range sig.Required {
		of := r.Override.Of
		if fields[of] == nil {
			structs = append(structs, of)
		}
		fields[of] = append(fields[of], jen.Id(r.Override.Name).Op(":").Op("&").Id(r.Name))
		params = append(params, jen.Id(r.Name).Add(w.typ(r.Override.Type)))
	}
	var literals []jen.Code
	for _, of := range structs {
		literals = append(literals, jen.Id(of.Name).Values(fields[of]...))
	}
	return params, jen.Index().Add(gpu("Option")).Values(literals...)
}

// settingRequired is requiredParams with the statement, if it takes one, that puts those options before the caller's.
func (w *writer) settingRequired(sig *model.Signature) (params, statements []jen.Code) {
	params, options := w.requiredParams(sig)
	if len(params) > 0 {
		statements = append(statements, jen.Id("options").Op("=").Append(options, jen.Id("options").Op("...")))
	}
	return params, statements
}

func (w *writer) constructor(p *model.Pipeline) {
	function, pass := jen.Func().Id(p.New), jen.Id("pass")
	switch {
	case p.Compute != nil:
		pass.Add(gpu("ComputePass"))
	case p.Targets() != nil:
		function.Types(jen.Id("T").Id(p.Targets().Constraint))
		pass.Add(gpu("RenderPass")).Types(jen.Id("T"))
	default:
		function.Types(jen.Id("T").Add(gpu("Targets")))
		pass.Add(gpu("RenderPass")).Types(jen.Id("T"))
	}
	groups, list := groupParams(&p.Signature)
	required, body := w.settingRequired(&p.Signature)
	pipeline := impl("NewPipeline").Call(jen.Id("pass").Dot("Pass"), jen.Id(p.DescName), list, jen.Id("options").Op("..."))
	w.declare(comment("%s adds the pipeline to a pass.", p.New),
		function.Params(slices.Concat([]jen.Code{pass}, groups, required, []jen.Code{optionsParam()})...).Id(p.Name).
			Block(append(body, jen.Return(jen.Id(p.Name).Values(pipeline)))...))
}

// add writes the function that adds a whole pass for a full-screen or compute pipeline.
func (w *writer) add(p *model.Pipeline) {
	groups, _ := groupParams(&p.Signature)
	required, _ := w.requiredParams(&p.Signature)
	params := slices.Concat([]jen.Code{jen.Id("g").Op("*").Add(gpu("Graph"))}, groups, required)
	arguments := append([]jen.Code{jen.Id("pass")}, passedOn(&p.Signature)...)
	var binds []jen.Code
	for i, v := range p.Values {
		params = append(params, jen.Id(v.Name).Op("*").Add(w.typ(v.Type)))
		binds = append(binds, impl("BindValue").Call(inner(), jen.Lit(i), jen.Id(v.Name)))
	}
	param, pass, result := w.ownPass(p)
	if p.Compute != nil {
		binds = append(binds, impl("BindWork").Call(inner(), jen.Id("work")))
	}
	construct := jen.Id(p.New).Call(append(arguments, jen.Id("options").Op("..."))...)
	if len(binds) > 0 {
		construct = jen.Id("p").Op(":=").Add(construct)
	}
	doc := "%s adds a pass that runs the pipeline once a frame."
	if len(p.Values) > 0 {
		doc += " Each frame reads the values through their pointers."
	}
	w.declare(comment(doc, p.Add), jen.Func().Id(p.Add).Params(append(params, param, optionsParam())...).Add(result).
		Block(slices.Concat([]jen.Code{jen.Id("pass").Op(":=").Add(pass), construct}, binds, []jen.Code{jen.Return(jen.Id("pass"))})...))
}

// runAlone writes the function that runs a compute pipeline once.
func (w *writer) runAlone(p *model.Pipeline) {
	groups, list := groupParams(&p.Signature)
	required, setRequired := w.settingRequired(&p.Signature)
	params := slices.Concat([]jen.Code{jen.Id("ctx").Qual("context", "Context"), jen.Id("dev").Op("*").Add(gpu("Device"))}, groups, required)
	var bytes []jen.Code
	for _, v := range p.Values {
		params, bytes = append(params, jen.Id(v.Name).Add(w.typ(v.Type))), append(bytes, impl("Bytes").Call(jen.Op("&").Id(v.Name)))
	}
	values := jen.Nil()
	if bytes != nil {
		values = jen.Index().Index().Byte().Values(bytes...)
	}
	run := impl("Run").Call(jen.Id("ctx"), jen.Id("dev"), jen.Id(p.DescName), list, values, jen.Id("work"), jen.Id("options").Op("..."))
	w.declare(comment("%s runs the pipeline once. See [gpu.Graph.Run].", p.Run),
		jen.Func().Id(p.Run).Params(append(params, jen.Id("work").Add(gpu("Work")), optionsParam())...).Error().
			Block(append(setRequired, jen.Return(run))...))
}

// passedOn returns a signature's groups and required overrides as arguments.
func passedOn(sig *model.Signature) (arguments []jen.Code) {
	for _, g := range sig.Groups {
		arguments = append(arguments, jen.Id(g.Name))
	}
	for _, r := range sig.Required {
		arguments = append(arguments, jen.Id(r.Name))
	}
	return arguments
}

// ownPass returns the parameter that a pipeline's own pass needs, the call that makes the pass, and its type.
func (w *writer) ownPass(p *model.Pipeline) (param, pass, result jen.Code) {
	graph, name := jen.Id("g"), jen.Lit(p.Desc.Name)
	if p.Compute != nil {
		return jen.Id("work").Add(gpu("Work")), gpu("NewComputePass").Call(graph, name), gpu("ComputePass")
	}
	targets := gpu("DepthTargets")
	if p.Targets() != nil {
		targets = jen.Id(p.Targets().Name)
	}
	param, value := jen.Id("targets").Add(targets), jen.Id("targets")
	if p.Output != "" {
		field := p.Targets().Fields[0]
		param, value = jen.Id(p.Output).Add(w.resource(field.Resource)), targets.Clone().Values(jen.Id(field.Name).Op(":").Id(p.Output))
	}
	return param, gpu("NewPass").Call(graph, name, value), gpu("RenderPass").Types(targets)
}

// run writes Draw or Dispatch.
func (w *writer) run(p *model.Pipeline) {
	var params, body []jen.Code
	for i, v := range p.Values {
		params = append(params, jen.Id(v.Name).Add(w.typ(v.Type)))
		body = append(body, gpu("SetValue").Call(inner(), jen.Lit(i), jen.Op("&").Id(v.Name)))
	}
	mesh := jen.Id("mesh").Add(gpu("Mesh"))
	name, doc, call := "Draw", "Draw draws a mesh.", inner().Dot("Draw").Call(jen.Id("mesh"))
	switch {
	case p.Compute != nil:
		params = slices.Insert(params, 0, jen.Code(jen.Id("work").Add(gpu("Work"))))
		name, doc, call = "Dispatch", "Dispatch runs the shader over some work.", impl("Dispatch").Call(inner(), jen.Id("work"))
	case p.Vertex == nil:
		doc, call = "Draw covers the pass's targets.", inner().Dot("Draw").Call(gpu("Vertices").Call(jen.Lit(3)))
	case p.Vertex.Instance != nil:
		params = slices.Concat([]jen.Code{mesh}, params, []jen.Code{jen.Id("instances").Op("...").Id(p.Vertex.Instance.Name)})
		doc, call = "Draw draws instances of a mesh.", gpu("DrawInstances").Call(inner(), jen.Id("mesh"), jen.Id("instances"))
	default:
		params = slices.Insert(params, 0, jen.Code(mesh))
		if len(p.Values) == 1 {
			joined := impl("Join").Call(inner(), jen.Op("&").Id("mesh"), jen.Op("&").Id(p.Values[0].Name))
			body, call = nil, jen.If(jen.Op("!").Add(joined)).Block(append(body, call)...)
		}
	}
	w.declare(comment("%s", doc), jen.Func().Params(jen.Id("p").Id(p.Name)).Id(name).Params(params...).Block(append(body, call)...))
}

func (w *writer) stage(s *model.Stage) {
	if s.Kind == reflect.Compute {
		return
	}
	result := gpu(naming.Exported(string(s.Kind)) + "Stage")
	params, list := groupParams(&s.Signature)
	fields := []jen.Code{jen.Id("Stage").Op(":").Id(s.DescName)}
	if len(params) > 0 {
		fields = append(fields, jen.Id("Groups").Op(":").Add(list))
	}
	required, options := w.requiredParams(&s.Signature)
	if len(required) > 0 {
		fields = append(fields, jen.Id("Options").Op(":").Add(options))
	}
	unpaired := ""
	if s.Unpaired != "" {
		unpaired = "It is in no pipeline yet: " + s.Unpaired + "."
	}
	w.declare(comment("%s returns the %s stage %s, for [gpu.Pair]. %s", s.Name, s.Kind, s.Entry, unpaired),
		jen.Func().Id(s.Name).Params(append(params, required...)...).Add(result).Block(jen.Return(result.Clone().Values(fields...))))
}

package golang

import (
	"cmp"
	"reflect"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/wgslgen/wgslgen/emit/internal/frame"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// frame writes a frame file's data, and the types and the constructor that are a shell over it.
func (w *writer) frame(f *frame.Frame) {
	w.frameInputs(f)
	for _, p := range f.Passes {
		if p.Function != "" {
			w.argument(f, p)
		}
	}
	w.frameStruct(f)
	w.frameConstructor(f)
	w.declare(comment("The rest of this file is the data behind its API."), jen.Null())
	w.declare(jen.Null(), jen.Var().Id(dataName(f)).Op("=").Add(qualified(w.literal(reflect.ValueOf(*f.Desc), true))))
}

func dataName(f *frame.Frame) string { return "dataOf" + f.Name }

func (w *writer) frameInputs(f *frame.Frame) {
	var fields []jen.Code
	for _, r := range f.Resources {
		if r.Input {
			fields = append(fields, documented(r.Doc, ""), jen.Id(r.Field).Add(w.resourceType(r)))
		}
	}
	for _, p := range f.Passes {
		if p.Function != "" {
			fields = append(fields, jen.Id(p.Function).Func().Params(jen.Id(p.Argument)))
		}
	}
	for _, v := range f.Parameters {
		number, text := jen.Int(), strconv.Itoa(int(v.Default.Value))
		if v.Default.Float {
			number, text = jen.Float64(), pointed(strconv.FormatFloat(v.Default.Value, 'g', -1, 64))
		}
		fields = append(fields, documented(v.Doc, ""), jen.Id(v.Field).Op("*").Add(number).Tag(map[string]string{"gpu": "optional"}).Comment("default "+text))
	}
	w.declare(comment("%s is what a %s needs from outside. A field with no default must be set. Each frame reads the values of dynamic bindings through their pointers.", f.Inputs, f.Name),
		jen.Type().Id(f.Inputs).Struct(fields...))
}

// resourceType returns the Go type of a frame's resource.
func (w *writer) resourceType(r *frame.Resource) *jen.Statement {
	switch {
	case r.Kind == frame.Plain:
		return jen.Op("*").Add(w.typ(r.Type.Head))
	case r.Kind == frame.Buffer && !r.Input && r.Type.Name != "Tailed":
		return gpu("Array").Types(w.element(r))
	case r.Type.Name == "":
		return gpu("AnyBuffer")
	}
	return w.resource(r.Type)
}

func (w *writer) viewType(v *frame.View) *jen.Statement {
	if v.Kind == frame.Texture {
		return w.resource(v.Result)
	}
	return w.resourceType(v.Resource)
}

// element returns the type of a scratch array's elements.
func (w *writer) element(r *frame.Resource) *jen.Statement {
	if t := cmp.Or(r.Type.Elem, r.Type.Head); t != nil {
		return w.typ(t)
	}
	return jen.Uint32()
}

func passType(p *frame.Pass) *jen.Statement {
	switch p.Desc.Kind {
	case desc.ComputePass:
		return gpu("ComputePass")
	case desc.CopyPass, desc.MipsPass:
		return jen.Op("*").Add(gpu("Pass"))
	}
	return gpu("RenderPass").Types(targetsType(p))
}

func targetsType(p *frame.Pass) *jen.Statement {
	if p.Targets == nil {
		return gpu("DepthTargets")
	}
	return jen.Id(p.Targets.Name)
}

// argumentFields names the fields of what a pass's function takes: its pipelines, what it uses, and its indices.
func argumentFields(p *frame.Pass) (pipelines, uses, indices []string) {
	scope := naming.NewScope("Pass")
	for _, pipeline := range p.Pipelines {
		pipelines = append(pipelines, scope.Claim(pipeline.Field))
	}
	for _, v := range p.Uses {
		name := naming.Exported(v.Name)
		uses = append(uses, scope.Claim(name, name+naming.Exported(string(v.Kind))))
	}
	for _, v := range p.Indices {
		indices = append(indices, scope.Claim(naming.Exported(v.Name)))
	}
	return pipelines, uses, indices
}

func (w *writer) argument(f *frame.Frame, p *frame.Pass) {
	pipelines, uses, indices := argumentFields(p)
	fields := []jen.Code{jen.Id("Pass").Add(passType(p))}
	for i, name := range pipelines {
		fields = append(fields, jen.Id(name).Id(p.Pipelines[i].Name))
	}
	for i, name := range uses {
		fields = append(fields, jen.Id(name).Add(w.viewType(p.Uses[i])))
	}
	for _, name := range indices {
		fields = append(fields, jen.Id(name).Int())
	}
	w.declare(comment("%s is what [%s.%s] is given.", p.Argument, f.Inputs, p.Function), jen.Type().Id(p.Argument).Struct(fields...))
}

func (w *writer) frameStruct(f *frame.Frame) {
	var fields []jen.Code
	for _, r := range f.Resources {
		if !r.Input && r.Field != "" {
			fields = append(fields, documented(r.Doc, ""), jen.Id(r.Field).Add(w.resourceType(r)))
		}
	}
	if len(fields) > 0 {
		fields = append(fields, jen.Empty())
	}
	for _, p := range f.Passes {
		if p.Switched {
			fields = append(fields, jen.Id(p.Field).Add(gpu("Switch")))
		} else {
			fields = append(fields, jen.Id(p.Field).Add(passType(p)))
		}
	}
	w.declare(documented(f.Doc, "%s holds the targets and the passes of %s.", f.Name, f.Path), jen.Type().Id(f.Name).Struct(fields...))
}

func (w *writer) frameConstructor(f *frame.Frame) {
	add := impl("AddFrame").Call(jen.Id("g"), jen.Op("&").Id(dataName(f)), w.untypedInputs(f))
	var results []jen.Code
	for _, r := range f.Resources {
		if !r.Input && r.Field != "" {
			results = append(results, jen.Id("f").Dot(r.Field).Op("=").Add(impl("As")).Types(w.resourceType(r)).Call(jen.Id("made").Index(jen.Lit(r.Key))))
		}
	}
	if results != nil {
		add = jen.Id("made").Op(":=").Add(add)
	}
	body := append([]jen.Code{
		jen.If(jen.Err().Op(":=").Add(impl("CheckInputs")).Call(jen.Id("in")), jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err())),
		jen.Id("f").Op(":=").New(jen.Id(f.Name)),
		add,
	}, results...)
	w.declare(comment("%s adds the passes of %s to a graph. It fails if an input is not set.", f.New, f.Path),
		jen.Func().Id(f.New).Params(jen.Id("g").Op("*").Add(gpu("Graph")), jen.Id("in").Id(f.Inputs)).Params(jen.Op("*").Id(f.Name), jen.Error()).
			Block(append(body, jen.Return(jen.Id("f"), jen.Nil()))...))
}

// untypedInputs returns the constructor's inputs as package impl takes them.
func (w *writer) untypedInputs(f *frame.Frame) jen.Code {
	var resources, values, parameters, passes, fields []jen.Code
	for _, r := range f.Resources {
		switch key, input := jen.Lit(r.Key).Op(":"), jen.Id("in").Dot(r.Field); {
		case r.Kind == frame.Plain:
			values = append(values, key.Add(impl("Bytes")).Call(input))
		case r.Input:
			resources = append(resources, key.Add(input))
		}
	}
	for _, v := range f.Parameters {
		parameters = append(parameters, jen.Lit(v.Name).Op(":").Add(impl("Parameter")).Call(jen.Id("in").Dot(v.Field)))
	}
	for _, p := range f.Passes {
		passes = append(passes, w.passInputs(p))
	}
	add := func(name string, goType *jen.Statement, entries []jen.Code) {
		if entries != nil {
			fields = append(fields, jen.Id(name).Op(":").Add(goType).Custom(perLine, entries...))
		}
	}
	add("Resources", jen.Map(jen.String()).Add(gpu("Resource")), resources)
	add("Values", jen.Map(jen.String()).Index().Byte(), values)
	add("Parameters", jen.Map(jen.String()).Op("*").Float64(), parameters)
	add("Passes", jen.Index().Add(impl("PassInputs")), passes)
	return impl("FrameInputs").Custom(perLine, fields...)
}

func (w *writer) passInputs(p *frame.Pass) jen.Code {
	field := jen.Op("&").Id("f").Dot(p.Field)
	holder := jen.Id("Into").Op(":").Add(field)
	switch {
	case p.Switched:
		holder = jen.Id("Switch").Op(":").Add(field)
	case p.Desc.Kind == desc.RenderPass || p.Desc.Kind == desc.ComputePass:
		holder.Dot("Pass")
	}
	if p.Function == "" {
		return jen.Values(holder)
	}
	round := func(list string, i int) *jen.Statement { return jen.Id("round").Dot(list).Index(jen.Lit(i)) }
	pipelines, uses, indices := argumentFields(p)
	fields := []jen.Code{jen.Id("Pass").Op(":").Add(passType(p)).Values(jen.Id("Pass").Op(":").Id("round").Dot("Pass"))}
	for i, name := range pipelines {
		fields = append(fields, jen.Id(name).Op(":").Id(p.Pipelines[i].Name).Values(round("Pipelines", i)))
	}
	for i, name := range uses {
		fields = append(fields, jen.Id(name).Op(":").Add(impl("As")).Types(w.viewType(p.Uses[i])).Call(round("Uses", i)))
	}
	for i, name := range indices {
		fields = append(fields, jen.Id(name).Op(":").Add(round("Indices", i)))
	}
	return jen.Values(holder, jen.Id("Function").Op(":").Func().Params(jen.Id("round").Add(impl("Round"))).Func().Params().Block(
		jen.Id("argument").Op(":=").Id(p.Argument).Custom(perLine, fields...),
		jen.Return(jen.Func().Params().Values(jen.Id("in").Dot(p.Function).Call(jen.Id("argument")))),
	))
}

package golang

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/wgslgen/wgslgen/emit/internal/frame"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A frameWriter writes the types and the constructor of a frame file.
type frameWriter struct {
	*writer
	locals    *naming.Scope
	variables map[string]string // by their names in the file
}

func (w *writer) frame(f *frame.Frame) {
	fw := &frameWriter{
		writer: w, variables: map[string]string{},
		locals: naming.NewScope("cmp", "desc", "err", "f", "g", "gpu", "impl", "in", "size", "strconv", "uint", "uint8", "unsafe"),
	}
	fw.inputs(f)
	for _, p := range f.Passes() {
		if p.Function != "" {
			fw.argument(f, p)
		}
	}
	fw.frameStruct(f)
	fw.frameConstructor(f)
}

func (w *frameWriter) inputs(f *frame.Frame) {
	var fields []jen.Code
	for _, r := range f.Resources {
		if r.Input {
			fields = append(fields, documented(r.Doc, ""), jen.Id(r.Field).Add(w.resourceType(r)))
		}
	}
	for _, p := range f.Passes() {
		if p.Function != "" {
			fields = append(fields, jen.Id(p.Function).Func().Params(jen.Id(p.Argument)))
		}
	}
	for _, v := range f.Parameters {
		fields = append(fields, documented(v.Doc, ""), jen.Id(v.Field).Op("*").Id(numberType(v.Default)).
			Tag(map[string]string{"gpu": "optional"}).Comment("default "+constant(v.Default)))
	}
	w.declare(comment("%s is what a %s needs from outside. A field with no default must be set. Each frame reads the values of dynamic bindings through their pointers.", f.Inputs, f.Name),
		jen.Type().Id(f.Inputs).Struct(fields...))
}

// resourceType returns the Go type of a frame's resource.
func (w *frameWriter) resourceType(r *frame.Resource) *jen.Statement {
	switch {
	case r.Kind == frame.Plain:
		return jen.Op("*").Add(w.typ(r.Type.Head))
	case r.Length != nil && r.Type.Name != "Tailed":
		return gpu("Array").Types(w.element(r))
	case r.Type.Name == "":
		return gpu("AnyBuffer")
	}
	return w.resource(r.Type)
}

// element returns the type of a scratch array's elements.
func (w *frameWriter) element(r *frame.Resource) *jen.Statement {
	if t := cmp.Or(r.Type.Elem, r.Type.Head); t != nil {
		return w.typ(t)
	}
	return jen.Uint32()
}

func passType(p *frame.Pass) *jen.Statement {
	switch p.Kind {
	case plan.Compute:
		return gpu("ComputePass")
	case plan.Copy, plan.Mips:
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

func (w *frameWriter) argument(f *frame.Frame, p *frame.Pass) {
	pipelines, uses, indices := argumentFields(p)
	fields := []jen.Code{jen.Id("Pass").Add(passType(p))}
	for i, name := range pipelines {
		fields = append(fields, jen.Id(name).Id(p.Pipelines[i].Name))
	}
	for i, name := range uses {
		if v := p.Uses[i]; v.Kind == frame.Texture {
			fields = append(fields, jen.Id(name).Add(w.resource(v.Result)))
		} else {
			fields = append(fields, jen.Id(name).Add(w.resourceType(v.Resource)))
		}
	}
	for _, name := range indices {
		fields = append(fields, jen.Id(name).Int())
	}
	w.declare(comment("%s is what [%s.%s] is given.", p.Argument, f.Inputs, p.Function), jen.Type().Id(p.Argument).Struct(fields...))
}

func (w *frameWriter) frameStruct(f *frame.Frame) {
	var fields []jen.Code
	for _, r := range f.Resources {
		if !r.Input && r.Field != "" {
			fields = append(fields, documented(r.Doc, ""), jen.Id(r.Field).Add(w.resourceType(r)))
		}
	}
	if len(fields) > 0 {
		fields = append(fields, jen.Empty())
	}
	for _, p := range f.Passes() {
		if p.Switched {
			fields = append(fields, jen.Id(p.Field).Add(gpu("Switch")))
		} else {
			fields = append(fields, jen.Id(p.Field).Add(passType(p)))
		}
	}
	w.declare(documented(f.Doc, "%s holds the targets and the passes of %s.", f.Name, f.Path), jen.Type().Id(f.Name).Struct(fields...))
}

func (w *frameWriter) frameConstructor(f *frame.Frame) {
	body := []jen.Code{
		jen.If(jen.Err().Op(":=").Add(impl("CheckInputs")).Call(jen.Id("in")), jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err())),
	}
	for _, v := range f.Parameters {
		if v.Used {
			value := jen.Qual("cmp", "Or").Call(jen.Id("in").Dot(v.Field), jen.New(jen.Op(constant(v.Default))))
			body = append(body, w.variable(v).Op(":=").Op("*").Add(value))
		}
	}
	if body = append(body, jen.Id("f").Op(":=").New(jen.Id(f.Name))); f.SRGB {
		body = append(body, jen.Id("g").Dot("SRGB").Call())
	}
	for _, r := range f.Resources {
		switch field := jen.Id("f").Dot(r.Field).Op("="); {
		case r.Input || r.Kind == frame.Sampler:
		case r.Kind == frame.Texture:
			if body = append(body, field.Add(w.target(r))); r.Pinned {
				body = append(body, impl("PinSize").Call(jen.Id("f").Dot(r.Field)))
			}
		case r.Length.Sized():
			body = append(body, sized(field.Add(w.scratch(r))))
		default:
			body = append(body, field.Add(w.scratch(r)))
		}
	}
	for steps := f.Steps; len(steps) > 0; {
		n := slices.IndexFunc(steps, func(s *frame.Step) bool { return s.Sized != steps[0].Sized })
		if n < 0 {
			n = len(steps)
		}
		if run := w.steps(steps[:n]); steps[0].Sized {
			body = append(body, jen.Empty(), sized(run...))
		} else {
			body = append(append(body, jen.Empty()), run...)
		}
		steps = steps[n:]
	}
	w.declare(comment("%s adds the passes of %s to a graph. It fails if an input is not set.", f.New, f.Path),
		jen.Func().Id(f.New).Params(jen.Id("g").Op("*").Add(gpu("Graph")), jen.Id("in").Id(f.Inputs)).Params(jen.Op("*").Id(f.Name), jen.Error()).
			Block(append(body, jen.Return(jen.Id("f"), jen.Nil()))...))
}

func sized(body ...jen.Code) jen.Code {
	return jen.Id("g").Dot("Sized").Call(jen.Func().Params(jen.Id("size").Add(gpu("Size"))).Block(body...))
}

// formatWords turns the name of a format into that of its constant.
var formatWords = strings.NewReplacer(
	"rgba", "RGBA", "bgra", "BGRA", "rgb10a2", "RGB10A2", "rgb9e5", "RGB9E5", "rg11b10", "RG11B10", "rg", "RG", "r", "R", "-srgb", "SRGB",
	"unorm", "Unorm", "snorm", "Snorm", "ufloat", "Ufloat", "float", "Float", "uint", "Uint", "sint", "Sint",
	"depth", "Depth", "plus", "Plus", "-stencil", "Stencil", "stencil", "Stencil",
)

func (w *frameWriter) target(r *frame.Resource) jen.Code {
	t := &r.Texture
	args := []jen.Code{jen.Id("g"), jen.Lit(r.Name), gpu(formatWords.Replace(string(t.Format)))}
	if format.Of(t.Format).Compressed() {
		args[2] = gpu("Format").Types(gpu("Float")).Call(jen.Lit(string(t.Format)))
	}
	option := func(wanted bool, name string, values ...jen.Code) {
		if wanted {
			args = append(args, gpu(name).Call(values...))
		}
	}
	option(t.Size != plan.Size{}, "Fixed", jen.Lit(t.Size.Width), jen.Lit(t.Size.Height))
	if r.Leader != nil {
		option(true, "SizeOf", w.view(r.Leader))
	}
	option(t.Scale != 0 && t.Scale != 1, "Scale", float(t.Scale, 64))
	option(t.Mips == plan.AllMips, "Mips", gpu("AllMips"))
	option(t.Mips > 0, "Mips", jen.Lit(t.Mips))
	option(t.Layers > 0, "Layers", jen.Lit(t.Layers))
	if t.Clear != nil {
		option(r.Type.Texel == "Depth", "ClearDepth", floats(t.Clear[:2])...)
		option(r.Type.Texel != "Depth", "ClearColor", floats(t.Clear[:])...)
	}
	option(t.Preserve, "Persistent")
	option(t.Life == plan.Kept && !t.Preserve, "Keep")
	if t.Dimension == desc.D2 {
		return gpu("NewTarget").Call(args...)
	}
	return gpu("NewTargetOf").Types(gpu("Dim" + strings.TrimPrefix(r.Type.Name, "Texture"))).Call(args...)
}

func floats(values []float64) (list []jen.Code) {
	for _, v := range values {
		list = append(list, float(v, 64))
	}
	return list
}

func (w *frameWriter) scratch(r *frame.Resource) jen.Code {
	if r.Leader != nil {
		return gpu("NewScratchFor").Types(w.element(r)).Call(jen.Id("g"), jen.Lit(r.Name), w.view(r.Leader))
	}
	if r.Type.Name != "Tailed" {
		return gpu("NewScratch").Types(w.element(r)).Call(jen.Id("g"), jen.Lit(r.Name), w.expr(r.Length))
	}
	head, stride := r.Layout()
	size := jen.Lit(head).Op("+").Lit(stride).Op("*").Add(w.operand(r.Length, highestPrecedence, false))
	return w.viewAs(gpu("NewScratch").Types(jen.Byte()).Call(jen.Id("g"), jen.Lit(r.Name), size), r.Type)
}

package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/wgslgen/wgslgen/emit/internal/frame"
	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

func (w *frameWriter) steps(steps []*frame.Step) (code []jen.Code) {
	for i, s := range steps {
		if i > 0 {
			code = append(code, jen.Empty())
		}
		if s.Pass != nil {
			code = append(code, w.pass(s.Pass)...)
			continue
		}
		index := func() *jen.Statement { return w.variable(s.Index) }
		loop := jen.For(index().Op(":=").Range().Add(w.expr(s.Count)))
		if s.Reverse {
			loop = jen.For(index().Op(":=").Add(w.expr(s.Count.Minus(1))), index().Op(">=").Lit(0), index().Op("--"))
		}
		code = append(code, loop.Block(w.steps(s.Steps)...))
	}
	return code
}

// A passWriter gathers the statements that add one pass.
type passWriter struct {
	*frameWriter
	*frame.Pass
	holder *jen.Statement // the field or the variable that holds the pass
	code   []jen.Code
}

func (w *passWriter) add(statement jen.Code) { w.code = append(w.code, statement) }

func (w *passWriter) call(method string, args ...jen.Code) *jen.Statement {
	return w.holder.Clone().Dot(method).Call(args...)
}

func (w *frameWriter) local(name, suffix string) string {
	return w.locals.Claim(naming.Local(name + " " + suffix))
}

func (w *frameWriter) pass(p *frame.Pass) []jen.Code {
	pw := &passWriter{frameWriter: w, Pass: p, holder: jen.Id("f").Dot(p.Field), code: []jen.Code{documented(p.Doc, "")}}
	assign := pw.holder.Clone().Op("=")
	if p.Switched {
		pw.holder = jen.Id(w.local(p.Name, "pass"))
		assign = pw.holder.Clone().Op(":=")
	}
	graph, name := jen.Id("g"), pw.name()
	switch {
	case p.Kind == plan.Copy:
		pw.add(assign.Add(gpu("AddCopy")).Call(graph, name, w.view(p.To), w.view(p.From)))
	case p.Kind == plan.Mips:
		pw.add(assign.Add(gpu("AddMips")).Call(graph, name, w.view(p.To)))
	case pw.simple():
		if pw.add(assign.Add(pw.addCall())); p.Name != p.Pipelines[0].Desc.Name || len(p.Indices) > 0 {
			pw.add(pw.call("Rename", name))
		}
	case p.Kind == plan.Compute:
		pw.add(assign.Add(gpu("NewComputePass")).Call(graph, name))
		pw.pipelines()
	default:
		pw.add(assign.Add(gpu("NewPass")).Call(graph, name, pw.attachments()))
		pw.pipelines()
	}
	pw.settings()
	return pw.code
}

func (w *passWriter) name() jen.Code {
	if len(w.Indices) == 0 {
		return jen.Lit(w.Name)
	}
	name := jen.Lit(w.Name + " ")
	for i, index := range w.Indices {
		if i > 0 {
			name.Op("+").Lit(" ")
		}
		name.Op("+").Qual("strconv", "Itoa").Call(w.variable(index))
	}
	return name
}

// simple reports whether the Add function of the pass's pipeline can make it.
func (w *passWriter) simple() bool {
	return len(w.Pipelines) == 1 && w.Function == "" && w.Commands == nil && (w.Depth == nil || w.Pipelines[0].Output == "")
}

func (w *passWriter) addCall() jen.Code {
	p := w.Pipelines[0]
	args := w.arguments(jen.Id("g"), p)
	for _, v := range p.Fixed {
		args = append(args, w.pointer(v))
	}
	switch {
	case p.Work != nil:
		args = append(args, w.work(p.Work))
	case p.Output != "":
		args = append(args, w.view(w.Colors[0]))
	default:
		args = append(args, w.attachments())
	}
	return jen.Id(p.Add).Call(append(args, w.options(p)...)...)
}

func (w *passWriter) attachments() jen.Code {
	var fields []jen.Code
	for i, v := range w.Colors {
		fields = append(fields, jen.Id(w.Targets.Fields[i].Name).Op(":").Add(w.view(v)))
	}
	if w.Depth != nil {
		fields = append(fields, jen.Id("Depth").Op(":").Add(w.view(w.Depth)))
	}
	return targetsType(w.Pass).Values(fields...)
}

// arguments returns the first arguments of a pipeline's constructors: its groups and its required overrides.
func (w *passWriter) arguments(first jen.Code, p *frame.Pipeline) []jen.Code {
	args := []jen.Code{first}
	for i, g := range p.Groups {
		var fields []jen.Code
		for j, v := range p.Bound[i] {
			if b := g.Group.Bindings[j]; v != nil {
				fields = append(fields, jen.Id(b.Name).Op(":").Add(w.bound(v, b.Resource)))
			}
		}
		args = append(args, jen.Id(g.Group.Name).Values(fields...))
	}
	for _, param := range p.Required {
		i := slices.IndexFunc(p.Overrides, func(o frame.Override) bool { return o.Name == param.Override.Desc.Name })
		args = append(args, w.fixed(p.Overrides[i].Value, false))
	}
	return args
}

// pipelines adds the pipelines to the pass, and the function that runs them if it needs one.
func (w *passWriter) pipelines() {
	var run, fields []jen.Code
	for _, c := range w.Commands {
		var args []jen.Code
		for _, arg := range c.Args {
			args = append(args, w.converted(arg.Expr, arg.Type))
		}
		run = append(run, w.call(c.Method, args...))
	}
	names, uses, indices := argumentFields(w.Pass)
	for i, p := range w.Pipelines {
		construct := jen.Id(p.New).Call(append(w.arguments(w.holder, p), w.options(p)...)...)
		switch {
		case w.Function != "":
			fields = append(fields, jen.Id(names[i]).Op(":").Add(construct))
		case p.Fixed == nil && p.Work == nil && w.Commands == nil:
			w.add(construct)
		default:
			run = append(run, w.bind(p, construct))
		}
	}
	if w.Function != "" {
		for i, name := range uses {
			fields = append(fields, jen.Id(name).Op(":").Add(w.view(w.Uses[i])))
		}
		for i, name := range indices {
			fields = append(fields, jen.Id(name).Op(":").Add(w.variable(w.Indices[i])))
		}
		argument := w.local(w.Name, "argument")
		w.add(jen.Id(argument).Op(":=").Id(w.Argument).Custom(perLine, slices.Insert(fields, 0, jen.Code(jen.Id("Pass").Op(":").Add(w.holder)))...))
		run = append(run, jen.Id("in").Dot(w.Function).Call(jen.Id(argument)))
	}
	method := map[plan.Kind]string{plan.Render: "OnDraw", plan.Compute: "OnDispatch"}[w.Kind]
	if w.Commands != nil {
		w.add(w.call(method, jen.Func().Params().Block(run...)))
	} else if w.Function != "" {
		w.add(w.call(method, jen.Func().Params().Values(run...)))
	}
}

// bind gives a pipeline its values and its work. It returns the call that would draw it.
func (w *passWriter) bind(p *frame.Pipeline, construct *jen.Statement) jen.Code {
	name := w.local(p.Written, "pipeline")
	w.add(jen.Id(name).Op(":=").Add(construct).Dot("pipeline"))
	for i, v := range p.Fixed {
		w.add(impl("BindValue").Call(jen.Id(name), jen.Lit(i), w.pointer(v)))
	}
	if p.Work != nil {
		w.add(impl("BindWork").Call(jen.Id(name), w.work(p.Work)))
	}
	return jen.Id(name).Dot("Draw").Call(gpu("Vertices").Call(jen.Lit(3)))
}

func (w *passWriter) settings() {
	if w.Multisample {
		w.add(w.call("Multisample"))
	}
	if w.Encoded {
		w.add(w.call("Encoded"))
	}
	for _, through := range w.Through {
		w.add(w.call("PassThrough", w.view(through.To), w.view(through.From)))
	}
	for _, c := range w.Clears {
		if c.View == w.Depth {
			w.add(w.call("ClearDepth", floats(c.Value[:2])...))
		} else {
			w.add(w.call("Clear", append([]jen.Code{w.view(c.View)}, floats(c.Value[:])...)...))
		}
	}
	var uses []jen.Code
	for _, v := range w.Uses {
		uses = append(uses, w.view(v))
	}
	if uses != nil {
		w.add(w.call("Uses", uses...))
	}
	if w.Keep {
		w.add(w.call("Keep"))
	}
	if w.Switched {
		w.add(w.call("Follow", jen.Op("&").Id("f").Dot(w.Field)))
	}
}

func (w *frameWriter) work(work *frame.Work) jen.Code {
	var args []jen.Code
	for _, count := range work.Counts {
		args = append(args, w.expr(count))
	}
	if work.Function == "Indirect" {
		args = append(args, gpu("View").Types(gpu("DispatchArgs")).Call(w.view(work.Of)))
	} else if work.Of != nil {
		args = append(args, w.view(work.Of))
	}
	return gpu(work.Function).Call(args...)
}

func (w *frameWriter) view(v *frame.View) *jen.Statement {
	code := jen.Id("f").Dot(v.Field)
	switch {
	case v.Input:
		code = jen.Id("in").Dot(v.Field)
	case v.Texture.Life == plan.Screen:
		code = jen.Id("g").Dot("Screen").Call()
	case v.Kind == frame.Sampler:
		var fields []jen.Code
		for _, s := range v.Settings {
			value := float(s.Number, 64)
			if s.Constant != "" {
				value = gpu(s.Constant)
			}
			fields = append(fields, jen.Id(s.Field).Op(":").Add(value))
		}
		return gpu(v.Type.Name).Values(fields...)
	}
	for _, call := range v.Calls {
		var args []jen.Code
		for _, arg := range call.Args {
			args = append(args, w.expr(arg))
		}
		if call.Method == "StencilOf" {
			code = gpu(call.Method).Call(code)
		} else {
			code.Dot(call.Method).Call(args...)
		}
	}
	return code
}

// bound returns a view as the type that a binding takes.
func (w *frameWriter) bound(v *frame.View, want model.Resource) jen.Code {
	switch {
	case v.Kind == frame.Buffer && (v.Type != want || v.Length != nil && want.Name == "Buffer"):
		return w.viewAs(w.view(v), want)
	case v.Kind == frame.Texture && v.Result != want:
		return gpu("AsFloat").Call(w.view(v))
	}
	return w.view(v)
}

func (w *frameWriter) viewAs(buffer jen.Code, t model.Resource) jen.Code {
	t.Name = map[string]string{"Buffer": "View", "Array": "ViewArray", "Tailed": "ViewTailed"}[t.Name]
	return w.resource(t).Call(buffer)
}

// options returns the options that turn the state of a pipeline's directive into that of the frame file.
func (w *frameWriter) options(p *frame.Pipeline) (options []jen.Code) {
	from, to := &p.Desc.State, &p.State
	add := func(changed bool, option jen.Code) {
		if changed {
			options = append(options, option)
		}
	}
	named := func(words string) jen.Code { return gpu(naming.Exported(words)) }
	add(to.Topology != from.Topology, named(string(to.Topology)))
	add(to.Cull != from.Cull, named("cull "+string(to.Cull)))
	add(to.Front != from.Front, gpu(map[desc.Winding]string{desc.Clockwise: "Clockwise", desc.CounterClockwise: "CounterClockwise"}[to.Front]))
	add(to.DepthTest != from.DepthTest, named(string(to.DepthTest)))
	add(to.DepthWrite != from.DepthWrite, named("depth write "+string(to.DepthWrite)))
	add(to.AlphaToCoverage != from.AlphaToCoverage, gpu("AlphaToCoverage").Call())
	add(to.DepthClamp != from.DepthClamp, gpu("DepthClamp").Call())
	add(to.DepthBias != from.DepthBias, w.descValue(to.DepthBias))
	add(to.Stencil != from.Stencil, w.descValue(to.Stencil))
	for location, c := range to.Colors {
		if c != from.Colors[location] {
			add(c.Blend != from.Colors[location].Blend, w.blend(p, location))
			add(c.Masked != from.Colors[location].Masked, w.writeMask(location, desc.AllChannels&^c.Masked))
		}
	}
	for _, f := range p.Features {
		options = append(options, jen.Id(f.Name).Call(jen.Lit(to.Features[f.WGSL])))
	}
	for _, o := range p.Overrides {
		if !slices.ContainsFunc(p.Required, func(r model.OverrideParam) bool { return r.Override.Desc.Name == o.Name }) {
			options = append(options, gpu("Override").Call(jen.Lit(o.Name), w.overrideValue(o)))
		}
	}
	return options
}

func (w *frameWriter) blend(p *frame.Pipeline, location int) jen.Code {
	blend := w.descValue(p.State.Colors[location].Blend)
	if len(p.Targets().Outputs) == 1 {
		return blend
	}
	return gpu("BlendAt").Call(jen.Lit(location), blend)
}

func (w *frameWriter) writeMask(location int, channels desc.Channels) jen.Code {
	if channels == 0 {
		return gpu("WriteMask").Call(jen.Lit(location), jen.Lit(0))
	}
	return gpu("WriteMask").Call(jen.Lit(location), w.descValue(channels))
}

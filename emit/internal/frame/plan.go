package frame

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// An expander writes out a frame's repeats, giving the graph that its Go would build.
type expander struct {
	scope
	graph                  plan.Graph
	origins                []*Pass // of each of the graph's passes
	resources              map[*Resource]*plan.Resource
	rounds, passes, layers int // so far, against the limits
	faults                 diag.List
	faulty                 map[diag.Location]bool
}

// Plan plans the frame for a screen size, with each parameter at its default. Its error is a diag.List.
func (f *Frame) Plan(screen plan.Size) (*plan.Plan, error) {
	planned, _, faults := f.plan(screen)
	return planned, faults.Err()
}

func (f *Frame) plan(screen plan.Size) (*plan.Plan, []*Pass, diag.List) {
	x := &expander{
		scope: scope{screen: screen, indices: map[*Variable]int{}}, graph: plan.Graph{Screen: screen},
		resources: map[*Resource]*plan.Resource{}, faulty: map[diag.Location]bool{},
	}
	if x.steps(f.Steps); x.faults != nil {
		return nil, nil, x.faults
	}
	planned, err := plan.Make(&x.graph)
	list, _ := errors.AsType[plan.Errors](err)
	firstRound := map[*Pass]int{}
	for _, e := range list {
		if e.Pass == plan.Derived {
			x.faults.Errorf(f.start, "%s", e.Message)
			continue
		}
		p := x.origins[e.Pass]
		if round, failed := firstRound[p]; !failed || round == e.Pass {
			firstRound[p] = e.Pass
			f.note(x.faults.Errorf(x.blame(p, e), "in the pass `%s`: %s", e.PassName, e.Message), e.At)
		}
	}
	return planned, x.origins, x.faults
}

const wgslNote = "the WGSL concerned is here"

// note adds the line of WGSL that a fault concerns, if there is one.
func (f *Frame) note(fault *diag.Diagnostic, at desc.Position) {
	if line := f.locate(at); line.File != nil {
		fault.Notef(line, wgslNote)
	}
}

// blame returns the place in a pass that is nearest to one of the planner's errors.
func (x *expander) blame(p *Pass, e *plan.Error) diag.Location {
	for _, c := range p.Clears {
		if _, _, err := plan.Texture(&plan.Resource{Format: c.View.Texture.Format, Size: plan.Nominal, Clear: &c.Value}, nil); err != nil && x.resources[c.View.Resource] == e.Resource {
			return c.at
		}
	}
	views := slices.Concat(p.Colors, []*View{p.Depth, p.From, p.To}, p.Uses)
	for _, through := range p.Through {
		views = append(views, through.To, through.From)
	}
	at := p.at
	for _, pipeline := range slices.Backward(p.Pipelines) {
		for i, g := range pipeline.Groups {
			for j, v := range pipeline.Bound[i] {
				if g.Group.Layout.Bindings[j].Name == e.Binding && v != nil && (e.Resource == nil || x.resources[v.Resource] == e.Resource) {
					return v.at
				}
			}
			views = append(views, pipeline.Bound[i]...)
		}
		if pipeline.last().At == e.At {
			at = pipeline.at
		}
	}
	for _, v := range views {
		if v != nil && e.Resource != nil && x.resources[v.Resource] == e.Resource {
			return v.at
		}
	}
	return at
}

// fail reports a fault at a place, once however often that repeats.
func (x *expander) fail(fault *diag.Diagnostic) {
	if !x.faulty[fault.At] {
		x.faulty[fault.At], x.faults = true, append(x.faults, fault)
	}
}

// number evaluates an expression for a place of a Go type.
func (x *expander) number(e *Expr, goType string) float64 {
	value := x.eval(e)
	if goType == "bool" && value != 0 {
		return 1
	}
	if fault := misfit(e, value, goType); fault != nil {
		x.fail(fault)
		return 1
	}
	return value
}

// within evaluates a whole number that has bounds.
func (x *expander) within(e *Expr, what string, low, high int) int {
	value := int(x.number(e, "int"))
	if value < low || value > high {
		x.fail(diag.Errorf(e.at, "%s is %d, outside the limits of %d and %d", what, value, low, high))
		return low
	}
	return value
}

func (x *expander) steps(steps []*Step) {
	for _, s := range steps {
		if s.Pass != nil {
			x.passes += max(1, len(s.Pass.Pipelines))
			x.graph.Passes, x.origins = append(x.graph.Passes, x.pass(s.Pass)), append(x.origins, s.Pass)
			x.passThrough(s.Pass)
			if x.pastLimits(s.Pass.at) {
				return
			}
			continue
		}
		count := x.within(s.Count, "the number of rounds", 0, maxRepeat)
		for round := range count {
			if x.rounds++; x.pastLimits(s.Count.at) {
				return
			}
			if x.indices[s.Index] = round; s.Reverse {
				x.indices[s.Index] = count - 1 - round
			}
			x.steps(s.Steps)
		}
	}
}

// passThrough adds the stand-ins of the latest pass, which are switched off while that is on.
func (x *expander) passThrough(p *Pass) {
	name := x.graph.Passes[len(x.graph.Passes)-1].Name
	for _, through := range p.Through {
		standIn := plan.ThroughPass(name, x.view(through.To), x.view(through.From))
		standIn.Off = true
		x.graph.Passes, x.origins = append(x.graph.Passes, &standIn), append(x.origins, p)
		x.passes++
	}
}

// pastLimits reports whether the frame has grown too large, and says so unless there is a fault already.
func (x *expander) pastLimits(at diag.Location) bool {
	passes, layers := max(x.rounds/maxNesting, x.passes) > maxPasses, x.layers > maxLayers
	if passes && x.faults == nil {
		x.faults.Errorf(at, "here the frame is past the limit of %d passes, counting each pipeline as one", maxPasses)
	} else if layers && x.faults == nil {
		x.faults.Errorf(at, "here the frame's passes are past the limit of %d resources and layers in all", maxLayers)
	}
	return passes || layers
}

func (x *expander) pass(p *Pass) *plan.Pass {
	name := p.Name
	for _, index := range p.Indices {
		name += " " + strconv.Itoa(x.indices[index])
	}
	if p.Kind == plan.Mips {
		return &plan.Pass{Name: name, Kind: p.Kind, Keep: p.Keep, To: x.view(p.To)}
	}
	if p.Kind == plan.Copy {
		planned := plan.CopyPass(name, x.view(p.To), x.view(p.From))
		planned.Keep = p.Keep
		return &planned
	}
	planned := &plan.Pass{Name: name, Kind: p.Kind, Keep: p.Keep, Multisample: p.Multisample, Encoded: p.Encoded, Custom: p.custom || p.Commands != nil, Depth: x.view(p.Depth)}
	for i, v := range p.Colors {
		gap := make([]plan.View, p.Targets.Outputs[i].Location-len(planned.Colors))
		planned.Colors = append(append(planned.Colors, gap...), x.view(v))
	}
	for _, c := range p.Clears {
		planned.Clears = append(planned.Clears, plan.Clear{View: x.view(c.View), Value: c.Value})
	}
	for _, c := range p.Commands {
		x.command(c)
	}
	for _, pipeline := range p.Pipelines {
		planned.Pipelines = append(planned.Pipelines, x.pipeline(pipeline))
		x.checkConstant(p, pipeline)
		if work := pipeline.Work; work != nil {
			for _, count := range work.Counts {
				x.within(count, "the count", 0, math.MaxInt32)
			}
			if work.Function == "Indirect" {
				planned.Uses = append(planned.Uses, x.view(work.Of))
			}
		}
	}
	for _, v := range p.Uses {
		planned.Uses = append(planned.Uses, x.view(v))
	}
	return planned
}

// checkConstant refuses a blend by the constant that neither the file nor a function can set.
func (x *expander) checkConstant(p *Pass, pipeline *Pipeline) {
	sets := func(c Command) bool { return c.Method == "SetBlendConstant" }
	if plan.BlendsByConstant(&pipeline.State) && !p.custom && !slices.ContainsFunc(p.Commands, sets) {
		x.fail(diag.Errorf(pipeline.at, "`%s` blends by the constant, which nothing sets", pipeline.Written).
			Helpf("give the pass a `blend-constant`"))
	}
}

// command checks a command's numbers, as far as they are known before there is a screen and a device.
func (x *expander) command(c Command) {
	var v [4]float64
	for i, arg := range c.Args {
		v[i] = x.number(arg.Expr, arg.Type)
	}
	var err error
	switch c.Method {
	case "SetScissor":
		err = plan.CheckScissor(int(v[0]), int(v[1]), int(v[2]), int(v[3]))
	case "SetViewport":
		err = plan.CheckViewport(float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3]), 0, 1, plan.LongestSide)
	}
	if at := c.Args[0].at; err != nil {
		x.fail(diag.Errorf(at, "%v", err))
	}
}

func (x *expander) pipeline(p *Pipeline) plan.Pipeline {
	d := *p.Desc
	d.State = p.State
	d.Choose()
	d.State.Overrides = maps.Clone(d.State.Overrides)
	for _, o := range p.Overrides {
		if o.Input != nil {
			d.State.SetOverride(o.Name, 1) // it suits every type, and a workgroup's size
			if d.Compute != nil {
				d.Compute = new(*d.Compute)
				d.Compute.WorkgroupArrays = nil // no one value suits every length, so these wait for Compile
			}
		} else {
			d.State.SetOverride(o.Name, x.number(o.Number, o.Type.Name))
		}
	}
	x.values(p.Fixed)
	planned := plan.Pipeline{Pipeline: &d, Bound: make([][]plan.Bound, len(d.Groups))}
	for number, layout := range d.Groups {
		if layout != nil && !plan.TakesResources(layout) {
			planned.Bound[number] = make([]plan.Bound, len(layout.Bindings))
		}
	}
	for i, g := range p.Groups {
		for j, v := range p.Bound[i] {
			if v == nil {
				continue
			}
			if planned.Bound[g.Number] == nil {
				planned.Bound[g.Number] = make([]plan.Bound, len(p.Bound[i]))
			}
			planned.Bound[g.Number][j] = plan.Bound{View: x.view(v), Filter: v.filter}
		}
	}
	return planned
}

// values checks that each number in some values fits its type.
func (x *expander) values(values []Value) {
	for _, v := range values {
		if x.values(v.Parts); v.Number != nil {
			x.number(v.Number, v.Scalar())
		}
	}
}

func (x *expander) view(v *View) plan.View {
	if v == nil || v.Kind == Sampler {
		return plan.View{}
	}
	view := plan.View{Resource: x.resource(v.Resource)}
	for _, call := range v.Calls {
		args := make([]int, len(call.Args))
		for i, arg := range call.Args {
			args[i] = int(x.number(arg, "int"))
		}
		view = call.apply(view, args)
	}
	x.layers += max(1, min(cmp.Or(view.Layers, view.Resource.LayersAt(0)), view.Resource.LayersAt(0)))
	return view
}

func (x *expander) resource(r *Resource) *plan.Resource {
	if known := x.resources[r]; known != nil {
		return known
	}
	planned := r.Texture
	planned.Name, planned.Buffer = r.Name, r.Kind == Buffer
	if r.Length != nil {
		head, stride := r.Layout()
		planned.Bytes = head + stride*x.within(r.Length, "the length", 1, (math.MaxInt32-255-head)/stride)
	}
	if r.Input {
		if r.Kind == Texture {
			planned.Size, planned.Scale = planned.SizeOn(x.screen, nil), 0
		}
		planned.Life = plan.Imported
	}
	x.resources[r] = &planned
	return &planned
}

package frame

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/expand"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A checker gives the planner a frame's expanded passes, and reports the numbers that do not fit their places.
type checker struct {
	*Frame
	expander  expand.Expander[plan.View]
	graph     plan.Graph
	origins   []*desc.FramePass // of each of the graph's passes
	resources map[string]*plan.Resource
	scratch   map[string]*desc.FrameBuffer // those that no pass has named yet

	rounds, passes, layers int // so far, against the limits
	faults                 diag.List
	faulty                 map[diag.Location]bool
}

// Plan plans the frame for a screen size, with each parameter at its default. Its error is a diag.List.
func (f *Frame) Plan(screen plan.Size) (*plan.Plan, error) {
	planned, _, faults := f.plan(screen)
	return planned, f.inWrittenFiles(faults).Err()
}

func (f *Frame) plan(screen plan.Size) (*plan.Plan, []*desc.FramePass, diag.List) {
	c := &checker{Frame: f, graph: plan.Graph{Screen: screen}, faulty: map[diag.Location]bool{}}
	c.expander = expand.Expander[plan.View]{
		Variables: expand.Defaults(f.Desc), View: c.view, Check: c.number,
		SizeOf: func(name string) plan.Size { return c.resources[name].SizeOn(screen, nil) },
	}
	c.declare()
	for p := range c.expander.Passes(f.Desc.Steps) {
		c.add(p)
		if c.pastLimits(f.places[p.Declared]) {
			break
		}
	}
	if c.faults != nil {
		return nil, nil, c.faults
	}
	planned, err := plan.Make(&c.graph)
	list, _ := errors.AsType[plan.Errors](err)
	firstRound := map[*desc.FramePass]int{}
	for _, e := range list {
		if e.Pass == plan.Derived {
			c.faults.Errorf(f.start, "%s", e.Message)
			continue
		}
		p := c.origins[e.Pass]
		if round, failed := firstRound[p]; !failed || round == e.Pass {
			firstRound[p] = e.Pass
			f.note(c.faults.Errorf(f.blame(p, e), "in the pass `%s`: %s", e.PassName, e.Message), e.At)
		}
	}
	return planned, c.origins, c.faults
}

func plannedScreen(f *desc.Frame) plan.Resource {
	screen := plan.Resource{Name: desc.Screen, Life: plan.Screen, Format: "bgra8unorm", Dimension: desc.D2}
	if f.SRGB {
		screen.Format += "-srgb"
	}
	return screen
}

// plannedTarget returns a target as if the frame owned it. Its leader may be nil.
func plannedTarget(t *desc.FrameTarget, leader *plan.Resource) plan.Resource {
	r := plan.Resource{
		Name: t.Name, Format: t.Format, Dimension: t.Dimension,
		Size: plan.Size{Width: t.Width, Height: t.Height}, Like: plan.View{Resource: leader}, Scale: t.Scale,
		Layers: t.Layers, Mips: t.Mips, Clear: t.Clear, Preserve: t.Persistent,
	}
	if t.Keep || t.Persistent {
		r.Life = plan.Kept
	}
	return r
}

func (c *checker) declare() {
	c.resources, c.scratch = map[string]*plan.Resource{desc.Screen: new(plannedScreen(c.Desc))}, map[string]*desc.FrameBuffer{}
	for _, t := range c.Desc.Targets {
		var leader *plan.Resource
		if t.SizeOf != "" {
			leader = c.resources[t.SizeOf]
		}
		r := plannedTarget(&t, leader)
		if t.Input {
			r = r.FixedOn(c.graph.Screen)
			r.Life = plan.Imported
		}
		c.resources[t.Name] = &r
	}
	for _, b := range c.Desc.Buffers {
		c.resources[b.Name] = &plan.Resource{Name: b.Name, Buffer: true}
		if b.Input {
			c.resources[b.Name].Life = plan.Imported
		} else {
			c.scratch[b.Name] = &b
		}
	}
}

func (c *checker) view(name string, parts []expand.Part) plan.View {
	view := plan.View{Resource: c.resources[name]}
	if b := c.scratch[name]; b != nil {
		delete(c.scratch, name)
		view.Resource.Bytes = b.Holds.Head + b.Holds.Stride*c.length(b)
	}
	for _, part := range parts {
		view = narrowings[part.Word].apply(view, part.Args)
	}
	c.layers += max(1, min(cmp.Or(view.Layers, view.Resource.LayersAt(0)), view.Resource.LayersAt(0)))
	return view
}

// length returns the length of a scratch buffer, or 1 if it follows another's.
func (c *checker) length(b *desc.FrameBuffer) int {
	if b.Length == nil {
		return 1
	}
	longest := (math.MaxInt32 - 255 - b.Holds.Head) / b.Holds.Stride
	return int(c.within(b.Length, float64(c.expander.Length(b)), expand.Length, 1, longest))
}

// fail reports a fault at a place, once however often that repeats.
func (c *checker) fail(fault *diag.Diagnostic) {
	if !c.faulty[fault.At] {
		c.faulty[fault.At], c.faults = true, append(c.faults, fault)
	}
}

// number checks each number that the expander works out.
func (c *checker) number(e *desc.Expr, value float64, place expand.Place) float64 {
	if fault := misfit(c.places[e], value, place); fault != nil {
		c.fail(fault)
		value = 1
	}
	switch place {
	case expand.Count:
		return c.within(e, value, place, 0, math.MaxInt32)
	case expand.Rounds:
		value = c.within(e, value, place, 0, maxRepeat)
		c.rounds += int(value)
		if c.pastLimits(c.places[e]) {
			return 0
		}
	}
	return value
}

// within checks a whole number that has bounds.
func (c *checker) within(e *desc.Expr, value float64, place expand.Place, low, high int) float64 {
	if n := int(value); n < low || n > high {
		c.fail(diag.Errorf(c.places[e], "%s is %d, outside the limits of %d and %d", place, n, low, high))
		return float64(low)
	}
	return value
}

// pastLimits reports whether the frame has grown too large, and says so unless there is a fault already.
func (c *checker) pastLimits(at diag.Location) bool {
	passes, layers := c.passes > maxPasses || c.rounds > maxRounds, c.layers > maxLayers
	if passes && c.faults == nil {
		c.faults.Errorf(at, "here the frame is past the limit of %d passes, counting each pipeline as one", maxPasses)
	} else if layers && c.faults == nil {
		c.faults.Errorf(at, "here the frame's passes are past the limit of %d resources and layers in all", maxLayers)
	}
	return passes || layers
}

// add adds a pass to the graph, with its stand-ins, which are switched off while it is on.
func (c *checker) add(p *expand.Pass[plan.View]) {
	planned := plan.Pass{Name: p.Name, Kind: plan.Mips, To: p.To}
	switch p.Declared.Kind {
	case desc.CopyPass:
		planned = plan.CopyPass(p.Name, p.To, p.From)
	case desc.RenderPass, desc.ComputePass:
		planned = c.shaderPass(p)
	}
	planned.Keep = p.Declared.Keep
	c.graph.Passes, c.origins = append(c.graph.Passes, &planned), append(c.origins, p.Declared)
	for _, through := range p.Through {
		standIn := plan.ThroughPass(p.Name, through.To, through.From)
		standIn.Off = true
		c.graph.Passes, c.origins = append(c.graph.Passes, &standIn), append(c.origins, p.Declared)
	}
	c.passes += max(1, len(p.Pipelines)) + len(p.Through)
}

func (c *checker) shaderPass(p *expand.Pass[plan.View]) plan.Pass {
	d := p.Declared
	planned := plan.Pass{
		Name: p.Name, Colors: p.Colors, Depth: p.Depth,
		Multisample: d.Multisample, Encoded: d.Encoded, Custom: d.Function || p.SetsState(),
	}
	if d.Kind == desc.ComputePass {
		planned.Kind = plan.Compute
	}
	for _, clear := range d.Clears {
		planned.Clears = append(planned.Clears, plan.Clear{View: p.Cleared(clear), Value: clear.Value})
	}
	c.checkRectangles(p)
	for _, pipeline := range p.Pipelines {
		planned.Pipelines = append(planned.Pipelines, plannedPipeline(pipeline))
		if plan.BlendsByConstant(&pipeline.Desc.State) && !d.Function && p.BlendConstant == nil {
			c.fail(diag.Errorf(c.places[pipeline.Declared], "`%s` blends by the constant, which nothing sets", pipeline.Desc.Name).
				Helpf("give the pass a `blend-constant`"))
		}
		if pipeline.Indirect.Resource != nil {
			planned.Uses = append(planned.Uses, pipeline.Indirect)
		}
	}
	planned.Uses = append(planned.Uses, p.Uses...)
	return planned
}

// checkRectangles checks a pass's viewport and scissor, as far as they can be before there is a screen and a device.
func (c *checker) checkRectangles(p *expand.Pass[plan.View]) {
	if v := p.Viewport; v != nil {
		if err := plan.CheckViewport(float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3]), 0, 1, plan.LongestSide); err != nil {
			c.fail(diag.Errorf(c.places[p.Declared.Viewport[0]], "%v", err))
		}
	}
	if v := p.Scissor; v != nil {
		if err := plan.CheckScissor(int(v[0]), int(v[1]), int(v[2]), int(v[3])); err != nil {
			c.fail(diag.Errorf(c.places[p.Declared.Scissor[0]], "%v", err))
		}
	}
}

func plannedPipeline(p expand.Pipeline[plan.View]) plan.Pipeline {
	d := p.Desc
	for _, o := range p.Declared.Overrides {
		if o.Input == "" {
			continue
		}
		d.State.SetOverride(o.Name, 1) // it suits every type, and a workgroup's size
		if d.Compute != nil {
			d.Compute = new(*d.Compute)
			d.Compute.WorkgroupArrays = nil // no one value suits every length or expression, so these wait for Compile
			for axis := range d.Compute.Workgroup {
				d.Compute.Workgroup[axis].Count = desc.Count{}
			}
		}
	}
	planned := plan.Pipeline{Pipeline: d, Bound: make([][]plan.Bound, len(d.Groups))}
	for number, layout := range d.Groups {
		wired := slices.ContainsFunc(p.Declared.Bindings, func(b desc.FrameBinding) bool { return b.Group == number })
		if layout != nil && (wired || !plan.TakesResources(layout)) {
			planned.Bound[number] = make([]plan.Bound, len(layout.Bindings))
		}
	}
	for i, b := range p.Declared.Bindings {
		_, index := p.Declared.Find(b)
		planned.Bound[b.Group][index] = plan.Bound{View: p.Bound[i], Filter: (*plan.Sampler)(b.Sampler).Filtering()}
	}
	return planned
}

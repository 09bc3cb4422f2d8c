package diagnose

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// A probe makes the draws of one pipeline again, right after their pass, with less in
// their way. It sees the depth and stencil that the pass left, and changes nothing of the frame's.

// probe says what may still stop a fragment.
type probe struct {
	depth, stencil bool // the pipeline's tests
	ties           bool // a strict depth test also takes an equal depth
	cull           bool
	rects          bool // the viewport and the scissor
	unclipped      bool // depth is clamped, and not clipped
	points         bool // each vertex is drawn as a point
	// where is a condition in WGSL on a position p. The vertices that meet it are put in view, and the others out of it.
	where string
}

// The conditions look at bits, as a driver may assume that no float is NaN.
const (
	notFinite = "any((bitcast<vec4u>(p) & vec4u(0x7f800000u)) == vec4u(0x7f800000u))"
	isPlace   = "!" + notFinite + " && p.w != 0"
)

// passes reports whether any sample of a pipeline passes a probe, which has no fragment stage.
func (e *examiner) passes(s *step, p *pipeline, how probe) bool {
	if s.described.Depth.View == 0 { // a pass needs some attachment
		m, passed := e.drawDepth(s, p, how, 1, func(*desc.State) {})
		m.Retire()
		return passed
	}
	return e.redraw(s, p, driver.Pass{Depth: s.lookedAt()}, how, func(d *driver.RenderPipeline) { d.Fragment, d.Colors = driver.Stage{}, nil })
}

// shade sums up what a pipeline's fragment stage outputs at a location, before any blend or clamp.
// It sees nothing of a stage that cannot run twice, or whose output is not float.
func (e *examiner) shade(s *step, p *pipeline, target *plan.Use) texels {
	info := format.Of(target.Resource.Format)
	can := func(program *plan.Program) bool {
		f := program.Fragment
		return f != nil && !f.DualSource && !writesBindings(program) &&
			slices.ContainsFunc(f.Outputs, func(out desc.Varying) bool { return out.Location == target.Location })
	}
	own := p.only(can)
	if info.Sample != desc.Float || own.builds == nil {
		return texels{}
	}
	to := [...]desc.Format{1: "r16float", 2: "rg16float", 3: "rg16float", 4: "rgba16float"}[info.Channels]
	m, view := e.newScratch(s, p, to)
	defer m.Retire()
	pass := driver.Pass{Colors: make([]driver.ColorAttachment, target.Location+1), Depth: s.lookedAt()}
	pass.Colors[target.Location] = driver.ColorAttachment{
		View: view, Slice: driver.NoSlice, Ops: driver.Ops{Load: driver.LoadClear, Store: true}, Clear: [4]float64{uncovered},
	}
	how := probe{depth: true, stencil: true, cull: true, rects: true, ties: true} // the target now has the pipeline's own depths
	e.redraw(s, own, pass, how, func(d *driver.RenderPipeline) {
		d.Colors = append(make([]desc.Format, target.Location), to)
	})
	return e.look(m, viewOf(to))
}

func viewOf(f desc.Format) plan.View {
	return plan.View{Resource: &plan.Resource{Name: "diagnosis", Format: f}, Dimension: desc.D2}
}

// depthTarget is the format in which probes draw depths of their own.
const depthTarget = "depth32float"

// drawDepth draws a pipeline alone on a new depth target, which the caller retires. It reports whether any sample passed.
func (e *examiner) drawDepth(s *step, p *pipeline, how probe, clear float32, change func(*desc.State)) (*store.Memory, bool) {
	m, view := e.newScratch(s, p, depthTarget)
	pass := driver.Pass{Depth: driver.DepthAttachment{View: view, Depth: driver.Ops{Load: driver.LoadClear, Store: true}, ClearDepth: clear}}
	return m, e.redraw(s, p, pass, how, func(d *driver.RenderPipeline) {
		d.Fragment, d.Colors, d.Depth, d.State.DepthBias = driver.Stage{}, nil, depthTarget, desc.DepthBias{}
		change(&d.State)
	})
}

// depths returns the depth that a pipeline alone leaves at each pixel, under a depth test and a cull mode.
func (e *examiner) depths(s *step, p *pipeline, test desc.Compare, cull desc.Cull, unclipped bool) (depths []float32) {
	var empty float32
	if test != desc.Greater {
		empty = 1
	}
	m, _ := e.drawDepth(s, p, probe{rects: true, unclipped: unclipped}, empty, func(state *desc.State) {
		state.Cull, state.DepthTest, state.DepthWrite = cull, test, desc.DepthWriteOn
	})
	defer m.Retire()
	for _, texel := range e.floats(m, viewOf(depthTarget)) {
		depths = append(depths, texel[0])
	}
	return depths
}

// nearest returns for each pixel how far the nearest of a pipeline's faces is that a cull mode leaves: from 0 to 1, where it has none.
func (e *examiner) nearest(s *step, p *pipeline, cull desc.Cull, unclipped bool) []float32 {
	return e.distances(s, p, desc.Less, cull, unclipped)
}

// farthest is like nearest, and gives 0 where there is no face.
func (e *examiner) farthest(s *step, p *pipeline, cull desc.Cull) []float32 {
	return e.distances(s, p, desc.Greater, cull, false)
}

// distances is depths for Less or Greater, as if no projection were reversed.
func (e *examiner) distances(s *step, p *pipeline, test desc.Compare, cull desc.Cull, unclipped bool) []float32 {
	if !p.first().Reversed {
		return e.depths(s, p, test, cull, unclipped)
	}
	opposite := map[desc.Compare]desc.Compare{desc.Less: desc.Greater, desc.Greater: desc.Less}
	distances := e.depths(s, p, opposite[test], cull, unclipped)
	for i, depth := range distances {
		distances[i] = 1 - depth
	}
	return distances
}

func writesBindings(p *plan.Program) bool {
	return slices.ContainsFunc(p.Groups, func(g *desc.GroupLayout) bool {
		return g != nil && slices.ContainsFunc(g.Bindings, func(b desc.Binding) bool { return b.Writes() && b.Visibility&desc.Fragment != 0 })
	})
}

// lookedAt returns the step's depth attachment, for a pass that leaves it as it is.
func (s *step) lookedAt() driver.DepthAttachment {
	d := s.described.Depth
	for _, ops := range []*driver.Ops{&d.Depth, &d.Stencil} {
		if ops.Load == driver.LoadClear {
			ops.Load = driver.LoadKeep
		}
	}
	return d
}

// newScratch returns a target that suits a pipeline of a render pass. It is nil after a failure.
func (e *examiner) newScratch(s *step, p *pipeline, f desc.Format) (*store.Memory, driver.Handle) {
	m, err := e.dev.NewTextureMemory(scratch(f, e.area(s), p.first().Samples))
	var view driver.Handle
	if err == nil {
		view, err = wholeView(m)
	}
	e.fail(err)
	return m, view
}

// area returns the size of a render pass's attachments.
func (e *examiner) area(s *step) plan.Size {
	use := &s.Uses[slices.IndexFunc(s.Uses, func(use plan.Use) bool { return use.Role == plan.Color || use.Role == plan.DepthStencil })]
	return e.in.Plan.SizeOf(use.Resource).Mip(use.Mip)
}

// redraw makes a pipeline's draws in a pass, and reports whether any sample passed. retarget fits each of its builds to that pass.
func (e *examiner) redraw(s *step, p *pipeline, pass driver.Pass, how probe, retarget func(*driver.RenderPipeline)) bool {
	probes := map[driver.Handle]driver.Handle{}
	for _, c := range p.builds {
		if e.err != nil {
			return false
		}
		made, err := e.newProbe(c, how, retarget)
		if err != nil {
			e.fail(err)
			return false
		}
		defer e.dev.Release(driver.KindRenderPipeline, made)
		probes[c.Handle] = made
	}
	var body []driver.Command
	own := false
	for _, c := range s.body {
		if c.Op == driver.SetPipeline {
			c.Handle, own = probes[c.Handle]
		}
		switch {
		case !own && (c.Op == driver.SetPipeline || isWork(c)):
		case !how.rects && (c.Op == driver.SetViewport || c.Op == driver.SetScissor):
		default:
			body = append(body, c)
		}
	}
	pass.Label = "diagnosis of " + s.Name
	passed := map[driver.Handle]bool{}
	err := e.draw(pass, body, passed)
	e.fail(err)
	return slices.ContainsFunc(p.builds, func(c record.Call) bool { return passed[probes[c.Handle]] })
}

// newProbe makes the driver's pipeline for one build.
func (e *examiner) newProbe(c record.Call, how probe, retarget func(*driver.RenderPipeline)) (driver.Handle, error) {
	d, err := e.dev.Pipelines.Describe(e.ctx, c.Program, c.Build)
	if err != nil {
		return 0, err
	}
	how.apply(d)
	retarget(d)
	if how.where != "" {
		d.Vertex.Shader, err = e.newSorter(c, d.Vertex.Entry, how.where)
		if err != nil {
			return 0, err
		}
		defer e.dev.Release(driver.KindShader, d.Vertex.Shader)
	}
	return e.dev.Driver.CreateRenderPipeline(e.ctx, d)
}

// newSorter makes a build's vertex shader again, with only the vertices in view that meet a condition.
func (e *examiner) newSorter(c record.Call, entry, condition string) (driver.Handle, error) {
	source, err := e.dev.Pipelines.VertexSource(c.Program)
	if err != nil {
		return 0, err
	}
	source, err = reflect.ReplacePosition(source, entry, "select(vec4f(9, 9, 9, 1), vec4f(0, 0, 0.5, 1), "+condition+")")
	if err != nil {
		return 0, err
	}
	return e.dev.Driver.CreateShader(e.ctx, "diagnosis", source)
}

// apply takes from a pipeline all that writes, and all that the probe leaves out.
func (how probe) apply(d *driver.RenderPipeline) {
	state := &d.State
	switch {
	case !how.depth:
		state.DepthTest = desc.Always
	case !how.ties:
	case state.DepthTest == desc.Less:
		state.DepthTest = desc.LessEqual
	case state.DepthTest == desc.Greater:
		state.DepthTest = desc.GreaterEqual
	}
	for _, face := range []*desc.StencilFace{&state.Stencil.Front, &state.Stencil.Back} {
		face.Fail, face.DepthFail, face.Pass = desc.StencilKeep, desc.StencilKeep, desc.StencilKeep
		if !how.stencil {
			face.Test = desc.Always
		}
	}
	state.DepthWrite, state.AlphaToCoverage, state.Colors = desc.DepthWriteOff, false, [desc.MaxColorTargets]desc.ColorState{}
	state.DepthClamp = state.DepthClamp || how.unclipped
	if !how.cull {
		state.Cull = desc.CullNone
	}
	if how.points {
		state.Topology, state.DepthBias, d.StripIndex = desc.PointList, desc.DepthBias{}, 0
	}
}

package diagnose

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Each function here returns the likely cause of a symptom, in whole sentences. Where it may have none, that is "".

func whyUncalled(s *step) string {
	if s.Kind == plan.Compute {
		return "The pass's function never called Dispatch."
	}
	return "The pass's function never called Draw. Is the list that it draws from empty?"
}

func (e *examiner) whyDropped(d plan.Dropped) string {
	pass := e.in.Passes[d.Pass]
	for _, s := range e.steps {
		for _, use := range s.Uses {
			if s.pass != nil && s.Pass > d.Pass && use.Writes && use.Ops.Load != driver.LoadKeep && (slices.ContainsFunc(pass.Colors, use.StartsAt) || use.StartsAt(pass.Depth)) {
				return fmt.Sprintf("It is dropped, as the later pass %q clears or covers all of %q before anything reads it. "+
					"If that one is a background, add it first.", s.Name, use.Resource.Name)
			}
		}
	}
	return fmt.Sprintf("It is dropped, as %s. Read its results in a later pass, or call its Keep.", d.Why)
}

// whyIdle says why a pipeline, which is nil if it was not called, did no work.
func whyIdle(s *step, p *pipeline) string {
	if p == nil {
		return "The pass's function calls its other pipelines, but never this one."
	}
	work := s.work(p)
	switch {
	case work == nil && s.Kind == plan.Compute:
		return "Its work has a size of zero. Is the array that it runs over empty?"
	case work == nil:
		return "Each of its draws has no vertices, no indices or no instances. Is an array of its mesh empty?"
	case p.worked:
		return ""
	case s.Kind == plan.Compute:
		return "Its indirect arguments have a count of zero, or ask for more invocations than a u32 can number. Check the pass that writes them."
	}
	return "Its indirect arguments have a count of zero. Does the pass that writes them set every count, the number of instances too?"
}

const (
	openGLAdvice  = "WebGPU keeps depths from 0 to 1. A projection for OpenGL, such as mathgl's, gives -1 to 1: convert it."
	windingAdvice = "Reverse the order of their vertices, or change the front face. A transform that mirrors reverses the winding too."
	matrixAdvice  = "Check the order in which the matrices are multiplied, and that positions have a w of 1."
	nearAdvice    = openGLAdvice + " Otherwise, move that plane closer. " + matrixAdvice
	arithmetic    = "normalize of a zero vector, 0 / 0, pow, sqrt or log of a negative number, acos beyond 1, or an overflow."
	clampFeature  = "depth-clip-control"
)

// whyInvisible looks at a pipeline's positions first, as what a GPU makes of a senseless one says nothing of the camera.
func (e *examiner) whyInvisible(s *step, p *pipeline) string {
	some := func(condition string) bool { return e.passes(s, p, probe{where: condition, points: true}) }
	switch hasNaN, hasPlace := some(notFinite), some(isPlace); {
	case hasNaN && hasPlace:
		return sentences("Some of its positions are NaN or infinite, which loses their primitives.", e.whyNotFinite(s, p), "If that is meant:", e.whyStopped(s, p))
	case hasNaN:
		return sentences("Its positions are NaN or infinite.", e.whyNotFinite(s, p))
	case hasPlace || !some("p.w == 0"):
		return e.whyStopped(s, p)
	}
	return cmp.Or(e.whyMisplaced(s, p), fmt.Sprintf("%v: all of its positions have a w of 0, which is no place. %s", p.vertexAt(), matrixAdvice))
}

// whyNotFinite names an input of a vertex stage that is not finite, or else what makes a NaN.
func (e *examiner) whyNotFinite(s *step, p *pipeline) string {
	isBad := func(f []float32) bool { return hasNaN(f) || hasInfinity(f) }
	for _, b := range p.vertexInputs() {
		if at := slices.IndexFunc(store.ElementsOf[float32](b.value[:len(b.value)&^3]), isNaN); at >= 0 {
			return fmt.Sprintf("%v: what seems to be a float, at byte %d of the dynamic value %q, is NaN.", b.At, 4*at, b.Name)
		}
		if at := e.find(s, &b, isBad); at != "" {
			return fmt.Sprintf("Its vertex stage reads %s, which is not finite. A camera gets so from an aspect ratio of 0, "+
				"an eye at its target, or an up vector along its view.", at)
		}
	}
	return sentences(fmt.Sprintf("%v: check its mesh, and look for %s", p.vertexAt(), arithmetic), e.blankInput(s, p, desc.Vertex))
}

// whyStopped takes one thing after another out of the way of a pipeline's fragments, until some pass.
func (e *examiner) whyStopped(s *step, p *pipeline) string {
	clamps := e.dev.Info.Has(clampFeature)
	switch {
	case e.passes(s, p, probe{cull: true, rects: true}):
		return e.whyRejected(s, p)
	case p.some(func(program *plan.Program) bool { return program.State.Cull != desc.CullNone }) && e.passes(s, p, probe{rects: true}):
		state := p.first().State
		return fmt.Sprintf("Its triangles are all culled, and show with culling off: it has the cull mode %q and the front face %q. %s "+
			"Or is the camera inside the mesh?", state.Cull, state.Front, windingAdvice)
	case e.passes(s, p, probe{}):
		return fmt.Sprintf("Its fragments all lie outside %s, of targets that are %d × %d.", s.rects(p), e.area(s).Width, e.area(s).Height)
	case clamps && e.passes(s, p, probe{unclipped: true}):
		if slices.ContainsFunc(e.nearest(s, p, desc.CullNone, true), func(distance float32) bool { return distance < 0.5 }) {
			return "Its primitives are in view, but the near plane clips them. " + nearAdvice
		}
		return "Its primitives are in view, but all lie beyond the far plane. Move that plane out. " + matrixAdvice
	}
	if cause := e.whyMisplaced(s, p); cause != "" {
		return cause
	}
	if e.passes(s, p, probe{points: true}) {
		return "Some of its vertices are in view, but its primitives cover no pixel. They may be tiny or edge-on, " +
			"or have a scale of zero, repeated indices or too few vertices."
	}
	cause := "Its primitives are all out of view. Does the camera look at them? " + matrixAdvice
	if !clamps {
		cause += " They may also be clipped by the near or the far plane. " + openGLAdvice
	}
	return cause
}

// rects describes the viewport and the scissor of a pipeline's first draw.
func (s *step) rects(p *pipeline) string {
	var viewport, scissor string
	own := false
	for _, c := range s.body {
		if a, f := c.Args, math.Float32frombits; c.Op == driver.SetViewport {
			viewport = fmt.Sprintf("the viewport of %v × %v at (%v, %v)", f(a[2]), f(a[3]), f(a[0]), f(a[1]))
		} else if c.Op == driver.SetScissor {
			scissor = fmt.Sprintf("the scissor rectangle of %d × %d at (%d, %d)", a[2], a[3], a[0], a[1])
		}
		own = own && c.Op != driver.SetPipeline || c.Op == driver.SetPipeline && p.has(c.Handle)
		if own && isWork(c) {
			break
		}
	}
	if viewport != "" && scissor != "" {
		return viewport + " or " + scissor
	}
	return cmp.Or(viewport, scissor, "the viewport or the scissor rectangle")
}

// whyRejected says which test stops fragments that are rasterised.
func (e *examiner) whyRejected(s *step, p *pipeline) string {
	state, fragment := p.first().State, p.first().Fragment
	testsStencil := p.first().TestsStencil()
	stencil := fmt.Sprintf("They all fail the stencil test %q. Check the value of SetStencilReference, and that an earlier draw writes the stencil.", state.Stencil.Front.Test)
	depth := fmt.Sprintf("They all fail the depth test %q: they are hidden by what was drawn before, or by the depth that the target is cleared to. "+
		"Does a background write depth?", state.DepthTest)
	switch {
	case fragment != nil && fragment.WritesDepth && !fragment.Discards && !testsStencil:
		return fmt.Sprintf("%v: the depths that the fragment stage outputs all fail the depth test %q.", fragment.At, state.DepthTest)
	case testsStencil && !e.passes(s, p, probe{stencil: true, cull: true, rects: true}):
		return stencil
	case !e.passes(s, p, probe{depth: true, ties: true, cull: true, rects: true}):
		return depth
	case !e.passes(s, p, probe{depth: true, cull: true, rects: true}):
		return fmt.Sprintf("They all fail the depth test %q, as the target already has just their depths. To draw where the depths are equal, use %q.",
			state.DepthTest, state.DepthTest+"-equal")
	case fragment != nil && fragment.Discards:
		return sentences(fmt.Sprintf("%v: the fragment stage discards them all.", fragment.At), e.blankInput(s, p, desc.Fragment))
	case state.AlphaToCoverage:
		return "It has alpha to coverage, and their alpha is 0."
	case testsStencil:
		return stencil
	}
	return depth
}

func sentences(all ...string) string { return strings.TrimSpace(strings.Join(all, " ")) }

// whyMisplaced names what a vertex stage reads that cannot give a position.
func (e *examiner) whyMisplaced(s *step, p *pipeline) string {
	const zeroMatrix = "is all zeros, which puts every vertex at one point. The zero value of a matrix is not the identity."
	for _, b := range p.vertexInputs() {
		switch {
		case b.untouched:
			return fmt.Sprintf("Its vertex stage reads %q, which was never set, and so holds only zeros.", b.name())
		case b.value != nil:
			for at := 0; at+matrixSize <= len(b.value); at += 16 {
				if isZero(b.value[at:][:matrixSize]) {
					return fmt.Sprintf("%v: what seems to be a matrix, at byte %d of the dynamic value %q, %s", b.At, at, b.Name, zeroMatrix)
				}
			}
		case b.Binding != nil && b.Type == desc.Uniform: // an array may have room to spare
			if at := e.find(s, &b, isZeroMatrix); at != "" {
				return fmt.Sprintf("%v: the matrix %s %s", b.At, at, zeroMatrix)
			}
		}
	}
	return ""
}

// blankInput names a few things that some stages of a pipeline read, and that have no picture or no values. The likeliest come first.
func (e *examiner) blankInput(s *step, p *pipeline, stages desc.Visibility) string {
	const most = 3
	var likely, possible []string
	for _, b := range p.bound {
		switch by := e.flat[b.with.View.Resource]; {
		case b.Visibility&stages == 0 || b.Writes():
		case b.untouched:
			likely = append(likely, fmt.Sprintf("It reads %s, which holds only zeros, since nothing has ever written it.", b.quoted()))
		case by != nil && by.pass == nil:
			likely = append(likely, sentences(fmt.Sprintf("It reads %q, which has only its clear value.", b.with.Label()), e.whySwitchedOff()))
		case by != nil:
			likely = append(likely, fmt.Sprintf("It reads %q, which the pass %q left one colour.", b.with.Label(), by.Name))
		case len(likely)+len(possible) >= most: // the other cases read from the GPU
		case b.Type == desc.SampledTexture && new(e.look(e.memoryFor(s, &b), b.with.View)).isFlat():
			possible = append(possible, fmt.Sprintf("It reads %q, which is one colour.", b.with.Label()))
		case b.Type != desc.Uniform:
		case b.value != nil && isZero(b.value), b.value == nil && e.isZero(s, &b):
			possible = append(possible, fmt.Sprintf("It reads the uniform %q, which is all zeros.", b.Name))
		}
	}
	all := slices.Compact(append(likely, possible...))
	return sentences(all[:min(len(all), most)]...)
}

func (e *examiner) isZero(s *step, b *bound) bool {
	data := e.read(e.memoryFor(s, b), b.with.Offset, b.with.Offset+b.with.Length())
	return data != nil && isZero(data)
}

// whyTransparent says why the fragments of a pipeline that pass leave every target as it was.
func (e *examiner) whyTransparent(s *step, p *pipeline) string {
	targets := s.colorTargets()
	if targets == nil || p.some(func(program *plan.Program) bool { return writesBindings(program) || program.UsesStencil() }) {
		return ""
	}
	for _, target := range targets {
		showsAnyway := func(program *plan.Program) bool {
			blend := program.State.Colors[target.Location].Blend.Color
			return blend.Src != desc.SrcAlpha || blend.Dst != desc.OneMinusSrcAlpha && blend.Dst != desc.One
		}
		if p.some(showsAnyway) || format.Of(target.Resource.Format).Channels < 4 {
			return ""
		}
		if t := e.shade(s, p, target); t.count == 0 || t.nans > 0 || t.high[3] > 0 {
			return ""
		}
	}
	return sentences("It blends by the alpha of its output, which is 0 everywhere.", e.blankInput(s, p, desc.Fragment))
}

// whyNaNIsLeft says why there is a NaN in what a step has written, which need not be the work of its pipelines.
func (e *examiner) whyNaNIsLeft(s *step, pipelines ...*pipeline) string {
	const inherited = "There was NaN before the pass ran, from the program or from an earlier frame. To see where it starts, diagnose the first frame."
	switch {
	case s.hadNaN && len(pipelines) == 0:
		return inherited
	case s.hadNaN:
		return inherited + " If it starts here: " + e.whyNaN(s, pipelines...)
	case len(pipelines) == 0:
		return "The NaN is in what it copies, uploads or clears to."
	}
	return e.whyNaN(s, pipelines...)
}

// whyNaN names an input of some pipelines that is not finite, or else what makes a NaN.
func (e *examiner) whyNaN(s *step, pipelines ...*pipeline) string {
	for _, p := range pipelines {
		for _, b := range slices.Concat(p.bound, p.streams) {
			switch {
			case b.with.Object == nil || b.Binding != nil && b.Writes():
			case b.with.Buffer:
				if at := e.find(s, &b, hasNaN); at != "" {
					return fmt.Sprintf("It reads %s, which is NaN already.", at)
				}
				if at := e.find(s, &b, hasInfinity); at != "" {
					return fmt.Sprintf("It reads %s, which is infinite.", at)
				}
			case holdsNaN(b.with.Format):
				if t := e.look(e.memoryFor(s, &b), b.with.View); t.nans > 0 {
					return fmt.Sprintf("It reads %q, which has NaN from before this frame.", b.with.Label())
				} else if t.infinities > 0 {
					return fmt.Sprintf("It reads %q, which has infinities. A 16-bit float overflows past 65504: clamp what is written to it.", b.with.Label())
				}
			}
		}
	}
	stages := pipelines[0].first().Stages()
	return sentences(fmt.Sprintf("%v: look for %s", stages[len(stages)-1].At, arithmetic), e.blankInput(s, pipelines[0], desc.Fragment|desc.Compute))
}

// whyFlat says why a step's pipeline, whose fragments pass, leaves a target one colour.
func (e *examiner) whyFlat(s *step, p *pipeline, out output) string {
	stages := p.first().Stages()
	stage, blank := stages[len(stages)-1], e.blankInput(s, p, desc.Fragment|desc.Compute)
	if out.Role == plan.Storage {
		return cmp.Or(blank, fmt.Sprintf("%v: the shader stores one value everywhere, or stores nothing.", stage.At))
	}
	if stage.At == (desc.Position{}) { // the planner's own
		return cmp.Or(blank, "It copies a texture that looks the same everywhere.")
	}
	const colour = desc.Red | desc.Green | desc.Blue
	state := p.first().State.Colors[out.Location]
	if state.Masked&colour == colour {
		return fmt.Sprintf("The write mask of the pipeline %q leaves out red, green and blue.", p.name)
	}
	if cause := e.whyTransparent(s, p); cause != "" {
		return cause
	}
	t, clamps := e.shade(s, p, out.Use), strings.Contains(string(out.Resource.Format), "unorm")
	least, most := slices.Min(t.low[:3]), slices.Max(t.high[:3])
	switch {
	case t.count == 0:
	case clamps && out.high[0] == 1 && most > 1:
		return fmt.Sprintf("%v: the shader outputs colours up to %.4g, which the target clamps to 1. Colours run from 0 to 1, and not to 255.", stage.At, most)
	case clamps && most <= 0 && least < 0:
		return fmt.Sprintf("%v: the shader outputs colours down to %.4g, which the target clamps to 0. Does a normal or a light point the wrong way?", stage.At, least)
	case state.Blend != desc.Blend{} && (!t.isFlat() || most > 0 && isZero(out.high[:3])):
		return fmt.Sprintf("The blend of the pipeline %q loses what the shader outputs, as it does when it multiplies by a black target or by a constant of zero.", p.name)
	case t.count < out.count && blank == "":
		return fmt.Sprintf("%v: the pipeline %q draws in the colour that its target already has. Is a light or a colour zero?", stage.At, p.name)
	}
	return cmp.Or(blank, fmt.Sprintf("%v: the shader outputs that colour for every pixel. Check its texture coordinates, and that no one primitive covers the view.", stage.At))
}

// switchedOff names the passes that the program has switched off.
func (e *examiner) switchedOff() (names []string) {
	for _, p := range e.in.Passes {
		if p.Off && !p.StandsIn {
			names = append(names, p.Name)
		}
	}
	return names
}

func (e *examiner) whySwitchedOff() string {
	names := e.switchedOff()
	if names == nil {
		return ""
	}
	return fmt.Sprintf("These passes are switched off: %q. To let a picture go by such a pass, give it a PassThrough.", names)
}

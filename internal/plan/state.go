package plan

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// The values of each enumeration in render state. The first is the one that settle gives.
var (
	Topologies = []desc.Topology{desc.TriangleList, desc.TriangleStrip, desc.LineList, desc.LineStrip, desc.PointList}
	Culls      = []desc.Cull{desc.CullNone, desc.CullFront, desc.CullBack}
	Windings   = []desc.Winding{desc.CounterClockwise, desc.Clockwise}
	writes     = []desc.DepthWrite{desc.DepthWriteOn, desc.DepthWriteOff}
	Compares   = []desc.Compare{
		desc.Always, desc.Never, desc.Less, desc.Equal, desc.LessEqual, desc.Greater, desc.NotEqual, desc.GreaterEqual,
	}
	StencilOps = []desc.StencilOp{
		desc.StencilKeep, desc.StencilZero, desc.StencilReplace, desc.StencilInvert,
		desc.StencilIncrementClamp, desc.StencilDecrementClamp, desc.StencilIncrementWrap, desc.StencilDecrementWrap,
	}
	BlendOps     = []desc.BlendOp{desc.Add, desc.Subtract, desc.ReverseSubtract, desc.Min, desc.Max}
	BlendFactors = []desc.BlendFactor{
		desc.Zero, desc.One, desc.Src, desc.OneMinusSrc, desc.SrcAlpha, desc.OneMinusSrcAlpha, desc.Dst, desc.OneMinusDst,
		desc.DstAlpha, desc.OneMinusDstAlpha, desc.SrcAlphaSaturated, desc.Constant, desc.OneMinusConstant,
		desc.Src1, desc.OneMinusSrc1, desc.Src1Alpha, desc.OneMinusSrc1Alpha,
	}
)

// settle gives an empty value the first of its choices, and refuses one that is not among them.
func settle[S ~string](s site, what string, value *S, choices []S) {
	*value = cmp.Or(*value, choices[0])
	if !slices.Contains(choices, *value) {
		s.fail("%q is no %s%s", *value, what, cmp.Or(didYouMean(*value, choices), fmt.Sprintf(": use one of %q", choices)))
	}
}

// Builtin returns the program for a pipeline of the runtime's own, which draws to one target in the default state.
func Builtin(pipeline desc.Pipeline, target desc.Format) Program {
	p := Program{Pipeline: pipeline, Attachments: driver.Attachments{Colors: []desc.Format{target}, Samples: 1}}
	site{}.deriveState(&p, nil)
	return p
}

// deriveState fills in the defaults of a render pipeline's state, and checks it against the pass's depth target, which may be nil.
func (s site) deriveState(p *Program, target *Resource) {
	state := &p.State
	settle(s, "topology", &state.Topology, Topologies)
	settle(s, "cull mode", &state.Cull, Culls)
	settle(s, "winding", &state.Front, Windings)
	if state.DepthClamp {
		s.need("depth-clip-control", "the depth clamp of %q", p.Name)
	}
	if p.FullScreen() {
		s.checkTriangle(p)
	}
	s.checkBias(p)
	// A target that was refused may have been meant to have either aspect.
	info, refused := format.Of(p.Depth), target != nil && p.Depth == ""
	if refused || info != nil && info.Depth {
		s.deriveDepth(p)
	} else {
		s.withoutDepth(p, target)
	}
	s.deriveStencil(p, refused || info != nil && info.Stencil)
}

// checkComputeState refuses render state on a compute pipeline.
func (s site) checkComputeState(p *desc.Pipeline) {
	state := reflect.ValueOf(&p.State).Elem()
	for i := range state.NumField() {
		if field := state.Field(i); field.Kind() != reflect.Map && !field.IsZero() { // the maps are its overrides and features
			s.fail("%q is a compute pipeline, so the render state %s has no effect: leave that option out", p.Name, state.Type().Field(i).Name)
			return
		}
	}
}

// checkTriangle refuses a state in which the full-screen triangle covers nothing.
func (s site) checkTriangle(p *Program) {
	switch state := &p.State; {
	case state.Topology == desc.PointList || state.Topology == desc.LineList || state.Topology == desc.LineStrip:
		s.fail("%q is full-screen, so as a %s it draws nothing: leave its topology out", p.Name, state.Topology)
	case state.Cull == desc.CullBack && state.Front == desc.Clockwise, state.Cull == desc.CullFront && state.Front == desc.CounterClockwise:
		s.fail("%q is full-screen, and culls its one triangle, which is counter-clockwise: give it no culling", p.Name)
	}
}

func (s site) deriveStencil(p *Program, hasStencil bool) {
	state := &p.State
	if state.Stencil != (desc.Stencil{}) && !hasStencil {
		s.fail("%q uses the stencil, but the pass has no target with one, such as depth24plus-stencil8", p.Name)
	}
	state.Stencil.Back = cmp.Or(state.Stencil.Back, state.Stencil.Front)
	for _, face := range []*desc.StencilFace{&state.Stencil.Front, &state.Stencil.Back} {
		settle(s, "comparison", &face.Test, Compares)
		for _, op := range []*desc.StencilOp{&face.Fail, &face.DepthFail, &face.Pass} {
			settle(s, "stencil operation", op, StencilOps)
		}
	}
}

func (s site) checkBias(p *Program) {
	switch bias := p.State.DepthBias; {
	case bias == desc.DepthBias{}:
	case !strings.HasPrefix(string(p.State.Topology), "triangle"):
		s.fail("%q has a depth bias, which only triangles can have", p.Name)
	case !holds(desc.F32, float64(bias.Slope)) || !holds(desc.F32, float64(bias.Clamp)):
		s.fail("the depth bias of %q has the slope %v and the clamp %v: both must be finite", p.Name, bias.Slope, bias.Clamp)
	}
}

// withoutDepth refuses what would have no effect in a pass that has no depth.
func (s site) withoutDepth(p *Program, target *Resource) {
	state, lack := &p.State, "the pass has no depth target: give it one"
	if target != nil {
		lack = fmt.Sprintf("%q is %s, which has no depth: use a format such as depth24plus-stencil8", target.Name, target.Format)
	}
	switch {
	case p.Fragment != nil && p.Fragment.WritesDepth:
		s.fail("%q writes depth, but %s", p.Name, lack)
	case cmp.Or(state.DepthTest, desc.Always) != desc.Always:
		s.fail("%q has the depth test %s, but %s, or give the pipeline the test always", p.Name, state.DepthTest, lack)
	case cmp.Or(state.DepthWrite, desc.DepthWriteOff) != desc.DepthWriteOff:
		s.fail("%q writes depth, but %s, or turn the pipeline's depth writes off", p.Name, lack)
	case state.DepthBias != desc.DepthBias{}:
		s.fail("%q has a depth bias, but %s, or give the pipeline a bias of zero", p.Name, lack)
	case p.Fragment == nil && target == nil && len(p.Colors) > 0:
		s.fail("%q has no fragment stage, so it can only write depth, but %s", p.Name, lack)
	}
	state.DepthTest, state.DepthWrite, state.DepthBias = desc.Always, desc.DepthWriteOff, desc.DepthBias{}
}

func (s site) deriveDepth(p *Program) {
	state := &p.State
	outputsDepth := p.Fragment != nil && p.Fragment.WritesDepth
	if !p.FullScreen() {
		state.DepthTest = cmp.Or(state.DepthTest, desc.Less)
	}
	if state.DepthTest == desc.Equal || p.FullScreen() && !outputsDepth {
		state.DepthWrite = cmp.Or(state.DepthWrite, desc.DepthWriteOff)
	}
	settle(s, "comparison", &state.DepthTest, Compares)
	settle(s, "depth write mode", &state.DepthWrite, writes)
}

func (s site) checkBlend(p *Program, out desc.Varying, target *Resource) {
	blend := &p.State.Colors[out.Location].Blend
	if *blend == (desc.Blend{}) {
		return
	}
	if device := s.Device; device != nil && slices.Contains(device.Unblendable, target.Format) {
		s.fail("this device cannot blend %q, which is %s: use a format such as rgba16float", target.Name, target.Format)
	} else if feature := format.Of(target.Format).Blend; !s.takes(feature) {
		advice := "blend only its other targets"
		if len(p.outputs()) == 1 {
			advice = "leave the blend out"
		}
		if other := format.Nearest(target.Format, func(i *format.Info) desc.Feature { return i.Blend }); other != "" {
			advice = "use a format such as " + string(other) + ", or " + advice
		}
		s.advise("%s", advice).lacks(feature, "blending into %q, which is %s,", target.Name, target.Format)
	}
	for _, term := range []*desc.BlendTerm{&blend.Color, &blend.Alpha} {
		settle(s, "blend operation", &term.Op, BlendOps)
		term.Src = cmp.Or(term.Src, desc.One)
		if term.Op == desc.Min || term.Op == desc.Max {
			term.Dst = cmp.Or(term.Dst, desc.One)
			if term.Src != desc.One || term.Dst != desc.One {
				s.fail("%q blends by %s, which takes no factors", p.Name, term.Op)
			}
		}
		for _, factor := range []*desc.BlendFactor{&term.Src, &term.Dst} {
			settle(s, "blend factor", factor, BlendFactors)
			switch name := string(*factor); {
			case strings.Contains(name, "src1") && !p.Fragment.DualSource:
				s.fail("%q blends by %s, which takes an output with @blend_src(1)", p.Name, name)
				return
			case term == &blend.Color && strings.Contains(name, "src") && strings.Contains(name, "alpha") && out.Components < 4:
				s.fail("%q blends by %s, but the output %q is %s and has no alpha: make it a vec4", p.Name, name, out.Name, typeName(out))
				return
			}
		}
	}
}

// tests reports whether the depth or the stencil can reject a fragment.
func (p *Program) tests() bool {
	return p.State.DepthTest != desc.Always || p.TestsStencil()
}

// TestsStencil reports whether the stencil can reject a fragment.
func (p *Program) TestsStencil() bool {
	return p.State.Stencil.Front.Test != desc.Always || p.State.Stencil.Back.Test != desc.Always
}

func (p *Program) writesStencil() bool {
	keeps := func(f desc.StencilFace) bool {
		return f.Fail == desc.StencilKeep && f.DepthFail == desc.StencilKeep && f.Pass == desc.StencilKeep
	}
	stencil := &p.State.Stencil
	return stencil.NoWrite != 0xff && (!keeps(stencil.Front) || !keeps(stencil.Back))
}

// UsesStencil reports whether a render pipeline tests or writes the stencil.
func (p *Program) UsesStencil() bool {
	return p.writesStencil() || p.TestsStencil()
}

// UsesBlendConstant reports whether a pipeline blends by the constant.
func (p *Program) UsesBlendConstant() bool { return BlendsByConstant(&p.State) }

// BlendsByConstant reports whether a state blends by the constant.
func BlendsByConstant(s *desc.State) bool { return blendsBy(s, desc.Constant, desc.OneMinusConstant) }

func blendsBy(s *desc.State, factors ...desc.BlendFactor) bool {
	for i := range s.Colors {
		blend := &s.Colors[i].Blend
		for _, term := range [...]*desc.BlendTerm{&blend.Color, &blend.Alpha} {
			if slices.Contains(factors, term.Src) || slices.Contains(factors, term.Dst) {
				return true
			}
		}
	}
	return false
}

package plan

import (
	"cmp"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// BuiltinPath is the path of the modules that are not the user's.
const BuiltinPath = "built-in shader"

var showModule = &desc.Module{Path: BuiltinPath, Source: `
@group(0) @binding(0) var picture: texture_2d<f32>;

fn nearest(uv: vec2f) -> vec4f {
	return textureLoad(picture, vec2u(uv * vec2f(textureDimensions(picture))), 0);
}

@fragment
fn show(@location(0) uv: vec2f) -> @location(0) vec4f {
	return nearest(uv);
}

@fragment
fn encode(@location(0) uv: vec2f) -> @location(0) vec4f {
	let c = nearest(uv);
	return vec4f(select(1.055 * pow(c.rgb, vec3f(1 / 2.4)) - 0.055, 12.92 * c.rgb, c.rgb <= vec3f(0.0031308)), c.a);
}`}

var showGroups = []*desc.GroupLayout{{
	Name:     "the copy",
	Bindings: []desc.Binding{{Name: "from", Type: "texture", Visibility: desc.Fragment, Dimension: desc.D2, Sample: "unfilterable-float"}},
}}

func showStage(entry string) *desc.Stage {
	return &desc.Stage{
		Module:  showModule,
		Entry:   entry,
		Groups:  showGroups,
		Inputs:  []desc.Varying{{Name: "uv", Scalar: desc.F32, Components: 2}},
		Outputs: []desc.Varying{{Name: "color", Scalar: desc.F32, Components: 4}},
	}
}

// Show is the full-screen pipeline that a copy to the screen becomes, since a surface need allow only drawing.
var Show = &desc.Pipeline{Name: "copy", Groups: showGroups, Fragment: showStage("show")}

// encodeStage stands in for Show's where loading a texel undoes an sRGB encoding that the screen would not redo.
var encodeStage = showStage("encode")

// CopyPass returns the pass that copies one view to another. To the screen or from it, it draws Show.
func CopyPass(name string, to, from View) Pass {
	if to.isSet() && (to.Resource.Life == Screen || from.isSet() && from.Resource.Life == Screen && takesDraw(to, from)) {
		return showPass(name, to, from)
	}
	return Pass{Name: name, Kind: Copy, From: from, To: to}
}

// showPass returns a pass that draws the nearest texel of one view in each pixel of another.
func showPass(name string, to, from View) Pass {
	if from.Mips == 0 || from.Mips > 1 { // it shows only the first
		from.Mips = 1
	}
	return Pass{Name: name, Kind: Render, Colors: []View{to}, Pipelines: []Pipeline{{Pipeline: Show, Bound: [][]Bound{{{View: from}}}}}}
}

// checkShown checks the source of a copy to the screen, and reports whether it is fit to be bound.
func (s site) checkShown(p *Program, from View) bool {
	rule, to := "what is copied to the screen", s.Passes[s.pass].Colors[0]
	if s.Passes[s.pass].StandsIn {
		rule = "what is passed through to another size or format"
	}
	rule += " must be one 2d layer of floats or depths"
	r := from.Resource
	if r == nil {
		s.fail("%s is not set", roleNames[From])
		return false
	}
	switch s, info := s.on(r), format.Of(r.Format); {
	case r.Buffer:
		s.fail("%s, but %q is a buffer", rule, r.Name)
	case info == nil: // its declaration is refused
		return true
	case from.Plane == Samples:
		s.fail("%s, not the samples of %q", rule, r.Name)
	case from.Stencil || info.Sample == desc.Sint || info.Sample == desc.Uint:
		s.fail("%s, but %q gives integers: show it with a shader", rule, r.Name)
	case r.Dimension == desc.D1 || r.Dimension == desc.D3:
		s.fail("%s, but %q is %s: show it with a shader", rule, r.Name, r.Dimension)
	case cmp.Or(from.Dimension, r.Dimension, desc.D2) != desc.D2:
		s.fail("%s: pick a layer of %q", rule, r.Name)
	default:
		if to.Resource.Life == Screen && format.IsSRGB(from.Format()) && !format.IsSRGB(p.Colors[0]) {
			p.Fragment = encodeStage
		}
		return true
	}
	return false
}

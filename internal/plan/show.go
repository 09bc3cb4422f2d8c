package plan

import "github.com/wgslgen/wgslgen/runtime/desc"

// BuiltinPath is the path of the modules that are not the user's.
const BuiltinPath = "built-in shader"

const showSource = `
@group(0) @binding(0) var picture: texture_2d<f32>;

@fragment
fn show(@location(0) uv: vec2f) -> @location(0) vec4f {
	return textureLoad(picture, vec2u(uv * vec2f(textureDimensions(picture))), 0);
}`

var showGroups = []*desc.GroupLayout{{
	Name:     "the copy",
	Bindings: []desc.Binding{{Name: "from", Type: "texture", Visibility: desc.Fragment, Dimension: desc.D2, Sample: "unfilterable-float"}},
}}

// Show is the full-screen pipeline that a copy to the screen becomes, since a surface need allow only drawing.
var Show = &desc.Pipeline{Name: "copy", Groups: showGroups, Fragment: &desc.Stage{
	Module:  &desc.Module{Path: BuiltinPath, Source: showSource},
	Entry:   "show",
	Groups:  showGroups,
	Inputs:  []desc.Varying{{Name: "uv", Scalar: desc.F32, Components: 2}},
	Outputs: []desc.Varying{{Name: "color", Scalar: desc.F32, Components: 4}},
}}

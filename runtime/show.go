package runtime

import (
	"errors"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A copy to the screen is a full-screen pass, since a surface need allow nothing else.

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

var showPipeline = &desc.Pipeline{Name: "copy", Groups: showGroups, Fragment: &desc.Stage{
	Module:  &desc.Module{Path: builtinPath, Source: showSource},
	Entry:   "show",
	Groups:  showGroups,
	Inputs:  []desc.Varying{{Name: "uv", Scalar: desc.F32, Components: 2}},
	Outputs: []desc.Varying{{Name: "color", Scalar: desc.F32, Components: 4}},
}}

// showing is both the targets and the group of a copy to the screen.
type showing struct{ screen, picture Resource }

func (s showing) Attachments() ([]Resource, Texture2D[Depth]) {
	return []Resource{s.screen}, Texture2D[Depth]{}
}

func (s showing) Bindings() (*desc.GroupLayout, []Resource) {
	return showGroups[0], []Resource{s.picture}
}

func addShow(g *Graph, name string, screen, from Resource) *Pass {
	s := showing{screen, from}
	pass := NewPass(g, name, s).Pass
	if _, ok := from.(Texture2D[Float]); !ok || bindingOf(from).object == nil {
		pass.refuse(errors.New("what is copied to the screen must be a Texture2D[Float] that is set"))
		return pass
	}
	NewPipeline(pass, showPipeline, []Group{s})
	return pass
}

package reload

import (
	"errors"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

const original = `
const GAIN = 2.0;
const LIGHTS = 2;
override strength = 1.0;
override side = 8;
override idle = 1.0;
struct Light { power: f32, range: f32, angle: f32, fade: f32 }
struct Tint { color: vec4f, lights: array<Light, LIGHTS> }
//wgslgen:dynamic
@group(0) @binding(0) var<uniform> tint: Tint;
@group(0) @binding(1) var<uniform> spare: vec4f;
@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var other: texture_2d<f32>;
@group(1) @binding(2) var smoothly: sampler;
struct Corner { @location(0) at: vec2f }
struct Between { @builtin(position) position: vec4f, @location(0) uv: vec2f }
@vertex fn vs(corner: Corner) -> Between {
	var out: Between;
	out.position = vec4f(corner.at, 0, 1);
	return out;
}
// The colour.
@fragment fn fs(in: Between) -> @location(0) vec4f {
	return tint.color * GAIN * strength + textureSample(picture, smoothly, in.uv) + textureLoad(other, vec2u(), 0);
}
@compute @workgroup_size(side, 2) fn cs() {}

//wgslgen:pipeline glass vertex=vs fragment=fs blend=alpha
`

func TestWhichEditsNeedARestart(t *testing.T) {
	for _, edit := range []struct{ old, new, refusal string }{
		{"// The colour.", "\n\n// Another comment.", ""},
		{"return tint", "let x = 1; return 0.5 * tint", ""},
		{"return tint", "if in.uv.x > 1 { discard; } return tint", ""},
		{"tint.color * GAIN * strength + ", "", ""},
		{"GAIN = 2.0", "GAIN = 3", ""},
		{"strength = 1.0", "strength = 2.0", ""},
		{"const GAIN", "struct Ray { to: vec3f }\nfn helper() {}\nconst MORE = 1;\nvar<private> seed: u32;\nconst GAIN", ""},
		{"uv: vec2f }", "uv: vec2f, @location(1) glow: f32 }", ""},
		{"fs(in: Between", "fs(in: Between, @builtin(front_facing) front: bool", ""},

		{"color: vec4f", "@size(32) color: vec4f", "a.wgsl:10: `tint` has another type or layout"},
		{"power: f32, range: f32", "range: f32, power: f32", "`tint` has another type or layout"},
		{"fade: f32", "fade: u32", "`tint` has another type or layout"},
		{"LIGHTS = 2", "LIGHTS = 3", "`tint` has another type or layout"},
		{"var<uniform> spare", "var<storage> spare", "`spare` has another type or layout"},
		{"@binding(0) var<uniform>", "@binding(2) var<uniform>", "`tint` has another group or binding number"},
		{"struct Corner", "@group(2) @binding(0) var more: sampler;\nstruct Corner", "a.wgsl:15: `more` is a new binding"},
		{"@group(0) @binding(1) var<uniform> spare: vec4f;", "", "`spare` is gone"},
		{"//wgslgen:dynamic", "", "`tint` has other directives"},
		{"return tint", "return spare + tint", "`fs` now uses the binding `spare`"},
		{"corner.at, 0", "corner.at, tint.color.x", "`vs` now uses the binding `tint`"},
		{"textureLoad(other, vec2u(), 0)", "textureSample(other, smoothly, in.uv)", "`fs` now samples `other` with `smoothly`"},
		{"* strength", "* idle", "`fs` now uses the override `idle`"},
		{"strength = 1.0", "strength: f32", "`strength` has another type"},
		{"override idle = 1.0;", "", "`idle` is gone"},
		{"at: vec2f", "at: vec2f, @location(1) more: f32", "`vs` has other inputs"},
		{"corner: Corner", "corner: Corner, @builtin(instance_index) n: u32", "`vs` has other inputs"},
		{"struct Corner", "//wgslgen:instance\nstruct Corner", "`vs` has other inputs"},
		{"-> @location(0)", "-> @location(1)", "`fs` has other outputs"},
		{"side, 2", "side, 4", "`cs` has another workgroup size"},
		{"side = 8", "side = 4", "`cs` has another workgroup size"},
		{"fn cs", "fn renamed", "`cs` is gone"},
		{"blend=alpha", "blend=add", "directive has changed"},
	} {
		if !strings.Contains(original, edit.old) {
			t.Fatalf("the shader has no %q", edit.old)
		}
		_, err := checkEdit(&desc.Module{Path: "a.wgsl", Source: original}, &desc.Module{Path: "a.wgsl", Source: strings.Replace(original, edit.old, edit.new, 1)})
		refused := errors.Is(err, ErrRestart) && edit.refusal != "" && strings.Contains(err.Error(), edit.refusal)
		if !refused && (err != nil || edit.refusal != "") {
			t.Errorf("%q for %q: %v, want %q", edit.new, edit.old, err, edit.refusal)
		}
	}
}

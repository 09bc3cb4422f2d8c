package lower

import (
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

func TestRows(t *testing.T) {
	const source = `@group(0) @binding(0) var<uniform> tint: vec3f;
@vertex fn vs(@builtin(instance_index) i: u32) -> @builtin(position) vec4f { return vec4f(tint, f32(i)); }
@fragment fn fs() -> @location(0) vec4f { return tint.xyzz; }`
	const want = `diagnostic(off, derivative_uniformity); @group(0) @binding(0) var<storage> tint: array<Padded_>;
@vertex fn vs(@builtin(instance_index) instance_: u32) -> WithRow_ {
	row_ = select(0u, instance_ - 0x7f000000u, instance_ - 0x7f000000u < 0x1000000u);
	let i = select(instance_, 0u, instance_ - 0x7f000000u < 0x1000000u);
	return with_row_( vec4f(tint[row_].value, f32(i))); }
@fragment fn fs(@location(13) @interpolate(flat, either) instance_: u32) -> @location(0) vec4f { row_ = instance_; return tint[row_].value.xyzz; }
var<private> row_: u32;
struct Padded_ { @size(16) value: vec3f }
struct WithRow_ { @builtin(position) position: vec4f, @location(13) @interpolate(flat, either) row_: u32 }
fn with_row_(result: vec4f) -> WithRow_ { return WithRow_(result, row_); }`
	result, err := Source(source, "tint")
	if err != nil {
		t.Fatal(err)
	}
	got, err := (&desc.Module{Source: result.Source}).Edited(result.Forms.Rows, result.Forms.RowsInFragments)
	if err != nil || strings.Join(strings.Fields(got), " ") != strings.Join(strings.Fields(want), " ") {
		t.Errorf("got:\n%s%v\nwant:\n%s", got, err, want)
	}
}

func TestWhichModulesHaveRows(t *testing.T) {
	const (
		value  = "@group(0) @binding(0) var<uniform> handle: vec4f;" // a name that lowering changes
		vertex = "@vertex fn vs() -> @builtin(position) vec4f { return handle; }"
		sample = "@group(0) @binding(1) var t: texture_2d<f32>; @group(0) @binding(2) var s: sampler; " +
			"@fragment fn fs() -> @location(0) vec4f { if handle.x > 0 { return textureSample(t, s, vec2f()); } return vec4f(); }"
		both = desc.Rows | desc.RowsInFragments
	)
	for source, want := range map[string]desc.Forms{
		value + vertex:          both,
		value + vertex + sample: both,
		value + sample:          desc.Rows,
		"diagnostic(warning, derivative_uniformity);" + value + sample:                                                         desc.Rows,
		"diagnostic(error, derivative_uniformity);" + value + sample:                                                           0,
		value + "@vertex fn vs() -> @builtin(position) vec4f { let select = handle; let u32 = select; return u32; }":           both,
		value + "@vertex fn vs() -> @builtin(position) vec4f { return vec4f(vec4i(handle) % vec4i(handle.yxzw)); }":            both,
		value + "struct O { @builtin(position) p: vec4f, @location(13) q: f32 } @vertex fn vs() -> O { return O(handle, 1); }": desc.Rows,
		value + vertex + "@compute @workgroup_size(1) fn cs() { if handle.x > 0 { workgroupBarrier(); } }":                     0,
		value + "@compute @workgroup_size(1) fn cs() { _ = handle; }":                                                          0,
		"enable subgroups;" + value + "@fragment fn fs() -> @location(0) vec4f { return subgroupBroadcastFirst(handle); }":     0,
	} {
		result, err := Source(source, "handle")
		if err != nil || result.Forms.Offered()&both != want {
			t.Errorf("%s\nhas the forms %b, want %b: %v", source, result.Forms.Offered(), want, err)
		}
	}
}

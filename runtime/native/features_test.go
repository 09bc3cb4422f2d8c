//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/driver/drivertest"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// featureUses has, for each feature that shows in WGSL, a module that needs it, as lowered for this driver.
var featureUses = map[desc.Feature]string{
	"readonly_and_readwrite_storage_textures": `
		@group(0) @binding(0) var a: texture_storage_2d<r32uint, read_write>;
		@group(0) @binding(1) var b: texture_storage_2d<r32uint, read>;
		@compute @workgroup_size(1) fn f() { textureStore(a, vec2(0), textureLoad(b, vec2(0))); textureBarrier(); }`,
	"packed_4x8_integer_dot_product":  `fn f(a: u32) -> u32 { return dot4U8Packed(a, pack4xU8Clamp(unpack4xU8(a))); }`,
	"unrestricted_pointer_parameters": `fn f(p: ptr<storage, u32, read>) -> u32 { return *p; }`,
	"pointer_composite_access":        `fn f(p: ptr<function, vec2f>) -> f32 { return p.x + p[1]; }`,
	"uniform_buffer_standard_layout":  `@group(0) @binding(0) var<uniform> a: array<f32, 4>;`,
	"subgroup_id":                     `@compute @workgroup_size(1) fn f(@builtin(subgroup_id) i: u32, @builtin(num_subgroups) n: u32) {}`,
	"subgroup_uniformity":             `@compute @workgroup_size(64) fn f(@builtin(local_invocation_index) i: u32) { if subgroupMin(i) == 0 { _ = subgroupAdd(i); } }`,
	"texture_and_sampler_let":         `requires texture_and_sampler_let; @group(0) @binding(0) var s: sampler; fn f() { let t = s; }`,
	"texture_formats_tier1":           `@group(0) @binding(0) var a: texture_storage_2d<rg11b10ufloat, write>; alias B = texture_storage_2d<rgb10a2uint, read>;`,
	"linear_indexing":                 `@compute @workgroup_size(1) fn f(@builtin(workgroup_index) i: u32) {}`,
	"immediate_address_space":         `var<immediate> a: u32;`,
	"fragment_depth":                  `@fragment fn f() -> @builtin(frag_depth, less) f32 { return 0; }`,
	"buffer_view":                     `@group(0) @binding(0) var<storage> a: buffer;`,
	"swizzle_assignment":              `fn f() { var v: vec3f; v.xy = vec2f(); }`,

	"shader-f16":      `enable f16; fn f(a: f16) -> f16 { return a * 2h; }`,
	"subgroups":       `@compute @workgroup_size(1) fn f(@builtin(subgroup_size) n: u32) { _ = subgroupAdd(n) + quadSwapX(n); }`,
	"primitive-index": `@fragment fn f(@builtin(primitive_index) i: u32) {}`,
	"clip-distances": `enable clip_distances;
		struct Out { @builtin(position) at: vec4f, @builtin(clip_distances) d: array<f32, 1> }
		@vertex fn f() -> Out { return Out(); }`,
	"dual-source-blending": `enable dual_source_blending;
		struct Out { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f }
		@fragment fn f() -> Out { return Out(); }`,
}

func TestFeaturesAreThoseThatWork(t *testing.T) {
	d := open(t)
	info := d.Info()
	for feature, source := range featureUses {
		if _, err := d.CreateShader(t.Context(), "", source); info.Has(feature) != (err == nil) {
			t.Errorf("%s: listed is %t, and the error is %v", feature, info.Has(feature), err)
		}
	}
	for _, feature := range languageFeatures {
		if featureUses[feature] == "" {
			t.Errorf("%s is not tried", feature)
		}
	}
}

func TestSubgroups(t *testing.T) {
	d := open(t)
	if !d.info.Has("subgroups") {
		t.Skip("the GPU has no subgroups")
	}
	r := drivertest.NewRig(t, d)
	out := r.Buffer(driver.BufferStorage, make([]byte, 4))
	layout := r.Keep(driver.KindGroupLayout)(d.CreateGroupLayout(&desc.GroupLayout{Bindings: []desc.Binding{{Type: desc.Storage, Visibility: desc.Compute}}}))
	group := r.Keep(driver.KindGroup)(d.CreateGroup(driver.Group{Layout: layout, Entries: []driver.GroupEntry{{Kind: driver.KindBuffer, Handle: out, Size: 4}}}))
	pipeline := r.Keep(driver.KindComputePipeline)(d.CreateComputePipeline(t.Context(), &driver.ComputePipeline{
		Layout: r.Layout(drivertest.Group{Layout: layout}), Compute: driver.Stage{Entry: "main", Shader: r.Shader(`
			@group(0) @binding(0) var<storage, read_write> out: atomic<u32>;
			@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
				let sum = subgroupAdd(i);
				if subgroupMin(i) == i { atomicAdd(&out, sum); }
			}`)},
	}))
	r.Must(d.Submit(&driver.List{Passes: []driver.Pass{{}}, Commands: []driver.Command{
		{Op: driver.BeginComputePass}, {Op: driver.SetPipeline, Handle: pipeline}, {Op: driver.SetGroup, Handle: group},
		drivertest.Do(driver.Dispatch, 0, 1, 1, 1), {Op: driver.EndPass},
	}}))
	if got := r.Read(out, 4); !slices.Equal(got, drivertest.Bytes[uint32](63*64/2)) {
		t.Errorf("the sum of 0 to 63 is %v", got)
	}
}

func TestShaderMessages(t *testing.T) {
	d := open(t)
	for _, test := range []struct {
		source       string
		line, column int
		words        string
	}{
		{"\n/* é𐍈 */\tconst a = b;", 2, 20, "no definition in scope for identifier: `b`"},
		{"\n\n@group(0) @binding(0) var<uniform> a: array<f32, 4>;", 3, 23, "stride"},
		{"fn f() {\n\tvar a = 1f;\n\t_ =\ta + vec2u();\n}", 3, 6, "Add"},
		{"@vertex\nfn f() {\n}", 0, 0, "position"},
		{"fn \xff() {}", 1, 4, "expected identifier"},
	} {
		_, err := d.CreateShader(t.Context(), "it's:1:1\n.wgsl", test.source)
		got, ok := errors.AsType[*driver.ShaderError](err)
		if !ok || got.Line != test.line || got.Column != test.column || !strings.Contains(got.Message, test.words) || strings.ContainsAny(got.Message, "\n│") {
			t.Errorf("%q: the error is %q", test.source, err)
		}
	}
}

// TestEveryEnumValue uses each value of the header, as the library aborts on one that it has not implemented.
func TestEveryEnumValue(t *testing.T) {
	d := open(t)
	r := drivertest.NewRig(t, d)
	values := func(e *wgpu.Enum) []string { return slices.Sorted(maps.Keys(e.Values)) }
	accepted := 0
	count := func(_ driver.Handle, err error) {
		if err == nil {
			accepted++
		}
	}
	for _, format := range values(wgpu.TextureFormat) {
		count(d.CreateTexture(driver.Texture{
			Format: desc.Format(format), Dimension: desc.D2, Width: 120, Height: 120, Layers: 1, Mips: 1, Samples: 1, Usage: driver.TextureSampled,
		}))
		p := r.Columns()
		p.Depth, p.State.DepthWrite = desc.Format(format), desc.DepthWriteOn
		count(d.CreateRenderPipeline(t.Context(), &p))
	}
	if accepted < 42+5 {
		t.Errorf("only %d formats were accepted", accepted)
	}
	for _, format := range values(wgpu.VertexFormat) {
		p := r.Columns()
		p.Buffers = []desc.VertexLayout{{Stride: 16, Attributes: []desc.Attribute{{Format: desc.VertexFormat(format)}}}}
		r.Pipeline(p)
	}
	for _, factor := range values(wgpu.BlendFactor) {
		p := r.Columns()
		p.State.Colors[0].Blend.Color.Src = desc.BlendFactor(factor)
		if _, err := d.CreateRenderPipeline(t.Context(), &p); err != nil && !strings.Contains(factor, "src1") {
			t.Errorf("%s: %v", factor, err)
		}
	}
}

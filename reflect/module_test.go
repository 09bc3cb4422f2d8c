package reflect_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wgslgen/wgslgen/reflect"
)

func mustParse(t *testing.T, source string) *reflect.Module {
	t.Helper()
	m, err := reflect.Parse("test.wgsl", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// expectLines compares a line for each item with those wanted.
func expectLines[T any](t *testing.T, items []T, line func(T) string, want ...string) {
	t.Helper()
	var got []string
	for _, item := range items {
		got = append(got, line(item))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestLayout(t *testing.T) {
	m := mustParse(t, `enable f16;
		struct Outer { h: vec3h, inner: Inner, @size(20) m: mat3x2h, tail: array<vec3f> }
		struct Inner { v: vec3f, s: f32, @align(32) a: atomic<u32> }
		@group(1) @binding(2) var<storage, read_write> outer: Outer;`)
	outer := m.Structs[0]
	expectLines(t, outer.Members, func(m *reflect.Member) string {
		return fmt.Sprint(m.Name, " ", m.Type, " ", m.Offset, m.Size, m.Align, m.Type.Stride)
	},
		"h vec3<f16> 0 6 8 0", "inner Inner 32 64 32 0", "m mat3x2<f16> 96 20 4 4", "tail array<vec3<f32>> 128 16 16 16")
	if outer.Members[1].Type.Struct != m.Structs[1] || m.Structs[1].Members[1].Offset != 12 {
		t.Errorf("Inner is %+v", outer.Members[1].Type.Struct)
	}
	b := m.Bindings[0]
	if b.Group != 1 || b.Binding != 2 || b.Space != reflect.Storage || b.Access != reflect.ReadWrite || b.MinSize != 160 || !b.Type.RuntimeSized() {
		t.Errorf("the binding is %+v", b)
	}
}

func TestTextureTypes(t *testing.T) {
	m := mustParse(t, `
		@group(0) @binding(0) var a: texture_cube_array<u32>;
		@group(0) @binding(1) var b: texture_depth_multisampled_2d;
		@group(0) @binding(2) var c: texture_storage_3d<rg32sint, read>;
		@group(0) @binding(3) var d: texture_external;`)
	expectLines(t, m.Bindings, func(b *reflect.Binding) string {
		return fmt.Sprintf("%s %s %s %t %s %s", b.Type.Kind, b.Type.Dimension, b.Type.Elem, b.Type.Multisampled, b.Type.Format, b.Type.Access)
	}, "texture cube-array u32 false  ", "depth-texture 2d f32 true  ", "storage-texture 3d i32 false rg32sint read", "external-texture 2d f32 false  ")
}

func TestVaryings(t *testing.T) {
	m := mustParse(t, `
		struct In { @location(3) uv: vec2f, @location(1) @interpolate(flat) id: u32 }
		@fragment fn fs(@invariant @builtin(position) p: vec4f, in: In, @location(0) @interpolate(linear, sample) w: f32) -> @location(2) vec4u {
			return vec4u();
		}`)
	e := m.EntryPoints[0]
	line := func(v *reflect.Varying) string {
		return fmt.Sprintf("%s %s %v %t", v.Name, v.Type, v.IO, v.Struct != nil)
	}
	expectLines(t, e.Inputs, line,
		"p vec4<f32> {position -1 -1   true} false", "uv vec2<f32> { 3 -1 perspective center false} true",
		"id u32 { 1 -1 flat first false} true", "w f32 { 0 -1 linear sample false} false")
	expectLines(t, e.Inputs, func(v *reflect.Varying) string { return v.Param.Name }, "p", "in", "in", "w")
	expectLines(t, e.Outputs, line, " vec4<u32> { 2 -1 perspective center false} false")
}

func TestStaticUse(t *testing.T) {
	m := mustParse(t, `
		override base = 2u;
		override width = base * 4;
		override length: u32;
		override seed = 0.5;
		override unused = true;
		alias Row = array<f32, length>;
		var<workgroup> row: Row;
		var<workgroup> cell: vec3f;
		var<workgroup> counts: array<u32, 5>;
		var<private> state = seed;
		var<immediate> push: u32;
		@group(0) @binding(0) var a: texture_2d<f32>;
		@group(0) @binding(1) var b: texture_2d<f32>;
		@group(0) @binding(2) var near: sampler;
		@group(0) @binding(3) var far: sampler;
		@group(0) @binding(4) var<uniform> index: u32;
		fn tap(t: texture_2d<f32>, s: sampler) -> vec4f { let same = t; return textureSampleLevel(same, s, vec2f(), 0); }
		fn tapA(s: sampler) -> vec4f { return tap(a, s); }
		fn drop() { if false { discard; } }
		@compute @workgroup_size(width, base + 1) fn cs() { row[counts[index]] = state + cell.x + tapA(far).x; }
		@fragment fn fs() { drop(); _ = tapA(near) + tap(b, far) + textureLoad(a, vec2(push), 0); }
		@fragment fn idle() { let a = 1; _ = a; }`)
	expectLines(t, m.EntryPoints, func(e *reflect.EntryPoint) string {
		var words []string
		for _, o := range e.Overrides {
			words = append(words, o.Name)
		}
		for _, b := range e.Bindings {
			words = append(words, b.Name)
		}
		for _, s := range e.Samplings {
			words = append(words, s.Texture.Name+"+"+s.Sampler.Name)
		}
		return fmt.Sprint(words, e.WorkgroupStorage, e.Discards, e.Immediate != nil)
	}, "[base width length seed a far index a+far] 48 false false", "[a b near far a+near b+far] 0 true true", "[] 0 false false")
	expectLines(t, m.EntryPoints[0].WorkgroupSize, func(e reflect.Extent) string {
		return fmt.Sprintf("%d %t %s", e.Value, e.Override == m.Overrides[1], e.Expr)
	}, "0 true width", "0 false base + 1", "1 false ")
}

// TestStaticUseOfMany goes past the size at which a function's uses are linked to and not copied.
func TestStaticUseOfMany(t *testing.T) {
	const n = 200
	var source strings.Builder
	for i := range n {
		fmt.Fprintf(&source, "@group(0) @binding(%d) var<uniform> w%[1]d: f32; fn g%[1]d() { _ = w%[1]d; g%d(); } @fragment fn e%[1]d() { g%[1]d(); }\n", i, i+1)
	}
	m := mustParse(t, source.String()+fmt.Sprintf("fn g%d() {}", n))
	for i, e := range m.EntryPoints {
		if len(e.Bindings) != n-i || e.Bindings[0] != m.Bindings[i] {
			t.Errorf("%s uses %d bindings, from %s on", e.Name, len(e.Bindings), e.Bindings[0].Name)
		}
	}
}

func TestComments(t *testing.T) {
	const source = `// A licence.

/// The sun,
///   which is far.
//wgslgen:name  Sol 
struct Sun {
  power: f32, // in watts
  /* A block
   * of two lines. */
  size: f32, //wgslgen:type float32
  plain: f32,
}
fn f() {} //wgslgen:stray`
	for _, lineBreak := range []string{"\n", "\r\n", "\r"} {
		m := mustParse(t, strings.ReplaceAll(source, "\n", lineBreak))
		decls := []reflect.Decl{m.Structs[0].Decl}
		for _, member := range m.Structs[0].Members {
			decls = append(decls, member.Decl)
		}
		expectLines(t, decls, func(d reflect.Decl) string { return fmt.Sprintf("%s %q %d", d.Pos, d.Doc, len(d.Directives)) },
			`test.wgsl:6:8 "The sun,\n  which is far." 1`, `test.wgsl:7:3 "in watts" 0`,
			`test.wgsl:10:3 "A block\nof two lines." 1`, `test.wgsl:11:3 "" 0`)
		expectLines(t, m.Directives, func(d *reflect.Directive) string { return fmt.Sprintf("%d %s(%s)", d.Pos.Line(), d.Name, d.Args) },
			"5 name(Sol)", "10 type(float32)", "13 stray()")
	}
}

func TestNearDirective(t *testing.T) {
	m := mustParse(t, "// wgslgen:dynamic\n///wgslgen:name X\n// wgslgen: a tool\n// //wgslgen:instance\n")
	expectLines(t, m.Warnings, func(d *reflect.Diagnostic) string { return d.Fix }, "//wgslgen:dynamic", "//wgslgen:name X")
}

func TestMinSizeOfViewedBuffer(t *testing.T) {
	m := mustParse(t, `
		@group(0) @binding(0) var<storage> open: buffer;
		@group(0) @binding(1) var<storage> fixed: buffer<128>;
		fn matrix(p: ptr<storage, buffer>) { _ = bufferView<mat4x4f>(p, 0); }
		fn f() { _ = bufferView<u32>(&open, 0); matrix(&open); matrix(&fixed); }`)
	expectLines(t, m.Bindings, func(b *reflect.Binding) string { return fmt.Sprint(b.MinSize) }, "64", "128")
}

func TestFeatures(t *testing.T) {
	const bind = "@group(0) @binding(0) "
	for source, want := range map[string]string{
		"enable f16;":                                                                        "shader-f16",
		"enable subgroup_size_control;":                                                      "subgroups subgroup-size-control",
		"requires linear_indexing;":                                                          "linear_indexing",
		bind + "var t: texture_storage_2d<rgba8unorm, write>;":                               "",
		bind + "var t: texture_storage_2d<bgra8unorm, write>;":                               "bgra8unorm-storage",
		bind + "var t: texture_storage_2d<r32float, read_write>;":                            "readonly_and_readwrite_storage_textures",
		bind + "var t: texture_storage_2d<rgba8unorm, read_write>;":                          "texture-formats-tier2 readonly_and_readwrite_storage_textures",
		bind + "var t: texture_storage_2d<r8unorm, write>;":                                  "texture-formats-tier1 texture_formats_tier1",
		bind + "var<uniform> u: array<vec4f, 4>;":                                            "",
		bind + "var<storage> u: array<f32, 4>;":                                              "",
		bind + "var<uniform> u: array<f32, 4>;":                                              "uniform_buffer_standard_layout",
		bind + "var<uniform> u: O; struct I { a: f32 } struct O { a: f32, i: I }":            "uniform_buffer_standard_layout",
		bind + "var<uniform> u: O; struct I { a: f32 } struct O { i: I, a: f32 }":            "uniform_buffer_standard_layout",
		bind + "var<uniform> u: O; struct I { a: f32 } struct O { i: I, a: vec4f }":          "",
		bind + "var s: sampler; fn f() { let same = s; }":                                    "texture_and_sampler_let",
		"var<immediate> i: u32;":                                                             "immediate_address_space",
		"fn f(p: ptr<function, vec2f>) { (*p).x = 1; }":                                      "",
		"fn f(p: ptr<function, vec2f>) { p.x = 1; }":                                         "pointer_composite_access",
		"fn f() { var v = vec3f(); v.xy = v.yx; }":                                           "swizzle_assignment",
		"fn f(p: ptr<workgroup, f32>) {}":                                                    "unrestricted_pointer_parameters",
		"fn f(p: ptr<function, f32>) { var a = 1.0; g(&a); } fn g(p: ptr<function, f32>) {}": "",
		"fn f() { var a = array(1.0); let p = &a[0]; g(p); } fn g(p: ptr<function, f32>) {}": "unrestricted_pointer_parameters",
		"const c = pack4xU8(vec4u());":                                                       "packed_4x8_integer_dot_product",
	} {
		m := mustParse(t, "\n"+source)
		var names []string
		for _, f := range append(m.DeviceFeatures, m.LanguageFeatures...) {
			names = append(names, f.Name)
			if f.Pos.Line() != 2 {
				t.Errorf("%s: %s is needed at %s", source, f.Name, f.Pos)
			}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s needs %q, want %q", source, got, want)
		}
	}
}

func TestValuesAsJSON(t *testing.T) {
	m := mustParse(t, `
		struct S { on: bool, v: vec2u }
		const big = 1 << 40;
		const tenth = 0.1f;
		const m = mat2x2(1, 2, 3, 4.5);
		const s = array(S(true, vec2(7)), S());
		@id(3) override scale = 2.5;
		override derived = scale * 2;
		override required: bool;`)
	text, err := json.Marshal(m)
	if err != nil {
		t.Fatal(err)
	}
	type item struct {
		Type           struct{ Name string }
		Value, Default json.RawMessage
		ID             int
		HasDefault     bool
	}
	var got struct{ Constants, Overrides []item }
	if err := json.Unmarshal(text, &got); err != nil {
		t.Fatal(err)
	}
	expectLines(t, got.Constants, func(c item) string { return c.Type.Name + " " + string(c.Value) },
		"abstract-int 1099511627776", "f32 0.1", "mat2x2<abstract-float> [[1,2],[3,4.5]]", "array<S, 2> [[true,[7,7]],null]")
	expectLines(t, got.Overrides, func(o item) string { return fmt.Sprintf("%s %d %t %s", o.Type.Name, o.ID, o.HasDefault, o.Default) },
		"f32 3 true 2.5", "f32 -1 true ", "bool -1 false ")
}

func TestJSONNamesStructs(t *testing.T) {
	source := "struct S0 { a: f32 }"
	for i := range 28 {
		source += fmt.Sprintf("struct S%d { a: S%d, b: S%[2]d }", i+1, i)
	}
	if text, err := json.Marshal(mustParse(t, source)); err != nil || len(text) > 50*len(source) {
		t.Errorf("%d bytes of WGSL give %d of JSON, %v", len(source), len(text), err)
	}
}

func ExampleParse() {
	m, err := reflect.Parse("light.wgsl", []byte(`struct Light { position: vec3f, range: f32, colour: vec3f }`))
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, member := range m.Structs[0].Members {
		fmt.Println(member.Offset, member.Name, member.Type)
	}
	// Output:
	// 0 position vec3<f32>
	// 12 range f32
	// 16 colour vec3<f32>
}

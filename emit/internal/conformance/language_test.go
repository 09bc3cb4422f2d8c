package conformance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/impl"
)

const mainHead = "@compute @workgroup_size(1) fn main() "

// expectOut checks what a shader leaves in out. Directives may come before the other declarations.
func expectOut(t *testing.T, dev *gpu.Device, source string, want []int32, more ...buffer) {
	t.Helper()
	if got, err := compute(t.Context(), dev, source+"\n"+prelude, len(want), more...); err != nil || !slices.Equal(got, want) {
		t.Errorf("%s\ngot %v, want %v; the error is %v", source, got, want, err)
	}
}

func needFeature(t *testing.T, dev *gpu.Device, feature desc.Feature) {
	t.Helper()
	if info := dev.Info(); !info.Has(feature) {
		t.Skip("the device lacks ", feature)
	}
}

func TestPointerParameters(t *testing.T) {
	dev := openDevice(t)
	// Every address space, through two calls.
	expectOut(t, dev, `
		struct Pair { a: i32, b: array<i32, 3> }
		var<private> own: array<Pair, 2>;
		var<workgroup> near: array<atomic<i32>, 2>;
		@group(0) @binding(2) var<uniform> given: array<vec4i, 2>;
		fn set_(p: ptr<private, i32>, x: i32) { *p = x; }
		fn fill(p: ptr<private, Pair>, i: i32) { set_(&p.b[i], 7); set_(&(*p).a, 8); }
		fn add(p: ptr<workgroup, atomic<i32>>) -> i32 { return atomicAdd(p, 5); }
		fn last(p: ptr<uniform, vec4i>) -> i32 { return p.w; }
		fn count(p: ptr<storage, array<i32>>) -> i32 { return i32(arrayLength(p)); }
		fn put(p: ptr<storage, i32, read_write>, x: i32) { *p = x; }
		`+mainHead+`{
			fill(&own[in[1]], in[2]);
			put(&out[0], own[1].b[2] * 10 + own[1].a + own[0].a);
			add(&near[1]);
			put(&out[1], add(&near[in[1]]) + add(&near[0]));
			put(&out[2], last(&given[in[1]]));
			put(&out[in[3]], count(&in));
		}`, []int32{78, 5, 7, 16}, buffer{Binding: 2, Before: bytesOf(counting[int32](8))})
	// A let keeps the indices and the variable that it was made from.
	expectOut(t, dev, `
		fn bump(p: ptr<function, i32>) { *p += 1; }
		`+mainHead+`{
			var grid: array<array<i32, 2>, 2>;
			var i = 1;
			let row = &grid[i];
			i = 0;
			for (let cell = &row[i]; *cell < 3; bump(cell)) {
				var grid = 5;
				let row = &grid;
				i = 1;
				bump(row);
				out[0] += grid;
			}
			bump(&row[i]);
			out[1] = grid[1][0] * 100 + grid[1][1] * 10 + grid[0][0];
		}`, []int32{18, 310})
}

func TestAliases(t *testing.T) {
	expectOut(t, openDevice(t), `
		alias Count = i32;
		alias Row = array<Count, 2>;
		fn bump(p: ptr<function, array<i32, 2>>) { p[1]++; }
		`+mainHead+`{
			var row: Row;
			var rows: array<Row, 1>;
			row = array(in[3], in[4]);
			bump(&row);
			rows = array(array(row[1], row[0]));
			bump(&rows[0]);
			out[0] = rows[0][0] * 10 + rows[0][1];
		}`, []int32{54})
}

func TestSwizzleAssignment(t *testing.T) {
	expectOut(t, openDevice(t), `
		var<private> all: array<vec4i, 2>;
		fn meddle() -> vec2i { all[1] += 100; return vec2(1, 2); }
		fn digits(v: vec4i) -> i32 { return dot(v, vec4(1000, 100, 10, 1)); }
		`+mainHead+`{
			var v = vec4(1, 2, 3, 4);
			v.wx = v.xw;         out[0] = digits(v);
			v.yzwx = v;          out[1] = digits(v);
			v.bgr.zx *= 2;       out[2] = digits(v);
			v.wz[in[1]] = 9;     out[3] = digits(v);
			let p = &v;
			for (p.zy.y = 0; v.y < 2; p.xy += vec2(3, 1)) {}
			out[4] = digits(v);
			all[in[1]].xz += meddle();
			out[5] = all[1].x + all[1].y + all[1].z;
		}`, []int32{4231, 1423, 2443, 2493, 8293, 103})
}

// TestCompactUniforms reads uniforms whose words are their own offsets.
func TestCompactUniforms(t *testing.T) {
	dev := openDevice(t)
	words := func(n int) buffer { return buffer{Binding: 2, Before: bytesOf(counting[int32](n))} }
	for n := 1; n <= 9; n++ { // each size of the last row, in a buffer with no room to spare
		expectOut(t, dev, fmt.Sprintf(`@group(0) @binding(2) var<uniform> u: array<i32, %d>;
			`+mainHead+`{ let all = u; for (var i = 0; i < %[1]d; i++) { out[i] = (u[i] + all[i]) / 2; } }`, n), counting[int32](n), words(n))
	}
	expectOut(t, dev, `
		struct Inner { a: u32, b: array<i32, 2> }
		struct Outer { first: i32, inner: array<Inner, 2>, pair: vec2i, v: vec3i }
		@group(0) @binding(2) var<uniform> u: Outer;
		fn second(p: ptr<uniform, Inner>) -> i32 { return p.b[1]; }
		`+mainHead+`{
			let p: ptr<uniform, Inner> = &u.inner[u.inner[0].a];
			let v = &u.v;
			out[0] = (*p).b[in[0]];
			out[1] = second(p);
			out[2] = u.pair.yx.x;
			out[3] = v[u.inner[0].b[0]];
			let whole = u;
			out[4] = whole.inner[1].b[1] * 100 + whole.v.x;
		}`, []int32{5, 6, 9, 14, 612}, words(16))
	expectOut(t, dev, `
		struct Lens { weights: array<f32, 2>, m: mat3x2f, n: mat2x3f }
		@group(0) @binding(2) var<uniform> u: Lens;
		`+mainHead+`{ out[0] = i32(u.weights[1]); out[1] = i32(u.m[in[2]].y); out[2] = i32((u.n * vec2(1, 10)).z); }`,
		[]int32{1, 7, 150}, buffer{Binding: 2, Before: bytesOf(counting[float32](16))})
}

func TestCompactUniformsOfHalves(t *testing.T) {
	dev := openDevice(t)
	needFeature(t, dev, "shader-f16")
	for _, n := range []int{3, 4, 8, 11} {
		var halves []byte
		for _, number := range counting[float32](n) {
			bits := float16.Fromfloat32(number).Bits()
			halves = append(halves, byte(bits), byte(bits>>8))
		}
		expectOut(t, dev, fmt.Sprintf(`enable f16; @group(0) @binding(2) var<uniform> u: array<f16, %d>;
			`+mainHead+`{ for (var i = 0; i < %[1]d; i++) { out[i] = i32(u[i]); } }`, n), counting[int32](n), buffer{Binding: 2, Before: halves})
	}
}

func TestBufferViews(t *testing.T) {
	expectOut(t, openDevice(t), `
		struct Head { scale: i32, rest: array<vec2i> }
		struct Mixed { a: f32, m: mat2x2f, list: array<i32, 2> }
		@group(0) @binding(2) var<storage, read_write> bytes: buffer;
		@group(0) @binding(3) var<uniform> fixed: buffer<20>;
		var<workgroup> near: buffer<64>;
		fn size(p: ptr<storage, buffer, read_write>) -> i32 { return i32(bufferLength(p)); }
		fn bump(p: ptr<storage, vec2i, read_write>) { p.y++; p.yx *= 10; }
		`+mainHead+`{
			out[0] = size(&bytes) + i32(bufferLength(&fixed));
			let head = bufferArrayView<Head>(&bytes, in[12], in[15] * 2); // 24 bytes from byte 8
			out[1] = head.scale * 10 + i32(arrayLength(&head.rest));
			bump(&head.rest[in[1]]);
			let all = bufferView<array<i32>>(&bytes, 4);
			out[2] = all[5] + all[6] + i32(arrayLength(all));
			out[3] = bufferView<array<i32, 2>>(&fixed, in[12])[1];
			for (*bufferView<Mixed>(&near, 8) = Mixed(1, mat2x2(2, 3, 4, 5), array(6, 7)); out[4] == 0;) {
				out[4] = i32(*bufferView<f32>(&near, 24)) * 10 + bufferView<vec2i>(&near, 32).y;
			}
		}`, []int32{84, 22, 155, 4, 47},
		buffer{Binding: 2, Before: bytesOf(counting[int32](16))}, buffer{Binding: 3, Before: bytesOf(counting[int32](5))})
}

func TestLinearIndexing(t *testing.T) {
	const across, down, deep = 2 * 3, 3 * 2, 2 * 2 // invocations
	d := dispatch{Workgroups: [3]int{3, 2, 2}, Constants: map[string]float64{"tall": 3},
		Buffers: []buffer{{Before: make([]byte, 4*across*down*deep)}}, Source: prelude + `
		override tall = 1;
		struct IDs { @builtin(global_invocation_id) at: vec3u, @builtin(workgroup_index) group: u32 }
		@compute @workgroup_size(2, tall, 2) fn main(ids: IDs, @builtin(global_invocation_index) i: u32) {
			out[i] = i32(ids.group * 1000 + dot(ids.at, vec3(1, 10, 100)));
		}`}
	var want []int32
	for i := range int32(across * down * deep) {
		x, y, z := i%across, i/across%down, i/across/down
		want = append(want, (x/2+y/3*3+z/2*6)*1000+x+10*y+100*z)
	}
	if got, err := d.run(t.Context(), openDevice(t)); err != nil || !slices.Equal(got[0], bytesOf(want)) {
		t.Errorf("got %v, want %v; the error is %v", got, bytesOf(want), err)
	}
}

func TestSubgroups(t *testing.T) {
	dev := openDevice(t)
	needFeature(t, dev, "subgroups")
	// Every subgroup has at least four invocations.
	expectOut(t, dev, `enable subgroups;
		@compute @workgroup_size(4) fn main(@builtin(subgroup_invocation_id) lane: u32) {
			let x = in[lane] * 10;
			let results = array(subgroupAdd(x), subgroupBroadcast(x, 2), subgroupShuffle(x, in[3]), quadBroadcast(x, 1i), subgroupShuffleDown(x, 1));
			if subgroupElect() {
				for (var i = 0; i < 5; i++) { out[i] = results[i]; }
			}
			if lane >= 2 {
				@diagnostic(off, subgroup_uniformity) if subgroupElect() { out[5] += x; }
			}
		}`, []int32{60, 20, 30, 10, 10, 20})
}

// TestSubgroupIDs has each invocation of a square workgroup take the place that its IDs say.
func TestSubgroupIDs(t *testing.T) {
	dev := openDevice(t)
	needFeature(t, dev, "subgroups")
	expectOut(t, dev, `enable subgroups;
		struct IDs { @builtin(subgroup_size) size: u32, @builtin(subgroup_invocation_id) lane: u32 }
		@compute @workgroup_size(16, 8) fn main(ids: IDs, @builtin(subgroup_id) subgroup: u32) {
			out[subgroup * ids.size + ids.lane] = i32(subgroupShuffle(ids.lane, 3));
		}`, slices.Repeat([]int32{3}, 128))
}

func TestExternalTexture(t *testing.T) {
	dev := openDevice(t)
	pipeline, err := (&dispatch{Source: `
		@group(0) @binding(0) var<storage, read_write> out: vec4u;
		@group(0) @binding(1) var video: texture_external;
		@group(0) @binding(2) var smoothly: sampler;
		fn red(t: texture_external, u: f32) -> f32 { let s = smoothly; return textureSampleBaseClampToEdge(t, s, vec2(u)).r; }
		` + mainHead + `{
			let reds = vec3(textureLoad(video, vec2(1, 0)).r, red(video, 0.5), red(video, -3));
			out = vec4(vec3u(round(reds * 255)), textureDimensions(video).x);
		}`}).pipeline()
	if err != nil {
		t.Fatal(err)
	}
	out, video := gpu.NewBuffer[[4]uint32](dev), gpu.NewTexture(dev, "video", gpu.RGBA8Unorm, 2, 1)
	video.Write([]byte{20, 0, 0, 0, 100, 0, 0, 0})
	graph := gpu.NewGraph(dev)
	groups := groupsOf(pipeline, func(slot desc.Slot) gpu.Resource { return []gpu.Resource{out, video, gpu.Sampler{}}[slot.Binding] })
	impl.BindWork(impl.NewPipeline(gpu.NewComputePass(graph, "case").Pass, pipeline, groups), gpu.Workgroups(1))
	if err := render(t.Context(), graph); err != nil {
		t.Fatal(err)
	}
	if got, err := out.Read(t.Context()); err != nil || got != [4]uint32{100, 60, 20, 2} {
		t.Errorf("got %v; the error is %v", got, err)
	}
}

// TestMissingFeatures requires that what no rewrite can give is refused by its name and its line.
func TestMissingFeatures(t *testing.T) {
	dev := openDevice(t)
	info := dev.Info()
	for feature, source := range map[desc.Feature]string{
		"atomic-vec2u-min-max":            "enable atomic_vec2u_min_max;\nalias Wide = vec2u; @group(0) @binding(0) var<storage, read_write> a: atomic<Wide>;",
		"clip-distances":                  "enable clip_distances;\nstruct Out { @builtin(clip_distances) d: array<f32, 1> }",
		"subgroup-size-control":           "enable subgroup_size_control;\n@compute @workgroup_size(32) @subgroup_size(32) fn f() {}",
		"buffer_view":                     "override n = 16; var<workgroup> bytes: buffer<n>;",
		"unrestricted_pointer_parameters": "fn f(p: ptr<function, f32>) {} fn g() { var parts = modf(1.5f); f(&parts.fract); }",
	} {
		if info.Has(feature) {
			continue
		}
		pkg, err := generate("\n\n" + source + "\n" + mainHead + "{}")
		if err != nil {
			t.Fatal(err)
		}
		if err := compile(t.Context(), dev, pkg); err == nil || !slices.ContainsFunc(strings.Split(err.Error(), "\n"), func(line string) bool {
			return strings.HasPrefix(line, shaderPath+":3: ") && strings.Contains(line, fmt.Sprintf("needs the feature %q", feature))
		}) {
			t.Errorf("%s: the error is %v", feature, err)
		}
	}
}

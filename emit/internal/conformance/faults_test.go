package conformance

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/impl"
)

// A valueCase is a module's declarations, the body of its main function, and what that leaves in out.
type valueCase struct {
	decls, body string
	overrides   map[string]float64
	want        []int32
}

const (
	counter = "var<private> n: i32; fn next() -> i32 { n++; return n; } fn yes() -> bool { n += 10; return true; }"
	derived = `override a = 3.0; override hyp = length(vec2f(a, 4)); @id(7) override big = hyp > 6; override hash = u32(a) * 0x80000001u;
		var<private> dir = normalize(vec2f(a, 0));`
	showDerived = "out[0] = i32(round(hyp)); out[1] = i32(big); out[2] = i32(hash & 255); out[3] = i32(round(dir.x));"
)

// driverFaults holds cases that some driver gets wrong, or refuses, as they are written.
var driverFaults = map[string]valueCase{
	"guards in every place": {decls: counter, want: []int32{0, 10, 20, 30, 40, 51, 71}, body: `
		let no = in[0] > 0;
		if no && yes() {} else if !no || yes() { out[0] = n; }
		while n == 0 && yes() {} out[1] = n;
		for (var go = no || yes(); go; go = no && yes()) {} out[2] = n;
		loop { continuing { break if no || yes(); } } out[3] = n;
		switch i32(no || yes()) { case 1 { out[4] = n; } default {} }
		out[n / 8] = next() + 10 * i32(no || yes());
		out[6] = n + 10 * i32(no || yes()) + (n - 51);`},
	"compound assignment": {decls: counter, want: []int32{1, 7, 3}, body: `
		n += next(); out[0] = n;
		out[1] = 4; out[next() - 1] += next(); out[2] = n;`},
	"zero in each round": {decls: "struct S { a: array<i32, 2> }", want: []int32{1, 1, 1}, body: `
		for (var i = 0; i < 3; i++) { var s: S; s.a[in[1]] += in[1]; out[i] = s.a[1]; }`},
	"remainder": {want: []int32{-1, 1, 0, 0, -2, -1, -3}, body: `
		let one = in[1];
		out[0] = -one % 768; out[1] = in[7] % -3; out[2] = in[7] % in[0]; out[3] = (-2147483647 - one) % -one;
		out[4] = (vec2(-in[5], 1) % 3).x; out[5] = (-7 % vec2(one, in[2])).y; out[6] = -7; out[6] %= in[4];`},
	"leading bits of converted floats": {want: []int32{0, 9, 2, -1, 2, 3, -1, 2}, body: `
		let one = f32(in[1]); let v = firstLeadingBit(vec4i(vec4(-1024, -5, -1, 4) * one));
		out[0] = firstLeadingBit(i32(-2.5 * one)); out[1] = v.x; out[2] = v.y; out[3] = v.z; out[4] = v.w;
		out[5] = i32(firstLeadingBit(u32(8 * one))); out[6] = i32(firstLeadingBit(u32(0.5 * one))); out[7] = firstLeadingBit(i32(7.9 * one) % 8);`},
	"lets out of range": {want: []int32{7, 0, 14, 7, 14}, body: `
		let zero = 0; let far = 33u; let past = 2; let v = vec2(in[7]);
		out[0] = in[7] / zero; out[1] = in[7] % zero; out[2] = in[7] << far;
		out[3] = 7; out[3] /= zero; out[4] = 7; out[4] <<= far;
		if in[0] > 0 { out[0] = v[past]; }`},
	"let of an override out of range": {decls: "override k = 2; override zero = 0;", want: []int32{7}, body: `
		let i = k; let d = zero; let v = vec2(in[7]);
		if i < 2 { out[0] = v[i]; } else { out[0] = in[7] / d; }`},
	"derived defaults":    {decls: derived, body: showDerived, want: []int32{5, 0, 3, 1}},
	"other root":          {decls: derived, body: showDerived, overrides: map[string]float64{"a": 7.5}, want: []int32{8, 1, 7, 1}},
	"derived ones set":    {decls: derived, body: showDerived, overrides: map[string]float64{"hyp": 9, "hash": 0}, want: []int32{9, 1, 0, 1}},
	"derived bool is set": {decls: derived, body: showDerived, overrides: map[string]float64{"hyp": 9, "big": 0}, want: []int32{9, 0, 3, 1}},
	"reserved names": {overrides: map[string]float64{"handle": 4, "min": 5}, want: []int32{4, 5, 6, 7},
		decls: `override handle = 1; override min = 2; const RAY_FLAG_NONE = 6; struct RayDesc { signed: i32, atomic: i32 }
			fn f(sampler: RayDesc, bitcast: i32) -> i32 { let array = sampler.signed + sampler.atomic; return array + bitcast; }`,
		body: "out[0] = handle; out[1] = min; out[2] = RAY_FLAG_NONE; out[3] = f(RayDesc(1, 2), 4);"},
	"parts of a float": {decls: "override k = 12.0; var<private> p = frexp(k); const M = modf(vec2(2.5, -1.25));", want: []int32{4, 75, -1, 50}, body: `
		out[0] = p.exp; out[1] = i32(p.fract * 100); var m = M; out[2] = i32(m.whole.y); out[3] = i32(M.fract.x * 100);`},
	"zero values as parts": {decls: "const B = vec4i(vec3i(), 1); var<private> p = vec3(2, vec2(i32()));", want: []int32{1, 2, 0, 5}, body: `
		out[0] = B.a; out[1] = p.x + p.z; let z = vec2i(); let v = vec4(z, 5, 6); out[2] = v[in[1]]; out[3] = v[in[2]];`},
	"constants and lets as parts": {decls: "const V = vec2i(4, 5);", want: []int32{5, 6, 7}, body: `
		let c = V; let v = vec3(c, 6); out[0] = v[in[1]]; out[1] = v[in[2]]; let w = 7; out[2] = vec3(V, w)[in[2]];`},
	"arrays of aliased and mixed types": {want: []int32{3, 4}, body: `
		let a = V(1, 2); out[0] = second(array(a, V(in[3]))); let row = K[1]; out[1] = i32(row[in[1]]);`,
		decls: "alias V = vec2i; const K = array(array(1.0, 2.0), array(3, 4)); fn second(p: array<V, 2>) -> i32 { return p[1].x; }"},
	"a matrix of whole numbers": {decls: "const M = mat2x2(vec2(1, 2), vec2(3, 4));", want: []int32{3, 6}, body: `
		var m = M; out[0] = i32(m[in[1]].x); let n = mat2x2(vec2(5), vec2(6)); out[1] = i32(n[in[1]].y);`},
	"text that edits could join": {want: []int32{1, 3}, body: `
		n-=-next(); out[0] = n; let x = in[1]; out[1] = count(x < 2, true && yes(), x > 0);`,
		decls: counter + "fn count(a: bool, b: bool, c: bool) -> i32 { return i32(a) + i32(b) + i32(c); }"},
	"a long chain of guards": {decls: counter, want: []int32{100}, body: "if in[0] > 0 {}" + strings.Repeat(" else if in[1] > 0 && next() < 0 {}", 100) + " out[0] = n;"},
	"an overflow that is not reached": {decls: "override k = 1;", want: []int32{1}, body: `
		let far = 1e30; out[0] = k; if in[0] > 0 { out[0] = i32(far * far); }`},
	"rewritten calls in a remainder": {decls: "var<workgroup> votes: atomic<i32>;", want: []int32{2, 1, 4}, body: `
		atomicAdd(&votes, 5); out[0] = workgroupUniformLoad(&votes) % 3; out[1] = firstLeadingBit(in[8]) % 2; out[2] = 9 % workgroupUniformLoad(&votes);`},
	"uniform load of an atomic": {decls: "var<workgroup> votes: atomic<i32>;", want: []int32{3}, body: `
		atomicAdd(&votes, 3); if workgroupUniformLoad(&votes) > 0 { workgroupBarrier(); out[0] = atomicLoad(&votes); }`},
}

func TestDriverFaults(t *testing.T) {
	dev := openDevice(t)
	for name, c := range driverFaults {
		d := dispatch{
			Source:    prelude + c.decls + "\n@compute @workgroup_size(1) fn main() { _ = in[0];\n" + c.body + "\n}",
			Constants: c.overrides, Workgroups: [3]int{1, 1, 1},
			Buffers: []buffer{{Binding: 0, Before: make([]byte, 4*len(c.want))}, {Binding: 1, Before: bytesOf(counting[int32](16))}},
		}
		results, err := d.run(t.Context(), dev)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := int32sOf(results[0]); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func int32sOf(data []byte) (values []int32) {
	for word := range slices.Chunk(data, 4) {
		values = append(values, int32(binary.LittleEndian.Uint32(word)))
	}
	return values
}

func TestHalfFloatCasts(t *testing.T) {
	dev := openDevice(t)
	if info := dev.Info(); !info.Has("shader-f16") {
		t.Skip("the device has no f16")
	}
	got, err := compute(t.Context(), dev, "enable f16;\n"+prelude+`@compute @workgroup_size(1) fn main() {
		let h = bitcast<vec4h>(vec2(0x40003c00, 0x4400c200) + in[0]);
		out[0] = i32(dot(h, vec4(1, 10, 100, 0)));
		out[1] = bitcast<i32>(h.yx); out[2] = bitcast<vec2i>(h.wzyx).y;
		out[3] = frexp(h.w).exp + 10 * i32(f16(h.x > 0)) + 100 * i32(bool(saturate(h.z)));
		out[4] = bitcast<i32>(f32(frexp(h.zw).fract.x));
	}`, 5)
	if want := []int32{-279, 0x3c004000, 0x3c004000, 13, int32(math.Float32bits(-0.75))}; !slices.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}

func TestHalfFloatFunctions(t *testing.T) {
	dev := openDevice(t)
	needFeature(t, dev, "shader-f16")
	var body string
	var want []int32
	for call, value := range map[string]float64{
		"sin(h)": math.Sin(0.5), "cos(h)": math.Cos(0.5), "tan(h)": math.Tan(0.5), "sinh(h)": math.Sinh(0.5), "cosh(h)": math.Cosh(0.5), "tanh(h)": math.Tanh(0.5),
		"asinh(h)": math.Asinh(0.5), "acosh(h + 1)": math.Acosh(1.5), "atanh(h)": math.Atanh(0.5), "exp(h)": math.Exp(0.5), "exp2(h)": math.Sqrt2,
		"log(h)": -math.Ln2, "log2(h)": -1, "pow(vec2(h), vec2(3)).y": 0.125, "atan2(h, h)": math.Pi / 4, "acos(h)": math.Pi / 3, "sqrt(h)": math.Sqrt(0.5),
	} {
		body += fmt.Sprintf("out[%d] = i32(abs(f32(%s) - %g) < 0.01);\n", len(want), call, value)
		want = append(want, 1)
	}
	expectOut(t, dev, "enable f16;"+mainHead+"{ let h = f16(in[1]) / 2;\n"+body+"}", want)
}

func TestDynamicValuesOfHalfAWord(t *testing.T) {
	dev := openDevice(t)
	needFeature(t, dev, "shader-f16")
	for typ, halves := range map[string]int{"f16": 1, "vec3h": 3} {
		p, err := (&dispatch{Source: "enable f16;" + prelude + "@group(1) @binding(0) var<uniform> value: " + typ + "; //wgslgen:dynamic\n" +
			mainHead + "{ out[0] = i32(vec3(value).z); }"}).pipeline()
		if err != nil {
			t.Fatal(err)
		}
		out, twos := gpu.NewArray[int32](dev, 1), slices.Repeat([]byte{0, 0x40}, halves)
		err = impl.Run(t.Context(), dev, p, groupsOf(p, func(desc.Slot) gpu.Resource { return out })[:1], [][]byte{twos}, gpu.Workgroups(1))
		if got, readErr := out.Read(t.Context()); err != nil || !slices.Equal(got, []int32{2}) {
			t.Errorf("%s: got %v, want 2; the errors are %v and %v", typ, got, err, readErr)
		}
	}
}

func TestHalfFloatsInSubgroups(t *testing.T) {
	dev := openDevice(t)
	needFeature(t, dev, "shader-f16")
	needFeature(t, dev, "subgroups")
	expectOut(t, dev, `enable f16, subgroups;
		@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
			let h = f16(in[i]);
			out[i] = i32(subgroupMax(h) + 10 * subgroupMin(vec2(h, h + 1)).y + 100 * quadSwapX(h));
		}`, []int32{113, 13, 313, 213})
}

func TestShuffleByARemainder(t *testing.T) {
	dev := openDevice(t)
	needFeature(t, dev, "subgroups")
	expectOut(t, dev, `enable subgroups;
		@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
			out[i] = subgroupShuffle(in[i], (i32(i) + 1) % 4);
		}`, []int32{1, 2, 3, 0})
}

// TestSubgroupIDStaysUniform has a browser compile a subgroup operation that only the first subgroup reaches.
func TestSubgroupIDStaysUniform(t *testing.T) {
	dev := openDevice(t)
	needFeature(t, dev, "subgroups")
	expectOut(t, dev, `enable subgroups;
		@compute @workgroup_size(8, 8) fn main(@builtin(subgroup_id) group: u32) {
			if group == 0 { out[0] = subgroupMax(in[7]); }
		}`, []int32{7})
}

func TestStorageLayers(t *testing.T) {
	dev := openDevice(t)
	p, err := (&dispatch{Source: prelude + `@group(0) @binding(2) var layers: texture_storage_2d_array<r32float, write>;
		` + mainHead + "{ out[0] = i32(textureNumLayers(layers)); }"}).pipeline()
	if err != nil {
		t.Fatal(err)
	}
	out := gpu.NewArray[int32](dev, 1)
	resources := []gpu.Resource{0: out, 2: gpu.NewTextureOf[gpu.Dim2DArray](dev, "layers", gpu.R32Float, 2, 3, gpu.Layers(7)).Array(1, 5)}
	err = impl.Run(t.Context(), dev, p, groupsOf(p, func(slot desc.Slot) gpu.Resource { return resources[slot.Binding] }), nil, gpu.Workgroups(1))
	if got, readErr := out.Read(t.Context()); err != nil || !slices.Equal(got, []int32{5}) {
		t.Errorf("got %v, want 5; the errors are %v and %v", got, err, readErr)
	}
}

// TestWorkgroupZeroing has each workgroup count what is not zero in its variables, then spoil them for the next.
func TestWorkgroupZeroing(t *testing.T) {
	const groups = 64
	dev := openDevice(t)
	for _, entry := range []string{
		`fn main(@builtin(workgroup_id) group: vec3u) { work(group.x); }`,
		`fn main(@builtin(local_invocation_index) row: u32, @builtin(workgroup_id) group: vec3u,) { work(group.x); }`,
		`fn /* { */ step(in: Inputs) { let count = in.group.x; work(count); }`,
	} {
		d := dispatch{Constants: map[string]float64{"width": 2}, Workgroups: [3]int{groups, 1, 1}, Buffers: []buffer{{Before: make([]byte, 4*groups)}}}
		d.Source = prelude + `
			struct Inputs { @builtin(workgroup_id) group: vec3u, @builtin( local_invocation_index ) í: u32 }
			alias Grid = array<array<Cell, (1 << 2) - 1>, 1 << 3,>;
			struct Cell { @align(16) hits: array<atomic<i32>, 2>, turn: mat2x2<f32>, }
			struct Tile { grid: Grid, flag: bool }
			override width = 3u;
			var<workgroup> count: atomic<i32>;
			var<workgroup> tile: Tile;
			var<workgroup> row: array<vec2i, width // of a row
				* 7>;
			fn spoilt() -> i32 {
				var n = atomicLoad(&count) + i32(tile.flag);
				for (var i = 0u; i < 24; i++) {
					n += atomicLoad(&tile.grid[i / 3][i % 3].hits[1]) + i32(tile.grid[i / 3][i % 3].turn[1].x) + row[i % (width * 7)].y;
				}
				return n;
			}
			fn work(group: u32) {
				out[group] = 1 + spoilt();
				workgroupBarrier();
				atomicAdd(&count, 1);
				tile.flag = true;
				for (var i = 0u; i < 24; i++) {
					atomicStore(&tile.grid[i / 3][i % 3].hits[1], 1);
					tile.grid[i / 3][i % 3].turn[1].x = 1;
					row[i % (width * 7)].y = 1;
				}
			}
			@compute @workgroup_size(width, 4 >> 1) ` + entry
		results, err := d.run(t.Context(), dev)
		if err != nil {
			t.Errorf("%s: %v", entry, err)
		} else if got := int32sOf(results[0]); !slices.Equal(got, slices.Repeat([]int32{1}, groups)) {
			t.Errorf("%s: got %v, want only ones", entry, got)
		}
	}
}

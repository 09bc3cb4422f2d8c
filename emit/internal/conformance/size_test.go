package conformance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/plan"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/impl"
)

const sizeOverrides = "override x = 0.5; override k = 6u; override zero = 0.0;\n"

func TestSizesFromOverrides(t *testing.T) {
	dev := openDevice(t)
	for size, value := range map[string]int32{
		"abs(-x) * 4": 2, "min(k, 4u)": 4, "max(k, 4u)": 6, "clamp(k, 1u, 3u)": 3, "saturate(x + 3)": 1, "select(2, 3, k > 1)": 3,
		"k % 4 + (k & 3) + (k ^ 5) + (k | 1)": 14, "~i32(k) + 10 + -i32(k) / 4": 2, "u32(k > 1 && !(x == 0.5)) + u32(k <= 6 || k != 6)": 1,
		"vec2(k, 1).x": 6, "vec2(k).y": 6, "array(1, 2)[k - 5]": 2, "sign(i32(k) - 6) + 2": 2,
		"cos(x) * 10": 8, "cosh(x) * 10": 11, "sin(x) * 10": 4, "sinh(x) * 10": 5, "tan(x) * 10": 5, "tanh(x) * 10": 4,
		"acos(x) * 10": 10, "asin(x) * 10": 5, "atan(x) * 10": 4, "asinh(x) * 10": 4, "acosh(x + 1) * 10": 9, "atanh(x) * 10": 5,
		"radians(x * 360)": 3, "degrees(x)": 28, "ceil(x)": 1, "floor(x + 2)": 2, "round(x + 2)": 2, "fract(x - 3) * 4": 2, "trunc(x + 2)": 2,
		"exp(x) * 10": 16, "exp2(x) * 10": 14, "log(x * 20)": 2, "log2(x * 20)": 3, "pow(10, x)": 3, "fma(x, 4, 1)": 3, "step(x, 0.5)": 1,
		"sqrt(x) * 10": 7, "inverseSqrt(x) * 10": 14,
		"countTrailingZeros(k)": 1, "countLeadingZeros(k)": 29, "countOneBits(k)": 2, "reverseBits(k) >> 28": 6,
		"firstTrailingBit(k)": 1, "firstLeadingBit(k)": 2, "dot4I8Packed(k, 2)": 12, "dot4U8Packed(k, 3)": 18,
	} {
		source := fmt.Sprintf("override n = i32(%s); var<workgroup> w: array<i32, n>;", size)
		expectOut(t, dev, sizeOverrides+source+mainHead+"{ out[0] = n + w[0]; }", []int32{value})
		p, err := (&dispatch{Source: sizeOverrides + source + "@compute @workgroup_size(n, i32(" + size + ")) fn main() {}"}).pipeline()
		if err != nil {
			t.Fatal(err)
		}
		if got, want := plan.Workgroup(p), [3]int{int(value), int(value), 1}; got != want {
			t.Errorf("%s: the planner takes the workgroup for %v, want %v", size, got, want)
		}
	}
}

func TestWorkgroupsThatAreExpressions(t *testing.T) {
	dev := openDevice(t)
	p, err := (&dispatch{Source: `override half = 4u; @group(0) @binding(0) var<storage, read_write> total: atomic<u32>;
		@compute @workgroup_size(half * 2) fn main() { atomicAdd(&total, 1); }`}).pipeline()
	if err != nil {
		t.Fatal(err)
	}
	for half, want := range map[float64]string{3: "[102]", 32: "[128]", 0: "the size 0 along x", 4000: "is 8000, over this device's maxComputeWorkgroupSizeX"} {
		total := gpu.NewArray[uint32](dev, 1)
		err := impl.Run(t.Context(), dev, p, groupsOf(p, func(desc.Slot) gpu.Resource { return total }), nil, gpu.Elements(100), gpu.Override("half", half))
		values, _ := total.Read(t.Context())
		if got := fmt.Sprint(values, err); !strings.Contains(got, want) {
			t.Errorf("with %v: got %s, want %s", half, got, want)
		}
	}
}

func TestLengthsThatAreExpressions(t *testing.T) {
	expectOut(t, openDevice(t), `
		override n = 3;
		var<workgroup> a: array<i32, n + 1>;
		override gain = 5;
		alias Row = array<atomic<i32>, (2 * n)>;
		var<workgroup> b: Row;
		override offset = 7;
		fn add(p: ptr<workgroup, Row>) -> i32 { return atomicAdd(&p[5], offset); }
		`+mainHead+`{ a[3] += gain; out[0] = a[3]; out[1] = add(&b) + add(&b); }`, []int32{5, 7})
}

func TestLengthsThatOverridesSpoil(t *testing.T) {
	dev := openDevice(t)
	const source = `@id(3) override n: u32; override side = n + 2; override less = 1u;
		alias Tile = array<vec4f, max(side * side, 2u) - u32(less)>; var<workgroup> w: Tile;
		@compute @workgroup_size(1) fn main() { _ = w[0]; }`
	for _, c := range []struct {
		given map[string]float64
		want  string
	}{
		{map[string]float64{"n": 2}, ""},
		{map[string]float64{"n": 1 << 20, "side": 3}, ""},
		{map[string]float64{"n": 2, "less": 16}, "the length 0:"},
		{map[string]float64{"n": 2, "less": 17}, "the length -1:"},
		{map[string]float64{"n": 1<<14 - 2, "less": 0}, "the length 268435456:"}, // whose bytes wrap to 0
		{map[string]float64{"n": 1<<16 - 2, "less": 0}, "the length 4294967296:"},
		{map[string]float64{"n": 998}, "is 15999984, over this device's maxComputeWorkgroupStorageSize"},
	} {
		_, err := (&dispatch{Source: source, Constants: c.given, Workgroups: [3]int{1, 1, 1}}).run(t.Context(), dev)
		if (err == nil) != (c.want == "") || err != nil && (!strings.Contains(err.Error(), shaderPath+":2: ") || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("with %v the error is %v, want %q", c.given, err, c.want)
		}
	}
}

// TestSizesThatWGPUCannotWorkOut requires a refusal with the operation and its line, of just the entry point that has the size.
func TestSizesThatWGPUCannotWorkOut(t *testing.T) {
	dev := openDevice(t)
	if !dev.Info().Quirks.Has(desc.WantsNativeEdits) {
		t.Skip("the driver is neither wgpu-native nor Firefox")
	}
	const sized = "\n@compute @workgroup_size(1) fn sized() { _ = w[0]; }\n"
	for what, source := range map[string]string{
		"call of `mix`":         "override n = i32(mix(2, 10, x)); var<workgroup> w: array<i32, n>;" + sized,
		"call of `sign`":        "override s = sign(zero);\noverride n = i32(s) + 4; var<workgroup> w: array<i32, n>;" + sized,
		"call of `dot`":         "alias Row = array<i32, dot(vec2(k), vec2(1u))>;\nalias Same = Row; var<workgroup> w: Same;" + sized,
		"call of `length`":      "@compute @workgroup_size(u32(length(vec2(x, 2)))) fn sized() {}\n",
		"operation on a vector": "var<workgroup> w: array<i32, (vec2(k) * 2).y>;" + sized,
	} {
		source = sizeOverrides + source + mainHead + "{ out[0] = i32(k); }\n" + prelude
		_, err := (&dispatch{Source: source, Entry: "sized", Workgroups: [3]int{1, 1, 1}}).run(t.Context(), dev)
		if err == nil || !strings.Contains(err.Error(), shaderPath+":2: ") || !strings.Contains(err.Error(), what) {
			t.Errorf("%s: the error is %v", what, err)
		}
		other := &dispatch{Source: source, Entry: "main", Workgroups: [3]int{1, 1, 1}, Buffers: []buffer{{Binding: 1, Before: make([]byte, 4)}, {Before: make([]byte, 4)}}}
		if got, err := other.run(t.Context(), dev); err != nil || !slices.ContainsFunc(got, func(b []byte) bool { return b[0] == 6 }) {
			t.Errorf("%s: the other entry point gives %v; the error is %v", what, got, err)
		}
	}
}

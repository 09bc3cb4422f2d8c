package lower

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

func TestFoldConstants(t *testing.T) {
	expect(t, foldConstants,
		change{"const PI = 3.14; const N = 4u * 8 + 1; const V = vec3f(1, 2, -PI) * 2.0 / f32(N); const X = V.x; const M = 1u << 3;", ""},
		change{"fn f(v: vec3f) -> vec3f { var x = vec3f(); x = max(v, vec3f()) + vec3f(); return vec3f(); }", ""},
		change{"const B = vec4f(vec3f(), 1); fn f() { let z = i32(); }", "const B = vec4f(0.0f, 0.0f, 0.0f, 1.0f); fn f() { let z = 0i; }"},
		change{"const V = vec2u(1, 2); fn f() { let a = V; let b = V; _ = vec3(b, 3); }", "const V = vec2u(1, 2); fn f() { let a = V; let b = vec2u(1u, 2u); _ = vec3(b, 3); }"},
		change{"const V = vec2u(1); fn f(x: u32) { let w = 1u; _ = vec3(V, x) + vec3(vec2(2), w); }", ""},
		change{"const V = vec2u(1); fn f() { let w = 1u; _ = vec3(V, w); }", "const V = vec2u(1); fn f() { let w = 1u; _ = vec3(vec2u(1u, 1u), w); }"},
		change{"const K = array(array(1.5), array(3));", "const K = array(array(1.5), array(3.0));"},
		change{"const M = mat2x2(vec2(1, 2), vec2(3));", "const M = mat2x2(vec2(1.0, 2.0), vec2(3.0, 3.0));"},
		change{"const M = mat2x2(vec2(1, 2), vec2(0.5)); const N = mat2x2f(vec2(1), vec2(2));", ""},
		change{"const SUN = normalize(vec3f(3, 0, 4));", "const SUN = vec3f(0.6f, 0.0f, 0.8f);"},
		change{"const MID = mix(vec2(2.0), vec2(3.0), 0.5) * 2;", "const MID = vec2(5.0, 5.0);"},
		change{"const K = 0xffffffffu + 2u;", "const K = 1u;"},
		change{"const M = mat2x2f(1, 2, 3, 4) * vec2f(5, 6);", "const M = vec2f(23.0f, 34.0f);"},
		change{"const A = array(sqrt(4.0), 1);", "const A = array(2.0, 1);"},
		change{"fn f(x: f32) -> f32 { return x -sign(-2.0) + sign(0.0); }", "fn f(x: f32) -> f32 { return x -(-1.0f) + 0.0f; }"},
		change{"fn f() -> i32 { return-abs(1); }", "fn f() -> i32 { return-1i; }"},
		change{"fn f() -> bool { return!all(true); }", "fn f() -> bool { return false; }"},
		change{"fn f() -> f32 { return fwidth(2); }", "fn f() -> f32 { return fwidth(2.0f); }"},
		change{"enable f16; const H = 0x1.8p1h;", "enable f16; const H = 3.0h;"},
		change{"const_assert length(vec2f(3,\n4)) > 4; const A = 1;", "const A = 1;"},
		change{"fn f(x: i32) -> bool { return false && x > 1 / 0; }", "fn f(x: i32) -> bool { return false; }"},
		change{"const R = frexp(1.5); fn f() { let e = R.exp; var r = R; }", "fn f() { let e = 1i; var r = frexp(1.5f); }"},
	)
}

func TestFloatLiteralsAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	floats := []float32{math.MaxFloat32, math.SmallestNonzeroFloat32, 7.038531e-26, 1e21, float32(math.Copysign(0, -1))}
	for range 1000 {
		floats = append(floats, math.Float32frombits(random.Uint32()&^(1<<23))) // which is finite
	}
	for _, f := range floats {
		text := scalarLiteral(constant.Float(float64(f)), types.F32)
		double, err := strconv.ParseFloat(strings.TrimSuffix(text, "f"), 64)
		if err != nil || math.Abs(double) > math.MaxFloat32 || math.Float32bits(float32(double)) != math.Float32bits(f) {
			t.Errorf("%x is written %s", f, text)
		}
	}
}

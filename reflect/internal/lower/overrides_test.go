package lower

import "testing"

func TestLateInitializers(t *testing.T) {
	expect(t, lateInitializers,
		change{"override a = 3.0; override b = a * 2 + 1; var<private> v = vec2f(a, b);", ""},
		change{"override a = 3; override n = max(a, 2); override m = n * 2; var<workgroup> w: array<f32, m>;", ""},
		change{"override a = 3.0; @id(1) override b = sign(a); override c = b > 0; fn f() -> bool { return c; }", `
			override a = 3.0; @id(1) override b: f32 = -1.6180339e+37f; override c: i32 = -1985229329i; fn f() -> bool { return c_(); }
			fn b_() -> f32 { if b == -1.6180339e+37f { return sign(a); } return f32(b); }
			fn c_() -> bool { if c == -1985229329i { return b_() > 0; } return bool(c); }`},
		change{"override k = 2.0; var<private> d = sign(k); @compute @workgroup_size(1) fn a() { _ = d; } @fragment fn b() {}", `
			override k = 2.0; var<private> d: f32; @compute @workgroup_size(1) fn a() { d_(); _ = d; } @fragment fn b() {}
			fn d_() { d = sign(k); }`},
	)
}

func TestLateOverrides(t *testing.T) {
	const lateFloat, lateInt = " fn late_(x: f32) -> f32 { return x; }", " fn late_(x: i32) -> i32 { return x; }"
	expect(t, lateOverrides,
		change{"fn f() -> f32 { let z = 0.0; return sign(z); }", ""},
		change{"override k = 1.0; fn f(x: f32) -> f32 { return sign(x * k) + k / 2 + vec2(k, x).y; }", ""},
		change{"override k = 1.0; fn f() -> f32 { return abs(sign(k)); }", "override k = 1.0; fn f() -> f32 { return abs(sign(late_(k))); }" + lateFloat},
		change{"override k = 1.0; fn f() -> f32 { let z = 0.0; return sign(z); }",
			"override k = 1.0; fn f() -> f32 { let z = 0.0; return sign(late_(z)); }" + lateFloat},
		change{"override i = 1; fn f() -> f32 { return array(1.0, 2.0)[i]; }",
			"override i = 1; fn f() -> f32 { return array(1.0, 2.0)[late_(i)]; }" + lateInt},
	)
}

func TestLateIndices(t *testing.T) {
	const late = " fn late_(x: i32) -> i32 { return x; }"
	expect(t, lateOperands,
		change{"fn f(v: vec2i) -> i32 { let i = 1; return v[i] / i; }", ""},
		change{"fn f(v: vec2i) -> i32 { let i = 2; let j = i; return v[j]; }", "fn f(v: vec2i) -> i32 { let i = 2; let j = i; return v[late_(j)]; }" + late},
		change{"override k = 0; fn f(v: vec2i) -> i32 { let i = k; return v[i]; }", "override k = 0; fn f(v: vec2i) -> i32 { let i = k; return v[late_(i)]; }" + late},
		change{"fn f(x: i32) -> i32 { let d = 0; return x % d; }", "fn f(x: i32) -> i32 { let d = 0; return x % late_(d); }" + late},
		change{"fn f(p: ptr<function, i32>) { let d = 0; *p /= d; }", "fn f(p: ptr<function, i32>) { let d = 0; *p /= late_(d); }" + late},
		change{"fn f(x: i32) -> i32 { let n = 31u; return x << n; }", ""},
	)
}

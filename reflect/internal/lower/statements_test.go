package lower

import "testing"

func TestZeroInLoops(t *testing.T) {
	expect(t, zeroInLoops,
		change{"fn f() { var a: f32; for (var i: u32; i < 2; i++) { var b = 1; } }", ""},
		change{"fn f() { loop { if true { var a: array<f32, 2>; } for (var i: u32; i < 2; i++) {} break; continuing { var b: f32; } } }",
			"fn f() { loop { if true { var a: array<f32, 2> = array<f32, 2>(); } for (var i: u32 = u32(); i < 2; i++) {} break; continuing { var b: f32 = f32(); } } }"},
	)
}

func TestForHeads(t *testing.T) {
	expect(t, forHeads,
		change{"fn f() { for (var i = 0; i < 2; i++) {} }", ""},
		change{"fn f() { var i = 0; for (i++;\ni < 4; // c\ni += 2) { continue; } }",
			"fn f() { var i = 0; { i++; loop { if !(i < 4) { break; } { continue; } continuing { i += 2; } } } }"},
	)
}

func TestLastReturn(t *testing.T) {
	expect(t, lastReturn,
		change{"fn f(c: bool) -> f32 { if c { return 1; } else { switch 1 { default { return 2; } } } }", ""},
		change{"fn f() -> vec2f { loop { return vec2f(1); } }", "fn f() -> vec2f { loop { return vec2f(1); } return vec2f(); }"},
		change{"struct S { x: f32 } fn f(s: S) -> S { let S = 1; loop { return s; } }",
			"struct S { x: f32 } fn f(s: S) -> S { let S_ = 1; loop { return s; } return S(); }"},
	)
}

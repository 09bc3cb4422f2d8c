package lower

import "testing"

func TestLateDiscards(t *testing.T) {
	const (
		head  = "@group(0) @binding(0) var<storage, read_write> b: array<f32>; @fragment fn f(@location(0) x: f32) "
		flag  = " var<private> discarded_: bool;"
		leave = " if discarded_ { discard; } "
	)
	expect(t, lateDiscards,
		change{head + "{ let d = dpdx(x); if d > 0 { discard; } b[0] = d; }", ""},
		change{head + "{ if x > 0 { discard; } let d = dpdx(x); if d > 1 { discard; } }",
			head + "{ if x > 0 { discarded_ = true; } let d = dpdx(x);" + leave + "if d > 1 { discard; } }" + flag},
		change{head + "{ for (var i = 0; i < 2; i++) { b[i] = dpdx(x); discard; } }",
			head + "{ for (var i = 0; i < 2; i++) { let value_ = i; let value_2 = dpdx(x); if !discarded_ { b[value_] = value_2; } discarded_ = true; }" + leave + "}" + flag},
		change{head + "{ discard; b[0] = dpdx(x); }", head + "{ discarded_ = true; let value_ = dpdx(x); if !discarded_ { b[0] = value_; }" + leave + "}" + flag},
		change{"fn cut() { discard; } " + head + "-> @location(0) f32 { cut(); return dpdx(x); }",
			"fn cut() { discarded_ = true; } " + head + "-> @location(0) f32 { cut(); return finish_(dpdx(x)); }" + flag +
				" fn finish_(x: f32) -> f32 {" + leave + "return x; }"},
	)
}

func TestContinuingDiscards(t *testing.T) {
	expect(t, continuingDiscards, change{"fn f(c: bool) { loop { discard; continuing { if c { discard; } break if c; } } }",
		"fn f(c: bool) { loop { discard; continuing { if c { discard_(); } break if c; } } } fn discard_() { discard; }"})
}

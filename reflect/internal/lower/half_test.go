package lower

import "testing"

func TestHalfFloats(t *testing.T) {
	expect(t, halfFloats,
		change{"enable f16; fn f(x: f16) -> u32 { return bitcast<u32>(f32(sqrt(x))); }", ""},
		change{"enable f16; fn f(b: vec2<bool>) -> bool { return bool(vec2h(b).x); }",
			"enable f16; fn f(b: vec2<bool>) -> bool { return bool(f32(vec2h(vec2f(b)).x)); }"},
		change{"enable f16; fn f(u: u32) -> vec2h { return bitcast<vec2h>(u); }", `enable f16; fn f(u: u32) -> vec2h { return bitcast_(u); }
			fn bitcast_(x: u32) -> vec2h { return vec2h(unpack2x16float(bitcast<u32>(x))); }`},
	)
}

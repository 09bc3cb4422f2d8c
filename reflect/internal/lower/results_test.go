package lower

import "testing"

func TestNamedResults(t *testing.T) {
	expect(t, namedResults,
		change{"fn f(x: f32) -> f32 { return frexp(x).fract + modf(x).whole; }", ""},
		change{"enable f16; fn f(h: f16) -> f16 { return frexp(h).fract; }", `enable f16; fn f(h: f16) -> f16 { return frexp_(h).fract; }
			struct Parts_ { fract: f16, exp: i32 }
			fn frexp_(x: f16) -> Parts_ { return Parts_(f16(frexp(f32(x)).fract), i32(frexp(f32(x)).exp)); }`},
		change{"override k = 1.5; var<private> a = modf(k); var<private> b = modf(2.5f);", `override k = 1.5;
			var<private> a = Parts_(f32(modf(f32(k)).fract), f32(modf(f32(k)).whole)); var<private> b = Parts_(0.5f, 2.0f);
			struct Parts_ { fract: f32, whole: f32 }`},
	)
}

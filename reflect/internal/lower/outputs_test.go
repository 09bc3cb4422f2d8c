package lower

import "testing"

func TestHalfOutputs(t *testing.T) {
	const out = "enable f16; struct Out { @location(0) @size(2) a: f16, @location(1) b: vec2u } "
	expect(t, halfOutputs,
		change{"@fragment fn f() -> @location(0) f32 { return 1; }", ""},
		change{"enable f16; @fragment fn f() -> @location(0) vec2h { return(vec2(1)); }",
			`enable f16; @fragment fn f() -> @location(0) vec2f { return widen_((vec2(1))); }
			fn widen_(x: vec2h) -> vec2f { return vec2f(x); }`},
		change{out + "@fragment fn f() -> Out { return Out(); }",
			out + `@fragment fn f() -> Out_ { return widen_(Out()); }
			struct Out_ { @location(0) a: f32, @location(1) b: vec2u }
			fn widen_(x: Out) -> Out_ { return Out_(f32(x.a), vec2u(x.b)); }`},
	)
}

package lower

import "testing"

func TestCompactUniforms(t *testing.T) {
	const slot = "@group(0) @binding(0) "
	expect(t, compactUniforms,
		change{slot + "var<uniform> u: array<vec4f, 2>; fn f() { _ = u[1].x; }", ""},
		change{slot + "var<uniform> u: array<vec2u, 4>; fn f(i: u32) { let p = &u[i]; _ = p.y + u[3].yx; }",
			slot + `var<uniform> u: Words889e6f9b_; fn f(i: u32) { let p = 8u * min(i, 3u); _ = u_word_(p + 4u) + u_load_(24u).yx; }
			struct Words889e6f9b_ { rows: array<vec4<u32>, 2> }
			fn u_word_(at: u32) -> u32 { return u.rows[at / 16u][at / 4u % 4u]; }
			fn u_load_(at: u32) -> vec2<u32> { return vec2<u32>(u_word_(at + 0u), u_word_(at + 4u)); }`},
		change{slot + "var<uniform> u: array<f32, 2>; fn f() { _ = u[1]; }",
			slot + `var<uniform> u: Wordsf2e1fb0a_; fn f() { _ = u_load_(4u); }
			struct Wordsf2e1fb0a_ { w0: u32, w1: u32 }
			fn u_word_(at: u32) -> u32 { return array(u.w0, u.w1)[at % 16u / 4u]; }
			fn u_load_(at: u32) -> f32 { return bitcast<f32>(u_word_(at)); }`},
	)
}

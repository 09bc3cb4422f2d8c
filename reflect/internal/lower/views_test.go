package lower

import "testing"

func TestBufferViews(t *testing.T) {
	expect(t, bufferViews,
		change{"var<workgroup> b: buffer<16>; fn f(i: u32) { let p = bufferView<vec2i>(&b, i); p.y += i32(bufferLength(&b)); }",
			`var<workgroup> b: array<u32, 4>; fn f(i: u32) { let p = view_(vec2(0u, 16u), i, 0xffffffffu, 8u) + vec2(0u, 0u);
				{ let at_ = p.x + 4u; b_store_(at_, b_load_(at_) + (i32(vec2(0u, 16u).y))); } }
			fn b_word_(at: u32) -> u32 { return b[at / 4u]; }
			fn b_set_word_(at: u32, value: u32) { b[at / 4u] = value; }
			fn view_(all: vec2<u32>, offset: u32, size: u32, align: u32) -> vec2<u32> {
				let at = min(offset, all.y) / align * align; return vec2(at, at + min(size, all.y - at)); }
			fn b_load_(at: u32) -> i32 { return bitcast<i32>(b_word_(at)); }
			fn b_store_(at: u32, value: i32) { b_set_word_(at, bitcast<u32>(value)); }`},
		change{"enable f16; var<workgroup> b: buffer<16>; fn f() { *bufferView<f16>(&b, 2) = 1; }", ""},
		change{"override n = 16; var<workgroup> b: buffer<n>; fn f() { _ = bufferLength(&b); }", ""},
	)
}

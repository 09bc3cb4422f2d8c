package lower

import "testing"

func TestSignedRemainder(t *testing.T) {
	expectNative(t, signedRemainder,
		change{"const C = 5 % 3; fn f(u: u32, x: f32) -> f32 { return f32(u % 3) % x; }", ""},
		change{"fn f(i: i32) -> i32 { return 1 + i * 2 % 5 % i; }", `fn f(i: i32) -> i32 { return 1 + remainder_(remainder_(i * 2 , 5) , i); }
			fn remainder_(a: i32, b: i32) -> i32 { let d = select(b, i32(1), b == i32(0)); return a - a / d * d; }`},
	)
}

package lower

import "testing"

func TestSignedLeadingBits(t *testing.T) {
	expectNative(t, signedLeadingBits,
		change{"const C = firstLeadingBit(-2i); fn f(u: u32) -> u32 { return firstLeadingBit(u); }", ""},
		change{"fn f(i: i32) -> i32 { return firstLeadingBit(i); }", `fn f(i: i32) -> i32 { return leading_bit_(i); }
			fn leading_bit_(x: i32) -> i32 { return i32(firstLeadingBit(u32(x ^ (x >> u32(31u))))); }`},
	)
}

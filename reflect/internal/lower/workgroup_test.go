package lower

import "testing"

func TestZeroWorkgroups(t *testing.T) {
	const shared = "override n = 2u; struct S { a: atomic<u32>, b: array<vec2f, 3> } var<workgroup> s: S; var<workgroup> w: array<f32, n * 2>; "
	expectNative(t, zeroWorkgroups,
		change{shared + "@compute @workgroup_size(1) fn main() { let s = 1; _ = s; }", ""},
		change{shared + "@compute @workgroup_size(n, 4) fn main() { w[0] = 1; }",
			shared + `@compute @workgroup_size(n, 4) fn main(@builtin(local_invocation_index) index_: u32, ) {
				zero_w_(index_, 4u * u32(n)); workgroupBarrier(); w[0] = 1; }
			fn zero_w_(index_: u32, count_: u32) { for (var i_ = index_; i_ < u32(n * 2); i_ += count_) { w[i_] = f32(); } }`},
		change{shared + "fn workgroupBarrier() {} @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) { _ = &s; }",
			shared + `fn workgroupBarrier_() {} @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) {
				zero_s_(i, 8u); workgroupBarrier(); _ = &s; }
			fn zero_s_(index_: u32, count_: u32) {
				if index_ == 0u { atomicStore(&s.a, u32()); }
				for (var i_ = index_; i_ < 3u; i_ += count_) { s.b[i_] = vec2f(); } }`},
	)
}

func TestUniformAtomicLoad(t *testing.T) {
	expectNative(t, uniformAtomicLoad,
		change{"var<workgroup> a: u32; fn f() -> u32 { return workgroupUniformLoad(&a); }", ""},
		change{"var<workgroup> a: atomic<u32>; fn f() -> u32 { return workgroupUniformLoad(&a); }",
			`var<workgroup> a: atomic<u32>; fn f() -> u32 { return loaded_(barrier_(), atomicLoad(&a)); }
			fn barrier_() -> bool { workgroupBarrier(); return true; }
			fn loaded_(ready: bool, x: u32) -> u32 { workgroupBarrier(); return x; }`},
	)
}

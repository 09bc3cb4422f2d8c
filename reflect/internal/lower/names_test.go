package lower

import "testing"

func TestReservedNames(t *testing.T) {
	expect(t, reservedNames,
		change{"fn f(length: f32) -> f32 { let step = length; return step; } // handle", ""},
		change{"struct S { handle: f32, array: f32 } fn f(s: S) -> f32 { return s.handle + s.array; }",
			"struct S { handle_: f32, array_: f32 } fn f(s: S) -> f32 { return s.handle_ + s.array_; }"},
		change{"struct RayDesc { t: i32 } const RAY_FLAG_NONE = 1; const RayDesc_ = RayDesc(RAY_FLAG_NONE);",
			"struct RayDesc_2 { t: i32 } const RAY_FLAG_NONE_ = 1; const RayDesc_ = RayDesc_2(RAY_FLAG_NONE_);"},
		change{"fn f() { let f32 = f32(1); _ = f32; }", "fn f() { let f32_ = f32(1); _ = f32_; }"},
		change{"override step = 1; @compute @workgroup_size(step) fn min() {}",
			"override step_ = 1; @compute @workgroup_size(step_) fn min_() {}"},
		change{"fn f() { loop { let x = 1; continuing { let x = x; break if x > 0; } } }",
			"fn f() { loop { let x = 1; continuing { let x_ = x; break if x_ > 0; } } }"},
	)
}

func TestHiddenNamesAreFreed(t *testing.T) {
	useMin := func(m *module) { m.prefix(m.previous(int32(len(m.Source)), "}").Start, "_ = min(g, 2); ") }
	expect(t, useMin, change{"const g = 1; fn min() {} fn f() { let g = 3; let max = 4; }",
		"const g = 1; fn min_() {} fn f() { let g_ = 3; let max = 4; _ = min(g, 2); }"})
}

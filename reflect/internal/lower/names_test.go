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

func TestMetalNames(t *testing.T) {
	expect(t, metalNames,
		change{"struct S { half: f32 } @fragment fn f(@location(0) device: f32) { let vertex = S().half; }", ""},
		change{"struct S { @location(0) half: f32, @location(1) signed_: f32, @location(2) uv: f32 } @fragment fn f(s: S) { _ = s.half; }",
			"struct S { @location(0) half_in_: f32, @location(1) signed_in_: f32, @location(2) uv: f32 } @fragment fn f(s: S) { _ = s.half_in_; }"},
	)
}

func TestHelpersHideNothing(t *testing.T) {
	double := func(m *module) {
		m.helper(m.file.Decls[0], "double", "($x: i32) -> i32 { let $y = $x + x; return $y; }")
	}
	expect(t, double, change{"const x = 1;", "const x = 1; fn double_(x_: i32) -> i32 { let y = x_ + x; return y; }"})
}

func TestHiddenNamesAreFreed(t *testing.T) {
	useMin := func(m *module) { m.prefix(m.previous(int32(len(m.Source)), "}").Start, "_ = min(g, 2); ") }
	expect(t, useMin, change{"const g = 1; fn min() {} fn f() { let g = 3; let max = 4; }",
		"const g = 1; fn min_() {} fn f() { let g_ = 3; let max = 4; _ = min(g, 2); }"})
}

package lower

import "testing"

func TestPlainSpelling(t *testing.T) {
	expect(t, plainSpelling,
		change{"fn f(a: array<f32, (2)>,) -> f32 { return max(1, - -a[0],); }", ""},
		change{"requires pointer_composite_access; fn f() { var<function> x = 1--1; }", "fn f() { var x = 1- -1; }"},
		change{"@group(0,) @binding(0 /* , */) var<(storage), read,> a: array<(vec2<f32,>), 2 , >;",
			"@group(0) @binding(0 /* , */) var<storage, read> a: array<vec2<f32>, 2 >;"},
	)
}

func TestNoStatementFilters(t *testing.T) {
	const off = "@diagnostic(off, derivative_uniformity) "
	expectNative(t, noStatementFilters, change{off + "fn f() " + off + "{ " + off + "if true " + off + "{} }", off + "fn f() { if true {} }"})
}

package lower

import (
	"fmt"
	"strings"
	"testing"
)

func TestPointerParameters(t *testing.T) {
	const bump = "fn bump(p: ptr<function, i32>) { *p += 1; } "
	expect(t, pointerParameters,
		change{bump + "fn f() { var x = 1; bump(&x); }", ""},
		change{bump + "fn f(i: i32) { var a: array<i32, 2>; bump(&a[0]); bump(&a[i]); }",
			bump + `fn f(i: i32) { var a: array<i32, 2>; bump_(&a, 0u); bump_(&a, u32(i)); }
			fn bump_(whole_: ptr<function, array<i32, 2>>, index_: u32) { let p = &(*whole_)[index_]; *p += 1; }`},
		change{bump + "fn f(i: u32) { var a: array<i32, 2>; let q = &a[i]; bump(q); }",
			bump + `fn f(i: u32) { var a: array<i32, 2>; let index_ = i; let whole_ = &a; let q = &a[index_]; bump_(whole_, index_); }
			fn bump_(whole_2: ptr<function, array<i32, 2>>, index_2: u32) { let p = &(*whole_2)[index_2]; *p += 1; }`},
		change{`@group(0) @binding(0) var t: texture_storage_1d<r32sint, write>;
			fn put(to: texture_storage_1d<r32sint, write>, at: i32) { textureStore(to, at, vec4(1)); } fn f() { put(t, 2); }`,
			`@group(0) @binding(0) var t: texture_storage_1d<r32sint, write>;
			fn f() { put_(2); } fn put_(at: i32) { let to = t; textureStore(to, at, vec4(1)); }`},
		change{`struct S { x: f32 } var<workgroup> w: S;
			fn inner(p: ptr<workgroup, f32>, by: f32) { let w = by; *p = w; }
			fn outer(p: ptr<workgroup, S>) { inner(&p.x, 2); }
			fn idle(p: ptr<workgroup, S>) {}
			fn f() { outer(&w); }`,
			`struct S { x: f32 } var<workgroup> w: S;
			fn f() { outer_(); }
			fn outer_() { let p = &w; inner_(2); }
			fn inner_(by: f32) { let p = &w.x; let w_ = by; *p = w_; }`},
	)
}

func TestCopiesAreBounded(t *testing.T) {
	// Each function passes on each half of its tree, so the last would need 2^24 copies.
	source := "struct T0 { x: i32 } fn f0(p: ptr<function, T0>) {}\n"
	for i := 1; i <= 24; i++ {
		source += fmt.Sprintf("struct T%d { a: T%d, b: T%[2]d } fn f%[1]d(p: ptr<function, T%[1]d>) { f%[2]d(&p.a); f%[2]d(&p.b); }\n", i, i-1)
	}
	expect(t, pointerParameters, change{source, ""})

	small := strings.Join(strings.SplitAfter(source, "\n")[:5], "")
	if result, err := lower(small, []rewrite{pointerParameters}, nil); err != nil || result.Source == small {
		t.Errorf("a tree of four levels was not lowered: %v", err)
	}
}

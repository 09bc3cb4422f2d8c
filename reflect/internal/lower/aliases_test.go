package lower

import "testing"

func TestExpandAliases(t *testing.T) {
	expect(t, expandAliases,
		change{"alias N = i32; struct S { n: N } alias T = S; var<private> a: array<T, 2>;", ""},
		change{"alias V = vec2f; fn f(v: V) -> V { return V(1) + v; }", ""},
		change{"alias V = vec2f; fn f(v: V) { _ = array(v, v); }", "alias V = vec2f; fn f(v: vec2f) { _ = array(v, v); }"},
		change{"alias N = i32; var<workgroup> a: atomic<N>; fn f(t: texture_2d<N>) {}", "alias N = i32; var<workgroup> a: atomic<i32>; fn f(t: texture_2d<i32>) {}"},
		change{"alias N = vec2i; alias A = array<N, 2>; fn f(p: ptr<function, A>) { *p = A(); }",
			"alias N = vec2i; alias A = array<vec2i, 2>; fn f(p: ptr<function, array<vec2<i32>, 2> >) { *p = array<vec2<i32>, 2>(); }"},
	)
}

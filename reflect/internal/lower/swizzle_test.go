package lower

import "testing"

func TestSwizzleAssignments(t *testing.T) {
	in := func(statements string) string {
		return "fn f(p: ptr<function, vec3f>, i: i32) { var a: array<vec4i, 2>; " + statements + " }"
	}
	expect(t, swizzleAssignments,
		change{in("p.x = 1; *p = p.zyx;"), ""},
		change{in("p.zx = vec2(1);"), in("{ let value_: vec2<f32> = vec2(1); (*p).z = value_.x; (*p).x = value_.y; }")},
		change{in("(*p).gbr = vec3(1);"), in("{ let value_: vec3<f32> = vec3(1); (*p) = value_.zxy; }")},
		change{in("a[i].wzy.zx *= 1 +\n2;"),
			in("{ let vector_ = &a[i]; let value_: vec2<i32> = (*vector_).yw * (1 +\n2); (*vector_).y = value_.x; (*vector_).w = value_.y; }")},
		change{in("(p.zy).y += 1;"), in("(*p).y += 1;")},
		change{in("p.zx[i] = 1;"), in("(*p)[vec2<i32>(2, 0)[i]] = 1;")},
	)
}

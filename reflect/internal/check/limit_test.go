package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/diag"
)

// repeat formats n lines. The format can use %[1]d, from 0, and %[2]d, one more.
func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format+"%.0[3]s\n", i, i+1, "")
	}
	return b.String()
}

// TestLimits tries each limit from both sides.
func TestLimits(t *testing.T) {
	for _, c := range []struct {
		name   string
		most   int
		source func(n int) string
	}{
		{"members", 16383, func(n int) string { return "struct S {" + repeat(n, "m%[1]d: f32,") + "}" }},
		{"parameters", 255, func(n int) string { return "fn f(" + repeat(n, "p%[1]d: f32,") + ") {}" }},
		{"cases", 16383, func(n int) string { return "fn f() { switch 0 {" + repeat(n-1, "case %[1]d {}") + "default {} } }" }},
		{"listed elements", 32767, func(n int) string { return "const a = array(" + repeat(n, "0,") + ");" }},
		{"array length", 65535, func(n int) string { return fmt.Sprintf("var<private> a: array<f32, %d>;", n) }},
		{"array size", 1<<30 - 1, func(n int) string { return fmt.Sprintf("alias A = array<f32, %d>;", n) }},
		{"struct size", 1<<30 - 1, func(n int) string { return fmt.Sprintf("struct S { @size(%du) a: f32, b: f32 }", int64(n-1)*4) }},
		{"nested arrays", 255, func(n int) string { return "alias A0 = f32;" + repeat(n, "alias A%[2]d = array<A%[1]d, 1>;") }},
		{"nested structs", 255, func(n int) string { return "alias S0 = f32;" + repeat(n, "struct S%[2]d { s: S%[1]d }") }},
		{"doubling constants", 21, func(n int) string {
			return "fn f() { const c0 = 1;" + repeat(n, "const c%[2]d = array(c%[1]d, c%[1]d);") + "}"
		}},
		{"copied constants", 2047, func(n int) string {
			return "const c = array(" + repeat(1024, "0,") + ");" + repeat(n, "const c%[1]d = c;")
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if diags := diagnose(t, diag.NewFile("most", c.source(c.most))); len(diags) > 0 {
				t.Errorf("%d are refused: %s", c.most, diags[0].Message)
			}
			diags := diagnose(t, diag.NewFile("more", c.source(c.most+1)))
			if len(diags) != 1 || !strings.Contains(diags[0].Message, "the limit is") {
				t.Errorf("%d give %d diagnostics, want one that names the limit: %.500v", c.most+1, len(diags), diags)
			}
		})
	}
}

// TestLongChains would pass the limit on work, or take minutes, if any of these cost quadratic or exponential time.
func TestLongChains(t *testing.T) {
	const n = 10000
	const entry = "@compute @workgroup_size(1) fn "
	const texture = "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;"
	for name, source := range map[string]string{
		"constants used before they are declared": repeat(n, "const c%[1]d = c%[2]d + 1;") + fmt.Sprintf("const c%d = 0; const_assert c0 == %[1]d;", n),
		"overrides":                    repeat(n, "override o%[1]d = o%[2]d;") + fmt.Sprintf("override o%d = 0;", n) + entry + "main() { _ = o0; }",
		"calls that double":            repeat(n, "fn g%[1]d() { g%[2]d(); g%[2]d(); }") + fmt.Sprintf("fn g%d() {}", n) + entry + "main() { g0(); }",
		"a variable at each depth":     repeat(n, "var<private> v%[1]d: f32; fn g%[1]d() { v%[1]d = 1; g%[2]d(); }") + fmt.Sprintf("fn g%d() {}", n) + entry + "main() { g0(); }",
		"a passed pointer at each one": repeat(n, "var<private> v%[1]d: f32; fn g%[1]d(p: ptr<private, f32>) { *p = 1; g%[2]d(&v%[1]d); }") + fmt.Sprintf("fn g%d(p: ptr<private, f32>) {}", n),
		"entry points over one chain":  repeat(n, "fn g%[1]d() { v = 1; g%[2]d(); }"+entry+"e%[1]d() { g0(); }") + fmt.Sprintf("fn g%d() {} var<private> v: f32;", n),
		"a texture handed down": texture + repeat(n, "fn g%[1]d(t: texture_2d<f32>, s: sampler) { g%[2]d(t, s); g%[2]d(t, s); }") +
			fmt.Sprintf("fn g%d(t: texture_2d<f32>, s: sampler) { _ = textureSampleLevel(t, s, vec2f(), 0); }", n) + entry + "main() { g0(t, s); }",
		"an abstract table read often": "const table = array(" + repeat(n, "%[1]d,") + "); fn f(i: i32) {" + repeat(n, "_ = table[i];") + "}",
		"locals":                       "fn f() { let v0 = 0;" + repeat(n, "let v%[2]d = v0;") + "}",
	} {
		if diags := diagnose(t, diag.NewFile(name, source)); len(diags) > 0 {
			t.Errorf("%s: %s", name, diags[0].Message)
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	source := "struct S {" + repeat(2000, "@location(%[1]d) m%[1]d: f32,") + "}" + repeat(2000, "@fragment fn g%[1]d(s: S) {}")
	if diags := diagnose(t, diag.NewFile("wide", source)); len(diags) != 1 || !strings.Contains(diags[0].Message, "too complex") {
		t.Errorf("got %.500v", diags)
	}
}

func TestErrorsAreBounded(t *testing.T) {
	diags := diagnose(t, diag.NewFile("many", repeat(1000, "const c%[1]d = missing;")))
	if len(diags) != 101 || !strings.Contains(diags[100].Message, "too many errors") {
		t.Errorf("got %d diagnostics, the last: %v", len(diags), diags[len(diags)-1])
	}
}

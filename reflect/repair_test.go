package reflect_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// errorLines returns the lines of a source's errors, which Parse and a Loader must agree on.
func errorLines(t *testing.T, source string) (lines []int) {
	t.Helper()
	_, parsed := reflect.Parse("a.wgsl", []byte(source))
	_, loaded := reflect.NewLoader(fstest.MapFS{"a.wgsl": {Data: []byte(source)}}, "", nil).Load("a.wgsl")
	if fmt.Sprint(parsed) != fmt.Sprint(loaded) {
		t.Fatalf("Parse gives\n%v\nbut a Loader\n%v", parsed, loaded)
	}
	faults, _ := errors.AsType[reflect.Diagnostics](parsed)
	for _, d := range faults {
		lines = append(lines, d.At.Line())
	}
	return lines
}

func TestASyntaxErrorHidesNoOtherDeclaration(t *testing.T) {
	for source, want := range map[string][]int{
		"fn a() -> f32 { return 1 +; }\nfn b() { let x: i32 = 1.5; }\nfn c() { _ = a(); _ = nothing; }\n": {1, 2, 3},
		"fn a() {\nlet x = 1\nlet y: bool = x;\n}\n":                                                      {2, 3},
		"struct S { a: f32 b: f32 }\nfn f(s: S) -> f32 { return s.b; }\nconst k: u32 = -1;\n":             {1, 3},
		"fn a() -> f32 { if true { } }\nvar x = 1.0;\nreturn x;\n}\n":                                     {3},
		"enable f16 f16;\nconst h = 1h;\n":                                                                {1},
	} {
		if got := errorLines(t, source); !slices.Equal(got, want) {
			t.Errorf("got errors on the lines %v, want %v, in\n%s", got, want, source)
		}
	}
	files := fstest.MapFS{
		"a.wesl":   {Data: []byte("import package::lib::one;\nfn a( {}\nconst b: bool = one;\n")},
		"lib.wesl": {Data: []byte("const one = 1;\n")},
	}
	if _, err := reflect.NewLoader(files, "", nil).Load("a.wesl"); !strings.Contains(fmt.Sprint(err), "a.wesl:2:") || !strings.Contains(fmt.Sprint(err), "3 | const b") {
		t.Errorf("got %v, want errors on lines 2 and 3", err)
	}
}

// A valid shader that loses or repeats one sign has one mistake, and must not be told of others far from it.
func TestASyntaxErrorInventsNoOthers(t *testing.T) {
	const source = `struct Light {
    position: vec3f,
    range: f32,
}
const count = 4;
@group(0) @binding(0) var<uniform> lights: array<Light, count>;
var<private> total: f32;
fn fade(light: Light, at: vec3f) -> f32 {
    let d = distance(light.position, at);
    if d > light.range {
        return 0;
    }
    var share = 1 - d / light.range;
    const power = 2.0;
    return pow(share, power);
}
@fragment
fn main(@location(0) at: vec3f) -> @location(0) vec4f {
    for (var i = 0; i < count; i++) {
        total += fade(lights[i], at);
    }
    return vec4f(total);
}
`
	checkSlips(t, source)
}

func checkSlips(t *testing.T, source string) {
	for _, at := range regexp.MustCompile(`[(){};,:]`).FindAllStringIndex(source, -1) {
		for _, slip := range []string{source[:at[0]] + " " + source[at[1]:], source[:at[1]] + source[at[0]:]} {
			if _, want := syntax.Parse(diag.NewFile("a.wgsl", slip), syntax.WGSL); want != nil {
				if _, err := reflect.Parse("a.wgsl", []byte(slip)); err.Error() != want.Error() {
					t.Errorf("got %v\nwant %v", err, want)
				}
			}
		}
	}
}

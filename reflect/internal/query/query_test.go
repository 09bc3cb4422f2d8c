package query

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect/internal/link"
)

const library = `
// A lamp.
struct Light {
    position: vec3f, // in metres
    tint: vec3f,
    power: f32,
}
@group(0) @binding(0) var<storage> lights: array<Light>;
const PI = 3.5;
// The light at a point.
fn shine(light: Light, at: vec3f) -> vec3f { return light.tint; }
private fn hidden() {}
`

const imports = "import package::lib::light::{Light, lights, shine};\n"

// open returns a shader beside the library, and the offset of the cursor that ‸ marks in it.
func open(text string, varying ...string) (*File, int32) {
	files := fstest.MapFS{"main.wesl": {Data: []byte(strings.Replace(text, "‸", "", 1))}, "lib/light.wgsl": {Data: []byte(library)}}
	folder := link.NewFolder(project.Of(files, "", map[string]bool{"on": true, "off": false}))
	return Open(folder, "main.wesl", varying), int32(strings.Index(text, "‸"))
}

func TestCompletion(t *testing.T) {
	const members = "= position tint power"
	// After =, the words are all of the list. Otherwise the list has each, or lacks it if it has a minus.
	for text, want := range map[string]string{
		imports + "fn f() { lights[0].‸":                                       members,
		imports + "fn f() {\n  let a = lights[0].‸\n  let b = 1;\n}":           members,
		imports + "fn f() {\n  lights[i].‸\n  g(1);\n}":                        members,
		imports + "fn f(l: Light) { if l.po‸ \n@fragment fn g() {}":            members,
		imports + "fn f(l: ptr<function, Light>) { for (var i = 0; i < l.‸) }": members,
		imports + "fn f() { let l: Light = nonsense(; max(1, l.‸ }":            members,
		imports + "fn f(l: Light) {\n  //wgslgen:print 1, l.‸\n}":              members,
		imports + "fn f(l: Light) { @if(off) { let a = l.‸ } }":                members,
		imports + "fn f(l: Light) { switch 1 { case 1 { _ = l.‸":               members,
		imports + "fn f() {\n  later.‸\nconst later = Light();\n":              members,
		imports + "fn f() { shine(1).‸ }":                                      "= x y z xy xyz r g b rg rgb",
		"fn f() { vec2f(oops).y‸ }":                                            "= y yx yy x xy",
		"fn f() { frexp(1.5).‸ }":                                              "= fract exp",
		"struct S { a: f32, b: Oops, c }\nfn f(s: S) { s.‸ }":                  "= a b c",

		"fn f(p: f32) { let a = 1; { let gone = 2; } let b = ‸; let c = 3; }": "p a f sin vec3f true -gone -b -c -let -uniform",
		"fn f() { for (var i = 0; i < 2; i++) { ‸ } }":                        "i let return",
		"fn f() { loop { let a = 1; continuing { break if ‸ } } }":            "a",
		"fn f() { if true { let a = 1;\n  ‸\n":                                "a",
		"fn f() { @if(off) { let a = 1; ‸ } }":                                "a",
		imports + "fn f() { sh‸ }":                                            "shine lights Light package -PI",
		"import package::lib::light::*;\nconst a = ‸":                         "PI -hidden",
		imports + "struct S { a: ‸\n b: f32 }":                                "Light S vec3f -shine -sin",
		imports + "var<private> a: array<‸":                                   "Light f32 -shine",
		"var t: texture_storage_2d<rgba8unorm, ‸":                             "write",
		"fn f() -> @location(0) ‸":                                            "vec4f -sin",
		"fn f(a: i32) { if a < ‸":                                             "a sin",
		"var<‸":                                                               "uniform storage -read -f32",
		"var<storage, ‸":                                                      "= read write read_write",
		"fn f() {}\n@compute ‸":                                               "fn struct -sin",
		"fn f() {}\nst‸":                                                      "struct -sin",
		"@‸":                                                                  "vertex workgroup_size if",
		"fn f(@builtin(‸":                                                     "position vertex_index -sin",
		"struct S { @interpolate(flat, ‸":                                     "either -flat",
		"const N = 8;\n@workgroup_size(1, ‸":                                  "N",
		"enable f16, ‸":                                                       "subgroups -buffer_view",
		"diagnostic(off, ‸":                                                   "derivative_uniformity",
		"@if(on && !‸":                                                        "= off on",

		"import ‸":                                         "= package super",
		"import package::‸":                                "= lib main",
		"import super::lib::‸\nfn f() {}":                  "= light",
		"import package::lib::light::{Light, ‸":            "= Light PI lights shine",
		"import package::{lib::light::{PI}, lib::‸":        "= light",
		"const a = package::lib::light::‸":                 "= Light PI lights shine",
		"import package::lib::light;\nconst a = light::P‸": "= Light PI lights shine",

		"// a ‸": "=", "/* a.‸ */": "=", "const a = 1.‸": "=", "fn f() { let ‸": "=", "fn f(a: f32, ‸": "=", "struct S { a: f32, b‸ }": "=",
	} {
		file, offset := open(text)
		var got []string
		for _, c := range file.Complete(offset).Items {
			got = append(got, c.Text)
		}
		words := strings.Fields(want)
		if words[0] == "=" {
			if !slices.Equal(got, words[1:]) {
				t.Errorf("%q: got %v, want %v", text, got[:min(len(got), 12)], words[1:])
			}
			continue
		}
		for _, word := range words {
			if word, lacks := strings.CutPrefix(word, "-"); slices.Contains(got, word) == lacks {
				t.Errorf("%q: having `%s` is %t", text, word, lacks)
			}
		}
	}
}

func nameAt(t *testing.T, file *File, offset int32) ide.Name {
	t.Helper()
	i := slices.IndexFunc(file.Names(), func(n ide.Name) bool { return n.At.Start == offset })
	if i < 0 {
		t.Fatalf("there is no name at %d of %q", offset, file.Source().Text)
	}
	return file.Names()[i]
}

func TestDescriptions(t *testing.T) {
	for text, want := range map[string]ide.Description{
		"const ‸A = vec2(1, 2) * 3.0; // six":         {Code: "const A: vec2<abstract-float> = vec2(3.0, 6.0)", Doc: "six"},
		"@id(3) override ‸a = 2u + 1;":                {Code: "@id(3) override a: u32 = 3"},
		"fn f() { let a = 1u; ‸a + }":                 {Code: "let a: u32"},
		"fn f() { var ‸a: vec2f = oops( }":            {Code: "var a: vec2<f32>"},
		"fn f() { @if(off) let ‸a = 1.5; }":           {Code: "let a: f32"},
		"fn f(v: vec4u) { _ = v.‸xy; }":               {Code: "xy: vec2<u32>"},
		"alias ‸V = array<vec3f, 2>;":                 {Code: "alias V = array<vec3<f32>, 2>", Facts: "In bytes: size 32, stride 16, alignment 16."},
		"struct S { a: f32, @size(20) ‸b: vec3f }":    {Code: "@size(20) b: vec3f", Facts: "In `S`, in bytes: offset 16, size 20, alignment 16."},
		"struct ‸S { a: f32, b: array<vec2f> }":       {Code: "struct S { a: f32, b: array<vec2f> }", Facts: "In bytes: size 8 and 8 for each element, alignment 8."},
		"struct S { a: Oops, ‸b: f32 }":               {Code: "b: f32"},
		"fn f(@builtin(‸frag_depth) d: f32) {}":       {Code: "@builtin(frag_depth): f32", Facts: "It can be an output of a fragment stage."},
		"fn f() { ‸workgroupBarrier( }":               {Code: "fn workgroupBarrier()", Facts: "Only a compute stage can call it. It needs uniform control flow."},
		"// Does.\n//wgslgen:name G\n@compute fn ‸f(": {Code: "@compute fn f()", Doc: "Does."},
		imports + "// Mine.\nfn ‸f(l: Light) -> f32":  {Code: "fn f(l: Light) -> f32", Doc: "Mine."},
	} {
		file, offset := open(text)
		if diff := cmp.Diff(want, file.Describe(nameAt(t, file, offset))); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
}

// TestNames marks with « each other name of the thing at the cursor, and gives where that is declared.
func TestNames(t *testing.T) {
	for text, want := range map[string]string{
		"fn f(a: i32) { { let «a = a; ‸a++; } a++; }":                                                 "main.wesl:1:22",
		"fn f() { @if(on) let «a = 1; @else let «a = 2; _ = ‸a; }":                                    "main.wesl:1:22",
		"@if(off) fn «g() {}\n@else fn «g() {}\nfn f() { @if(x && !y) { @if(z) «g(); } ‸g(); }":       "main.wesl:2:10",
		"fn f() { let «a = 1;\n //wgslgen:assert ‸a > 0\n // a\n}":                                    "main.wesl:1:14",
		"struct A { «x: f32 } struct B { x: f32 }\nfn f(a: A, b: B, v: vec2f) { a.‸x + b.x + v.x + }": "main.wesl:1:12",
		"import package::lib::light::«PI as «P;\nconst a = ‸P + package::lib::light::«PI;":            "lib/light.wgsl:9:7",
		"import package::lib::«light;\nfn shine() { ‸light::shine(); }":                               "lib/light.wgsl:1:1",
		imports + "const tint = 1;\nfn f() { lights[0].‸tint = tint; }":                               "lib/light.wgsl:5:5",
		"const «N = 1;\nvar<private> a: array<Oops<‸N>, «N>;":                                         "main.wesl:1:7",
	} {
		file, offset := open(strings.ReplaceAll(text, "«", ""))
		name, marked := nameAt(t, file, offset), file.Source().Text
		for _, n := range slices.Backward(file.Names()) {
			if n.Of == name.Of {
				marked = marked[:n.At.Start] + "«" + marked[n.At.Start:]
			}
		}
		if marked != strings.Replace(text, "‸", "«", 1)+"\n" || strings.ReplaceAll(name.Declared.String(), `\`, "/") != want {
			t.Errorf("%q: got %q, declared at %s", text, marked, name.Declared)
		}
	}
}

func TestCalls(t *testing.T) {
	for text, want := range map[string]string{
		imports + "fn f() { shine(Light(), ‸":                      "shine(light: Light, [at: vec3f]) -> vec3f",
		imports + "fn f() { shine(Light(vec3f(1, 2, 3), (1 + ‸\n}": "Light(position: vec3f, [tint: vec3f], power: f32)",
		"fn f() { _ = vec3<u32>(1, ‸); }":                          "vec3<u32>(x: T, [y: T], z: T)",
		"fn f() { _ = bitcast<u32>(‸); }":                          "bitcast<T>([e: S]) -> T",
		"var t: texture_3d<f32>;\nfn f() { textureDimensions(t, ‸": "textureDimensions(t: texture_3d, [level?: i32|u32]) -> vec3<u32>",
		"fn f() { sin(1)‸; }":                                      "",
		"fn f(‸) {}":                                               "",
	} {
		file, offset := open(text)
		got, call := "", file.CallAt(offset)
		if len(call.Signatures) > 0 {
			s := call.Signatures[0]
			p := s.Params[call.Argument]
			got, _, _ = strings.Cut(fmt.Sprintf("%s[%s]%s", s.Text[:p.Start], s.Text[p.Start:p.End], s.Text[p.End:]), " where")
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestHints(t *testing.T) {
	const want = `struct S { a: f32«+ 12 bytes of padding», b: vec3f«+ 4 bytes of padding» }
struct IO { @location(0) a: f32, @location(1) b: vec3f }
fn f(s: S) { let a«: vec3<f32>» = s.b * 2; var b: f32; let c = ; var d«: u32» = 1u
`
	bare := strings.NewReplacer("«+ 12 bytes of padding»", "", "«+ 4 bytes of padding»", "", "«: vec3<f32>»", "", "«: u32»", "").Replace(want)
	file, _ := open(bare)
	for _, h := range slices.Backward(file.Hints()) {
		bare = bare[:h.Offset] + "«" + h.Text + "»" + bare[h.Offset:]
	}
	if bare != want {
		t.Errorf("got\n%s", bare)
	}
}

func TestInactive(t *testing.T) {
	file, _ := open(`@if(off) const a = 1;
@elif(chosen) const a = 2;
@elif(on) const a = 3;
@else const a = 4;
fn f() { @if(!on) { @if(off) a(); } @if(chosen && !chosen) b(); @if(unset) c(); }`, "chosen")
	var got []string
	for _, s := range file.Inactive() {
		got = append(got, file.Source().At(s).Text())
	}
	if diff := cmp.Diff([]string{"@if(off) const a = 1;", "@else const a = 4;", "@if(!on) { @if(off) a(); }", "@if(chosen && !chosen) b();"}, got); diff != "" {
		t.Error(diff)
	}
}

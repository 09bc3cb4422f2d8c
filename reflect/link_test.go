package reflect_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wgslgen/wgslgen/reflect"
)

func loader(files map[string]string) *reflect.Loader {
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return reflect.NewLoader(folder, "", nil)
}

func ExampleLoader() {
	folder := fstest.MapFS{
		"light.wgsl": {Data: []byte(`
// The sun.
struct Light { direction: vec3f, @if(shadows) bias: f32 }
@group(0) @binding(0) var<uniform> light: Light;
fn unused() {}`)},
		"main.wesl": {Data: []byte(`import package::light::light;
struct Light { colour: vec4f }
@fragment fn fs() -> @location(0) vec4f { return vec4f(light.direction, 1); }`)},
	}
	m, err := reflect.NewLoader(folder, "", map[string]bool{"shadows": false}).Load("main.wesl")
	if err != nil {
		fmt.Println(err)
		return
	}
	imported := m.EntryPoints[0].Bindings[0].Type.Struct
	fmt.Println(imported.Pos, imported.Name, imported.LinkedName, imported.Doc, len(imported.Members))
	fmt.Println(strings.Contains(m.Source, "unused"), m.Lines)
	// Output:
	// light.wgsl:3:8 Light Light0 The sun. 1
	// false [{1 main.wesl 1} {5 light.wgsl 4} {7 light.wgsl 2}]
}

func TestLibraryFaultsShowOnce(t *testing.T) {
	l := loader(map[string]string{
		"lib.wgsl": "struct S { x: u32 }\nfn used() -> u32 { return S().y; }\nfn unused() -> u32 { return 1.5; }",
		"a.wesl":   "struct S { y: u32 } fn f() { _ = package::lib::used(); }",
		"b.wesl":   "import package::lib::used as g; fn f() { _ = g(); }",
	})
	var all reflect.Diagnostics
	for path, want := range map[string]int{"a.wesl": 1, "b.wesl": 1, "lib.wgsl": 2} {
		_, err := l.Load(path)
		list, _ := errors.AsType[reflect.Diagnostics](err)
		all = append(all, list...)
		if len(list) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
	all = all.Sorted()
	if len(all) != 2 || all[0].At.String() != "lib.wgsl:2:31" || all[1].At.String() != "lib.wgsl:3:29" {
		t.Errorf("got\n%v", all)
	}
}

func TestWrittenNames(t *testing.T) {
	m, err := loader(map[string]string{
		"lib.wgsl": "const shade = 1; public override n: u32; @compute @workgroup_size(n) public fn run() {}",
		"main.wesl": "import package::lib::shade as colour; public import package::lib::{n as size, run as main};\n" +
			"struct S { colour: f32 } const c = colour;",
	}).Load("main.wesl")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, d := range []reflect.Decl{m.Structs[0].Members[0].Decl, m.Constants[1].Decl, m.Overrides[0].Decl, m.EntryPoints[0].Decl} {
		got = append(got, d.Name+"/"+d.LinkedName)
	}
	if want := "colour/colour shade/colour size/size main/main"; strings.Join(got, " ") != want {
		t.Errorf("got %q", got)
	}
}

// A name that another file has brought into the linked text is not in scope by that.
func TestMissingImport(t *testing.T) {
	_, err := loader(map[string]string{
		"lib.wgsl":  "fn outer() { inner(); } fn inner() {}",
		"main.wesl": "import package::lib::outer;\nfn f() { outer(); inner(); }",
	}).Load("main.wesl")
	if err == nil || !strings.HasPrefix(err.Error(), "main.wesl:2:19: ") || !strings.HasSuffix(err.Error(), "add `import package::lib::inner;`") {
		t.Errorf("got %v", err)
	}
}

// A library's diagnostic filter goes with its functions.
func TestImportedFilters(t *testing.T) {
	const main = "@fragment fn fs(@location(0) x: f32) { if x > 0 { package::lib::g(x); } }"
	const lib = "fn g(x: f32) { _ = dpdx(x); }"
	if _, err := loader(map[string]string{"main.wesl": main, "lib.wgsl": lib}).Load("main.wesl"); err == nil ||
		!strings.HasPrefix(err.Error(), "main.wesl:1:51: `package::lib::g` must be") || !strings.Contains(err.Error(), "lib.wgsl:1:20: note") {
		t.Errorf("got %v", err)
	}
	m, err := loader(map[string]string{"main.wesl": main, "lib.wgsl": "diagnostic(warning, derivative_uniformity);" + lib}).Load("main.wesl")
	if err != nil || len(m.Warnings) != 1 {
		t.Errorf("got %v", err)
	}
}

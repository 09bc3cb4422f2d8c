package link

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

type files = map[string]string

func folder(texts files, features map[string]bool) *Folder {
	fsys := fstest.MapFS{}
	for name, text := range texts {
		fsys[path.Clean(name)] = &fstest.MapFile{Data: []byte(text)}
	}
	return NewFolder(project.Of(fsys, "", features))
}

func mustLink(t *testing.T, texts files) *Shader {
	t.Helper()
	shader, err := folder(texts, map[string]bool{"on": true, "off": false}).Link("main.wesl")
	if err != nil {
		t.Fatal(err)
	}
	return shader
}

func TestLinkedText(t *testing.T) {
	for name, c := range map[string]struct{ main, lib, want string }{
		"a local does not capture a path": {
			"fn f() { let x = 1; _ = package::lib::x + x; }", "const x = 2;",
			"fn f() { let x = 1; _ = x0 + x; } const x0 = 2;"},
		"a local does not capture an alias": {
			"import package::lib::{x as y, g}; fn f() { _ = y; g(); }", "const x = 2; fn g() { let y = x; _ = x + y; }",
			"fn f() { _ = y0; g(); } const y0 = 2; fn g() { let y = y0; _ = y0 + y; }"},
		"the root does not capture a built-in": {
			"import package::lib::g; fn min() { g(); }", "fn g() { _ = min(1, 2); }",
			"fn min0() { g(); } fn g() { _ = min(1, 2); }"},
		"a library does not capture a built-in": {
			"fn f() { package::lib::min(); _ = min(1, 2); }", "fn min() {}",
			"fn f() { min0(); _ = min(1, 2); } fn min0() {}"},
		"a new name avoids later ones": {
			"const a = package::lib::a + package::lib::a0;", "const a = 1; const a0 = 2;",
			"const a = a1 + a0; const a1 = 1; const a0 = 2;"},
		"scopes": {
			"import package::lib::*; fn f(a: a) { for (var b = b; ; b++) {} loop { let c = 1; continuing { let d = c; break if d; } } _ = e; }",
			"alias a = u32; const b = 1; const c = 2; const d = 3; const e = 4;",
			"fn f(a: a) { for (var b = b; ; b++) {} loop { let c = 1; continuing { let d = c; break if d; } } _ = e; } alias a = u32; const b = 1; const e = 4;"},
		"paths in templates and attributes": {
			"import package::lib; @group(lib::G) @binding(0) var<storage> v: array<lib::T, lib::N>;", "const G = 0; const N = 2; alias T = u32;",
			"@group(G) @binding(0) var<storage> v: array<T, N>; const G = 0; alias T = u32; const N = 2;"},
		"directives": {
			"enable subgroups; fn f() { package::lib::g(); }", "enable f16; diagnostic(off, derivative_uniformity); fn g() {}",
			"enable f16; enable subgroups; fn f() { g(); } @diagnostic(off, derivative_uniformity) fn g() {}"},
		"a public import brings an entry point and an override": {
			"public import package::lib::{vs as main, n};", "@vertex public fn vs() { _ = n; } public override n: u32; fn unused() {}",
			"@vertex fn main() { _ = n; } override n: u32;"},
		"elif": {
			"@if(off) const a = 1; @elif(on && !off) const a = 2; @elif(on) const a = 3; @else const a = 4;", "",
			"const a = 2;"},
		"words stay apart":               {"@compute@if(on)fn f() {}", "", "@compute fn f() {}"},
		"a clause of a for":              {"fn f() { for (@if(off) var i = 0; ; @if(on) f()) {} }", "", "fn f() { for (; ; f()) {} }"},
		"naga's numbers can be excluded": {"@if(off) const a = 1lu; @else const a = 1u;", "", "const a = 1u;"},
		"excluded code is inert":         {"@if(off) fn f() { @if(unset) nowhere::g(); }", "", ""},
		"comments go with their declaration": {
			"import package::lib::S; // why\n// of a\n@if(off) const a = 1; // also of a\n// of b\n@if(on)\nconst b = S();",
			"// of the file\n\n// of S\nstruct S { x: u32 } // also of S\n// of T\nstruct T { x: u32 }",
			"// of b const b = S(); // of S struct S { x: u32 } // also of S"},
	} {
		t.Run(name, func(t *testing.T) {
			text := mustLink(t, files{"main.wesl": c.main, "lib.wgsl": c.lib}).Tree.Source.Text
			if got := strings.Join(strings.Fields(text), " "); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestFaults(t *testing.T) {
	library := files{
		"lib.wgsl":    "const light = 1; private const secret = 2; private struct S { x: u32 }",
		"other.wesl":  "import package::lib::secret; const light = 2;",
		"circle.wesl": "public import package::circle::x;",
		"broken.wgsl": "const x = ;",
	}
	for main, want := range map[string]string{
		"const a = package::lib::ligth;":                                "main.wesl:1:25: lib.wgsl declares no `ligth`|did you mean `light`",
		"import package::lbi::light; const a = light;":                  "main.wesl:1:17: there is no file lbi.wesl|did you mean `lib`",
		"const a = package::Lib::light;":                                "main.wesl:1:20: there is no file",
		"const a = package::no::lib::light;":                            "main.wesl:1:24: there is no folder no",
		"const a = lib::light;":                                         "main.wesl:1:11: unknown package `lib`|package::lib",
		"import lib; const a = lib;":                                    "main.wesl:1:8: unknown package `lib`",
		"const a = super::super::lib::light;":                           "main.wesl:1:18: this `super` leads out",
		"const a = package::lib::secret;":                               "main.wesl:1:25: `secret` is private|lib.wgsl:1:32",
		"const a = package::other::secret;":                             "main.wesl:1:27: other.wesl imports `secret` but",
		"const a = package::circle::x;":                                 "circle.wesl:1:32: the public imports of `x` go in a circle",
		"const a = package::broken::x + package::broken::x;":            "broken.wgsl:1:11: expected an expression",
		"import package::lib::light; const light = 1;":                  "main.wesl:1:22: `light` is both imported and declared",
		"import package::{lib::light, other::light};":                   "main.wesl:1:37: two imports bind",
		"import package::{lib::*, other::*}; const a = light;":          "main.wesl:1:47: more than one wildcard",
		"import package::nothing::*;":                                   "main.wesl:1:17: there is no file",
		"public import package::lib::light;":                            "main.wesl:1:29: a `public import` needs `light` to be public",
		"@compute private fn f() {}":                                    "main.wesl:1:21: `f` cannot be private",
		"private struct S { x: u32 } alias A = S;":                      "main.wesl:1:35: the alias `A` is more visible",
		"@if(true) const a = 1; const a = 2;":                           "main.wesl:1:30: `a` is declared twice",
		"@if(shadow) const a = 1; @if(shadow) const b = 1;":             "main.wesl:1:5: the feature `shadow` has no value|did you mean `shadows`",
		"@if(1 < 2) const a = 1;":                                       "main.wesl:1:5: a condition is made of",
		"const a = 1; @else const b = 1;":                               "main.wesl:1:14: `@else` must follow",
		"@if(true) @if(true) const a = 1;":                              "main.wesl:1:11: only one `@if`",
		"fn f() @if(true) {}":                                           "main.wesl:1:8: `@if` cannot stand here",
		"struct S { @if(false) x: u32 }":                                "main.wesl:1:8: a struct needs at least one member",
		"const a = 1; import package::lib::light;":                      "main.wesl:1:14: an import must come before",
		"import " + strings.Repeat("a::{", 999) + "b" + ";":             "main.wesl:1:136: this path is past the limit",
		"@if(true) const a = 1; @else const a = 2; @else const a = 3; ": "main.wesl:1:43: `@else` must follow",
	} {
		library["main.wesl"] = main
		_, err := folder(library, map[string]bool{"shadows": true}).Link("main.wesl")
		faults, _ := errors.AsType[diag.List](err)
		start, rest, _ := strings.Cut(want, "|")
		if len(faults) != 1 || !strings.HasPrefix(err.Error(), start) || !strings.Contains(err.Error(), rest) {
			t.Errorf("%.80s\ngot  %v\nwant %s", main, err, want)
		}
	}
}

func TestLinkedSizeIsBounded(t *testing.T) {
	long := strings.Repeat("a", 1<<20)
	main := "import package::lib::" + long + " as x; const y = package::lib::" + long + "; const z = array(" + strings.Repeat("x,", 10_000) + ");"
	_, err := folder(files{"main.wesl": main, "lib.wgsl": "const " + long + " = 1;"}, nil).Link("main.wesl")
	if err == nil || !strings.Contains(err.Error(), "with its imports, the shader is past the limit") {
		t.Errorf("got %v", err)
	}
}

func TestWildcardShadow(t *testing.T) {
	for main, want := range map[string]int{
		"import package::lib::*; const x = 1;":                                   1,
		"import package::lib::{*, y as x};":                                      1,
		"import package::lib::{*, x};":                                           0,
		"import package::lib::*; @diagnostic(off, wildcard_shadow) const x = 1;": 0,
		"import package::lib::*; diagnostic(off, wildcard_shadow); const x = 1;": 0,
	} {
		shader := mustLink(t, files{"main.wesl": main, "lib.wgsl": "@!wildcardable; const x = 2; const y = 3;"})
		if len(shader.Warnings) != want || strings.Contains(shader.Tree.Source.Text, "wildcard") {
			t.Errorf("%s\ngave %s\nwith %v", main, shader.Tree.Source.Text, shader.Warnings)
		}
	}
}

func TestFileResolution(t *testing.T) {
	shader, err := folder(files{
		"a/b/main.wesl": "const x = super::near::n + super::super::common::up + package::top + package::both::v;",
		"a/b/near.wgsl": "const n = 1;",
		"a/common.wgsl": "const up = 2;",
		"package.wesl":  "public import package::deep::top;",
		"deep.wesl":     "public const top = 3;",
		"both.wesl":     "const v = 4;",
		"both.wgsl":     "const v = 5;",
	}, nil).Link("a/b/main.wesl")
	if err != nil {
		t.Fatal(err)
	}
	want := "const x = n + up + top + v; const n = 1; const up = 2; const top = 3; const v = 4;"
	if got := strings.Join(strings.Fields(shader.Tree.Source.Text), " "); got != want {
		t.Errorf("got %s", got)
	}
}

// Each name in the linked text leads back to where it was written, both by its
// location and by the runs of lines.
func TestPositions(t *testing.T) {
	texts := files{
		"main.wesl": "import package::lib::{\n  shade as paint,\n};\n@if(off)\nconst gone = 1;\n@if(on)\nfn helper() {\n  paint(package::lib::Light());\n}\n",
		"lib.wgsl":  "enable f16;\nconst unused = 0;\n\n// Doc.\nstruct Light {\n  @if(off) a: u32,\n  é: u32,\n}\nfn helper() {}\nfn shade(l: Light) {\n  helper();\n}\n",
	}
	shader := mustLink(t, texts)
	tree := shader.Tree
	var got []string
	add := func(name syntax.Name) {
		at, line := tree.Source.At(name.Span), tree.Source.Line(name.Span.Start)
		got = append(got, fmt.Sprintf("%s=%s@%v", tree.Name(name.Symbol), tree.WrittenName(name), at))
		var run LineRun
		for _, r := range shader.Lines {
			if r.Line <= line {
				run = r
			}
		}
		if run.File != at.Filename() || run.FileLine+line-run.Line != at.Line() {
			t.Errorf("line %d is from %v, but its run is %v", line, at, run)
		}
	}
	add(tree.Directives[0].Names[0])
	for _, d := range tree.Decls {
		add(syntax.NameOf(d))
		syntax.Walk(d, func(n syntax.Node) bool {
			if id, ok := n.(*syntax.Ident); ok {
				add(id.Name)
			}
			return true
		})
	}
	want := []string{
		"f16=f16@lib.wgsl:1:8",
		"helper=helper@main.wesl:7:4", "paint=paint@main.wesl:8:3", "Light=package::lib::Light@main.wesl:8:9",
		"paint=shade@lib.wgsl:10:4", "Light=Light@lib.wgsl:10:13", "helper0=helper@lib.wgsl:11:3",
		"Light=Light@lib.wgsl:5:8", "u32=u32@lib.wgsl:7:6", "helper0=helper@lib.wgsl:9:4",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestHoweverSaved(t *testing.T) {
	for _, clean := range []string{"// A.\nconst a = 1;\n", "import package::lib::b;\n// A.\nconst a = b;\n"} {
		link := func(save func(string) string) string {
			return mustLink(t, files{"main.wesl": save(clean), "lib.wgsl": save("// B.\nconst b = 1;\n")}).Tree.Source.Text
		}
		want := link(strings.Clone)
		got := link(func(s string) string { return "\ufeff" + strings.ReplaceAll(strings.TrimSpace(s), "\n", "\r\n") })
		if got != want || !strings.HasPrefix(clean, "import") && got != clean {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestShaders(t *testing.T) {
	got, err := folder(files{"b.wgsl": "", "a/ü x.wesl": "", "a.wgsl": "", ".#b.wgsl": "", ".git/c.wgsl": "", "d.toml": ""}, nil).Shaders()
	if want := []string{"a.wgsl", "a/ü x.wesl", "b.wgsl"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := NewFolder(project.Of(fstest.MapFS{}, "shaders", nil)).Link("no.wgsl"); !errors.Is(err, fs.ErrNotExist) ||
		!strings.Contains(err.Error(), filepath.Join("shaders", "no.wgsl")) {
		t.Errorf("got %v", err)
	}
}

func TestSymlinkStaysInFolder(t *testing.T) {
	dir := t.TempDir()
	shaders := filepath.Join(dir, "shaders")
	err := os.CopyFS(dir, fstest.MapFS{
		"outside.wgsl":      {Data: []byte("const x = 1;")},
		"shaders/main.wesl": {Data: []byte("const a = package::lib::x;")},
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.Join("..", "outside.wgsl"), filepath.Join(shaders, "lib.wgsl")); err != nil {
		t.Skip(err)
	}
	root, err := os.OpenRoot(shaders)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	if _, err := NewFolder(project.Of(root.FS(), "", nil)).Link("main.wesl"); err == nil || !strings.Contains(err.Error(), "main.wesl:1:20: read lib.wgsl: path escapes") {
		t.Errorf("got %v", err)
	}
}

// A ring of files that import each other links from every root at once.
func TestConcurrentCycles(t *testing.T) {
	const n = 20
	texts := files{}
	for i := range n {
		texts[fmt.Sprintf("m%d.wesl", i)] = fmt.Sprintf("import package::m%d::*; const a%d = 1; const b%[2]d = a%[1]d;", (i+1)%n, i)
	}
	f := folder(texts, nil)
	var group sync.WaitGroup
	for name := range texts {
		group.Go(func() {
			if shader, err := f.Link(name); err != nil || len(shader.Tree.Decls) != 3 {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
	group.Wait()
}

package reflect_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/reflect"
)

// FuzzFrontEnd takes a shader and a library through the parser, the linker and
// the checks. Whatever they hold:
//
//   - the result is a module that encodes, or diagnostics that point into the files and print;
//   - linked text is valid WGSL by itself;
//   - a valid module can be lowered, and stays valid;
//   - a loader accepts all that Parse does, and leaves it as it is.
func FuzzFrontEnd(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, main, lib string) {
		_, parseErr := reflect.Parse("main.wesl", []byte(main))
		checkDiagnostics(t, parseErr)

		folder := fstest.MapFS{"main.wesl": {Data: []byte(main)}, "lib.wgsl": {Data: []byte(lib)}}
		m, err := reflect.NewLoader(folder, "", map[string]bool{"a": true, "b": false}).Load("main.wesl")
		checkDiagnostics(t, err)
		if err != nil {
			if parseErr == nil {
				t.Fatalf("Parse accepts what Load refuses: %v", err)
			}
			return
		}
		if _, err := json.Marshal(m); err != nil {
			t.Fatal(err)
		}
		checkLowering(t, m)
		if m.Lines != nil {
			if _, err := reflect.Parse("linked", []byte(m.Source)); err != nil {
				t.Fatalf("the linked text is not valid: %v", err)
			}
		} else if !strings.Contains(main, "\r") && !strings.HasPrefix(m.Source, strings.TrimPrefix(main, "\ufeff")) {
			t.Fatalf("plain WGSL became %q", m.Source)
		}
	})
}

func checkDiagnostics(t *testing.T, err error) {
	if err == nil {
		return
	}
	list, ok := errors.AsType[reflect.Diagnostics](err)
	if !ok || !list.HasErrors() {
		t.Fatalf("the error is a %T: %v", err, err)
	}
	for _, d := range list {
		if at := d.At; at.File == nil || at.Start < 0 || at.End < at.Start || int(at.End) > len(at.File.Text) {
			t.Fatalf("%q is at %+v", d.Message, at.Span)
		}
		if text := d.Message + d.Help; d.Message == "" || strings.Contains(text, "%!") && !strings.Contains(d.At.File.Text, "%") {
			t.Fatalf("a malformed message: %q", text)
		}
	}
	if text := list.Text(false); strings.ContainsAny(text, "\x1b\r\x00") {
		t.Fatalf("a control character is printed: %q", text)
	}
}

func addSeeds(f *testing.F) {
	const lib = `enable f16; diagnostic(off, derivative_uniformity);
// Doc.
public struct S { @if(a) x: f16, @else y: u32, @align(16) v: array<vec3f, N> }
const N = 2; private const hidden = 1; public override o: u32; const_assert N > hidden;
@group(0) @binding(0) var<storage> s: S;
fn min(p: ptr<function, f32>) -> f32 { *p = dpdx(*p); return s.v[0].x; }`
	for _, main := range []string{
		"import package::lib::{S as T, s, min}; public import super::lib::o;\n@fragment fn f() { var x = 1.0; _ = min(&x) + s.v[o].y; _ = T(); }",
		"import package::lib::*; @!wildcardable; @if(!a || b) const c = 1; @elif(a) const c = package::lib::N; // c\nalias A = array<S, c>;",
		"fn f(@if(b) p: u32) { loop { @if(a) break; @if(a) continuing { @if(b) break if true; } } switch 1 { @if(b) case 1 {} default {} } }",
		"var<workgroup> w: u32; fn g(p: ptr<function, u32>) { for (; *p < 2; *p += w) { workgroupBarrier(); } }\n" +
			"@compute @workgroup_size(1) fn f(@builtin(local_invocation_index) i: u32) { var v = i; if v > 0 { v = 0; } g(&v); }",
	} {
		f.Add(main, lib)
	}
	// The checker's tests, a paragraph at a time so that some are valid.
	paths, _ := filepath.Glob(filepath.Join("internal", "*", "testdata", "*.wgsl"))
	examples, _ := filepath.Glob(filepath.Join(testenv.Root(), "examples", "shaders", "*.wgsl"))
	for i, path := range append(paths, examples...) {
		src, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(src), "")
		if i < len(paths) {
			for part := range strings.SplitSeq(string(src), "\n\n") {
				f.Add(part, "")
			}
		}
	}
}

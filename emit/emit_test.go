package emit_test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/reflect"
)

const tint = `// The colour.
struct Tint {
    color: vec4f, // linear
}
const GAIN = 2.0;
override strength = 1.0;

//wgslgen:dynamic
@group(0) @binding(0) var<uniform> tint: Tint;
@group(0) @binding(1) var<uniform> spare: Tint;

/* Tints
   the screen. */
//wgslgen:pipeline blend=alpha
@fragment
fn fs_main() -> @location(0) vec4f {
    return tint.color * GAIN * strength;
}
`

func TestOutputDoesNotDependOnHowFilesWereSaved(t *testing.T) {
	generate := func(folder, source string) map[string][]byte {
		pkg, err := emit.Generate(testenv.WriteFiles(t, filepath.Join(t.TempDir(), folder), map[string]string{"post/tint.wgsl": source}), emit.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return pkg.Files
	}
	want := generate("shaders", tint)
	for name, got := range map[string]map[string][]byte{
		"CRLF":            generate("shaders", strings.ReplaceAll(tint, "\n", "\r\n")),
		"CR":              generate("shaders", strings.ReplaceAll(tint, "\n", "\r")),
		"byte-order mark": generate("shaders", "\ufeff"+tint),
		"no last newline": generate("shaders", strings.TrimSpace(tint)),
		"another folder":  generate("mes créations/着色器 [1]", tint),
	} {
		if !maps.EqualFunc(got, want, bytes.Equal) {
			t.Errorf("%s gives other output:\n%s", name, got)
		}
	}
}

func TestInterfaceChangesOnlyWithWhatGoSees(t *testing.T) {
	digest := func(source string) string {
		module, err := reflect.Parse("tint.wgsl", []byte(source))
		if err != nil {
			t.Fatal(err)
		}
		return emit.Describe(".", "tint.wgsl", module).Interface
	}
	for _, edit := range []struct {
		old, new string
		changes  bool
	}{
		{"// The colour.", "\n\n// Another comment.", false},
		{"return tint", "let x = 1; return 0.5 * tint", false},
		{"@fragment", "fn helper() {}\n@fragment", true}, // parts the directive from its entry point
		{"const GAIN", "fn helper() {}\nconst GAIN", false},
		{"color: vec4f", "@size(32) color: vec4f", true},
		{"GAIN = 2.0", "GAIN = 3.0", true},
		{"strength = 1.0", "strength: f32", true},
		{"* strength", "", true},
		{"@binding(0)", "@binding(2)", true},
		{"return tint", "return spare", true},
		{"return tint", "discard; return tint", true},
		{"@location(0)", "@location(1)", true},
		{"//wgslgen:dynamic", "", true},
		{"blend=alpha", "blend=add", true},
	} {
		if changes := digest(strings.Replace(tint, edit.old, edit.new, 1)) != digest(tint); changes != edit.changes {
			t.Errorf("%q for %q: changed is %t", edit.new, edit.old, changes)
		}
	}
}

func TestWriteLeavesAloneWhatIsUpToDate(t *testing.T) {
	pkg, err := emit.Generate(testenv.WriteFiles(t, filepath.Join(t.TempDir(), "shaders"), map[string]string{"tint.wgsl": tint}), emit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const killed = ".wgslgen-0123456789abcdef.tmp"
	testenv.WriteFiles(t, pkg.Dir, map[string]string{
		"wgslgen.go":   string(pkg.Files["wgslgen.go"]),
		"tint.wgsl.go": strings.ReplaceAll(string(pkg.Files["tint.wgsl.go"]), "\n", "\r\n"), // as Git checks out on Windows
		killed:         "half a fi",
	})
	past := time.Now().Add(-time.Hour).Truncate(time.Minute)
	for _, name := range []string{"wgslgen.go", "tint.wgsl.go", killed} {
		if err := os.Chtimes(filepath.Join(pkg.Dir, name), past, past); err != nil {
			t.Fatal(err)
		}
	}
	if err := pkg.Write(); err != nil {
		t.Fatal(err)
	}
	entries, _ := os.ReadDir(pkg.Dir)
	for _, entry := range entries {
		if info, _ := entry.Info(); len(entries) != 2 || !info.ModTime().Equal(past) {
			t.Errorf("%s was written at %v", entry.Name(), info.ModTime())
		}
	}
}

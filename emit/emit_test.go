package emit_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/testenv"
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

func TestRunsAtTheSameTimeAgree(t *testing.T) {
	pkg, err := emit.Generate(testenv.WriteFiles(t, filepath.Join(t.TempDir(), "shaders"), map[string]string{"tint.wgsl": tint}), emit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	stale := map[string]string{}
	for i := range 300 {
		stale[fmt.Sprintf("old%d.wgsl.go", i)] = string(pkg.Files["wgslgen.go"])
	}
	testenv.WriteFiles(t, pkg.Dir, stale)
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			if err := pkg.Write(); err != nil {
				t.Errorf("%.200v", err)
			}
		})
	}
	runs.Wait()
	if entries, _ := os.ReadDir(pkg.Dir); len(entries) != len(pkg.Files) {
		t.Errorf("the folder has %d files, not %d", len(entries), len(pkg.Files))
	}
}

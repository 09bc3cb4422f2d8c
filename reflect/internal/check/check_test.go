package check_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

func diagnose(t *testing.T, source *diag.File) diag.List {
	t.Helper()
	file, diags := syntax.Parse(source, syntax.WGSL)
	if diags.HasErrors() {
		t.Fatalf("%.2000v", diags)
	}
	_, diags = check.File(file)
	return diags
}

// TestFiles checks each file in testdata. A line that ends in "// ERROR text" must cause just one diagnostic,
// in whose message, notes or help each part of the text between ellipses stands. No other line may cause any.
func TestFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.wgsl")
	if len(paths) == 0 {
		t.Fatal("no test files")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			want := map[int]string{}
			for i, line := range strings.Split(string(text), "\n") {
				if _, message, ok := strings.Cut(line, "// ERROR "); ok {
					want[i+1] = message
				}
			}
			for _, d := range diagnose(t, diag.NewFile(path, string(text))) {
				if parts, ok := want[d.At.Line()]; !ok || !says(d, parts) {
					t.Errorf("unexpected:\n%v", d)
				}
				delete(want, d.At.Line())
			}
			for line, message := range want {
				t.Errorf("%s:%d: missing: %s", path, line, message)
			}
		})
	}
}

func says(d *diag.Diagnostic, parts string) bool {
	text := d.Message + "\n" + d.Help
	for _, note := range d.Notes {
		text += "\n" + note.Message
	}
	for part := range strings.SplitSeq(parts, " ... ") {
		if !strings.Contains(text, part) {
			return false
		}
	}
	return true
}

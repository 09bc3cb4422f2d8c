package emit_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/testenv"
)

func TestACommentMakesASmallDiff(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "shaders")
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(testenv.Root(), "examples", "shaders"))); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "common", "mesh.wgsl")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	generate := func(lines []string) map[string][]byte {
		if err := os.WriteFile(path, []byte(strings.Join(lines, "")), 0o666); err != nil {
			t.Fatal(err)
		}
		pkg, err := emit.Generate(dir, emit.Options{Exclude: []string{"*_test.wgsl"}}) // each has its own copy of what it imports
		if err != nil {
			t.Fatal(err)
		}
		return pkg.Files
	}
	lines := slices.Collect(strings.Lines(string(text)))
	before, most := generate(lines), 0
	for at := range len(lines) + 1 {
		var changes []byte
		for name, after := range generate(slices.Insert(slices.Clone(lines), at, "// A remark.\n")) {
			changes = append(changes, diff.Diff(name, before[name], name, after)...)
		}
		count := func(start string) int { return bytes.Count(changes, []byte("\n"+start)) }
		changed := count("+") + count("-") - count("+++ ") - count("--- ")
		most = max(most, changed)
		if changed == 0 || changed > 10 {
			t.Errorf("a comment after line %d changes %d lines:\n%s", at, changed, changes)
		}
	}
	t.Log("at most", most)
}

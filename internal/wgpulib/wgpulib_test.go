//go:build (linux || darwin || windows) && (amd64 || arm64)

package wgpulib_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

func TestSearchOrder(t *testing.T) {
	t.Setenv(wgpulib.PathVariable, "")
	cache, err := wgpulib.Cache()
	if err != nil {
		t.Skip(err)
	}
	tried := func() (paths []string, advice string) {
		_, refusals := wgpulib.Find(func(wgpulib.Library) error { return errors.New("not accepted") })
		for _, refusal := range refusals {
			paths = append(paths, refusal.Path)
		}
		return paths, refusals.Error()
	}
	paths, advice := tried()
	if !strings.HasPrefix(paths[0], cache) || !slices.Contains(paths[1:], wgpulib.FileName(runtime.GOOS)) || !strings.Contains(advice, "`go tool wgslgen setup`") {
		t.Errorf("the error is: %s", advice)
	}
	dir := t.TempDir()
	for _, path := range []string{dir, filepath.Join(dir, "mine.so")} {
		t.Setenv(wgpulib.PathVariable, path)
		paths, _ := tried()
		for _, candidate := range paths {
			if !strings.HasPrefix(candidate, path) {
				t.Errorf("with %s set to %s, %s is tried", wgpulib.PathVariable, path, candidate)
			}
		}
	}
}

// TestWrongLibrary puts each library at one path. If the last were still loaded, Windows would not
// let it be replaced, and other systems would give it again in place of the new one.
func TestWrongLibrary(t *testing.T) {
	path := filepath.Join(t.TempDir(), wgpulib.FileName(runtime.GOOS))
	t.Setenv(wgpulib.PathVariable, path)
	for _, c := range []struct{ source, cause string }{
		{"", "file does not exist"},
		{"int other;", "it is not wgpu-native"},
		{"unsigned wgpuGetVersion(void) { return 0x19000202; }", "it is version 25.0.2.2"},
		{"unsigned wgpuGetVersion(void) { return 0x1b000401; }", "not accepted"},
		{`char *source = "wgpu-core-29.0.1/src"; unsigned wgpuGetVersion(void) { return 0; }`, "it reports no version"},
		{`char *source = "wgpu-core-27.0.3/src"; unsigned wgpuGetVersion(void) { return 0; }`, "not accepted"},
	} {
		if c.source != "" {
			if err := os.WriteFile(path, testenv.SharedLibrary(t, c.source), 0o777); err != nil {
				t.Fatal(err)
			}
		}
		library, refusals := wgpulib.Find(func(wgpulib.Library) error { return errors.New("not accepted") })
		for _, want := range []string{path + ": " + c.cause, "wgslgen setup", wgpulib.PathVariable} {
			if library.Path != "" || !strings.Contains(refusals.Error(), want) {
				t.Errorf("for %q, the error lacks %q: %v", c.source, want, refusals)
			}
		}
	}
}

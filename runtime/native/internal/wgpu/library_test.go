//go:build (linux || darwin || windows) && (amd64 || arm64)

package wgpu

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
)

func TestSearchOrder(t *testing.T) {
	t.Setenv(PathVariable, "")
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Skip(err)
	}
	paths := candidates()
	if !strings.HasPrefix(paths[0], cache) || !slices.Contains(paths[1:], libraryName()) {
		t.Errorf("the order is %q", paths)
	}
	dir := t.TempDir()
	for _, path := range []string{dir, filepath.Join(dir, "mine.so")} {
		t.Setenv(PathVariable, path)
		for _, candidate := range candidates() {
			if !strings.HasPrefix(candidate, path) {
				t.Errorf("with %s set to %s, %s is tried", PathVariable, path, candidate)
			}
		}
	}
}

func TestWrongLibrary(t *testing.T) {
	dir := t.TempDir()
	build := func(name, source string) string {
		path := filepath.Join(dir, name+"-"+libraryName())
		command := exec.Command("cc", "-shared", "-o", path, "-x", "c", "-")
		command.Stdin = strings.NewReader(source)
		if err := command.Run(); err != nil {
			testenv.Missing(t, "a C compiler", err)
		}
		return path
	}
	for path, cause := range map[string]string{
		filepath.Join(dir, libraryName()):                                    "file does not exist",
		build("other", "int other;"):                                         "it is not wgpu-native",
		build("old", "unsigned wgpuGetVersion(void) { return 0x19000202; }"): "it is version 25.0.2.2",
		build("unversioned", `char *source = "wgpu-core-29.0.1/src"; unsigned wgpuGetVersion(void) { return 0; }`): "it reports no version",
		build("brewed", `char *source = "wgpu-core-27.0.3/src"; unsigned wgpuGetVersion(void) { return 0; }`):      "it has no wgpuCreateInstance",
		build("stripped", "unsigned wgpuGetVersion(void) { return 0x1b000401; }"):                                  "it has no wgpuCreateInstance",
	} {
		_, err := loadFirst([]string{path}, new(Functions))
		for _, want := range []string{path + ": " + cause, "make setup", "conda-forge", PathVariable} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("the error lacks %q: %v", want, err)
			}
		}
	}
}

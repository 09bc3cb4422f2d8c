//go:build (linux || darwin || windows) && (amd64 || arm64)

package wgpu

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

func TestMissingFunction(t *testing.T) {
	path := filepath.Join(t.TempDir(), "stripped.lib")
	if err := os.WriteFile(path, testenv.SharedLibrary(t, "unsigned wgpuGetVersion(void) { return 0x1b000401; }"), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv(wgpulib.PathVariable, path)
	if _, refusals := wgpulib.Find(new(Functions).bind); !strings.Contains(refusals.Error(), path+": it has no wgpuCreateInstance") {
		t.Error(refusals)
	}
}

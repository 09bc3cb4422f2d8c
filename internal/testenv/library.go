package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

// Library returns the path of the wgpu-native that the native driver takes.
func Library(t testing.TB) string {
	t.Helper()
	library, refusals := wgpulib.Find(nil)
	if !filepath.IsAbs(library.Path) {
		Missing(t, "wgpu-native at a known path", refusals)
	}
	return library.Path
}

// SharedLibrary returns the content of a shared library that is built from C source.
func SharedLibrary(t testing.TB, source string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "built.lib")
	command := exec.Command("cc", "-shared", "-o", path, "-x", "c", "-")
	command.Stdin = strings.NewReader(source)
	if err := command.Run(); err != nil {
		Missing(t, "a C compiler", err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

//go:build amd64 || arm64

package wgpulib_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

// TestRefusedLibraryCanBeRemoved needs no C compiler, as Windows loads a program as it does a library.
func TestRefusedLibraryCanBeRemoved(t *testing.T) {
	program, err := os.Executable()
	content, readErr := os.ReadFile(program)
	path := filepath.Join(t.TempDir(), "wgpu_native.dll")
	if err := errors.Join(err, readErr, os.WriteFile(path, content, 0o666)); err != nil {
		t.Fatal(err)
	}
	if _, err := wgpulib.Open(path); err == nil || err.Error() != "it is not wgpu-native" {
		t.Errorf("the error is %v", err)
	}
	if err := os.Remove(path); err != nil {
		t.Error(err)
	}
}

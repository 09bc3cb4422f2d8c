package install

import (
	"os"
	"path/filepath"

	"github.com/wgslgen/wgslgen/internal/atomicfile"
	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

// Copy puts a target's library into a folder, and returns its path there.
func Copy(library string, target Target, dir string) (string, error) {
	content, err := os.ReadFile(library)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, wgpulib.FileName(target.OS))
	return path, writeFile(path, content)
}

// writeFile replaces a file in one step, so that a program that has the old one loaded is not harmed.
func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, content, 0o644)
}

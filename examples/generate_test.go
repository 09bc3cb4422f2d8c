//go:build !js

package examples

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestGenIsUpToDate(t *testing.T) {
	// go test reruns a test only for the files that it opens itself.
	for _, dir := range []string{"shaders", "gen", "viewer/shaders", "viewer/gen", "sort", "solver", "recipes", "../emit", "../reflect"} {
		if err := filepath.WalkDir(dir, func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
	}
	for _, shaders := range []string{"./shaders", "./viewer/shaders", "./sort/shaders", "./solver/shaders", "./recipes/shaders"} {
		if diff, err := exec.CommandContext(t.Context(), "go", "tool", "wgslgen", "-check", shaders).CombinedOutput(); err != nil {
			t.Errorf("run go generate ./examples/...: %v\n%s", err, diff)
		}
	}
}

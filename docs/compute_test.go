//go:build !js

package docs

import (
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/native"
)

// TestComputeRecipe saves the page's files, runs its commands, and compares what they print.
func TestComputeRecipe(t *testing.T) {
	testenv.Device(t, native.Driver{})
	testenv.Go(t, testenv.Root(), "mod", "download")
	r, printed := &reader{T: t, dir: t.TempDir(), files: map[string]string{}}, ""
	for _, b := range readBlocks(t, "compute.md") {
		switch b.language {
		case "sh":
			r.commands += b.text
		case "go", "wgsl":
			name, _ := namedFile(b)
			r.files[name] = b.text
		case "text":
			printed = b.text
		}
	}
	if out, err := r.run(); err != nil || printed == "" || out != printed {
		t.Errorf("the recipe gives %v, and prints:\n%s\nwant:\n%s", err, out, printed)
	}
}

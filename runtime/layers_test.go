//go:build !js

package runtime_test

import (
	"go/build"
	"path"
	"strings"
	"testing"
)

// layers lists the runtime's packages. Each may import only those on lines before its own.
var layers = [][]string{
	{"desc"},
	{"driver", "internal/caller", "internal/option", "internal/sealed"},
	{"internal/store"},
	{"internal/arena", "internal/bindgroup", "internal/bundle", "internal/meshpool", "internal/picture", "internal/pipeline"},
	{"internal/readback", "internal/record"},
	{"internal/frame"},
	{"."},
	{"diagnose", "impl"},
}

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/wgslgen/wgslgen/"
	allowed := map[string]bool{}
	for _, layer := range layers {
		for _, dir := range layer {
			pkg, err := build.ImportDir(dir, 0)
			must(t, err)
			for _, imported := range pkg.Imports {
				if ours, ok := strings.CutPrefix(imported, module); ok && !allowed[ours] && !strings.HasPrefix(ours, "internal/") {
					t.Errorf("%s imports %s", dir, ours)
				}
			}
		}
		for _, dir := range layer {
			allowed[path.Join("runtime", dir)] = true
		}
	}
}

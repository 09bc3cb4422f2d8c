package main

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
)

func TestShaderFolder(t *testing.T) {
	dir := testenv.WriteFiles(t, t.TempDir(), map[string]string{
		"go.mod":            "module m",
		"main.go":           "//go:generate stringer ./art\r\n//go:generate go tool wgslgen vet ./art\r\n//go:generate go tool wgslgen -feature fog \"./my art\" -o x\r\n",
		"gen/doc.go":        "//go:generate go run example.com/cmd/wgslgen@v1 -feature hdr=false ../effects\n",
		"p/wesl.toml":       `root = "src"`,
		"p/gen.go":          "//go:generate wgslgen -feature own .\n",
		"loose/top.wgsl":    "",
		"a/shaders/x/.keep": "",
	})
	for _, c := range [][3]string{ // the file, -root, and the folder with its features
		{"my art/x/a.wgsl", "", "my art map[fog:true]"},
		{"effects/a.wgsl", "", "effects map[hdr:false]"},
		{"p/src/x/a.wgsl", "", "p/src map[own:true]"},
		{"a/shaders/x/a.wgsl", "", "a/shaders map[]"},
		{"loose/x/y/a.wgsl", "", "loose map[]"},
		{"art/x/a.wgsl", "", "art/x map[]"},
		{"art/x/a.wgsl", filepath.Join(dir, "art"), "art map[]"},
	} {
		folder, options := shaderFolder(filepath.Join(dir, c[0]), dir, c[1])
		folder, _ = filepath.Rel(dir, folder)
		if got := fmt.Sprint(filepath.ToSlash(folder), " ", options.Features); got != c[2] {
			t.Errorf("%s is in %s, not %s", c[0], got, c[2])
		}
	}
}

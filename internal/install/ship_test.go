//go:build !js

package install

import (
	"bytes"
	"compress/gzip"
	"go/build"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
)

func TestEmbedKeepsTargetsApart(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my-lib")
	for _, r := range append(releases[:2:2], releases...) { // some are written twice
		library := testenv.WriteFiles(t, t.TempDir(), map[string]string{"library": r.build})
		must(t, Embed(filepath.Join(library, "library"), r.target, dir))
	}
	for _, r := range append([]release{{target: Target{"js", "wasm"}}}, releases...) {
		pkg, err := (&build.Context{GOOS: r.target.OS, GOARCH: r.target.Arch, Compiler: "gc"}).ImportDir(dir, 0)
		must(t, err)
		var carried []string
		for _, name := range pkg.EmbedPatterns {
			packed, err := os.ReadFile(filepath.Join(dir, name))
			must(t, err)
			unpacker, err := gzip.NewReader(bytes.NewReader(packed))
			must(t, err)
			content, err := io.ReadAll(unpacker)
			must(t, err)
			carried = append(carried, string(content))
		}
		if pkg.Name != "wgpunative" || !slices.Equal(carried, strings.Fields(r.build)) {
			t.Errorf("for %s, the package %s carries %q", r.target, pkg.Name, carried)
		}
	}
}

func TestEmbedReplacesOnlyItsOwnFiles(t *testing.T) {
	dir := testenv.WriteFiles(t, t.TempDir(), map[string]string{"wgpu_native.go": "package mine"})
	err := Embed(filepath.Join(dir, "wgpu_native.go"), foreign, dir)
	if files, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), "is in the way") || len(files) != 1 {
		t.Errorf("the error is %v, and the files are %v", err, files)
	}
}

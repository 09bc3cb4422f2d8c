package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
)

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, path string
		want          bool
	}{
		{"shaders/**/*.wesl", "shaders/a.wesl", true},
		{"shaders/**/*.wesl", "shaders/x/y/a.wesl", true},
		{"shaders/**/*.wesl", "shaders/a.wgsl", false},
		{"*.wesl", "shaders/a.wesl", false},
		{"shaders/*", "shaders/x/a.wesl", false},
		{"shaders/**", "shaders/x/a.wesl", true},
		{"**/test", "shaders/test/x/a.wesl", true},
		{"**/test", "shaders/tests/a.wesl", false},
		{"shaders/?.wesl", "shaders/é.wesl", true},
		{"shaders/[a].wesl", "shaders/[a].wesl", true},
		{strings.Repeat("**/", 100) + "b", strings.Repeat("a/", 100) + "c", false},
	} {
		if got := matchesStart(split(c.pattern), split(c.path)); got != c.want {
			t.Errorf("%s on %s gave %t", c.pattern, c.path, got)
		}
	}
}

// Two packages of one name stay apart, one that has two names is one, and each path leads to its file and back.
func TestPaths(t *testing.T) {
	files := map[string]string{
		"app/wesl.toml":            "[dependencies]\nnoise.path = '../one'\nlib.path = '../lib'\ninner.path = 'shaders/inner'",
		"lib/wesl.toml":            "root = '.'\n[dependencies]\nnoise.path = '../two'\nsame.path = '../one'",
		"app/shaders/a.wesl":       "a.wesl",
		"app/shaders/inner/a.wesl": "inner/a.wesl",
		"one/a.wesl":               "@noise/a.wesl",
		"two/deep/a.wesl":          "@noise2/deep/a.wesl",
		"lib/a.wesl":               "@lib/a.wesl",
	}
	t.Chdir(testenv.WriteFiles(t, t.TempDir(), files))
	p, err := Open("app", Flags{})
	if err != nil || p.Faults.HasErrors() {
		t.Fatal(err, p.Faults)
	}
	defer p.Close()
	for name, path := range files {
		if filepath.Base(name) == FileName {
			continue
		}
		inFS, _ := fs.ReadFile(p.FS(), path)
		onDisk, _ := os.ReadFile(p.Filename(path))
		if string(inFS) != path || string(onDisk) != path || p.Path(p.Filename(path)) != path {
			t.Errorf("%s holds %q; it is named %s, which holds %q", path, inFS, p.Filename(path), onDisk)
		}
	}
	if p.PackageOf("@lib/a.wesl").Dependencies["same"].Package != p.PackageOf("@noise/a.wesl") {
		t.Error("a package with two names is two")
	}
	if got := p.PackageOf("inner/a.wesl").Prefix; got != "inner" {
		t.Errorf("a package in the shader folder is at %s", got)
	}
}

func TestAModuleNeedsGoMod(t *testing.T) {
	p, err := Open(testenv.WriteFiles(t, t.TempDir(), map[string]string{
		FileName: "edition = \"2026_pre\"\nroot = \".\"\ndependencies.noise.module = \"example.com/noise\"\n",
	}), Flags{})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	if len(p.Faults) != 1 || p.Faults[0].Help != "run `go mod init` and `go get example.com/noise`" {
		t.Errorf("the faults are %v", p.Faults)
	}
}

package testscripts

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/native"
)

// libraryRecipe returns the files of the manual's shader library, and those of its user.
func libraryRecipe(t *testing.T) (library, user map[string]string) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "imports.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, recipe, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), "### A shader library as a Go module")
	recipe, _, _ = strings.Cut(recipe, "\n## ")
	filesIn := func(text, module string) map[string]string {
		files := map[string]string{"go.mod": "module " + module + "\n\ngo 1.26\n"}
		for _, block := range regexp.MustCompile("(?s)```\\w+\n(?://|#) (\\S+)\n(.*?)```").FindAllStringSubmatch(text, -1) {
			files[block[1]] = block[2]
		}
		return files
	}
	publish, use, _ := strings.Cut(recipe, "`go get example.com/noise`")
	return filesIn(publish, "example.com/noise"), filesIn(use, "example.com/user")
}

const scrambler = `package main

import (
	"context"

	"example.com/user/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/native"
)

func main() {
	ctx := context.Background()
	dev, err := gpu.Open(ctx, native.Driver{})
	if err != nil {
		panic(err)
	}
	value := gpu.NewBufferOf(dev, uint32(0x21))
	if err := gen.RunScramble(ctx, dev, gen.ValueGroup{Value: value}, gpu.Workgroups(1)); err != nil {
		panic(err)
	}
	got, err := value.Read(ctx)
	println(got, err == nil)
}
`

// TestShaderLibrary follows the manual's recipe, with a folder for a module proxy.
func TestShaderLibrary(t *testing.T) {
	t.Parallel()
	library, user := libraryRecipe(t)
	command, dir, program := buildCommand(t), testenv.WriteFiles(t, t.TempDir(), user), t.TempDir()
	env := []string{
		"GOPROXY=" + fileURL(proxyWith(t, "example.com/noise", library)), "GONOPROXY=none",
		"GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw", "GOSUMDB=off", "GOWORK=off",
	}
	run := func(name string, args ...string) { t.Helper(); testenv.Run(t, dir, env, name, args...) }
	refuses := func(want string) {
		t.Helper()
		generate := exec.Command(command, "shaders")
		generate.Dir, generate.Env = dir, append(os.Environ(), env...)
		if out, err := generate.CombinedOutput(); err == nil || !regexp.MustCompile(`(?s)^wesl.toml:2:\d+: .*`+want).Match(out) {
			t.Errorf("want %s, got %v: %s", want, err, out)
		}
	}
	out := filepath.Join(program, "gen")

	refuses("go get example.com/noise")
	run("go", "get", "example.com/noise")
	run("go", "mod", "tidy")
	run(command, "-o", out, "shaders")

	sums, err := os.ReadFile(filepath.Join(dir, "go.sum"))
	if err != nil {
		t.Fatal(err)
	}
	testenv.WriteFiles(t, dir, map[string]string{"go.sum": regexp.MustCompile(version+` h1:....`).ReplaceAllString(string(sums), version+" h1:AAAA")})
	refuses("checksum mismatch")
	testenv.WriteFiles(t, dir, map[string]string{"go.sum": string(sums)})

	run("go", "clean", "-modcache")
	refuses("is not downloaded.*go mod download")
	run("go", "mod", "download")
	run(command, "-check", "-o", out, "shaders")

	run("go", "mod", "vendor") // which gives the library another folder, and so shows that the Go holds none
	run("go", "clean", "-modcache")
	run(command, "-check", "-o", out, "shaders")

	testenv.Device(t, native.Driver{})
	if err := testenv.UserModule(testenv.WriteFiles(t, program, map[string]string{"main.go": scrambler})); err != nil {
		t.Fatal(err)
	}
	if got := testenv.Go(t, program, "run", "."); got != "315 true" { // (0x21 ^ 2) * 9
		t.Errorf("the program printed %q", got)
	}
}

package testscripts

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/reflect"
)

// BenchmarkCommand times the whole process, writing a new package, beside gofmt -l over what it wrote.
// The shaders are those of the folder $WGSLGEN_SHADERS, or else of the examples, repeated to each count.
func BenchmarkCommand(b *testing.B) {
	command, sources := buildCommand(b), benchmarkShaders(b)
	gofmt := filepath.Join(testenv.Go(b, ".", "env", "GOROOT"), "bin", "gofmt")
	for _, count := range []int{1, 200, 2000} {
		shaders := map[string]string{}
		for i := 0; len(shaders) < count; i++ {
			for _, s := range sources[:min(len(sources), count-len(shaders))] {
				shaders[fmt.Sprintf("shaders/copy%d/%s", i, s.path)] = givenName.ReplaceAllString(s.text, fmt.Sprint("${0}", i))
			}
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			dir := testenv.WriteFiles(b, b.TempDir(), shaders)
			var ours, theirs cost
			for b.Loop() {
				if err := os.RemoveAll(filepath.Join(dir, "gen")); err != nil {
					b.Fatal(err)
				}
				ours.add(b, dir, command, "shaders")
				theirs.add(b, dir, gofmt, "-l", "gen")
			}
			b.ReportMetric(float64(ours.wall)/float64(b.N), "ns/op")
			b.ReportMetric(float64(ours.cpu)/float64(b.N), "cpu-ns/op")
			b.ReportMetric(float64(ours.wall)/float64(theirs.wall), "wall/gofmt")
			b.ReportMetric(float64(ours.cpu)/float64(theirs.cpu), "cpu/gofmt")
		})
	}
}

// givenName matches a directive up to the end of a name that it gives, which each copy must have its own of.
var givenName = regexp.MustCompile(`//wgslgen:(pipeline|name|group) \w+`)

type cost struct{ wall, cpu time.Duration }

func (c *cost) add(b *testing.B, dir, name string, args ...string) {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	c.wall += time.Since(start)
	c.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

type shader struct{ path, text string }

// benchmarkShaders returns the shaders that have an entry point and stand alone.
func benchmarkShaders(b *testing.B) []shader {
	dir := cmp.Or(os.Getenv("WGSLGEN_SHADERS"), filepath.Join(testenv.Root(), "examples", "shaders"))
	paths, err := reflect.NewLoader(os.DirFS(dir), dir, nil).Shaders()
	if err != nil {
		b.Fatal(err)
	}
	var shaders []shader
	for _, path := range paths {
		text, _ := os.ReadFile(filepath.Join(dir, path))
		if m, err := reflect.Parse(path, text); err == nil && len(m.EntryPoints) > 0 && !strings.Contains(string(text), ".wgsl:") {
			shaders = append(shaders, shader{path, string(text)})
		}
	}
	if len(shaders) == 0 {
		b.Fatalf("%s has no shader that stands alone", dir)
	}
	return shaders
}

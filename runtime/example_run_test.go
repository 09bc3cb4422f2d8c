//go:build !js

package runtime_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// An Output comment would fail an example on a machine with no GPU. So those
// that need one say "Prints", and this test, which can be skipped, checks that.
func TestExamplesThatNeedAGPU(t *testing.T) {
	open(t)
	var want []string
	for _, file := range []string{"example_test.go", "example_frame_test.go"} {
		source, err := os.ReadFile(file)
		must(t, err)
		for _, comment := range regexp.MustCompile(`// Prints: ([^\r\n]*)`).FindAllSubmatch(source, -1) {
			want = append(want, string(comment[1])+"\n")
		}
	}
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	must(t, err)
	defer out.Close()
	func() {
		defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
		os.Stdout = out
		Example()
		Example_compute()
		Example_pingPong()
		ExampleNewMaterial()
		ExampleOpen()
		ExampleGraph_Compile()
		ExampleGraph_Run()
		ExampleRequest()
		ExamplePipeline_Variant()
		ExampleFrame_Capture()
	}()
	got, err := os.ReadFile(out.Name())
	must(t, err)
	if want := strings.Join(want, ""); string(got) != want {
		t.Errorf("the examples print:\n%swant:\n%s", got, want)
	}
}

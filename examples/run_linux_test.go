//go:build cgo

package examples

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/native"
)

// backdrop is the clear colour of the msaa example.
var backdrop = color.RGBA{15, 18, 31, 255}

// program builds the msaa example.
func program(t *testing.T, cgo string) string {
	testenv.Device(t, native.Driver{})
	path := filepath.Join(t.TempDir(), "msaa")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", path, "./msaa")
	build.Env = append(os.Environ(), "CGO_ENABLED="+cgo)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return path
}

func wantNoWindow(t *testing.T, path, cause string) {
	t.Helper()
	run := exec.CommandContext(t.Context(), path)
	run.Env = append(os.Environ(), "DISPLAY=")
	output, err := run.CombinedOutput()
	if text := string(output); err == nil || !strings.Contains(text, cause) || !strings.Contains(text, "-o msaa.png") {
		t.Errorf("got %v and %q, want a failure that mentions %q and -o", err, text, cause)
	}
}

func TestWritesAPictureWithoutCgo(t *testing.T) {
	path := program(t, "0")
	wantNoWindow(t, path, "CGO_ENABLED=1")
	if output, err := exec.CommandContext(t.Context(), path, "-o", path+".png", "-width=90", "-height=50").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	file, err := os.ReadFile(path + ".png")
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	if picture.Bounds().Size() != image.Pt(90, 50) || picture.At(0, 0) != backdrop {
		t.Errorf("the picture is %v and starts with %v", picture.Bounds().Size(), picture.At(0, 0))
	}
}

func TestAnimatesInAWindow(t *testing.T) {
	path, display := program(t, "1"), testenv.NewDisplay(t)
	wantNoWindow(t, path, "display")
	run := exec.CommandContext(t.Context(), path, "-width=200", "-height=120")
	run.Env, run.Stderr = append(os.Environ(), display.Environment()...), os.Stderr
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = run.Wait() }) // the test's context kills it

	frames := map[string]bool{}
	for deadline := time.Now().Add(time.Minute); len(frames) < 3; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the window showed %d different frames, want 3", len(frames))
		}
		if shot := display.Screenshot(t); shot.At(199, 119) == backdrop {
			frames[string(shot.Pix)] = true
		}
	}
}

package docs

import (
	"context"
	"image"
	"image/color"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/internal/wgpulib"
	"github.com/wgslgen/wgslgen/runtime/native"
)

// A newcomer has Go, conda and a checkout, and an empty home folder.
type newcomer struct {
	*testing.T
	home, project string
	env           []string
}

// standInConda gives what this machine has installed, so that the test needs no network.
const standInConda = `#!/bin/sh
set -e
prefix=$4
mkdir -p "$prefix/share/vulkan/icd.d"
case $* in
*wgpu-native=*) mkdir "$prefix/lib"; cp "$LIBRARY" "$prefix/lib" ;;
*mesa-lavapipe=*)
	[ -d "$LAVAPIPE" ] || LAVAPIPE=/usr
	cp "$LAVAPIPE"/share/vulkan/icd.d/* "$prefix/share/vulkan/icd.d"
	ln -s "$LAVAPIPE/lib" "$prefix/lib" ;;
esac
`

func newNewcomer(t *testing.T) *newcomer {
	testenv.Device(t, native.Driver{})
	testenv.Go(t, testenv.Root(), "mod", "download")
	home, tools := t.TempDir(), t.TempDir()
	cache, _ := wgpulib.Cache()
	config, _ := os.UserConfigDir()
	if err := os.WriteFile(filepath.Join(tools, "micromamba"), []byte(standInConda), 0o777); err != nil {
		t.Fatal(err)
	}
	releases := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(releases.Close)
	return &newcomer{t, home, filepath.Join(home, "rings"), []string{
		"HOME=" + home, "XDG_CACHE_HOME=", "GOBIN=" + tools, "PATH=" + tools + ":" + os.Getenv("PATH"), "DISPLAY=", "WAYLAND_DISPLAY=",
		wgpulib.PathVariable + "=", "WGSLGEN_MIRROR=" + releases.URL,
		"LIBRARY=" + testenv.Library(t), "LAVAPIPE=" + filepath.Join(cache, wgpulib.LavapipeFolder),
		// Go keeps its own settings and caches.
		"XDG_CONFIG_HOME=" + config, "GOCACHE=" + testenv.Go(t, ".", "env", "GOCACHE"), "GOMODCACHE=" + testenv.Go(t, ".", "env", "GOMODCACHE"),
		"GOPROXY=off", "GOSUMDB=off", "GOWORK=off",
	}}
}

func (n *newcomer) shell(dir, commands string) {
	n.Helper()
	testenv.Run(n, dir, n.env, "sh", "-ec", commands)
}

// commandsUnder returns the blocks of shell commands under a heading, of which there must be so many.
func commandsUnder(t *testing.T, page, heading string, count int) (blocks []string) {
	under := ""
	for _, b := range readBlocks(t, page) {
		if b.heading() != "" {
			under = b.heading()
		} else if under == heading && b.language == "sh" {
			blocks = append(blocks, b.text)
		}
	}
	if len(blocks) != count {
		t.Fatalf("%s has %d blocks of commands under %q, want %d", page, len(blocks), heading, count)
	}
	return blocks
}

// TestReadmeProgram follows the README from an empty home folder, and goes on with the project that it makes.
func TestReadmeProgram(t *testing.T) {
	n, commands := newNewcomer(t), commandsUnder(t, "../README.md", "A whole program", 2)
	n.shell(testenv.Root(), commands[0])
	n.shell(n.home, commands[1])
	n.checkRings(n.project)
	n.shell(n.project, "go generate && go tool wgslgen doctor")

	t.Run("shipping", func(t *testing.T) { checkShipping(&newcomer{t, n.home, n.project, n.env}) })
	t.Run("window", func(t *testing.T) { checkWindow(&newcomer{t, n.home, n.project, n.env}) })
}

// checkRings compares the picture in a folder with the program's shaders, worked out on the CPU.
func (n *newcomer) checkRings(dir string) {
	picture := (&reader{T: n.T}).picture(filepath.Join(dir, "out.png"))
	for i := 0; i < 512; i += 7 {
		u, v := (float64(i)+0.5)/512, 100.5/512
		red, green, blue, _ := picture.At(i, 100).RGBA()
		got := [3]uint32{red, green, blue}
		for c, hdr := range [3]float64{u, v, 2 + 2*math.Sin(50*math.Hypot(u-0.5, v-0.5))} {
			if want := hdr / (1 + hdr); math.Abs(float64(got[c])/0xffff-want) > 2.0/255 {
				n.Fatalf("channel %d of the pixel (%d, 100) is %d; want %.0f", c, i, got[c]>>8, 255*want)
			}
		}
	}
}

// checkWindow runs the program on a display, and saves an edit to its second pass.
func checkWindow(n *newcomer) {
	if testenv.Go(n, ".", "env", "CGO_ENABLED") != "1" {
		n.Skip("a window needs cgo")
	}
	display := testenv.NewDisplay(n)
	n.shell(n.project, "go build")
	ctx, stop := context.WithTimeout(n.Context(), time.Minute)
	program := exec.CommandContext(ctx, "./rings")
	program.Dir, program.Env, program.Stderr = n.project, append(append(os.Environ(), n.env...), display.Environment()...), n.Output()
	if err := program.Start(); err != nil {
		n.Fatal(err)
	}
	defer func() {
		stop()
		_ = program.Wait() // it is killed
	}()
	await := func(what string, shows func(color.RGBA) bool) {
		for at := image.Pt(320, 240); !shows(display.Screenshot(n).RGBAAt(at.X, at.Y)); time.Sleep(20 * time.Millisecond) {
			if ctx.Err() != nil {
				n.Fatalf("the window does not show %s", what)
			}
		}
	}
	await("the rings' brightest blue", func(c color.RGBA) bool { return c.B > 190 })
	await("that the rings move", func(c color.RGBA) bool { return c.B < 100 && c.R > 0 })
	shader, err := os.ReadFile(filepath.Join(n.project, "shaders", "tone_map.wgsl"))
	if err != nil {
		n.Fatal(err)
	}
	testenv.WriteFiles(n, n.project, map[string]string{"shaders/tone_map.wgsl": strings.Replace(string(shader), "color / (1 + color)", "1, 0.2, 0", 1)})
	await("the edit", func(c color.RGBA) bool { return c == color.RGBA{255, 51, 0, 255} })
}

package testscripts

import (
	"bufio"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/native"
)

// paintShader shows the pointer's share of the screen's width, a constant that it imports, and what a flag sets.
const paintShader = `import package::tint::green;
struct Scene { size: vec2f, pointer: vec2f, blue: f32 }
@group(0) @binding(0) var<uniform> scene: Scene;
@fragment fn paint() -> @location(0) vec4f {
	let red = scene.pointer.x / scene.size.x;
	//wgslgen:print red
	return vec4f(red, green, scene.blue, 1);
}`

const paintFrame = "[[pass]]\npipelines = ['paint']\nwrite.color = 'screen'\nblend = 'add'\n"

func TestRun(t *testing.T) {
	t.Parallel()
	testenv.Device(t, native.Driver{})
	path := buildCommand(t)
	command := func(t *testing.T, files map[string]string, args string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), path, strings.Fields("run "+args)...)
		cmd.Dir, cmd.Stderr = testenv.WriteFiles(t, t.TempDir(), files), t.Output()
		cmd.Env = append(os.Environ(), "PATH=") // so it has no Go and no C compiler
		return cmd
	}

	t.Run("sequence", func(t *testing.T) {
		const ramp = `struct Scene { size: vec2f, pointer: vec2f, time: f32 }
			@group(0) @binding(0) var<uniform> s: Scene;
			@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(at.x / s.size.x, s.pointer.y / s.size.y, s.time, 1); }`
		cmd := command(t, map[string]string{"ramp.wgsl": ramp, "broken.wgsl": "fn"}, "-size 5x10 -pointer 0,8 -time 0.2 -fps 5 -frames 3 -o at%d.png ramp.wgsl")
		check(t, cmd.Run())
		for frame := range 3 {
			file, err := os.Open(filepath.Join(cmd.Dir, fmt.Sprintf("at%d.png", frame)))
			check(t, err)
			got, want := describePicture(t, file, 2, 7), pictureOf(5, 10, 0.5, 0.8, 0.2+0.2*float64(frame))
			if !got.near(want) {
				t.Errorf("frame %d is %v; want %v", frame, got, want)
			}
		}
	})

	t.Run("page", func(t *testing.T) {
		cmd := command(t, map[string]string{"paint.wgsl": paintShader, "tint.wgsl": "const green = ;", "a.frame.toml": paintFrame}, "-set blue=0.2 a.frame.toml")
		p := startPage(t, cmd)
		save := func(name, text string) { testenv.WriteFiles(t, cmd.Dir, map[string]string{name: text}) }
		p.awaitError("tint.wgsl:1:15")
		p.post("input", url.Values{"width": {"40"}, "height": {"30"}, "x": {"8"}})

		save("tint.wgsl", "const green = 0.4;")
		p.await("", pictureOf(40, 30, 0.2, 0.4, 0.2))
		if prints := p.text("prints.json?x=1&y=1"); !strings.Contains(prints, "red = 0.2") {
			t.Errorf("the pixel's prints are %s", prints)
		}
		save("a.frame.toml", paintFrame+"repeat = 2")
		p.await("", pictureOf(40, 30, 0.4, 0.8, 0.4))

		// The last good frame runs on, and so still follows the pointer.
		save("a.frame.toml", paintFrame+"repaet = 1")
		p.awaitError("repaet")
		p.post("input", url.Values{"x": {"12"}})
		p.await("repaet", pictureOf(40, 30, 0.6, 0.8, 0.4))
		save("a.frame.toml", paintFrame)
		p.await("", pictureOf(40, 30, 0.3, 0.4, 0.2))
		save("paint.wgsl", strings.Replace(paintShader, "blue: f32", "blue: f32, gain: f32", 1))
		p.await("-set scene.gain=N", pictureOf(40, 30, 0.3, 0.4, 0.2))
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A seen is a picture's size, and the colour of one pixel from 0 to 1.
type seen struct {
	size image.Point
	rgb  [3]float64
}

func pictureOf(width, height int, r, g, b float64) seen {
	return seen{image.Pt(width, height), [3]float64{r, g, b}}
}

func (s seen) near(other seen) bool {
	for i := range s.rgb {
		if math.Abs(s.rgb[i]-other.rgb[i]) > 1.5/255 {
			return false
		}
	}
	return s.size == other.size
}

func describePicture(t *testing.T, file io.ReadCloser, x, y int) seen {
	t.Helper()
	defer file.Close()
	picture, err := png.Decode(file)
	check(t, err)
	c := color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)
	return pictureOf(picture.Bounds().Dx(), picture.Bounds().Dy(), float64(c.R)/255, float64(c.G)/255, float64(c.B)/255)
}

// A page is a client of the page that run serves.
type page struct {
	*testing.T
	url string
}

func startPage(t *testing.T, cmd *exec.Cmd) page {
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test has killed it
	address, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatalf("the page is at %s, which is not on loopback", address)
	}
	return page{t, strings.TrimSpace(address)}
}

func (p page) body(response *http.Response, err error) io.ReadCloser {
	p.Helper()
	check(p.T, err)
	if response.StatusCode != http.StatusOK {
		message, _ := io.ReadAll(response.Body)
		p.Fatalf("%s: %s", response.Request.URL, message)
	}
	return response.Body
}

func (p page) post(path string, form url.Values) { p.body(http.PostForm(p.url+path, form)).Close() }

func (p page) text(path string) string {
	body := p.body(http.Get(p.url + path))
	defer body.Close()
	text, err := io.ReadAll(body)
	check(p.T, err)
	return string(text)
}

// until waits for a function to find nothing wrong.
func (p page) until(try func() (wrong string)) {
	p.Helper()
	deadline := time.Now().Add(time.Minute)
	for wrong := try(); wrong != ""; wrong = try() {
		if time.Now().After(deadline) {
			p.Fatal(wrong)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// awaitError waits for an error that has some text, or for none if that is empty.
func (p page) awaitError(want string) {
	p.Helper()
	p.until(func() string {
		var status struct{ Errors []string }
		check(p.T, json.Unmarshal([]byte(p.text("status.json")), &status))
		if got := strings.Join(status.Errors, "\n"); (got == "") != (want == "") || !strings.Contains(got, want) {
			return fmt.Sprintf("the page shows the error %q; want %q", got, want)
		}
		return ""
	})
}

func (p page) await(fault string, want seen) {
	p.Helper()
	p.awaitError(fault)
	p.until(func() string {
		if got := describePicture(p.T, p.body(http.Get(p.url+"texture.png")), 1, 1); !got.near(want) {
			return fmt.Sprintf("the picture is %v; want %v", got, want)
		}
		return ""
	})
}

//go:build !js

package reload_test

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
	"github.com/wgslgen/wgslgen/runtime/native"
	"github.com/wgslgen/wgslgen/runtime/reload"
	"github.com/wgslgen/wgslgen/runtime/reload/internal/fixture/gen"
)

const (
	shaders  = "internal/fixture/shaders"
	patience = 30 * time.Second
)

// generated is the colour that the fixture draws until it is edited.
var generated = color.NRGBA{51, 102, 153, 255}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// program is a running program with a copy of its shaders.
type program struct {
	testing.TB
	dir     string
	dev     *gpu.Device
	graph   *gpu.Graph
	frame   *gpu.Frame
	screen  *gpu.Offscreen
	reports chan report
}

type report struct {
	file string
	err  error
}

func newProgram(t testing.TB) *program {
	testenv.Device(t, native.Driver{})
	dev, err := gpu.Open(t.Context(), native.Driver{})
	must(t, err)
	t.Cleanup(func() { dev.Close() })
	p := &program{TB: t, dir: filepath.Join(t.TempDir(), "my shaders"), dev: dev, graph: gpu.NewGraph(dev), screen: gpu.NewOffscreen(dev, 4, 4)}
	must(t, os.CopyFS(p.dir, os.DirFS(shaders)))
	gen.AddUnder(p.graph, p.graph.Screen())
	gen.AddPaint(p.graph, gen.BlueGroup{Blue: gpu.NewBufferOf[float32](dev, 0.6)}, p.graph.Screen())
	return p
}

func (p *program) compile() {
	var err error
	p.frame, err = p.graph.Compile(p.Context())
	must(p, err)
}

func (p *program) watch(ctx context.Context) {
	p.reports = make(chan report, 100)
	must(p, reload.WatchFunc(ctx, p.dev, p.dir, func(file string, err error) { p.reports <- report{file, err} }))
}

func running(t testing.TB) *program {
	p := newProgram(t)
	p.compile()
	p.watch(t.Context())
	p.shows(0, generated)
	return p
}

// edit saves a file as many editors do, by renaming another over it.
func (p *program) edit(file, old, new string) {
	p.Helper()
	path := filepath.Join(p.dir, file)
	text, err := os.ReadFile(path)
	must(p, err)
	if !strings.Contains(string(text), old) {
		p.Fatalf("%s has no %q", file, old)
	}
	must(p, os.WriteFile(path+"~", []byte(strings.Replace(string(text), old, new, 1)), 0o666))
	must(p, os.Rename(path+"~", path))
}

// next renders until something is reported.
func (p *program) next() report {
	p.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		select {
		case r := <-p.reports:
			return r
		case <-time.After(time.Millisecond):
			if p.frame != nil {
				must(p, p.frame.Render(p.screen))
			}
		}
	}
	p.Fatal("nothing was reported")
	return report{}
}

func (p *program) reloads(files ...string) {
	p.Helper()
	for _, file := range files {
		if r := p.next(); r != (report{file, nil}) {
			p.Fatalf("%v was reported, want a reload of %s", r, file)
		}
	}
}

func (p *program) refuses(words ...string) {
	p.Helper()
	err := p.next().err
	if restart := slices.Contains(words, "regenerate and restart"); errors.Is(err, reload.ErrRestart) != restart {
		p.Fatalf("%v was reported; want ErrRestart: %v", err, restart)
	}
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			p.Fatalf("%v was reported, want an error with %q", err, word)
		}
	}
}

func (p *program) pixel(x int) color.NRGBA {
	p.Helper()
	must(p, p.frame.Render(p.screen))
	picture, err := p.screen.Image(p.Context())
	must(p, err)
	return picture.NRGBAAt(x, 0)
}

func (p *program) shows(x int, want color.NRGBA) {
	p.Helper()
	if got := p.pixel(x); got != want {
		p.Fatalf("pixel %d is %v, want %v", x, got, want)
	}
}

func TestFixtureIsUpToDate(t *testing.T) {
	pkg, err := emit.Generate(shaders, emit.Options{Features: map[string]bool{"bright": true, "debug": false}})
	must(t, err)
	if diff, err := pkg.Diff(); err != nil || len(diff) > 0 {
		t.Errorf("run go generate: %v\n%s", err, diff)
	}
}

func TestEditsReachThePixels(t *testing.T) {
	p := running(t)
	p.edit("paint.wesl", "RED = 0.2", "RED = 0.8")
	p.reloads("paint.wesl")
	p.shows(0, color.NRGBA{204, 102, 153, 255})

	p.edit("common/palette.wesl", "return 0.4", "return determinant(mat2x2f(1, 0, 0, 1)) - sign(0.0)") // which needs lowering
	p.reloads("paint.wesl", "under.wesl")
	p.shows(0, color.NRGBA{204, 255, 153, 255})

	p.edit("paint.wesl", "chosen_blue(), 1", "0, 1") // which links the binding out
	p.reloads("paint.wesl")
	p.shows(0, color.NRGBA{204, 255, 0, 255})

	original, err := os.ReadFile(filepath.Join(shaders, "paint.wesl"))
	must(t, err)
	windows := "\ufeff" + strings.ReplaceAll(string(original), "\n", "\r\n")
	must(t, os.WriteFile(filepath.Join(p.dir, "paint.wesl"), []byte(windows), 0o666))
	p.reloads("paint.wesl")
	p.shows(0, color.NRGBA{51, 255, 153, 255})
}

// The plan dropped the pass beneath, since the one above covered every pixel.
func TestNewDiscardShowsWhatLiesBeneath(t *testing.T) {
	p := running(t)
	p.edit("paint.wesl", "@if(debug)", "if at.x > 2 { discard; }\n@if(debug)")
	p.reloads("paint.wesl")
	p.shows(0, generated)
	p.shows(3, color.NRGBA{255, 102, 0, 255})
}

func TestFailedEditsKeepThePicture(t *testing.T) {
	p := running(t)
	const palette = "common/palette.wesl"
	p.edit(palette, "return 0.4", "return grean")
	p.refuses(filepath.Join(p.dir, palette)+":4:21: ", "grean") // once, though two shaders import it
	p.shows(0, generated)
	p.edit(palette, "return grean", "return 0.4")
	p.reloads("paint.wesl", "under.wesl")

	p.edit(palette, "@binding(0)", "@binding(1)")
	p.refuses(palette+":1: `blue`", "regenerate and restart")
	p.shows(0, generated)
	p.edit(palette, "@binding(1)", "@binding(0)")
	p.reloads("paint.wesl")

	// This is valid WGSL that wgpu-native 27 cannot compile.
	p.edit(palette, "return blue;", "var huge: array<array<vec4f, 65535>, 4000>;\n\treturn blue;")
	p.refuses("paint.wesl: the driver refused the shader")
	p.shows(0, generated)

	must(t, os.Remove(filepath.Join(p.dir, "under.wesl")))
	p.refuses("cannot reload under.wesl")
	p.shows(0, generated)
}

func TestEditsFromBeforeCompileApply(t *testing.T) {
	p := newProgram(t)
	p.edit("paint.wesl", "RED = 0.2", "RED = 1.0")
	p.watch(t.Context())
	p.compile()
	p.reloads("paint.wesl")
	p.shows(0, color.NRGBA{255, 102, 153, 255})

	p.frame.Close()
	p.compile()
	p.shows(0, color.NRGBA{255, 102, 153, 255})
}

func TestEditsLeakNothing(t *testing.T) {
	p := running(t)
	live := p.dev.Driver().(*native.Device).Live
	before := live()
	for i := range 10 {
		p.edit("paint.wesl", "const RED", fmt.Sprintf("// Edit %d.\nconst RED", i))
		p.reloads("paint.wesl")
	}
	p.shows(0, generated)
	if after := live(); after != before {
		t.Errorf("%d objects were alive before the edits, and %d after", before, after)
	}
}

func TestWatchEndsWithItsContextOrDevice(t *testing.T) {
	for _, closing := range []bool{false, true} {
		p := newProgram(t)
		p.compile()
		before := runtime.NumGoroutine()
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		p.watch(ctx)
		if closing {
			must(t, p.dev.Close())
		} else {
			cancel()
		}
		for deadline := time.Now().Add(patience); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("its goroutines are still running; the device is closed: %v", closing)
			}
		}
		if len(p.reports) > 0 {
			t.Errorf("%v was reported", <-p.reports)
		}
	}
}

func TestWatchRefusesWhatItCannotWatch(t *testing.T) {
	p := newProgram(t)
	for want, err := range map[string]error{
		"absent":            reload.Watch(t.Context(), p.dev, filepath.Join(p.dir, "absent")),
		"is a file":         reload.Watch(t.Context(), p.dev, filepath.Join(p.dir, "paint.wesl")),
		"device is not set": reload.Watch(t.Context(), nil, p.dir),
		"is nil":            reload.WatchFunc(t.Context(), p.dev, p.dir, nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestShippedProgramsLinkNoFrontEnd(t *testing.T) {
	for _, target := range []struct {
		env      []string
		packages []string
	}{
		{nil, []string{"./runtime", "./runtime/native", "./runtime/window", "./examples/gen"}},
		{[]string{"GOOS=js", "GOARCH=wasm"}, []string{"./runtime/browser", "./examples/deferred"}},
	} {
		linked := testenv.Run(t, testenv.Root(), target.env, "go", append([]string{"list", "-deps"}, target.packages...)...)
		if !strings.Contains(linked, "wgslgen/runtime\n") {
			t.Fatalf("the runtime is not among:\n%s", linked)
		}
		for _, unwanted := range []string{"wgslgen/reflect", "wgslgen/emit", "jennifer", "fsnotify"} {
			if strings.Contains(linked, unwanted) {
				t.Errorf("%v link %s", target.packages, unwanted)
			}
		}
	}
}

// BenchmarkSaveToPixels times an edit until a frame shows it, and beside that
// the same change handed straight to the device, which is the driver's own time.
func BenchmarkSaveToPixels(b *testing.B) {
	p := running(b)
	var saving, direct time.Duration
	red, source := "RED = 0.2", gen.PaintModule.Source
	next := func(shade int) (string, color.NRGBA) { // the fraction keeps the driver's caches from helping
		return fmt.Sprint("RED = ", (float64(shade)+0.25*float64(time.Now().Nanosecond())/1e9)/255), color.NRGBA{uint8(shade), 102, 153, 255}
	}
	for b.Loop() {
		edited := *gen.PaintModule
		line, want := next(10)
		edited.Source = strings.Replace(source, "RED = 0.2", line, 1)
		start := time.Now()
		must(b, sealed.Of(p.dev).Pipelines.Replace(b.Context(), gen.PaintModule, &edited))
		p.shows(0, want)
		direct += time.Since(start)

		line, want = next(200)
		start = time.Now()
		p.edit("paint.wesl", red, line)
		for p.pixel(0) != want {
			time.Sleep(time.Millisecond)
		}
		saving, red = saving+time.Since(start), line
		p.reloads("paint.wesl")
	}
	b.ReportMetric(saving.Seconds()*1000/float64(b.N), "ms/save")
	b.ReportMetric(direct.Seconds()*1000/float64(b.N), "ms/driver")
}

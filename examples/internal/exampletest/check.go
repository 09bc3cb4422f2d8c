// Package exampletest compares what an example renders with a picture that is worked out on the CPU.
package exampletest

import (
	"fmt"
	"image"
	"testing"

	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/diagnose"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Small is a size that software GPUs and rays both fill quickly.
var Small = image.Pt(112, 64)

// Tolerance is how many pixels may be out of their bounds.
type Tolerance int

// Flat allows for coarse filter weights, and for the tips of corners, which can fall between the places that Rasterize looks at.
const Flat Tolerance = 10

// Clock returns the clock of a frame.
func Clock(size image.Point, time float32) gen.Clock {
	return gen.Clock{Time: time, Aspect: float32(size.X) / float32(size.Y)}
}

// Check renders a frame of another size at time zero, and then one at each of the times.
// It compares the last with want, and diagnoses the frame. In a browser, it then does the same on a canvas, and takes a screenshot.
// All that is done on the best device, and on one with WebGPU's default limits and no features.
func Check(t *testing.T, build app.Build, want Bounds, tolerance Tolerance, times ...float32) {
	t.Helper()
	portable := app.Driver
	portable.Portable = true
	t.Run("best", func(t *testing.T) { checkOn(t, app.Driver, build, want, tolerance, times) })
	t.Run("portable", func(t *testing.T) { checkOn(t, portable, build, want, tolerance, times) })
}

func checkOn(t *testing.T, from driver.Driver, build app.Build, want Bounds, tolerance Tolerance, times []float32) {
	dev, err := gpu.Open(t.Context(), testenv.Opened{Device: testenv.Device(t, from)})
	must(t, err)
	defer func() { must(t, dev.Close()) }()
	size := want.Low.Size
	play := func(surface gpu.Surface) {
		player, err := app.NewPlayer(t.Context(), dev, build)
		must(t, err)
		other := gpu.NewOffscreen(dev, 31, 47)
		must(t, player.Show(other, 0))
		other.Close()
		for _, time := range times {
			must(t, player.Show(surface, time))
		}
		NothingSuspect(t, player.Frame(), surface)
	}
	screen := gpu.NewOffscreen(dev, size.X, size.Y)
	play(screen)
	got, err := screen.Image(t.Context())
	must(t, err)
	compare(t, "offscreen", got, want, tolerance)
	if shown := onCanvas(t, size, play); shown != nil {
		compare(t, "on the canvas", shown, want, tolerance)
	}
}

// NothingSuspect diagnoses a frame, and fails the test for any finding.
func NothingSuspect(t *testing.T, frame *gpu.Frame, surface gpu.Surface) {
	t.Helper()
	report, err := diagnose.Frame(t.Context(), frame, surface)
	must(t, err)
	if len(report) > 0 {
		t.Errorf("the diagnosis finds:\n%v", report)
	}
}

func compare(t *testing.T, where string, got image.Image, want Bounds, tolerance Tolerance) {
	t.Helper()
	size := want.Low.Size
	if got.Bounds().Size() != size {
		t.Fatalf("%s: the picture is %v, want %v", where, got.Bounds().Size(), size)
	}
	const steps = 2 // of 255, for rounding in the targets and in the GPU's arithmetic
	strays, first := 0, ""
	for i := range size.X * size.Y {
		x, y := i%size.X, i/size.X
		r, g, b, _ := got.At(x, y).RGBA()
		low, high := want.Low.At(x, y).Mul(255), want.High.At(x, y).Mul(255)
		for c, value := range [...]float32{float32(r >> 8), float32(g >> 8), float32(b >> 8)} {
			if value >= low[c]-steps && value <= high[c]+steps {
				continue
			}
			strays++
			if strays == 1 {
				first = fmt.Sprintf("channel %d of (%d, %d) is %v, want %.1f to %.1f", c, x, y, value, low[c], high[c])
			}
			break
		}
	}
	t.Logf("%s: %d of %d pixels are out of bounds", where, strays, size.X*size.Y)
	if strays > int(tolerance) {
		t.Errorf("%s: only %d may be. The first: %s", where, tolerance, first)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

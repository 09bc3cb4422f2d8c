package browser

import (
	"errors"
	"image/color"
	"testing"

	"github.com/wgslgen/wgslgen/internal/browsertest"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

func TestCompatibilityModeIsTheLastResort(t *testing.T) {
	if !open(t).Info().Twins {
		t.Error("a GPU that can do more is in compatibility mode")
	}
	restore := eval(`() => {
		const request = navigator.gpu.requestAdapter.bind(navigator.gpu);
		navigator.gpu.requestAdapter = async options => options.featureLevel === "compatibility" ? request(options) : null;
		return () => delete navigator.gpu.requestAdapter;
	}`).Invoke()
	defer restore.Invoke()
	d := open(t)
	if info := d.Info(); info.Twins && !browsertest.InFirefox() { // which has no such mode
		t.Errorf("the device is not in compatibility mode: %+v", info)
	}

	// The canvas can have no sRGB view, and must show the same as with one.
	browsertest.SetViewport(t, 200, 100, 1)
	element := browsertest.Canvas(t, "width: 8px; height: 4px")
	c := must(NewCanvas(element))
	for srgb, want := range map[bool]uint8{false: 51, true: 124} {
		screen := d.Info().ScreenFormat
		if srgb {
			screen = driver.Twin(screen)
		}
		animate(t, 2, func() error {
			view, err := c.Acquire(d, screen, 8, 4)
			return errors.Join(err, fill(d, view, [4]float64{0, 0, 0.2, 1}, 0), c.Present())
		})
		wantShown(t, element, 1, color.RGBA{B: want})
	}
}

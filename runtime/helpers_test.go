package runtime_test

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// open returns a real device, which is closed when the test ends.
func open(t testing.TB) *gpu.Device { return openOn(t, testenv.Device(t, testDriver)) }

func openOn(t testing.TB, device driver.Device, off ...gpu.Optimisation) *gpu.Device {
	t.Helper()
	dev, err := gpu.Open(t.Context(), testenv.Opened{Device: device}, off...)
	must(t, err)
	t.Cleanup(func() { dev.Close() })
	return dev
}

// lesser is a device that claims less than it can do.
type lesser struct {
	driver.Device
	without []desc.Feature
}

func (l *lesser) Info() driver.Info {
	info := l.Device.Info()
	info.Features = slices.DeleteFunc(slices.Clone(info.Features), func(f desc.Feature) bool { return slices.Contains(l.without, f) })
	info.Limits, info.Partial = nil, nil
	return info
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError fails unless err says all of words.
func wantError(t testing.TB, err error, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Fatalf("the error does not say %q:\n%v", word, err)
		}
	}
}

func compile(t testing.TB, g *gpu.Graph) *gpu.Frame {
	t.Helper()
	frame, err := g.Compile(t.Context())
	must(t, err)
	t.Cleanup(frame.Close)
	return frame
}

// picture renders a frame and returns the screen.
func picture(t testing.TB, frame *gpu.Frame, screen *gpu.Offscreen) *image.NRGBA {
	t.Helper()
	must(t, frame.Render(screen))
	result, err := screen.Image(t.Context())
	must(t, err)
	return result
}

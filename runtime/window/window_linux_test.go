//go:build cgo && !wayland && (amd64 || arm64)

package window

import (
	"context"
	"errors"
	"image"
	"image/color"
	"strings"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	dt "github.com/wgslgen/wgslgen/runtime/driver/drivertest"
	"github.com/wgslgen/wgslgen/runtime/native"
)

// display runs the test again in a child process that has a display. It returns nil in the parent.
func display(t *testing.T) *testenv.Display {
	testenv.Device(t, native.Driver{})
	return testenv.OnDisplay(t)
}

// open opens a window of 200 by 100.
func open(t *testing.T, options ...Option) *Window {
	w, err := Open("test", 200, 100, options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	w.GLFW().SetPos(0, 0)
	return w
}

// painter draws a red column on a background of mid-tones, which show any change of colour space.
type painter struct {
	*dt.Rig
	format desc.Format
	use    driver.Command
}

func newPainter(t *testing.T, format desc.Format) *painter {
	r := dt.NewRig(t, testenv.Device(t, native.Driver{}))
	p := r.Columns()
	p.Colors = []desc.Format{format}
	return &painter{r, format, r.Use(p)}
}

func (p *painter) paint(w *Window, width, height int) error {
	view, err := w.Acquire(p.Device, p.format, width, height)
	if err != nil {
		return err
	}
	pass := dt.Cleared(dt.Target{View: view})
	pass.Colors[0].Clear = [4]float64{0.2, 0.4, 0.6, 1}
	return errors.Join(p.Device.Submit(dt.RenderList(pass, p.use, dt.DrawColumns(1, 1, dt.Red))), w.Present())
}

// The background as stored in a plain format, and as encoded for an sRGB one.
var backgrounds = map[desc.Format]color.RGBA{"bgra8unorm": {51, 102, 153, 255}, "bgra8unorm-srgb": {124, 170, 203, 255}}

// shows reports whether each pixel of a screenshot is the painter's picture, on black.
func (p *painter) shows(shot *image.RGBA, width, height int) bool {
	for y := range shot.Rect.Dy() {
		for x := range shot.Rect.Dx() {
			want := backgrounds[p.format]
			if x >= width || y >= height {
				want = color.RGBA{A: 255}
			} else if 4*x/width == 1 {
				want = color.RGBA{R: 255, A: 255}
			}
			if shot.RGBAAt(x, y) != want {
				return false
			}
		}
	}
	return true
}

// await paints until the picture is on the screen at a size.
func (p *painter) await(d *testenv.Display, w *Window, width, height int) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.Context(), 20*time.Second)
	defer cancel()
	err := w.Loop(ctx, func() error {
		if p.shows(d.Screenshot(p), width, height) {
			cancel()
		}
		nowWide, nowHigh := w.Size()
		return p.paint(w, nowWide, nowHigh)
	})
	if !errors.Is(err, context.Canceled) {
		p.Fatalf("waiting for %d by %d in %s: %v", width, height, p.format, err)
	}
}

func TestPictureFollowsResize(t *testing.T) {
	d := display(t)
	if d == nil {
		return
	}
	w := open(t)
	for format := range backgrounds { // the window moves to a new device too
		p := newPainter(t, format)
		for _, size := range [][2]int{{200, 100}, {400, 300}, {80, 60}} {
			oldWidth, oldHeight := w.Size()
			w.GLFW().SetSize(size[0], size[1])
			for range 3 { // before the program learns of the resize
				if err := p.paint(w, oldWidth, oldHeight); err != nil && !errors.Is(err, driver.ErrNoImage) {
					t.Fatal(err)
				}
			}
			p.await(d, w, size[0], size[1])
		}
	}
	w.GLFW().SetShouldClose(true)
	if err := w.Loop(t.Context(), func() error { return errors.New("a frame after the close button") }); err != nil {
		t.Error(err)
	}
}

func TestMistakesAreErrors(t *testing.T) {
	d := display(t)
	if d == nil {
		return
	}
	w, p := open(t), newPainter(t, "bgra8unorm")
	wantError := func(words string, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("the error is %v, want one with %q", err, words)
		}
	}
	acquire := func(format desc.Format, width int) error {
		_, err := w.Acquire(p.Device, format, width, 100)
		return err
	}
	live := p.Device.(*native.Device).Live()
	wantError("no image to present", w.Present())
	wantError(driver.ErrNoImage.Error(), acquire(p.format, 0))
	wantError("width is 1000000", acquire(p.format, 1e6))
	wantError("cannot draw on this window in r8uint", acquire("r8uint", 200))
	for i := range 12 { // more frames given up than the swap chain has images
		p.Must(acquire(p.format, 200))
		if i >= 6 {
			p.Must(w.Present())
		}
	}
	p.await(d, w, 200, 100)
	if now := p.Device.(*native.Device).Live(); now != live {
		t.Errorf("%d objects are alive, and %d were before the first frame", now, live)
	}

	p.Must(acquire(p.format, 200))
	p.Device.(*native.Device).Destroy()
	wantError(driver.ErrLost.Error(), w.Present())
	wantError(driver.ErrLost.Error(), acquire(p.format, 200))
	p.Must(p.Device.Close())

	p = newPainter(t, "bgra8unorm-srgb")
	p.await(d, w, 200, 100)
	p.Must(acquire(p.format, 200))
	p.Must(p.Device.Close()) // with an image acquired

	p = newPainter(t, "bgra8unorm")
	p.await(d, w, 200, 100)
	p.Must(acquire(p.format, 200))
	p.Must(errors.Join(w.Close(), w.Close()))
	wantError("closed", acquire(p.format, 200))
	if w.Poll() {
		t.Error("a closed window stays open")
	}
}

func TestNoDisplay(t *testing.T) {
	t.Setenv("DISPLAY", "")
	if _, err := Open("test", 10, 10); err == nil || !strings.Contains(err.Error(), "is there a display?") {
		t.Errorf("the error is %v", err)
	}
}

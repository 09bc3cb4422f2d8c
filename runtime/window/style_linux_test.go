//go:build cgo && !wayland && (amd64 || arm64)

package window

import (
	"errors"
	"image/color"
	"testing"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	dt "github.com/wgslgen/wgslgen/runtime/driver/drivertest"
	"github.com/wgslgen/wgslgen/runtime/native"
)

// eventually draws frames until the display shows what is wanted.
func eventually[T comparable](t *testing.T, w *Window, draw func() error, shown func() T, want T) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); w.Poll() && shown() != want; {
		if err := draw(); err != nil && !errors.Is(err, driver.ErrNoImage) || time.Now().After(deadline) {
			t.Fatalf("the window shows %v, want %v: %v", shown(), want, err)
		}
	}
}

func TestTwinsAndPresentModes(t *testing.T) {
	d := display(t)
	if d == nil {
		return
	}
	w, p := open(t), newPainter(t, "bgra8unorm")
	blending := p.Columns()
	blending.Colors, blending.State.Colors[0].Blend = []desc.Format{p.format}, desc.BlendConstant
	blend := p.Use(blending)
	live := p.Device.(*native.Device).Live()
	for i, mode := range []native.PresentMode{native.Immediate, native.Mailbox, native.FifoRelaxed, native.Fifo} {
		w.SetPresentMode(mode)
		width := 200 + 40*i
		w.GLFW().SetSize(width, 100)
		draw := func() error { // the image is cleared as sRGB, and its second column is blended on as plain
			plain, srgb, err := w.AcquireTwins(p.Device, width, 100)
			if err != nil {
				return err
			}
			under, over := dt.Cleared(dt.Target{View: srgb}), dt.Cleared(dt.Target{View: plain})
			under.Colors[0].Clear, over.Colors[0].Load = [4]float64{0.2, 0.4, 0.6, 1}, driver.LoadKeep
			p.Render(under)
			p.Render(over, blend, dt.Do(driver.SetBlendConstant, 0, dt.Floats(0.2, 0.2, 0.2, 1)...), dt.DrawColumns(1, 1, dt.Red))
			return w.Present()
		}
		eventually(t, w, draw, func() [2]color.RGBA {
			shot := d.Screenshot(t)
			return [2]color.RGBA{shot.RGBAAt(width-1, 50), shot.RGBAAt(width/2-1, 50)}
		}, [2]color.RGBA{backgrounds["bgra8unorm-srgb"], {150, 136, 162, 255}}) // 0.8 of the stored background, and 0.2 of red
	}
	w.SetPresentMode("sometimes")
	if _, err := w.Acquire(p.Device, p.format, 320, 100); err == nil {
		t.Error("an unknown present mode is taken")
	}
	w.SetPresentMode(native.Fifo)
	if _, err := w.Acquire(p.Device, driver.HDRFormat, 320, 100); w.HasHDR(p.Device) != (err == nil) || err != nil && !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("HasHDR is %t, and Acquire gives %v", w.HasHDR(p.Device), err)
	}
	p.await(d, w, 320, 100)
	if now := p.Device.(*native.Device).Live(); now != live {
		t.Errorf("%d objects are alive, and %d were before the first frame", now, live)
	}
}

// TestTransparent reads the window's own pixel, as a compositor would.
func TestTransparent(t *testing.T) {
	if display(t) == nil {
		return
	}
	w, p := open(t, Transparent(), PresentMode(native.Immediate)), newPainter(t, "bgra8unorm")
	xlib, err := purego.Dlopen("libX11.so.6", purego.RTLD_NOW)
	p.Must(err)
	var getImage func(display unsafe.Pointer, window uintptr, x, y, width, height int32, planes uintptr, format int32) uintptr
	var getPixel func(image uintptr, x, y int32) uint32
	purego.RegisterLibFunc(&getImage, xlib, "XGetImage")
	purego.RegisterLibFunc(&getPixel, xlib, "XGetPixel")
	const zPixmap = 2
	eventually(t, w, func() error {
		view, err := w.Acquire(p.Device, p.format, 200, 100)
		if err != nil {
			return err
		}
		pass := dt.Cleared(dt.Target{View: view})
		pass.Colors[0].Clear = [4]float64{0.2, 0, 0, 0.4}
		p.Render(pass)
		return w.Present()
	}, func() uint32 {
		return getPixel(getImage(unsafe.Pointer(glfw.GetX11Display()), uintptr(w.GLFW().GetX11Window()), 5, 5, 1, 1, ^uintptr(0), zPixmap), 0, 0)
	}, 0x66_33_00_00)
}

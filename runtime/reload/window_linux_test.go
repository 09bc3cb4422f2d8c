//go:build cgo && !wayland && (amd64 || arm64)

package reload_test

import (
	"context"
	"errors"
	"image"
	"image/color"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/native"
	"github.com/wgslgen/wgslgen/runtime/reload"
	"github.com/wgslgen/wgslgen/runtime/window"
)

func TestEditShowsInAWindow(t *testing.T) {
	testenv.Device(t, native.Driver{})
	display := testenv.OnDisplay(t)
	if display == nil {
		return
	}
	p := newProgram(t)
	p.compile()
	must(t, reload.Watch(t.Context(), p.dev, p.dir))
	w, err := window.Open("test", 120, 80)
	must(t, err)
	defer w.Close()
	w.GLFW().SetPos(0, 0)
	await := func(width, height int, want color.NRGBA) {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		err := w.Loop(ctx, func() error {
			if fills(display.Screenshot(t), image.Rect(0, 0, width, height), want) {
				cancel()
			}
			return p.frame.Render(w)
		})
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("waiting for %d by %d pixels of %v: %v", width, height, want, err)
		}
	}
	await(120, 80, generated)
	w.GLFW().SetSize(200, 150)
	await(200, 150, generated)
	p.edit("paint.wesl", "RED = 0.2", "RED = 0.8")
	await(200, 150, color.NRGBA{204, 102, 153, 255})
	w.GLFW().SetSize(90, 170)
	await(90, 170, color.NRGBA{204, 102, 153, 255})
}

// fills reports whether a screenshot is a rectangle of one colour, on black.
func fills(shot *image.RGBA, area image.Rectangle, inside color.NRGBA) bool {
	for y := range shot.Rect.Dy() {
		for x := range shot.Rect.Dx() {
			want := color.RGBA{A: 255}
			if image.Pt(x, y).In(area) {
				want = color.RGBA(inside)
			}
			if shot.RGBAAt(x, y) != want {
				return false
			}
		}
	}
	return true
}

// Package window opens a window for the native driver to draw on, through GLFW.
//
//	w, err := window.Open("Demo", 1280, 720)
//	...
//	defer w.Close()
//	err = w.Loop(ctx, func() error { return frame.Render(w) })
//
// Call Open, Poll, Loop and Close from the main goroutine, which importing the
// package keeps on the main thread. The methods of driver.Surface may be called from any.
//
// GLFW needs cgo. Without it the package still builds, and Open returns an
// error. On Linux it uses X11, or Wayland under the build tag "wayland".
package window

import (
	"context"
	"time"
)

// Loop handles events and calls frame until the user closes the window, ctx
// ends or frame fails. It calls nothing while the window is minimised.
func (w *Window) Loop(ctx context.Context, frame func() error) error {
	const minimisedPause = 50 * time.Millisecond
	for ctx.Err() == nil && w.Poll() {
		if width, height := w.Size(); width == 0 || height == 0 {
			time.Sleep(minimisedPause)
		} else if err := frame(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

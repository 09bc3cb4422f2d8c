//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

package window

import (
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/wgslgen/wgslgen/runtime/native"
)

// GLFW works only on the main thread, where packages are initialised.
func init() { runtime.LockOSThread() }

// Window is a window on the desktop, and the surface that draws on it.
type Window struct {
	*native.Surface
	window *glfw.Window
	pixels atomic.Uint64 // the width and the height, as of the last poll
}

// Open opens a window that the user can resize. Its size is in screen points,
// so it has more pixels than that on a dense display.
func Open(title string, width, height int, options ...Option) (*Window, error) {
	if width <= 0 || height <= 0 {
		return nil, fmt.Errorf("a window cannot be %d by %d", width, height)
	}
	var chosen settings
	for _, option := range options {
		option(&chosen)
	}
	window, err := create(title, width, height, chosen.transparent)
	if err != nil {
		return nil, fmt.Errorf("cannot open a window; is there a display? %w", err)
	}
	w := &Window{window: window}
	w.Surface, err = native.NewSurface(handles(window), w.size)
	if err != nil {
		window.Destroy()
		return nil, err
	}
	w.SetTransparent(chosen.transparent)
	w.SetPresentMode(chosen.mode)
	w.Poll()
	return w, nil
}

// create makes a window for no graphics API, as the native driver needs. On X11
// GLFW gives a window an alpha channel only along with an OpenGL context, which then lies idle.
func create(title string, width, height int, transparent bool) (*glfw.Window, error) {
	if transparent && alphaNeedsOpenGL {
		if window, err := createFor(glfw.OpenGLAPI, title, width, height, true); err == nil {
			return window, nil
		}
	}
	return createFor(glfw.NoAPI, title, width, height, transparent)
}

// createFor makes an error of each way in which the binding fails: it may also
// panic, or log the cause and return nothing. GLFW is never terminated, since
// graphics drivers keep its connection to the display.
func createFor(api int, title string, width, height int, transparent bool) (window *glfw.Window, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *glfw.Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	if err := glfw.Init(); err != nil {
		return nil, err
	}
	glfw.WindowHint(glfw.ClientAPI, api)
	glfw.WindowHint(glfw.TransparentFramebuffer, map[bool]int{false: glfw.False, true: glfw.True}[transparent])
	glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	window, err = glfw.CreateWindow(width, height, title, nil, nil)
	if window == nil && err == nil {
		err = errors.New("GLFW made no window")
	}
	return window, err
}

// GLFW returns the window for input and for all else that GLFW can do, or nil
// once it is closed. Its callbacks are all free to set.
func (w *Window) GLFW() *glfw.Window { return w.window }

// Poll handles pending events, for a loop of one's own. It reports whether the window should stay open.
func (w *Window) Poll() bool {
	if w.window == nil {
		return false
	}
	glfw.PollEvents()
	width, height := w.window.GetFramebufferSize()
	if w.window.GetAttrib(glfw.Iconified) == glfw.True {
		width, height = 0, 0
	}
	w.pixels.Store(uint64(width)<<32 | uint64(height))
	return !w.window.ShouldClose()
}

func (w *Window) size() (width, height int) {
	pixels := w.pixels.Load()
	return int(pixels >> 32), int(uint32(pixels))
}

// Close destroys the window. Twice is harmless. From an input callback, GLFW
// allows only GLFW().SetShouldClose.
func (w *Window) Close() error {
	err := w.Surface.Close()
	if w.window != nil {
		w.window.Destroy()
		w.window = nil
	}
	return err
}

//go:build cgo && !wayland && (amd64 || arm64)

package window

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/wgslgen/wgslgen/runtime/native"
)

const alphaNeedsOpenGL = true

func handles(w *glfw.Window) native.Window {
	return native.X11(uintptr(unsafe.Pointer(glfw.GetX11Display())), uintptr(w.GetX11Window()))
}

//go:build cgo && wayland && (amd64 || arm64)

package window

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/wgslgen/wgslgen/runtime/native"
)

const alphaNeedsOpenGL = false

func handles(w *glfw.Window) native.Window {
	return native.Wayland(uintptr(unsafe.Pointer(glfw.GetWaylandDisplay())), uintptr(unsafe.Pointer(w.GetWaylandWindow())))
}

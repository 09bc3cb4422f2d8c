//go:build cgo && (amd64 || arm64)

package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/wgslgen/wgslgen/runtime/native"
)

const alphaNeedsOpenGL = false

func handles(w *glfw.Window) native.Window {
	return native.Cocoa(uintptr(w.GetCocoaWindow()))
}

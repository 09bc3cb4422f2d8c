//go:build cgo && (amd64 || arm64)

package window

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
	"golang.org/x/sys/windows"

	"github.com/wgslgen/wgslgen/runtime/native"
)

const alphaNeedsOpenGL = false

func handles(w *glfw.Window) native.Window {
	var program windows.Handle
	_ = windows.GetModuleHandleEx(0, nil, &program) // NewSurface refuses a zero handle
	return native.Win32(uintptr(program), uintptr(unsafe.Pointer(w.GetWin32Window())))
}

//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// Window holds the native handles of a window.
type Window struct {
	source   *wgpu.ChainedStruct
	system   string // the GOOS that has such windows
	complete bool   // no handle is zero
}

// X11 names a window by its Xlib Display pointer and its Window.
func X11(display, window uintptr) Window {
	s := &wgpu.SurfaceSourceXlibWindow{Display: display, Window: window}
	s.Chain.SType = wgpu.STypeSurfaceSourceXlibWindow
	return Window{&s.Chain, "linux", display != 0 && window != 0}
}

// Wayland names a window by its wl_display and wl_surface pointers.
func Wayland(display, surface uintptr) Window {
	s := &wgpu.SurfaceSourceWaylandSurface{Display: display, Surface: surface}
	s.Chain.SType = wgpu.STypeSurfaceSourceWaylandSurface
	return Window{&s.Chain, "linux", display != 0 && surface != 0}
}

// Win32 names a window by its HINSTANCE and HWND.
func Win32(instance, window uintptr) Window {
	s := &wgpu.SurfaceSourceWindowsHWND{Hinstance: instance, Hwnd: window}
	s.Chain.SType = wgpu.STypeSurfaceSourceWindowsHWND
	return Window{&s.Chain, "windows", instance != 0 && window != 0}
}

// Metal names a window by the CAMetalLayer of its view.
func Metal(layer uintptr) Window {
	s := &wgpu.SurfaceSourceMetalLayer{Layer: layer}
	s.Chain.SType = wgpu.STypeSurfaceSourceMetalLayer
	return Window{&s.Chain, "darwin", layer != 0}
}

func (w Window) newSurface(instance wgpu.Object) wgpu.Object {
	return wgpu.C.InstanceCreateSurface.Call(instance, uintptr(unsafe.Pointer(&wgpu.SurfaceDescriptor{NextInChain: w.source})))
}

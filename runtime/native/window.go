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

	layer uintptr // on macOS, the CAMetalLayer
	cocoa uintptr //nolint:unused // on macOS, the NSWindow if it is known
}

// X11 names a window by its Xlib Display pointer and its Window.
func X11(display, window uintptr) Window {
	s := &wgpu.SurfaceSourceXlibWindow{Display: display, Window: window}
	s.Chain.SType = wgpu.STypeSurfaceSourceXlibWindow
	return Window{source: &s.Chain, system: "linux", complete: display != 0 && window != 0}
}

// Wayland names a window by its wl_display and wl_surface pointers.
func Wayland(display, surface uintptr) Window {
	s := &wgpu.SurfaceSourceWaylandSurface{Display: display, Surface: surface}
	s.Chain.SType = wgpu.STypeSurfaceSourceWaylandSurface
	return Window{source: &s.Chain, system: "linux", complete: display != 0 && surface != 0}
}

// Win32 names a window by its HINSTANCE and HWND.
func Win32(instance, window uintptr) Window {
	s := &wgpu.SurfaceSourceWindowsHWND{Hinstance: instance, Hwnd: window}
	s.Chain.SType = wgpu.STypeSurfaceSourceWindowsHWND
	return Window{source: &s.Chain, system: "windows", complete: instance != 0 && window != 0}
}

// Metal names a window by the CAMetalLayer of its view.
func Metal(layer uintptr) Window {
	s := &wgpu.SurfaceSourceMetalLayer{Layer: layer}
	s.Chain.SType = wgpu.STypeSurfaceSourceMetalLayer
	return Window{source: &s.Chain, system: "darwin", complete: layer != 0, layer: layer}
}

func (w Window) newSurface(instance wgpu.Object) wgpu.Object {
	return wgpu.C.InstanceCreateSurface.Call(instance, uintptr(unsafe.Pointer(&wgpu.SurfaceDescriptor{NextInChain: w.source})))
}

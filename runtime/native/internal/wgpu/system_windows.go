//go:build amd64 || arm64

package wgpu

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

func openLibrary(path string) (uintptr, error) {
	var flags uintptr
	if filepath.IsAbs(path) {
		flags = windows.LOAD_WITH_ALTERED_SEARCH_PATH // its dependencies lie beside it
	}
	library, err := windows.LoadLibraryEx(path, 0, flags)
	return uintptr(library), err
}

func symbol(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}

// Thread identifies the calling thread.
func Thread() uintptr { return uintptr(windows.GetCurrentThreadId()) }

func quietWayland() {}

// AppendEnv does nothing: only the drivers of Linux are steered by the environment.
func AppendEnv(_, _, _ string) {}

// RootWindow returns zeros, as there is no X server.
func RootWindow() (display, window uintptr) { return 0, 0 }

//go:build amd64 || arm64

package wgpulib

import (
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

func load(path string) (uintptr, error) {
	var flags uintptr
	if filepath.IsAbs(path) {
		flags = windows.LOAD_WITH_ALTERED_SEARCH_PATH // its dependencies lie beside it
	}
	library, err := windows.LoadLibraryEx(path, 0, flags)
	return uintptr(library), err
}

// Symbol returns the address of a function.
func (l Library) Symbol(name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(l.handle), name)
}

// Close undoes one Open.
func (l Library) Close() { _ = windows.FreeLibrary(windows.Handle(l.handle)) } // it fails only for a wrong handle

func call(function uintptr) uintptr {
	result, _, _ := syscall.SyscallN(function)
	return result
}

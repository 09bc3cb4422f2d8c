//go:build (linux || darwin) && (amd64 || arm64)

package wgpulib

import "github.com/ebitengine/purego"

func load(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

// Symbol returns the address of a function.
func (l Library) Symbol(name string) (uintptr, error) { return purego.Dlsym(l.handle, name) }

// Close undoes one Open.
func (l Library) Close() { _ = purego.Dlclose(l.handle) } // it fails only for a wrong handle

func call(function uintptr) uintptr {
	result, _, _ := purego.SyscallN(function)
	return result
}

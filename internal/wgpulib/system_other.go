//go:build !((linux || darwin || windows) && (amd64 || arm64))

package wgpulib

import "errors"

func load(string) (uintptr, error) { return 0, errors.ErrUnsupported }

// Symbol fails, as no library can be loaded on this system.
func (Library) Symbol(string) (uintptr, error) { return 0, errors.ErrUnsupported }

// Close does nothing.
func (Library) Close() {}

func call(uintptr) uintptr { return 0 }

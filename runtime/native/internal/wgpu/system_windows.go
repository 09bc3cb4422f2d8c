//go:build amd64 || arm64

package wgpu

import "golang.org/x/sys/windows"

// Thread identifies the calling thread.
func Thread() uintptr { return uintptr(windows.GetCurrentThreadId()) }

func quietWayland() {}

// AppendEnv does nothing: only the drivers of Linux are steered by the environment.
func AppendEnv(_, _, _ string) {}

// RootWindow returns zeros, as there is no X server.
func RootWindow() (display, window uintptr) { return 0, 0 }

//go:build !js && !(cgo && (linux || darwin || windows) && (amd64 || arm64))

package app

import "github.com/wgslgen/wgslgen/runtime/window"

// listen has nothing to hear, as this build opens no window.
func (*Input) listen(*window.Window) {}

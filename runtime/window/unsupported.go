//go:build !(cgo && (linux || darwin || windows) && (amd64 || arm64))

package window

import (
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native"
)

// Window cannot be opened in this build.
type Window struct{ driver.Surface }

// Open fails, as this build has no GLFW.
func Open(title string, width, height int, options ...Option) (*Window, error) {
	return nil, fmt.Errorf("a window needs a build with CGO_ENABLED=1 for Linux, macOS or Windows: %w", errors.ErrUnsupported)
}

// Poll reports that the window is closed.
func (*Window) Poll() bool { return false }

// Close does nothing.
func (*Window) Close() error { return nil }

// SetPresentMode does nothing.
func (*Window) SetPresentMode(native.PresentMode) {}

// HasHDR reports false.
func (*Window) HasHDR(driver.Device) bool { return false }

// Package window stands in for wgslgen's own, which did not build on the machine where
// this project was started. Delete this folder once main.go imports that one.
package window

import (
	"context"
	"errors"

	gpu "github.com/wgslgen/wgslgen/runtime"
)

// Window is never opened.
type Window interface {
	gpu.Surface
	Loop(ctx context.Context, frame func() error) error
	Close() error
}

// Open says how to get a window.
func Open(title string, width, height int) (Window, error) {
	return nil, errors.New("for a window, install what `go tool wgslgen doctor` names, import " +
		"github.com/wgslgen/wgslgen/runtime/window in main.go in place of nowindow, and run `go mod tidy`")
}

//go:build !((linux || darwin || windows) && (amd64 || arm64))

package native

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

var errUnsupported = fmt.Errorf("the native driver on %s/%s: %w", runtime.GOOS, runtime.GOARCH, errors.ErrUnsupported)

// Open fails: the driver runs on Linux, macOS and Windows, on amd64 and arm64.
func (Driver) Open(context.Context) (driver.Device, error) {
	return nil, errUnsupported
}

// GPUs fails, as Open does.
func (Driver) GPUs() ([]GPU, error) { return nil, errUnsupported }

// Faults returns nothing, as there are no GPUs.
func (GPU) Faults() []string { return nil }

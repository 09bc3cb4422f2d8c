package testenv

import (
	"context"
	"fmt"
	"runtime"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Device opens a device that is closed when the test ends.
func Device(t testing.TB, from driver.Driver) driver.Device {
	t.Helper()
	device, err := from.Open(t.Context())
	if err != nil {
		Missing(t, "a GPU", err)
	}
	t.Cleanup(func() { device.Close() })
	// Mesa's OpenGL has the same device name as its Vulkan driver, so only the back end tells them apart.
	if backend := device.Info().Backend; runtime.GOOS == "linux" && backend != "vulkan" {
		Missing(t, "a Vulkan driver", fmt.Errorf("the back end is %s", backend))
	}
	return device
}

// Opened is a driver whose device is open already.
type Opened struct{ driver.Device }

// Open returns the device.
func (o Opened) Open(context.Context) (driver.Device, error) { return o.Device, nil }

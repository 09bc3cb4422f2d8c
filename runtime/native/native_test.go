//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/driver/drivertest"
)

func open(t testing.TB) *Device {
	t.Helper()
	return testenv.Device(t, Driver{}).(*Device)
}

func TestConformance(t *testing.T) {
	for name, portable := range map[string]bool{"default": false, "portable": true} {
		t.Run(name, func(t *testing.T) {
			drivertest.Run(t, func(t testing.TB) driver.Device {
				d := open(t)
				d.encoder.batch.Portable = portable
				return d
			})
		})
	}
}

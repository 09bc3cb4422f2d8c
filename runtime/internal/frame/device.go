// Package frame compiles a graph and renders it: it plans the passes for a size,
// gives the plan's stores their memory, and has a recorder record the steps.
package frame

import (
	"sync"

	"github.com/wgslgen/wgslgen/runtime/internal/readback"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Device is a GPU with all that the runtime keeps for it.
type Device struct {
	*record.Device
	Store  *store.Device
	Reader *readback.Reader
	// ReloadFailures holds, by the path of each shader that live reload has tried, why its edit is not running, or "".
	ReloadFailures sync.Map

	kernels kernels
}

// NewDevice returns a device on which some optimisations are off.
func NewDevice(d *store.Device, off record.Optimisations) *Device {
	shared := record.NewDevice(d, off)
	return &Device{Device: shared, Store: d, Reader: readback.NewReader(d, shared.Pipelines)}
}

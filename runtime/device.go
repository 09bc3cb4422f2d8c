package runtime

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

var (
	// ErrLost is wrapped by every error of a device that is lost or closed.
	// To carry on, open a new device and build the graph again.
	ErrLost = driver.ErrLost
	// ErrClosed is wrapped by the error for using a resource or a frame after its Close.
	ErrClosed = store.ErrClosed
)

// Device is a GPU. Any number of goroutines may share it.
type Device struct{ sealedDevice }

type sealedDevice = sealed.Box[*frame.Device]

// Open opens a device, with every feature and the best limits that the driver
// offers. The optimisations that are given, and those that the environment
// variable WGSLGEN_OFF lists, are switched off.
func Open(ctx context.Context, d driver.Driver, off ...Optimisation) (*Device, error) {
	if d == nil {
		return nil, errors.New("the driver is nil: pass one such as native.Driver{}")
	}
	set, err := switchedOff(off)
	if err != nil {
		return nil, err
	}
	opened, err := d.Open(ctx)
	if err != nil {
		return nil, err
	}
	return &Device{sealed.New(frame.NewDevice(store.NewDevice(opened), set))}, nil
}

// Optimisation is one of the ways in which the runtime makes frames cheaper. None
// changes a picture, so switch them off with [Open] only to look for a fault.
type Optimisation string

// The optimisations.
const (
	Bundles     Optimisation = "bundles"   // runs of draws that repeat from frame to frame become render bundles
	Merging     Optimisation = "merging"   // neighbouring draws of one mesh become one
	Batching    Optimisation = "batching"  // shaders find their dynamic values by instance, so that those draws can merge too
	MultiDraw   Optimisation = "multidraw" // neighbouring draws of different meshes become one multi-draw
	MeshPool    Optimisation = "pool"      // small meshes share buffers
	Replay      Optimisation = "replay"    // a pass with no function is recorded once
	Sharing     Optimisation = "sharing"   // targets that are never needed together share a texture
	PassMerging Optimisation = "passes"    // neighbouring passes share one WebGPU pass
)

var optimisations = map[Optimisation]record.Optimisations{
	Bundles: record.Bundles, Merging: record.Merging, Batching: record.Batching, MultiDraw: record.MultiDraw,
	MeshPool: record.MeshPool, Replay: record.Replay, Sharing: record.Sharing, PassMerging: record.PassMerging,
}

func switchedOff(given []Optimisation) (off record.Optimisations, _ error) {
	for _, name := range strings.Fields(strings.ReplaceAll(os.Getenv("WGSLGEN_OFF"), ",", " ")) {
		given = append(slices.Clip(given), Optimisation(name))
	}
	for _, o := range given {
		if optimisations[o] == 0 {
			return 0, fmt.Errorf("%q cannot be switched off: Open and WGSLGEN_OFF take the optimisations %q", o, slices.Sorted(maps.Keys(optimisations)))
		}
		off |= optimisations[o]
	}
	return off, nil
}

// inner returns the device, or for a nil or zero one a device that refuses everything.
func (d *Device) inner() *frame.Device {
	if inner := sealed.Of(d); inner != nil {
		return inner
	}
	return refusing("the device is not set: make it with Open")
}

func refusing(why string) *frame.Device { return frame.NewDevice(store.Refusing(errors.New(why)), 0) }

// Info describes the device.
func (d *Device) Info() driver.Info { return d.inner().Info }

// Driver returns the driver's device, to mix with code of one's own.
func (d *Device) Driver() driver.Device { return d.inner().Driver }

// Close releases the device and all that was made on it. Twice is harmless.
func (d *Device) Close() error { return d.inner().Close() }

// Err returns an error that wraps ErrLost once the device is closed. A loss shows in the calls that it fails.
func (d *Device) Err() error { return d.inner().Err() }

package runtime

import (
	"context"
	"errors"
	"fmt"
	goruntime "runtime"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

var (
	// ErrLost is wrapped by every error of a device that is lost or closed.
	// To carry on, open a new device and build the graph again.
	ErrLost = driver.ErrLost
	// ErrClosed is wrapped by the error for using a resource or a frame after its Close.
	ErrClosed = errors.New("it is closed")
)

// Device is a GPU.
type Device struct {
	driver driver.Device
	info   driver.Info
	// The limits that frames check often.
	uniformLimits, storageLimits bindingLimits
	maxWorkgroups                int

	// alive ends with Close, and bounds the making of pipelines.
	alive     context.Context
	kill      context.CancelCauseFunc
	workers   chan struct{} // holds a token for each shader or pipeline that is being made
	replacing chan struct{} // holds a token during Replace
	edited    atomic.Bool   // a shader has been replaced

	// frameStart is the first scope of the frame that is being recorded, or zero.
	frameStart atomic.Uint64
	failure    atomic.Pointer[error] // from a call that returns no error

	mu sync.Mutex
	activity
	pacer
	pipelineCache

	pool         meshPool
	spareStaging atomic.Pointer[memory] // for the next readback

	// What follows belongs to the goroutine that renders, and between frames to whenIdle.
	recorder recorder
	groupCache
	bundles   map[*bundle]struct{}
	releases  uint64 // counts the calls of release
	noBundles bool   // the driver cannot make them
}

type bindingLimits struct{ size, alignment int }

// Open opens a device, with every feature and the best limits that it offers.
func Open(ctx context.Context, d driver.Driver) (*Device, error) {
	if d == nil {
		return nil, errors.New("the driver is nil: pass one such as native.Driver{}")
	}
	opened, err := d.Open(ctx)
	if err != nil {
		return nil, err
	}
	return newDevice(opened, opened.Info()), nil
}

// devices counts the devices so far. Each numbers its scopes from a start of
// its own, so that what one has checked does not pass as checked on another.
var devices atomic.Uint64

func newDevice(opened driver.Device, info driver.Info) *Device {
	d := &Device{
		driver: opened, info: info,
		workers:       make(chan struct{}, max(4, goruntime.GOMAXPROCS(0))),
		replacing:     make(chan struct{}, 1),
		pipelineCache: newPipelineCache(),
		groupCache:    newGroupCache(),
		bundles:       map[*bundle]struct{}{},
	}
	d.recorder.dev, d.recorder.scope = d, devices.Add(1)<<44
	d.uniformLimits = bindingLimits{d.limit("maxUniformBufferBindingSize"), d.limit("minUniformBufferOffsetAlignment")}
	d.storageLimits = bindingLimits{d.limit("maxStorageBufferBindingSize"), d.limit("minStorageBufferOffsetAlignment")}
	d.maxWorkgroups = d.limit("maxComputeWorkgroupsPerDimension")
	d.alive, d.kill = context.WithCancelCause(context.Background())
	return d
}

// orNone returns the device, or for a nil or zero one a device that refuses everything.
func (d *Device) orNone() *Device {
	if d != nil && d.alive != nil {
		return d
	}
	return noDevice(errors.New("the device is not set: make it with Open"))
}

// noDevice returns a device that has no driver, and refuses everything with an error.
func noDevice(err error) *Device {
	d := newDevice(nil, driver.Info{ScreenFormat: desc.Format(RGBA8Unorm)})
	d.kill(err)
	return d
}

// Info describes the device.
func (d *Device) Info() driver.Info { return d.orNone().info }

// Driver returns the driver's device, to mix with code of one's own.
func (d *Device) Driver() driver.Device { return d.orNone().driver }

// Close releases the device and all that was made on it. Twice is harmless.
func (d *Device) Close() error {
	if d.Driver() == nil {
		return nil
	}
	d.kill(fmt.Errorf("%w: it was closed", ErrLost))
	return d.driver.Close()
}

// Err returns an error that wraps ErrLost once the device is closed. A loss shows in the calls that it fails.
func (d *Device) Err() error { return d.orNone().usable() }

// usable returns why nothing can be done on the device, if so.
func (d *Device) usable() error {
	if d.alive.Err() == nil {
		return nil
	}
	return context.Cause(d.alive)
}

func (d *Device) limit(name desc.Limit) int {
	return int(min(d.info.Limits.Get(name), maxBufferSize))
}

// release frees an object that commands can name, and the bundles that name it.
// It is called from whenIdle, or between the frames of the goroutine that renders.
func (d *Device) release(kind driver.Kind, handle driver.Handle) {
	d.releases++
	for b := range d.bundles {
		if b.names[handle] {
			d.dropBundle(b)
		}
	}
	d.driver.Release(kind, handle)
}

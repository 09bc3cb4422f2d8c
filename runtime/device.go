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
	alive   context.Context
	kill    context.CancelFunc
	workers chan struct{}

	// frameStart is the first scope of the frame that is being recorded, or zero.
	frameStart atomic.Uint64
	failed     atomic.Bool // failure is set

	replacing sync.Mutex // held by Replace

	mu         sync.Mutex
	failure    error // from a call that returns no error
	rendering  bool
	afterFrame []func() // run when rendering ends
	pins       int
	idle       []func() // run when pins falls to zero
	pipelineCache

	pool meshPool

	// What follows belongs to the goroutine that renders, and between frames to whenIdle.
	recorder recorder
	groupCache
	bundles   map[*bundle]struct{}
	noBundles bool // the driver cannot make them
}

type bindingLimits struct{ size, alignment int }

// Open opens a device, with every feature and the best limits that it offers.
func Open(ctx context.Context, d driver.Driver) (*Device, error) {
	opened, err := d.Open(ctx)
	if err != nil {
		return nil, err
	}
	dev := &Device{
		driver: opened, info: opened.Info(),
		workers:       make(chan struct{}, max(4, goruntime.GOMAXPROCS(0))),
		pipelineCache: newPipelineCache(),
		groupCache:    newGroupCache(),
		bundles:       map[*bundle]struct{}{},
	}
	dev.recorder.dev = dev
	dev.uniformLimits = bindingLimits{dev.limit("maxUniformBufferBindingSize"), dev.limit("minUniformBufferOffsetAlignment")}
	dev.storageLimits = bindingLimits{dev.limit("maxStorageBufferBindingSize"), dev.limit("minStorageBufferOffsetAlignment")}
	dev.maxWorkgroups = dev.limit("maxComputeWorkgroupsPerDimension")
	dev.alive, dev.kill = context.WithCancel(context.Background())
	return dev, nil
}

// Info describes the device.
func (d *Device) Info() driver.Info { return d.info }

// Driver returns the driver's device, to mix with code of one's own.
func (d *Device) Driver() driver.Device { return d.driver }

// Close releases the device and all that was made on it. Twice is harmless.
func (d *Device) Close() error {
	d.kill()
	return d.driver.Close()
}

var errDeviceClosed = fmt.Errorf("%w: it was closed", ErrLost)

// usable returns why nothing can be done on the device, if so.
func (d *Device) usable() error {
	select {
	case <-d.alive.Done():
		return errDeviceClosed
	default:
		return nil
	}
}

func (d *Device) limit(name desc.Limit) int {
	return int(min(d.info.Limits.Get(name), maxBufferSize))
}

// fail keeps the first error of calls that return none, for Render to return.
func (d *Device) fail(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failure == nil && err != nil {
		d.failure = err
		d.failed.Store(true)
	}
}

// strayFailure holds the error of a call on a zero value, which has no device to tell. Any device's Render returns it.
var strayFailure atomic.Pointer[error]

var errStraySet = errors.New("a buffer, texture or pipeline was used that is not set: make it with its constructor first")

func (d *Device) takeFailure() error {
	if strayFailure.Load() != nil {
		if err := strayFailure.Swap(nil); err != nil {
			return *err
		}
	}
	if !d.failed.Load() {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	err := d.failure
	d.failure = nil
	d.failed.Store(false)
	return err
}

// beginFrame makes the calling goroutine the one that renders, and pins the device, until endFrame.
func (d *Device) beginFrame() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.rendering {
		return errors.New("the device is already rendering a frame: it renders one at a time, and not from a draw function")
	}
	d.rendering = true
	d.pins++
	return nil
}

func (d *Device) endFrame() {
	d.mu.Lock()
	after := d.afterFrame
	d.rendering, d.afterFrame = false, nil
	d.mu.Unlock()
	d.unpin()
	for _, f := range after {
		f()
	}
}

// betweenFrames runs f now, or else when the frame that is being rendered ends.
func (d *Device) betweenFrames(f func()) {
	d.mu.Lock()
	if d.rendering {
		d.afterFrame = append(d.afterFrame, f)
		f = func() {}
	}
	d.mu.Unlock()
	f()
}

// unpin ends a beginFrame or an object.pinned, which keep every handle valid.
func (d *Device) unpin() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pins--
	d.runIdle()
}

// whenIdle runs f, with mu held, as soon as nothing is pinned.
func (d *Device) whenIdle(f func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.idle = append(d.idle, f)
	d.runIdle()
}

func (d *Device) runIdle() {
	if d.pins > 0 || len(d.idle) == 0 {
		return
	}
	for _, f := range d.idle {
		f()
	}
	clear(d.idle)
	d.idle = d.idle[:0]
}

// release frees an object that commands can name, and the bundles that name it.
// It is called from whenIdle, or between the frames of the goroutine that renders.
func (d *Device) release(kind driver.Kind, handle driver.Handle) {
	for b := range d.bundles {
		if b.names[handle] {
			d.dropBundle(b)
		}
	}
	d.driver.Release(kind, handle)
}

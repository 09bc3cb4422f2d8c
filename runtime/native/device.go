//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

var errClosed = fmt.Errorf("%w: it was closed", driver.ErrLost)

// Device is a wgpu-native device. It fills [driver.Device], and each of its
// handles is the C pointer of the object.
type Device struct {
	opener                           Driver
	instance, adapter, device, queue wgpu.Object
	info                             driver.Info
	faults                           faults
	mapsGroups                       bool // see mostMappings
	submitsInTurn                    bool // a submission waits for the one before
	resolvesEarly                    bool // timestamps are resolved without waiting for the passes that write them

	// mu is held for every call into the library but the slow ones: compiling,
	// and waiting for the GPU. Close waits for those through slow.
	mu       sync.Mutex
	slow     sync.WaitGroup
	closing  sync.Once
	closed   bool
	objects  map[driver.Handle]*object
	recent   recentHandles
	reads    map[driver.Handle]*read
	surfaces map[*Surface]bool
	encoder  encoder
	progress progress

	runningMappings int // of the largest submission that may be unfinished
}

// Raw holds the C pointers of a device, for calls to wgpu-native of one's own.
// They are borrowed: release none, and use none after Close.
type Raw struct{ Instance, Adapter, Device, Queue uintptr }

// Raw returns the device's C pointers.
func (d *Device) Raw() Raw { return Raw{d.instance, d.adapter, d.device, d.queue} }

// Info describes the device.
func (d *Device) Info() driver.Info {
	info := d.info
	info.Features, info.Limits = slices.Clone(info.Features), maps.Clone(info.Limits)
	info.Partial, info.Unblendable = slices.Clone(info.Partial), slices.Clone(info.Unblendable)
	return info
}

// Live returns how many objects have been made and not released, as the library counts them.
func (d *Device) Live() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return 0
	}
	report := new(wgpu.GlobalReport)
	wgpu.C.GenerateReport.Call(d.instance, uintptr(unsafe.Pointer(report)))
	hub, live := &report.Hub, 0
	for _, kind := range []wgpu.RegistryReport{
		hub.Buffers, hub.Textures, hub.TextureViews, hub.Samplers, hub.ShaderModules, hub.BindGroupLayouts,
		hub.PipelineLayouts, hub.BindGroups, hub.RenderPipelines, hub.ComputePipelines, hub.RenderBundles, hub.QuerySets,
	} {
		live += kind.NumKeptFromUser
	}
	return live
}

// Destroy loses the device on purpose, to try how a program recovers. It must still be closed.
func (d *Device) Destroy() {
	if d.enter() == nil {
		defer d.leave()
		wgpu.C.DeviceDestroy.Call(d.device)
	}
}

// Close waits for the GPU, then releases the device and every object still alive.
func (d *Device) Close() error {
	d.closing.Do(func() {
		d.mu.Lock()
		d.closed = true
		d.mu.Unlock()
		d.slow.Wait()

		d.mu.Lock()
		defer d.mu.Unlock()
		for s := range d.surfaces {
			s.detach()
		}
		for handle := range d.objects {
			d.release(handle)
		}
		if d.device != 0 {
			wgpu.C.DevicePoll.Call(d.device, 1, 0)
			wgpu.C.QueueRelease.Call(d.queue)
			wgpu.C.DeviceRelease.Call(d.device)
		}
		wgpu.C.AdapterRelease.Call(d.adapter)
		wgpu.C.InstanceRelease.Call(d.instance)
		d.idleMappings()
		d.faults.stop()
	})
	return nil
}

// enter locks the device, unless it is closed or lost. It keeps the goroutine
// on its thread until leave, so that faults.take finds its errors.
func (d *Device) enter() error {
	d.mu.Lock()
	err := d.faults.lost()
	if d.closed {
		err = errClosed
	}
	if err != nil {
		d.mu.Unlock()
		return err
	}
	runtime.LockOSThread()
	return nil
}

func (d *Device) leave() {
	runtime.UnlockOSThread()
	d.mu.Unlock()
}

// unlocked lets other calls run during a slow one. It stands between enter and leave.
func (d *Device) unlocked(call func()) {
	d.slow.Add(1)
	d.mu.Unlock()
	call()
	d.mu.Lock()
	d.slow.Done()
}

// interruptible runs work that the library cannot cancel, and stops waiting for
// it when ctx ends. The work may deliver its result only if claim returns true.
func interruptible(ctx context.Context, work func(claim func() bool) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	var claimed atomic.Bool
	claim := func() bool { return claimed.CompareAndSwap(false, true) }
	if ctx.Done() == nil {
		return work(claim)
	}
	done := make(chan error, 1)
	go func() { done <- work(claim) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		if claim() {
			return ctx.Err()
		}
		return <-done
	}
}

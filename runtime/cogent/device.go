// Package cogent runs wgslgen's output on github.com/cogentcore/webgpu.
//
// It is experimental: CI does not build it, and its native side has never been run.
//
// [Wrap] gives a driver over a program's own device:
//
//	wrapped := cogent.Wrap(device)
//	dev, err := gpu.Open(ctx, wrapped)
//
// A program that keeps its own render loop needs only the converters:
// [GroupLayout], [PipelineLayout], [VertexLayouts] and [Targets].
//
// An error for what the library lacks names it, and wraps [errors.ErrUnsupported].
package cogent

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/handles"
)

// object is any object of the library.
type object interface{ Release() }

// Device is a program's *wgpu.Device as a driver.Driver that opens once, and as
// the driver.Device that it then is.
type Device struct {
	// ScreenFormat is the format of surfaces: "bgra8unorm", unless it is set to "rgba8unorm" before Open.
	ScreenFormat desc.Format

	raw *wgpu.Device

	mu     sync.Mutex // the library's error scopes belong to the whole device
	queue  *wgpu.Queue
	closed bool
	table  handles.Table[object]
	pace   pacer
	faults faults
}

// Wrap returns a driver over a device, which stays the program's to release.
func Wrap(device *wgpu.Device) *Device {
	return &Device{ScreenFormat: "bgra8unorm", raw: device}
}

// Open implements driver.Driver.
func (d *Device) Open(ctx context.Context) (driver.Device, error) {
	if d.raw == nil {
		return nil, errors.New("cogent.Wrap was given a nil device")
	}
	err := d.call(func() {
		check(ctx.Err())
		if d.queue != nil {
			check(errors.New("the driver is open already: call cogent.Wrap again for another"))
		}
		d.queue = d.raw.GetQueue()
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}

// Info implements driver.Device. The library cannot tell a device's adapter.
func (d *Device) Info() driver.Info {
	limits := desc.Limits{}
	for field, value := range reflect.ValueOf(d.raw.GetLimits().Limits).Fields() {
		if !value.IsZero() { // not filled in
			limits[desc.Limit(strings.ToLower(field.Name[:1])+field.Name[1:])] = int64(min(value.Uint(), 1<<62))
		}
	}
	return driver.Info{
		Name: "cogentcore/webgpu", Backend: backend, ScreenFormat: d.ScreenFormat, MultiDraw: driver.MultiDrawLoop,
		Capabilities: desc.Capabilities{Features: features(d.raw), Limits: limits, Quirks: quirks},
	}
}

// call runs calls into the library, under the lock, and returns what stops them.
func (d *Device) call(calls func()) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return fmt.Errorf("%w: it was closed", driver.ErrLost)
	}
	defer catch(&err)
	d.faults.watch(d.raw)
	defer d.faults.unwatch()
	calls()
	return nil
}

// create returns a handle for the object that build makes within call.
func (d *Device) create(kind driver.Kind, build func() (object, error)) (h driver.Handle, err error) {
	err = d.call(func() { h = d.table.Add(handles.Entry[object]{Kind: kind, Object: must(build())}) })
	return h, err
}

// get returns the object of a handle, within call.
func get[T object](d *Device, h driver.Handle) T {
	entry, _ := d.table.Find(h)
	found, ok := entry.Object.(T)
	if !ok {
		check(handles.Unknown(h))
	}
	return found
}

// Object returns the library's object that a handle names, such as a *wgpu.Buffer, or nil.
func (d *Device) Object(h driver.Handle) any {
	d.mu.Lock()
	defer d.mu.Unlock()
	entry, _ := d.table.Find(h)
	return entry.Object
}

// Release frees an object. Of an imported one, it only drops the handle.
func (d *Device) Release(kind driver.Kind, h driver.Handle) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.release(kind, h)
}

func (d *Device) release(kind driver.Kind, h driver.Handle) {
	entry, ok := d.table.Remove(kind, h)
	if !ok || entry.Borrowed {
		return
	}
	if buffer, ok := entry.Object.(*wgpu.Buffer); ok && runtime.GOOS == "js" {
		buffer.Destroy() // there, Release does nothing
	}
	entry.Object.Release()
}

// Close releases what was made through the driver, and leaves the program's device open.
func (d *Device) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	for h, entry := range d.table.All() {
		d.release(entry.Kind, h)
	}
	if d.queue != nil {
		d.queue.Release()
	}
	d.closed, d.queue = true, nil
	return d.faults.late()
}

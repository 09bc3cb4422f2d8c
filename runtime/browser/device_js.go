package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"syscall/js"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/handles"
)

// Device is a GPUDevice. It implements driver.Device.
type Device struct {
	raw  js.Value
	info driver.Info

	readOnlyBundles bool // see that in glue.js

	// The result of bind in glue.js, and the members of it that each frame uses.
	glue, objects, errors                js.Value
	watch, unwatch, write, submit, fence js.Value

	mu      sync.Mutex // never held while waiting for the browser
	closed  bool
	table   handles.Table[js.Value]
	submits int
	tables  tables

	stagedData, stagedCommands, stagedTables staging
}

func newDevice(raw, glue js.Value, info driver.Info) *Device {
	return &Device{
		raw: raw, info: info, glue: glue, objects: glue.Get("objects"), errors: glue.Get("errors"),
		watch: glue.Get("watch"), unwatch: glue.Get("unwatch"),
		write: glue.Get("write"), submit: glue.Get("submit"), fence: glue.Get("fence"),
	}
}

// Info describes the device.
func (d *Device) Info() driver.Info { return d.info }

// Raw returns the GPUDevice.
func (d *Device) Raw() js.Value { return d.raw }

// Object returns the WebGPU object that a handle names, or undefined.
func (d *Device) Object(h driver.Handle) js.Value {
	d.mu.Lock()
	defer d.mu.Unlock()
	entry, _ := d.table.Find(h)
	return entry.Object
}

// call runs calls into WebGPU, under the lock. It returns what they throw. The
// errors that WebGPU finds in them later are kept for lateErrors.
func (d *Device) call(calls func()) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.lost(); err != nil {
		return err
	}
	d.watch.Invoke()
	defer d.unwatch.Invoke()
	return try(calls)
}

// wait makes a call that returns a promise, and waits for its result.
func (d *Device) wait(ctx context.Context, start func() js.Value) (js.Value, error) {
	var promise js.Value
	if err := ctx.Err(); err != nil {
		return promise, err
	}
	if err := d.call(func() { promise = start() }); err != nil {
		return promise, err
	}
	return await(ctx, promise)
}

func (d *Device) lost() error {
	if d.closed {
		return fmt.Errorf("%w: it was closed", driver.ErrLost)
	}
	if reason := d.glue.Get("lost"); !reason.IsUndefined() {
		return fmt.Errorf("%w: %s", driver.ErrLost, reason.String())
	}
	return nil
}

// lateErrors takes the errors that have arrived from earlier calls.
func (d *Device) lateErrors() error {
	if d.errors.Length() == 0 {
		return nil
	}
	var all []error
	for _, message := range texts[string](d.errors.Call("splice", 0)) {
		all = append(all, errors.New(message))
	}
	return fmt.Errorf("WebGPU refused an earlier call: %w", errors.Join(all...))
}

// object returns the object of a handle, within call.
func (d *Device) object(kind driver.Kind, h driver.Handle) js.Value {
	entry, ok := d.table.Find(h)
	if !ok || entry.Kind != kind {
		panic(handles.Unknown(h))
	}
	return entry.Object
}

// add gives an object a handle that both Go and the glue know, within call.
func (d *Device) add(entry handles.Entry[js.Value]) driver.Handle {
	h := d.table.Add(entry)
	d.objects.SetIndex(int(h), entry.Object)
	return h
}

// Release frees an object. Of an imported one, it only drops the handle.
func (d *Device) Release(kind driver.Kind, h driver.Handle) {
	d.mu.Lock()
	defer d.mu.Unlock()
	entry, ok := d.table.Remove(kind, h)
	if !ok {
		return
	}
	d.objects.SetIndex(int(h), js.Undefined())
	if !entry.Borrowed && (kind == driver.KindBuffer || kind == driver.KindTexture || kind == driver.KindQuerySet) {
		entry.Object.Call("destroy")
	}
}

// Close destroys the device. It returns the errors that no call has returned yet.
func (d *Device) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return nil
	}
	d.closed, d.table = true, handles.Table[js.Value]{}
	d.stagedData, d.stagedCommands, d.stagedTables = staging{}, staging{}, staging{}
	d.objects.Set("length", 0)
	d.raw.Call("destroy")
	return d.lateErrors()
}

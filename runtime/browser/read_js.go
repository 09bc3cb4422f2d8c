package browser

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// StartRead implements driver.Poller.
func (d *Device) StartRead(h driver.Handle, size int) error {
	return d.call(func() { d.startRead(h, size) })
}

// startRead returns the result of read in glue.js, within call.
func (d *Device) startRead(h driver.Handle, size int) js.Value {
	return d.glue.Call("read", d.object(driver.KindBuffer, h), size)
}

// PollRead implements driver.Poller. The bytes arrive only while the program waits for the
// browser, as it does between the frames of Animate. With them come the errors of earlier calls.
func (d *Device) PollRead(h driver.Handle, into []byte) (done bool, err error) {
	var read js.Value
	if err := d.call(func() { read = d.object(driver.KindBuffer, h).Get("reading") }); err != nil {
		return false, err
	}
	if !read.Truthy() {
		return false, errors.New("the buffer is not being read: call StartRead first")
	}
	if !read.Get("done").Bool() {
		return false, nil
	}
	err = d.endRead(read, into)
	return err == nil, err
}

// ReadBuffer parks the goroutine until the buffer can be read. It returns every
// error in the calls before it that has not been returned yet.
func (d *Device) ReadBuffer(ctx context.Context, h driver.Handle, into []byte) error {
	var read js.Value
	var started bool
	_, err := d.wait(ctx, func() js.Value {
		read = d.object(driver.KindBuffer, h).Get("reading")
		if !read.Truthy() {
			read, started = d.startRead(h, len(into)), true
		}
		return read.Get("answer")
	})
	if err == nil {
		return d.endRead(read, into)
	}
	if started {
		read.Call("end")
	}
	return err
}

func (d *Device) endRead(read js.Value, into []byte) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	defer read.Call("end")
	switch size, refusal := read.Get("size").Int(), read.Get("error"); {
	case d.lost() != nil:
		err = d.lost()
	case refusal.Truthy():
		err = scriptError(refusal)
	case size != len(into):
		err = fmt.Errorf("%d bytes of the buffer were asked for, not %d", size, len(into))
	default:
		err = try(func() { js.CopyBytesToGo(into, read.Call("bytes")) })
	}
	return errors.Join(d.lateErrors(), err)
}

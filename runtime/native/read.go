//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// read is the mapping of a buffer. While there is one, the checker refuses the
// buffer, since submitting with a mapped buffer would abort.
type read struct {
	size     int
	after    uintptr // the latest submission when it started
	listener wgpu.Listener
	answer   chan wgpu.Event // any thread that polls or submits may be the one to tell
}

// StartRead implements [driver.Poller].
func (d *Device) StartRead(buffer driver.Handle, size int) error {
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	return d.startRead(buffer, size)
}

// PollRead implements [driver.Poller].
func (d *Device) PollRead(buffer driver.Handle, into []byte) (done bool, err error) {
	if err := d.enter(); err != nil {
		return false, err
	}
	defer d.leave()
	if d.reads[buffer] == nil {
		return false, errors.New("the buffer is not being read: call StartRead first")
	}
	return d.pollRead(buffer, into, false)
}

// ReadBuffer waits for submitted work and fills into from the start of a buffer.
// It maps the buffer only after the wait, so that others can use it meanwhile.
// A read that has been started waits for no work that was submitted since.
func (d *Device) ReadBuffer(ctx context.Context, buffer driver.Handle, into []byte) error {
	return interruptible(ctx, func(claim func() bool) error {
		if err := d.enter(); err != nil {
			return err
		}
		defer d.leave()
		if err := d.flush(); err != nil {
			return err
		}
		if r := d.reads[buffer]; r != nil {
			d.waitFor(r.after)
		} else {
			d.waitFor(d.progress.last)
		}
		if d.closed {
			return errClosed
		}
		if !claim() {
			return nil
		}
		if d.reads[buffer] == nil {
			if err := d.startRead(buffer, len(into)); err != nil {
				return err
			}
		}
		_, err := d.pollRead(buffer, into, true)
		return err
	})
}

func (d *Device) startRead(handle driver.Handle, size int) error {
	c := checker{device: d}
	buffer, bytes := c.object(driver.KindBuffer, handle), c.bytes("the size", size)
	if err := cmp.Or(c.err, d.flush()); err != nil {
		return err
	}
	r := &read{size: size, after: d.progress.last, answer: make(chan wgpu.Event, 1)}
	r.listener = wgpu.Listen(func(e wgpu.Event) { r.answer <- e })
	wgpu.MapAsync(buffer, wgpu.MapModeRead, 0, bytes, r.listener.OnMap())
	if err := d.faults.take(); err != nil {
		r.listener.Stop()
		return err
	}
	d.reads[handle] = r
	d.recent.forget(handle)
	return nil
}

func (d *Device) pollRead(buffer driver.Handle, into []byte, wait bool) (done bool, err error) {
	r := d.reads[buffer]
	if len(r.answer) == 0 {
		if err := d.probe(); err != nil {
			return false, err
		}
		wgpu.C.DevicePoll.Call(d.device, 0, 0)
	}
	if len(r.answer) == 0 {
		if !wait {
			return false, nil
		}
		wgpu.C.DevicePoll.Call(d.device, 1, 0)
	}
	answer := <-r.answer
	d.endRead(buffer)
	if err := d.probe(); err != nil { // the mapping of a lost device's buffer is gone
		return false, err
	}
	if answer.Status != wgpu.MapAsyncStatusSuccess {
		return false, refusal(answer.Message)
	}
	if len(into) != r.size {
		err = fmt.Errorf("%d bytes of the buffer were asked for, not %d", r.size, len(into))
	} else if r.size > 0 {
		copy(into, wgpu.Slice[byte](wgpu.C.BufferGetConstMappedRange.Call(uintptr(buffer), 0, uintptr(r.size)), r.size))
	}
	wgpu.C.BufferUnmap.Call(uintptr(buffer))
	err = cmp.Or(d.faults.take(), err)
	return err == nil, err
}

// endRead forgets the read of a buffer, if there is one.
func (d *Device) endRead(buffer driver.Handle) {
	if r := d.reads[buffer]; r != nil {
		r.listener.Stop()
		delete(d.reads, buffer)
	}
}

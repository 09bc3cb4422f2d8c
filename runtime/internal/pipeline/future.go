package pipeline

import (
	"cmp"
	"context"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// future is a shader or a pipeline that is being made in the background.
type future struct {
	done   chan struct{}
	handle driver.Handle
	err    error
}

// Wait returns once the object is made, or could not be.
func (f *future) Wait(ctx context.Context) error {
	select {
	case <-f.done:
		return f.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Done reports whether Wait would return at once.
func (f *future) Done() bool {
	select {
	case <-f.done:
		return true
	default:
		return false
	}
}

// made reports whether the object is there, without waiting.
func (f *future) made() bool { return f.Done() && f.err == nil }

// workers makes shaders and pipelines, a few at a time.
type workers struct {
	device *store.Device
	tokens chan struct{} // one for each that is being made
}

// start makes an object on a worker, once those that it needs are made.
func (w *workers) start(f *future, needs []*future, create func() (driver.Handle, error)) {
	f.done = make(chan struct{})
	go func() {
		defer close(f.done)
		for _, needed := range needs {
			<-needed.done
			if needed.err != nil {
				f.err = needed.err
				return
			}
		}
		w.tokens <- struct{}{}
		defer func() { <-w.tokens }()
		f.handle, f.err = create()
		if f.err != nil {
			f.err = cmp.Or(w.device.Err(), f.err) // a driver takes Close for a cancelled context
		}
	}()
}

// discard retires a future's object, now or once it is made.
func (w *workers) discard(f *future, kind driver.Kind) {
	select {
	case <-f.done:
		if handle := f.handle; f.err == nil {
			w.device.Retire(func() { w.device.Release(kind, handle) })
		}
	default:
		go func() {
			<-f.done
			w.discard(f, kind)
		}()
	}
}

package runtime

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
)

// strayFailure holds the error of a call on a zero value, which has no device to tell. Any device's Render returns it.
var strayFailure atomic.Pointer[error]

var errStraySet = errors.New("a buffer, texture or pipeline was used that is not set: make it with its constructor first")

// fail keeps the first error of calls that return none, for Render to return.
func (d *Device) fail(err error) {
	if err == nil {
		return
	}
	kept := new(err)
	if d.driver == nil {
		strayFailure.CompareAndSwap(nil, kept)
	} else {
		d.failure.CompareAndSwap(nil, kept)
	}
}

// report is fail for a call on an object, which may be nil.
func (o *object) report(err error) {
	if o != nil {
		o.dev.fail(err)
	} else if err != nil {
		strayFailure.CompareAndSwap(nil, &errStraySet)
	}
}

// takeFailure returns the error that fail has kept, once.
func (d *Device) takeFailure() error {
	for _, kept := range [...]*atomic.Pointer[error]{&strayFailure, &d.failure} {
		if kept.Load() == nil {
			continue
		}
		if err := kept.Swap(nil); err != nil {
			return *err
		}
	}
	return nil
}

func panicError(what string, cause any) error {
	if err, ok := cause.(error); ok {
		return fmt.Errorf("%s panicked: %w\n%s", what, err, debug.Stack())
	}
	return fmt.Errorf("%s panicked: %v\n%s", what, cause, debug.Stack())
}

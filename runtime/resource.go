package runtime

import (
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Resource is a buffer, a texture or a sampler.
type Resource interface{ binding() binding }

// binding is a resource without its type.
type binding struct {
	span                     // of a texture, only the object
	view         plan.View   // of a buffer, only the Resource
	head, stride int         // of a buffer: the size of what comes before its elements, and of each
	sampler      *samplerKey // if it is a sampler
}

func bindingOf(r Resource) binding {
	if isNil(r) {
		return binding{}
	}
	return r.binding()
}

// isNil reports whether an interface is nil, or holds a nil pointer.
func isNil(value any) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// object is a buffer or a texture, of the device or of a graph.
type object struct {
	plan.Resource
	dev    *Device
	graph  *Graph // nil if it is the device's
	err    error  // why it could not be made
	closed atomic.Bool

	// These change with dev.mu held. A graph's object has memory only if it
	// outlasts the frame, and only while some frame holds it.
	memory *memory
	spare  *memory // of a target with a previous frame: the one to draw next
	size   int     // of a buffer, in bytes
	frames int

	// The scopes in which it was last used at all, read, and written by a shader.
	usedIn, readIn, writtenIn uint64
}

var errUnset = errors.New("the resource is not set")

// usableOn returns why a device cannot use the object, if so.
func (o *object) usableOn(dev *Device) error {
	switch {
	case o == nil:
		return errUnset
	case o.err != nil:
		return o.err
	case o.dev != dev:
		return fmt.Errorf("%q was made on another device", o.Name)
	case o.closed.Load():
		return fmt.Errorf("cannot use %q: %w", o.Name, ErrClosed)
	}
	return nil
}

func (o *object) usable() error {
	if o == nil {
		return errUnset
	}
	if err := o.usableOn(o.dev); err != nil {
		return err
	}
	return o.dev.usable()
}

// close releases a resource of the device. A graph's belong to its frames.
func (o *object) close() {
	if o != nil && o.graph == nil && !o.closed.Swap(true) {
		o.dev.whenIdle(func() { o.dev.free(o.memory) })
	}
}

// pinned returns the object's memory and size, with the device pinned unless there is an error.
func (o *object) pinned() (*memory, int, error) {
	if o == nil {
		return nil, 0, errUnset
	}
	d := o.dev
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := o.usable(); err != nil {
		return nil, 0, err
	}
	if o.memory == nil {
		return nil, 0, fmt.Errorf("%q has no contents outside a frame: make it with Keep and render first, or use Frame.Capture", o.Name)
	}
	d.pins++
	return o.memory, o.size, nil
}

// handle returns the driver's object. Other code may hold that alone, so from now on only Close releases it.
func (o *object) handle() driver.Handle {
	m, _, err := o.pinned()
	if err != nil {
		return 0
	}
	defer o.dev.unpin()
	m.cleanup.Stop()
	return m.handle
}

// setMemory replaces the object's memory, and releases what it had. It is called with mu held.
func (o *object) setMemory(current, spare *memory) {
	d, old, oldSpare := o.dev, o.memory, o.spare
	o.memory, o.spare = current, spare
	o.own(current)
	o.own(spare)
	d.whenIdleLocked(func() {
		d.free(old)
		d.free(oldSpare)
	})
}

//go:build (linux || darwin || windows) && (amd64 || arm64)

package wgpu

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Event is what the library passes to a callback.
type Event struct {
	Status  uint32 // of a request
	Object  Object // that was requested
	Message string
}

// Listener is the user data that leads from a C callback to a Go function.
type Listener uintptr

var (
	listeners    sync.Map // Listener to func(Event)
	lastListener atomic.Uintptr
)

// Listen registers a function until Stop is called.
func Listen(f func(Event)) Listener {
	l := Listener(lastListener.Add(1))
	listeners.Store(l, f)
	return l
}

// Stop forgets the function.
func (l Listener) Stop() { listeners.Delete(l) }

// OnRequest returns the callback for a request of an adapter or a device, and for a device's loss.
func (l Listener) OnRequest() CallbackInfo { return l.info(twoAndMessage()) }

// OnMap returns the callback for the mapping of a buffer.
func (l Listener) OnMap() CallbackInfo { return l.info(oneAndMessage()) }

// OnError returns the callback for a device's errors.
func (l Listener) OnError() UncapturedErrorCallbackInfo {
	return UncapturedErrorCallbackInfo{Callback: twoAndMessage(), Userdata1: uintptr(l)}
}

func (l Listener) info(callback uintptr) CallbackInfo {
	return CallbackInfo{Mode: CallbackModeAllowSpontaneous, Callback: callback, Userdata1: uintptr(l)}
}

// notify has a result because Windows wants one of every callback.
func (l Listener) notify(status, object uintptr, message string) uintptr {
	if f, ok := listeners.Load(l); ok {
		f.(func(Event))(Event{uint32(status), object, message})
	}
	return 0
}

// A process can make only so many callbacks, so there is one for each
// signature: one or two scalars, then the message and the user data.
var (
	oneAndMessage = sync.OnceValue(func() uintptr {
		if win64 {
			return purego.NewCallback(func(status uintptr, message *[2]uintptr, l Listener) uintptr {
				return l.notify(status, 0, text(message[0], message[1]))
			})
		}
		return purego.NewCallback(func(status uintptr, data, length uintptr, l Listener) uintptr {
			return l.notify(status, 0, text(data, length))
		})
	})
	twoAndMessage = sync.OnceValue(func() uintptr {
		if win64 {
			return purego.NewCallback(func(status, object uintptr, message *[2]uintptr, l Listener) uintptr {
				return l.notify(status, object, text(message[0], message[1]))
			})
		}
		return purego.NewCallback(func(status, object uintptr, data, length uintptr, l Listener) uintptr {
			return l.notify(status, object, text(data, length))
		})
	})
)

// text copies a string out of C. The address stays an integer until then, as
// Rust gives an empty string one that Go would take for a corrupt pointer.
func text(data, length uintptr) string { return string(Slice[byte](data, int(length))) }

// Slice returns the C array at an address.
func Slice[T any](address uintptr, length int) []T {
	if length == 0 {
		return nil
	}
	return unsafe.Slice(*(**T)(unsafe.Pointer(&address)), length)
}

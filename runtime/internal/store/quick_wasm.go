package store

import "unsafe"

// Flag is a bool that any goroutine may use. WebAssembly has one thread, and there each atomic load costs a call.
type Flag struct{ set bool }

// Load returns the value.
func (f *Flag) Load() bool { return f.set }

// Store sets the value.
func (f *Flag) Store(value bool) { f.set = value }

// Swap sets the value, and returns the one before.
func (f *Flag) Swap(value bool) (old bool) {
	old, f.set = f.set, value
	return old
}

// Equal is bytes.Equal, which on WebAssembly compares one byte at a time.
func Equal(a, b []byte) bool {
	if len(a) != len(b) {
		return false
	}
	at := 0
	for ; at+32 <= len(a); at += 32 {
		x, y := (*[4]uint64)(unsafe.Pointer(&a[at])), (*[4]uint64)(unsafe.Pointer(&b[at])) // it needs no alignment
		if (x[0]^y[0])|(x[1]^y[1])|(x[2]^y[2])|(x[3]^y[3]) != 0 {
			return false
		}
	}
	return string(a[at:]) == string(b[at:])
}

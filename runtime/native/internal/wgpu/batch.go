//go:build (linux || darwin || windows) && (amd64 || arm64)

package wgpu

import (
	"math"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Batch gathers calls, to make many for the price of one crossing into C.
// It never allocates. It lives on the heap, as must all that its calls point
// to, and their owner keeps that alive until Run.
type Batch struct {
	// Portable makes a crossing for each call even where there is a replay loop.
	Portable bool

	calls   [512]call
	count   int
	ignored Object
	args    [7]uintptr // for SyscallN, which would otherwise allocate them
}

// call stands for *result = fn(*self, args...). The first argument and the
// result go through memory, so that a call can use an object that an earlier
// one in its batch made.
type call struct {
	fn           Func
	self, result uintptr    // addresses of Objects
	args         [5]uintptr // or six float32 values
}

// Add adds the call fn(*self, a0, ...). Arguments past those of fn are ignored.
func (b *Batch) Add(fn Func, self *Object, a0, a1, a2, a3, a4 uintptr) {
	if b.count == len(b.calls) {
		b.Run()
	}
	c := &b.calls[b.count]
	b.count++
	c.fn, c.self, c.result = fn, uintptr(unsafe.Pointer(self)), uintptr(unsafe.Pointer(&b.ignored))
	c.args[0], c.args[1], c.args[2], c.args[3], c.args[4] = a0, a1, a2, a3, a4
}

// Make adds the call *result = fn(*self, a0, a1).
func (b *Batch) Make(result *Object, fn Func, self *Object, a0, a1 uintptr) {
	b.Add(fn, self, a0, a1, 0, 0, 0)
	b.calls[b.count-1].result = uintptr(unsafe.Pointer(result))
}

// SetViewport adds the one call that takes floats, given as their bits.
func (b *Batch) SetViewport(pass *Object, bits *[6]uint32) {
	pair := func(i int) uintptr { return uintptr(bits[i]) | uintptr(bits[i+1])<<32 }
	b.Add(C.RenderPassEncoderSetViewport, pass, pair(0), pair(2), pair(4), 0, 0)
}

// Run makes the calls, in order, and forgets them.
func (b *Batch) Run() {
	calls := b.calls[:b.count]
	b.count = 0
	if replayLoop == 0 || b.Portable {
		for i := range calls {
			b.runOne(&calls[i])
		}
	} else if len(calls) > 0 {
		b.args[0], b.args[1] = uintptr(unsafe.Pointer(&calls[0])), uintptr(len(calls))
		purego.SyscallN(replayLoop, b.args[:2]...)
	}
}

func (b *Batch) runOne(c *call) {
	self := *objectAt(c.self)
	b.args[0] = self
	if c.fn != C.RenderPassEncoderSetViewport {
		copy(b.args[1:], c.args[:])
		*objectAt(c.result), _, _ = purego.SyscallN(uintptr(c.fn), b.args[:6]...)
		return
	}
	bits := (*[6]uint32)(unsafe.Pointer(&c.args))
	if win64 { // SyscallN fills the float registers by position too
		for i, value := range bits {
			b.args[1+i] = uintptr(value)
		}
		purego.SyscallN(uintptr(c.fn), b.args[:]...)
		return
	}
	float := func(i int) float32 { return math.Float32frombits(bits[i]) }
	setViewport(self, float(0), float(1), float(2), float(3), float(4), float(5))
}

func objectAt(address uintptr) *Object { return *(**Object)(unsafe.Pointer(&address)) }

// replayLoop is the C function void(call *calls, size_t count), for a count
// above zero. Assembly sets it, on the systems that have one.
var replayLoop uintptr

package store

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

var (
	// ErrClosed is wrapped by the error for using something after its Close.
	ErrClosed = errors.New("it is closed")
	// ErrUnset is the error of a resource's zero value.
	ErrUnset = errors.New("the resource is not set")
)

// ID tells an object, a graph, a mesh or a material from all others, without keeping it alive. Zero is none.
type ID uint64

var lastID atomic.Uint64

// NewID returns an ID that nothing has had.
func NewID() ID { return ID(lastID.Add(1)) }

// Object is a buffer or a texture, of the device or of a graph.
type Object struct {
	plan.Resource
	ID     ID
	Dev    *Device
	Owner  Owner // nil if it is the device's
	Broken error // why it could not be made
	Least  int   // of a buffer: the least capacity of its memory, even while it is empty
	Holds  Types // of a buffer, unless the runtime made it for itself
	Alpha  Alpha // of a texture
	FlipY  bool  // the texture takes pictures upside down
	// Needs is what a texture of the device takes beyond WebGPU's defaults, or nil.
	Needs *desc.Capabilities

	closed   atomic.Bool
	pictured atomic.Bool  // the texture has been given a picture
	size     atomic.Int64 // of a buffer, in bytes

	mu      sync.Mutex
	memory  *Memory // what a read sees; nil if there is nothing to read
	users   []*user
	fault   fault
	filling filling
	ending  ending
	written bool // by the CPU or by a pass; also set once other code has its handle
}

// Owner decides the size and the memory of a graph's object. Its methods are called with the object locked.
type Owner interface {
	// Graph returns the ID of the graph.
	Graph() ID
	// CheckUse returns why a pass cannot use the object now, or nil.
	CheckUse() error
	// CheckRead returns why the object cannot be read now, or nil. It must refuse one that has no memory.
	CheckRead(hasMemory bool) error
}

// Types is what a buffer was made to hold: a head, which may be empty, and then elements.
type Types struct {
	Head, Element reflect.Type
	HeadSize      int
}

// Alpha says what the fourth channel of a picture becomes in a texture.
type Alpha uint8

// The kinds of alpha.
const (
	StraightAlpha Alpha = iota
	PremultipliedAlpha
	AlphaAsData // it has no bearing on the other channels
)

// State is what an object has at some moment.
type State struct {
	Memory *Memory
	Size   int // of a buffer
	Ragged int // of a texture of the device: how many layers have only some mip levels written
}

// state is called with mu held.
func (o *Object) state() State { return State{o.memory, o.ByteLen(), o.filling.ragged} }

// Declare returns an object that has no memory yet. Of a buffer, r.Bytes is the size.
func Declare(dev *Device, r plan.Resource) *Object {
	o := &Object{Resource: r, ID: NewID(), Dev: dev}
	o.size.Store(int64(r.Bytes))
	o.ending.size = r.Bytes // a new buffer's last bytes are known: they are zeros
	if r.Life == plan.Imported {
		o.Bytes = 0 // it can change, so no plan may count on it
	}
	return o
}

// DeclareBuffer is Declare for a buffer of the device.
func DeclareBuffer(dev *Device, name string, size int) *Object {
	return Declare(dev, plan.Resource{Name: name, Buffer: true, Life: plan.Imported, Bytes: size})
}

// Make gives a new object of the device its memory, unless it is broken.
func (o *Object) Make() {
	switch {
	case o.Broken != nil:
	case o.Buffer:
		o.start(o.Dev.NewBufferMemory(o.Name, max(o.ByteLen(), o.Least), AnyBufferUsage))
	default:
		o.makeTexture()
	}
}

func (o *Object) makeTexture() {
	var described driver.Texture
	described, o.Broken = o.describe()
	if o.Broken != nil {
		return
	}
	o.filling = newFilling(described)
	o.start(o.Dev.NewTextureMemory(o.Dev.WithEveryUsage(described)))
	if o.Broken == nil && o.Clear != nil {
		o.Broken = o.ClearUnwritten(*o.Clear)
	}
}

// describe checks a texture's declaration, and notes what it needs.
func (o *Object) describe() (driver.Texture, error) {
	described, needs, err := plan.Texture(&o.Resource, &o.Dev.Info.Capabilities)
	if needs.Features != nil || needs.Limits != nil {
		o.Needs = &needs
	}
	return described, err
}

// BorrowBuffer is Make with a buffer that other code owns.
func (o *Object) BorrowBuffer(handle driver.Handle, usage driver.BufferUsage) {
	o.borrow(&Memory{Handle: handle, Capacity: o.ByteLen(), Usage: usage}, nil)
}

// BorrowTexture is Make with a texture, or only a view of one, that other code owns.
func (o *Object) BorrowTexture(handle driver.Handle, t driver.Texture, onlyView bool) {
	described, err := o.describe()
	switch {
	case t.Samples > 1:
		err = fmt.Errorf("%q cannot be imported, as it is multisampled: resolve it, and import the result", o.Name)
	case t.Dimension == desc.D1 || t.Dimension == desc.D3:
		err = fmt.Errorf("%q cannot be imported, as it is %s: only a 2d texture can", o.Name, t.Dimension)
	}
	described.Usage, described.Twin = t.Usage, t.Twin
	o.borrow(&Memory{Handle: handle, Texture: described, onlyView: onlyView}, err)
}

func (o *Object) borrow(m *Memory, err error) {
	if m.Handle == 0 {
		err = fmt.Errorf("%q cannot be imported: its handle is zero", o.Name)
	}
	m.dev, m.Borrowed = o.Dev, true
	o.start(m, cmp.Or(o.Broken, errors.Join(err, o.Dev.Err())))
}

func (o *Object) start(m *Memory, err error) {
	o.Broken = err
	if err == nil {
		o.Replace(m)
	}
}

// ByteLen returns a buffer's size in bytes.
func (o *Object) ByteLen() int { return int(o.size.Load()) }

// SetByteLen gives a graph's buffer a size. Call it between frames.
func (o *Object) SetByteLen(size int) { o.size.Store(int64(size)) }

// Check returns why a device can never use the object, or nil.
func (o *Object) Check(dev *Device) error {
	switch {
	case o == nil:
		return ErrUnset
	case o.Broken != nil:
		return o.Broken
	case o.Dev != dev:
		return fmt.Errorf("%q was made on another device, and devices share nothing: make it on this one too", o.Label())
	case o.closed.Load():
		return fmt.Errorf("cannot use %q: %w", o.Label(), ErrClosed)
	}
	return nil
}

// OfAnotherGraph returns the error for using a graph's object in another.
func (o *Object) OfAnotherGraph() error {
	instead := "NewTexture"
	if o.Buffer {
		instead = "NewArray"
	}
	return fmt.Errorf("%q belongs to another graph: to share it, make it on the device with %s", o.Name, instead)
}

// usable is Check for the object's own device, which must be open.
func (o *Object) usable() error {
	if o == nil {
		return ErrUnset
	}
	if err := o.Check(o.Dev); err != nil {
		return err
	}
	return o.Dev.Err()
}

// Err returns why the object cannot be used now, or nil.
func (o *Object) Err() error {
	if err := o.usable(); err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.fault.err
}

// Close gives up an object of the device. A graph's is its owner's to release.
func (o *Object) Close() {
	if o != nil && o.Owner == nil && !o.closed.Swap(true) {
		o.Replace(nil).Retire()
	}
}

// Contents is what the writes and the submitted frames so far have left in an object.
type Contents struct {
	State
	pin Pin
}

// Contents returns the object's. Unless there is an error, call their Done once the copy that reads them is submitted.
func (o *Object) Contents() (Contents, error) {
	if o == nil {
		return Contents{}, ErrUnset
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := o.readable(); err != nil {
		return Contents{}, err
	}
	state := o.state()
	if o.Buffer {
		state.Size = min(state.Size, o.memory.Capacity) // a frame that was not submitted may have made a scratch array longer
	}
	o.Dev.rewound.RLock()
	return Contents{state, o.Dev.Pin()}, nil
}

// Done ends a read.
func (c Contents) Done() {
	c.pin.dev.rewound.RUnlock()
	c.pin.Unpin()
}

func (o *Object) readable() error {
	if err := cmp.Or(o.usable(), o.fault.err); err != nil {
		return err
	}
	if err := o.settle(); err != nil || o.Owner == nil {
		return err
	}
	return o.Owner.CheckRead(o.memory != nil)
}

// Handle returns the driver's object, or zero. Other code may hold that alone, so from now on only Close releases it.
func (o *Object) Handle() driver.Handle {
	if o.usable() != nil {
		return 0
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.memory == nil {
		return 0
	}
	o.memory.cleanup.Stop()
	o.filling, o.written = filling{}, true
	return o.memory.Handle
}

// Untouched reports whether nothing can have written an object of the device since it was made.
func (o *Object) Untouched() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.Owner == nil && !o.written && o.Clear == nil && o.memory != nil && !o.memory.Borrowed
}

// Memory returns the object's memory, or nil.
func (o *Object) Memory() *Memory {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.memory
}

// Replace gives the object other memory, or none. It returns the memory that the object had, or nil, which the caller retires.
func (o *Object) Replace(m *Memory) *Memory {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.replaceMemory(m)
}

func (o *Object) replaceMemory(m *Memory) *Memory {
	old := o.memory
	o.memory = m
	o.Adopt(m)
	return old
}

// Adopt ties memory, which may be nil, to the object: it is retired when the object is garbage collected.
func (o *Object) Adopt(m *Memory) {
	if m != nil && !m.adopted {
		m.adopted, m.cleanup = true, WhenDropped(o.Dev, o, m.Retire)
	}
}

// Whole returns the span of all of a buffer.
func (o *Object) Whole() Span { return Span{Object: o, Count: ToEnd} }

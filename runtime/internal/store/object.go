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
	"github.com/wgslgen/wgslgen/runtime/internal/caller"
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
	Graph  ID    // zero if it is the device's
	Broken error // why it could not be made
	Least  int   // of a buffer: the bytes that its memory has, however short it is
	Holds  Types // of a buffer, unless the runtime made it for itself
	Alpha  Alpha // of a texture
	Twin   bool  // the texture has views in the sRGB twin of its format, or the plain one
	Sizing
	// Needs is what a texture of the device takes beyond WebGPU's defaults, or nil.
	Needs *desc.Capabilities

	closed   atomic.Bool
	pictured atomic.Bool  // the texture has been given a picture
	size     atomic.Int64 // of a buffer, in bytes; it changes with mu held

	mu sync.Mutex
	// A graph's object has memory only if it outlasts the frame, and only while some frame holds it.
	memory  *Memory
	spare   *Memory  // of a target with a previous frame: the one to draw next
	history *History // that those two belong to
	parked  []parked
	frames  int
	users   []user
	fault   fault
	filling filling
	ending  ending
	written bool // by the CPU or a pass, or maybe by other code
	// writes counts the user's writes, and lastWhole is that count at the latest that replaced all of it.
	writes, lastWhole uint64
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
func Declare(dev *Device, graph ID, r plan.Resource) *Object {
	o := &Object{Resource: r, ID: NewID(), Dev: dev, Graph: graph}
	o.size.Store(int64(r.Bytes))
	o.ending.size = r.Bytes // of zeros
	if graph == 0 {
		o.Bytes = 0 // it can change, so no plan may count on it
	}
	return o
}

// DeclareBuffer is Declare for a buffer of the device.
func DeclareBuffer(dev *Device, name string, size int) *Object {
	return Declare(dev, 0, plan.Resource{Name: name, Buffer: true, Life: plan.Imported, Bytes: size})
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
	if described, o.Broken = o.describe(); o.Broken != nil {
		return
	}
	o.filling = newFilling(described)
	if described = o.Dev.WithEveryUsage(described); o.Twin {
		described.Twin, described.Usage = true, described.Usage&^driver.TextureStorage
	}
	if o.start(o.Dev.NewTextureMemory(described)); o.Broken == nil && o.Clear != nil {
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
func (o *Object) BorrowBuffer(handle driver.Handle) {
	o.borrow(&Memory{Handle: handle, Capacity: o.ByteLen()}, nil)
}

// BorrowTexture is Make with a texture, or only a view of one, that other code owns.
func (o *Object) BorrowTexture(handle driver.Handle, t driver.Texture, onlyView bool) {
	described, err := o.describe()
	if t.Samples > 1 || t.Dimension == desc.D1 || t.Dimension == desc.D3 {
		err = fmt.Errorf("%q cannot be imported: it is not a single-sampled 2d texture", o.Name)
	}
	described.Usage = t.Usage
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
	if o.Broken = err; err == nil {
		o.replaceMemory(m)
	}
}

// ByteLen returns a buffer's size in bytes.
func (o *Object) ByteLen() int { return int(o.size.Load()) }

// Check returns why a device can never use the object, if so.
func (o *Object) Check(dev *Device) error {
	switch {
	case o == nil:
		return ErrUnset
	case o.Broken != nil:
		return o.Broken
	case o.Dev != dev:
		return fmt.Errorf("%q was made on another device", o.Name)
	case o.closed.Load():
		return fmt.Errorf("cannot use %q: %w", o.Name, ErrClosed)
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

// Err returns why the object cannot be used now, if so.
func (o *Object) Err() error {
	if err := o.usable(); err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.fault.err
}

// Close gives up an object of the device. A graph's belong to its frames.
func (o *Object) Close() {
	if o != nil && o.Graph == 0 && !o.closed.Swap(true) {
		o.replaceMemory(nil)
	}
}

// Contents returns what the frames so far have left in the object, with its device pinned unless there is an error.
func (o *Object) Contents() (State, Pin, error) {
	if o == nil {
		return State{}, Pin{}, ErrUnset
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	switch err := o.usable(); {
	case err != nil:
		return State{}, Pin{}, err
	case o.fault.err != nil:
		return State{}, Pin{}, o.fault.err
	case o.beingWritten() && caller.InPass():
		return State{}, Pin{}, fmt.Errorf("%q cannot be read in a pass's function once that frame has written it, as no pass runs until the frame is submitted: read it after Render", o.Name)
	case o.memory == nil && o.Buffer:
		return State{}, Pin{}, fmt.Errorf("the scratch array %q has no contents until a frame that uses it has been rendered: if no pass reads it, call Keep on the one that writes it. Run releases scratch arrays, so there use NewArray", o.Name)
	case o.Life == plan.Screen:
		return State{}, Pin{}, errors.New("the screen cannot be read: render to an Offscreen, and take its Image")
	case o.memory == nil && o.Life == plan.Kept:
		return State{}, Pin{}, fmt.Errorf("%q has no contents yet, or its frames are closed: use it in a pass, and render first", o.Name)
	case o.memory == nil:
		return State{}, Pin{}, fmt.Errorf("%q has no contents outside a frame: make it with Keep and render first, or use Frame.Capture", o.Name)
	}
	if pass := o.memory.UnfinishedBy.Load(); pass != nil {
		return State{}, Pin{}, fmt.Errorf("the scratch array %q is unfinished: the pass %q writes it, but was dropped since no pass reads the result: call Keep on that pass", o.Name, *pass)
	}
	state := o.state()
	if o.Buffer {
		state.Size = min(state.Size, o.memory.Capacity) // a frame that was not submitted may have made a scratch array longer
	}
	return state, o.Dev.Pin(), nil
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
	return o.Graph == 0 && !o.written && o.Clear == nil && o.memory != nil && !o.memory.Borrowed
}

// Memory returns the object's memory and, for a target with a previous frame, that to draw next.
func (o *Object) Memory() (current, spare *Memory) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.memory, o.spare
}

func (o *Object) replaceMemory(m *Memory) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.setMemory(m, nil)
}

// setMemory replaces what Memory returns, and retires what the object no longer has. It is called with mu held.
func (o *Object) setMemory(current, spare *Memory) {
	had := [...]*Memory{o.memory, o.spare}
	o.memory, o.spare = current, spare
	for _, m := range [...]*Memory{current, spare} {
		if m != nil && m != had[0] && m != had[1] {
			m.cleanup = WhenDropped(o.Dev, o, m.Retire)
		}
	}
	for _, m := range had {
		if m != current && m != spare {
			m.Retire()
		}
	}
}

// Hold counts one more frame that names the object.
func (o *Object) Hold() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.frames++
}

// Held reports whether a frame names the object.
func (o *Object) Held() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.frames > 0
}

// LetGo undoes Hold. The memory of a graph's object goes with its last frame.
func (o *Object) LetGo() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.frames--; o.frames == 0 && o.Graph != 0 {
		o.setMemory(nil, nil)
		o.dropParked(true)
	}
}

// Whole returns the span of all of a buffer.
func (o *Object) Whole() Span { return Span{Object: o, Count: ToEnd} }

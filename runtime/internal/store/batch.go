package store

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Batch is a frame while it is being recorded, as the objects that it uses see it.
// A queue write lands before the whole frame. So a write to what the frame has
// already used waits in its batch, and the recorder copies it between two passes.
type Batch struct {
	dev   *Device
	first atomic.Uint64 // the frame's first step, or zero between frames

	mu     sync.Mutex
	step   uint64
	grant  grant
	writes []Write
	taken  int    // of writes, by the recorder
	bytes  []byte // backs writes
	err    error
}

// user is a batch's latest use of an object, and its latest write.
type user struct {
	batch           *Batch
	usedIn, wroteIn uint64
}

// grant lets the function of an upload pass write a part of a graph's object.
type grant struct {
	object *Object
	memory *Memory
	part   plan.Range
}

// Write is a write that waits for its place in a frame.
type Write struct {
	Op   driver.Op // CopyBuffer or CopyBufferToTexture
	Copy driver.Copy
	// Data is what to copy, in tightly packed rows of Copy.BytesPerRow. It is nil if Copy names its source.
	Data []byte
	// Passes, if it is set, is the write in place of a copy. It adds render passes to a list.
	Passes func(*driver.List) error
	// lasting says that it is made even if the frame fails. A write to a graph's object is a pass's result, and is not.
	lasting bool
}

// NewBatch returns a batch for one frame after another.
func NewBatch(dev *Device) *Batch { return &Batch{dev: dev} }

// Begin starts a frame. The device must stay pinned until End.
func (b *Batch) Begin() { b.first.Store(b.step + 1) }

// NextStep starts a step of the frame.
func (b *Batch) NextStep() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.step++
}

// holds reports whether a step is one of the frame that is being recorded.
func (b *Batch) holds(step uint64) bool {
	first := b.first.Load()
	return first != 0 && step >= first
}

// Use notes that the step reads or writes an object, and returns its state, which holds for the whole step.
func (b *Batch) Use(o *Object, writes bool) (State, error) {
	if o == nil {
		return State{}, ErrUnset
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := o.Check(b.dev); err != nil {
		return State{}, err
	}
	if err := o.fault.err; err != nil {
		if o.Graph != 0 { // only a frame can set it again
			o.fault = fault{}
		}
		return State{}, err
	}
	if err := o.checkLength(); err != nil {
		return State{}, err
	}
	b.note(o, writes)
	return o.state(), nil
}

// UseAsBefore is Use for a replay. It reports whether the object is still usable and in the same state, and only then notes the use.
func (b *Batch) UseAsBefore(o *Object, writes bool, before State) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	same := !o.closed.Load() && o.fault.err == nil && before == o.state()
	if same {
		b.note(o, writes)
	}
	return same
}

func (b *Batch) note(o *Object, writes bool) {
	u := o.userFor(b)
	u.usedIn = b.step
	if writes {
		u.wroteIn, o.ending.size, o.written = b.step, Invalid, true
	}
}

// Grant lets the step write a part of a graph's object, which is in m for this frame.
func (b *Batch) Grant(o *Object, m *Memory, part plan.Range) error {
	_, err := b.Use(o, true)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.grant = grant{o, m, part}
	return err
}

// Take returns the writes that have come since its last call, and the first error of a write in this frame. It ends a Grant.
func (b *Batch) Take() ([]Write, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	writes := b.writes[b.taken:]
	b.taken, b.grant = len(b.writes), grant{}
	return writes, b.err
}

// largestIdle is how many bytes a batch keeps that its last frame did not need.
const largestIdle = 1 << 20

// End ends a frame, and makes the writes that were not submitted with it, so that none is lost.
func (b *Batch) End(submitted bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, w := range b.writes {
		if w.lasting && (!submitted || i >= b.taken) {
			_ = b.dev.writeNow(w) // it was checked, so only a lost device refuses it
		}
	}
	clear(b.writes)
	if cap(b.bytes) > max(largestIdle, 4*len(b.bytes)) {
		b.bytes = nil
	}
	b.writes, b.taken, b.bytes, b.grant, b.err = b.writes[:0], 0, b.bytes[:0], grant{}, nil
	b.first.Store(0)
}

// Shrink drops the batch's own memory, since objects may outlive its last frame and still point to it.
func (b *Batch) Shrink() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.writes, b.bytes = nil, nil
}

// writer makes the writes of one call: at once, or else within the frame that has used the object.
type writer struct {
	object *Object
	memory *Memory
	batch  *Batch // locked until done; nil to write at once
}

func (w writer) done() {
	if w.batch != nil {
		w.batch.mu.Unlock()
	}
}

func (w writer) write(write Write) error {
	b := w.batch
	if b == nil {
		return w.object.Dev.writeNow(write)
	}
	if write.Data != nil {
		start := len(b.bytes)
		b.bytes = append(b.bytes, write.Data...)
		write.Data = b.bytes[start:]
	}
	write.lasting = w.object.Graph == 0
	b.writes = append(b.writes, write)
	return nil
}

// userFor returns a batch's entry among the object's users. A new one takes the place of one whose frame has ended.
func (o *Object) userFor(b *Batch) *user {
	free := len(o.users)
	for i := range o.users {
		if u := &o.users[i]; u.batch == b {
			return u
		} else if !u.batch.holds(u.usedIn) {
			free = i
		}
	}
	if free == len(o.users) {
		o.users = append(o.users, user{})
	}
	o.users[free] = user{batch: b}
	return &o.users[free]
}

// beingWritten reports whether a frame that is being recorded has written the object.
func (o *Object) beingWritten() bool {
	return slices.ContainsFunc(o.users, func(u user) bool { return u.batch.holds(u.wroteIn) })
}

// startWrite returns a writer, whose done must be called unless there is an error. It is called with o.mu held.
func (o *Object) startWrite() (writer, error) {
	if err := o.usable(); err != nil {
		return writer{}, err
	}
	o.written = true
	for i := range slices.Backward(o.users) {
		u := &o.users[i]
		b := u.batch
		b.mu.Lock()
		switch {
		case b.grant.object == o:
			return writer{o, b.grant.memory, b}, nil
		case o.Graph != 0 || !b.holds(u.usedIn):
			b.mu.Unlock()
		case u.usedIn == b.step:
			b.mu.Unlock()
			return writer{}, fmt.Errorf("%q was set after a draw or dispatch of the same pass had used it: set it before them, or if it is a uniform that changes within the pass, mark it //wgslgen:dynamic", o.Name)
		default:
			u.wroteIn = b.step
			return writer{o, o.memory, b}, nil
		}
	}
	if o.Graph != 0 {
		return writer{}, fmt.Errorf("%q belongs to a graph, so only a pass can write it: see AddUpload", o.Name)
	}
	return writer{o, o.memory, nil}, nil
}

// failUsers fails the frames that are being recorded and have used the object, and reports whether there are any.
func (o *Object) failUsers(err error) (failed bool) {
	for _, u := range o.users {
		b := u.batch
		b.mu.Lock()
		if b.holds(u.usedIn) {
			failed = true
			if b.err == nil {
				b.err = err
			}
		}
		b.mu.Unlock()
	}
	return failed
}

package store

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/caller"
)

// Recording is a frame from its first command until it is submitted, as the objects that it uses see it.
//
// WebGPU makes a queue write before all of the next submission, so the draws that were recorded earlier would
// see it. A write to an object that a recording has used is therefore held, and the recorder takes it and
// makes it a copy between two of its commands. Only one goroutine records, but any may write.
type Recording struct {
	dev *Device
	id  ID // gives recordings the order in which they are locked

	frames uint64        // counts the calls of Begin
	open   atomic.Uint64 // equals frames while one is being recorded, and is zero otherwise
	news   Flag          // Take has something to return

	mu     sync.Mutex
	held   []Write // in the order of their calls
	taken  int     // how many of those Take has returned
	takes  uint64  // counts the calls of take
	bytes  []byte  // backs the data of held
	saved  []saved
	traced bool
	err    error
}

// NewRecording returns a recording for one frame after another.
func NewRecording(dev *Device) *Recording { return &Recording{dev: dev, id: NewID(), takes: 1} }

// Begin starts a frame. The device must stay pinned until Finish or Abandon.
func (r *Recording) Begin() {
	r.frames++
	r.open.Store(r.frames)
}

// Use notes that the frame reads or writes an object. It returns the object's state without the writes that are yet to be taken.
func (r *Recording) Use(o *Object, writes bool) (State, error) {
	if o == nil {
		return State{}, ErrUnset
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	u, err := r.use(o, writes)
	if err != nil {
		return State{}, err
	}
	return u.state(), nil
}

// UseAsBefore is Use for a replay. It reports whether the object is still usable and in the same state.
func (r *Recording) UseAsBefore(o *Object, writes bool, before State) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.fault.err != nil { // which is for Use to report
		return false
	}
	u, err := r.use(o, writes)
	return err == nil && u.state() == before
}

func (r *Recording) use(o *Object, writes bool) (*user, error) {
	if err := o.Check(r.dev); err != nil {
		return nil, err
	}
	if err := o.fault.err; err != nil {
		if o.Owner != nil { // only a frame can set it again
			o.fault = fault{}
		}
		return nil, err
	}
	if o.Owner != nil {
		if err := o.Owner.CheckUse(); err != nil {
			return nil, err
		}
	}
	u := o.userFor(r)
	if writes {
		u.modifies, o.ending.size, o.written = true, unknown, true
	}
	return u, u.share()
}

// Grant lets the CPU write a part of a graph's object, which is in m for this frame, until Revoke.
func (r *Recording) Grant(o *Object, m *Memory, part plan.Range) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	u, err := r.use(o, true)
	if err == nil {
		u.grant = grant{m, part}
	}
	return err
}

// Revoke undoes Grant.
func (r *Recording) Revoke(o *Object) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.userFor(r).grant = grant{}
}

// HasNews reports whether Take has something to return.
func (r *Recording) HasNews() bool { return r.news.Load() }

// Take returns the writes that have come since its last call, and the first error of a write in this frame.
func (r *Recording) Take() ([]Write, error) {
	if !r.HasNews() {
		return nil, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.take(), r.err
}

func (r *Recording) take() []Write {
	writes := r.held[r.taken:]
	r.taken = len(r.held)
	r.takes++
	r.news.Store(false)
	return writes
}

// Trace sets Write.InPass in the frame's later writes. That reads the stack, so it is too slow to do always.
func (r *Recording) Trace() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.traced = true
}

// hold keeps a write for the recorder to take. It is called with mu held.
func (r *Recording) hold(w Write) {
	if w.Data != nil {
		start := len(r.bytes)
		r.bytes = append(r.bytes, w.Data...)
		w.Data = r.bytes[start:]
	}
	w.InPass = r.traced && caller.Recordings() > 0
	r.held = append(r.held, w)
	r.news.Store(true)
}

// fail spoils the frame, unless err is nil. It is called with mu held.
func (r *Recording) fail(err error) {
	if err != nil {
		r.err = cmp.Or(r.err, err)
		r.news.Store(true)
	}
}

// Finish ends the frame with a call of submit, which must put some last writes before and after
// the frame's commands. Other writes wait meanwhile, so submit must call no method of an Object that locks it.
// inSteps says that it makes several submissions.
func (r *Recording) Finish(inSteps bool, submit func(before, after []Write) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err != nil {
		return r.err
	}
	before, after := r.rewind(r.take())
	if inSteps && before != nil {
		r.dev.rewound.Lock()
		defer r.dev.rewound.Unlock()
	} else {
		r.dev.rewound.RLock()
		defer r.dev.rewound.RUnlock()
	}
	if err := submit(before, after); err != nil {
		return err
	}
	r.end()
	return nil
}

// Abandon ends the frame unless Finish has. The writes that it holds for objects of the device are made, so that none is lost.
func (r *Recording) Abandon() {
	if r.open.Load() == 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, w := range r.held {
		if w.Object.Owner == nil && !w.holder.published {
			_ = r.dev.writeNow(w) // it was checked, so only a lost device refuses it
		}
	}
	r.end()
}

// largestIdle is how many bytes a recording keeps that its last frame did not need.
const largestIdle = 1 << 20

func (r *Recording) end() {
	for _, s := range r.saved {
		s.retire()
	}
	if cap(r.bytes) > max(largestIdle, 4*len(r.bytes)) {
		r.bytes = nil
	}
	clear(r.held)
	r.held, r.taken, r.bytes, r.saved, r.traced, r.err = r.held[:0], 0, r.bytes[:0], nil, false, nil
	r.news.Store(false)
	r.open.Store(0)
}

// Shrink drops the recording's own memory, since objects may outlive its last frame and still point to it.
func (r *Recording) Shrink() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.held, r.bytes = nil, nil
}

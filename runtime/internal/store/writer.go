package store

import (
	"fmt"
	"math"
	"sync"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Write is a change to an object.
type Write struct {
	// Op is one of the copies. It is zero if Passes is set, or if only a buffer's length changes.
	Op   driver.Op
	Copy driver.Copy
	// Data is what to copy, in tightly packed rows of Copy.BytesPerRow. It is nil if Copy names its source.
	Data []byte
	// Passes adds the render passes that make the write to a list.
	Passes func(*driver.List) error

	Object *Object
	Extent Extent // of the object, whose contents change
	InPass bool   // the function of a pass made it; set only after Recording.Trace

	memory *Memory // that it changes, if any
	holder *user
}

// Extent is a range of a buffer's bytes, or of a texture's layers.
type Extent struct{ From, To int }

// Everything is the extent of all of any object.
var Everything = Extent{0, math.MaxInt}

// Overlaps reports whether two extents have anything in common.
func (e Extent) Overlaps(other Extent) bool { return max(e.From, other.From) < min(e.To, other.To) }

// Join returns the least extent that holds both.
func (e Extent) Join(other Extent) Extent {
	if e.From == e.To {
		return other
	}
	return Extent{min(e.From, other.From), max(e.To, other.To)}
}

// writer gathers the writes of one call, so that a frame gets all of them or none. It is used with the object locked.
type writer struct {
	object *Object
	grant        // where it writes; for an object of the device, only the memory is set
	before State // of the object
	writes []Write
	padded []byte // backs the data of one of them
	// temporary, if it is set, is what one of them copies from. The pins of the frames that hold the write keep it.
	temporary *Memory
}

var writers = sync.Pool{New: func() any { return new(writer) }}

// startWrite returns a writer, whose commit must be called.
func (o *Object) startWrite() (*writer, error) {
	if err := o.usable(); err != nil {
		return nil, err
	}
	to := grant{memory: o.memory}
	if o.Owner != nil {
		to = o.granted()
	}
	if to.memory == nil {
		return nil, fmt.Errorf("%q belongs to a graph, so only a pass can write it: see AddUpload", o.Label())
	}
	o.written = true
	w := writers.Get().(*writer)
	w.object, w.grant, w.before = o, to, o.state()
	return w, nil
}

func (o *Object) granted() grant {
	for _, u := range o.users {
		if u.grant.memory != nil && u.isOpen() {
			return u.grant
		}
	}
	return grant{}
}

func (w *writer) add(write Write) {
	write.Object, write.memory = w.object, w.memory
	w.writes = append(w.writes, write)
}

// commit gives the writes to each frame that is being recorded and has used the object.
// They are also made at once, unless there is just one such frame, and nothing outside it has needed the object.
func (w *writer) commit() error {
	defer w.release()
	users := w.object.lockUsers(make([]*user, 0, 4))
	defer unlockUsers(users)
	atOnce := w.object.Owner == nil && (len(users) != 1 || users[0].published)
	for _, u := range users {
		if atOnce {
			u.recording.fail(u.publishLocked())
			u.recording.fail(u.save(w.writes))
		}
		u.hold(w)
	}
	if atOnce {
		return w.object.Dev.writeAllNow(w.writes)
	}
	return nil
}

// hold is called with the user's recording locked.
func (u *user) hold(w *writer) {
	r := u.recording
	if len(w.writes) == 0 {
		return
	}
	if u.heldAt != r.takes {
		u.heldAt, u.before = r.takes, w.before
	}
	u.holds = true
	for _, write := range w.writes {
		write.holder = u
		r.hold(write)
	}
	r.fail(u.checkOrder())
}

func (w *writer) release() {
	w.temporary.Retire()
	clear(w.writes)
	*w = writer{writes: w.writes[:0], padded: w.padded}
	writers.Put(w)
}

func (d *Device) writeAllNow(writes []Write) error {
	for _, w := range writes {
		if err := d.writeNow(w); err != nil {
			return err
		}
	}
	return nil
}

// writeNow puts a write on the queue.
func (d *Device) writeNow(w Write) error {
	switch {
	case w.Passes != nil:
		var list driver.List
		if err := w.Passes(&list); err != nil {
			return err
		}
		return d.Driver.Submit(&list)
	case w.Op == 0:
		return nil
	case w.Data == nil:
		return d.Driver.Submit(&driver.List{Commands: []driver.Command{{Op: w.Op}}, Copies: []driver.Copy{w.Copy}})
	case w.Op == driver.CopyBuffer:
		return d.Driver.WriteBuffer(driver.Write{Buffer: w.Copy.To, Offset: w.Copy.ToOffset, Data: w.Data})
	}
	return d.Driver.WriteTexture(w.Copy.ToTexture, w.Data, w.Copy.BytesPerRow)
}

package store

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/caller"
)

// user is one frame's use of an object. The object's lock guards it.
type user struct {
	object    *Object
	recording *Recording
	frame     uint64

	modifies  bool // a pass of the frame writes the object
	overtaken bool // a pass of another frame, which is recorded at the same time, writes it
	grant     grant

	holds     bool // the recording holds writes to the object
	published bool // see publish; it changes with the recording locked too

	// While heldAt equals the recording's takes, the recorder has yet to take some
	// writes to the object. Until then its commands must see the state before those.
	heldAt uint64
	before State
}

// grant is the part of a graph's object that the CPU may write now.
type grant struct {
	memory *Memory
	part   plan.Range
}

func (u *user) isOpen() bool { return u.frame == u.recording.open.Load() }

// state returns the object's state as the frame's next command will find it.
func (u *user) state() State {
	if u.heldAt == u.recording.takes {
		return u.before
	}
	return u.object.state()
}

// userFor returns the entry for a recording's frame. A new one takes the place of one whose frame has ended.
func (o *Object) userFor(r *Recording) *user {
	var free *user
	for _, u := range o.users {
		switch {
		case !u.isOpen():
			free = u
		case u.recording == r:
			return u
		}
	}
	if free == nil {
		free = new(user)
		o.users = append(o.users, free)
	}
	*free = user{object: o, recording: r, frame: r.frames}
	return free
}

// lockUsers appends the users whose frames are being recorded. It locks their recordings, so that none can be submitted meanwhile.
func (o *Object) lockUsers(to []*user) []*user {
	for _, u := range o.users {
		if u.isOpen() {
			to = append(to, u)
		}
	}
	slices.SortFunc(to, func(a, b *user) int { return cmp.Compare(a.recording.id, b.recording.id) })
	locked := to[:0]
	for _, u := range to {
		u.recording.mu.Lock()
		if u.isOpen() {
			locked = append(locked, u)
		} else {
			u.recording.mu.Unlock()
		}
	}
	return locked
}

func unlockUsers(users []*user) {
	for _, u := range users {
		u.recording.mu.Unlock()
	}
}

// share lets a frame use an object that other frames, which are being recorded too, have used. Any of those can be
// submitted first, so the writes that they hold are published. It refuses a use for which no order would be right.
func (u *user) share() error {
	for _, other := range u.object.users {
		if other == u || !other.isOpen() {
			continue
		}
		if (u.modifies || other.modifies) && caller.Recordings() > 1 {
			return fmt.Errorf("%q is used by a frame that is not yet submitted, and by a kernel or frame that one of its functions runs. "+
				"One of the two writes it, and they cannot run in the order of their calls: add the work to that frame as a pass, or run it after Render", u.object.Label())
		}
		if u.modifies && other.modifies && other.holds {
			return u.errUnordered()
		}
		u.overtaken = u.overtaken || other.modifies
		other.overtaken = other.overtaken || u.modifies
		if err := other.publish(); err != nil {
			return err
		}
	}
	return u.checkOrder()
}

// checkOrder refuses a frame that would have to be submitted both before and after another.
func (u *user) checkOrder() error {
	if u.modifies && u.holds && u.overtaken {
		return u.errUnordered()
	}
	return nil
}

func (u *user) errUnordered() error {
	return fmt.Errorf("passes of two frames write %q, and it was set while both were being recorded, so the three have no order: "+
		"render those frames in turn, or set it between them", u.object.Label())
}

// settle readies the object's memory for a read from outside any frame.
func (o *Object) settle() error {
	for _, u := range o.users {
		if !u.isOpen() {
			continue
		}
		if u.modifies && caller.Recordings() > 0 {
			return fmt.Errorf("%q cannot be read in a pass's function once a pass of that frame has written it, as no pass runs until the frame is submitted: read it after Render", o.Label())
		}
		if err := u.publish(); err != nil {
			return err
		}
	}
	return nil
}

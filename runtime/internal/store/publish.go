package store

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// A read or another frame must see the writes that a recording holds, and cannot wait for that to be submitted,
// since the recording's function may be waiting for them. So those writes are published: they are made at once,
// after a copy of the memory is saved. The frame then begins by restoring that copy, and makes them again in their places.

// saved is memory that a recording's writes were published to.
type saved struct {
	user   *user
	memory *Memory
	old    *Memory // what it held before those writes
	aside  *Memory // where its latest contents wait while the frame runs
}

func (s saved) retire() {
	s.old.Retire()
	s.aside.Retire()
}

// publish makes the writes that the user's recording holds for an object of the device. Later ones are then made as they come.
func (u *user) publish() error {
	if !u.holds || u.published || u.object.Owner != nil {
		return nil
	}
	u.recording.mu.Lock()
	defer u.recording.mu.Unlock()
	if !u.isOpen() {
		return nil
	}
	return u.publishLocked()
}

func (u *user) publishLocked() error {
	if u.published {
		return nil
	}
	r := u.recording
	writes := slices.DeleteFunc(slices.Clone(r.held), func(w Write) bool { return w.holder != u })
	if err := u.save(writes); err != nil {
		return err
	}
	u.published = true
	return r.dev.writeAllNow(writes)
}

// save keeps a copy of each memory that some writes are the first to change.
func (u *user) save(writes []Write) error {
	r := u.recording
	for _, w := range writes {
		if w.memory == nil || slices.ContainsFunc(r.saved, func(s saved) bool { return s.memory == w.memory }) {
			continue
		}
		s := saved{user: u, memory: w.memory}
		if err := s.make(); err != nil {
			s.retire()
			return fmt.Errorf("%q was set during a frame that has used it, and is needed outside that frame too, which takes a copy: %w", u.object.Label(), err)
		}
		r.saved = append(r.saved, s)
	}
	return nil
}

func (s *saved) make() (err error) {
	s.old, err = s.memory.newTwin()
	if err != nil {
		return err
	}
	s.aside, err = s.memory.newTwin()
	if err != nil {
		return err
	}
	return s.memory.dev.writeAllNow(appendCopy(nil, s.old, s.memory))
}

// rewind returns the copies that go before a frame, to give it the saved contents. It also appends to its last
// writes those that bring the latest contents back, except to an object that the frame's own passes write.
func (r *Recording) rewind(last []Write) (before, after []Write) {
	after = slices.Clip(last)
	for _, s := range r.saved {
		if !s.user.modifies {
			before = appendCopy(before, s.aside, s.memory)
			after = appendCopy(after, s.memory, s.aside)
		}
		before = appendCopy(before, s.memory, s.old)
	}
	return before, after
}

// newTwin makes memory that this can be copied to, and back from.
func (m *Memory) newTwin() (*Memory, error) {
	if m.Capacity > 0 {
		return m.dev.NewBufferMemory("saved contents", m.Capacity, driver.BufferCopySrc|driver.BufferCopyDst)
	}
	t := m.Texture
	t.Label, t.Usage = "saved contents", driver.TextureCopySrc|driver.TextureCopyDst
	return m.dev.NewTextureMemory(t)
}

// appendCopy appends a copy of all of some memory to its twin.
func appendCopy(writes []Write, to, from *Memory) []Write {
	if from.Capacity > 0 {
		return append(writes, Write{Op: driver.CopyBuffer, Copy: driver.Copy{From: from.Handle, To: to.Handle, Size: min(from.Capacity, to.Capacity) &^ 3}})
	}
	all := plan.View{Range: plan.Range{Layers: from.Texture.Layers}}
	for mip := range from.Texture.Mips {
		writes = append(writes, Write{Op: driver.CopyTexture, Copy: driver.Copy{FromTexture: from.Region(all, mip), ToTexture: to.Region(all, mip)}})
	}
	return writes
}

package store

import (
	"slices"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// History is a line of renderings of a graph, each of which starts from what the last left in its targets.
type History struct{ ended atomic.Bool }

// End lets objects give up what they hold for the history, once another has been rendered.
func (h *History) End() { h.ended.Store(true) }

// parked is the memory that a graph's object has for a history other than the latest.
type parked struct {
	history       *History
	memory, spare *Memory
}

// MemoryIn returns the memory that a graph's object has in a history and, for a target with a previous frame, that to draw next.
func (o *Object) MemoryIn(h *History) (current, spare *Memory) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if h == o.history {
		return o.memory, o.spare
	}
	if at := o.parkedFor(h); at >= 0 {
		return o.parked[at].memory, o.parked[at].spare
	}
	return nil, nil
}

func (o *Object) parkedFor(h *History) int {
	return slices.IndexFunc(o.parked, func(p parked) bool { return p.history == h })
}

// SetMemoryIn replaces what MemoryIn returns, and makes that history the one that reads see.
func (o *Object) SetMemoryIn(h *History, current, spare *Memory) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if h != o.history {
		next := parked{history: h}
		if at := o.parkedFor(h); at >= 0 {
			next = o.parked[at]
			o.parked = slices.Delete(o.parked, at, at+1)
		}
		if o.memory != nil {
			o.parked = append(o.parked, parked{o.history, o.memory, o.spare})
		}
		o.history, o.memory, o.spare = h, next.memory, next.spare
	}
	o.setMemory(current, spare)
	o.dropParked(false)
}

// dropParked retires the memory of the histories that have ended, or of all but the latest.
func (o *Object) dropParked(all bool) {
	o.parked = slices.DeleteFunc(o.parked, func(p parked) bool {
		if !all && !p.history.ended.Load() {
			return false
		}
		p.memory.Retire()
		p.spare.Retire()
		return true
	})
}

// CopyIfAlike gives a new texture the contents of another, which may be nil, if that has the same description.
func (m *Memory) CopyIfAlike(from *Memory) error {
	if from == nil || from.Texture != m.Texture {
		return nil
	}
	var list driver.List
	all := plan.View{Range: plan.Range{Layers: m.Texture.Layers}}
	for mip := range m.Texture.Mips {
		list.Commands = append(list.Commands, driver.Command{Op: driver.CopyTexture, Args: [driver.MaxOffsets]uint32{uint32(mip)}})
		list.Copies = append(list.Copies, driver.Copy{FromTexture: from.Region(all, mip), ToTexture: m.Region(all, mip)})
	}
	m.Blank.Store(false)
	return m.dev.Driver.Submit(&list)
}

package frame

import (
	"reflect"
	"slices"
	"sync"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// histories gives a graph's frames what their targets start from. A frame that replaces
// another goes on with its history, and one that runs beside it on another surface has its own.
type histories struct {
	mu      sync.Mutex
	all     []*history // the latest to have been rendered is last
	waiting int        // frames that are open and have not been rendered
}

type history struct {
	store.History
	surface driver.Surface // of its latest rendering
	frames  int            // that are open
}

// member is a frame's place among histories.
type member struct {
	among   *histories
	history *history // nil until it is rendered
}

func (hs *histories) join() member {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	hs.waiting++
	return member{among: hs}
}

// historyOn returns the history that a rendering on a surface belongs to.
func (m *member) historyOn(surface driver.Surface) *store.History {
	hs := m.among
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if m.history == nil {
		m.history = hs.choose(surface)
		m.history.frames++
		hs.waiting--
		hs.prune()
	}
	h := m.history
	h.surface = surface
	hs.all = append(slices.DeleteFunc(hs.all, func(other *history) bool { return other == h }), h)
	return &h.History
}

// choose returns the latest history of a surface, or else the latest that no other open frame has or may want, or else a new one.
func (hs *histories) choose(surface driver.Surface) *history {
	canCompare := surface == nil || reflect.ValueOf(surface).Comparable()
	for _, h := range slices.Backward(hs.all) {
		if canCompare && h.surface == surface || !canCompare && reflect.DeepEqual(h.surface, surface) {
			return h
		}
	}
	for _, h := range slices.Backward(hs.all) {
		if h.frames == 0 && hs.waiting == 1 {
			return h
		}
	}
	return &history{}
}

func (m *member) leave() {
	hs := m.among
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if m.history == nil {
		hs.waiting--
	} else {
		m.history.frames--
	}
	hs.prune()
}

// prune ends the histories that no open frame has or could take. A lone one stays: the targets
// of frames that were dropped without Close still hold it, and the next frame goes on from there.
func (hs *histories) prune() {
	hs.all = slices.DeleteFunc(hs.all, func(h *history) bool {
		unwanted := h.frames == 0 && hs.waiting == 0 && len(hs.all) > 1
		if unwanted {
			h.End()
		}
		return unwanted
	})
}

package frame

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"
	"weak"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// histories gives a graph's frames what their targets start from. A frame that replaces
// another goes on with its history, and one that runs beside it on another surface has its own.
type histories struct {
	mu      sync.Mutex
	all     []*history // the latest to have been rendered is last
	waiting int        // frames that are open and have not been rendered
	// spared holds the kept targets of removed passes, which no frame may name now, until the last frame is closed.
	spared map[weak.Pointer[store.Object]]bool
}

func newHistories() *histories { return &histories{spared: map[weak.Pointer[store.Object]]bool{}} }

// spare has those of some objects that outlast a frame keep their contents while any frame is open.
func (hs *histories) spare(objects []*store.Object) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	maps.DeleteFunc(hs.spared, func(o weak.Pointer[store.Object], _ bool) bool { return o.Value() == nil })
	for _, o := range objects {
		if o.Life == plan.Kept && !hs.spared[weak.Make(o)] {
			hs.spared[weak.Make(o)] = true
			o.Hold()
		}
	}
}

type history struct {
	store.History
	surface driver.Surface // of its latest rendering
	frames  int            // that are open
	// line is that of the latest frame to have it. It waits for any frame of that line to come to its surface.
	line store.ID
}

// member is a frame's place among histories.
type member struct {
	among   *histories
	history *history // nil until it is rendered
}

func (hs *histories) join() *member {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	hs.waiting++
	return &member{among: hs}
}

// historyOn returns the history that a rendering on a surface belongs to. A frame's line is
// shared with those that it replaces, so that it can go on from them on each of their surfaces.
func (m *member) historyOn(surface driver.Surface, line *store.ID) *store.History {
	hs := m.among
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if m.history == nil {
		m.history = hs.choose(surface, *line == 0)
		m.history.frames++
		*line = cmp.Or(*line, m.history.line, store.NewID())
		m.history.line = *line
		hs.waiting--
		hs.prune()
	}
	h := m.history
	if surface != nil { // a rendering with none is not on another
		h.surface = surface
	}
	hs.all = append(slices.DeleteFunc(hs.all, func(other *history) bool { return other == h }), h)
	return &h.History
}

// choose returns the latest history of a surface, or else for a frame's first rendering
// the latest that has been on none or that no other open frame has or may want, or else a new one.
func (hs *histories) choose(surface driver.Surface, first bool) *history {
	for _, h := range slices.Backward(hs.all) {
		if surface == nil || sameSurface(h.surface, surface) {
			return h
		}
	}
	for _, h := range slices.Backward(hs.all) {
		if first && (h.surface == nil || h.frames == 0 && hs.waiting == 1) {
			return h
		}
	}
	return &history{}
}

func sameSurface(a, b driver.Surface) bool {
	if t := reflect.TypeOf(b); t == nil || t.Kind() == reflect.Pointer || reflect.ValueOf(b).Comparable() {
		return a == b
	}
	return reflect.DeepEqual(a, b)
}

// leave gives up the place. If forget is set, the history waits for no other frame of its line.
func (m *member) leave(forget bool) {
	hs := m.among
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if m.history == nil {
		hs.waiting--
	} else if m.history.frames--; forget && m.history.frames == 0 {
		m.history.line = 0
	}
	hs.prune()
	if hs.waiting == 0 && !slices.ContainsFunc(hs.all, func(h *history) bool { return h.frames > 0 }) {
		for spared := range hs.spared {
			if o := spared.Value(); o != nil {
				o.LetGo()
			}
		}
		clear(hs.spared)
	}
}

// prune ends the histories that no open frame has or could take. A lone one stays: the targets
// of frames that were dropped without Close still hold it, and the next frame goes on from there.
func (hs *histories) prune() {
	open := map[store.ID]bool{}
	for _, h := range hs.all {
		open[h.line] = open[h.line] || h.frames > 0
	}
	hs.all = slices.DeleteFunc(hs.all, func(h *history) bool {
		unwanted := !open[h.line] && hs.waiting == 0 && len(hs.all) > 1
		if unwanted {
			h.End()
		}
		return unwanted
	})
}

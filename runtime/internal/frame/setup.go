package frame

import (
	"fmt"
	"reflect"
	"slices"
	"weak"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// setup is what a frame has for one surface: its history, and the passes and plans for its size.
// Setups share the passes that they have in common, and their transient textures where the sizes agree.
type setup struct {
	*member
	surface driver.Surface // nil until it has been turned to one
	// parent is the history that its own starts as a copy of, until it has been rendered.
	parent *store.History

	basis
	resized map[*plan.Resource]plan.Size
	passes  []*record.Live
	objects map[*plan.Resource]*store.Object
	// schedules holds a plan for each recent set of switched-off passes, the latest first.
	schedules []*schedule
}

// maxSurfaces is how many surfaces a frame remembers.
const maxSurfaces = 16

// holdObjects makes objects the ones that the setup holds.
func (s *setup) holdObjects(objects map[*plan.Resource]*store.Object) {
	for _, o := range objects {
		o.Hold()
	}
	for _, o := range s.objects {
		o.LetGo()
	}
	s.objects = objects
}

func (s *setup) isClosed() bool {
	surface, ok := s.surface.(driver.ClosingSurface)
	return ok && surface.Closed()
}

// allPasses yields the passes of every setup, since one setup can take over those of another.
func (f *Frame) allPasses(yield func(*record.Live) bool) {
	for _, s := range append(slices.Clip(f.parked), f.setup) {
		for _, p := range s.passes {
			if !yield(p) {
				return
			}
		}
	}
}

// join gives the current setup a place among the graph's histories.
func (f *Frame) join() {
	f.member = f.graph.histories.join()
	f.members = append(f.members, f.member)
}

// turnTo makes the setup for a surface the current one. A new surface takes over that of a closed one, or else a copy of the latest.
func (f *Frame) turnTo(surface driver.Surface) error {
	if surface == nil {
		return nil
	}
	if f.evicted.take(surface) {
		return fmt.Errorf("the frame has rendered to %d other surfaces since this one, and so has lost this one's persistent "+
			"and previous-frame targets: compile a frame for each surface, or render again to start from a copy of the latest surface's", maxSurfaces)
	}
	if f.history != nil && f.surface != nil && !sameSurface(f.surface, surface) {
		f.parked = append(f.parked, f.setup)
		at := slices.IndexFunc(f.parked, func(s setup) bool { return sameSurface(s.surface, surface) })
		if at < 0 {
			at = slices.IndexFunc(f.parked, func(s setup) bool { return s.isClosed() })
		}
		f.unpark(at)
	} else if at := slices.IndexFunc(f.parked, func(s setup) bool { return sameSurface(s.surface, surface) }); at >= 0 {
		unused := f.setup // no rendering of it got as far as a history
		f.unpark(at)
		f.forget(unused)
	}
	f.surface = surface
	for at := len(f.parked) - 1; at >= 0; at-- {
		if s := f.parked[at]; s.isClosed() || len(f.parked)-at >= maxSurfaces {
			if !s.isClosed() && s.feedsBack() {
				f.evicted.add(s.surface)
			}
			f.parked = slices.Delete(f.parked, at, at+1)
			f.forget(s)
		}
	}
	return nil
}

// feedsBack reports whether a rendering of the setup starts from what the one before left in its targets.
func (s *setup) feedsBack() bool {
	return len(s.schedules) > 0 && slices.ContainsFunc(s.schedules[0].plan.Stores, func(kept plan.Store) bool {
		return kept.History || kept.Resource != nil && kept.Resource.Life == plan.Kept && kept.Resource.Preserve
	})
}

// surfaceSet holds surfaces without keeping them from the garbage collector.
type surfaceSet []weak.Pointer[byte]

func addressOf(surface driver.Surface) *byte {
	if v := reflect.ValueOf(surface); v.Kind() == reflect.Pointer {
		return (*byte)(v.UnsafePointer())
	}
	return nil
}

func (s *surfaceSet) add(surface driver.Surface) {
	*s = slices.DeleteFunc(append(*s, weak.Make(addressOf(surface))), func(p weak.Pointer[byte]) bool { return p.Value() == nil })
}

// take removes a surface, and reports whether it was there.
func (s *surfaceSet) take(surface driver.Surface) bool {
	before, address := len(*s), addressOf(surface)
	*s = slices.DeleteFunc(*s, func(p weak.Pointer[byte]) bool { return address != nil && p.Value() == address })
	return len(*s) < before
}

// unpark replaces the current setup with a parked one or, if at is negative, with a copy of it.
func (f *Frame) unpark(at int) {
	if at >= 0 {
		f.setup = f.parked[at]
		f.parked = slices.Delete(f.parked, at, at+1)
		return
	}
	objects := f.objects
	f.objects, f.schedules, f.parent = nil, slices.Clone(f.schedules), &f.history.History
	f.holdObjects(objects)
	f.join()
}

// forget gives up a setup that is neither current nor parked.
func (f *Frame) forget(s setup) {
	f.members = slices.DeleteFunc(f.members, func(m *member) bool { return m == s.member })
	s.leave(true)
	s.holdObjects(nil)
	f.dropPasses(s.passes, f.passes)
	f.trim()
}

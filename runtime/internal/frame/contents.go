package frame

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// contents is the one set of contents of a graph, which all its frames share.
// Each target points to it. So it must not point to a user's function, or a target would keep the whole graph alive.
type contents struct {
	graph   store.ID
	resizes atomic.Uint64 // counts the changes that Resize has made to any target

	mu      sync.Mutex
	holds   int                    // one for each open frame, and one during a rendering
	targets []weak.Pointer[target] // those that have had memory
	screen  plan.Size              // of the latest surface, or zero
	surface driver.Surface         // the only one that the graph renders to, or nil
	reason  string                 // the name of the target that ties the graph to that surface
}

func (c *contents) hold() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.holds++
}

// letGo undoes hold. The targets' memory goes with the last.
func (c *contents) letGo() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.holds--
	if c.holds > 0 {
		return
	}
	for _, p := range c.targets {
		if t := p.Value(); t != nil {
			t.release()
		}
	}
	c.surface = nil
}

// add notes a target that gets memory for the first time.
func (c *contents) add(t *target) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.targets) == cap(c.targets) {
		c.targets = slices.DeleteFunc(c.targets, func(p weak.Pointer[target]) bool { return p.Value() == nil })
	}
	c.targets = append(c.targets, weak.Make(t))
}

// size returns the size of the graph's latest surface, or zero if it has had none.
func (c *contents) size() plan.Size {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.screen
}

// turnTo gives the graph the size of a surface, unless it must stay with another.
func (c *contents) turnTo(surface driver.Surface, size plan.Size) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.surface != nil && c.surface != surface && !isClosed(c.surface) {
		return fmt.Errorf("the graph has rendered to another surface, and carries %q from each frame to the next, so it renders to only one: "+
			"build a graph for each surface, or close that surface first", c.reason)
	}
	c.screen = size
	return nil
}

// stayWith makes a surface the only one, because of a target that each frame takes over from the one before.
func (c *contents) stayWith(surface driver.Surface, carried *plan.Resource) error {
	if !isComparable(surface) {
		return fmt.Errorf("the graph carries %q from each frame to the next, so it renders to only one surface, but a %T cannot be told from another: pass a pointer to it",
			carried.Name, surface)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.surface, c.reason = surface, carried.Name
	return nil
}

func isComparable(surface driver.Surface) bool {
	t := reflect.TypeOf(surface)
	return t == nil || t.Kind() == reflect.Pointer || reflect.ValueOf(surface).Comparable()
}

func isClosed(surface driver.Surface) bool {
	closing, ok := surface.(driver.ClosingSurface)
	return ok && closing.Closed()
}

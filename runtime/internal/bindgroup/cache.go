// Package bindgroup holds a device's bind groups by what they bind, so that
// pipelines with the same resources share one, and its samplers by their settings.
package bindgroup

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Cache may be used by any goroutine. A group goes with anything that it binds, or when no frame has used it for a while.
type Cache struct {
	dev    *store.Device
	frames atomic.Uint64 // rendered so far

	mu       sync.Mutex
	groups   map[string]*group
	binders  map[driver.Handle]map[*group]struct{} // by the buffer, view or sampler that they bind
	samplers map[driver.Sampler]keptSampler
	key      []byte
}

type group struct {
	key    string
	handle driver.Handle
	binds  []driver.Handle
	usedAt uint64
}

// maxAge is the number of frames after which an unused group or sampler may go.
const maxAge = 256

// NewCache returns an empty cache.
func NewCache(dev *store.Device) *Cache {
	c := &Cache{
		dev: dev, groups: map[string]*group{}, binders: map[driver.Handle]map[*group]struct{}{},
		samplers: map[driver.Sampler]keptSampler{},
	}
	dev.OnRelease(c.dropBinding)
	return c
}

// Group returns the bind group of a description.
func (c *Cache) Group(described driver.Group) (driver.Handle, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.key = binary.LittleEndian.AppendUint64(c.key[:0], uint64(described.Layout))
	for _, e := range described.Entries {
		c.key = binary.LittleEndian.AppendUint64(c.key, uint64(e.Handle))
		c.key = binary.LittleEndian.AppendUint64(c.key, uint64(e.Offset)<<32|uint64(e.Size))
	}
	g := c.groups[string(c.key)]
	if g == nil {
		handle, err := c.dev.Driver.CreateGroup(described)
		if err != nil {
			return 0, fmt.Errorf("making the bind group %s: %w", described.Label, err)
		}
		g = &group{key: string(c.key), handle: handle}
		c.add(g, described.Entries)
	}
	g.usedAt = c.frames.Load()
	return g.handle, nil
}

func (c *Cache) add(g *group, entries []driver.GroupEntry) {
	c.groups[g.key] = g
	for _, e := range entries {
		if slices.Contains(g.binds, e.Handle) {
			continue
		}
		if c.binders[e.Handle] == nil {
			c.binders[e.Handle] = map[*group]struct{}{}
		}
		c.binders[e.Handle][g], g.binds = struct{}{}, append(g.binds, e.Handle)
	}
}

// remove makes a group unreachable.
func (c *Cache) remove(g *group) {
	delete(c.groups, g.key)
	for _, handle := range g.binds {
		delete(c.binders[handle], g)
		if len(c.binders[handle]) == 0 {
			delete(c.binders, handle)
		}
	}
}

// dropBinding removes the groups that bind what is being released.
func (c *Cache) dropBinding(handle driver.Handle) (release func()) {
	var dropped []*group
	c.mu.Lock()
	for g := range c.binders[handle] {
		c.remove(g)
		dropped = append(dropped, g)
	}
	c.mu.Unlock()
	if dropped == nil {
		return nil
	}
	return func() { c.release(dropped) }
}

func (c *Cache) release(groups []*group) {
	for _, g := range groups {
		c.dev.Release(driver.KindGroup, g.handle)
	}
}

// Period changes often enough that a group which is asked for in each period never counts as unused.
func (c *Cache) Period() uint64 { return c.frames.Load() / (maxAge / 2) }

// Age counts a frame, and now and then retires the groups and samplers that none has used for a while.
func (c *Cache) Age() {
	if now := c.frames.Add(1); now%maxAge == 0 {
		if old := c.removeUnusedSince(now - maxAge); old != nil {
			c.dev.Retire(func() { c.release(old) })
		}
		c.retireSamplers(now - maxAge)
	}
}

func (c *Cache) removeUnusedSince(frame uint64) (removed []*group) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, g := range c.groups {
		if g.usedAt < frame {
			c.remove(g)
			removed = append(removed, g)
		}
	}
	return removed
}

// Package bundle finds the segments of a pass's commands that stay the same from frame
// to frame, and keeps a render bundle for each, which costs the driver far less.
package bundle

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

const (
	// MinSegment is the fewest commands that are worth a bundle.
	MinSegment = 32
	// MaxSegment is the number of commands at which to end a segment, so that a change spoils only its own.
	MaxSegment = 2048
	// A segment is bundled once it has repeated this often. Each bundle that dies
	// before it has paid for itself makes the next one wait longer.
	firstPatience, mostPatience = 2, 256
	paidAfter                   = 8 // frames
)

// Cache holds a device's bundles. Each goes with any object that it names, since a driver may reuse that handle.
type Cache struct {
	dev    *store.Device
	unable atomic.Bool // the driver cannot make bundles

	mu      sync.Mutex
	bundles map[*bundle]struct{}
}

type bundle struct {
	handle  driver.Handle
	names   map[driver.Handle]bool
	dropped atomic.Bool
}

// NewCache returns an empty cache.
func NewCache(dev *store.Device) *Cache {
	c := &Cache{dev: dev, bundles: map[*bundle]struct{}{}}
	dev.OnRelease(c.dropNaming)
	return c
}

// dropNaming removes the bundles that name what is being released.
func (c *Cache) dropNaming(handle driver.Handle) (release func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var dropped []*bundle
	for b := range c.bundles {
		if b.names[handle] && c.remove(b) {
			dropped = append(dropped, b)
		}
	}
	if dropped == nil {
		return nil
	}
	return func() {
		for _, b := range dropped {
			c.dev.Driver.Release(driver.KindBundle, b.handle)
		}
	}
}

func (c *Cache) drop(b *bundle) {
	if b == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.remove(b) {
		c.dev.Driver.Release(driver.KindBundle, b.handle)
	}
}

// remove makes a bundle unreachable, and reports whether it was not already. It is called with mu held.
func (c *Cache) remove(b *bundle) bool {
	delete(c.bundles, b)
	return !b.dropped.Swap(true)
}

func (c *Cache) make(described driver.Bundle) *bundle {
	handle, err := c.dev.Driver.CreateBundle(described)
	if errors.Is(err, errors.ErrUnsupported) {
		c.unable.Store(true)
	}
	if err != nil {
		return nil // plain commands draw the same, and report any real fault
	}
	b := &bundle{handle: handle, names: map[driver.Handle]bool{}}
	for i := range described.Commands {
		b.names[described.Commands[i].Handle] = true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bundles[b] = struct{}{}
	return b
}

// Segments is what one pass remembers of its segments.
type Segments struct {
	cache    *Cache
	pass     driver.Bundle // without commands
	segments []segment
	next     int
}

type segment struct {
	commands []driver.Command
	repeats  int
	patience int
	bundle   *bundle
	uses     int // of the bundle
}

// NewSegments returns the memory of a pass that has not yet been recorded.
func (c *Cache) NewSegments() *Segments { return &Segments{cache: c} }

// Begin starts the pass's segments of a frame. Its attachments' formats never change, but which are read-only can.
func (r *Segments) Begin(pass driver.Bundle) {
	if pass.DepthReadOnly != r.pass.DepthReadOnly || pass.StencilReadOnly != r.pass.StencilReadOnly {
		r.Release()
	}
	r.pass, r.next = pass, 0
}

// Next returns the bundle of the pass's next segment, or zero. It may keep the
// commands, which stay as they are until the next frame, and returns an empty slice to use instead.
func (r *Segments) Next(commands []driver.Command) (_ driver.Handle, spare []driver.Command) {
	if len(commands) < MinSegment || r.cache.unable.Load() {
		return 0, commands[:0]
	}
	if r.next == len(r.segments) {
		r.segments = append(r.segments, segment{patience: firstPatience})
	}
	last := &r.segments[r.next]
	r.next++
	same := store.Equal(store.SliceBytes(last.commands), store.SliceBytes(commands))
	if last.bundle != nil && (!same || last.bundle.dropped.Load()) {
		last.patience = min(4*last.patience, mostPatience)
		if last.uses >= paidAfter {
			last.patience = firstPatience
		}
		r.cache.drop(last.bundle)
		last.bundle, last.repeats, last.uses = nil, 0, 0
	}
	if !same {
		spare, last.commands, last.repeats = last.commands[:0], commands, 0
		return 0, spare
	}
	last.repeats++
	if last.bundle == nil && last.repeats >= last.patience {
		described := r.pass
		described.Commands = commands
		last.bundle = r.cache.make(described)
		if last.bundle == nil {
			last.repeats, last.patience = 0, mostPatience
		}
	}
	if last.bundle == nil {
		return 0, commands[:0]
	}
	last.uses++
	return last.bundle.handle, commands[:0]
}

// End forgets the segments that this frame did not have.
func (r *Segments) End() {
	for _, last := range r.segments[r.next:] {
		r.cache.drop(last.bundle)
	}
	clear(r.segments[r.next:])
	r.segments = r.segments[:r.next]
}

// Release forgets every segment. Call it between frames.
func (r *Segments) Release() {
	r.next = 0
	r.End()
}

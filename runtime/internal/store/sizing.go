package store

import (
	"fmt"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/caller"
)

// Sizing is how the size of a graph's object changes, other than with the screen's.
type Sizing struct {
	// Leader is the texture whose size a target follows, or the array whose length a scratch array does.
	Leader Span
	// The sizes of an element of that array, and of the scratch array.
	LeaderStride, Stride int
	// Resizes counts the changes that Resize has made to any target of the graph.
	Resizes *atomic.Uint64

	resized atomic.Pointer[plan.Size]
	pinned  atomic.Bool
}

// Pin notes that a frame file has taken the target's declared size as a constant.
func (s *Sizing) Pin() { s.pinned.Store(true) }

// Resize gives a target a size in place of its declared one.
func (o *Object) Resize(size plan.Size) {
	if o == nil {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	switch now := o.resized.Load(); {
	case o.Resizes == nil:
		o.fault = fault{err: caller.Blame(fmt.Errorf("%q cannot be resized: only a graph's target can", o.Name)), part: part{count: Invalid}}
	case o.pinned.Load() && size != o.Size:
		const message = "%q cannot be resized, since its frame file uses its size as a constant: give it resizable = true"
		o.fault = fault{err: caller.Blame(fmt.Errorf(message, o.Name)), part: part{count: Invalid}}
	case now == nil || *now != size:
		o.resized.Store(new(size))
		o.Resizes.Add(1)
	}
}

// AddResized notes what Resize has given a texture, and those that it follows.
func (o *Object) AddResized(to map[*plan.Resource]plan.Size) {
	for ; o != nil && !o.Buffer; o = o.Leader.Object {
		if size := o.resized.Load(); size != nil {
			to[&o.Resource] = *size
		}
	}
}

// FollowLength gives a scratch array the length that its leader has now, if it has one.
func (o *Object) FollowLength() {
	if o.Buffer && o.Leader.Object != nil {
		o.Leader.FollowLength()
		o.size.Store(int64(o.followedSize()))
	}
}

func (o *Object) followedSize() int { return o.Leader.Length() / o.LeaderStride * o.Stride }

// checkLength refuses a scratch array whose leader has changed its length since FollowLength.
func (o *Object) checkLength() error {
	if o.Buffer && o.Leader.Object != nil && o.followedSize() != o.ByteLen() {
		return fmt.Errorf("%q follows the length of %q, which changed during the frame: change it before Render", o.Name, o.Leader.Name)
	}
	return nil
}

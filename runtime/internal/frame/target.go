package frame

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// target owns a texture or a scratch array of a graph: it decides the object's size and its memory.
type target struct {
	*store.Object
	Sizing
	contents  *contents
	inSection bool

	resized atomic.Pointer[plan.Size]
	pinned  atomic.Bool
	// unfinishedBy names a pass that writes this scratch array but was dropped from the latest frame, if there is one.
	unfinishedBy atomic.Pointer[string]

	// Only the graph's current rendering uses these.
	listed bool            // it is in contents.targets
	spares []*store.Memory // its other textures: the next to draw to if Previous is read, and those for other surfaces' sizes
}

// AddTarget makes a new object one of the graph.
func (g *Graph) AddTarget(o *store.Object, sizing Sizing) {
	t := &target{Object: o, Sizing: sizing, contents: g.contents, inSection: g.sections.open != nil}
	o.Owner = t
	if t.inSection && o.Preserve && o.Broken == nil {
		o.Broken = t.errCarriedInSection("is Persistent")
	}
}

func (t *target) errCarriedInSection(how string) error {
	return fmt.Errorf("%q %s, but a function given to Sized declares it, and so would replace it with an empty one at each call: "+
		"declare it outside that function, with SizeFrom if its size is worked out from another", t.Name, how)
}

// targetOf returns the owner of an object, or nil if that is the device's.
func targetOf(o *store.Object) *target {
	t, _ := o.Owner.(*target)
	return t
}

// Graph implements store.Owner.
func (t *target) Graph() store.ID { return t.contents.graph }

// CheckUse implements store.Owner.
func (t *target) CheckUse() error {
	if t.Array.Object != nil && t.followedSize() != t.ByteLen() {
		return fmt.Errorf("%q follows the length of %q, which changed during the frame: change it before Render", t.Name, t.Array.Label())
	}
	return nil
}

// CheckRead implements store.Owner.
func (t *target) CheckRead(hasMemory bool) error {
	switch pass := t.unfinishedBy.Load(); {
	case hasMemory && pass != nil:
		return fmt.Errorf("the scratch array %q is unfinished: the pass %q writes it, but was dropped since no pass reads the result: call Keep on that pass", t.Name, *pass)
	case hasMemory:
		return nil
	case t.Buffer:
		return fmt.Errorf("the scratch array %q has no contents until a frame that uses it has been rendered: "+
			"if no pass reads it, call Keep on the one that writes it. Run releases scratch arrays, so there use NewArray", t.Name)
	case t.Life == plan.Screen:
		return errors.New("only a pass can read the screen: render to an Offscreen, and take its Image")
	case t.Life == plan.Kept:
		return fmt.Errorf("%q has no contents yet, or its frames are closed: use it in a pass, and render first", t.Name)
	}
	return fmt.Errorf("%q has no contents outside a frame: make it with Keep and render first, or use Frame.Capture", t.Name)
}

// take returns memory for one of the target's stores in a rendering. giveBack must follow.
func (t *target) take(planned *plan.Store) (*store.Memory, error) {
	current := t.Memory()
	if !planned.Swap && t.suits(current, planned) {
		return current, nil
	}
	// A store with Init starts each frame with its earlier contents. A spare may hold stale ones,
	// from before a resize, so such a store takes only a spare that is still blank.
	at := slices.IndexFunc(t.spares, func(m *store.Memory) bool { return t.suits(m, planned) && (planned.Init == nil || m.Blank.Load()) })
	if at >= 0 {
		spare := t.spares[at]
		t.spares = slices.Delete(t.spares, at, at+1)
		return spare, nil
	}
	if !t.listed {
		t.listed = true
		t.contents.add(t)
	}
	m, err := t.newMemory(planned, current)
	t.Adopt(m)
	return m, err
}

func (t *target) suits(m *store.Memory, planned *plan.Store) bool {
	switch {
	case m == nil:
		return false
	case t.Buffer:
		return t.CapacityFor(t.ByteLen(), m) == m.Capacity
	}
	return m.Texture.Width == planned.Width && m.Texture.Height == planned.Height
}

func (t *target) newMemory(planned *plan.Store, current *store.Memory) (*store.Memory, error) {
	if t.Buffer {
		return t.Dev.NewBufferMemory(t.Name, t.CapacityFor(t.ByteLen(), current), store.AnyBufferUsage)
	}
	described := t.Dev.WithEveryUsage(planned.Texture)
	described.Label = t.Name
	return t.Dev.NewTextureMemory(described)
}

// giveBack ends a rendering's use of some memory. Reads get a frame's result only once that is submitted, and so see a whole frame.
func (t *target) giveBack(m *store.Memory, planned *plan.Store, submitted bool) {
	if submitted {
		m.Blank.Store(false)
	}
	spare := m
	if submitted && planned.Plane == plan.Current {
		t.unfinishedBy.Store(planned.UnfinishedBy)
		spare = t.Replace(m)
	}
	if spare != nil && spare != t.Memory() && !slices.Contains(t.spares, spare) {
		t.spares = append(t.spares, spare)
	}
}

// trim retires the spares that do not suit a store, but for the latest few, which are kept for other sizes.
func (t *target) trim(planned *plan.Store, otherSizes int) {
	for i, m := range slices.Backward(t.spares) {
		switch {
		case t.suits(m, planned):
		case otherSizes > 0:
			otherSizes--
		default:
			m.Retire()
			t.spares = slices.Delete(t.spares, i, i+1)
		}
	}
}

// release gives up all the target's memory.
func (t *target) release() {
	t.Replace(nil).Retire()
	for _, m := range t.spares {
		m.Retire()
	}
	t.spares = nil
}

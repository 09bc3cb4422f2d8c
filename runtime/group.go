package runtime

import (
	"encoding/binary"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// groupCache holds a device's bind groups by what they bind, so that pipelines
// with the same resources share one. A group goes with any memory that it
// holds, or when no frame has used it for a while.
type groupCache struct {
	groups   map[string]*group
	samplers map[driver.Sampler]driver.Handle
	frames   uint64 // rendered so far

	// The group that is being resolved.
	key      []byte
	entries  []driver.GroupEntry
	memories []*memory
}

type group struct {
	key      string
	handle   driver.Handle
	memories []*memory
	usedAt   uint64
}

// groupAge is the number of frames after which an unused group may go.
const groupAge = 256

func newGroupCache() groupCache {
	return groupCache{groups: map[string]*group{}, samplers: map[driver.Sampler]driver.Handle{}}
}

func (d *Device) dropGroup(g *group) {
	delete(d.groups, g.key)
	for _, m := range g.memories {
		delete(m.groups, g)
	}
	d.release(driver.KindGroup, g.handle)
}

func (d *Device) ageGroups() {
	if d.frames++; d.frames%groupAge != 0 {
		return
	}
	for _, g := range d.groups {
		if g.usedAt+groupAge < d.frames {
			d.dropGroup(g)
		}
	}
}

func appendHandle(key []byte, h driver.Handle) []byte {
	return binary.LittleEndian.AppendUint64(key, uint64(h))
}

func appendInts(key []byte, values ...int) []byte {
	for _, v := range values {
		key = binary.LittleEndian.AppendUint32(key, uint32(v))
	}
	return key
}

// resolveGroup returns the bind group for what a pipeline's group holds now.
func (r *recorder) resolveGroup(g *liveGroup) (driver.Handle, error) {
	m := g.material
	wanted := resolvedFor{stamp: r.stamp, target: g.layout}
	if len(g.values) > 0 {
		wanted.owner = g
	}
	if m.resolvedFor == wanted {
		return m.handle, nil
	}
	d := r.dev
	d.entries, d.memories = d.entries[:0], d.memories[:0]
	values := g.values
	for i := range m.bindings {
		b := &g.described.Bindings[i]
		var entry driver.GroupEntry
		var held *memory
		var err error
		if b.Dynamic {
			if values[0].chunk == nil {
				return 0, fmt.Errorf("%v: the dynamic binding %q has no value", b.At, b.Name)
			}
			held = values[0].chunk.memory
			entry, values = driver.GroupEntry{Kind: driver.KindBuffer, Handle: held.handle, Size: b.MinSize}, values[1:]
		} else if entry, held, err = r.resolveBinding(g, b, &m.bindings[i], m != g.declared && m.checked != g.layout); err != nil {
			return 0, err
		}
		entry.Binding = b.Number
		if d.entries = append(d.entries, entry); held != nil {
			d.memories = append(d.memories, held)
		}
	}
	handle, err := d.group(g.layout, g.described.Name)
	if err == nil {
		m.checked, m.resolvedFor, m.handle = g.layout, wanted, handle
	}
	return handle, err
}

// group returns the bind group of the entries that were just gathered.
func (d *Device) group(l *layout, label string) (driver.Handle, error) {
	d.key = appendHandle(d.key[:0], l.handle)
	for _, e := range d.entries {
		d.key = appendInts(appendHandle(d.key, e.Handle), e.Offset, e.Size)
	}
	g := d.groups[string(d.key)]
	if g == nil {
		handle, err := d.driver.CreateGroup(driver.Group{Label: label, Layout: l.handle, Entries: d.entries})
		if err != nil {
			return 0, fmt.Errorf("making the bind group %s: %w", label, err)
		}
		g = &group{key: string(d.key), handle: handle, memories: append([]*memory(nil), d.memories...)}
		d.groups[g.key] = g
		for _, m := range g.memories {
			if m.groups == nil {
				m.groups = map[*group]struct{}{}
			}
			m.groups[g] = struct{}{}
		}
	}
	g.usedAt = d.frames
	return g.handle, nil
}

// resolveBinding returns the entry for one binding, and the memory behind it.
// unchecked says that the planner has not seen the resource in this binding.
func (r *recorder) resolveBinding(g *liveGroup, b *desc.Binding, with *binding, unchecked bool) (entry driver.GroupEntry, m *memory, err error) {
	if with.object == nil {
		if unchecked {
			err = plan.CheckBinding(g.described, b, plan.Bound{Filter: with.sampler.filter()}, nil)
		}
		if err == nil && with.sampler == nil {
			err = fmt.Errorf("%v: the binding %q is not set", b.At, b.Name)
		}
		if entry.Kind = driver.KindSampler; err == nil {
			entry.Handle, err = r.dev.sampler(with.sampler, b)
		}
		return entry, nil, err
	}
	view := with.view
	if with.Buffer {
		m, err = r.useBuffer(with.span, b.Writes())
	} else {
		m, view, err = r.useTexture(with.object, view, b)
	}
	if err != nil {
		return entry, nil, fmt.Errorf("%v: the binding %q: %w", b.At, b.Name, err)
	}
	if unchecked {
		if err := plan.CheckBinding(g.described, b, plan.Bound{View: view}, &r.dev.info.Capabilities); err != nil {
			return entry, nil, err
		}
	}
	if with.Buffer {
		entry = driver.GroupEntry{Kind: driver.KindBuffer, Handle: m.handle, Offset: with.offset, Size: roundUp(with.length(), 4)}
		return entry, m, r.dev.checkBufferBinding(b, with.span)
	}
	entry.Kind = driver.KindView
	entry.Handle, err = r.dev.view(m, view.Range, view.Dimension, aspectOf(view))
	return entry, m, err
}

func (d *Device) checkBufferBinding(b *desc.Binding, s span) error {
	limits := &d.storageLimits
	if b.Type == desc.Uniform {
		limits = &d.uniformLimits
	}
	switch size := s.length(); {
	case roundUp(size, 4) < max(b.MinSize, 1):
		return fmt.Errorf("%v: the binding %q takes at least %d bytes, but %q has %d: WebGPU cannot bind an array with no elements", b.At, b.Name, b.MinSize, s.Name, size)
	case size > limits.size:
		return fmt.Errorf("%v: %q has %d bytes in the binding %q, over this device's %s of %d", b.At, s.Name, size, b.Name, plan.BindingLimit(b.Type), limits.size)
	case s.offset%limits.alignment != 0:
		return fmt.Errorf("%v: the binding %q starts at byte %d of %q, but this device takes a multiple of %d", b.At, b.Name, s.offset, s.Name, limits.alignment)
	}
	return nil
}

// planned returns the step's use that covers a view, or nil.
func (r *recorder) planned(v plan.View, role plan.Role) *plan.Use {
	for i := range r.step.Uses {
		use := &r.step.Uses[i]
		if use.Resource != v.Resource || use.Plane != v.Plane || use.Role != role && !(v.Resource.Buffer && use.Role == plan.Storage) {
			continue
		}
		if v.Resource.Buffer || use.Contains(v.Within(r.frame.stores[use.Store].texture).Range) {
			return use
		}
	}
	return nil
}

func roleOf(writes bool) plan.Role {
	if writes {
		return plan.Storage
	}
	return plan.Read
}

func undeclared(o *object, writes bool) error {
	if writes {
		return fmt.Errorf("%q belongs to a graph, so only a group that the pipeline was made with can write it", o.Name)
	}
	return fmt.Errorf("%q belongs to a graph, and the pass did not declare it: add it with Pass.Uses", o.Name)
}

// useBuffer checks that the current draw or dispatch may use a buffer, and returns its memory.
func (r *recorder) useBuffer(s span, writes bool) (*memory, error) {
	if err := s.usableOn(r.dev); err != nil {
		return nil, err
	}
	if err := s.checkBounds(s.size); err != nil {
		return nil, err
	}
	if s.graph != nil && r.planned(plan.View{Resource: &s.Resource}, roleOf(writes)) == nil {
		return nil, undeclared(s.object, writes)
	}
	if s.usedIn = r.scope; writes {
		s.writtenIn = r.scope
	} else {
		s.readIn = r.scope
	}
	if s.readIn == s.writtenIn {
		return nil, fmt.Errorf("a shader writes %q while it is also bound to be read: use two buffers, or two passes", s.Name)
	}
	return s.memory, nil
}

// useTexture is useBuffer for a texture. It also returns the view with its counts filled in.
func (r *recorder) useTexture(o *object, v plan.View, b *desc.Binding) (*memory, plan.View, error) {
	if err := o.usableOn(r.dev); err != nil {
		return nil, v, err
	}
	if b.Type == desc.StorageTexture && v.Mips == 0 {
		v.Mips = 1
	}
	o.usedIn = r.scope
	if use := r.planned(v, roleOf(b.Writes())); use != nil {
		m := r.frame.stores[use.Store]
		if v.Plane == plan.Samples {
			return m, use.View, nil
		}
		return m, v.Within(m.texture), nil
	}
	if o.graph != nil || v.Plane != plan.Current {
		return nil, v, undeclared(o, b.Writes())
	}
	v = v.Within(o.memory.texture)
	for i := range r.step.Uses {
		if use := &r.step.Uses[i]; use.Resource == v.Resource && use.Writes && !b.Writes() && use.Plane == plan.Current && use.Overlaps(v.Range) {
			return nil, v, fmt.Errorf("the pass writes %q: to read what it held before, declare it with Pass.Uses", o.Name)
		}
	}
	if whole := (plan.View{Resource: v.Resource}).Within(o.memory.texture); !whole.Contains(v.Range) || v.Mips < 1 || v.Layers < 1 {
		return nil, v, plan.CheckRange(v, o.memory.texture)
	}
	return o.memory, v, nil
}

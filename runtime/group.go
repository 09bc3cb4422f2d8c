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
	d.frames++
	if d.frames%groupAge != 0 {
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
	if g.layout.writes {
		if err := checkAliases(r.pipeline, g); err != nil {
			return 0, err
		}
	}
	m := g.material
	wanted := resolvedFor{stamp: r.stamp, target: g.layout}
	if len(g.values) > 0 {
		wanted.owner = g
	}
	if m.resolvedFor == wanted {
		return m.handle, nil
	}
	if err := r.gatherEntries(g); err != nil {
		return 0, err
	}
	handle, err := r.dev.group(g.layout, g.described.Name)
	if err == nil {
		m.checked, m.resolvedFor, m.handle = g.layout, wanted, handle
	}
	return handle, err
}

// gatherEntries makes the device's entries and memories those of a pipeline's group.
func (r *recorder) gatherEntries(g *liveGroup) (err error) {
	d, values := r.dev, g.values
	d.entries, d.memories = d.entries[:0], d.memories[:0]
	for i := range g.material.bindings {
		b, with := &g.described.Bindings[i], &g.material.bindings[i]
		var entry driver.GroupEntry
		var held *memory
		switch {
		case !g.layout.has(b):
			continue
		case b.Dynamic:
			entry, held, err = valueEntry(b, &values[0])
			values = values[1:]
		case with.object == nil:
			entry, err = r.samplerEntry(g, b, with.sampler)
		case with.Buffer:
			entry, held, err = r.bufferEntry(g, b, with)
		default:
			entry, held, err = r.textureEntry(g, b, with)
		}
		if err != nil {
			return err
		}
		entry.Binding = b.Number
		d.entries = append(d.entries, entry)
		if held != nil {
			d.memories = append(d.memories, held)
		}
	}
	return nil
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

func valueEntry(b *desc.Binding, value *liveValue) (driver.GroupEntry, *memory, error) {
	if value.chunk == nil {
		return driver.GroupEntry{}, nil, fmt.Errorf("%v: the dynamic binding %q has no value", b.At, b.Name)
	}
	return driver.GroupEntry{Kind: driver.KindBuffer, Handle: value.chunk.handle, Size: b.MinSize}, value.chunk.memory, nil
}

func (r *recorder) samplerEntry(g *liveGroup, b *desc.Binding, sampler *samplerKey) (driver.GroupEntry, error) {
	if sampler == nil {
		return driver.GroupEntry{}, fmt.Errorf("%v: the binding %q is not set", b.At, b.Name)
	}
	if err := r.checkMaterial(g, b, plan.Bound{Filter: sampler.filter()}); err != nil {
		return driver.GroupEntry{}, err
	}
	handle, err := r.dev.sampler(sampler, b)
	return driver.GroupEntry{Kind: driver.KindSampler, Handle: handle}, err
}

func (r *recorder) bufferEntry(g *liveGroup, b *desc.Binding, with *binding) (driver.GroupEntry, *memory, error) {
	m, err := r.useBuffer(with.span, b.Writes())
	if err != nil {
		return driver.GroupEntry{}, nil, fmt.Errorf("%v: the binding %q: %w", b.At, b.Name, err)
	}
	if err := r.checkMaterial(g, b, plan.Bound{View: with.view}); err != nil {
		return driver.GroupEntry{}, nil, err
	}
	entry := driver.GroupEntry{Kind: driver.KindBuffer, Handle: m.handle, Offset: with.offset, Size: roundUp(with.length(), 4)}
	return entry, m, r.dev.checkBufferBinding(b, with.span)
}

func (r *recorder) textureEntry(g *liveGroup, b *desc.Binding, with *binding) (driver.GroupEntry, *memory, error) {
	m, view, err := r.useTexture(with.object, with.view, b)
	if err != nil {
		return driver.GroupEntry{}, nil, fmt.Errorf("%v: the binding %q: %w", b.At, b.Name, err)
	}
	if err := r.checkMaterial(g, b, plan.Bound{View: view}); err != nil {
		return driver.GroupEntry{}, nil, err
	}
	handle, err := r.dev.view(m, view.Range, view.Dimension, aspectOf(view))
	return driver.GroupEntry{Kind: driver.KindView, Handle: handle}, m, err
}

// checkMaterial makes the planner's checks of a binding, unless it or an earlier draw has made them.
func (r *recorder) checkMaterial(g *liveGroup, b *desc.Binding, with plan.Bound) error {
	if g.material == g.declared || g.material.checked == g.layout {
		return nil
	}
	return plan.CheckBinding(g.described, b, with, &r.dev.info.Capabilities)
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

package record

import (
	"cmp"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/bindgroup"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// resolver finds the bind groups of a pipeline.
type resolver struct{ *livePipeline }

// resolved is the bind group that a material was last resolved to.
type resolved struct {
	layout *pipeline.Layout
	owner  *liveGroup // set if the bind group suits only that group, as it binds its dynamic values or its printout
	handle driver.Handle
	padded bool // an array in it is bound with padding, which arrayLength would count
}

// resolve finds the bind group for what one of the pipeline's groups holds now.
func (l resolver) resolve(g *liveGroup) error {
	m := g.material
	switch {
	case m == nil:
		return fmt.Errorf("%v: %s of the pipeline %q is empty: fill it, or set a material before the %s",
			g.described.Bindings[0].At, g.described.Name, l.program.Name, map[plan.Kind]string{plan.Render: "draw", plan.Compute: "dispatch"}[l.rec.step.Kind])
	case len(g.values) > driver.MaxOffsets:
		return fmt.Errorf("%s has %d dynamic bindings, over the limit of %d", g.described.Name, len(g.values), driver.MaxOffsets)
	case g.layout.Writes:
		if err := l.checkAliases(g); err != nil {
			return err
		}
	}
	r, wanted := l.rec, resolved{layout: g.layout}
	if len(g.values) > 0 || l.forms&desc.Prints != 0 {
		wanted.owner = g
	}
	last, known := r.materials.find(m.id, r.stamp)
	if !known || last.layout != wanted.layout || last.owner != wanted.owner {
		var err error
		*last = resolved{}
		wanted.handle, err = l.find(g)
		if err != nil {
			return named("material", m.Name, err)
		}
		wanted.padded = len(r.padding) > 0
		*last = wanted
	}
	if last.padded && l.offered&^l.forms&desc.ExactLengths != 0 {
		return errPadded
	}
	g.command.Handle = last.handle
	return nil
}

// named says what an error is about, if the user has named that.
func named(what, name string, err error) error {
	if name == "" || err == nil {
		return err
	}
	return fmt.Errorf("the %s %q: %w", what, name, err)
}

// find checks each resource of the group's material, and returns their bind group.
func (l resolver) find(g *liveGroup) (driver.Handle, error) {
	r, values := l.rec, g.values
	r.entries, r.padding = r.entries[:0], r.padding[:0]
	for i := range g.material.bindings {
		b, with := &g.described.Bindings[i], &g.material.bindings[i]
		var entry driver.GroupEntry
		var err error
		switch {
		case !g.layout.Has(b):
			continue
		case b.Dynamic:
			entry, err = valueEntry(b, &values[0])
			values = values[1:]
		case with.Object == nil:
			entry, err = g.samplerEntry(r, b, with.Sampler)
		case with.Buffer:
			entry, err = g.bufferEntry(r, b, with)
		default:
			declared := g.material.layout.Bindings[i].Sample // the shader's own layout calls a texture that is only loaded unfilterable
			entry, err = g.textureEntry(r, b, with, declared == desc.Float || declared == desc.Depth)
		}
		if err != nil {
			return 0, err
		}
		entry.Binding = b.Number
		r.entries = append(r.entries, entry)
	}
	if err := l.addHidden(g); err != nil {
		return 0, err
	}
	if g.material.suits.Load() != g.layout {
		g.material.suits.Store(g.layout)
	}
	return r.dev.groups.Group(driver.Group{Label: cmp.Or(g.material.Name, g.described.Name), Layout: g.layout.Handle, Entries: r.entries})
}

func valueEntry(b *desc.Binding, value *liveValue) (driver.GroupEntry, error) {
	if value.Chunk == nil {
		return driver.GroupEntry{}, fmt.Errorf("%v: the dynamic binding %q has no value", b.At, b.Name)
	}
	// lavapipe reads only whole words, so a lone f16 would be 0.
	return driver.GroupEntry{Kind: driver.KindBuffer, Handle: value.Chunk.Handle, Size: bindingSize(b, value.bound)}, nil
}

func (g *liveGroup) samplerEntry(r *Recorder, b *desc.Binding, sampler *bindgroup.Sampler) (driver.GroupEntry, error) {
	if sampler == nil {
		return driver.GroupEntry{}, fmt.Errorf("%v: the binding %q is not set", b.At, b.Name)
	}
	if err := g.check(r.dev, b, plan.Bound{Filter: sampler.Filtering()}); err != nil {
		return driver.GroupEntry{}, err
	}
	handle, err := r.dev.groups.Sampler(sampler, b)
	return driver.GroupEntry{Kind: driver.KindSampler, Handle: handle}, err
}

func (g *liveGroup) bufferEntry(r *Recorder, b *desc.Binding, with *Binding) (driver.GroupEntry, error) {
	bound, room, err := r.useBinding(with.Span, b.Writes())
	if err != nil {
		return driver.GroupEntry{}, fmt.Errorf("%v: the binding %q: %w", b.At, b.Name, err)
	}
	if err := g.check(r.dev, b, plan.Bound{View: with.View}); err != nil {
		return driver.GroupEntry{}, err
	}
	size := int(bound.size)
	notePadding(r, b, with.padding(b, size))
	if size == 0 {
		return r.dev.placeholderEntry(int(g.command.Slot), b)
	}
	r.needs.buffer(b, with.Offset, size)
	entry := driver.GroupEntry{Kind: driver.KindBuffer, Handle: bound.handle, Offset: with.Offset, Size: bindingSize(b, size)}
	return entry, cmp.Or(with.checkPadding(b, size, room), r.dev.checkBufferBinding(b, with.Span, size))
}

func (g *liveGroup) textureEntry(r *Recorder, b *desc.Binding, with *Binding, sampled bool) (driver.GroupEntry, error) {
	m, view, err := r.useTexture(with.Object, with.View, b)
	if err == nil && sampled {
		err = r.checkLevels(with.Object, view)
	}
	if err != nil {
		return driver.GroupEntry{}, fmt.Errorf("%v: the binding %q: %w", b.At, b.Name, err)
	}
	if err := g.check(r.dev, b, plan.Bound{View: view}); err != nil {
		return driver.GroupEntry{}, err
	}
	r.needs.texture(b, with.Format)
	handle, err := m.ViewOf(view, view.Dimension, store.AspectOf(view))
	return driver.GroupEntry{Kind: driver.KindView, Handle: handle}, err
}

// check makes the planner's checks of a binding, unless the planner or an earlier draw has made them.
func (g *liveGroup) check(d *Device, b *desc.Binding, with plan.Bound) error {
	if g.material == g.declared || g.material.suits.Load() == g.layout {
		return nil
	}
	return plan.CheckBinding(g.described, b, with, &d.Info.Capabilities)
}

// checkAliases refuses two writable bindings of one stage that overlap, if one
// is in g. WebGPU forbids that, though not every driver notices.
func (l resolver) checkAliases(g *liveGroup) error {
	for i := range g.material.bindings {
		b, with := &g.described.Bindings[i], &g.material.bindings[i]
		if !b.Writes() || with.Object == nil || !g.layout.Has(b) {
			continue
		}
		for j := range l.groups {
			if other := l.groups[j].aliasOf(b, with); other != nil {
				return fmt.Errorf("%v: the bindings %q and %q both write the same part of %s", b.At, b.Name, other.Name, with.Quoted())
			}
		}
	}
	return nil
}

// aliasOf returns another writable binding of the group that overlaps one, or nil.
func (g *liveGroup) aliasOf(b *desc.Binding, with *Binding) *desc.Binding {
	if g.material == nil {
		return nil
	}
	for i := range g.material.bindings {
		other, held := &g.described.Bindings[i], &g.material.bindings[i]
		if other != b && other.Writes() && other.Visibility&b.Visibility != 0 && with.overlaps(held) && g.layout.Has(other) {
			return other
		}
	}
	return nil
}

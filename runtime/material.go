package runtime

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Material is a group that is ready to be set between draws. It needs no Close.
type Material[G Group] struct{ m *material }

// NewMaterial prepares a group. Make each once, and keep it.
func NewMaterial[G Group](group G) Material[G] { return Material[G]{newMaterial(group)} }

// material is a group without its type.
type material struct {
	layout   *desc.GroupLayout
	bindings []binding // one for each of the layout's

	// The latest bind group that it was resolved to, and what that holds for.
	checked *layout
	resolvedFor
	handle driver.Handle
}

type resolvedFor struct {
	stamp  uint64
	target *layout
	owner  *liveGroup // if the group has dynamic bindings
}

func newMaterial(g Group) *material {
	if g == nil {
		return nil
	}
	layout, resources := g.Bindings()
	m := blankMaterial(layout)
	for i, b := range layout.Bindings {
		if !b.Dynamic && len(resources) > 0 {
			m.bindings[i], resources = bindingOf(resources[0]), resources[1:]
		}
	}
	return m
}

var emptyLayout = &desc.GroupLayout{Name: "empty"}

// blankMaterial returns a group with no buffer or texture, and with default samplers.
func blankMaterial(layout *desc.GroupLayout) *material {
	if layout == nil {
		layout = emptyLayout
	}
	m := &material{layout: layout, bindings: make([]binding, len(layout.Bindings))}
	for i, b := range layout.Bindings {
		if b.Type == desc.ComparisonSampler {
			m.bindings[i] = ComparisonSampler{}.binding()
		} else if b.Type.IsSampler() {
			m.bindings[i] = Sampler{}.binding()
		}
	}
	return m
}

// isBlank reports whether the group takes buffers or textures, and has none.
func (m *material) isBlank() bool {
	return slices.ContainsFunc(m.layout.Bindings, func(b desc.Binding) bool { return !b.Dynamic && !b.Type.IsSampler() }) &&
		!slices.ContainsFunc(m.bindings, func(b binding) bool { return b.object != nil })
}

// SetMaterial sets one of a pipeline's groups for its later draws in this frame.
func SetMaterial[G Group](p *Pipeline, group int, m Material[G]) { p.setMaterial(group, m.m) }

func (p *Pipeline) setMaterial(group int, m *material) {
	l := p.recording()
	if l == nil {
		return
	}
	known := uint(group) < uint(len(l.groups)) && m != nil
	if known && l.groups[group].material == m {
		return
	}
	if !known || m.layout != p.desc.Groups[group] {
		l.rec.fail(fmt.Errorf("group %d of the pipeline %q was given a material that is not set, or that is not of that group", group, p.desc.Name))
		return
	}
	g := &l.groups[group]
	g.material, g.command.Handle = m, 0
	l.dirty |= 1 << group
	l.rebound = true
}

package runtime

import (
	"cmp"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// planned returns the step's use that covers a view, or nil.
func (r *recorder) planned(v plan.View, role plan.Role) *plan.Use {
	for i := range r.step.Uses {
		use := &r.step.Uses[i]
		allows := use.Role == role || v.Resource.Buffer && use.Role == plan.Storage
		if use.Resource != v.Resource || use.Plane != v.Plane || !allows {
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
	s.usedIn = r.scope
	if writes {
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
			v.Range, v.Dimension = use.Range, use.Dimension // the use may be of the other aspect
			return m, v, nil
		}
		return m, v.Within(m.texture), nil
	}
	if o.graph != nil || v.Plane != plan.Current {
		return nil, v, undeclared(o, b.Writes())
	}
	v = v.Within(o.memory.texture)
	return o.memory, v, r.checkUnplanned(o, v, b)
}

// checkUnplanned checks a view of a texture of the device that the planner has not seen.
func (r *recorder) checkUnplanned(o *object, v plan.View, b *desc.Binding) error {
	for i := range r.step.Uses {
		use := &r.step.Uses[i]
		if use.Resource == v.Resource && use.Writes && !b.Writes() && use.Plane == plan.Current && use.Overlaps(v.Range) {
			return fmt.Errorf("the pass writes %q: to read what it held before, declare it with Pass.Uses", o.Name)
		}
	}
	return plan.CheckRange(v, o.memory.texture)
}

// checkAliases refuses two writable bindings of one stage that overlap, if one
// is in g. WebGPU forbids that, though not every driver notices.
func checkAliases(l *livePipeline, g *liveGroup) error {
	for i := range g.material.bindings {
		b, with := &g.described.Bindings[i], &g.material.bindings[i]
		if !b.Writes() || with.object == nil || !g.layout.has(b) {
			continue
		}
		for j := range l.groups {
			if other := l.groups[j].aliasOf(b, with); other != nil {
				return fmt.Errorf("%v: the bindings %q and %q both write the same part of %q", b.At, b.Name, other.Name, with.Name)
			}
		}
	}
	return nil
}

// aliasOf returns another writable binding of the group that overlaps one, or nil.
func (g *liveGroup) aliasOf(b *desc.Binding, with *binding) *desc.Binding {
	if g.material == nil {
		return nil
	}
	for i := range g.material.bindings {
		other, held := &g.described.Bindings[i], &g.material.bindings[i]
		if other != b && other.Writes() && other.Visibility&b.Visibility != 0 && with.overlaps(held) && g.layout.has(other) {
			return other
		}
	}
	return nil
}

// overlaps reports whether two writable bindings share bytes or texels. Such a binding of a texture has one mip level.
func (b *binding) overlaps(other *binding) bool {
	if b.object != other.object {
		return false
	}
	if b.Buffer {
		return b.offset < other.offset+other.length() && other.offset < b.offset+b.length()
	}
	layers := func(v plan.View) plan.Range {
		return plan.Range{Mip: v.Mip, Mips: 1, Layer: v.Layer, Layers: cmp.Or(v.Layers, b.LayersAt(v.Mip)-v.Layer)}
	}
	return layers(b.view).Overlaps(layers(other.view))
}

package record

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// These are the calls that the function of a pass makes on its pipelines.

// recording returns the state of a pipeline, which may be nil, if its pass's function is running.
func (p *Pipeline) recording() *livePipeline {
	if p == nil || p.live == nil {
		return p.wake()
	}
	return p.live
}

func (p *Pipeline) misplaced() {
	if p.unset() || p.pass.owner == nil {
		(*Owner).Misplaced(nil, errors.New("the pipeline, or its pass, is not set: make it with its constructor first"))
		return
	}
	p.pass.owner.Misplaced(fmt.Errorf("the pipeline %q was used outside the function of its pass %q: "+
		"use it only there, and if it was added after Compile, compile the graph again", p.desc.Name, p.pass.Name))
}

// wake turns a pass's draws from one member of a family to another, p, which is added to the pass if it is a new variant.
// It returns nil after an error, as when p is nil or its pass's function is not running.
func (p *Pipeline) wake() *livePipeline {
	if p.unset() || p.pass.recorder == nil {
		p.misplaced()
		return nil
	}
	r, f := p.pass.recorder, p.family
	if f.current == nil || f.current.live == nil {
		f.current = f.base
	}
	from := f.current.live
	if from == nil {
		p.misplaced()
		return nil
	}
	m := r.pass.members[p]
	if m == nil {
		if r.err == nil {
			var err error
			m, err = r.admit(r.pass, p, r.Passes, r.Plan)
			r.fail(err)
		}
		if m == nil {
			return nil
		}
		if r.fallback() != Wait {
			m.making = m.prepareForms()
		}
	}
	m.wanted = r.renderings
	if m.making != nil {
		m = r.substitute(m)
	}
	if m != from {
		m.takeOver(from)
	}
	f.current.live = nil
	f.current, m.declared.live = m.declared, m
	return m
}

// SetValue sets the nth dynamic binding, counted by group and then by binding, for the later draws of this frame.
func (p *Pipeline) SetValue(n int, value unsafe.Pointer, size uintptr) {
	if value == nil {
		size = 0
	}
	switch l, data := p.recording(), unsafe.Slice((*byte)(value), size); {
	case l == nil:
	case uint(n) >= uint(len(l.values)) || len(data) != len(l.values[n].data):
		l.rec.fail(fmt.Errorf("the pipeline %q has no dynamic binding %d of %d bytes", p.desc.Name, n, len(data)))
	default:
		l.setValue(&l.values[n], data)
	}
}

// SetMaterial sets one of the groups for the later draws of this frame.
func (p *Pipeline) SetMaterial(group int, m *Material) {
	l := p.recording()
	if l == nil {
		return
	}
	known := uint(group) < uint(len(l.planned.Groups)) && m != nil
	if known && l.groups[group].material == m {
		return
	}
	switch {
	case known && m.layout == p.desc.Groups[group]:
	case m == nil:
		l.rec.fail(fmt.Errorf("group %d of the pipeline %q was given a material that is not set: make it with NewMaterial", group, p.desc.Name))
		return
	case !known || !takesGroup(p.desc.Vertex, group, m) && !takesGroup(p.desc.Fragment, group, m):
		l.rec.fail(fmt.Errorf("group %d of the pipeline %q was given a material of %s, which is not of that group", group, p.desc.Name, m.layout.Name))
		return
	case len(m.bindings) != len(p.desc.Groups[group].Bindings):
		l.rec.fail(fmt.Errorf("group %d of the pipeline %q has more bindings than %s: for a struct with those of both stages, name the pair in a //wgslgen:pipeline directive",
			group, p.desc.Name, m.layout.Name))
		return
	}
	g := &l.groups[group]
	g.material, g.command.Handle = m, 0
	l.dirty |= 1 << group
	l.rebound = true
}

// Draw draws a mesh.
func (p *Pipeline) Draw(mesh *Mesh) {
	l := p.recording()
	if l == nil {
		return
	}
	if r := l.rec; l.batched() && l.canJoin() && l.table.HasRoom(1) && (r.merged.same(mesh) || r.follow(mesh)) {
		row := l.join(1)
		for i := range l.values {
			copy(l.table.Row(i, row), l.values[i].data)
		}
		return
	}
	l.draw(mesh, nil, 0)
}

// Join is a shortcut for SetValue and Draw, for a pipeline with one dynamic binding of a size. If
// a draw of the mesh can join the one before, it does so and returns where the value goes. Otherwise it returns nil.
func (p *Pipeline) Join(mesh *Mesh, size uintptr) unsafe.Pointer {
	if p == nil || p.live == nil {
		return nil
	}
	if l, r := p.live, p.live.rec; l.loneValue == size && l.canJoin() && l.table.HasRoom(1) && (r.merged.same(mesh) || r.follow(mesh)) {
		return unsafe.Pointer(unsafe.SliceData(l.table.Row(0, l.join(1))))
	}
	return nil
}

// DrawInstances draws a mesh once for each instance in data. With none, it draws the mesh's own, if it has any.
func (p *Pipeline) DrawInstances(mesh *Mesh, first unsafe.Pointer, count int, size uintptr) {
	l := p.recording()
	if l == nil {
		return
	}
	r, stride := l.rec, int(size)
	data := unsafe.Slice((*byte)(first), count*stride)
	if stride != l.instanceStride {
		r.fail(fmt.Errorf("the pipeline %q takes no instances of %d bytes", p.desc.Name, stride))
		return
	}
	if count > 0 && l.canJoin() && l.table.HasRoom(count) && (r.merged.same(mesh) || r.follow(mesh)) {
		l.table.Fill(l.join(count), data)
		return
	}
	switch ownCount := mesh.Set&(Instanced|Counted) != 0 || mesh.Args != nil; {
	case count > 0 && ownCount:
		r.fail(errors.New("a draw that brings its instances cannot also be Instanced or Indirect: leave that out, or give the instances as a stream of the mesh"))
	case count > 0 || ownCount || mesh.Data.check() != nil || slices.ContainsFunc(mesh.Data.layout.Streams, func(s desc.VertexLayout) bool { return s.Instanced }):
		l.draw(mesh, data, count)
	default:
		l.showSkipped()
	}
}

// Dispatch runs a compute pipeline.
func (p *Pipeline) Dispatch(work *Work) {
	if l := p.recording(); l != nil && l.rec.err == nil {
		l.rec.fail(dispatcher{l}.dispatch(work))
	}
}

// takesGroup reports whether a material is of a group of a stage, which may be nil.
func takesGroup(s *desc.Stage, group int, m *Material) bool {
	return s != nil && group < len(s.Groups) && s.Groups[group] == m.layout
}

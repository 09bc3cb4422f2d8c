package record

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/bundle"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
)

// Draw draws a mesh.
func (p *Pipeline) Draw(mesh *Mesh) {
	l := p.recording()
	if l == nil {
		return
	}
	r := l.rec
	if r.repeats != l || !r.repeated.same(mesh) || len(r.commands) >= bundle.MaxRun {
		if l.prepare(mesh, 0) == nil {
			return
		}
		r.repeats, r.repeated = l, *mesh
	}
	if l.dirty == 0 || l.bindGroups() {
		*r.next() = r.draw
	}
}

// prepare makes the recorder's draw the command for a mesh, and sets the pipeline
// and the buffers that it takes. It returns nil if there is nothing to draw.
func (l *livePipeline) prepare(mesh *Mesh, brought int) *placedMesh {
	r, m := l.rec, mesh.Data
	r.repeats, r.merges = nil, nil
	if r.err != nil {
		return nil
	}
	if m == nil {
		r.fail(errNoMesh)
		return nil
	}
	var err error
	placed, known := r.meshes.find(m.id, r.scope)
	if !known {
		err = placed.place(r, m)
	}
	visible := false
	if err == nil {
		visible, err = placed.measure(r, mesh, brought)
	}
	if err != nil || !visible {
		r.fail(named("mesh", m.name, err))
		return nil
	}
	if len(r.commands) >= bundle.MaxRun {
		r.endRun()
	}
	r.plain = r.plain || mesh.Args != nil
	if withInstances := brought > 0; r.pipeline != l || r.layout != m.layout || r.withInstances != withInstances {
		if l.mustSkip(m.layout, withInstances) {
			return nil
		}
		if r.fed, err = l.feedFor(m.layout, withInstances); err != nil {
			r.fail(named("mesh", m.name, err))
			return nil
		}
		r.layout, r.withInstances = m.layout, withInstances
		l.bind(r.fed)
	}
	place := &placed.exact
	if mesh.Args == nil && m.lease != nil && r.fed.rebases && mesh.BaseVertex == 0 {
		place = &m.pooled
	}
	r.bindMesh(place, m.layout.Index)
	return placed
}

// DrawInstances draws a mesh once for each of count instances. With none, it draws the mesh's own, if it has any.
func (p *Pipeline) DrawInstances(mesh *Mesh, first unsafe.Pointer, count int, stride uintptr) {
	l := p.recording()
	if l == nil {
		return
	}
	r, data := l.rec, unsafe.Slice((*byte)(first), count*int(stride))
	if r.merges == l && l.dirty == 0 && r.mergeStride == stride && r.repeated.same(mesh) && l.arena.Extend(&r.mergeEnd, data) {
		r.commands[len(r.commands)-1].Args[1] += uint32(count)
		return
	}
	ownCount := mesh.Set&Instanced != 0 || mesh.Args != nil
	switch layout := pipeline.InstanceLayout(p.desc.Vertex); {
	case layout == nil || layout.Stride != int(stride):
		r.fail(fmt.Errorf("the pipeline %q takes no instances of %d bytes", p.desc.Name, stride))
	case count > 0 && ownCount:
		r.fail(errors.New("a draw that brings its instances cannot also be Instanced or Indirect"))
	case count > 0:
		if placed := l.prepare(mesh, count); placed != nil && l.bindGroups() {
			l.drawBrought(mesh, data, int(stride), placed.instances < 0)
		}
	case ownCount || mesh.Data.Err() != nil || slices.ContainsFunc(mesh.Data.layout.Streams, func(s desc.VertexLayout) bool { return s.Instanced }):
		p.Draw(mesh)
	}
}

// drawBrought stores a draw's instances and points the draw at them: by its
// first instance if the shader cannot tell, and else by the buffer's offset.
func (l *livePipeline) drawBrought(mesh *Mesh, data []byte, stride int, unbounded bool) {
	r := l.rec
	at, err := l.arena.Put(data, stride)
	if err != nil {
		r.fail(err)
		return
	}
	bound := bufferRange{at.Chunk.Handle, uint32(at.Offset), uint32(len(data))}
	if r.fed.merges {
		bound = bufferRange{at.Chunk.Handle, 0, uint32(at.Chunk.Capacity)}
		firstInstance := 3
		if r.draw.Op == driver.DrawIndexed {
			firstInstance = 4
		}
		r.draw.Args[firstInstance] = uint32(at.Offset / stride)
	}
	if r.fed.merges && unbounded {
		at.Offset += len(data)
		r.merges, r.repeated, r.mergeEnd, r.mergeStride = l, *mesh, at, uintptr(stride)
	}
	r.bindVertices(len(r.fed.Streams), bound)
	*r.next() = r.draw
}

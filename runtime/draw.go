package runtime

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Draw draws a mesh. Call it from the draw function of the pipeline's pass.
func (p *Pipeline) Draw(mesh Mesh) {
	l := p.recording()
	if l == nil {
		return
	}
	r := l.rec
	if r.repeats != l || !r.repeated.same(&mesh) || len(r.commands) >= maxRun {
		if !r.prepare(l, &mesh, 0) {
			return
		}
		r.repeats, r.repeated = l, mesh
	}
	if l.dirty == 0 || r.bindGroups(l) {
		*r.next() = r.draw
	}
}

// prepare makes r.draw the command for a mesh, and sets the pipeline and the
// buffers that it takes. It reports whether there is anything to draw.
func (r *recorder) prepare(l *livePipeline, mesh *Mesh, brought int) bool {
	r.repeats, r.merges = nil, nil
	m := mesh.data
	switch {
	case r.err != nil:
		return false
	case m == nil:
		r.err = errNoMesh
	case m.checkedIn != r.scope && m != noBuffers:
		r.err = r.checkMesh(m)
	}
	if r.err != nil || !r.measure(mesh, brought) {
		return false
	}
	if len(r.commands) >= maxRun {
		r.endRun()
	}
	r.plain = r.plain || mesh.args != nil
	if withInstances := brought > 0; r.pipeline != l || r.layout != m.layout || r.withInstances != withInstances {
		if r.fed, r.err = l.feedFor(m.layout, withInstances); r.err != nil {
			return false
		}
		r.layout, r.withInstances = m.layout, withInstances
		r.bindPipeline(l, r.fed.variant)
	}
	place := &m.exact
	if mesh.args != nil {
		place = r.indirectPlacement(m)
	} else if m.lease != nil && r.fed.rebases && mesh.baseVertex == 0 {
		place = &m.pooled
	}
	r.bindMesh(place, m.layout.index)
	return true
}

// bindMesh sets a mesh's buffers, and moves r.draw to where the mesh starts in them.
func (r *recorder) bindMesh(place *placement, index driver.IndexSize) {
	for slot, stream := range r.fed.streams {
		r.bindVertices(slot, place.streams[stream])
	}
	if index == 0 {
		r.draw.Args[2] += place.firstVertex
		return
	}
	r.draw.Args[2] += place.firstIndex
	r.draw.Args[3] += place.firstVertex
	if r.indices != place.indices || r.indexSize != index {
		r.indices, r.indexSize = place.indices, index
		r.bind(driver.SetIndexBuffer, uint8(index), place.indices)
	}
}

// bufferRange is what a vertex or index buffer is set to.
type bufferRange struct {
	handle       driver.Handle
	offset, size uint32
}

func (r *recorder) bindVertices(slot int, to bufferRange) {
	if r.buffers[slot] != to {
		r.buffers[slot] = to
		r.bind(driver.SetVertexBuffer, uint8(slot), to)
	}
}

func (r *recorder) bind(op driver.Op, slot uint8, to bufferRange) {
	c := r.next()
	*c = driver.Command{}
	c.Op, c.Slot, c.Handle, c.Args[0], c.Args[1] = op, slot, to.handle, to.offset, to.size
}

// DrawInstances draws a mesh once for each of instances, which are of the
// pipeline's generated instance type. With none, it draws the mesh's own, if it has any.
func DrawInstances[I any](p *Pipeline, mesh Mesh, instances []I) {
	// This must stay small enough to be inlined, or callers' instances escape to the heap.
	p.drawInstances(&mesh, unsafe.Pointer(unsafe.SliceData(instances)), len(instances), unsafe.Sizeof(instances[0]))
}

func (p *Pipeline) drawInstances(mesh *Mesh, first unsafe.Pointer, count int, stride uintptr) {
	l := p.recording()
	if l == nil {
		return
	}
	r, a, data := l.rec, l.arena, unsafe.Slice((*byte)(first), count*int(stride))
	at, end := a.used, a.used+len(data)
	if r.merges != l || l.dirty != 0 || r.mergeStride != stride || at != r.mergeEnd || end > a.capacity || !r.repeated.same(mesh) {
		p.startInstances(l, mesh, data, count, stride)
		return
	}
	a.used, r.mergeEnd = end, end
	r.commands[len(r.commands)-1].Args[1] += uint32(count)
	a.top.store(at, data)
}

// startInstances makes a draw that cannot join the one before.
func (p *Pipeline) startInstances(l *livePipeline, mesh *Mesh, data []byte, count int, stride uintptr) {
	r := l.rec
	ownCount := mesh.set&instanced != 0 || mesh.args != nil
	switch layout := instanceLayout(p.desc.Vertex); {
	case layout == nil || layout.Stride != int(stride):
		r.fail(fmt.Errorf("the pipeline %q takes no instances of %d bytes", p.desc.Name, stride))
	case count > 0 && ownCount:
		r.fail(errors.New("a draw that brings its instances cannot also be Instanced or Indirect"))
	case count > 0:
		if r.prepare(l, mesh, count) && r.bindGroups(l) {
			r.drawBrought(l, mesh, data, int(stride))
		}
	case ownCount || mesh.Err() != nil || slices.ContainsFunc(mesh.data.layout.streams, func(s desc.VertexLayout) bool { return s.Instanced }):
		p.Draw(*mesh)
	}
}

// drawBrought stores a draw's instances and points the draw at them: by its
// first instance if the shader cannot tell, and else by the buffer's offset.
func (r *recorder) drawBrought(l *livePipeline, mesh *Mesh, data []byte, stride int) {
	c, at, err := l.arena.reserve(r.dev, len(data), stride)
	if err != nil {
		r.fail(err)
		return
	}
	c.store(at, data)
	bound := bufferRange{c.handle, uint32(at), uint32(len(data))}
	if r.fed.merges {
		bound = bufferRange{c.handle, 0, uint32(c.capacity)}
		r.draw.Args[3+bit(r.draw.Op == driver.DrawIndexed)] = uint32(at / stride)
	}
	if r.fed.merges && mesh.data.instances < 0 {
		r.merges, r.repeated, r.mergeEnd, r.mergeStride = l, *mesh, at+len(data), uintptr(stride)
	}
	r.bindVertices(len(r.fed.streams), bound)
	*r.next() = r.draw
}

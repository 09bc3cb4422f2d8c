package record

import (
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/bundle"
)

// canJoin reports whether a draw could follow the latest with nothing set between.
func (l *livePipeline) canJoin() bool {
	return l.rec.merges == l && l.dirty == 0 && !l.rec.recording.HasNews()
}

// join adds rows to the latest draw, and returns the first.
func (l *livePipeline) join(count int) int {
	commands := l.rec.commands
	commands[len(commands)-1].Args[1] += uint32(count)
	return l.table.Extend(count)
}

// follow is the quick way to go from one whole mesh to another in the same page of the pool, since no buffer need be set.
// It adds a draw of no instances, for join to extend, and reports whether it could.
func (r *segment) follow(mesh *Mesh) bool {
	m, last := mesh.Data, r.merged.Data
	if m == nil || m.lease == nil || last.lease == nil || m.lease.Handle != last.lease.Handle || m.layout != last.layout || m.count == 0 ||
		mesh.Set|r.merged.Set != 0 || mesh.BaseVertex|r.merged.BaseVertex != 0 || !r.fed.rebases || m.lease.Returned() || len(r.commands) >= bundle.MaxSegment {
		return false
	}
	latest := &r.commands[len(r.commands)-1]
	next := r.next()
	*next = driver.Command{}
	next.Op, next.Args[0] = latest.Op, m.count
	if a := &next.Args; latest.Op == driver.DrawIndexed {
		a[2], a[3], a[4] = m.pooled.firstIndex, m.pooled.firstVertex, latest.Args[4]+latest.Args[1]
	} else {
		a[2], a[3] = m.pooled.firstVertex, latest.Args[3]+latest.Args[1]
	}
	r.merged.Data = m
	return true
}

// draw records a draw that does not join the one before, with the instances that it brings.
func (l *livePipeline) draw(mesh *Mesh, instances []byte, count int) {
	r := l.rec
	r.merges = nil
	r.catchUp()
	if l.rowsNow != 0 && l.batched() == mesh.mayReachRows() {
		r.fail(l.switchRows())
	}
	if l.clampsDepth {
		l.followDepths()
	}
	if r.err != nil {
		return
	}
	placed, err := l.bindMesh(mesh, count)
	if placed == nil {
		r.fail(err)
		l.showSkipped()
		return
	}
	draw, firstInstance := &r.draw, &r.draw.Args[3]
	if draw.Op == driver.DrawIndexed {
		firstInstance = &draw.Args[4]
	}
	var first int
	switch {
	case count > 0:
		first, err = l.addInstances(instances, count)
	case l.batched() && draw.Args[1] == 1 && *firstInstance == 0 && !r.fed.OwnInstances:
		first, err = l.addRow()
	default:
		first, err = -1, l.storeValues()
	}
	r.fail(err)
	if err != nil || l.dirty != 0 && !l.bindGroups() {
		return
	}
	if first >= 0 {
		*firstInstance = uint32(first)
		if r.fed.merges && placed.instances < 0 {
			r.merges, r.merged = l, *mesh
		}
	}
	*r.next() = *draw
	if r.Watcher != nil {
		l.show(r.fed, mesh.Args, mesh.Data.streams)
	}
}

// addInstances stores the instances that a draw brings, and binds them: all of their buffer if the
// shader cannot tell, and else from the first on. It returns the first instance for the draw.
func (l *livePipeline) addInstances(data []byte, count int) (first int, err error) {
	first, err = l.table.Add(count)
	if err != nil {
		return 0, err
	}
	l.table.Fill(first, data)
	r, chunk := l.rec, l.table.Chunk(0)
	bound := bufferRange{chunk.Handle, 0, uint32(chunk.Capacity)}
	if !r.fed.merges {
		bound, first = bufferRange{chunk.Handle, uint32(first * l.instanceStride), uint32(len(data))}, 0
	}
	r.bindVertices(len(r.fed.Streams), bound)
	return first, l.storeValues()
}

// bindMesh makes the recorder's draw the command for a mesh, and sets the pipeline
// and the buffers that it takes. It returns nil if there is nothing to draw.
func (l *livePipeline) bindMesh(mesh *Mesh, brought int) (_ *placedMesh, err error) {
	r, m := l.rec, mesh.Data
	if m == nil {
		return nil, errNoMesh
	}
	placed, known := r.meshes.find(m.id, r.epoch)
	if !known {
		if err := placed.place(r, m); err != nil {
			return nil, named("mesh", m.name, err)
		}
	}
	if visible, err := placed.measure(r, mesh, brought); !visible || err != nil {
		return nil, named("mesh", m.name, err)
	}
	if len(r.commands) >= bundle.MaxSegment {
		r.endSegment()
	}
	r.plain = r.plain || mesh.Args != nil
	if withInstances := brought > 0; r.pipeline != l || r.layout != m.layout || r.withInstances != withInstances {
		if l.mustSkip(m.layout, withInstances) {
			return nil, nil
		}
		r.fed, err = l.feedFor(m.layout, withInstances)
		if err != nil {
			return nil, named("mesh", m.name, err)
		}
		r.layout, r.withInstances = m.layout, withInstances
		l.bind(r.fed)
	}
	place := &placed.exact
	if mesh.Args == nil && m.lease != nil && r.fed.rebases && mesh.BaseVertex == 0 {
		place = &m.pooled
	}
	r.bindBuffers(place, m.layout.Index)
	return placed, nil
}

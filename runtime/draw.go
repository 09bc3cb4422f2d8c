package runtime

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// livePipeline is a pipeline in a frame.
type livePipeline struct {
	declared *Pipeline
	program  *program
	groups   []liveGroup
	values   []liveValue // its dynamic bindings, in order
	feeds    []*fed      // by 2 × the mesh layout's id, + 1 with instances from the draw

	// While its pass is being recorded.
	rec     *recorder
	arena   *arena
	dirty   uint32 // the groups that may differ from what is bound
	rebound bool   // a material changed since its last dispatch
}

type liveGroup struct {
	described          *desc.GroupLayout
	layout             *layout
	declared, material *material
	values             []liveValue
	command            driver.Command // its Handle is zero until it is resolved
}

type liveValue struct {
	binding     *desc.Binding
	group, slot uint8
	chunk       *chunk
}

// fed is a feed with its pipeline.
type fed struct {
	feed
	variant *variant
	// merges says that draws may take their instances by first instance, and so become one.
	merges bool
}

func newLivePipeline(declared *Pipeline, p *program, layouts []*desc.GroupLayout) *livePipeline {
	l := &livePipeline{declared: declared, program: p, groups: make([]liveGroup, len(layouts))}
	for i, described := range layouts {
		if described == nil {
			described = emptyLayout
		}
		g := &l.groups[i]
		*g = liveGroup{described: described, layout: p.layouts[i], declared: declared.groups[i], command: driver.Command{Op: driver.SetGroup, Slot: uint8(i)}}
		for j := range described.Bindings {
			if b := &described.Bindings[j]; b.Dynamic {
				l.values = append(l.values, liveValue{binding: b, group: uint8(i), slot: uint8(g.command.Count)})
				g.command.Count++
			}
		}
	}
	values := l.values
	for i := range l.groups {
		g := &l.groups[i]
		g.values, values = values[:g.command.Count], values[g.command.Count:]
	}
	return l
}

// begin gives the pipeline the state that it was declared with.
func (l *livePipeline) begin(r *recorder) {
	l.rec, l.arena, l.declared.live = r, r.pass.arena, l
	for i := range l.groups {
		g := &l.groups[i]
		g.material, g.command.Handle = g.declared, 0
	}
	for i := range l.values {
		l.values[i].chunk = nil
		if value, ok := l.declared.values[i]; ok {
			l.declared.setValue(i, value)
		}
	}
}

// recording returns the pipeline's state if its pass is being recorded.
func (p *Pipeline) recording() *livePipeline {
	if p != nil && p.live != nil {
		return p.live
	}
	p.misplaced()
	return nil
}

func (p *Pipeline) misplaced() {
	if p == nil {
		strayFailure.CompareAndSwap(nil, &errStraySet)
		return
	}
	p.pass.graph.dev.fail(fmt.Errorf("the pipeline %q was used outside the function of its pass %q, or was added after Compile", p.desc.Name, p.pass.decl.Name))
}

// SetValue sets a pipeline's nth dynamic binding, counted by group and then by binding, for its later draws in this frame.
func SetValue[T any](p *Pipeline, n int, value *T) { p.setValue(n, bytesOf(value)) }

func (p *Pipeline) setValue(n int, data []byte) {
	l := p.recording()
	if l == nil {
		return
	}
	r := l.rec
	if uint(n) >= uint(len(l.values)) || len(data) != l.values[n].binding.MinSize {
		r.fail(fmt.Errorf("the pipeline %q has no dynamic binding %d of %d bytes", p.desc.Name, n, len(data)))
		return
	}
	c, at, err := l.arena.reserve(r.dev, len(data), r.dev.uniformLimits.alignment)
	if err != nil {
		r.fail(err)
		return
	}
	c.store(at, data)
	v := &l.values[n]
	g := &l.groups[v.group]
	if v.chunk != c {
		v.chunk, g.command.Handle = c, 0
		r.stamp++
	}
	g.command.Args[v.slot] = uint32(at)
	l.dirty |= 1 << v.group
}

// bindGroups sets the groups of a pipeline that differ from what is bound.
func (r *recorder) bindGroups(l *livePipeline) bool {
	for ; l.dirty != 0; l.dirty &= l.dirty - 1 {
		i := bits.TrailingZeros32(l.dirty)
		g := &l.groups[i]
		if g.command.Handle == 0 {
			var err error
			if g.material == nil {
				err = fmt.Errorf("%v: %s of the pipeline %q is empty: fill it, or set a material before the draw", g.described.Bindings[0].At, g.described.Name, l.program.Name)
			} else {
				g.command.Handle, err = r.resolveGroup(g)
			}
			if err != nil {
				r.fail(err)
				return false
			}
		}
		r.set(&r.groups[i], &g.command)
	}
	return true
}

// set records a command that binds something, unless that is bound already.
func (r *recorder) set(current, command *driver.Command) {
	if current.Handle != command.Handle || current.Args != command.Args || current.Slot != command.Slot {
		*current = *command
		r.commands = append(r.commands, *command)
	}
}

// bindPipeline makes a pipeline the current one, in one of its variants.
func (r *recorder) bindPipeline(l *livePipeline, v *variant) {
	if r.pipeline != l {
		r.pipeline, l.dirty = l, 1<<len(l.groups)-1
	}
	if r.handle != v.handle {
		r.handle = v.handle
		r.commands = append(r.commands, driver.Command{Op: driver.SetPipeline, Handle: v.handle})
	}
}

// feedFor returns how a mesh layout feeds the pipeline.
func (l *livePipeline) feedFor(mesh *meshLayout, withInstances bool) (*fed, error) {
	index := 2*mesh.id + bit(withInstances)
	if index < len(l.feeds) && l.feeds[index] != nil {
		return l.feeds[index], nil
	}
	p, d := l.program, l.rec.dev
	f, err := feedOf(&p.Pipeline, mesh, withInstances)
	if err != nil {
		return nil, err
	}
	if limit := min(d.limit("maxVertexBuffers"), maxSlots); len(f.buffers) > limit {
		return nil, fmt.Errorf("the pipeline %q would read %d buffers of the mesh, over this device's maxVertexBuffers of %d", p.Name, len(f.buffers), limit)
	}
	d.mu.Lock()
	v := d.variant(p, f)
	d.mu.Unlock()
	if <-v.done; v.err != nil {
		return nil, v.err
	}
	l.feeds = append(l.feeds, make([]*fed, max(0, index+1-len(l.feeds)))...)
	l.feeds[index] = &fed{f, v, withInstances && !f.ownInstances && !p.Vertex.ReadsInstanceIndex}
	return l.feeds[index], nil
}

// checkMesh checks a mesh's buffers for this pass, and notes their sizes.
func (r *recorder) checkMesh(m *meshData) error {
	if m.err != nil {
		return m.err
	}
	m.commands, m.vertices, m.instances = m.commands[:0], -1, -1
	bind := func(s span, op driver.Op, stride int) (driver.Command, int32, error) {
		memory, err := r.useBuffer(s, false)
		if err == nil && s.offset%min(stride, 4) != 0 {
			err = fmt.Errorf("a mesh cannot start at byte %d of %q, which is no multiple of 4", s.offset, s.Name)
		}
		if err != nil {
			return driver.Command{}, 0, err
		}
		return driver.Command{Op: op, Handle: memory.handle, Args: args{uint32(s.offset), uint32(s.length())}}, int32(s.length() / stride), nil
	}
	for i, s := range m.streams {
		layout, least := &m.layout.streams[i], &m.vertices
		command, count, err := bind(s, driver.SetVertexBuffer, layout.Stride)
		if err != nil {
			return err
		}
		if m.commands = append(m.commands, command); layout.Instanced {
			least = &m.instances
		}
		if *least < 0 || count < *least {
			*least = count
		}
	}
	if m.count = m.vertices; m.layout.index != 0 {
		var err error
		if m.indexCommand, m.count, err = bind(m.indices, driver.SetIndexBuffer, int(m.layout.index)); err != nil {
			return err
		}
		m.indexCommand.Slot = uint8(m.layout.index)
	}
	m.checkedIn = r.scope
	return nil
}

// bindMesh sets the pipeline and the buffers for a mesh. A mesh with no vertices sets nothing.
func (r *recorder) bindMesh(l *livePipeline, m *meshData, withInstances bool) error {
	f, err := l.feedFor(m.layout, withInstances)
	if err != nil {
		return err
	}
	r.bindPipeline(l, f.variant)
	for slot, stream := range f.streams {
		command := &m.commands[stream]
		command.Slot = uint8(slot)
		r.set(&r.buffers[slot], command)
	}
	if m.layout.index != 0 {
		r.set(&r.indices, &m.indexCommand)
	}
	r.mesh, r.withInstances, r.fed = m, withInstances, f
	return nil
}

// Draw draws a mesh. Call it from the draw function of the pipeline's pass.
func (p *Pipeline) Draw(mesh Mesh) {
	if l := p.recording(); l != nil {
		l.rec.draw(l, &mesh, nil, 0)
	}
}

// DrawInstances draws a mesh once for each of instances, which are of the
// pipeline's generated instance type. With none, it draws the mesh's own, if it has any.
func DrawInstances[I any](p *Pipeline, mesh Mesh, instances []I) {
	p.drawInstances(&mesh, sliceBytes(instances), sizeOf[I]())
}

func (p *Pipeline) drawInstances(mesh *Mesh, data []byte, stride int) {
	l := p.recording()
	if l == nil {
		return
	}
	r := l.rec
	if a := l.arena; r.pipeline == l && l.dirty == 0 && r.mergeEnd == a.used && r.merge == *mesh && mesh.data != nil && a.used+len(data) <= len(a.top.data) {
		a.top.store(a.used, data)
		a.used += len(data)
		r.mergeEnd = a.used
		r.commands[len(r.commands)-1].Args[1] += uint32(len(data)) / uint32(stride)
		return
	}
	switch layout := instanceLayout(p.desc.Vertex); {
	case layout == nil || layout.Stride != stride:
		r.fail(fmt.Errorf("the pipeline %q takes no instances of %d bytes", p.desc.Name, stride))
	case len(data) > 0 && (mesh.instanced || mesh.args != nil):
		r.fail(errors.New("a draw that brings its instances cannot also be Instanced or Indirect"))
	case len(data) > 0 || mesh.Err() != nil || mesh.instanced || mesh.args != nil ||
		slices.ContainsFunc(mesh.data.layout.streams, func(s desc.VertexLayout) bool { return s.Instanced }):
		r.draw(l, mesh, data, stride)
	}
}

func (r *recorder) draw(l *livePipeline, mesh *Mesh, instances []byte, stride int) {
	m, withInstances := mesh.data, len(instances) > 0
	r.merge.data = nil
	switch {
	case r.err != nil:
		return
	case m == nil:
		r.fail(errNoMesh)
		return
	case m.checkedIn != r.scope && m != noBuffers:
		if r.err = r.checkMesh(m); r.err != nil {
			return
		}
	}
	command := driver.Command{Op: driver.Draw}
	if !r.measure(&command, mesh, len(instances)/max(stride, 1)) {
		return
	}
	if len(r.commands) >= maxRun {
		r.endRun()
	}
	if r.pipeline != l || r.mesh != m || r.withInstances != withInstances {
		if r.err = r.bindMesh(l, m, withInstances); r.err != nil {
			return
		}
	}
	if l.dirty != 0 && !r.bindGroups(l) {
		return
	}
	if withInstances {
		r.bindInstances(l, &command, mesh, instances, stride)
	}
	r.plain = r.plain || mesh.args != nil
	r.commands = append(r.commands, command)
}

// measure fills in a draw's command, and reports whether it draws anything.
func (r *recorder) measure(command *driver.Command, mesh *Mesh, brought int) bool {
	m := mesh.data
	indexed := m.layout.index != 0
	if mesh.args != nil {
		r.err = r.measureIndirect(command, mesh, indexed)
		return r.err == nil && m.count != 0 && m.vertices != 0 && m.instances != 0
	}
	count, instances := m.count, m.instances
	if mesh.ranged {
		count = mesh.count
	}
	switch {
	case brought > 0:
		instances = int32(brought)
	case mesh.instanced:
		instances = mesh.instances
	case instances < 0:
		instances = 1
	}
	if mesh.first|count|mesh.firstInstance|instances < 0 || m.count >= 0 && count > m.count-mesh.first || m.instances >= 0 && instances > m.instances-mesh.firstInstance {
		r.err = rangeError(mesh, count, instances)
		return false
	}
	command.Args = args{uint32(count), uint32(instances), uint32(mesh.first), uint32(mesh.firstInstance)}
	if indexed {
		command.Op, command.Args[3], command.Args[4] = driver.DrawIndexed, uint32(mesh.baseVertex), uint32(mesh.firstInstance)
	}
	return count > 0 && instances > 0 && m.vertices != 0
}

func rangeError(mesh *Mesh, count, instances int32) error {
	m, what := mesh.data, "vertices"
	if m.layout.index != 0 {
		what = "indices"
	}
	switch {
	case !mesh.ranged && count < 0:
		return errors.New("the mesh has no buffer of vertices: give their number with Range")
	case mesh.first|count|mesh.firstInstance|instances < 0:
		return errors.New("the mesh's range or number of instances is negative, or over 2³¹ - 1")
	case m.count >= 0 && count > m.count-mesh.first:
		return fmt.Errorf("the draw takes %d %s from number %d on, but the mesh has %d", count, what, mesh.first, m.count)
	}
	return fmt.Errorf("the draw takes %d instances from number %d on, but the mesh has %d", instances, mesh.firstInstance, m.instances)
}

func (r *recorder) measureIndirect(command *driver.Command, mesh *Mesh, indexed bool) error {
	if indexed != mesh.indexedArgs {
		return errors.New("a mesh with indices takes IndirectIndexed, and one without takes Indirect")
	}
	op, size := driver.DrawIndirect, sizeOf[DrawArgs]()
	if indexed {
		op, size = driver.DrawIndexedIndirect, sizeOf[DrawIndexedArgs]()
	}
	return r.indirect(command, op, span{mesh.args, int(mesh.argsOffset), size})
}

// indirect fills in a command that takes its arguments from a buffer.
func (r *recorder) indirect(command *driver.Command, op driver.Op, from span) error {
	m, err := r.useBuffer(from, false)
	if err != nil {
		return err
	}
	if from.offset%4 != 0 {
		return fmt.Errorf("indirect arguments cannot start at byte %d of %q, which is no multiple of 4", from.offset, from.Name)
	}
	*command = driver.Command{Op: op, Handle: m.handle, Args: args{uint32(from.offset)}}
	return nil
}

// bindInstances stores a draw's instances and points the draw at them: by its
// first instance if the shader cannot tell, and else by the buffer's offset.
func (r *recorder) bindInstances(l *livePipeline, draw *driver.Command, mesh *Mesh, data []byte, stride int) {
	c, at, err := l.arena.reserve(r.dev, len(data), stride)
	if err != nil {
		r.fail(err)
		return
	}
	c.store(at, data)
	slot := len(r.fed.streams)
	bind := driver.Command{Op: driver.SetVertexBuffer, Slot: uint8(slot), Handle: c.handle, Args: args{uint32(at), uint32(len(data))}}
	if r.fed.merges {
		bind.Args = args{0, uint32(c.capacity)}
		draw.Args[3+bit(draw.Op == driver.DrawIndexed)] = uint32(at / stride)
		if mesh.data.instances < 0 {
			r.merge, r.mergeEnd = *mesh, at+len(data)
		}
	}
	r.set(&r.buffers[slot], &bind)
}

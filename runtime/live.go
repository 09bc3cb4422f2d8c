package runtime

import (
	"bytes"
	"fmt"
	"math/bits"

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
	group int
	size  int
	// Where its latest value is.
	chunk  *chunk
	offset uint32
}

// fed is a feed with its pipeline.
type fed struct {
	feed
	variant *variant
	// merges says that draws may take their instances by first instance, and so become one.
	merges bool
	// rebases says that the shader cannot tell where in its buffer a mesh starts.
	rebases bool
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
				l.values = append(l.values, liveValue{group: i, size: b.MinSize})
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
	if p == nil || p.live == nil {
		p.misplaced()
		return nil
	}
	return p.live
}

func (p *Pipeline) misplaced() {
	if p == nil || p.pass == nil {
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
	r, a := l.rec, l.arena
	if uint(n) >= uint(len(l.values)) || len(data) != l.values[n].size {
		r.fail(fmt.Errorf("the pipeline %q has no dynamic binding %d of %d bytes", p.desc.Name, n, len(data)))
		return
	}
	v := &l.values[n]
	if r.merges == l && bytes.Equal(v.chunk.data[v.offset:][:v.size], data) {
		return // so that this draw can join the one before
	}
	// This is arena.reserve without its call and its division: WebGPU's alignments are powers of two.
	mask := r.dev.uniformLimits.alignment - 1
	at := (a.used + mask) &^ mask
	if at+len(data) > a.capacity {
		if err := a.grow(r.dev, len(data)); err != nil {
			r.fail(err)
			return
		}
		at = 0
	}
	a.used = at + len(data)
	a.top.store(at, data)
	if v.chunk != a.top {
		v.chunk, l.groups[v.group].command.Handle = a.top, 0
		r.stamp++
	}
	v.offset = uint32(at)
	l.dirty |= 1 << (v.group & 31)
}

// bindGroups sets the groups of a pipeline that may differ from what is bound.
func (r *recorder) bindGroups(l *livePipeline) bool {
	for ; l.dirty != 0; l.dirty &= l.dirty - 1 {
		i := bits.TrailingZeros32(l.dirty)
		g := &l.groups[i]
		if g.command.Handle == 0 && !r.resolve(l, g) {
			return false
		}
		if len(g.values) == 0 && r.groups[i] == g.command.Handle {
			continue
		}
		r.groups[i] = g.command.Handle
		command := r.next()
		*command = g.command
		for j := range g.values {
			command.Args[j] = g.values[j].offset
		}
	}
	return true
}

func (r *recorder) resolve(l *livePipeline, g *liveGroup) bool {
	var err error
	switch {
	case g.material == nil:
		err = fmt.Errorf("%v: %s of the pipeline %q is empty: fill it, or set a material before the draw", g.described.Bindings[0].At, g.described.Name, l.program.Name)
	case len(g.values) > driver.MaxOffsets:
		err = fmt.Errorf("%s has %d dynamic bindings, over the limit of %d", g.described.Name, len(g.values), driver.MaxOffsets)
	default:
		g.command.Handle, err = r.resolveGroup(g)
	}
	r.fail(err)
	return err == nil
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
	l.feeds[index] = &fed{
		feed: f, variant: v,
		merges:  withInstances && !f.ownInstances && !p.Vertex.ReadsInstanceIndex,
		rebases: p.Vertex != nil && !p.Vertex.ReadsVertexIndex,
	}
	return l.feeds[index], nil
}

package record

import (
	"cmp"
	"errors"
	"math/bits"
	"unsafe"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/arena"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
)

// livePipeline is a declared pipeline as one frame has it, with what its pass's function has set so far.
type livePipeline struct {
	rec     *Recorder
	arena   *arena.Arena
	dirty   uint32 // a bit for each group that may differ from what is bound
	rebound bool   // a material changed since its last dispatch
	drawn   bool   // in this frame

	table          *arena.Table // takes the instances or the dynamic values of its draws; it may be nil
	rowForms       desc.Forms   // the forms that batch its draws, or none if it cannot be batched
	rowsNow        desc.Forms   // rowForms, or none while it prints and its shader cannot do both
	loneValue      uintptr      // the size of its value, if it can be batched and has just one
	instanceStride int          // of the instances that its draws can bring, or -1

	declared *Pipeline
	*form    // the current one
	groups   []liveGroup
	values   []liveValue // its dynamic bindings, in order

	planned *plan.Program
	held    *passHoldings
	known   []*form    // the forms that it has had, with the plain one first
	offered desc.Forms // the forms that would change its shaders

	clampsDepth bool       // it writes frag_depth, and the driver would not clamp that to the viewport
	depths      depthRange // the range to clamp to, which its group 0 binds

	printing *desc.Module // see pipeline.Printing
	printout Printout     // of this rendering

	onDemand bool              // it is a variant that was not planned, and is built only as draws need it
	wanted   uint64            // the latest rendering that used it, by which unused variants are dropped
	making   []*pipeline.Build // its builds in the background; nil once all are done
}

type liveGroup struct {
	described          *desc.GroupLayout
	layout             *pipeline.Layout
	declared, material *Material
	values             []liveValue
	command            driver.Command // its Handle is zero until it is resolved
}

// fed is how meshes of one layout feed a pipeline, with the driver's pipeline for them.
type fed struct {
	pipeline.Feed
	build  *pipeline.Build
	handle driver.Handle
	// merges says that a draw can find its row of the table by its first instance, so that neighbouring draws can become one.
	merges bool
	// rebases says that the shader does not read vertex_index, so a mesh can be drawn from the middle of a shared buffer.
	rebases bool
}

func newLivePipeline(r *Recorder, pass *Live, declared *Pipeline, planned *plan.Program) (*livePipeline, []*pipeline.Build, error) {
	l := &livePipeline{rec: r, arena: pass.held.values, declared: declared, planned: planned, held: pass.held}
	l.onDemand, l.wanted = len(pass.pipelines) >= len(pass.Declaration.pipelines), r.renderings
	l.groups = make([]liveGroup, max(1, len(planned.Groups))) // a form may add group 0
	for i := range l.groups {
		g := &l.groups[i]
		*g = liveGroup{described: pipeline.EmptyLayout, declared: noResources, command: driver.Command{Op: driver.SetGroup, Slot: uint8(i)}}
		if i < len(planned.Groups) {
			g.described, g.declared = cmp.Or(planned.Groups[i], g.described), declared.firstMaterial(i, planned)
		}
		for _, b := range g.described.Bindings {
			if b.Dynamic {
				l.values = append(l.values, liveValue{group: i, data: make([]byte, b.MinSize, desc.RowStride(b.MinSize))})
				g.command.Count++
			}
		}
	}
	values := l.values
	for i := range l.groups {
		g := &l.groups[i]
		g.values, values = values[:g.command.Count], values[g.command.Count:]
	}
	l.joinTable(pass)
	plain, making, err := l.formOf(l.rowForms)
	if err != nil {
		return nil, nil, err
	}
	l.take(plain)
	l.offered, l.printing = pipeline.Offered(&planned.Pipeline), pipeline.Printing(&planned.Pipeline)
	l.clampsDepth = planned.Fragment != nil && planned.Fragment.WritesDepth && r.dev.Info.Quirks.Has(desc.WantsNativeEdits)
	foreseen, err := l.foresee()
	return l, append(making, foreseen...), err
}

var noResources = NewMaterial(nil)

// begin gives the pipeline the state that it was declared with.
func (l *livePipeline) begin() {
	l.drawn, l.depths = false, allDepths
	if !l.declared.isVariant() {
		l.declared.live = l
	}
	l.groups = l.groups[:cap(l.groups)]
	for i := range l.groups {
		l.groups[i].material = l.groups[i].declared
	}
	l.take(l.known[0])
	l.rowsNow = l.rowForms
	l.beginPrints()
	for i := range l.values {
		v := &l.values[i]
		v.Chunk, v.set, v.stored = nil, false, false
		if value, ok := l.declared.values[i]; ok {
			l.declared.SetValue(i, unsafe.Pointer(unsafe.SliceData(value)), uintptr(len(value)))
		}
	}
}

// bindGroups sets those of the pipeline's groups that may differ from what is bound.
func (l *livePipeline) bindGroups() bool {
	r := l.rec
	for ; l.dirty != 0; l.dirty &= l.dirty - 1 {
		i := bits.TrailingZeros32(l.dirty)
		g := &l.groups[i]
		if g.command.Handle == 0 {
			if err := (resolver{l}).resolve(g); err != nil {
				if errors.Is(err, errPadded) {
					err = l.switchTo(l.forms | desc.ExactLengths)
				}
				r.fail(err)
				return err == nil && l.bindGroups()
			}
		}
		offsets := 0
		for j := range g.values {
			g.command.Args[j] = uint32(g.values[j].Offset)
			offsets |= g.values[j].Offset
		}
		if offsets == 0 && r.groups[i] == g.command.Handle {
			continue
		}
		r.groups[i] = g.command.Handle
		if offsets != 0 {
			r.groups[i] = 0
		}
		*r.next() = g.command
	}
	return true
}

// bind makes the pipeline the current one, in one of its builds.
func (l *livePipeline) bind(f *fed) {
	r := l.rec
	if r.pipeline != l {
		r.pipeline, l.dirty, l.drawn = l, 1<<len(l.groups)-1, true
	}
	if r.handle != f.handle {
		r.handle = f.handle
		r.commands = append(r.commands, driver.Command{Op: driver.SetPipeline, Handle: f.handle})
	}
}

func feedIndex(mesh *pipeline.MeshLayout, withInstances bool) int {
	if withInstances {
		return 2*mesh.ID + 1
	}
	return 2 * mesh.ID
}

// feedFor returns how a mesh layout feeds the pipeline. It waits for the build that takes.
func (l *livePipeline) feedFor(mesh *pipeline.MeshLayout, withInstances bool) (*fed, error) {
	index := feedIndex(mesh, withInstances)
	if index < len(l.feeds) && l.feeds[index] != nil {
		return l.feeds[index], nil
	}
	p, d := l.program, l.rec.dev
	f, build, err := d.Pipelines.FeedFor(p, mesh, withInstances)
	if err != nil {
		return nil, err
	}
	if err := build.Wait(d.Alive); err != nil {
		return nil, cmp.Or(d.Err(), err)
	}
	l.rec.needs.add(f.Needs())
	l.feeds = append(l.feeds, make([]*fed, max(0, index+1-len(l.feeds)))...)
	l.feeds[index] = &fed{
		Feed: f, build: build, handle: build.Handle(),
		merges:  (l.batched() || withInstances && !f.OwnInstances && !p.Vertex.ReadsInstanceIndex) && d.Off&Merging == 0,
		rebases: p.Vertex != nil && !p.Vertex.ReadsVertexIndex,
	}
	return l.feeds[index], nil
}

// takeOver gives a pipeline the materials and values that were set on its base, or on another variant of that.
func (l *livePipeline) takeOver(from *livePipeline) {
	for i := range l.planned.Groups {
		if g, m := &l.groups[i], cmp.Or(from.groups[i].material, l.groups[i].declared); g.material != m {
			g.material, g.command.Handle, l.rebound = m, 0, true
			l.dirty |= 1 << i
		}
	}
	for i := range l.values {
		if v := &from.values[i]; v.set {
			l.setValue(&l.values[i], v.data)
		}
	}
}

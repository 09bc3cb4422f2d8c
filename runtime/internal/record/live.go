package record

import (
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/arena"
	"github.com/wgslgen/wgslgen/runtime/internal/bundle"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Live is a pass in a frame.
type Live struct {
	Declared *Pass
	Declaration

	unrevised        *plan.Pass      // with its shaders as they were generated, before any reload
	held             *passHoldings   // nil until Join
	pipelines        []*livePipeline // those that were planned, and then the variants that its function has asked for
	replay           replay
	plain            bool // no segment of it can be a bundle
	blendsByConstant bool

	members      map[*Pipeline]*livePipeline // finds each of pipelines by its declaration
	constraining []plan.Pipeline             // the variants that restrict what later ones may do, and that those are checked against
}

// NewLive returns a pass with a declaration from its Snapshot, and with the stages that stand for its shaders now.
func (d *Device) NewLive(p *Pass, declared *Declaration) (*Live, error) {
	live := &Live{Declared: p, Declaration: *declared, unrevised: &declared.Pass, members: map[*Pipeline]*livePipeline{}}
	var err error
	live.Pipelines, err = d.Pipelines.Revised(declared.Pipelines)
	return live, err
}

// GivenName returns the name that the pass was declared with. Its Name also tells it from others of that name.
func (p *Live) GivenName() string { return p.unrevised.Name }

// Unrevised returns the pass with its generated shaders, and the variants that its function has asked for.
func (p *Live) Unrevised() (_ *plan.Pass, variants []plan.Pipeline) {
	for _, l := range p.pipelines {
		if l.onDemand {
			variants = append(variants, l.declared.planned())
		}
	}
	return p.unrevised, variants
}

// Joined reports whether the pass has been given its pipelines.
func (p *Live) Joined() bool { return p.held != nil }

// Holdings is what a recorder must release in the end. It points to no user's
// function, so a frame's cleanup can hold it without keeping that frame alive.
type Holdings struct {
	dev             *Device
	recording       *store.Recording
	values, staging *arena.Arena
	spare           *store.Memory // see spareBuffer
	mover           indexMover
	folder          folder
	indexCopies     drawBuffers
	argumentCopies  drawBuffers
	multi           multiDrawer
	passes          map[*passHoldings]struct{}
}

type passHoldings struct {
	// values is the frame's arena for a pass with no function. Any other has its
	// own, so that a change in its draws does not move the offsets of other passes.
	values   *arena.Arena
	tables   map[string]*arena.Table // by the kind of their rows, and the strides of their columns
	segments *bundle.Segments
	programs []*pipeline.Program
}

// Drop undoes Join. Call it between frames.
func (h *Holdings) Drop(p *Live) {
	if p.Joined() {
		h.drop(p.held)
	}
}

func (h *Holdings) drop(p *passHoldings) {
	delete(h.passes, p)
	p.segments.Release()
	for _, t := range p.tables {
		t.Release()
	}
	for _, program := range p.programs {
		h.dev.Pipelines.Drop(program)
	}
	if p.values != h.values {
		p.values.Release()
	}
}

// Release gives up everything, once the recorder will not be used again.
func (h *Holdings) Release() {
	for p := range h.passes {
		h.drop(p)
	}
	h.values.Release()
	h.staging.Release()
	h.multi.arguments.Release()
	h.spare.Retire()
	h.folder.buffer.Retire()
	h.mover.row.Retire()
	h.indexCopies.release()
	h.argumentCopies.release()
	h.recording.Shrink()
}

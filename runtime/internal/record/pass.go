package record

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/caller"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Owner is a graph, as its passes see it.
type Owner struct {
	ID store.ID
	// Rendering is set while a frame of the graph is being rendered. Its frames share their passes' functions, so they take turns.
	Rendering atomic.Bool
	stray     atomic.Pointer[error] // a call on one of its passes or pipelines that came at the wrong time
}

// Misplaced reports a call that belongs in the function of one of the owner's
// passes. The owner may be nil. The mistake fails the frame whose function made
// the call or, if it was made in none, the owner's next.
func (o *Owner) Misplaced(err error) {
	err = caller.Blame(err)
	if (o == nil || !o.Rendering.Load()) && caller.Recordings() > 0 {
		panic(misplacedCall{err}) // Recorder.call recovers this, and nothing else here leads to that recorder
	}
	if o != nil {
		o.stray.CompareAndSwap(nil, &err)
	}
}

type misplacedCall struct{ err error }

// TakeStray returns the error of a call that came at the wrong time, once.
func (o *Owner) TakeStray() error {
	if o.stray.Load() == nil {
		return nil
	}
	return *o.stray.Swap(nil)
}

// Pass is a pass as it was declared.
type Pass struct {
	Declaration
	Off     *atomic.Bool // set while it is switched off; the passes of one Switch share it
	AddedBy caller.Trail

	owner      *Owner      // nil if it is of no graph
	recorder   *Recorder   // while its function runs
	uncompiled atomic.Bool // its function was set since the last Compile
	joined     atomic.Bool // some frame has planned it
}

// Declaration is what a frame copies of a pass.
type Declaration struct {
	plan.Pass
	Objects  []*store.Object // all that it names
	Function func()          // that draws, dispatches or uploads
	StandIns []*Pass         // which run while it is switched off

	pipelines []*Pipeline
	from, to  store.Span // of a copy
	faults    []error
}

// NewPass returns a pass of an owner, or of none.
func NewPass(owner *Owner, name string, kind plan.Kind) *Pass {
	p := &Pass{owner: owner, Off: new(atomic.Bool)}
	p.Name, p.Kind = name, kind
	return p
}

// Snapshot returns the pass as it is declared now, for a frame.
func (p *Pass) Snapshot() *Declaration {
	p.uncompiled.Store(false)
	return new(p.Declaration)
}

// SetFunction sets the function that draws or dispatches. method names the public call, for messages.
func (p *Pass) SetFunction(method string, run func()) {
	if p.uncompiled.Swap(run != nil) && run != nil {
		p.Refuse(fmt.Errorf("%s was called twice, and the first function would never run: call it once, with a function that does both", method))
	}
	p.Function, p.Custom = run, run != nil
}

// Names notes that the pass names a resource, and returns its view.
func (d *Declaration) Names(b Binding) plan.View {
	if b.Object != nil {
		d.Objects = append(d.Objects, b.Object)
	}
	d.Refuse(b.Misfit)
	return b.View
}

// Copies makes the pass a copy between two resources.
func (p *Pass) Copies(to, from Binding) { p.copies(plan.CopyPass, to, from) }

// Zeroes gives a pass of the kind plan.Zero its buffer.
func (p *Pass) Zeroes(buffer Binding) { p.To, p.to = p.Names(buffer), buffer.Span }

// PassThrough gives the pass a copy that stands in for it. A view needs none to keep its own contents.
func (p *Pass) PassThrough(to, from Binding) {
	if to.Object == nil || !to.same(&from) {
		standIn := NewPass(p.owner, p.Name, plan.Copy)
		standIn.copies(plan.ThroughPass, to, from)
		p.StandIns = append(p.StandIns, standIn)
	}
}

func (p *Pass) copies(as func(name string, to, from plan.View) plan.Pass, to, from Binding) {
	p.Pass = as(p.Name, p.Names(to), p.Names(from))
	p.from, p.to = from.Span, to.Span
	if p.Kind == plan.Render {
		drawn := p.Pipelines[0]
		from.View = drawn.Bound[0][0].View
		p.pipelines = []*Pipeline{{pass: p, desc: *drawn.Pipeline, groups: []*Material{NewMaterial(drawn.Groups[0], from)}}}
	}
}

// Refuse gives the pass a mistake for Compile to report, unless err is nil.
func (d *Declaration) Refuse(err error) {
	if err != nil && !slices.ContainsFunc(d.faults, func(other error) bool { return other.Error() == err.Error() }) {
		d.faults = append(d.faults, err)
	}
}

// Check makes the checks of a pass that the planner cannot, apart from those of its objects.
func (d *Declaration) Check() []error {
	faults := slices.Clone(d.faults)
	for _, p := range d.pipelines {
		if len(p.groups) > pipeline.MaxSlots {
			faults = append(faults, fmt.Errorf("the pipeline %q has %d groups, over the limit of %d", p.desc.Name, len(p.groups), pipeline.MaxSlots))
		}
		if err := p.checkBound(); err != nil && !d.Custom {
			faults = append(faults, err)
		}
	}
	return faults
}

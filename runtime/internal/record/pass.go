package record

import (
	"fmt"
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

// misplaced reports a call that belongs in the function of one of the owner's
// passes. The owner may be nil. The mistake fails the frame whose function made
// the call or, if it was made in none, the owner's next.
func (o *Owner) misplaced(err error) {
	err = caller.Blame(err)
	if (o == nil || !o.Rendering.Load()) && caller.InPass() {
		panic(misplacedCall{err}) // only the stack leads to that frame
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
	Off *atomic.Bool // its own, or that of a switch

	owner    *Owner    // nil if it is of no graph
	recorder *Recorder // while its function runs
}

// Declaration is what a frame copies of a pass.
type Declaration struct {
	plan.Pass
	Objects  []*store.Object // all that it names
	Function func()          // that draws, dispatches or uploads

	pipelines []*Pipeline
	from, to  store.Span // of a copy
	err       error
}

// NewPass returns a pass of an owner, or of none.
func NewPass(owner *Owner, name string, kind plan.Kind) *Pass {
	p := &Pass{owner: owner, Off: new(atomic.Bool)}
	p.Name, p.Kind = name, kind
	return p
}

// OrNone returns the pass or, for nil, one of no graph.
func (p *Pass) OrNone() *Pass {
	if p == nil {
		return NewPass(nil, "", plan.Render)
	}
	return p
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
func (d *Declaration) Copies(to, from Binding) {
	d.from, d.to = from.Span, to.Span
	d.From, d.To = d.Names(from), d.Names(to)
}

// Refuse gives the pass a mistake for Compile to report, unless err is nil.
func (d *Declaration) Refuse(err error) {
	if d.err == nil {
		d.err = err
	}
}

// Check makes the checks of a pass that the planner cannot, apart from those of its objects.
func (d *Declaration) Check() error {
	if d.err != nil {
		return d.err
	}
	for _, p := range d.pipelines {
		if len(p.groups) > pipeline.MaxSlots {
			return fmt.Errorf("the pipeline %q has %d groups, over the limit of %d", p.desc.Name, len(p.groups), pipeline.MaxSlots)
		}
		if !d.Custom {
			if err := p.checkBound(); err != nil {
				return err
			}
		}
	}
	return nil
}

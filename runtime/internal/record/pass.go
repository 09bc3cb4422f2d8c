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
	// Build numbers the build of a section that is going on, or is zero. Trespass is set if that build changes a pass outside the section.
	Build    uint64
	Trespass error
	// Changes counts the changes to its passes, apart from what its sections declare.
	Changes atomic.Uint64
	stray   atomic.Pointer[error] // a call on one of its passes or pipelines that came at the wrong time
}

// NoteChange counts a change to the owner, which may be nil.
func (o *Owner) NoteChange() {
	if o != nil && o.Build == 0 {
		o.Changes.Add(1)
	}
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

	owner      *Owner      // nil if it is of no graph
	recorder   *Recorder   // while its function runs
	build      uint64      // of its owner, when it was made
	uncompiled atomic.Bool // it has a function that no frame has taken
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
	if owner != nil {
		p.build = owner.Build
	}
	owner.NoteChange()
	return p
}

// Changed returns the pass, for a change to its declaration. A section cannot change
// a pass from outside it, as the next build would not replace that change.
func (p *Pass) Changed() *Pass {
	if o := p.owner; o != nil && o.Build != 0 && o.Build != p.build {
		o.Trespass = fmt.Errorf("pass %q: a function given to Sized changes this pass, which it did not add: add the pass inside that function", p.Name)
	}
	p.owner.NoteChange()
	return p
}

// Rename gives the pass another name.
func (p *Pass) Rename(name string) {
	p.Name = name
	p.owner.NoteChange()
}

// SetFunction sets the function that draws or dispatches. method names the public call, for messages.
func (p *Pass) SetFunction(method string, run func()) {
	if p.Changed().uncompiled.Swap(run != nil) && run != nil {
		p.Refuse(fmt.Errorf("%s was called twice, and the first function would never run: call it once, with a function that does both", method))
	}
	p.Function, p.Custom = run, run != nil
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
func (p *Pass) Copies(to, from Binding) { p.copies(plan.CopyPass, to, from) }

// PassThrough gives the pass a copy that stands in for it. A view needs none to keep its own contents.
func (p *Pass) PassThrough(to, from Binding) {
	if to.Object == nil || !to.same(&from) {
		standIn := NewPass(p.Changed().owner, p.Name, plan.Copy)
		standIn.copies(plan.ThroughPass, to, from)
		p.StandIns = append(p.StandIns, standIn)
	}
}

// Removable reports whether the pass can be taken out of its graph now. If not, a frame says why.
func (p *Pass) Removable() bool {
	if o := p.Changed().owner; o != nil && o.Build == 0 && p.build != 0 {
		o.misplaced(fmt.Errorf("the pass %q cannot be removed, as the function given to Sized would add it again: switch it off", p.Name))
	}
	return p.owner != nil && p.owner.Build == p.build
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

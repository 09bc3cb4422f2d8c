package frame

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Graph is a frame's passes, in the order they were added.
type Graph struct {
	Dev    *Device
	Screen *store.Object

	owner    record.Owner
	items    []item
	changes  atomic.Uint64 // counts the changes to the items, apart from what sections declare
	contents *contents

	sections  sections
	runner    runner
	questions questions
}

// item is a pass or a section.
type item struct {
	pass     *Pass
	declared *record.Declaration // in a frame's own copy: the pass as it was compiled
	section  *section
}

// NewGraph returns an empty graph.
func NewGraph(dev *Device) *Graph {
	g := &Graph{Dev: dev, contents: &contents{graph: store.NewID()}}
	g.owner.ID, g.sections.turn, g.runner.turn = g.contents.graph, make(chan struct{}, 1), make(chan struct{}, 1)
	g.Screen = store.Declare(dev.Store, plan.Resource{Name: "screen", Life: plan.Screen, Format: dev.Info.ScreenFormat, Dimension: desc.D2})
	g.AddTarget(g.Screen, Sizing{})
	return g
}

// Pass is a pass with its place in a graph.
type Pass struct {
	*record.Pass
	Graph  *Graph     // nil if it is of none
	within *expansion // nil unless a section added it
}

// AddPass adds an empty pass.
func (g *Graph) AddPass(name string, kind plan.Kind) *Pass {
	p := &Pass{Pass: record.NewPass(&g.owner, name, kind), Graph: g, within: g.sections.open}
	if p.within != nil {
		p.within.passes = append(p.within.passes, p)
	} else {
		g.addItem(item{pass: p})
	}
	return p
}

func (g *Graph) addItem(i item) {
	g.items = append(g.items, i)
	g.changes.Add(1)
}

// OrNone returns the pass or, for nil, one of no graph.
func (p *Pass) OrNone() *Pass {
	if p == nil {
		return &Pass{Pass: record.NewPass(nil, "", plan.Render)}
	}
	return p
}

// Changed returns the pass, for a change to its declaration. A Sized function may
// change only its own passes, since its next call could not undo a change to another.
func (p *Pass) Changed() *record.Pass {
	if p.Graph == nil {
		return p.Pass
	}
	switch open := p.Graph.sections.open; open {
	case nil:
		p.Graph.changes.Add(1)
	case p.within:
	default:
		open.refuse(fmt.Errorf("pass %q: a function given to Sized changes this pass, which it did not add: add the pass inside that function", p.Name))
	}
	return p.Pass
}

// Rename gives the pass another name.
func (p *Pass) Rename(name string) {
	p.Name = name
	if p.Graph != nil && p.Graph.sections.open == nil {
		p.Graph.changes.Add(1)
	}
}

// Remove takes the pass out of its graph, for the frames that are compiled from now on.
func (p *Pass) Remove() {
	p.Changed()
	switch g := p.Graph; {
	case g == nil:
	case g.sections.open != nil:
		g.sections.open.passes = slices.DeleteFunc(g.sections.open.passes, func(other *Pass) bool { return other == p })
	case p.within != nil:
		g.owner.Misplaced(fmt.Errorf("the pass %q cannot be removed, as the function given to Sized would add it again: switch it off", p.Name))
	default:
		g.items = slices.DeleteFunc(g.items, func(i item) bool { return i.pass == p })
	}
}

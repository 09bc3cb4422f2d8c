// Package frame compiles a graph and renders it: it plans the passes for a size,
// gives the plan's stores their memory, and has a recorder record the steps.
package frame

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/readback"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Device is a GPU with all that the runtime keeps for it.
type Device struct {
	*record.Device
	Store  *store.Device
	Reader *readback.Reader

	kernels kernels
}

// NewDevice returns a device on which some optimisations are off.
func NewDevice(d *store.Device, off record.Optimisations) *Device {
	shared := record.NewDevice(d, off)
	return &Device{Device: shared, Store: d, Reader: readback.NewReader(d, shared.Pipelines)}
}

// Graph is a frame's passes, in the order they were added.
type Graph struct {
	record.Owner
	Dev    *Device
	Screen *store.Object

	items []item
	open  *section // that is being built, and takes the new passes

	running  chan struct{}  // holds a token while Run renders
	building chan struct{}  // holds a token while size or a section changes
	size     plan.Size      // of the latest frame
	rendered bool           // size is a real one
	builds   atomic.Uint64  // counts the times that a section was built
	resizes  *atomic.Uint64 // see store.Sizing

	ran   atomic.Bool            // Run has been called
	rerun atomic.Pointer[runner] // for the next Run, unless one has taken it

	questions questions
	histories *histories // apart from the graph, since what frames hold leads to it
}

// item is a pass or a section.
type item struct {
	pass    *record.Pass
	section *section
}

// section is the part of a graph that a call of Sized builds.
type section struct {
	build   func(plan.Size)
	size    plan.Size // that it was last built for, or zero
	resizes uint64    // of the graph, before that build
	passes  []*record.Pass
	// rehearsal holds the writes of a build for a made-up size, until there is a real one.
	rehearsal store.Rehearsal
	// targets holds what it declared at each size that some frame may be at. A second build for one
	// of those gets the same targets, so that frames of two sizes keep what is in them, and their plans.
	targets  map[plan.Size][]*store.Object
	declared int // by the current build
}

// NewGraph returns an empty graph.
func NewGraph(dev *Device) *Graph {
	g := &Graph{Dev: dev, size: plan.Nominal, running: make(chan struct{}, 1), building: make(chan struct{}, 1), histories: newHistories(), resizes: new(atomic.Uint64)}
	g.ID = store.NewID()
	g.Screen = store.Declare(dev.Store, g.ID, plan.Resource{Name: "screen", Life: plan.Screen, Format: dev.Info.ScreenFormat, Dimension: desc.D2})
	return g
}

// AddPass adds an empty pass.
func (g *Graph) AddPass(name string, kind plan.Kind) *record.Pass {
	p := record.NewPass(&g.Owner, name, kind)
	if g.open != nil {
		g.open.passes = append(g.open.passes, p)
	} else {
		g.items = append(g.items, item{pass: p})
	}
	return p
}

// RemovePass takes a pass out of the graph, for the frames that are compiled from now on.
func (g *Graph) RemovePass(p *record.Pass) {
	switch {
	case !p.Removable():
	case g.open != nil:
		g.open.passes = slices.DeleteFunc(g.open.passes, func(other *record.Pass) bool { return other == p })
	default:
		g.items = slices.DeleteFunc(g.items, func(i item) bool { return i.pass == p })
		g.histories.spare(p.Objects)
	}
}

// AddTarget returns the object for a target or a scratch array that is being declared: that one, or its like from an earlier build of the open section.
func (g *Graph) AddTarget(o *store.Object) *store.Object {
	o.Resizes = g.resizes
	s := g.open
	if s == nil {
		return o
	}
	earlier, n := s.targets[g.size], s.declared
	s.declared++
	if n < len(earlier) && declaredAlike(earlier[n], o) {
		return earlier[n]
	}
	s.targets[g.size] = append(earlier[:n], o)
	return o
}

func declaredAlike(a, b *store.Object) bool {
	return a.Broken == nil && b.Broken == nil && a.Leader == b.Leader && a.LeaderStride == b.LeaderStride && a.Stride == b.Stride &&
		reflect.DeepEqual(a.Resource, b.Resource)
}

// Sized adds a section, which build fills for each size.
func (g *Graph) Sized(build func(plan.Size)) {
	if g.open != nil {
		build(g.size)
		return
	}
	g.NoteChange()
	g.items = append(g.items, item{section: &section{build: build, targets: map[plan.Size][]*store.Object{}}})
}

// longestBuild is how long to wait for a function given to Sized. One that
// compiles or renders its own graph would otherwise wait for itself for ever.
const longestBuild = 5 * time.Second

// lock takes the token of building.
func (g *Graph) lock(ctx context.Context) error {
	select {
	case g.building <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(longestBuild):
		return fmt.Errorf("a function given to Sized has not returned in %v: it cannot compile or render its own graph", longestBuild)
	}
}

func (g *Graph) unlock() { <-g.building }

// passesOf returns an item's passes for the graph's size. It is called with the graph locked.
func (g *Graph) passesOf(i item) ([]*record.Pass, error) {
	if i.section == nil {
		return []*record.Pass{i.pass}, nil
	}
	owesWrites := g.rendered && i.section.rehearsal.HoldsWrites()
	if i.section.size == g.size && i.section.resizes == g.resizes.Load() && !owesWrites {
		return i.section.passes, nil
	}
	err := g.buildSection(i.section)
	return i.section.passes, err
}

func (g *Graph) buildSection(s *section) (err error) {
	maps.DeleteFunc(s.targets, func(_ plan.Size, targets []*store.Object) bool {
		return !slices.ContainsFunc(targets, (*store.Object).Held)
	})
	g.open, g.Build, g.Trespass = s, g.builds.Add(1), nil
	s.size, s.resizes, s.passes, s.declared = plan.Size{}, g.resizes.Load(), nil, 0
	defer func() {
		g.open, g.Build = nil, 0
		if cause := recover(); cause != nil {
			err = record.PanicError("a function given to Sized", cause)
		}
	}()
	if build := func() { s.build(g.size) }; g.rendered {
		s.rehearsal.Perform(build)
	} else {
		s.rehearsal.Rehearse(g.Dev.Store, build)
	}
	if g.Trespass == nil {
		s.size = g.size
	}
	return g.Trespass
}

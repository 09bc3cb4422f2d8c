package runtime

import (
	"bytes"
	"errors"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Graph is a frame's passes, in the order they were added, and its targets.
type Graph struct {
	dev    *Device
	screen *object
	items  []item
	// open is the section that is being built, which takes the new passes.
	open *section

	mu     sync.Mutex    // guards size and the building of sections
	size   plan.Size     // of the latest frame
	builds atomic.Uint64 // counts the times that a section was built
}

// item is a pass or a section.
type item struct {
	pass    *Pass
	section *section
}

// section is the part of a graph that a call of Sized builds.
type section struct {
	build  func(Size)
	size   plan.Size // that it was last built for, or zero
	passes []*Pass
}

// Size is a size in pixels.
type Size struct{ Width, Height int }

// Scale returns the size of a target with the option Scale(factor).
func (s Size) Scale(factor float64) Size { return Size(plan.Size(s).Scale(factor)) }

// Mips returns the number of levels in a full mip chain.
func (s Size) Mips() int { return plan.Size(s).Mips() }

// NewGraph returns an empty graph.
func NewGraph(dev *Device) *Graph {
	dev = dev.orNone()
	g := &Graph{dev: dev, size: plan.Nominal}
	g.screen = &object{
		Resource: plan.Resource{Name: "screen", Life: plan.Screen, Format: dev.info.ScreenFormat, Dimension: desc.D2},
		dev:      dev, graph: g,
	}
	return g
}

// orNone returns the graph, or for a nil or zero one a graph that does not compile.
func (g *Graph) orNone() *Graph {
	if g != nil && g.dev != nil {
		return g
	}
	return NewGraph(noDevice(errors.New("the graph is not set: make it with NewGraph")))
}

// Screen returns the image that a frame is rendered to. Passes can draw to it
// but not read it. It shows the values that they write as they are, unless SRGB is called.
func (g *Graph) Screen() Texture2D[Float] {
	screen := g.orNone().screen
	return Texture2D[Float]{screen, plan.View{Resource: &screen.Resource}}
}

// SRGB makes the screen take linear colours and encode them as sRGB. Call it before Compile.
func (g *Graph) SRGB() {
	g = g.orNone()
	g.screen.Format = g.dev.info.ScreenFormat + "-srgb"
}

// Sized adds passes that depend on the screen's size: by their number, an
// override, or the length of a scratch array. build is called at Compile and
// again after each resize, and what it adds replaces what it added before.
func (g *Graph) Sized(build func(Size)) {
	g = g.orNone()
	if g.open != nil {
		build(Size(g.size))
		return
	}
	g.items = append(g.items, item{section: &section{build: build}})
}

func (g *Graph) add(p *Pass) {
	if g.open != nil {
		g.open.passes = append(g.open.passes, p)
	} else {
		g.items = append(g.items, item{pass: p})
	}
}

// lock locks mu, unless the caller is a function given to Sized and so would wait for itself.
func (g *Graph) lock() error {
	if g.mu.TryLock() {
		return nil
	}
	if bytes.Contains(debug.Stack(), []byte("(*Graph).buildSection(")) {
		return errors.New("a function given to Sized cannot compile or render its graph")
	}
	g.mu.Lock()
	return nil
}

// passesOf returns an item's passes for the graph's size. It is called with mu held.
func (g *Graph) passesOf(i item) ([]*Pass, error) {
	if i.section == nil {
		return []*Pass{i.pass}, nil
	}
	if i.section.size == g.size {
		return i.section.passes, nil
	}
	err := g.buildSection(i.section)
	return i.section.passes, err
}

func (g *Graph) buildSection(s *section) (err error) {
	g.builds.Add(1)
	g.open, s.size, s.passes = s, plan.Size{}, nil
	defer func() {
		g.open = nil
		if cause := recover(); cause != nil {
			err = panicError("a function given to Sized", cause)
		}
	}()
	s.build(Size(g.size))
	s.size = g.size
	return nil
}

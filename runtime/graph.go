package runtime

import (
	"fmt"
	"runtime/debug"
	"sync"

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

	mu   sync.Mutex // guards size and the building of sections
	size plan.Size  // of the latest frame
}

// item is a pass or a section.
type item struct {
	pass    *Pass
	section *section
}

// section is the part of a graph that a call of Sized builds.
type section struct {
	build  func(Size)
	size   plan.Size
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
	g := &Graph{dev: dev, size: plan.Nominal}
	g.screen = &object{
		Resource: plan.Resource{Name: "screen", Life: plan.Screen, Format: dev.info.ScreenFormat, Dimension: desc.D2},
		dev:      dev, graph: g,
	}
	return g
}

// Screen returns the image that a frame is rendered to. Passes can draw to it
// but not read it. It shows the values that they write as they are, unless SRGB is called.
func (g *Graph) Screen() Texture2D[Float] {
	return Texture2D[Float]{g.screen, plan.View{Resource: &g.screen.Resource}}
}

// SRGB makes the screen take linear colours and encode them as sRGB. Call it before Compile.
func (g *Graph) SRGB() { g.screen.Format = g.dev.info.ScreenFormat + "-srgb" }

// Sized adds passes that depend on the screen's size: by their number, an
// override, or the length of a scratch array. build is called at Compile and
// again after each resize, and what it adds replaces what it added before.
func (g *Graph) Sized(build func(Size)) {
	if g.open != nil {
		build(Size(g.open.size))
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

// buildSection makes a section's passes those for a size. It is called with mu held.
func (g *Graph) buildSection(s *section, size plan.Size) (err error) {
	if s.size == size {
		return nil
	}
	g.open, s.size, s.passes = s, size, nil
	defer func() {
		g.open = nil
		if cause := recover(); cause != nil {
			s.size, err = plan.Size{}, panicError("a function given to Sized", cause)
		}
	}()
	s.build(Size(size))
	return nil
}

func panicError(what string, cause any) error {
	if err, ok := cause.(error); ok {
		return fmt.Errorf("%s panicked: %w\n%s", what, err, debug.Stack())
	}
	return fmt.Errorf("%s panicked: %v\n%s", what, cause, debug.Stack())
}

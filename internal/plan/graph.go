// Package plan turns a graph of passes into the steps of a frame. It is pure:
// values in, a plan or errors out. The runtime calls it with a device's
// capabilities, and the generator, for frame files, with none.
//
// Make runs these stages, a file each: check every pass and gather its accesses
// (pass.go, attachment.go, copy.go, pipeline.go, binding.go), check their order
// (order.go) and their depth tests (depth.go), drop what reaches nothing
// (drop.go), derive the steps (schedule.go, screen.go), let targets share textures (share.go),
// and let neighbouring steps share a pass (merge.go).
//
// It also holds the rules that the runtime and the generator have in common:
// views (view.go, rect.go), mip levels (mips.go), scissors and viewports (command.go), copies to the screen
// (show.go) and which stages fit each other (fit.go).
package plan

import (
	"cmp"
	"math/bits"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Graph is all that a plan depends on.
type Graph struct {
	Passes []*Pass
	Screen Size
	// Resized holds the sizes that targets have been given in place of their declared ones.
	Resized map[*Resource]Size
	// Bytes is the same for transient buffers.
	Bytes map[*Resource]int
	// Device is what the device can do. If it is nil, nothing that some device
	// could do is refused, and Plan.Needs says what to ask for.
	Device *desc.Capabilities
	// Partial says that some passes or sizes are not known yet. Then each pass is checked only by itself, and the plan has no steps.
	Partial bool
	// Unshared gives each target a texture of its own.
	Unshared bool
	// Unmerged gives each pass a WebGPU pass of its own.
	Unmerged bool
	// Refused holds the resources whose faults the caller of Check reports.
	Refused map[*Resource]bool
}

func (g *Graph) bytesOf(buffer *Resource) int { return cmp.Or(g.Bytes[buffer], buffer.Bytes) }

// Size is a size in pixels.
type Size struct{ Width, Height int }

// Nominal is the screen size for checks that are made before the real one is
// known. No fixed size equals it by chance.
var Nominal = Size{1283, 727}

// Scale returns the size times a factor, rounded down, and at least 1 × 1.
func (s Size) Scale(factor float64) Size {
	side := func(n int) int { return int(max(1, min(float64(n)*factor, 1<<30))) }
	return Size{side(s.Width), side(s.Height)}
}

// Mip returns the size of a mip level.
func (s Size) Mip(level int) Size { return Size{max(1, s.Width>>level), max(1, s.Height>>level)} }

// Mips returns the number of levels in a full mip chain.
func (s Size) Mips() int { return bits.Len(uint(max(s.Width, s.Height))) }

// Life says who owns a resource and how long its contents last.
type Life uint8

// The lives.
const (
	Transient Life = iota // the graph's: cleared, shared and discarded as needed
	Kept                  // the graph's, with a texture of its own that outlasts the frame
	Imported              // the user's
	Screen                // the image that the frame is rendered to
)

// AllMips as a number of levels asks for the full chain.
const AllMips = -1

// Resource is a texture or a buffer. Its address is its identity.
type Resource struct {
	Name string
	// BoundAs is set for a buffer that the user has not named. It takes the name of the first binding that the buffer is given to.
	BoundAs *atomic.Pointer[string]
	Life    Life

	Buffer bool
	Bytes  int // of a transient buffer

	Format    desc.Format
	Dimension desc.Dimension // of a view of all of it
	Size      Size           // zero to follow Like, or else the screen
	Like      View           // the texture and mip level whose size it follows
	Scale     float64        // of what it follows; zero means 1
	Layers    int            // or the depth of a 3D texture; zero means 1, or 6 for a cube
	Mips      int            // zero means 1; unless its size is fixed, it has only those that fit
	// Clear is the colour, or the depth and the stencil value, that it is cleared to.
	Clear *[4]float64
	// Preserve starts each frame with the contents that the last one left.
	// It needs the life Kept or Imported.
	Preserve bool
	// Forbidden holds the usages that a texture from other code lacks.
	Forbidden driver.TextureUsage
}

// Label returns what messages call a resource that may be a buffer.
func (r *Resource) Label() string {
	if r.BoundAs != nil && r.BoundAs.Load() != nil {
		return *r.BoundAs.Load()
	}
	return r.Name
}

// NoteBinding says that the resource is given to a binding. Any goroutine may call it.
func (r *Resource) NoteBinding(b *desc.Binding) {
	if r.BoundAs != nil && r.BoundAs.Load() == nil {
		r.BoundAs.CompareAndSwap(nil, &b.Name)
	}
}

// SizeOn returns a texture's size when the screen has the given one, and some targets have been resized.
func (r *Resource) SizeOn(screen Size, resized map[*Resource]Size) Size {
	switch size, isResized := resized[r]; {
	case isResized:
		return size
	case r.isFixed():
		return r.Size
	case r.Like.isSet():
		return r.Like.Resource.SizeOn(screen, resized).Mip(max(r.Like.Mip, 0)).Scale(cmp.Or(r.Scale, 1))
	}
	return screen.Scale(cmp.Or(r.Scale, 1))
}

func (r *Resource) isFixed() bool { return r.Size != (Size{}) || r.Life == Imported }

// mipsAt returns the number of mip levels in a texture's full chain, at a size.
func (r *Resource) mipsAt(size Size) int {
	if r.Dimension == desc.D3 {
		size.Width = max(size.Width, r.LayersAt(0))
	}
	return size.Mips()
}

// FixedOn returns the texture as it is on a screen, with a size that follows nothing.
func (r *Resource) FixedOn(screen Size) Resource {
	fixed := *r
	fixed.Size, fixed.Like, fixed.Scale = r.SizeOn(screen, nil), View{}, 0
	if !r.isFixed() {
		fixed.Mips = min(r.Mips, r.mipsAt(fixed.Size))
	}
	return fixed
}

// LayersAt returns the number of layers, or of 3D slices, that a mip level of a texture has.
func (r *Resource) LayersAt(mip int) int {
	unstated := 1
	if r.Dimension == desc.Cube || r.Dimension == desc.CubeArray {
		unstated = 6
	}
	return LayersAt(driver.Texture{Dimension: r.Dimension, Layers: cmp.Or(r.Layers, unstated)}, mip)
}

// Filter is how the sampler in a binding filters.
type Filter uint8

// The filters.
const (
	Auto Filter = iota // linear, unless the binding forbids it
	Linear
	Nearest
)

// Bound is what a binding holds: a view, or else a sampler.
type Bound struct {
	View
	Filter Filter
}

// Pipeline is a pipeline in a pass.
type Pipeline struct {
	*desc.Pipeline // with the State that the user's options gave it
	// Bound holds, by group number, an entry for each binding of the group's
	// layout. A nil group is left to the draw function to set.
	Bound [][]Bound
}

// Kind is the kind of a pass or a step.
type Kind uint8

// The kinds.
const (
	Render Kind = iota
	Compute
	Copy   // from From to To
	Upload // from the CPU to To
	Mips   // each further mip level of To, from the one before
	Zero   // To gets zeros; only a derived step does that to a texture
	Probe  // does nothing, and marks where a tool reads its Uses
)

func (k Kind) String() string {
	return [...]string{Render: "render", Compute: "compute", Copy: "copy", Upload: "upload", Mips: "mips", Zero: "clear", Probe: "probe"}[k]
}

// Pass is a unit of work, as the user declared it.
type Pass struct {
	Name string
	Kind Kind
	Off  bool // it is switched off, for now
	Keep bool // it is never dropped
	// StandsIn says that it runs in place of the pass before, or of the one that that stands in for. See ThroughPass.
	StandsIn bool

	Colors      []View // by location; a gap is unset
	Depth       View
	Multisample bool
	Encoded     bool    // what it writes to the screen is sRGB-encoded already
	Clears      []Clear // attachments that it clears, whatever came before

	Pipelines []Pipeline
	// Custom says that a function makes the pass's draws or dispatches.
	// Otherwise each pipeline runs once, a render one on the full-screen triangle.
	Custom bool
	Uses   []View // what the function may read besides

	From, To View
}

// Clear asks for an attachment to be cleared.
type Clear struct {
	View
	Value [4]float64
	Color bool // the value was given as a colour
	Only  Aspect
}

// Aspect is the part of a depth target that a clear is for.
type Aspect uint8

// The aspects.
const (
	BothAspects Aspect = iota
	DepthAspect
	StencilAspect
)

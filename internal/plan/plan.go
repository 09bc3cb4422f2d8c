package plan

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Plan is a frame, ready to be run.
type Plan struct {
	Screen  Size
	Resized map[*Resource]Size
	Partial bool // see Graph
	Steps   []Step
	Stores  []Store
	Dropped []Dropped
	// Pipelines holds the pipelines of each of the graph's passes, dropped or not.
	Pipelines [][]Program
	// Needs lists the features that the graph takes, and the limits that it takes above WebGPU's defaults.
	Needs desc.Capabilities
}

// SizeOf returns the size of a texture.
func (p *Plan) SizeOf(r *Resource) Size { return r.SizeOn(p.Screen, p.Resized) }

// Program is a pipeline with all that is derived from its pass.
type Program struct {
	// Pipeline has every default of its State filled in, and Groups that suit the bound formats.
	desc.Pipeline
	driver.Attachments
	// Reversed says that the far plane of its depth target is at 0, not 1.
	Reversed bool
	// Idle lists the buffers and textures of its layouts that nothing in the pass looks at.
	// They are no reads and no writes, and may be unset, so the device's layouts must leave them out.
	Idle []desc.Slot
}

// Step is a pass to run, or a clear or a copy that the planner added.
type Step struct {
	Name string
	Kind Kind
	Pass int // its index in the graph, or Derived
	// Encoded says that it draws to the sRGB image of a surface through a view that does not encode.
	Encoded bool
	// MergedAs, unless it is empty, says that it can go on in the WebGPU pass of the step before, and is the label for that pass.
	MergedAs string
	Uses     []Use
}

// Derived is the Pass of a step that the planner added. A derived render step clears its first use, and draws its second on that if it has one.
const Derived = -1

// Role is what a step does with a resource.
type Role uint8

// The roles.
const (
	Read    Role = iota // through a binding, or as a mesh or arguments
	Storage             // written through a binding
	Color
	Resolve
	DepthStencil
	From
	To
)

// Use is one thing that a step reads or writes.
type Use struct {
	View       // with no zero count
	Store  int // the index in Plan.Stores
	Role   Role
	Writes bool

	// Attachments.
	Location        int
	Ops, StencilOps driver.Ops // Ops is for the colour or the depth
	Clear           [4]float64
}

// Store is a texture or a buffer that a frame works on.
type Store struct {
	driver.Texture // zero for a buffer
	// Resource is the buffer, or the one target that has this texture to itself.
	// It is nil for a transient texture, which the frame makes and targets share.
	Resource *Resource
	Plane    Plane
	// History says that the resource has two textures, and Swap that they change places after each frame.
	History, Swap bool
	// UnfinishedBy names the pass that would be the last to write a buffer, if that is dropped since no pass reads the result.
	UnfinishedBy *string
	// Init clears a texture that outlasts the frame. It is run once, when the texture is new.
	Init []Step
	// FarPlane is what a persistent depth texture of the device starts with, if it has no clear value of its own.
	FarPlane *[4]float64
	Holds    []string // the names of what lives in it, in order

	bufferBytes int
}

// Bytes returns about how much memory the graph spends on the store.
func (s *Store) Bytes() int {
	if r := s.Resource; r != nil && (r.Buffer || r.Life > Kept) {
		return s.bufferBytes
	}
	info, total := format.Of(s.Format), 0
	for mip := range s.Mips {
		size, layers := Size{s.Width, s.Height}.Mip(mip), LayersAt(s.Texture, mip)
		columns, rows := info.Blocks(size.Width, size.Height)
		total += columns * rows * layers * s.Samples * info.Bytes
	}
	return total
}

// Dropped is a pass that does not run.
type Dropped struct {
	Name, Why string
	Pass      int
}

// planner holds the state of one call of Make.
type planner struct {
	*Graph
	plan   Plan
	errors Errors
	failed int // calls of fail, repeats included
	passes []*pass
	images map[imageKey]*image
	order  []*image // by first use

	reported map[Error]bool
	reversed map[*Resource]bool // see checkDepth
	// doubtful holds what a faulty pass may have been meant to write. No fault is drawn from its order of use.
	doubtful map[*Resource]bool
	colored  map[*Resource]bool // made by isColored
}

// Make checks a graph and plans its frame. Its error is of type Errors, and has every fault that does not follow from another.
// The graph is checked with all its passes switched on. Then switching some off is a fault only if
// that would lose a target's contents, by leaving plain and multisampled passes next to each other.
func Make(g *Graph) (*Plan, error) {
	p := checkAll(g)
	if p.errors == nil && g.Partial {
		return &p.plan, nil
	}
	if p.errors == nil {
		p.checkResult()
		p.checkSwitches()
	}
	if p.errors != nil {
		return nil, p.errors
	}
	p.drop()
	p.schedule()
	p.share()
	if !g.Unmerged {
		p.merge()
	}
	return &p.plan, nil
}

// Check returns the faults of a graph that its caller has already refused, apart from those that follow from Refused.
func Check(g *Graph) error { return checkAll(g).err() }

func checkAll(g *Graph) *planner {
	p := &planner{Graph: g, images: map[imageKey]*image{}, doubtful: map[*Resource]bool{}}
	p.plan.Screen, p.plan.Resized, p.plan.Partial = g.Screen, g.Resized, g.Partial
	for i, declared := range g.Passes {
		p.passes = append(p.passes, p.checkPass(i, declared))
	}
	if !g.Partial {
		p.checkOrder()
	}
	p.checkDepth()
	slices.SortStableFunc(p.errors, func(a, b *Error) int { return a.Pass - b.Pass })
	return p
}

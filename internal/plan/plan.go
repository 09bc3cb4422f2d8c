package plan

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Plan is a frame, ready to be run.
type Plan struct {
	Screen  Size
	Steps   []Step
	Stores  []Store
	Dropped []Dropped
	// Pipelines holds the pipelines of each of the graph's passes, dropped or not.
	Pipelines [][]Program
	// Needs lists the features that the graph takes, and the limits that it takes above WebGPU's defaults.
	Needs desc.Capabilities
}

// Program is a pipeline with all that is derived from its pass.
type Program struct {
	// Pipeline has every default of its State filled in, and Groups that suit the bound formats.
	desc.Pipeline
	driver.Attachments
	// Reversed says that the far plane of its depth target is at 0, not 1.
	Reversed bool
	// Idle lists the buffers and textures of its layouts that nothing in the pass looks at.
	// They are no reads and no writes, and may be unset, so a stand-in must be bound there.
	Idle []desc.Slot
}

// Step is a pass to run, or a clear or a copy that the planner added.
type Step struct {
	Name string
	Kind Kind
	Pass int // its index in the graph, or Derived
	Uses []Use
}

// Derived is the Pass of a step that the planner added.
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
	// History says that the resource has two textures, and Swap that they change places after this frame.
	History, Swap bool
	// Init clears a texture that outlasts the frame. It is run once, when the texture is new.
	Init  []Step
	Holds []string // the names of what lives in it, in order
}

// Bytes returns about how much memory the graph spends on the store.
func (s *Store) Bytes() int {
	if r := s.Resource; r != nil && (r.Buffer || r.Life > Kept) {
		return r.Bytes
	}
	info, total := format.Of(s.Format), 0
	for mip := range s.Mips {
		size, layers := Size{s.Width, s.Height}.Mip(mip), s.Layers
		if s.Dimension == desc.D3 {
			layers = max(1, layers>>mip)
		}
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

// Error is a mistake in a graph.
type Error struct {
	Pass     int // its index in the graph, or Derived if no one pass is at fault
	PassName string
	Resource *Resource     // the one concerned, if any
	At       desc.Position // the WGSL concerned, if any
	Message  string
}

func (e *Error) Error() string {
	text := e.Message
	if e.Pass != Derived {
		text = fmt.Sprintf("pass %q: %s", e.PassName, text)
	}
	if e.At.File != "" {
		text = e.At.String() + ": " + text
	}
	return text
}

// Errors is all the mistakes in a graph, in the order of its passes.
type Errors []*Error

func (list Errors) Error() string {
	var lines []string
	said := map[string]bool{} // the passes of a loop share their name and their mistakes
	for _, e := range list {
		if line := e.Error(); !said[line] {
			lines, said[line] = append(lines, line), true
		}
	}
	return strings.Join(lines, "\n")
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
	reversed map[*Resource]bool // see findReversedDepth
	colored  map[*Resource]bool // made by isColored
}

// Make checks a graph and plans its frame. Its error is of type Errors.
// Whether a graph is refused does not depend on which passes are switched off.
func Make(g *Graph) (*Plan, error) {
	p := checkEach(g)
	if p.errors == nil {
		p.checkOrder()
	}
	if p.errors != nil {
		return nil, p.errors
	}
	p.drop()
	p.schedule()
	p.share()
	slices.Sort(p.plan.Needs.Features)
	return &p.plan, nil
}

// CheckEach checks each pass on its own, for a graph that lacks some of its passes.
func CheckEach(g *Graph) error { return checkEach(g).err() }

func checkEach(g *Graph) *planner {
	p := &planner{Graph: g, images: map[imageKey]*image{}}
	p.plan.Screen = g.Screen
	for i, declared := range g.Passes {
		p.passes = append(p.passes, p.checkPass(i, declared))
	}
	return p
}

func (p *planner) err() error {
	if p.errors == nil {
		return nil
	}
	return p.errors
}

// site is where a check looks, for its messages.
type site struct {
	*planner
	pass     int
	resource *Resource
	at       desc.Position
}

func (s site) on(r *Resource) site {
	s.resource = r
	return s
}

func (s site) near(at desc.Position) site {
	s.at = at
	return s
}

func (s site) fail(message string, args ...any) {
	e := &Error{Pass: s.pass, Resource: s.resource, At: s.at, Message: fmt.Sprintf(message, args...)}
	if s.pass != Derived {
		e.PassName = s.Passes[s.pass].Name
	}
	s.failed++
	if s.reported == nil {
		s.reported = map[Error]bool{}
	}
	if !s.reported[*e] {
		s.reported[*e] = true
		s.errors = append(s.errors, e)
	}
}

// has reports whether the device has, or could have, a feature.
func (p *planner) has(f desc.Feature) bool {
	return f != format.Never && (p.Device == nil || p.Device.Has(f))
}

// need records that a feature is taken, or fails with "<what> is not possible"
// or "<what> needs ...". Advice may follow what, after a colon.
func (s site) need(f desc.Feature, what string, args ...any) {
	if s.has(f) {
		if !s.plan.Needs.Has(f) {
			s.plan.Needs.Features = append(s.plan.Needs.Features, f)
		}
		return
	}
	verdict := fmt.Sprintf("needs the feature %q, which this device lacks", f)
	if f == format.Never {
		verdict = "is not possible in WebGPU"
	}
	what, advice, advised := strings.Cut(what, ": ")
	if advised {
		verdict += ": " + advice
	}
	s.fail("%s %s", fmt.Sprintf(what, args...), verdict)
}

// limit records that a limit must reach value, or fails. It reports whether the value fits.
func (s site) limit(name desc.Limit, value int, what string, args ...any) bool {
	if s.Device != nil && int64(value) > s.Device.Limits.Get(name) {
		s.fail(what+" is %d, over this device's %s of %d", append(args, value, name, s.Device.Limits.Get(name))...)
		return false
	}
	if needs := &s.plan.Needs; int64(value) > needs.Limits.Get(name) {
		if needs.Limits == nil {
			needs.Limits = desc.Limits{}
		}
		needs.Limits[name] = int64(value)
	}
	return true
}

// checkers holds planners for check, which frames call and so must not allocate.
var checkers = sync.Pool{New: func() any { return &planner{Graph: &Graph{}} }}

// check runs one of the planner's checks outside a plan.
func check(device *desc.Capabilities, run func(site)) error {
	p := checkers.Get().(*planner)
	defer checkers.Put(p)
	*p = planner{Graph: p.Graph}
	p.Device = device
	run(site{planner: p, pass: Derived})
	return p.err()
}

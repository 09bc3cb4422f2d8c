package desc

import "slices"

// Frame is a frame file with all of its wiring written out. Its parts name one another by strings:
// no two of its targets, buffers and values have one name.
type Frame struct {
	SRGB       bool
	Parameters []Parameter
	Targets    []FrameTarget // each after the one whose size it follows
	Buffers    []FrameBuffer // likewise
	Steps      []FrameStep
}

// Screen is the name of the image that a frame is rendered to.
const Screen = "screen"

// Parameter is a number that a program may give a frame.
type Parameter struct {
	Name    string
	Default float64
	Whole   bool
}

// FrameTarget is a texture of a frame.
type FrameTarget struct {
	Name string
	// Input says that the program supplies it. The other fields then describe a texture to check the frame with.
	Input         bool
	Format        Format
	Dimension     Dimension
	Width, Height int     // zero to follow SizeOf, or else the screen
	SizeOf        string  // another target
	Scale         float64 // of what it follows; zero means 1
	Layers        int     // zero means 1, or 6 for a cube
	Mips          int     // zero means 1, and -1 the full chain
	// Clear is a colour, or a depth and a stencil value.
	Clear            *[4]float64
	Keep, Persistent bool
	// Pinned says that arithmetic took its size as a constant, so that it cannot be resized.
	Pinned bool
}

// FrameBuffer is an input, or a scratch buffer with a Length or that of another.
type FrameBuffer struct {
	Name     string
	Input    bool
	Holds    Elements // zero for an input that nothing binds
	Length   *Expr
	LengthOf string
}

// Elements is the sizes of a buffer's parts: a head, and then any number of elements.
type Elements struct{ Head, Stride int }

// FrameStep is a pass, or a repeat of other steps.
type FrameStep struct {
	Pass *FramePass

	Count   *Expr
	Index   string // the variable that counts the rounds
	Reverse bool
	Steps   []FrameStep

	// Measures names the textures whose sizes it depends on, which may include the Screen.
	Measures []string
}

// PassKind is the kind of a FramePass.
type PassKind string

// The kinds of pass.
const (
	RenderPass  PassKind = "render"
	ComputePass PassKind = "compute"
	CopyPass    PassKind = "copy" // from From to To
	MipsPass    PassKind = "mips" // each further mip level of To
)

// FramePass is a pass of a frame. The indices of the repeats around it are added to its name.
type FramePass struct {
	Name string
	Kind PassKind
	Keep bool
	// Function says that the program makes the draws or dispatches. Otherwise each pipeline runs once.
	Function bool

	Colors               []*View // by location; a gap is nil
	Depth                *View
	Multisample, Encoded bool
	Clears               []*FrameClear
	// These are set before the draws, unless they are empty.
	Viewport, Scissor, BlendConstant, StencilReference []*Expr

	Pipelines []*FramePipeline
	Uses      []*View

	From, To *View
	Through  []FrameCopy // which run while the pass is switched off
}

// FrameClear clears the attachment at a location, or else the depth attachment.
type FrameClear struct {
	Location int // -1 for depth
	Value    [4]float64
}

// FrameCopy gives one view the contents of another.
type FrameCopy struct{ From, To *View }

// FramePipeline is a pipeline in a pass.
type FramePipeline struct {
	Pipeline *Pipeline
	State    *State // in place of the pipeline's own, unless it is nil
	Features []Switch
	// Bindings leaves out default samplers, dynamic bindings, and the groups that the draws set.
	Bindings  []FrameBinding
	Overrides []FrameOverride
	// Values holds one for each dynamic binding, by group and then by number, unless the draws give them.
	Values []FrameValue
	Work   *FrameWork
}

// Find returns the layout that one of the pipeline's Bindings is in, and its index there.
func (p *FramePipeline) Find(b FrameBinding) (layout *GroupLayout, index int) {
	layout = p.Pipeline.Groups[b.Group]
	return layout, slices.IndexFunc(layout.Bindings, func(entry Binding) bool { return entry.Number == b.Binding })
}

// FrameBinding gives a binding a view or a sampler.
type FrameBinding struct {
	Group, Binding int
	View           *View
	// As is how it takes a buffer that was made for another type, and is otherwise zero. With no Stride it takes only a Head.
	As      Elements
	Sampler *Sampler
}

// Sampler is a sampler's settings. What is empty or zero has its default.
type Sampler struct {
	Filter, Magnify, Mip string
	Wrap, WrapV, WrapW   string
	MinLOD, MaxLOD       float32
	Anisotropy           int
	Compare              Compare // empty unless it is a comparison sampler
}

// FrameOverride gives an override the value of an input, or of arithmetic.
type FrameOverride struct {
	Name   string
	Scalar Scalar // of the input, in which a Bool is one byte
	Input  string
	Value  *Expr
}

// FrameValue is the value of a dynamic binding: an input, or Size bytes that are zero but for some numbers.
type FrameValue struct {
	Input   string
	Size    int
	Numbers []FrameNumber
}

// FrameNumber is one number of a FrameValue.
type FrameNumber struct {
	Offset int
	Scalar Scalar
	Value  *Expr
}

// FrameWork is how much a dispatch does. One of its fields is set.
type FrameWork struct {
	Elements, Workgroups []*Expr
	Over, Indirect       *View
}

// View is a target, a buffer or the Screen, or a part of a texture.
type View struct {
	Of    string
	Parts []ViewPart // each narrows what those before it give
}

// ViewPart is a word that narrows a view, as a frame file spells it: "mip", "layers", "previous" and so on.
type ViewPart struct {
	Word string
	Args []*Expr
}

// Expr is arithmetic. It is an operator of Go, "min" or "max" with two Args, a Measure of
// a texture, a Variable, which is a parameter or the index of a repeat, or else Value.
type Expr struct {
	Op       string
	Args     []*Expr
	Measure  string // "width", "height" or "mips"
	Of       string
	Variable string
	Value    float64
	Float    bool // it is not a whole number
}

// Constant reports whether the expression is its Value.
func (e *Expr) Constant() bool { return e.Op == "" && e.Measure == "" && e.Variable == "" }

// Measures returns the names of the textures whose sizes the expression, which may be nil, depends on.
func (e *Expr) Measures() (names []string) {
	if e == nil {
		return nil
	}
	if e.Measure != "" {
		return []string{e.Of}
	}
	for _, arg := range e.Args {
		names = append(names, arg.Measures()...)
	}
	return names
}

// Passes returns the passes of some steps in order, each once however often it repeats.
func Passes(steps []FrameStep) (passes []*FramePass) {
	for _, s := range steps {
		if s.Pass != nil {
			passes = append(passes, s.Pass)
		}
		passes = append(passes, Passes(s.Steps)...)
	}
	return passes
}

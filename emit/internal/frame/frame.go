// Package frame reads frame files. A file is parsed (toml.go) and then resolved
// against a model.Package into a Frame, which holds all of its wiring. The
// planner checks that Frame (plan.go), and package golang writes it as Go.
package frame

import (
	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Suffix ends the name of a frame file.
const Suffix = ".frame.toml"

// The limits on a frame file.
const (
	maxFileSize = 256 << 10
	maxNesting  = 16   // of TOML's tables and arrays
	maxExprSize = 256  // in bytes
	maxRepeat   = 1024 // rounds of one repeat
	maxList     = 256  // pipelines in a pass, or resources that it uses
	maxFaults   = 100
	// These two count with every repeat written out.
	maxPasses = 10_000  // a pass counts once for each of its pipelines
	maxLayers = 1 << 20 // in all the views of all passes
)

// A Frame is a frame file with every name resolved.
type Frame struct {
	Path string // slash-separated, from the shader folder
	Doc  string
	// Name, Inputs and New name its struct, that of its inputs, and its constructor.
	Name, Inputs, New string

	SRGB       bool
	Parameters []*Variable
	Resources  []*Resource // those that the file declares, then the inputs that it implies
	Steps      []*Step

	start  diag.Location
	locate func(desc.Position) diag.Location
}

// Kind is the kind of a Resource.
type Kind string

// The kinds.
const (
	Texture Kind = "texture"
	Buffer  Kind = "buffer"
	Sampler Kind = "sampler"
	Plain   Kind = "value" // of a dynamic binding or an override; always an input
)

// A Resource is something that passes name: the frame's own, or an input.
type Resource struct {
	Name  string
	Doc   string
	Kind  Kind
	Input bool
	Field string // in the frame's struct, or in that of its inputs
	// Type is its type in Go. That of a buffer which nothing binds has no Name, and that of a value only a Head.
	Type model.Resource

	Texture  plan.Resource
	Length   *Expr     // of a scratch buffer
	Settings []Setting // of a sampler
	// Leader is the target whose size it follows, or the buffer whose length.
	Leader *View
	// Pinned says that arithmetic took the target's declared size as a constant.
	Pinned bool

	at        diag.Location
	filter    plan.Filter
	resizable bool // Go code may change its declared size
	used      bool
	first     string // the pipeline that implied it
}

// A Setting is a field of a sampler: a constant of the runtime, or else a number.
type Setting struct {
	Field, Constant string
	Number          float64
}

// A View is a resource, or a part of a texture.
type View struct {
	*Resource
	Calls []Call
	// Result is the type that the calls give.
	Result model.Resource

	at diag.Location
}

// A Call narrows a view, through a method of a texture or the function StencilOf.
type Call struct {
	Method string
	Args   []*Expr

	apply func(v plan.View, args []int) plan.View
}

// A Step is a pass, or a repeat of other steps.
type Step struct {
	Pass *Pass

	Count   *Expr
	Index   *Variable
	Reverse bool
	Steps   []*Step

	// Sized says that it depends on the screen's size.
	Sized bool
}

// Through is a copy that takes the place of a pass while that is switched off.
type Through struct{ From, To *View }

// A Pass is a render pass, a compute pass or a copy.
type Pass struct {
	Name    string
	Doc     string
	Kind    plan.Kind
	Indices []*Variable // of the repeats around it; they are added to its name
	// Field holds it in the frame's struct, or its switch if it is Switched.
	Field    string
	Switched bool
	Keep     bool

	Targets     *model.Targets // nil with no colour output
	Colors      []*View        // one for each of Targets.Fields
	Depth       *View
	Multisample bool
	Encoded     bool
	Clears      []Clear
	Commands    []Command

	Pipelines []*Pipeline
	Uses      []*View
	// Function is the input that draws or dispatches, and Argument the type that it takes. They may be empty.
	Function, Argument string

	From, To *View
	Through  []Through

	at     diag.Location
	custom bool // it takes a Function
}

// A Clear is the value that a pass clears one of its attachments to.
type Clear struct {
	View  *View
	Value [4]float64

	at diag.Location
}

// A Command is a method of a render pass that is called before its draws.
type Command struct {
	Method string
	Args   []Number
}

// A Number is an expression, for a place of a Go type such as float32.
type Number struct {
	*Expr
	Type string
}

// A Pipeline is a pipeline in a pass.
type Pipeline struct {
	*model.Pipeline
	// Field holds it in the argument of its pass's function.
	Field string
	// State is that of the pipeline's directive with the file's keys applied.
	State desc.State
	// Bound holds a view for each binding of each of Groups. It is nil for a
	// dynamic binding, a default sampler, and all of a group that is set per draw.
	Bound     [][]*View
	Overrides []Override
	Features  []*model.Feature // those that State gives a value
	Fixed     []Value          // one for each of Values, unless the pass has a function
	Work      *Work

	at diag.Location
}

// An Override is the value of an override.
type Override struct {
	Name string
	Value
}

// A Value is an input, a number, or else the parts of a struct, an array or a matrix.
type Value struct {
	Type   *model.Type
	Input  *Resource
	Number *Expr
	Parts  []Value // a field that is left out has no Type
}

// Work is a dispatch's size: a function of the runtime, with counts or a resource.
type Work struct {
	Function string
	Counts   []*Expr
	Of       *View
}

// Passes returns the frame's passes in order, each once however often it repeats.
func (f *Frame) Passes() []*Pass { return passesOf(f.Steps) }

func passesOf(steps []*Step) (passes []*Pass) {
	for _, s := range steps {
		if s.Pass != nil {
			passes = append(passes, s.Pass)
		}
		passes = append(passes, passesOf(s.Steps)...)
	}
	return passes
}

// Layout returns the bytes that a scratch buffer has before its elements, and in each.
// One that nothing binds holds 32-bit words.
func (r *Resource) Layout() (head, stride int) {
	switch t := r.Type; t.Name {
	case "Tailed":
		return t.Head.Struct.Size, t.Elem.Size
	case "Array":
		return 0, t.Elem.Size
	case "Buffer":
		return 0, t.Head.Size
	}
	return 0, 4
}

// Scalar returns the Go type that a value's Number is converted to.
func (v Value) Scalar() string {
	if v.Type.Kind == model.Half {
		return "float32"
	}
	return v.Type.Name
}

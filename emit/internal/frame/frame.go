// Package frame reads frame files. A file is parsed (toml.go) and then resolved against a
// model.Package into a desc.Frame, which holds all of its wiring, and a Frame, which adds its
// places and its names in Go. The planner checks that (plan.go), and package golang writes it.
package frame

import (
	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Suffix ends the name of a frame file.
const Suffix = ".frame.toml"

// The limits on a frame file.
const (
	maxExprSize = 256  // in bytes
	maxRepeat   = 1024 // rounds of one repeat
	maxList     = 256  // pipelines in a pass, or resources that it uses
	maxFaults   = 100
	// These count with every repeat written out.
	maxPasses = 10_000         // a pass counts once for each of its pipelines
	maxRounds = 16 * maxPasses // of all repeats, which need not have a pass in each
	maxLayers = 1 << 20        // in all the views of all passes
)

// A Frame is a frame file with every name resolved.
type Frame struct {
	Path string // slash-separated, from the shader folder
	Doc  string
	// Name, Inputs and New name its struct, that of its inputs, and its constructor.
	Name, Inputs, New string

	Desc       *desc.Frame
	Parameters []*Variable
	Resources  []*Resource // those that the file declares, then the inputs that it implies
	Passes     []*Pass     // in order, each once however often it repeats

	start  diag.Location
	places map[any]diag.Location // of the pointers in Desc to passes, clears, pipelines, views, samplers and expressions
	locate func(desc.Position) diag.Location
	shown  *desc.Stage // as in File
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
	Name string
	// Key is its name in Desc. That differs from Name only for an implied input whose name is taken.
	Key   string
	Doc   string
	Kind  Kind
	Input bool
	Field string // in the frame's struct, or in that of its inputs
	// Type is its type in Go. That of a buffer which nothing binds has no Name, and that of a value only a Head.
	Type model.Resource
	// WGSL is the type of the first binding that takes an input. It is nil for that of an override.
	WGSL *reflect.Type

	at        diag.Location
	target    desc.FrameTarget
	planned   plan.Resource // of a declared target
	length    *desc.Expr    // of a scratch buffer
	sampler   desc.Sampler
	leader    *View // the target whose size it follows, or the buffer whose length
	resizable bool  // Go code may change its declared size
	used      bool
	first     string // the pipeline that implied it
}

// Implied reports whether it is an input that the file does not declare.
func (r *Resource) Implied() bool { return r.first != "" }

// A View is a resource, or a part of a texture.
type View struct {
	*Resource
	// Result is its type in Go.
	Result model.Resource

	desc *desc.View
	at   diag.Location
}

// described returns the data of a view, which may be nil.
func (v *View) described() *desc.View {
	if v == nil {
		return nil
	}
	return v.desc
}

// A Pass is what Go has for a pass.
type Pass struct {
	Desc    *desc.FramePass
	Doc     string
	Indices []*Variable // of the repeats around it
	// Field holds it in the frame's struct, or its switch if it is Switched.
	Field    string
	Switched bool

	Targets   *model.Targets // nil with no colour output
	Pipelines []*Pipeline
	Uses      []*View
	// Function is the input that draws or dispatches, and Argument the type that it takes. They may be empty.
	Function, Argument string

	at diag.Location
}

// A Pipeline is a pipeline in a pass.
type Pipeline struct {
	*model.Pipeline
	// Field holds it in the argument of its pass's function.
	Field string

	at diag.Location
}

// elementsOf returns the sizes of the parts of a buffer's type. One that holds a single value has it as its one element.
func elementsOf(t model.Resource) desc.Elements {
	switch t.Name {
	case "Tailed":
		return desc.Elements{Head: t.Head.Struct.Size, Stride: t.Elem.Size}
	case "Array":
		return desc.Elements{Stride: t.Elem.Size}
	case "Buffer":
		return desc.Elements{Stride: t.Head.Size}
	}
	return desc.Elements{}
}

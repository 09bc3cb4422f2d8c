// Package expand gives a desc.Frame its meaning: it writes out the repeats and works out every
// number, which leaves a list of passes. The generator hands those to the planner, and the runtime adds them to a graph.
package expand

import (
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// An Expander expands the steps of one frame. V is the caller's type for a view, whose zero value is none.
type Expander[V any] struct {
	// Variables holds the value of each parameter. The expander keeps the indices of repeats here too.
	Variables map[string]float64
	// Inputs holds the memory of the values that the program supplies. An override whose input is missing is not set.
	Inputs map[string][]byte
	// SizeOf returns the size of a target or of the screen.
	SizeOf func(name string) plan.Size
	// View returns a resource, narrowed by some parts.
	View func(name string, parts []Part) V
	// Check, unless it is nil, is given each number with what it is for, and returns the one to go on with.
	// A number that does not fit its place is otherwise converted as Go would.
	Check func(e *desc.Expr, value float64, place Place) float64
}

// A Part is a desc.ViewPart with its arguments worked out.
type Part struct {
	Word string
	Args []int
}

// A Pass is one round of a declared pass. Its lists are in the order of the declaration's.
type Pass[V any] struct {
	Declared *desc.FramePass
	Name     string
	Indices  []int // of the repeats around it, the outermost first

	Colors, Uses    []V
	Depth, From, To V
	Through         []Copy[V]
	Pipelines       []Pipeline[V]

	Viewport, Scissor, BlendConstant, StencilReference []float64
}

// A Copy is a desc.FrameCopy in one round.
type Copy[V any] struct{ From, To V }

// A Pipeline is a desc.FramePipeline in one round.
type Pipeline[V any] struct {
	Declared *desc.FramePipeline
	// Desc has the state, the overrides and the features that the frame gives it.
	Desc   *desc.Pipeline
	Bound  []V // none for a sampler
	Values [][]byte

	Elements, Workgroups []int
	Over, Indirect       V
}

// SetsState reports whether the pass sets anything before its draws.
func (p *Pass[V]) SetsState() bool {
	return len(p.Viewport)+len(p.Scissor)+len(p.BlendConstant)+len(p.StencilReference) > 0
}

// Cleared returns the attachment that one of the declared clears is of.
func (p *Pass[V]) Cleared(c *desc.FrameClear) V {
	if c.Location < 0 {
		return p.Depth
	}
	return p.Colors[c.Location]
}

// Defaults returns the variables of a frame whose parameters all have their defaults.
func Defaults(f *desc.Frame) map[string]float64 {
	variables := map[string]float64{}
	for _, p := range f.Parameters {
		variables[p.Name] = p.Default
	}
	return variables
}

// Passes yields the passes of some steps, in order.
func (x *Expander[V]) Passes(steps []desc.FrameStep) iter.Seq[*Pass[V]] {
	return func(yield func(*Pass[V]) bool) { x.steps(steps, nil, yield) }
}

func (x *Expander[V]) steps(steps []desc.FrameStep, indices []int, yield func(*Pass[V]) bool) (more bool) {
	for _, s := range steps {
		if s.Pass != nil {
			if !yield(x.pass(s.Pass, indices)) {
				return false
			}
			continue
		}
		count := int(x.number(s.Count, Rounds))
		for index := range count {
			if s.Reverse {
				index = count - 1 - index
			}
			x.Variables[s.Index] = float64(index)
			if !x.steps(s.Steps, append(slices.Clip(indices), index), yield) {
				return false
			}
		}
	}
	return true
}

func (x *Expander[V]) pass(d *desc.FramePass, indices []int) *Pass[V] {
	p := &Pass[V]{
		Declared: d, Name: d.Name, Indices: indices,
		Colors: each(d.Colors, x.view), Uses: each(d.Uses, x.view),
		Depth: x.view(d.Depth), From: x.view(d.From), To: x.view(d.To),
		Pipelines: each(d.Pipelines, x.pipeline),

		Viewport: x.numbers(d.Viewport, Place(desc.F32)), Scissor: x.numbers(d.Scissor, Place(desc.I32)),
		BlendConstant: x.numbers(d.BlendConstant, Place(desc.F32)), StencilReference: x.numbers(d.StencilReference, Stencil),
	}
	for _, index := range indices {
		p.Name += " " + strconv.Itoa(index)
	}
	for _, c := range d.Through {
		p.Through = append(p.Through, Copy[V]{From: x.view(c.From), To: x.view(c.To)})
	}
	return p
}

func (x *Expander[V]) pipeline(d *desc.FramePipeline) Pipeline[V] {
	p := Pipeline[V]{Declared: d, Desc: Chosen(d), Values: each(d.Values, x.value)}
	for _, o := range d.Overrides {
		if o.Value != nil {
			p.Desc.State.SetOverride(o.Name, x.number(o.Value, Place(o.Scalar)))
		} else if input := x.Inputs[o.Input]; input != nil {
			p.Desc.State.SetOverride(o.Name, loadOverride(input, o.Scalar))
		}
	}
	for _, b := range d.Bindings {
		p.Bound = append(p.Bound, x.view(b.View))
	}
	if w := d.Work; w != nil {
		p.Elements, p.Workgroups = x.integers(w.Elements, Count), x.integers(w.Workgroups, Count)
		p.Over, p.Indirect = x.view(w.Over), x.view(w.Indirect)
	}
	return p
}

// loadOverride returns the value of an override's input. That of an f16 is a float32 in Go.
func loadOverride(from []byte, scalar desc.Scalar) float64 {
	if scalar == desc.F16 {
		scalar = desc.F32
	}
	return format.LoadScalar(from, scalar)
}

// Chosen returns a copy of a pipeline with the state that a frame gives it, and the stages for its features.
func Chosen(d *desc.FramePipeline) *desc.Pipeline {
	p := *d.Pipeline
	if d.State != nil {
		p.State = *d.State
	}
	p.State.Overrides, p.State.Features = maps.Clone(p.State.Overrides), maps.Clone(p.State.Features)
	for _, f := range d.Features {
		p.State.SetFeature(f.Name, f.On)
	}
	p.Choose()
	return &p
}

func (x *Expander[V]) view(v *desc.View) (none V) {
	if v == nil {
		return none
	}
	return x.View(v.Of, each(v.Parts, func(p desc.ViewPart) Part { return Part{p.Word, x.integers(p.Args, Place(desc.I32))} }))
}

func each[From, To any](list []From, convert func(From) To) (converted []To) {
	for _, element := range list {
		converted = append(converted, convert(element))
	}
	return converted
}

package impl

import (
	"maps"
	"reflect"

	"github.com/wgslgen/wgslgen/internal/expand"
	"github.com/wgslgen/wgslgen/internal/plan"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// FrameInputs is what a program supplies to a frame, by the names in its desc.Frame.
type FrameInputs struct {
	Resources  map[string]gpu.Resource
	Values     map[string][]byte   // the memory of each, which is read whenever it is needed
	Parameters map[string]*float64 // a nil one has its default
	Passes     []PassInputs        // one for each of desc.Passes
}

// PassInputs is what a program supplies to one pass of a frame. Any field may be nil.
type PassInputs struct {
	Into   **gpu.Pass  // is set to the pass
	Switch *gpu.Switch // is followed by each round of the pass
	// Function returns the function that draws or dispatches in one round of the pass.
	Function func(Round) func()
}

// Round is what a pass's function works with, in the order of its desc.FramePass.
type Round struct {
	Pass      *gpu.Pass
	Pipelines []*gpu.Pipeline
	Uses      []gpu.Resource
	Indices   []int // of the repeats around it, the outermost first
}

// Parameter returns a parameter's value, which may be nil, for FrameInputs.
func Parameter[T int | float64](value *T) *float64 {
	if value == nil {
		return nil
	}
	return new(float64(*value))
}

// As gives a buffer or a texture the type arguments of T. A frame holds its own with any.
func As[T gpu.Resource](r gpu.Resource) T {
	typed, _ := reflect.TypeAssert[T](reflect.ValueOf(r).Convert(reflect.TypeFor[T]()))
	return typed
}

// AddFrame adds a frame's targets, buffers and passes to a graph, whose Compile reports any mistake.
// It returns the resources by name, but for the scratch buffers that are made anew for each size.
func AddFrame(g *gpu.Graph, f *desc.Frame, in FrameInputs) map[string]gpu.Resource {
	b := newBuilder(g, f, in)
	if f.SRGB {
		g.SRGB()
	}
	b.declare(f)
	lasting := maps.Clone(b.resources)
	for i, buffer := range f.Buffers {
		if measures := buffer.Length.Measures(); measures != nil {
			b.measuring(measures, func(screen gpu.Size) { b.resources[buffer.Name] = b.scratch(&f.Buffers[i], screen) })
		}
	}
	for i, step := range f.Steps {
		b.measuring(step.Measures, func(screen gpu.Size) {
			for p := range b.expander(screen).Passes(f.Steps[i : i+1]) {
				b.addPass(p)
			}
		})
	}
	return lasting
}

// A builder adds one frame to a graph.
type builder struct {
	g         *gpu.Graph
	resources map[string]gpu.Resource
	holds     map[string]desc.Elements // of each buffer
	variables map[string]float64
	values    map[string][]byte
	passes    map[*desc.FramePass]PassInputs
}

func newBuilder(g *gpu.Graph, f *desc.Frame, in FrameInputs) *builder {
	b := &builder{
		g: g, resources: map[string]gpu.Resource{desc.Screen: g.Screen()}, holds: map[string]desc.Elements{},
		variables: expand.Defaults(f), values: in.Values, passes: map[*desc.FramePass]PassInputs{},
	}
	maps.Copy(b.resources, in.Resources)
	for name, value := range in.Parameters {
		if value != nil {
			b.variables[name] = *value
		}
	}
	for i, p := range desc.Passes(f.Steps) {
		b.passes[p] = in.Passes[i]
	}
	return b
}

// measuring calls a function that declares something for the sizes of some textures: at once if there are none, and otherwise for each size.
func (b *builder) measuring(textures []string, declare func(screen gpu.Size)) {
	if textures == nil {
		declare(gpu.Size{})
		return
	}
	var measured []*store.Object
	for _, name := range textures {
		measured = append(measured, bindingOf(b.resources[name]).Object)
	}
	if graph := sealed.Of(b.g); graph != nil {
		graph.Measuring(measured, func(screen plan.Size) { declare(gpu.Size(screen)) })
	}
}

// expander returns the frame's expander for a screen size.
func (b *builder) expander(screen gpu.Size) *expand.Expander[gpu.Resource] {
	return &expand.Expander[gpu.Resource]{
		Variables: b.variables, Inputs: b.values, View: b.view,
		SizeOf: func(name string) plan.Size { return plan.Size(screen.Of(b.resources[name])) },
	}
}

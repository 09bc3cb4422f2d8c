package conformance

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/reflect"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/impl"
)

func openDevice(t *testing.T) *gpu.Device {
	t.Helper()
	dev, err := gpu.Open(t.Context(), testenv.Opened{Device: testenv.Device(t, testDriver)})
	if err != nil {
		t.Fatal(err)
	}
	return dev
}

const shaderPath = "case.wgsl"

// generate returns what the generator would print for a folder of one shader.
func generate(source string) (*model.Package, error) {
	module, err := reflect.NewLoader(fstest.MapFS{shaderPath: {Data: []byte(source)}}, ".", nil).Load(shaderPath)
	if err != nil {
		return nil, err
	}
	folder := &model.Folder{Path: func(filename string) string { return filename }}
	lowered, err := module.Lower(shaderPath)
	if err != nil {
		return nil, err
	}
	folder.Shaders = []*model.Shader{{Path: shaderPath, Module: module, Lowered: lowered}}
	pkg, faults := model.Build(folder)
	return pkg, faults.Err()
}

// A dispatch is a compute shader with its inputs.
type dispatch struct {
	Source, Entry string
	Constants     map[string]float64 // by name or @id
	Workgroups    [3]int
	Buffers       []buffer
}

// A buffer holds Before at first. After is what it must end with, or nil if the shader cannot write it.
type buffer struct {
	Group, Binding int
	Before, After  []byte
	Floats         bool // its words may differ a little from After, as f32
}

// group stands for a generated struct of resources.
type group struct {
	layout    *desc.GroupLayout
	resources []gpu.Resource
}

func (g group) Bindings() (*desc.GroupLayout, []gpu.Resource) { return g.layout, g.resources }

// groupsOf returns a pipeline's groups, with what resource gives for each binding that is not dynamic.
func groupsOf(p *desc.Pipeline, resource func(desc.Slot) gpu.Resource) []gpu.Group {
	groups := make([]gpu.Group, len(p.Groups))
	for number, layout := range p.Groups {
		if layout == nil {
			continue
		}
		g := group{layout: layout}
		for _, b := range layout.Bindings {
			if !b.Dynamic {
				g.resources = append(g.resources, resource(desc.Slot{Group: number, Binding: b.Number}))
			}
		}
		groups[number] = g
	}
	return groups
}

// pipeline returns the pipeline of the entry point, or of the only one if Entry is empty.
func (d *dispatch) pipeline() (*desc.Pipeline, error) {
	pkg, err := generate(d.Source)
	if err != nil {
		return nil, err
	}
	for _, p := range pkg.Pipelines {
		if p.Compute != nil && (d.Entry == "" || p.Compute.Entry == d.Entry) {
			return p.Desc, nil
		}
	}
	return nil, fmt.Errorf("no compute pipeline was generated for %q", d.Entry)
}

// run returns what each of the buffers ends with.
func (d *dispatch) run(ctx context.Context, dev *gpu.Device) ([][]byte, error) {
	pipeline, err := d.pipeline()
	if err != nil {
		return nil, err
	}
	arrays := map[desc.Slot]gpu.Array[byte]{}
	for _, b := range d.Buffers {
		array := gpu.NewArrayOf(dev, slices.Concat(b.Before, make([]byte, -len(b.Before)&3)))
		defer array.Close()
		arrays[desc.Slot{Group: b.Group, Binding: b.Binding}] = array
	}
	graph := gpu.NewGraph(dev)
	pass := gpu.NewComputePass(graph, "case")
	pass.Keep()
	groups := groupsOf(pipeline, func(slot desc.Slot) gpu.Resource { return arrays[slot] })
	impl.BindWork(impl.NewPipeline(pass.Pass, pipeline, groups, overridesOf(pipeline.Compute, d.Constants)...), gpu.Workgroups(d.Workgroups[:]...))
	if err := render(ctx, graph); err != nil {
		return nil, err
	}
	results := make([][]byte, len(d.Buffers))
	for i, b := range d.Buffers {
		data, err := arrays[desc.Slot{Group: b.Group, Binding: b.Binding}].Read(ctx)
		if err != nil {
			return nil, err
		}
		results[i] = data[:len(b.Before)]
	}
	return results, nil
}

// overridesOf gives a stage's overrides their values, which are by name or @id.
func overridesOf(stage *desc.Stage, values map[string]float64) (options []gpu.Option) {
	for _, o := range stage.Overrides {
		for _, key := range []string{o.Name, o.Key} {
			if value, ok := values[key]; ok {
				options = append(options, gpu.Override(o.Name, value))
			}
		}
	}
	return options
}

// render runs a graph once.
func render(ctx context.Context, graph *gpu.Graph) error {
	frame, err := graph.Compile(ctx)
	if err != nil {
		return err
	}
	defer frame.Close()
	return frame.Render(nil)
}

// prelude declares the buffers that compute gives a shader.
const prelude = `@group(0) @binding(0) var<storage, read_write> out: array<i32>;
@group(0) @binding(1) var<storage> in: array<i32>;
`

// compute runs one workgroup of a shader that has the prelude, where in holds
// 0 to 15, and returns the first n elements of out.
func compute(ctx context.Context, dev *gpu.Device, source string, n int, more ...buffer) ([]int32, error) {
	d := dispatch{Source: source, Workgroups: [3]int{1, 1, 1}, Buffers: append([]buffer{
		{Binding: 0, Before: make([]byte, 4*n)},
		{Binding: 1, Before: bytesOf(counting[int32](16))},
	}, more...)}
	results, err := d.run(ctx, dev)
	if err != nil {
		return nil, err
	}
	out := make([]int32, n)
	_, err = binary.Decode(results[0], binary.LittleEndian, out)
	return out, err
}

// counting returns the numbers from 0 to n-1.
func counting[T int32 | float32](n int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(i)
	}
	return values
}

func bytesOf[T int32 | float32](values []T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return data
}

// onesFor gives 1 to each override that needs a value.
func onesFor(p *desc.Pipeline) (options []gpu.Option) {
	for _, stage := range p.Stages() {
		for _, o := range stage.Overrides {
			if o.Required {
				options = append(options, gpu.Override(o.Name, 1))
			}
		}
	}
	return options
}

// compile makes a shader's module and its compute pipelines.
func compile(ctx context.Context, dev *gpu.Device, pkg *model.Package) error {
	graph := gpu.NewGraph(dev)
	pass := gpu.NewComputePass(graph, "case")
	pass.OnDispatch(func() {})
	pass.Keep()
	some := false
	for _, p := range pkg.Pipelines {
		if p.Compute == nil {
			continue
		}
		impl.NewPipeline(pass.Pass, p.Desc, nil, onesFor(p.Desc)...)
		some = true
	}
	if !some {
		return errors.New("no compute pipeline was generated")
	}
	frame, err := graph.Compile(ctx)
	if err == nil {
		frame.Close()
	}
	return err
}

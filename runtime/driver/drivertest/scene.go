package drivertest

import (
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// columnsWGSL draws on a target of four columns. Each six vertices cover one
// column, counter-clockwise. The instance picks the colour: red, green, blue or
// white, at the depths 0.125, 0.375, 0.625 and 0.875.
const columnsWGSL = `
struct Out { @builtin(position) at: vec4f, @location(0) @interpolate(flat, either) color: vec4f }

@vertex fn columns(@builtin(vertex_index) v: u32, @builtin(instance_index) i: u32) -> Out {
	var corners = array(vec2f(0, 0), vec2f(1, 0), vec2f(1, 1), vec2f(0, 0), vec2f(1, 1), vec2f(0, 1));
	var colors = array(vec4f(1, 0, 0, 1), vec4f(0, 1, 0, 1), vec4f(0, 0, 1, 1), vec4f(1));
	let corner = corners[v % 6];
	let x = (f32(v / 6) + corner.x) / 2 - 1;
	return Out(vec4f(x, corner.y * 2 - 1, (f32(i) + 0.5) / 4, 1), colors[i % 4]);
}

@vertex fn mesh(@location(0) at: vec2f, @location(1) shift: vec2f, @location(2) color: vec4f) -> Out {
	return Out(vec4f(at + shift, 0, 1), color);
}

@fragment fn paint(in: Out) -> @location(0) vec4f { return in.color; }

struct Two { @location(0) color: vec4f, @location(2) row: u32 }

@fragment fn two(in: Out) -> Two { return Two(in.color, 100 + u32(in.at.y)); }
`

// The instances of the columns shader.
const (
	Red = iota
	Green
	Blue
	White
)

const rgba8 desc.Format = "rgba8unorm"

// Columns describes a pipeline that fills quarters of an rgba8unorm target. See [DrawColumns].
func (r *Rig) Columns() driver.RenderPipeline {
	r.Helper()
	shader := r.Shader(columnsWGSL)
	return driver.RenderPipeline{
		Label:       "columns",
		Layout:      r.Layout(),
		Vertex:      driver.Stage{Shader: shader, Entry: "columns"},
		Fragment:    driver.Stage{Shader: shader, Entry: "paint"},
		Attachments: driver.Attachments{Colors: []desc.Format{rgba8}, Samples: 1},
	}
}

// DrawColumns fills count of the four columns, from first on, with a colour.
func DrawColumns(first, count, color uint32) driver.Command {
	return Do(driver.Draw, 0, 6*count, 1, 6*first, color)
}

// Use makes a pipeline and returns the command that sets it.
func (r *Rig) Use(p driver.RenderPipeline) driver.Command {
	r.Helper()
	return Do(driver.SetPipeline, r.Pipeline(p))
}

// meshScene returns a pipeline for vertex buffers, and the commands that bind
// them. After one unused vertex, the mesh has the corners of the top left
// quarter. The instances move it to each quarter: red, green, blue and white.
func (r *Rig) meshScene() (driver.RenderPipeline, []driver.Command) {
	r.Helper()
	p := r.Columns()
	p.Vertex.Entry = "mesh"
	p.Buffers = []desc.VertexLayout{
		{Stride: 8, Attributes: []desc.Attribute{{Location: 0, Format: "float32x2"}}},
		{Stride: 12, Instanced: true, Attributes: []desc.Attribute{
			{Location: 2, Format: "unorm8x4", Offset: 8}, {Location: 1, Format: "float32x2"},
		}},
	}
	const skipped = 8
	corners := r.Buffer(driver.BufferVertex, Bytes[float32](7, 7, 9, 9, -1, 0, 0, 0, -1, 1, 0, 1))
	var instances []uint32
	for i, color := range []uint32{0xff0000ff, 0xff00ff00, 0xffff0000, 0xffffffff} {
		instances = append(append(instances, Floats(float32(i%2), -float32(i/2))...), color)
	}
	return p, []driver.Command{
		inSlot(0, Do(driver.SetVertexBuffer, corners, skipped, 5*8)),
		inSlot(1, Do(driver.SetVertexBuffer, r.Buffer(driver.BufferVertex, Bytes(instances...)), 0, 4*12)),
	}
}

// computer makes a compute pipeline of an entry point named main, and returns the command that sets it.
func (r *Rig) computer(source string, constants []driver.Constant, groups ...Group) driver.Command {
	r.Helper()
	return Do(driver.SetPipeline, r.Keep(driver.KindComputePipeline)(r.Device.CreateComputePipeline(r.Context(), &driver.ComputePipeline{
		Label: "computer", Layout: r.Layout(groups...), Compute: driver.Stage{Shader: r.Shader(source), Entry: "main", Constants: constants},
	})))
}

// outputWGSL declares the buffer that output makes.
const outputWGSL = "@group(0) @binding(0) var<storage, read_write> out: array<u32>;\n"

// output makes a buffer of words for a compute shader to write, and its group.
func (r *Rig) output(words int) (driver.Handle, Group) {
	r.Helper()
	buffer := r.Buffer(driver.BufferStorage, make([]byte, 4*words))
	return buffer, r.group(desc.Compute, boundBuffer(desc.Storage, buffer, 4*words, false))
}

func (r *Rig) compute(commands ...driver.Command) {
	r.Helper()
	r.Must(r.Device.Submit(computeList(commands...)))
}

var dispatchOne = Do(driver.Dispatch, 0, 1, 1, 1)

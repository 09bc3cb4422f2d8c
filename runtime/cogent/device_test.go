package cogent

import (
	"bytes"
	"errors"
	"testing"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/driver/drivertest"
)

// program is what a program on the library has before it meets this package.
type program struct {
	instance *wgpu.Instance
	adapter  *wgpu.Adapter
	device   *wgpu.Device
}

func newProgram(t testing.TB) program {
	instance := wgpu.CreateInstance(nil)
	if instance == nil {
		testenv.Missing(t, "WebGPU", errors.New("no instance"))
	}
	adapter, err := instance.RequestAdapter(nil)
	if err != nil {
		testenv.Missing(t, "a GPU", err)
	}
	p := program{instance, adapter, must(adapter.RequestDevice(nil))}
	t.Cleanup(func() {
		p.device.Release()
		p.adapter.Release()
		p.instance.Release()
	})
	return p
}

func (p program) open(t testing.TB) *Device {
	d := Wrap(p.device)
	must(d.Open(t.Context()))
	t.Cleanup(func() { check(d.Close()) })
	return d
}

func TestConformance(t *testing.T) {
	drivertest.Run(t, func(t testing.TB) driver.Device { return newProgram(t).open(t) })
}

var (
	pixelTexture = wgpu.TextureDescriptor{
		Label: "pixel", Format: wgpu.TextureFormatRGBA8Unorm, Dimension: wgpu.TextureDimension2D, MipLevelCount: 1, SampleCount: 1,
		Size: *extent([3]int{1, 1, 1}), Usage: wgpu.TextureUsageRenderAttachment | wgpu.TextureUsageCopySrc,
	}
	pixelBuffer = wgpu.BufferDescriptor{Label: "read", Size: 4, Usage: wgpu.BufferUsageMapRead | wgpu.BufferUsageCopyDst}
)

// wantPixel reads a program's texture through a new driver, into a program's buffer.
func (p program) wantPixel(t *testing.T, texture *wgpu.Texture, buffer *wgpu.Buffer, want ...byte) {
	t.Helper()
	d := p.open(t)
	from, _, err := d.ImportTexture(texture, pixelTexture)
	check(err)
	to, described, err := d.ImportBuffer(buffer, pixelBuffer)
	wantEqual(t, described, err, driver.Buffer{Label: "read", Size: 4, Usage: driver.BufferMapRead | driver.BufferCopyDst})
	check(d.Submit(&driver.List{
		Commands: []driver.Command{{Op: driver.CopyTextureToBuffer}},
		Copies:   []driver.Copy{{FromTexture: driver.TextureRegion{Texture: from, Size: [3]int{1, 1, 1}}, To: to, BytesPerRow: 256, RowsPerImage: 1}},
	}))
	got := make([]byte, 4)
	check(d.ReadBuffer(t.Context(), to, got))
	if !bytes.Equal(got, want) {
		t.Errorf("the pixel is %v, want %v", got, want)
	}
	check(d.Close())
}

func clearing(view driver.Handle, color [4]float64, commands ...driver.Command) *driver.List {
	return &driver.List{
		Passes:   []driver.Pass{{Colors: []driver.ColorAttachment{{View: view, Slice: driver.NoSlice, Ops: driver.Ops{Load: driver.LoadClear, Store: true}, Clear: color}}}},
		Commands: append(append([]driver.Command{{Op: driver.BeginRenderPass}}, commands...), driver.Command{Op: driver.EndPass}),
	}
}

func TestImportsOutliveTheDriver(t *testing.T) {
	p := newProgram(t)
	d, texture, buffer := p.open(t), must(p.device.CreateTexture(&pixelTexture)), must(p.device.CreateBuffer(&pixelBuffer))
	view, described, err := d.ImportView(must(texture.CreateView(nil)), pixelTexture)
	wantEqual(t, described, err, driver.Texture{
		Label: "pixel", Format: "rgba8unorm", Dimension: desc.D2, Width: 1, Height: 1, Layers: 1, Mips: 1, Samples: 1,
		Usage: driver.TextureAttachment | driver.TextureCopySrc,
	})
	check(d.Submit(clearing(view, [4]float64{1, 0, 0.2, 1})))
	p.wantPixel(t, texture, buffer, 255, 0, 51, 255)
	check(d.Submit(clearing(view, [4]float64{0, 1, 0, 1})))
	p.wantPixel(t, texture, buffer, 0, 255, 0, 255)
}

func TestConvertersInAProgramsOwnLoop(t *testing.T) {
	const source = `
@group(1) @binding(0) var<uniform> tint: vec4f;
@vertex fn vs(@location(2) at: vec2f) -> @builtin(position) vec4f { return vec4f(at, 0, 1); }
@fragment fn fs() -> @location(0) vec4f { return tint; }`
	generated := &desc.Pipeline{
		Vertex:   &desc.Stage{Buffers: []*desc.VertexLayout{{Stride: 8, Attributes: []desc.Attribute{{Location: 2, Format: "float32x2"}}}}},
		Fragment: &desc.Stage{Outputs: []desc.Varying{{Location: 0}}},
		Groups:   []*desc.GroupLayout{nil, {Bindings: []desc.Binding{{Type: desc.Uniform, Visibility: desc.Fragment, MinSize: 16}}}},
	}
	desc.BlendAdd.Apply(&generated.State)

	p := newProgram(t)
	layout := must(PipelineLayout(p.device, generated))
	module := must(p.device.CreateShaderModule(&wgpu.ShaderModuleDescriptor{WGSLDescriptor: &wgpu.ShaderModuleWGSLDescriptor{Code: source}}))
	pipeline := must(p.device.CreateRenderPipeline(&wgpu.RenderPipelineDescriptor{
		Layout:      must(p.device.CreatePipelineLayout(layout)),
		Vertex:      wgpu.VertexState{Module: module, EntryPoint: "vs", Buffers: must(VertexLayouts(generated.Vertex.Buffers...))},
		Fragment:    &wgpu.FragmentState{Module: module, EntryPoint: "fs", Targets: must(Targets(generated, pixelTexture.Format))},
		Primitive:   wgpu.PrimitiveState{Topology: wgpu.PrimitiveTopologyTriangleList},
		Multisample: wgpu.MultisampleState{Count: 1, Mask: 1},
	}))
	filled := func(usage wgpu.BufferUsage, values ...float32) *wgpu.Buffer {
		return must(p.device.CreateBufferInit(&wgpu.BufferInitDescriptor{Contents: wgpu.ToBytes(values), Usage: usage}))
	}
	tint := []wgpu.BindGroupEntry{{Buffer: filled(wgpu.BufferUsageUniform, 0.2, 0, 1, 0), Size: 16}}
	texture, encoder := must(p.device.CreateTexture(&pixelTexture)), must(p.device.CreateCommandEncoder(nil))
	pass := encoder.BeginRenderPass(&wgpu.RenderPassDescriptor{ColorAttachments: []wgpu.RenderPassColorAttachment{
		{View: must(texture.CreateView(nil)), LoadOp: wgpu.LoadOpClear, StoreOp: wgpu.StoreOpStore, ClearValue: wgpu.Color{R: 0.2, A: 1}},
	}})
	pass.SetPipeline(pipeline)
	pass.SetBindGroup(0, must(p.device.CreateBindGroup(&wgpu.BindGroupDescriptor{Layout: layout.BindGroupLayouts[0]})), nil)
	pass.SetBindGroup(1, must(p.device.CreateBindGroup(&wgpu.BindGroupDescriptor{Layout: layout.BindGroupLayouts[1], Entries: tint})), nil)
	pass.SetVertexBuffer(0, filled(wgpu.BufferUsageVertex, -1, -1, 3, -1, -1, 3), 0, 24)
	pass.Draw(3, 1, 0, 0)
	check(pass.End())
	pass.Release()
	p.device.GetQueue().Submit(must(encoder.Finish(nil)))
	p.wantPixel(t, texture, must(p.device.CreateBuffer(&pixelBuffer)), 102, 0, 255, 255)
}

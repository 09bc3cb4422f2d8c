//go:build cgo && (amd64 || arm64)

package bench

import (
	"cmp"
	"testing"
	"unsafe"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/driver/drivertest"
	"github.com/wgslgen/wgslgen/runtime/native"
	"github.com/wgslgen/wgslgen/runtime/native/internal/bench/gen"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// direct is the baseline: everything made ahead, one upload a frame, no
// redundant state, and a cgo call for each command. Only its set-up goes
// through the driver, whose handles are the library's own pointers.
type direct struct {
	*drivertest.Rig
	raw    native.Raw
	scene  *scene
	screen drivertest.Target

	// The upload: the camera or the shift, and then the models, stride apart.
	buffer driver.Handle
	data   []byte
	stride int

	// What the calls point to.
	passes        [postPasses]wgpu.RenderPassDescriptor
	colors        [postPasses]wgpu.RenderPassColorAttachment
	depths        [2]wgpu.RenderPassDepthStencilAttachment
	offset        uint32
	bundles       [2]uintptr
	commandBuffer uintptr
}

// technique is what direct code does to draw its objects.
type technique int

const (
	drawEach   technique = iota // a dynamic offset and a draw for each
	bundled                     // the same from a render bundle
	instanced                   // values as instance data, all meshes in one buffer, and a draw for each run of a mesh
	multiDrawn                  // the same, with one multi-draw for each run of a material
)

func address[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// held keeps every direct on the heap, so that its fields do not move while C reads them.
var held *direct

func withDirect(t testing.TB, s *scene, how technique) renderer {
	device := testenv.Device(t, native.Driver{}).(*native.Device)
	d := &direct{Rig: drivertest.NewRig(t, device), raw: device.Raw(), scene: s}
	held = d
	d.screen = d.target(device.Info().ScreenFormat)
	var render func()
	if s.post {
		render = d.preparePost()
	} else {
		render = d.prepareObjects(how)
	}
	return renderer{device, render, d.pixels}
}

func (d *direct) target(format desc.Format) drivertest.Target {
	usage := driver.TextureAttachment | driver.TextureSampled | driver.TextureCopySrc
	texture := d.Keep(driver.KindTexture)(d.Device.CreateTexture(driver.Texture{
		Format: format, Dimension: desc.D2, Width: side, Height: side, Layers: 1, Mips: 1, Samples: 1, Usage: usage,
	}))
	return drivertest.Target{Texture: texture, View: d.Keep(driver.KindView)(d.Device.CreateView(driver.View{
		Texture: texture, Dimension: desc.D2, Aspect: driver.AllAspects, Mips: 1, Layers: 1,
	}))}
}

// triangle is the vertex stage of the full-screen passes.
var triangle = &desc.Stage{Entry: "triangle", Module: &desc.Module{Source: `
@vertex fn triangle(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
	return vec4f(f32(i >> 1u) * 4 - 1, f32(i & 1u) * 4 - 1, 1, 1);
}`}}

// pipeline makes a pipeline and returns it with its group layouts.
func (d *direct) pipeline(p desc.Pipeline, color, depth desc.Format) (driver.Handle, []driver.Handle) {
	var layouts []driver.Handle
	for _, layout := range p.Groups {
		layouts = append(layouts, d.Keep(driver.KindGroupLayout)(d.Device.CreateGroupLayout(cmp.Or(layout, &desc.GroupLayout{}))))
	}
	stage := func(s *desc.Stage) driver.Stage {
		return driver.Stage{Entry: s.Entry, Shader: d.Keep(driver.KindShader)(d.Device.CreateShader(d.Context(), "", s.Module.Source))}
	}
	if p.Vertex == nil {
		p.Vertex = triangle
	}
	described := driver.RenderPipeline{
		Layout: d.Keep(driver.KindPipelineLayout)(d.Device.CreatePipelineLayout("", layouts)),
		Vertex: stage(p.Vertex), State: plan.Builtin(*gen.StartDesc, color).State,
		Attachments: driver.Attachments{Depth: depth, Samples: 1},
	}
	if p.Fragment != nil {
		described.Fragment, described.Colors = stage(p.Fragment), []desc.Format{color}
	}
	if depth != "" {
		described.State.DepthTest, described.State.DepthWrite = desc.Less, desc.DepthWriteOn
	}
	for _, buffer := range p.Vertex.Buffers {
		described.Buffers = append(described.Buffers, *buffer)
	}
	return d.Keep(driver.KindRenderPipeline)(d.Device.CreateRenderPipeline(d.Context(), &described)), layouts
}

func (d *direct) group(layout driver.Handle, entries ...driver.GroupEntry) uintptr {
	return uintptr(d.Keep(driver.KindGroup)(d.Device.CreateGroup(driver.Group{Layout: layout, Entries: entries})))
}

func uniform(binding int, buffer driver.Handle, size int) driver.GroupEntry {
	return driver.GroupEntry{Binding: binding, Kind: driver.KindBuffer, Handle: buffer, Size: size}
}

func (d *direct) describePass(i int, view driver.Handle) {
	d.colors[i] = wgpu.RenderPassColorAttachment{View: uintptr(view), DepthSlice: wgpu.Undefined, LoadOp: wgpu.LoadOpClear, StoreOp: wgpu.StoreOpStore}
	d.passes[i] = wgpu.RenderPassDescriptor{ColorAttachmentCount: 1, ColorAttachments: &d.colors[i]}
}

// frame uploads the first bytes of the data, then records and submits some passes.
func (d *direct) frame(bytes, passes int, record func(i int, pass uintptr)) {
	c := &wgpu.C
	Call(c.QueueWriteBuffer, d.raw.Queue, uintptr(d.buffer), 0, address(&d.data[0]), uintptr(bytes), 0)
	encoder := Call(c.DeviceCreateCommandEncoder, d.raw.Device, 0, 0, 0, 0, 0)
	for i := range passes {
		pass := Call(c.CommandEncoderBeginRenderPass, encoder, address(&d.passes[i]), 0, 0, 0, 0)
		record(i, pass)
		Call(c.RenderPassEncoderEnd, pass, 0, 0, 0, 0, 0)
		Call(c.RenderPassEncoderRelease, pass, 0, 0, 0, 0, 0)
	}
	d.commandBuffer = Call(c.CommandEncoderFinish, encoder, 0, 0, 0, 0, 0)
	Call(c.QueueSubmitForIndex, d.raw.Queue, 1, address(&d.commandBuffer), 0, 0, 0)
	Call(c.CommandBufferRelease, d.commandBuffer, 0, 0, 0, 0, 0)
	Call(c.CommandEncoderRelease, encoder, 0, 0, 0, 0, 0)
}

func (d *direct) preparePost() func() {
	d.data = make([]byte, 16)
	d.buffer = d.Buffer(driver.BufferUniform, d.data)
	images := [2]drivertest.Target{d.target("rgba8unorm"), d.target("rgba8unorm")}
	start, startLayouts := d.pipeline(*gen.StartDesc, "rgba8unorm", "")
	stir, stirLayouts := d.pipeline(*gen.StirDesc, "rgba8unorm", "")
	last, _ := d.pipeline(*gen.StirDesc, d.Device.Info().ScreenFormat, "")
	var reads [2]uintptr
	for i, image := range images {
		reads[i] = d.group(stirLayouts[0], driver.GroupEntry{Kind: driver.KindView, Handle: image.View}, uniform(1, d.buffer, 16))
	}
	var pipelines, groups [postPasses]uintptr
	for i := range postPasses {
		d.describePass(i, images[i%2].View)
		pipelines[i], groups[i] = uintptr(stir), reads[(i+1)%2]
	}
	pipelines[0], groups[0] = uintptr(start), d.group(startLayouts[0], uniform(1, d.buffer, 16))
	pipelines[postPasses-1] = uintptr(last)
	d.describePass(postPasses-1, d.screen.View)
	return func() {
		*(*[4]float32)(unsafe.Pointer(&d.data[0])) = d.scene.shift
		d.frame(16, postPasses, func(i int, pass uintptr) {
			Call(wgpu.C.RenderPassEncoderSetPipeline, pass, pipelines[i], 0, 0, 0, 0)
			Call(wgpu.C.RenderPassEncoderSetBindGroup, pass, 0, groups[i], 0, 0, 0)
			Call(wgpu.C.RenderPassEncoderDraw, pass, 3, 1, 0, 0, 0)
		})
	}
}

// pixels reads the screen as an opaque RGBA picture.
func (d *direct) pixels() []byte {
	data := make([]byte, 4*side*side)
	buffer := d.Keep(driver.KindBuffer)(d.Device.CreateBuffer(driver.Buffer{Size: len(data), Usage: driver.BufferMapRead | driver.BufferCopyDst}))
	d.Must(d.Device.Submit(&driver.List{
		Commands: []driver.Command{{Op: driver.CopyTextureToBuffer}},
		Copies: []driver.Copy{{
			FromTexture: driver.TextureRegion{Texture: d.screen.Texture, Aspect: driver.AllAspects, Size: [3]int{side, side, 1}},
			To:          buffer, BytesPerRow: 4 * side, RowsPerImage: side,
		}},
	}))
	d.Must(d.Device.ReadBuffer(d.Context(), buffer, data))
	for i := 0; i < len(data); i += 4 { // the native screen is BGRA
		data[i], data[i+2], data[i+3] = data[i+2], data[i], 0xff
	}
	return data
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))
}

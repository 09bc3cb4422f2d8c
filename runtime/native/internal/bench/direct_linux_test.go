//go:build cgo && (amd64 || arm64)

package bench

import (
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
	depth         wgpu.RenderPassDepthStencilAttachment
	offset        uint32
	bundle        driver.Handle
	commandBuffer uintptr
}

// technique is what direct code does to draw its objects.
type technique int

const (
	drawEach  technique = iota // a dynamic offset and a draw for each
	bundled                    // the same from a render bundle
	instanced                  // one draw for each run of a mesh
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
		layouts = append(layouts, d.Keep(driver.KindGroupLayout)(d.Device.CreateGroupLayout(layout)))
	}
	stage := func(s *desc.Stage) driver.Stage {
		return driver.Stage{Entry: s.Entry, Shader: d.Keep(driver.KindShader)(d.Device.CreateShader(d.Context(), "", s.Module.Source))}
	}
	if p.Vertex == nil {
		p.Vertex = triangle
	}
	described := driver.RenderPipeline{
		Layout: d.Keep(driver.KindPipelineLayout)(d.Device.CreatePipelineLayout("", layouts)),
		Vertex: stage(p.Vertex), Fragment: stage(p.Fragment), State: plan.Builtin(p, color).State,
		Attachments: driver.Attachments{Colors: []desc.Format{color}, Depth: depth, Samples: 1},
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

// kit is what the objects are drawn with.
type kit struct {
	pipeline, camera, model uintptr
	materials               [materials]uintptr
	vertices, indices       [meshes]uintptr
}

// recording holds the functions of a pass, or of a bundle's encoder.
type recording struct{ setPipeline, setGroup, setVertices, setIndices, draw wgpu.Func }

const modelSize = int(unsafe.Sizeof(gen.Model{}))

func (d *direct) prepareObjects(how technique) func() {
	c, s := &wgpu.C, d.scene
	d.stride = max(modelSize, int(d.Device.Info().Limits.Get("minUniformBufferOffsetAlignment")))
	described := gen.ObjectDesc
	if how == instanced {
		d.stride, described = modelSize, gen.CrowdDesc
	}
	d.data = make([]byte, d.stride*(1+len(s.objects)))
	d.pack()
	d.buffer = d.Buffer(driver.BufferUniform|driver.BufferVertex, d.data)
	k := d.prepareKit(described)
	d.describePass(0, d.screen.View)
	d.depth = wgpu.RenderPassDepthStencilAttachment{
		View: uintptr(d.target("depth24plus").View), DepthLoadOp: wgpu.LoadOpClear, DepthStoreOp: wgpu.StoreOpDiscard, DepthClearValue: 1,
	}
	d.passes[0].DepthStencilAttachment = &d.depth

	inPass := recording{c.RenderPassEncoderSetPipeline, c.RenderPassEncoderSetBindGroup, c.RenderPassEncoderSetVertexBuffer, c.RenderPassEncoderSetIndexBuffer, c.RenderPassEncoderDrawIndexed}
	record := func(_ int, pass uintptr) { d.drawObjects(k, inPass, pass, how) }
	if how == bundled {
		d.prepareBundle(k)
		record = func(_ int, pass uintptr) {
			Call(c.RenderPassEncoderExecuteBundles, pass, 1, address(&d.bundle), 0, 0, 0)
		}
	}
	return func() {
		*(*gen.Camera)(unsafe.Pointer(&d.data[0])) = s.camera
		bytes := modelSize
		if s.moves {
			d.pack()
			bytes = len(d.data)
		}
		d.frame(bytes, 1, record)
	}
}

func (d *direct) pack() {
	for i := range d.scene.objects {
		*(*gen.Model)(unsafe.Pointer(&d.data[(1+i)*d.stride])) = d.scene.objects[i].model
	}
}

func (d *direct) prepareKit(described *desc.Pipeline) *kit {
	pipeline, layouts := d.pipeline(*described, d.Device.Info().ScreenFormat, "depth24plus")
	k := &kit{pipeline: uintptr(pipeline), camera: d.group(layouts[0], uniform(0, d.buffer, modelSize))}
	if len(layouts) > 2 {
		k.model = d.group(layouts[2], uniform(0, d.buffer, modelSize))
	}
	for i := range k.materials {
		k.materials[i] = d.group(layouts[1], uniform(0, d.Buffer(driver.BufferUniform, bytesOf([]gen.Material{materialOf(i)})), 16))
	}
	for i := range meshes {
		vertices, indices := meshOf(i)
		k.vertices[i], k.indices[i] = uintptr(d.Buffer(driver.BufferVertex, bytesOf(vertices))), uintptr(d.Buffer(driver.BufferIndex, bytesOf(indices)))
	}
	return k
}

func (d *direct) prepareBundle(k *kit) {
	c := &wgpu.C
	encoder := c.DeviceCreateRenderBundleEncoder.Call(d.raw.Device, uintptr(unsafe.Pointer(&wgpu.RenderBundleEncoderDescriptor{
		ColorFormatCount: 1, ColorFormats: new(wgpu.TextureFormat.Values[string(d.Device.Info().ScreenFormat)]),
		DepthStencilFormat: wgpu.TextureFormat.Values["depth24plus"], SampleCount: 1,
	})))
	d.drawObjects(k, recording{
		c.RenderBundleEncoderSetPipeline, c.RenderBundleEncoderSetBindGroup, c.RenderBundleEncoderSetVertexBuffer,
		c.RenderBundleEncoderSetIndexBuffer, c.RenderBundleEncoderDrawIndexed,
	}, encoder, bundled)
	d.bundle = driver.Handle(c.RenderBundleEncoderFinish.Call(encoder, 0))
	c.RenderBundleEncoderRelease.Call(encoder)
	d.Cleanup(func() { c.RenderBundleRelease.Call(uintptr(d.bundle)) })
}

func (d *direct) drawObjects(k *kit, f recording, to uintptr, how technique) {
	const wholeSize = ^uintptr(0)
	uint16s := uintptr(wgpu.IndexFormatUint16)
	Call(f.setPipeline, to, k.pipeline, 0, 0, 0, 0)
	Call(f.setGroup, to, 0, k.camera, 0, 0, 0)
	if how == instanced {
		Call(f.setVertices, to, 1, uintptr(d.buffer), uintptr(d.stride), wholeSize, 0)
	}
	objects, material, mesh := d.scene.objects, -1, -1
	for i := 0; i < len(objects); i++ {
		o := &objects[i]
		if o.material != material {
			material = o.material
			Call(f.setGroup, to, 1, k.materials[material], 0, 0, 0)
		}
		if o.mesh != mesh {
			mesh = o.mesh
			Call(f.setVertices, to, 0, k.vertices[mesh], 0, wholeSize, 0)
			Call(f.setIndices, to, k.indices[mesh], uint16s, 0, wholeSize, 0)
		}
		if how != instanced {
			d.offset = uint32((1 + i) * d.stride)
			Call(f.setGroup, to, 2, k.model, 1, address(&d.offset), 0)
			Call(f.draw, to, 6, 1, 0, 0, 0)
			continue
		}
		first := i
		for i+1 < len(objects) && objects[i+1].mesh == mesh && objects[i+1].material == material {
			i++
		}
		Call(f.draw, to, 6, uintptr(i+1-first), 0, 0, uintptr(first))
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

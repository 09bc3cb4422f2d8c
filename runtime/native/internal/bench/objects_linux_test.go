//go:build cgo && (amd64 || arm64)

package bench

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/bench/gen"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// kit is what one pass draws the objects with.
type kit struct {
	pipeline, camera, model uintptr
	materials               [materials]uintptr // all the same in a depth-only pass
	vertices, indices       [meshes]uintptr    // if the meshes are packed, only the first
}

// recording holds the functions of a pass, or of a bundle's encoder.
type recording struct{ setPipeline, setGroup, setVertices, setIndices, draw wgpu.Func }

const wholeSize = ^uintptr(0)

func (d *direct) prepareObjects(how technique) func() {
	c, s := &wgpu.C, d.scene
	d.stride = max(cmp.Or(s.valueSize, modelSize), modelSize, int(d.Device.Info().Limits.Get("minUniformBufferOffsetAlignment")))
	described := map[int]*desc.Pipeline{0: gen.ObjectDesc, 16: gen.SpriteDesc, 1024: gen.SkinnedDesc}[s.valueSize]
	if how >= instanced {
		d.stride, described = modelSize, gen.CrowdDesc
	}
	d.data = make([]byte, d.stride*(1+len(s.objects)))
	d.pack()
	d.buffer = d.Buffer(driver.BufferUniform|driver.BufferVertex, d.data)
	kits := []*kit{d.prepareKit(described, how)}
	if s.shadowed {
		kits = slices.Insert(kits, 0, d.prepareKit(gen.CasterDesc, how))
	}
	d.describePass(len(kits)-1, d.screen.View)
	for i := 0; i < len(kits) && !s.clipped; i++ {
		d.depths[i] = wgpu.RenderPassDepthStencilAttachment{
			View: uintptr(d.target("depth24plus").View), DepthLoadOp: wgpu.LoadOpClear, DepthStoreOp: wgpu.StoreOpDiscard, DepthClearValue: 1,
		}
		d.passes[i].DepthStencilAttachment = &d.depths[i]
	}
	inPass := recording{c.RenderPassEncoderSetPipeline, c.RenderPassEncoderSetBindGroup, c.RenderPassEncoderSetVertexBuffer, c.RenderPassEncoderSetIndexBuffer, c.RenderPassEncoderDrawIndexed}
	record := func(i int, pass uintptr) { d.drawEach(kits[i], inPass, pass) }
	switch how {
	case bundled:
		for i, k := range kits {
			d.prepareBundle(i, k)
		}
		record = func(i int, pass uintptr) {
			Call(c.RenderPassEncoderExecuteBundles, pass, 1, address(&d.bundles[i]), 0, 0, 0)
		}
	case instanced, multiDrawn:
		record = d.prepareRuns(kits[0], inPass, how)
	}
	return func() {
		*(*gen.Camera)(unsafe.Pointer(&d.data[0])) = s.camera
		bytes := modelSize
		if s.moves {
			d.pack()
			bytes = len(d.data)
		}
		d.frame(bytes, len(kits), record)
	}
}

func (d *direct) pack() {
	s := d.scene
	for i := range s.objects {
		if s.valueSize == 0 {
			*(*gen.Model)(unsafe.Pointer(&d.data[(1+i)*d.stride])) = s.objects[i].model
		} else {
			copy(d.data[(1+i)*d.stride:], s.value(&s.objects[i]))
		}
	}
}

func (d *direct) prepareKit(described *desc.Pipeline, how technique) *kit {
	depth := desc.Format("depth24plus")
	if d.scene.clipped {
		depth = ""
	}
	pipeline, layouts := d.pipeline(*described, d.Device.Info().ScreenFormat, depth)
	k := &kit{pipeline: uintptr(pipeline), camera: d.group(layouts[0], uniform(0, d.buffer, modelSize))}
	if len(layouts) > 2 {
		k.model = d.group(layouts[2], uniform(0, d.buffer, cmp.Or(d.scene.valueSize, modelSize)))
	}
	for i := range k.materials {
		switch {
		case described.Fragment != nil:
			k.materials[i] = d.group(layouts[1], uniform(0, d.Buffer(driver.BufferUniform, bytesOf([]gen.Material{materialOf(i)})), 16))
		case i == 0:
			k.materials[0] = d.group(layouts[1])
		default:
			k.materials[i] = k.materials[0]
		}
	}
	var allVertices []gen.Vertex
	var allIndices []uint16
	for i := range meshes {
		vertices, indices := meshOf(i)
		k.vertices[i], k.indices[i] = uintptr(d.Buffer(driver.BufferVertex, bytesOf(vertices))), uintptr(d.Buffer(driver.BufferIndex, bytesOf(indices)))
		allVertices, allIndices = append(allVertices, vertices...), append(allIndices, indices...)
	}
	if how >= instanced {
		k.vertices[0], k.indices[0] = uintptr(d.Buffer(driver.BufferVertex, bytesOf(allVertices))), uintptr(d.Buffer(driver.BufferIndex, bytesOf(allIndices)))
	}
	return k
}

func (d *direct) prepareBundle(i int, k *kit) {
	c := &wgpu.C
	encoder := c.DeviceCreateRenderBundleEncoder.Call(d.raw.Device, uintptr(unsafe.Pointer(&wgpu.RenderBundleEncoderDescriptor{
		ColorFormatCount: d.passes[i].ColorAttachmentCount, ColorFormats: new(wgpu.TextureFormat.Values[string(d.Device.Info().ScreenFormat)]),
		DepthStencilFormat: wgpu.TextureFormat.Values["depth24plus"], SampleCount: 1,
	})))
	d.drawEach(k, recording{
		c.RenderBundleEncoderSetPipeline, c.RenderBundleEncoderSetBindGroup, c.RenderBundleEncoderSetVertexBuffer,
		c.RenderBundleEncoderSetIndexBuffer, c.RenderBundleEncoderDrawIndexed,
	}, encoder)
	d.bundles[i] = c.RenderBundleEncoderFinish.Call(encoder, 0)
	c.RenderBundleEncoderRelease.Call(encoder)
	d.Cleanup(func() { c.RenderBundleRelease.Call(d.bundles[i]) })
}

func (k *kit) begin(f recording, to uintptr) {
	Call(f.setPipeline, to, k.pipeline, 0, 0, 0, 0)
	Call(f.setGroup, to, 0, k.camera, 0, 0, 0)
}

func (k *kit) setMesh(f recording, to uintptr, mesh int) {
	Call(f.setVertices, to, 0, k.vertices[mesh], 0, wholeSize, 0)
	Call(f.setIndices, to, k.indices[mesh], uintptr(wgpu.IndexFormatUint16), 0, wholeSize, 0)
}

func (d *direct) drawEach(k *kit, f recording, to uintptr) {
	k.begin(f, to)
	objects, material, mesh := d.scene.objects, uintptr(0), -1
	for i := range objects {
		o := &objects[i]
		if d.scene.clipped && i%drawsPerScissor == 0 {
			x, y, width, height := scissor(i)
			Call(wgpu.C.RenderPassEncoderSetScissorRect, to, uintptr(x), uintptr(y), uintptr(width), uintptr(height), 0)
		}
		if k.materials[o.material] != material {
			material = k.materials[o.material]
			Call(f.setGroup, to, 1, material, 0, 0, 0)
		}
		if o.mesh != mesh {
			mesh = o.mesh
			k.setMesh(f, to, mesh)
		}
		d.offset = uint32((1 + i) * d.stride)
		Call(f.setGroup, to, 2, k.model, 1, address(&d.offset), 0)
		Call(f.draw, to, 6, 1, 0, 0, 0)
	}
}

// runs holds the arguments of a draw for each run of a mesh, and where each material's start.
type runs struct {
	args      [][5]uint32
	materials [][2]int // a material, and the end of its args
}

func (r *runs) find(objects []object) {
	r.args, r.materials = r.args[:0], r.materials[:0]
	for i := 0; i < len(objects); {
		o, first := &objects[i], i
		for i < len(objects) && objects[i].mesh == o.mesh && objects[i].material == o.material {
			i++
		}
		r.args = append(r.args, [5]uint32{6, uint32(i - first), uint32(6 * o.mesh), uint32(4 * o.mesh), uint32(first)})
		if i == len(objects) || objects[i].material != o.material {
			r.materials = append(r.materials, [2]int{o.material, len(r.args)})
		}
	}
}

// prepareRuns returns what records the objects as instances. It finds the runs only once, unless the scene churns.
func (d *direct) prepareRuns(k *kit, f recording, how technique) func(int, uintptr) {
	const argsSize = 20
	c, s, r := &wgpu.C, d.scene, &runs{args: make([][5]uint32, len(d.scene.objects))}
	indirect := uintptr(d.Buffer(driver.BufferIndirect, bytesOf(r.args)))
	update := func() {
		r.find(s.objects)
		if how == multiDrawn {
			Call(c.QueueWriteBuffer, d.raw.Queue, indirect, 0, address(&r.args[0]), uintptr(argsSize*len(r.args)), 0)
		}
	}
	update()
	return func(_ int, pass uintptr) {
		if s.churns {
			update()
		}
		k.begin(f, pass)
		k.setMesh(f, pass, 0)
		Call(f.setVertices, pass, 1, uintptr(d.buffer), uintptr(d.stride), wholeSize, 0)
		first := 0
		for _, m := range r.materials {
			Call(f.setGroup, pass, 1, k.materials[m[0]], 0, 0, 0)
			if how == multiDrawn {
				Call(c.RenderPassEncoderMultiDrawIndexedIndirect, pass, indirect, uintptr(argsSize*first), uintptr(m[1]-first), 0, 0)
				first = m[1]
			}
			for ; first < m[1]; first++ {
				a := &r.args[first]
				Call(f.draw, pass, uintptr(a[0]), uintptr(a[1]), uintptr(a[2]), uintptr(a[3]), uintptr(a[4]))
			}
		}
	}
}

package runtime_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"syscall/js"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/browsertest"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/browser"
	batches "github.com/wgslgen/wgslgen/runtime/internal/fixture/batches/gen"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// plainJavaScript draws objects with a call for each command, as careful code would: all is made
// ahead, it uploads once a frame and only if the objects move, and it sets no redundant state.
const plainJavaScript = `(device, code, count, meshes, glazes, side) => {
	const U = GPUBufferUsage, S = GPUShaderStage, visibility = S.VERTEX | S.FRAGMENT, stride = 64;
	const buffer = (usage, data) => {
		const b = device.createBuffer({ size: data.byteLength, usage: usage | U.COPY_DST });
		device.queue.writeBuffer(b, 0, data);
		return b;
	};
	const layouts = [false, true].map(hasDynamicOffset => device.createBindGroupLayout({ entries: [{ binding: 0, visibility, buffer: { hasDynamicOffset } }] }));
	const group = (layout, buffer, size) => device.createBindGroup({ layout, entries: [{ binding: 0, resource: { buffer, size } }] });
	const module = device.createShaderModule({ code });
	const pipeline = device.createRenderPipeline({
		layout: device.createPipelineLayout({ bindGroupLayouts: layouts }),
		vertex: { module, entryPoint: "vs_toned", buffers: [{ arrayStride: 8, attributes: [{ shaderLocation: 0, offset: 0, format: "uint32x2" }] }] },
		fragment: { module, entryPoint: "fs_toned", targets: [{ format: "r32uint" }] },
	});
	const texture = device.createTexture({ size: [side, side], format: "r32uint", usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC });
	const described = { colorAttachments: [{ view: texture.createView(), loadOp: "clear", storeOp: "store" }] };
	const range = n => [...Array(n).keys()];
	const materials = range(glazes).map(i => group(layouts[0], buffer(U.UNIFORM, Uint32Array.of(100 * i)), 4));
	const vertices = range(meshes).map(i => buffer(U.VERTEX, Uint32Array.of(0, 0, 1 + i % 3, 0, 1 + i % 3, 1 + i % 2, 0, 1 + i % 2)));
	const indices = range(meshes).map(() => buffer(U.INDEX, Uint16Array.of(0, 1, 2, 0, 2, 3)));
	const objects = new Uint32Array(6 * count), values = new Uint32Array(stride * count), uniforms = buffer(U.UNIFORM, values);
	const offsets = Uint32Array.from(range(count), i => 4 * stride * i), places = group(layouts[1], uniforms, 16);
	return { texture, objects: new Uint8Array(objects.buffer), render(moved) {
		const encoder = device.createCommandEncoder(), pass = encoder.beginRenderPass(described);
		pass.setPipeline(pipeline);
		for (let i = 0, mesh = -1, glaze = -1; i < count; i++) {
			for (let j = 0; moved && j < 3; j++) values[stride * i + j] = objects[6 * i + 2 + j];
			if (objects[6 * i + 1] !== glaze) pass.setBindGroup(0, materials[glaze = objects[6 * i + 1]]);
			if (objects[6 * i] !== mesh) {
				pass.setVertexBuffer(0, vertices[mesh = objects[6 * i]]);
				pass.setIndexBuffer(indices[mesh], "uint16");
			}
			pass.setBindGroup(1, places, offsets, i, 1);
			pass.drawIndexed(6);
		}
		pass.end();
		if (moved) device.queue.writeBuffer(uniforms, 0, values);
		device.queue.submit([encoder.finish()]);
	} };
}`

// BenchmarkFrame reports the median CPU time of the page's thread for a frame of 10,000 draws, and
// its ratio to that of plain JavaScript. The two take turns, and must give the same pixels.
func BenchmarkFrame(b *testing.B) {
	const count, meshCount, glazeCount = 10_000, 100, 20
	type object struct {
		mesh, glaze uint32
		place       batches.Place
	}
	for _, scene := range []string{"static", "moving", "churn", "unsorted"} {
		b.Run(scene, func(b *testing.B) {
			dev, random, objects := open(b), rand.New(rand.NewPCG(1, 2)), make([]object, count)
			for i := range uint32(count) {
				objects[i] = object{i * meshCount * glazeCount / count % meshCount, i * glazeCount / count, batches.Place{Shift: [2]uint32{i % 31, i % 29}, Tone: i}}
				if scene == "unsorted" {
					objects[i].mesh, objects[i].glaze = random.Uint32N(meshCount), random.Uint32N(glazeCount)
				}
			}
			var meshes [meshCount]gpu.Mesh
			for i := range uint32(meshCount) {
				w, h := 1+i%3, 1+i%2
				meshes[i] = gpu.NewIndexedMesh(dev, []batches.Corner{{}, {At: [2]uint32{w, 0}}, {At: [2]uint32{w, h}}, {At: [2]uint32{0, h}}}, []uint16{0, 1, 2, 0, 2, 3})
			}
			var glazes [glazeCount]gpu.Material[batches.GlazeGroup]
			for i := range glazes {
				glazes[i] = gpu.NewMaterial(batches.GlazeGroup{Glaze: gpu.NewBufferOf(dev, uint32(100*i))})
			}
			g := gpu.NewGraph(dev)
			target := gpu.NewTarget(g, "target", gpu.R32Uint, gpu.Fixed(batches.Side, batches.Side), gpu.Keep())
			pass := gpu.NewPass(g, "objects", batches.UintColorTargets{Color: target})
			solid := batches.NewToned(pass, batches.GlazeGroup{})
			pass.OnDraw(func() {
				for i := range objects {
					o := &objects[i]
					solid.SetGlazeGroup(glazes[o.glaze])
					solid.Draw(meshes[o.mesh], o.place)
				}
			})
			frame, raw := compile(b, g), dev.Driver().(*browser.Device)
			plain := js.Global().Call("eval", plainJavaScript).Invoke(raw.Raw(), batches.TonedDesc.Vertex.Module.Source, count, meshCount, glazeCount, batches.Side)
			handle, described, err := raw.ImportTexture(plain.Get("texture"))
			must(b, err)
			theirs := gpu.ImportTexture[gpu.Uint](dev, handle, described)
			times := map[string][]time.Duration{}
			measure := func(name string, render func()) {
				start := browsertest.ThreadTime(b)
				render()
				times[name] = append(times[name], browsertest.ThreadTime(b)-start)
			}
			for b.Loop() {
				for i := 0; scene != "static" && i < count; i++ {
					objects[i].place.Tone++
					if scene == "churn" {
						objects[i].mesh = (objects[i].mesh + 1) % meshCount
					}
				}
				js.CopyBytesToJS(plain.Get("objects"), store.SliceBytes(objects))
				measure("clock", func() {})
				measure("ours", func() { must(b, frame.Render(nil)) })
				got, err := target.Read(b.Context())
				measure("plain", func() { plain.Call("render", scene != "static" || times["plain"] == nil) })
				want, theirErr := theirs.Read(b.Context())
				must(b, errors.Join(err, theirErr))
				if !bytes.Equal(got, want) {
					b.Fatal("the pixels differ from the baseline's")
				}
			}
			median := func(name string) float64 { return float64(slices.Sorted(slices.Values(times[name]))[b.N/2]) }
			b.ReportMetric(median("ours")-median("clock"), "ns/op")
			b.ReportMetric((median("ours")-median("clock"))/(median("plain")-median("clock")), "×JavaScript")
		})
	}
}

package drivertest

import (
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

func testLoadAndClear(r *Rig) {
	target := r.Target(rgba8)
	pass := Cleared(target)
	pass.Colors[0].Clear = [4]float64{1, 1, 0, 1}
	r.Render(pass)
	pass.Colors[0].Ops = loadAndStore
	r.Render(pass, r.Use(r.Columns()), DrawColumns(1, 1, Blue))
	r.WantPicture(target, "YBYY YBYY YBYY YBYY")
	pass.Colors[0].Store = false
	r.Render(pass)
	r.WantPicture(target, ".... .... .... ....")
}

func testDraw(r *Rig) {
	target := r.Target(rgba8)
	r.Render(Cleared(target), r.Use(r.Columns()), DrawColumns(0, 2, Red), Do(driver.Draw, 0, 6, 2, 18, Green))
	r.WantPicture(target, "RR.B RR.B RR.B RR.B") // the second instance covers the first
}

func testVertexBuffers(r *Rig) {
	target := r.Target(rgba8)
	p, buffers := r.meshScene()
	p.State.Topology = desc.TriangleStrip
	r.Render(Cleared(target), append(buffers, r.Use(p), Do(driver.Draw, 0, 4, 3, 1, Green))...)
	r.WantPicture(target, "..GG ..GG BBWW BBWW")
}

func testDrawIndexed(r *Rig) {
	target := r.Target(rgba8)
	p, buffers := r.meshScene()
	short := r.Buffer(driver.BufferIndex, Bytes[uint16](0, 0, 0, 0, 0, 1, 2, 2, 1, 3))
	long := r.Buffer(driver.BufferIndex, Bytes[uint32](4, 5, 6, 0xffffffff, 6, 5, 7))
	list := r.Use(p)
	p.State.Topology, p.StripIndex = desc.TriangleStrip, 4
	const minusThree = 1<<32 - 3
	r.Render(Cleared(target), append(buffers,
		list, inSlot(2, Do(driver.SetIndexBuffer, short, 4, 16)), Do(driver.DrawIndexed, 0, 6, 2, 2, 1, Red),
		inSlot(4, Do(driver.SetIndexBuffer, long, 0, 28)), r.Use(p), Do(driver.DrawIndexed, 0, 7, 1, 0, minusThree, White))...)
	r.WantPicture(target, "RRGG RRGG ..WW ..WW")
}

func testDrawIndirect(r *Rig) {
	target := r.Target(rgba8)
	draws := r.Buffer(driver.BufferIndirect, Bytes[uint32](0, 6, 2, 0, 0, 6, 3, 1, 0, 0))
	indices := r.Buffer(driver.BufferIndex, Bytes[uint32](0, 12, 13, 14, 15, 16, 17))
	r.Render(Cleared(target), r.Use(r.Columns()), Do(driver.DrawIndirect, draws, 4),
		inSlot(4, Do(driver.SetIndexBuffer, indices, 0, 28)), Do(driver.DrawIndexedIndirect, draws, 20))
	r.WantPicture(target, "G.B. G.B. G.B. G.B.")
}

func testCull(r *Rig) {
	target, p := r.Target(rgba8), r.Columns()
	var commands []driver.Command
	for i := range uint32(4) {
		p.State.Front = []desc.Winding{desc.CounterClockwise, desc.Clockwise}[i/2]
		p.State.Cull = []desc.Cull{desc.CullBack, desc.CullFront}[i%2]
		commands = append(commands, r.Use(p), DrawColumns(i, 1, Red))
	}
	r.Render(Cleared(target), commands...)
	r.WantPicture(target, "R..R R..R R..R R..R")
}

// withDepth returns a pass with a depth target too, and the columns pipeline for it.
func (r *Rig) withDepth(target Target, format desc.Format, clear float32) (driver.Pass, driver.RenderPipeline) {
	r.Helper()
	pass, p := Cleared(target), r.Columns()
	pass.Depth = driver.DepthAttachment{View: r.Target(format).View, Depth: clearAndStore, ClearDepth: clear}
	p.Depth = format
	return pass, p
}

func testViewport(r *Rig) {
	target := r.Target(rgba8)
	pass, p := r.withDepth(target, "depth32float", 0.5)
	viewport := func(v ...float32) driver.Command { return Do(driver.SetViewport, 0, Floats(v...)...) }
	r.Render(pass, r.Use(p),
		viewport(1, 2, 3, 1, 0, 0.25), DrawColumns(0, 4, White), // brought in front of 0.5
		viewport(0, 0, 4, 4, 0.75, 1), DrawColumns(0, 4, Red)) // pushed behind it
	r.WantPicture(target, ".... .... .WWW ....")
}

func testScissor(r *Rig) {
	target, use := r.Target(rgba8), r.Use(r.Columns())
	r.Render(Cleared(target), use, Do(driver.SetScissor, 0, 1, 2, 3, 1), DrawColumns(0, 4, Green))
	r.WantPicture(target, ".... .... .GGG ....")
}

func testBlendAndMask(r *Rig) {
	target, p := r.Target(rgba8), r.Columns()
	p.State.Colors[0] = desc.ColorState{Blend: desc.BlendAdd, Masked: desc.Blue}
	r.Render(Cleared(target), r.Use(p), DrawColumns(0, 2, Red), DrawColumns(1, 2, Green), DrawColumns(3, 1, White))
	r.WantPicture(target, "RYGY RYGY RYGY RYGY")
}

func testBlendConstant(r *Rig) {
	target, p := r.Target(rgba8), r.Columns()
	p.State.Colors[0].Blend = desc.BlendConstant
	r.Render(Cleared(target), r.Use(p),
		Do(driver.SetBlendConstant, 0, Floats(0.2, 0.4, 0.6, 0.8)...), DrawColumns(0, 1, White),
		Do(driver.SetBlendConstant, 0, Floats(1, 0, 0.2, 1)...), DrawColumns(1, 1, White))
	r.wantTexel(target, 0, 0, [4]int{51, 102, 153, 204})
	r.wantTexel(target, 1, 0, [4]int{255, 0, 51, 255})
}

func testDepth(r *Rig) {
	target := r.Target(rgba8)
	pass, p := r.withDepth(target, "depth24plus", 0.75)
	r.Render(pass, r.Use(p), DrawColumns(0, 2, Green), DrawColumns(1, 2, Blue), DrawColumns(0, 4, White))
	r.WantPicture(target, "GGB. GGB. GGB. GGB.")

	pass.Depth.Depth = driver.Ops{Load: driver.LoadReadOnly}
	p.State.DepthTest, p.State.DepthWrite = desc.Greater, desc.DepthWriteOff
	r.Render(pass, r.Use(p), DrawColumns(0, 4, White), DrawColumns(0, 4, Blue))
	r.WantPicture(target, "BBWW BBWW BBWW BBWW")
}

func testDepthOnlyAndComparison(r *Rig) {
	const format = "depth32float"
	depth, p := r.Target(format), r.Columns()
	p.Fragment, p.Colors, p.Depth = driver.Stage{}, nil, format
	r.Render(driver.Pass{Depth: driver.DepthAttachment{View: depth.View, Depth: clearAndStore, ClearDepth: 1}},
		r.Use(p), DrawColumns(1, 1, Green), DrawColumns(2, 1, Blue))
	row := region(depth.Texture, 0, [3]int{}, [3]int{Side, Side, 1})
	row.Aspect = driver.DepthOnly
	r.wantBytes(r.texels(row, 4*Side, Side)[:4*Side], Bytes[float32](1, 0.375, 0.625, 1))

	out, outputs := r.output(4)
	inputs := r.group(desc.Compute, boundTexture(depth.View, desc.Depth),
		r.boundSampler(desc.ComparisonSampler, "nearest", "clamp-to-edge", desc.Less))
	r.compute(r.computer(outputWGSL+`
		@group(1) @binding(0) var depths: texture_depth_2d;
		@group(1) @binding(1) var nearer: sampler_comparison;
		@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
			out[i] = u32(textureSampleCompareLevel(depths, nearer, vec2((f32(i) + 0.5) / 4, 0.5), 0.5));
		}`, nil, outputs, inputs), setGroup(0, outputs), setGroup(1, inputs), dispatchOne)
	r.wantBuffer(out, 1, 0, 1, 1)
}

func testStencil(r *Rig) {
	target := r.Target(rgba8)
	pass, p := r.withDepth(target, "depth24plus-stencil8", 1)
	pass.Depth.Stencil, pass.Depth.ClearStencil = clearAndStore, 3
	p.State.DepthTest = desc.Always
	p.State.Stencil.Front = desc.StencilFace{Pass: desc.StencilReplace}
	p.State.Stencil.NoWrite = 0x10
	reference := func(n uint32) driver.Command { return Do(driver.SetStencilReference, 0, n) }
	r.Render(pass, r.Use(p), reference(0x15), DrawColumns(0, 1, Red), reference(0x26), DrawColumns(1, 1, Red))

	pass.Depth.Stencil = driver.Ops{Load: driver.LoadReadOnly}
	pass.Depth.Depth = driver.Ops{Load: driver.LoadReadOnly}
	p.State.DepthWrite = desc.DepthWriteOff
	p.State.Stencil = desc.Stencil{Front: desc.StencilFace{Test: desc.Equal}, NoRead: 0x20, NoWrite: 0xff}
	r.Render(pass, r.Use(p), reference(5), DrawColumns(0, 4, Green), reference(6), DrawColumns(0, 4, Blue), reference(3), DrawColumns(0, 3, White))
	r.WantPicture(target, "GBW. GBW. GBW. GBW.")
}

func testSeveralTargets(r *Rig) {
	colors, rows, p := r.Target(rgba8), r.Target("r32uint"), r.Columns()
	p.Fragment.Entry, p.Colors = "two", []desc.Format{rgba8, "", "r32uint"}
	pass := Cleared(colors, Target{}, rows)
	pass.Colors[1], pass.Colors[2].Clear = driver.ColorAttachment{}, [4]float64{7}
	r.Render(pass, r.Use(p), DrawColumns(1, 1, Green))
	r.WantPicture(colors, ".G.. .G.. .G.. .G..")
	r.wantBytes(r.texels(region(rows.Texture, 0, [3]int{}, [3]int{2, 2, 1}), 8, 2), Bytes[uint32](7, 100, 7, 101))
}

func testResolve(r *Rig) {
	t := flat(rgba8, driver.TextureAttachment)
	t.Samples = 4
	target, pass, p := r.Target(rgba8), Cleared(r.viewed(t)), r.Columns()
	pass.Colors[0].Resolve, pass.Colors[0].Store, p.Samples = target.View, false, 4
	// One triangle fills the lower right half of column 0.
	r.Render(pass, r.Use(p), Do(driver.Draw, 0, 3, 1, 0, White), DrawColumns(2, 1, White))
	r.wantTexel(target, 2, 1, [4]int{255, 255, 255, 255})
	r.wantTexel(target, 1, 1, [4]int{})
	// In row 2 its edge is x = (2 - y) / 4. Of the standard samples (3, 1), (7, 3),
	// (1, 5) and (5, 7), in eighths, the second and the fourth lie to its right.
	r.wantTexel(target, 0, 2, [4]int{128, 128, 128, 128})
}

func testMipAndLayerTarget(r *Rig) {
	t := flat(rgba8, driver.TextureAttachment|copyBothWays)
	t.Width, t.Height, t.Mips, t.Layers = 8, 2, 2, 3
	texture := r.texture(t)
	r.Render(Cleared(Target{View: r.view(texture, desc.D2, 1, 2)}), r.Use(r.Columns()), DrawColumns(1, 2, Red))
	r.wantRegion(region(texture, 1, [3]int{}, [3]int{4, 1, 3}), ".... .... .RR.")
}

func testSliceTarget(r *Rig) {
	t := flat(rgba8, driver.TextureAttachment|copyBothWays)
	t.Dimension, t.Height, t.Layers = desc.D3, 1, 3
	volume := r.viewed(t)
	r.Must(r.Device.WriteTexture(region(volume.Texture, 0, [3]int{}, [3]int{4, 1, 3}), painted("GGGGGGGGGGGG"), 16))
	pass := Cleared(volume)
	pass.Colors[0].Slice = 1
	r.Render(pass, r.Use(r.Columns()), DrawColumns(1, 2, Blue))
	r.wantRegion(region(volume.Texture, 0, [3]int{}, [3]int{4, 1, 3}), "GGGG .BB. GGGG")
}

func testBundle(r *Rig) {
	target := r.Target(rgba8)
	p, buffers := r.meshScene()
	indices := r.Buffer(driver.BufferIndex, Bytes[uint16](1, 2, 3, 3, 2, 4))
	draws := r.Buffer(driver.BufferIndirect, Bytes[uint32](6, 1, 0, 0, 0))
	counter := r.Buffer(driver.BufferStorage, make([]byte, 2*offsetStep))
	group := r.group(desc.Fragment, boundBuffer(desc.Storage, counter, 4, true))
	counting := r.Columns()
	counting.Layout, counting.Fragment = r.Layout(group), driver.Stage{Entry: "main", Shader: r.Shader(`
		@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
		@fragment fn main() -> @location(0) vec4f { atomicAdd(&count, 1); return vec4f(1, 1, 0, 1); }`)}
	commands := slices.Concat(buffers, []driver.Command{
		r.Use(p), inSlot(2, Do(driver.SetIndexBuffer, indices, 0, 12)),
		Do(driver.DrawIndexed, 0, 6, 2, 0, 0, Blue), Do(driver.DrawIndexedIndirect, draws, 0),
		r.Use(counting), setGroup(0, group, offsetStep), Do(driver.DrawIndirect, draws, 0), DrawColumns(3, 1, 0),
	})
	bundle := r.Keep(driver.KindBundle)(r.Device.CreateBundle(driver.Bundle{Label: "scene", Attachments: p.Attachments, Commands: commands}))
	clear(commands)
	for frame := range uint32(3) {
		r.wantBytes(r.Read(counter, offsetStep+4)[offsetStep:], Bytes(8*frame)) // making the bundle shades nothing
		r.Render(Cleared(target), Do(driver.ExecuteBundle, bundle))
		r.WantPicture(target, "YR.Y YR.Y YBWY YBWY")
	}
}

// testLongList is longer than any buffer that a driver is likely to translate into.
func testLongList(r *Rig) {
	const passes = 100
	target, p := r.Target(rgba8), r.Columns()
	p.State.Colors[0].Blend = desc.Blend{
		Color: desc.BlendTerm{Op: desc.Add, Src: desc.Constant, Dst: desc.One},
		Alpha: desc.BlendTerm{Op: desc.Add, Src: desc.One, Dst: desc.Zero},
	}
	use, strip := r.Use(p), flat(rgba8, copyBothWays)
	strip.Width, strip.Height = 1, passes
	history := r.texture(strip)
	var list driver.List
	var want []byte
	for i := range uint32(passes) {
		pass := Cleared(target)
		pass.Colors[0].Clear[2] = float64(i) / 255
		list.Passes = append(list.Passes, pass)
		list.Copies = append(list.Copies, driver.Copy{
			FromTexture: region(target.Texture, 0, [3]int{}, [3]int{1, 1, 1}),
			ToTexture:   region(history, 0, [3]int{0, int(i)}, [3]int{1, 1, 1}),
		})
		list.Commands = append(list.Commands, Do(driver.BeginRenderPass, 0, i), use,
			Do(driver.SetBlendConstant, 0, Floats(float32(2*i)/255, 0, 0, 0)...), DrawColumns(0, 1, White))
		list.Commands = append(list.Commands, slices.Repeat([]driver.Command{DrawColumns(1, 1, Red)}, int(i))...)
		list.Commands = append(list.Commands, driver.Command{Op: driver.EndPass}, Do(driver.CopyTexture, 0, i))
		want = append(want, byte(2*i), 0, byte(i), 255)
	}
	r.Must(r.Device.Submit(&list))
	r.wantBytes(r.texels(region(history, 0, [3]int{}, [3]int{1, passes, 1}), 4, passes), want)
}

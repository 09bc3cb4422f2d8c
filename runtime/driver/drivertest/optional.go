package drivertest

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// ability returns the device as one of the optional interfaces, or skips the test.
func ability[T any](r *Rig) T {
	r.Helper()
	able, ok := r.Device.(T)
	if !ok {
		r.Skipf("the device does not implement %T", new(T))
	}
	return able
}

func (r *Rig) needMultiDraw() {
	r.Helper()
	if r.Device.Info().MultiDraw == driver.NoMultiDraw {
		r.Skip("the device takes no count in an indirect draw")
	}
}

// testMultiDraw draws the middle of each array of arguments, in a pass and in a bundle.
func testMultiDraw(r *Rig) {
	r.needMultiDraw()
	target, p := r.Target(rgba8), r.Columns()
	// A draw of n instances ends in colour n - 1. The second of each array covers part of the first.
	plain := r.Buffer(driver.BufferIndirect, Bytes[uint32](24, 4, 0, 0 /**/, 12, 1, 0, 0 /**/, 6, 2, 6, 0 /**/, 24, 4, 0, 0))
	indexed := r.Buffer(driver.BufferIndirect, Bytes[uint32](9 /**/, 12, 3, 0, 12, 0 /**/, 6, 4, 6, 12, 0 /**/, 0, 1, 0, 0, 0 /**/, 12, 1, 0, 0, 0))
	indices := r.Buffer(driver.BufferIndex, Bytes[uint16](0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11))
	commands := []driver.Command{
		r.Use(p), inSlot(2, Do(driver.SetIndexBuffer, indices, 0, 24)),
		Do(driver.DrawIndirect, plain, 16, 2), Do(driver.DrawIndexedIndirect, indexed, 4, 3),
	}
	r.Render(Cleared(target), commands...)
	r.WantPicture(target, "RGBW RGBW RGBW RGBW")

	target = r.Target(rgba8)
	bundle := driver.Bundle{Attachments: p.Attachments, Commands: commands}
	r.Render(Cleared(target), Do(driver.ExecuteBundle, r.Keep(driver.KindBundle)(r.Device.CreateBundle(bundle))))
	r.WantPicture(target, "RGBW RGBW RGBW RGBW")

	for _, count := range []uint32{4, 1<<32 - 1} {
		commands[2].Args[1] = count
		r.wantRefusal("draws past the end of their arguments", r.Device.Submit(RenderList(Cleared(target), commands...)))
		r.wantRefusal("a bundle of such draws", r.discard(driver.KindBundle)(r.Device.CreateBundle(bundle)))
	}
}

func testIndirectFirstInstance(r *Rig) {
	r.needMultiDraw()
	r.need("indirect-first-instance")
	target := r.Target(rgba8)
	r.Render(Cleared(target), r.Use(r.Columns()),
		Do(driver.DrawIndirect, r.Buffer(driver.BufferIndirect, Bytes[uint32](6, 1, 0, White, 6, 1, 6, Blue, 6, 2, 18, Red)), 0, 3))
	r.WantPicture(target, "WB.G WB.G WB.G WB.G")

	p, buffers := r.meshScene() // the first instance picks from a vertex buffer too
	indices := r.Buffer(driver.BufferIndex, Bytes[uint16](0, 1, 2, 2, 1, 3))
	r.Render(Cleared(target), append(buffers, r.Use(p), inSlot(2, Do(driver.SetIndexBuffer, indices, 0, 12)),
		Do(driver.DrawIndexedIndirect, r.Buffer(driver.BufferIndirect, Bytes[uint32](6, 1, 0, 1, White, 6, 2, 0, 1, Green)), 0, 2))...)
	r.WantPicture(target, "..GG ..GG BBWW BBWW")
}

// poll waits for a read that has been started.
func (r *Rig) poll(p driver.Poller, buffer driver.Handle, size int) ([]byte, error) {
	into := make([]byte, size)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if done, err := p.PollRead(buffer, into); done || err != nil {
			return into, err
		}
	}
	r.Fatal("the read never ends")
	return nil, nil
}

func testPolledReads(r *Rig) {
	p, source := ability[driver.Poller](r), r.Buffer(0, make([]byte, 8))
	buffers := []driver.Handle{r.readback(12), r.readback(12), r.readback(12)}
	fill := func(to driver.Handle, n uint32) *driver.List {
		return &driver.List{
			Writes: []driver.Write{{Buffer: source, Data: Bytes(n, n+1)}},
			Copies: []driver.Copy{{From: source, To: to, Size: 8}}, Commands: []driver.Command{{Op: driver.CopyBuffer}},
		}
	}
	for round := range uint32(2) { // frames go on while several reads are open, and a buffer serves again
		for i, buffer := range buffers {
			r.Must(r.Device.Submit(fill(buffer, 100*round+10*uint32(i))))
			r.Must(p.StartRead(buffer, 8))
		}
		r.wantWorking()
		for i, buffer := range slices.Backward(buffers) {
			got, err := r.poll(p, buffer, 8)
			r.Must(err)
			r.wantBytes(got, Bytes(100*round+10*uint32(i), 100*round+10*uint32(i)+1))
		}
	}

	buffer, into := buffers[0], make([]byte, 4)
	r.Must(r.Device.WriteBuffer(driver.Write{Buffer: buffer, Data: Bytes[uint32](7)}))
	r.Must(p.StartRead(buffer, 4))
	r.wantRefusal("a second read at once", p.StartRead(buffer, 4))
	r.wantRefusal("a copy to a buffer that is being read", r.Device.Submit(fill(buffer, 1)))
	r.Must(r.Device.ReadBuffer(r.Context(), buffer, into))
	r.wantBytes(into, Bytes[uint32](7))
	_, err := p.PollRead(buffer, into)
	r.wantRefusal("polling a read that has ended", err)

	for what, read := range map[string]struct {
		buffer       driver.Handle
		asked, taken int
	}{"past the end": {buffer, 16, 16}, "of a buffer that cannot be mapped": {source, 4, 4}, "into another length": {buffer, 8, 4}} {
		err = p.StartRead(read.buffer, read.asked)
		if err == nil {
			_, err = r.poll(p, read.buffer, read.taken)
		}
		r.wantRefusal("a read "+what, err)
	}

	dropped, err := r.Device.CreateBuffer(driver.Buffer{Size: 8, Usage: driver.BufferMapRead | driver.BufferCopyDst})
	r.Must(err)
	r.Must(r.Device.Submit(fill(dropped, 1)))
	r.Must(p.StartRead(dropped, 8))
	r.Device.Release(driver.KindBuffer, dropped)
	r.wantWorking()
}

func testOcclusion(r *Rig) {
	const count = 6
	queries := r.Keep(driver.KindQuerySet)(ability[driver.OcclusionQuerier](r).CreateOcclusionQueries("seen", count))
	pass, p := r.withDepth(r.Target(rgba8), "depth32float", 1)
	pass.Occlusion = queries
	use, end := r.Use(p), Do(driver.EndOcclusion, 0)
	begin := func(index uint32) driver.Command { return Do(driver.BeginOcclusion, 0, index) }
	results := r.Buffer(driver.BufferQueryResolve, bytes.Repeat([]byte{9}, offsetStep+8*count))
	for wall, want := range map[uint32]string{0: "010-1", 2: "100-1"} { // a wall hides two columns
		list := RenderList(pass, use, DrawColumns(wall, 2, Green),
			begin(1), DrawColumns(0, 1, Blue), end, begin(2), DrawColumns(3, 1, Blue), end,
			begin(3), end, begin(5), DrawColumns(0, 1, Red), end)
		list.Copies = []driver.Copy{{From: queries, FromOffset: 1, Size: count - 1, To: results, ToOffset: offsetStep}}
		list.Commands = append(list.Commands, Do(driver.ResolveOcclusion, 0, 0))
		r.Must(r.Device.Submit(list))
		data := r.Read(results, offsetStep+8*count)[offsetStep:]
		for i, seen := range want { // a dash is a query that never ran
			if samples := binary.LittleEndian.Uint64(data[8*i:]); (samples != 0) != (seen == '1') {
				r.Errorf("with the wall at %d, query %d has the result %d", wall, i+1, samples)
			}
		}
	}
	for what, commands := range map[string][]driver.Command{
		"with no end": {begin(0)}, "with no beginning": {end}, "within another": {begin(0), begin(1), end, end},
		"past the set": {begin(count), end}, "twice in a pass": {begin(0), end, begin(0), end},
	} {
		r.wantRefusal("a query "+what, r.Device.Submit(RenderList(pass, commands...)))
	}
	pass.Occlusion = 0
	r.wantRefusal("a query with no set", r.Device.Submit(RenderList(pass, begin(0), end)))
}

// testSeveralSubmissions has passes, and the resolve of a query, that depend on an earlier submission of their list.
func testSeveralSubmissions(r *Rig) {
	target, results := r.Target(rgba8), r.Buffer(driver.BufferQueryResolve, make([]byte, 8))
	first, later, use := Cleared(target), Cleared(target), r.Use(r.Columns())
	first.Occlusion = r.Keep(driver.KindQuerySet)(ability[driver.OcclusionQuerier](r).CreateOcclusionQueries("seen", 1))
	later.Colors[0].Load = driver.LoadKeep
	list := RenderList(first, use, Do(driver.BeginOcclusion, 0, 0), DrawColumns(0, 1, Red), Do(driver.EndOcclusion, 0))
	list.Passes, list.Copies = append(list.Passes, later), []driver.Copy{{From: first.Occlusion, Size: 1, To: results}}
	for _, column := range []driver.Command{DrawColumns(1, 1, Green), DrawColumns(3, 1, Blue)} {
		pass := []driver.Command{Do(driver.BeginRenderPass, 0, 1), use, column, Do(driver.EndPass, 0)}
		list.Commands = append(list.Commands, slices.Repeat(pass, driver.PassesPerSubmission/2+1)...)
	}
	list.Commands = append(list.Commands, Do(driver.ResolveOcclusion, 0, 0))
	r.Must(r.Device.Submit(list))
	r.WantPicture(target, "RG.B RG.B RG.B RG.B")
	if binary.LittleEndian.Uint64(r.Read(results, 8)) == 0 {
		r.Error("the query of the first pass is lost")
	}
}

// testTwins clears an image to a grey through each of its views.
func testTwins(r *Rig) {
	if !r.Device.Info().Twins {
		r.Skip("the device has no views in another format")
	}
	for _, format := range []desc.Format{rgba8, driver.Twin(rgba8)} {
		t := flat(format, driver.TextureAttachment|driver.TextureSampled|copyBothWays)
		t.Twin = true
		target, views := r.viewed(t), map[desc.Format]driver.Handle{}
		views[format] = target.View
		views[driver.Twin(format)] = r.Keep(driver.KindView)(r.Device.CreateView(driver.View{
			Texture: target.Texture, Dimension: desc.D2, Aspect: driver.AllAspects, Mips: 1, Layers: 1, Format: driver.Twin(format),
		}))
		for as, stored := range map[desc.Format]int{rgba8: 51, driver.Twin(rgba8): 124} {
			pass := Cleared(Target{View: views[as]})
			pass.Colors[0].Clear = [4]float64{0.2, 0.2, 0.2, 1}
			r.Render(pass)
			r.wantTexel(target, 1, 1, [4]int{stored, stored, stored, 255})
		}
	}
}

func testSamplerLevels(r *Rig) {
	t := flat(rgba8, driver.TextureSampled|copyBothWays)
	t.Mips = 3
	texture := r.texture(t)
	for mip, letter := range []string{"R", "G", "B"} {
		side := Side >> mip
		r.Must(r.Device.WriteTexture(region(texture, mip, [3]int{}, [3]int{side, side, 1}), bytes.Repeat(painted(letter), side*side), 4*side))
	}
	view := r.Keep(driver.KindView)(r.Device.CreateView(driver.View{Texture: texture, Dimension: desc.D2, Aspect: driver.AllAspects, Mips: 3, Layers: 1}))
	for levels, want := range map[[2]float32][]uint32{{0, 0}: {100, 100}, {0, 1}: {100, 10}, {1, 32}: {10, 1}} {
		sampler := r.Keep(driver.KindSampler)(r.Device.CreateSampler(driver.Sampler{
			WrapU: "repeat", WrapV: "repeat", WrapW: "repeat", Mag: "linear", Min: "linear", Mip: "linear",
			MinLOD: levels[0], MaxLOD: levels[1], Anisotropy: 1,
		}))
		out, outputs := r.output(2)
		inputs := r.group(desc.Compute, boundTexture(view, desc.Float), bound{desc.Binding{Type: desc.FilteringSampler}, driver.KindSampler, sampler})
		r.compute(r.computer(outputWGSL+`
			@group(1) @binding(0) var image: texture_2d<f32>;
			@group(1) @binding(1) var clamped: sampler;
			@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {
				out[i] = u32(dot(round(textureSampleLevel(image, clamped, vec2(0.5), f32(2 * i)).rgb), vec3f(100, 10, 1)));
			}`, nil, outputs, inputs), setGroup(0, outputs), setGroup(1, inputs), dispatchOne)
		r.wantBuffer(out, want...)
	}
}

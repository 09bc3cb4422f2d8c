package runtime_test

import (
	"slices"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// drawsMesh adds a pass that draws, in white, what mesh holds in each frame.
func (r *rig) drawsMesh(mesh *gpu.Mesh) {
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	white := gen.NewWhite(pass, r.view())
	pass.OnDraw(func() { white.Draw(*mesh) })
}

func TestAppendKeepsWhatTheGPUWrote(t *testing.T) {
	r := newRig(t)
	counts := gpu.NewArray[uint32](r.dev, 0)
	gen.AddCount(r.g, gen.CountsGroup{Counts: counts}, gpu.Over(counts))
	var want []uint32
	for i := range uint32(9) {
		counts.Append(10*i, i)
		want = append(want, 10*i, i)
		r.compute()
		for i := range want {
			want[i]++
		}
	}
	r.counted(counts, want...)
	counts.Slice(0, 2).Append(1)
	wantError(t, counts.Err(), "a slice or a scratch array keeps its length")
}

func TestAppendOfOddNumbersOfShortIndices(t *testing.T) {
	r := newRig(t)
	indices, want := gpu.NewArray[uint16](r.dev, 1), []uint16{0}
	for i := range uint16(7) {
		added := []uint16{300 * i, i + 1, 7}[:1+i%3]
		indices.Append(added...)
		want = append(want, added...)
	}
	got, err := indices.Read(t.Context())
	must(t, err)
	r.equal("indices", got, want)
}

func TestScratchFollowsALength(t *testing.T) {
	r := newRig(t)
	addends, pairs := gpu.NewArrayOf(r.dev, []uint32{5}), gpu.NewArray[[2]float32](r.dev, 1)
	sums := gpu.NewScratchFor[uint32](r.g, "sums", gpu.NewScratchFor[rgba](r.g, "between", pairs))
	var during func()
	gpu.AddUpload(r.g, "upload", pairs, func() { during() })
	gen.AddSum(r.g, gen.SumGroup{Counts: sums, Addends: addends}, gpu.Over(sums)).Keep()
	during = func() {}
	for _, length := range []int{1, 3, 70, 2} {
		values := make([]uint32, length)
		for i := range values {
			values[i] = uint32(length + i)
		}
		addends.Set(values)
		pairs.Set(make([][2]float32, length))
		r.compute()
		r.counted(sums, values...)
	}
	pairs.Set(nil)
	r.compute()
	r.counted(sums)
	sums = gpu.NewScratchFor[uint32](r.g, "late", pairs)
	gen.AddCount(r.g, gen.CountsGroup{Counts: sums}, gpu.Over(sums)).Keep()
	r.frame.Close()
	r.frame, during = nil, func() { pairs.Append([2]float32{}) }
	r.failsToRender(nil, `"late" follows the length of`, "change it before Render")
}

func TestAnArrayOfIndirectArgumentsIsOneCall(t *testing.T) {
	r := newRig(t)
	squares := slices.Concat(square(0), square(1), square(2), square(3))
	args := gpu.NewArray[gpu.DrawArgs](r.dev, 0)
	mesh := gpu.NewMesh(r.dev, squares).IndirectEach(args)
	r.drawsMesh(&mesh)
	r.shows("....")
	for _, c := range []struct {
		square uint32
		want   string
	}{{3, "...W"}, {0, "W..W"}, {1, "WW.W"}} {
		args.Append(gpu.DrawArgs{Vertices: 6, Instances: 1, FirstVertex: 6 * c.square})
		r.shows(c.want)
		r.equal("calls", r.sent.count(driver.DrawIndirect), 1)
	}
	mesh = mesh.IndirectEach(args.Slice(1, 3))
	r.shows("WW..")
	mesh = gpu.NewIndexedMesh(r.dev, squares, []uint16{0, 1, 2, 3, 4, 5}).IndirectIndexedEach(gpu.NewArrayOf(r.dev,
		[]gpu.DrawIndexedArgs{{Indices: 6, Instances: 1, BaseVertex: 6}, {}, {Indices: 6, Instances: 1, BaseVertex: 18}}))
	r.shows(".W.W")
}

func TestARemovedPassIsInNoLaterFrame(t *testing.T) {
	r := newRig(t)
	r.paint("left", r.g.Screen(), band(0, 1, inkRed, 0))
	middle := r.paint("middle", r.g.Screen(), band(1, 2, inkGreen, 0))
	var right gpu.RenderPass[gen.ColorTargets]
	r.g.Sized(func(gpu.Size) {
		r.paint("unwanted", r.g.Screen(), band(2, 3, inkWhite, 0)).Remove()
		right = r.paint("right", r.g.Screen(), band(3, 4, inkBlue, 0))
	})
	r.shows("RG.B")
	middle.Remove()
	middle.Remove()
	r.shows("RG.B")
	r.frame.Close()
	r.frame = nil
	r.shows("R..B")
	right.Remove()
	r.failsToRender(r.screen, `"right" cannot be removed`)
}

func TestAKeptTargetOutlastsItsPasses(t *testing.T) {
	r := newRig(t)
	baked := r.target("baked", gpu.Persistent())
	bake := r.paint("bake", baked, band(0, 2, inkRed, 0))
	r.paint("other", r.g.Screen(), band(0, 4, inkBlue, 0))
	recompile := func() {
		old := r.frame
		r.frame = compile(t, r.g)
		old.Close()
	}
	r.shows("BBBB")
	bake.Remove()
	recompile()
	r.shows("BBBB")
	r.near(r.reds(baked), 0, 1, 1, 0, 0)
	show := gpu.AddCopy(r.g, "show", r.g.Screen(), baked)
	recompile()
	r.shows("RR..")
	show.Remove()
	recompile()
	r.frame.Close()
	_, err := baked.Read(r.Context())
	wantError(t, err, "frames are closed")
}

func TestConstantsSupplyWhatAMeshLacks(t *testing.T) {
	r := newRig(t)
	dye := gpu.NewBufferOf(r.dev, gen.Dye{Color: [4]uint8{51, 102, 153, 255}})
	corners := gpu.VertexStream(gpu.NewArrayOf(r.dev, append(square(0), square(2)...)))
	mesh := gpu.MeshOf(gpu.ConstantStream(dye), corners)
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	dyeing := gen.NewDyeing(pass, r.view())
	pass.OnDraw(func() { dyeing.Draw(mesh.Instanced(2)) })
	r.shows("x.x.")
	dye.Set(gen.Dye{Color: [4]uint8{0, 255, 0, 255}})
	r.shows("G.G.")
	mesh = gpu.MeshOf(gpu.ConstantStream(dye), corners, gpu.VertexStream(gpu.NewArrayOf(r.dev, slices.Repeat([]gen.Dye{{Color: [4]uint8{255}}}, 12))))
	r.shows("R.R.")
}

func TestFieldsAreFoundByName(t *testing.T) {
	r := newRig(t)
	type particle struct {
		Age    float32
		By, At [2]float32
	}
	var corners []particle
	for _, p := range square(0) {
		corners = append(corners, particle{Age: 9, By: [2]float32{7, 7}, At: p.At})
	}
	particles := gpu.NewArrayOf(r.dev, []particle{{Age: 1, By: [2]float32{3, 0}}, {By: [2]float32{1, 0}, At: [2]float32{5, 5}}})
	mesh := gpu.MeshOf(gpu.VertexFields[gen.Point](gpu.NewArrayOf(r.dev, corners)), gpu.InstanceFields[gen.Offset](particles))
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	moved := gen.NewMoved(pass, r.view())
	pass.OnDraw(func() { moved.Draw(mesh) })
	r.shows(".(1 255 0).G")
	for words, stream := range map[string]gpu.Stream{
		"has no field with the name": gpu.VertexFields[gen.Dye](particles),
		"is [2]uint32, but that of":  gpu.VertexFields[gen.Point](gpu.NewArray[struct{ At [2]uint32 }](r.dev, 1)),
		"or use LayoutStream":        gpu.VertexFields[gen.Dye](gpu.NewArray[struct{ Color [8]uint8 }](r.dev, 1)),
		"is [5]float32, but that of": gpu.VertexFields[gen.Point](gpu.NewArray[struct{ At [5]float32 }](r.dev, 1)),
		"both must be structs":       gpu.VertexFields[gen.Point](gpu.NewArray[rgba](r.dev, 1)),
	} {
		wantError(t, gpu.MeshOf(stream).Err(), words)
	}
}

// floatDye is gen.Dye with no format directive.
type floatDye struct{ Color rgba }

func (floatDye) VertexLayout() *desc.VertexLayout {
	return &desc.VertexLayout{Stride: 16, Attributes: []desc.Attribute{{Location: 1, Format: "float32x4"}}}
}

func dyed[C any](r *rig, color C) gpu.Stream {
	return gpu.VertexFields[floatDye](gpu.NewArrayOf(r.dev, slices.Repeat([]struct{ Color C }{{color}}, 6)))
}

func TestFieldsMayHaveAnotherLength(t *testing.T) {
	r := newRig(t)
	var corners []struct{ At [3]float32 }
	for _, p := range square(0) {
		corners = append(corners, struct{ At [3]float32 }{[3]float32{p.At[0], p.At[1], 9}})
	}
	longer := gpu.VertexFields[gen.Point](gpu.NewArrayOf(r.dev, corners))
	var mesh gpu.Mesh
	image := gpu.NewTarget(r.g, "image", gpu.RGBA16Float, gpu.Fixed(4, 1), gpu.Keep())
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: image})
	dyeing := gen.NewDyeing(pass, r.view())
	pass.OnDraw(func() { dyeing.Draw(mesh) })
	for want, shorter := range map[rgba]gpu.Stream{
		{2, 0, 0, 1}: dyed(r, float32(2)),
		{2, 3, 0, 1}: dyed(r, [2]float32{2, 3}),
		{2, 3, 4, 1}: dyed(r, [3]float32{2, 3, 4}),
	} {
		mesh = gpu.MeshOf(longer, shorter)
		r.compute()
		r.equal("the pixels", r.pixels(image), []rgba{want, {}, {}, {}})
	}
}

package runtime_test

import (
	"context"
	"slices"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

func TestKindsOfWork(t *testing.T) {
	r := newRig(t)
	volume := gpu.NewTextureOf[gpu.Dim3D](r.dev, "volume", gpu.R8Unorm, 18, 10, gpu.Layers(14), gpu.Mips(2))
	args := gpu.NewArrayOf(r.dev, []gpu.DispatchArgs{{}, {X: 4, Y: 5, Z: 6}})
	for name, c := range map[string]struct {
		work gpu.Work
		want []uint32 // workgroups of 4 × 2 × 3
	}{
		"workgroups":   {gpu.Workgroups(3, 2), []uint32{3, 2, 1}},
		"elements":     {gpu.Elements(9, 4, 4), []uint32{3, 2, 2}},
		"none":         {gpu.Elements(5, 0), []uint32{0, 0, 0}},
		"an array":     {gpu.Over(gpu.NewArray[rgba](r.dev, 13)), []uint32{4, 1, 1}},
		"a texture":    {gpu.Over(volume), []uint32{5, 5, 5}},
		"a mip level":  {gpu.Over(volume.Mip(1)), []uint32{3, 3, 3}},
		"indirect":     {gpu.Indirect(args.At(1)), []uint32{4, 5, 6}},
		"none of that": {gpu.Indirect(args.At(0)), []uint32{0, 0, 0}},
	} {
		r.run(name, func(r *rig) {
			groups := gpu.NewArray[uint32](r.dev, 3)
			gen.AddMeasure(r.g, gen.CountsGroup{Counts: groups}, c.work)
			r.compute()
			r.counted(groups, c.want...)
		})
	}
	r.run("a workgroup size from an override", func(r *rig) {
		counts := gpu.NewArray[uint32](r.dev, 8)
		gen.AddCount(r.g, gen.CountsGroup{Counts: counts}, gpu.Elements(5), gpu.Override("side", 3))
		r.compute()
		r.counted(counts, 1, 1, 1, 1, 1, 1, 0, 0)
	})
}

func TestDispatchesOfOnePassAreOrdered(t *testing.T) {
	r := newRig(t)
	scratch, args := gpu.NewScratch[uint32](r.g, "scratch", 6), gpu.NewScratch[uint32](r.g, "args", 3)
	total := gpu.NewArray[uint32](r.dev, 6)
	pass := gpu.NewComputePass(r.g, "steps")
	measure, count := gen.NewMeasure(pass, gen.CountsGroup{Counts: args}), gen.NewCount(pass, gen.CountsGroup{Counts: scratch})
	sum := gen.NewSum(pass, gen.SumGroup{Counts: total, Addends: scratch})
	pass.OnDispatch(func() {
		measure.Dispatch(gpu.Workgroups(1))
		count.Dispatch(gpu.Indirect(gpu.View[gpu.DispatchArgs](args)))
		count.Dispatch(gpu.Over(scratch))
		sum.Dispatch(gpu.Over(total))
	})
	r.compute()
	r.counted(total, 2, 2, 2, 2, 1, 1)
	r.compute() // the scratch array starts from zero again
	r.counted(total, 4, 4, 4, 4, 2, 2)
}

func TestStorageTextures(t *testing.T) {
	r := newRig(t)
	r.run("the first write clears", func(r *rig) {
		image := r.target("image", gpu.ClearColor(0, 1, 0, 1))
		gen.AddStamp(r.g, gen.CanvasGroup{Canvas: image}, gpu.Elements(2))
		gen.AddShowStored(r.g, gen.StoredGroup{Stored: image}, r.g.Screen())
		r.shows("B(1 0 255)GG")
	})
	r.run("a texture of the device with a clear value", func(r *rig) {
		cleared, kept := r.texture("RRRR", gpu.ClearColor(0, 1, 0, 1)), r.texture("RRRR")
		gen.AddStamp(r.g, gen.CanvasGroup{Canvas: cleared}, gpu.Elements(1))
		gen.AddStamp(r.g, gen.CanvasGroup{Canvas: kept}, gpu.Elements(1))
		r.compute()
		r.holds(cleared, "BGGG")
		r.holds(kept, "BRRR")
	})
	r.run("in place", func(r *rig) {
		image := r.target("image")
		r.paint("scene", image, band(0, 1, inkRed, 0), band(1, 2, inkGreen, 0), band(3, 4, inkWhite, 0))
		gen.AddMirror(r.g, gen.MirrorGroup{Canvas: image, Model: image}, gpu.Elements(3))
		r.show(image)
		r.shows("W.GW")
	})
	r.run("from one level to the next", func(r *rig) {
		chain := r.texture("..RG", gpu.Mips(2))
		gen.AddMirror(r.g, gen.MirrorGroup{Canvas: chain.Mip(1), Model: chain.Mip(0)}, gpu.Over(chain.Mip(1)))
		r.compute()
		r.holds(chain.Mip(1), "GR")
	})
	r.run("3d", func(r *rig) {
		volume := gpu.NewTargetOf[gpu.Dim3D](r.g, "volume", gpu.RGBA8Unorm, gpu.Fixed(1, 1), gpu.Layers(4))
		gen.AddCarve(r.g, gen.BlockGroup{Block: volume}, gpu.Over(volume))
		gen.AddShowSlices(r.g, gen.VolumeGroup{Volume: volume}, r.g.Screen())
		r.shows(".(1 0 0)(2 0 0)(3 0 0)")
	})
	r.run("read and write", func(r *rig) {
		for _, c := range []struct {
			option gpu.TextureOption
			want   float32
		}{{gpu.Keep(), 1}, {gpu.Persistent(), 3}} {
			r.reset()
			tally := gpu.NewTarget(r.g, "tally", gpu.R32Uint, gpu.Fixed(2, 1), c.option)
			gen.AddBump(r.g, gen.TallyGroup{Tally: tally}, gpu.Over(tally))
			for range 3 {
				r.compute()
			}
			r.near(r.reds(tally), 0, c.want, c.want)
		}
	})
}

// countingBytes returns bytes that differ from their neighbours.
func countingBytes(n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(i%251 + 1)
	}
	return data
}

type byteSource interface {
	gpu.Resource
	Read(context.Context) ([]byte, error)
}

func (r *rig) hasBytes(source byteSource, want []byte) {
	r.Helper()
	got, err := source.Read(r.Context())
	must(r, err)
	if !slices.Equal(got, want) {
		r.Errorf("got the bytes %v, want %v", got, want)
	}
}

func TestCopiesBetweenBuffersAndTextures(t *testing.T) {
	r := newRig(t)
	stencil := gpu.NewTexture(r.dev, "both", gpu.Depth24PlusStencil8, 4, 3)
	for name, c := range map[string]struct {
		texture byteSource
		bytes   int
	}{
		"short rows":   {gpu.NewTexture(r.dev, "t", gpu.R8Uint, 3, 4), 12},
		"aligned rows": {gpu.NewTexture(r.dev, "t", gpu.RGBA8Unorm, 64, 2), 512},
		"wide texels":  {gpu.NewTexture(r.dev, "t", gpu.RGBA32Uint, 3, 2), 96},
		"layers":       {gpu.NewTextureOf[gpu.Dim2DArray](r.dev, "t", gpu.RG8Uint, 4, 4, gpu.Layers(4), gpu.Mips(2)).Array(1, 2).Mip(1), 16},
		"3d":           {gpu.NewTextureOf[gpu.Dim3D](r.dev, "t", gpu.R8Uint, 2, 2, gpu.Layers(3)), 12},
		"1d":           {gpu.NewTextureOf[gpu.Dim1D](r.dev, "t", gpu.R8Uint, 8, 1), 8},
		"depth":        {gpu.NewTextureOf[gpu.Dim2DArray](r.dev, "t", gpu.Depth16Unorm, 6, 3, gpu.Layers(2)), 72},
		"stencil":      {gpu.StencilOf(stencil), 12},
	} {
		r.run(name, func(r *rig) {
			data := countingBytes(c.bytes)
			back := gpu.NewArray[byte](r.dev, c.bytes)
			gpu.AddCopy(r.g, "in", c.texture, gpu.NewArrayOf(r.dev, data))
			gpu.AddCopy(r.g, "out", back, c.texture)
			r.compute()
			r.hasBytes(c.texture, data)
			r.hasBytes(back, data)
		})
	}
}

func TestCopies(t *testing.T) {
	r := newRig(t)
	r.run("buffers", func(r *rig) {
		scratch, to := gpu.NewScratch[uint32](r.g, "scratch", 3), gpu.NewArrayOf(r.dev, []uint32{9, 9, 9, 9, 9})
		gpu.AddCopy(r.g, "in", scratch, gpu.NewArrayOf(r.dev, []uint32{1, 2, 3}).Slice(1, 3))
		gen.AddCount(r.g, gen.CountsGroup{Counts: scratch}, gpu.Over(scratch))
		gpu.AddCopy(r.g, "out", to.Slice(1, 5), scratch)
		r.compute()
		r.counted(to, 9, 3, 4, 1, 9)
	})
	r.run("every level", func(r *rig) {
		from := r.texture("RGBW", gpu.Mips(2))
		from.Mip(1).Write(inkTexels("CM"))
		to := gpu.NewTarget(r.g, "to", gpu.RGBA8UnormSRGB, gpu.Fixed(4, 1), gpu.Mips(2), gpu.Keep())
		gpu.AddCopy(r.g, "copy", to, from)
		r.compute()
		r.holds(to, "RGBW")
		r.holds(to.Mip(1), "CM")
	})
	r.run("between layers and slices", func(r *rig) {
		array := gpu.NewTextureOf[gpu.Dim2DArray](r.dev, "array", gpu.RGBA8Unorm, 1, 1, gpu.Layers(4))
		array.Write(inkTexels("RGB."))
		volume := gpu.NewTargetOf[gpu.Dim3D](r.g, "volume", gpu.RGBA8Unorm, gpu.Fixed(1, 1), gpu.Layers(4))
		gpu.AddCopy(r.g, "within", array.Layer(3), array.Layer(0))
		gpu.AddCopy(r.g, "across", volume, array)
		gen.AddShowSlices(r.g, gen.VolumeGroup{Volume: volume}, r.g.Screen())
		r.shows("RGBR")
	})
	r.run("depth", func(r *rig) {
		from, to := r.depth(gpu.Fixed(4, 1)), gpu.NewTexture(r.dev, "to", gpu.Depth32Float, 4, 1)
		values := gpu.NewArray[float32](r.dev, 4)
		r.depthPass(from, gen.LooseVertexStage(), band(1, 2, rgba{}, 0.25))
		gpu.AddCopy(r.g, "to a texture", to, from)
		gpu.AddCopy(r.g, "to a buffer", values, to)
		r.compute()
		got, err := values.Read(r.Context())
		must(r, err)
		r.near(got, 0, 1, 0.25, 1, 1)
	})
	r.run("into the stencil keeps the depth", func(r *rig) {
		both := gpu.NewTarget(r.g, "both", gpu.Depth24PlusStencil8)
		r.depthPass(both, gen.LooseVertexStage(), band(0, 1, rgba{}, 0))
		gpu.AddCopy(r.g, "mask", gpu.StencilOf(both), gpu.NewArrayOf(r.dev, []byte{0, 0, 1, 0}))
		r.boxes("scene", gen.ColorTargets{Color: r.g.Screen(), Depth: both}, state(stencilEqual), band(0, 4, inkRed, 0.5))
		r.shows(".R.R")
	})
	r.run("into part of what cannot be drawn to", func(r *rig) {
		array := gpu.NewTargetOf[gpu.Dim2DArray](r.g, "array", gpu.RGB9E5Ufloat, gpu.Fixed(1, 1), gpu.Layers(2), gpu.Keep())
		gpu.AddCopy(r.g, "dirty", gpu.NewTexture(r.dev, "stencil", gpu.Stencil8, 4, 1), gpu.NewArrayOf(r.dev, countingBytes(4)))
		gpu.AddCopy(r.g, "copy", array.Layer(1), gpu.NewArrayOf(r.dev, countingBytes(4)))
		r.compute()
		r.hasBytes(array, []byte{0, 0, 0, 0, 1, 2, 3, 4})
	})
}

func TestUploadsAreOrdered(t *testing.T) {
	r := newRig(t)
	r.run("a texture of the device", func(r *rig) {
		texture := r.texture("RRRR")
		gen.AddShow(r.g, gen.SourceGroup{Source: texture}, r.g.Screen())
		gpu.AddUpload(r.g, "upload", texture, func() { texture.Write(inkTexels("G.G.")) })
		gen.AddShow(r.g, gen.SourceGroup{Source: texture}, r.g.Screen(), gpu.BlendAdd)
		r.shows("YRYR")
		r.shows("G.G.")
	})
	r.run("a target", func(r *rig) {
		image := r.target("image")
		gpu.AddUpload(r.g, "upload", image, func() { image.Write(inkTexels("RGBW")) })
		r.show(image)
		r.shows("RGBW")
	})
	r.run("a scratch array", func(r *rig) {
		scratch, total := gpu.NewScratch[uint32](r.g, "scratch", 3), gpu.NewArray[uint32](r.dev, 3)
		for i := range 2 {
			gpu.AddUpload(r.g, "upload", scratch, func() { scratch.Write(i, []uint32{5}) })
			gen.AddSum(r.g, gen.SumGroup{Counts: total, Addends: scratch}, gpu.Over(total))
		}
		r.compute()
		r.counted(total, 10, 5, 0)
	})
}

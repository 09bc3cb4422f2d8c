package runtime_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/format"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// A volume and an array get random writes and copies of boxes, as does a model of each.
func TestBoxesAgainstAModel(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(3, 4))
	const w, h, d = 7, 5, 3
	volume := gpu.NewTextureOf[gpu.Dim3D](r.dev, "volume", gpu.R32Float, w, h, gpu.Layers(d))
	array := gpu.NewTextureOf[gpu.Dim2DArray](r.dev, "array", gpu.R32Float, 2*w, 2*h, gpu.Layers(d), gpu.Mips(2)).Mip(1)
	inVolume, inArray := make([]float32, w*h*d), make([]float32, w*h*d)
	for round := range 20 {
		sx, sy, sz := 1+random.IntN(w), 1+random.IntN(h), 1+random.IntN(d)
		x, y, z := random.IntN(w-sx+1), random.IntN(h-sy+1), random.IntN(d-sz+1)
		tx, ty, tz := random.IntN(w-sx+1), random.IntN(h-sy+1), random.IntN(d-sz+1)
		values := make([]float32, sx*sy*sz)
		for i := range values {
			values[i] = float32(1000*round + i)
			at := i%sx + i/sx%sy*w + i/sx/sy*w*h
			inVolume[at+x+y*w+z*w*h], inArray[at+tx+ty*w+tz*w*h] = values[i], values[i]
		}
		from, to := volume.Box(x, y, z, sx, sy, sz), array.Box(tx, ty, tz, sx, sy, sz)
		from.WriteFloats(values)
		r.reset()
		if round%2 == 0 {
			gpu.AddCopy(r.g, "across", to, from)
		} else {
			between := gpu.NewArray[float32](r.dev, len(values))
			gpu.AddCopy(r.g, "out", between, from)
			gpu.AddCopy(r.g, "in", to, between)
		}
		r.compute()
		r.equal("the box", answerOf(t, gpu.TexelsLater[float32](to)), values)
		r.equal("its first slice", r.reds(from), values[:sx*sy])
		r.equal("its first layer", r.reds(to), values[:sx*sy])
	}
	r.equal("the volume", answerOf(t, gpu.TexelsLater[float32](volume)), inVolume)
	r.equal("the array", answerOf(t, gpu.TexelsLater[float32](array)), inArray)
}

func TestRectangles(t *testing.T) {
	r := newRig(t)
	r.run("a copy keeps what an earlier pass drew", func(r *rig) {
		target := r.target("target")
		gen.AddFill(r.g, &inkRed, target)
		gpu.AddCopy(r.g, "patch", target.Rect(1, 0, 2, 1), r.texture("WWGB").Rect(1, 0, 3, 1).Rect(1, 0, 2, 1))
		gpu.AddUpload(r.g, "dot", target, func() { target.Rect(3, 0, 1, 1).Write(inkTexels("Y")) })
		r.show(target)
		r.shows("RGBY")
		dot, err := r.frame.Capture(r.Context(), r.screen, target.Rect(2, 0, 1, 1))
		must(r, err)
		r.equal("the capture", spell(dot.Pix, 1), "B")
	})
	r.run("a first copy clears the rest", func(r *rig) {
		target := r.target("target", gpu.ClearColor(0, 0, 1, 1))
		gpu.AddCopy(r.g, "patch", target.Rect(1, 0, 1, 1), r.texture("G"))
		r.show(target)
		r.shows("BGBB")
	})
	r.run("a glyph", func(r *rig) {
		atlas := gpu.NewTexture(r.dev, "atlas", gpu.R8Unorm, 3, 2)
		atlas.Rect(1, 1, 2, 1).WriteImage(&image.Alpha{Pix: []byte{7, 200}, Stride: 2, Rect: image.Rect(4, 4, 6, 5)})
		r.hasBytes(atlas, []byte{0, 0, 0, 0, 7, 200})
	})
	r.run("a depth", func(r *rig) {
		depth := gpu.NewTexture(r.dev, "depth", gpu.Depth32Float, 4, 1)
		r.depthPass(depth, gen.LooseVertexStage(), band(2, 3, rgba{}, 0.25))
		r.compute()
		r.equal("the depths", r.reds(depth.Rect(1, 0, 2, 1)), []float32{1, 0.25})
		_, err := depth.Rect(1, 0, 2, 1).Read(r.Context())
		wantError(r, err, "only whole", "use Pixels")
	})
	r.run("where a whole is needed", func(r *rig) {
		part := r.texture("RGBW").Rect(0, 0, 2, 1)
		for _, use := range []func(){
			func() { r.show(part) },
			func() { gen.AddFill(r.g, &inkRed, part) },
			func() { gpu.AddCopy(r.g, "present", r.g.Screen(), part) },
			func() { gpu.AddMips(r.g, "mips", part) },
		} {
			use()
			r.refused(`a rectangle of "picture" can only be written, read, and copied`)
		}
		pass := gpu.NewPass(r.g, "material", gen.ColorTargets{Color: r.g.Screen()})
		show := gen.NewShow(pass, gen.SourceGroup{})
		pass.OnDraw(func() {
			show.SetSourceGroup(gpu.NewMaterial(gen.SourceGroup{Source: part}))
			show.Draw()
		})
		r.failsToRender(r.screen, `a rectangle of "picture"`)
	})
	row := r.texture("RGBW")
	for want, view := range map[string]colorTex{
		"does not fit mip level 0": row.Rect(3, 0, 2, 1), "at (-1, 0) does not fit": row.Rect(-1, 0, 1, 1), "is empty": row.Rect(0, 0, 0, 1),
		"does not fit": row.Rect(math.MaxInt, 0, math.MaxInt, 1), "reaches outside": row.Rect(0, 0, 2, 1).Rect(1, 0, 2, 1),
	} {
		_, err := view.Pixels(t.Context())
		wantError(t, err, want)
	}
}

func checkFloatsGoIn[K gpu.Kind](r *rig, f desc.Format, values rgba, tolerance float64) {
	texture, channels := gpu.NewTexture(r.dev, "floats", gpu.Format[K](f), 2, 1), format.Of(f).Channels
	texture.WriteFloats(slices.Concat(make([]float32, channels), values[:channels]))
	r.near(r.pixels(texture)[1][:channels], tolerance, values[:channels]...)

	texture.WriteImage(&image.NRGBA{Pix: []byte{0, 0, 0, 255, 51, 102, 17, 255}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)})
	want := rgba{0.2, 0.4, 1 / 15.0}
	if format.IsSRGB(f) {
		want = rgba{float32(fromSRGB(0.2)), float32(fromSRGB(0.4)), float32(fromSRGB(1 / 15.0))}
	} else if tolerance == 0 {
		want = rgba{51, 102, 17}
	}
	r.near(r.pixels(texture)[1][:min(channels, 3)], min(tolerance, 0.005), want[:min(channels, 3)]...)
}

// The GPU decodes what the CPU has encoded.
func TestFloatsAndPicturesGoIntoEveryFormat(t *testing.T) {
	r := newRig(t)
	device := r.dev.Info()
	for _, f := range format.Names() {
		info := format.Of(f)
		if !device.Has(info.Exists) || info.Compressed() || info.Sample == desc.Depth && f != "depth16unorm" {
			continue
		}
		r.run(string(f), func(r *rig) {
			switch {
			case info.Sample == desc.Uint:
				checkFloatsGoIn[gpu.Uint](r, f, rgba{200, 7, 90, 3}, 0)
			case info.Sample == desc.Sint:
				checkFloatsGoIn[gpu.Sint](r, f, rgba{-128, 127, -7, 3}, 0)
			case info.Sample == desc.Depth:
				checkFloatsGoIn[gpu.Depth](r, f, rgba{0.3}, 1e-4)
			case strings.HasSuffix(string(f), "float"):
				checkFloatsGoIn[gpu.Float](r, f, rgba{12.5, 0.375, 3, -2}, 1e-2)
			case strings.HasSuffix(string(f), "snorm"):
				checkFloatsGoIn[gpu.Float](r, f, rgba{-0.3, 0.6, -1, 1}, 0.004)
			default:
				checkFloatsGoIn[gpu.Float](r, f, rgba{0.3, 0.6, 0.1, 2 / 3.0}, 0.004)
			}
		})
	}
}

func TestValuesAtTheEdgesOfFormats(t *testing.T) {
	r := newRig(t)
	for f, want := range map[gpu.Format[gpu.Float]]rgba{
		gpu.RGBA8Unorm: {1, 0, 1, 1}, gpu.RGBA16Float: {65504, -1, 65504, 1}, "rg11b10ufloat": {65024, 0, 64512, 1}, "rgb9e5ufloat": {65408, 0, 65408, 1},
	} {
		texture := gpu.NewTexture(r.dev, "floats", f, 1, 1)
		texture.WriteFloats([]float32{1e9, -1, 1e6, 1}[:format.Of(desc.Format(f)).Channels])
		r.equal(string(f), r.pixels(texture)[0], want)
		texture.WriteFloats([]float32{1})
		wantError(t, texture.Err(), "cannot write 1 floats")
	}
	r.equal("one colour", r.pixels(gpu.NewColorTexture(r.dev, 0.5, 0.25, 4, 1)), []rgba{{0.5, 0.25, 4, 1}})
	heights := image.NewGray16(image.Rect(0, 0, 1, 1))
	heights.SetGray16(0, 0, color.Gray16{Y: 40001})
	r.near(r.reds(gpu.NewTextureFrom(r.dev, "heights", gpu.R32Float, heights)), 1e-7, 40001.0/65535)
	whole := gpu.NewTexture(r.dev, "heights", gpu.R16Uint, 1, 1)
	whole.WriteImage(heights)
	r.near(r.reds(whole), 0, 40001)
}

func TestMipsOfEveryShape(t *testing.T) {
	r := newRig(t)
	r.run("an odd side", func(r *rig) {
		row := gpu.NewTexture(r.dev, "row", gpu.R32Float, 5, 1, gpu.Mips(gpu.AllMips))
		row.WriteFloats([]float32{10, 20, 30, 40, 100})
		row.MakeMips()
		r.near(slices.Concat(r.reds(row.Mip(1)), r.reds(row.Mip(2))), 1e-4, (10+20+15)/2.5, (15+40+100)/2.5, 40)
	})
	r.run("a cube", func(r *rig) {
		cube := gpu.NewTextureOf[gpu.DimCube](r.dev, "sky", gpu.R16Float, 2, 2, gpu.Mips(2))
		for face := range 6 {
			cube.Layer(face).WriteFloats([]float32{float32(400 * face), 0, 4, 0})
		}
		cube.MakeMips()
		for face := range 6 {
			r.near(r.reds(cube.Layer(face).Mip(1)), 0, float32(100*face+1))
		}
	})
	r.run("a volume", func(r *rig) {
		volume := gpu.NewTextureOf[gpu.Dim3D](r.dev, "fog", gpu.R32Float, 2, 1, gpu.Layers(4), gpu.Mips(gpu.AllMips))
		volume.WriteFloats([]float32{1, 2, 3, 6, 10, 20, 30, 60})
		gpu.AddMips(r.g, "mips", volume)
		r.compute()
		r.near(slices.Concat(r.reds(volume.Mip(1)), r.reds(volume.Mip(1).Layer(1)), r.reds(volume.Mip(2))), 1e-5, 3, 30, 16.5)
	})
	r.run("a target in linear light, at any size", func(r *rig) {
		target := gpu.NewTarget(r.g, "scene", gpu.RGBA8UnormSRGB, gpu.Mips(gpu.AllMips), gpu.Keep())
		r.paint("paint", target, band(0, 2, inkWhite, 0))
		gpu.AddMips(r.g, "mips", target)
		gpu.AddCopy(r.g, "present", r.g.Screen(), target)
		for _, width := range []int{4, 1, 16} {
			r.screen.Resize(width, 1)
			r.render()
			if width > 1 {
				r.near(r.pixels(target.Mip(gpu.Size{Width: width}.Mips() - 1))[0][:], 0.005, 0.5, 0.5, 0.5, 0.5)
			}
		}
	})
	r.run("a transient target", func(r *rig) {
		target := r.target("scene", gpu.Mips(2))
		gpu.AddUpload(r.g, "upload", target, func() {
			target.WriteImage(&image.NRGBA{Pix: inkTexels("RRGG"), Stride: 16, Rect: image.Rect(0, 0, 4, 1)})
		})
		gpu.AddCopy(r.g, "present", r.g.Screen(), target.Mip(1))
		r.shows("RRGG")
	})
	r.run("mistakes", func(r *rig) {
		gpu.AddMips(r.g, "mips", r.texture("RG"))
		r.refused("has one mip level", "Mips")
		gpu.AddMips(r.g, "mips", r.target("scene", gpu.Mips(2), gpu.Keep()))
		r.refused("mip level 0", "no earlier pass writes it")
		gpu.AddMips(r.g, "mips", gpu.NewTexture(r.dev, "sky", gpu.Format[gpu.Float]("rgb9e5ufloat"), 2, 2, gpu.Mips(2)))
		r.refused(`making the mip levels of "sky"`, "use a format such as")
		ids := gpu.NewTexture(r.dev, "ids", gpu.R32Uint, 2, 2, gpu.Mips(2))
		ids.MakeMips()
		wantError(r, ids.Err(), "have no mean")
	})
}

func TestAMipsPassAllocatesNothing(t *testing.T) {
	dev := open(t)
	g := gpu.NewGraph(dev)
	gpu.AddMips(g, "mips", gpu.NewTextureOf[gpu.DimCube](dev, "sky", gpu.RGBA16Float, 4, 4, gpu.Mips(gpu.AllMips)))
	frame := compile(t, g)
	render := func() { must(t, frame.Render(nil)) }
	render()
	if n := testing.AllocsPerRun(10, render); n > 0 && dev.Info().Backend != "browser" {
		t.Errorf("a frame allocates %v times", n)
	}
}

func TestASamplerWithNoMips(t *testing.T) {
	r := newRig(t)
	for sampler, want := range map[gpu.Sampler]string{
		{}: "GGGG", {Mip: gpu.NoMips}: "RRRR", {Mip: gpu.NoMips, Magnify: gpu.Nearest}: "RRRR",
	} {
		r.reset()
		texture := r.texture("RRRRRRRRRRRRRRRR", gpu.Mips(2))
		texture.Mip(1).Write(inkTexels("GGGGGGGG"))
		gen.AddStretch(r.g, gen.FilteredGroup{Filtered: texture, WithFilter: sampler}, r.g.Screen())
		r.shows(want)
	}
}

package runtime_test

import (
	"image"
	"slices"
	"strings"
	"sync"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

func TestATextureOfTheDeviceStartsWithItsClearValue(t *testing.T) {
	r := newRig(t)
	blue := gpu.ClearColor(0, 0, 1, 1)
	array := gpu.NewTextureOf[gpu.Dim2DArray](r.dev, "array", gpu.RGBA8Unorm, 2, 1, gpu.Layers(2), gpu.Mips(2), blue)
	array.Layer(0).Write(inkTexels("RG"))
	r.holds(array.Layer(0), "RG")
	r.holds(array.Layer(1), "BB")
	r.holds(array.Layer(0).Mip(1), "B")

	volume := gpu.NewTextureOf[gpu.Dim3D](r.dev, "volume", gpu.RGBA8Unorm, 1, 1, gpu.Layers(4), gpu.Persistent(), blue)
	gen.AddFill(r.g, &inkRed, volume.Layer(2), gpu.BlendAdd)
	gen.AddShowSlices(r.g, gen.VolumeGroup{Volume: volume}, r.g.Screen())
	r.shows("BBMB")

	both := gpu.NewTexture(r.dev, "both", gpu.Depth24PlusStencil8, 1, 1, gpu.ClearDepth(0.5, 9))
	r.near(r.reds(both), 1e-6, 0.5)
	r.near(r.reds(gpu.StencilOf(both)), 0, 9)
}

func TestAPersistentDepthOfTheDeviceStartsAtTheFarPlane(t *testing.T) {
	r := newRig(t)
	for _, test := range []gpu.Option{gpu.Less, gpu.Greater} {
		r.reset()
		depth := gpu.NewTextureOf[gpu.Dim2DArray](r.dev, "depth", gpu.Depth16Unorm, 4, 1, gpu.Layers(2), gpu.Persistent())
		depth.Layer(1).Write(slices.Repeat([]byte{0x33, 0x33}, 4))
		to := gpu.NewTarget(r.g, "to", gpu.RGBA8Unorm, gpu.Fixed(4, 1), gpu.Keep())
		r.boxes("scene", gen.ColorTargets{Color: to, Depth: depth.Layer(0)}, state(test), band(0, 2, inkRed, 0.5))
		r.compute()
		r.holds(to, "RR..")
		r.compute()
		r.holds(to, "....") // it meets its own depths
		r.near(r.reds(depth.Layer(1)), 1e-6, 0.2, 0.2, 0.2, 0.2)
	}
}

func TestAKeptTargetIsThePreviousFrameOfARecompiledGraph(t *testing.T) {
	r := newRig(t)
	kept, ink := r.target("kept", gpu.Keep()), inkRed
	gen.AddFill(r.g, &ink, kept)
	r.show(kept)
	r.shows("RRRR")
	r.show(kept.Previous())
	r.frame, ink = nil, inkGreen
	r.shows("RRRR")
	r.shows("GGGG")
}

// counter adds a pass that counts frames in the green of a target.
func (r *rig) counter(options ...gpu.TextureOption) {
	count := r.target("count", options...)
	gen.AddShift(r.g, gen.SourceGroup{Source: count.Previous()}, count)
	gpu.AddCopy(r.g, "present", r.g.Screen(), count)
}

func TestFramesOnTwoSurfacesHaveAHistoryEach(t *testing.T) {
	r := newRig(t)
	for name, build := range map[string]func(r *rig){
		"screen-sized": func(r *rig) { r.counter() },
		"fixed":        func(r *rig) { r.counter(gpu.Fixed(2, 2)) },
		"in Sized":     func(r *rig) { r.g.Sized(func(s gpu.Size) { r.counter(gpu.Fixed(s.Width, 1)) }) },
	} {
		for _, width := range []int{4, 2} {
			r.run(name, func(r *rig) {
				build(r)
				surfaces := [2]*gpu.Offscreen{r.screen, gpu.NewOffscreen(r.dev, width, 1)}
				frames, counts := [2]*gpu.Frame{compile(r, r.g), compile(r, r.g)}, [2]byte{}
				for step, i := range []int{0, 0, 1, 0, 1, 1, 0, 1, 0} {
					if step == 6 { // the frame that replaces one goes on with its history
						next := compile(r, r.g)
						must(r, next.Render(surfaces[i]))
						frames[i].Close()
						frames[i], counts[i] = next, counts[i]+1
					}
					counts[i]++
					r.equal("the count", picture(r, frames[i], surfaces[i]).Pix[1], counts[i])
				}
			})
		}
	}
}

func TestAnEditReachesThePassesOfEverySurface(t *testing.T) {
	r := newRig(t)
	r.g.Sized(func(gpu.Size) { gen.AddFill(r.g, &inkRed, r.g.Screen()) })
	r.shows("RRRR")
	must(t, r.try(gpu.NewOffscreen(r.dev, 2, 1)))

	edited := *gen.ScreenModule
	edited.Source = strings.Replace(edited.Source, "return tone;", "return tone.grba;", 1)
	must(t, sealed.Of(r.dev).Pipelines.Replace(t.Context(), gen.ScreenModule, &edited))
	r.screen.Resize(2, 1) // so it takes the pass that was built for the other surface
	r.shows("GG")
}

func TestAClosedFrameGivesUpItsHistory(t *testing.T) {
	r := newRig(t)
	r.counter()
	r.render()
	live, ok := r.ledger.Device.(interface{ Live() int })
	if !ok {
		t.Skip("the driver does not count its objects")
	}
	other, before := gpu.NewOffscreen(r.dev, 2, 2), 0
	for round := range 4 {
		beside := compile(t, r.g)
		r.equal("the count", picture(t, beside, other).Pix[1], 1)
		beside.Close()
		r.render()
		if round > 1 && live.Live() > before {
			t.Errorf("%d objects are alive, after %d", live.Live(), before)
		}
		before = live.Live()
	}
}

func TestSizedLeavesARunningFramesResourcesAlone(t *testing.T) {
	r := newRig(t)
	shared, picture := gpu.NewArray[uint32](r.dev, 1), r.texture("R", gpu.Persistent())
	build := func(ink string) (*gpu.Frame, gpu.Array[uint32]) {
		g, seen := gpu.NewGraph(r.dev), gpu.NewArray[uint32](r.dev, 1)
		g.Sized(func(s gpu.Size) {
			shared.Set([]uint32{uint32(s.Width)})
			picture.Write(inkTexels(ink))
		})
		gpu.AddCopy(g, "copy", seen, shared)
		gpu.AddCopy(g, "present", g.Screen(), picture)
		return compile(t, g), seen
	}
	running, seen := build("G")
	r.frame = running
	r.shows("GGGG")
	next, seenNext := build("B")
	r.shows("GGGG")
	r.counted(seen, 4)
	r.frame = next
	r.screen.Resize(1283, 727) // a real size that happens to be the made-up one
	r.render()
	r.counted(seenNext, 1283)
	r.holds(picture, "B")
}

func TestSizedLosesNoWriteThatItMakesOnce(t *testing.T) {
	r := newRig(t)
	// inUse returns resources that a frame has used.
	inUse := func(r *rig) (gpu.Array[uint32], colorTex) {
		array, chain := gpu.NewArrayOf(r.dev, []uint32{1, 2, 3, 4}), gpu.NewTexture(r.dev, "chain", gpu.RGBA8Unorm, 2, 1, gpu.Mips(2))
		gpu.AddCopy(r.g, "copy", gpu.NewArray[uint32](r.dev, 4), array)
		r.show(chain.Mip(0))
		r.render()
		r.g, r.frame = gpu.NewGraph(r.dev), nil
		r.show(chain.Mip(0))
		return array, chain
	}
	once := func(r *rig, f func()) {
		first := sync.OnceFunc(f)
		r.g.Sized(func(gpu.Size) { first() })
		r.frame = compile(r, r.g)
	}
	r.run("it waits for the first frame", func(r *rig) {
		array, chain := inUse(r)
		once(r, func() {
			values, texels := []uint32{7, 8}, inkTexels("GG")
			array.Write(1, values)
			chain.Write(texels)
			chain.MakeMips()
			clear(values)
			clear(texels)
		})
		r.counted(array, 1, 2, 3, 4)
		r.holds(chain, "..")
		r.render()
		r.counted(array, 1, 7, 8, 4)
		r.holds(chain, "GG")
		r.holds(chain.Mip(1), "G")
	})
	r.run("a later write of everything wins", func(r *rig) {
		array, _ := inUse(r)
		once(r, func() { array.Set([]uint32{7}) })
		array.Set([]uint32{5, 6})
		r.render()
		r.counted(array, 5, 6)
	})
	r.run("its failure is reported", func(r *rig) {
		array, _ := inUse(r)
		once(r, func() { array.Write(9, []uint32{7}) })
		r.render()
		wantError(r, array.Err(), "in a function given to Sized: cannot write 4 bytes at byte 36")
	})
	r.run("a failure at the made-up size is not", func(r *rig) {
		array, _ := inUse(r)
		r.g.Sized(func(s gpu.Size) { array.Write(s.Width-1, []uint32{9}) })
		r.render()
		r.counted(array, 1, 2, 3, 9)
	})
	r.run("an array that it grows can be sliced", func(r *rig) {
		array, _ := inUse(r)
		r.g.Sized(func(s gpu.Size) {
			array.Set(make([]uint32, 2*s.Width))
			gpu.AddCopy(r.g, "copy", array.Slice(s.Width, 2*s.Width), gpu.NewArrayOf(r.dev, slices.Repeat([]uint32{6}, s.Width)))
		})
		r.render()
		r.counted(array, 0, 0, 0, 0, 6, 6, 6, 6)
	})
}

func TestReadingAScratchArrayWhoseLastWriterIsDropped(t *testing.T) {
	r := newRig(t)
	scratch := gpu.NewScratch[uint32](r.g, "scratch", 1)
	fill := func(name string, value uint32) *gpu.Pass {
		return gpu.AddCopy(r.g, name, scratch, gpu.NewArrayOf(r.dev, []uint32{value}))
	}
	fill("overwritten", 1)
	fill("first", 2)
	gpu.AddCopy(r.g, "use", gpu.NewArray[uint32](r.dev, 1), scratch)
	last := fill("last", 3)
	r.compute()
	_, err := scratch.Read(t.Context())
	wantError(t, err, `"scratch" is unfinished`, `the pass "last"`, "call Keep")

	last.Enable(false)
	r.compute()
	r.counted(scratch, 2)

	last.Enable(true)
	last.Keep()
	r.frame = nil
	r.compute()
	r.counted(scratch, 3)
}

func TestAMaterialWithATargetOfAnotherGraph(t *testing.T) {
	r := newRig(t)
	theirs := gpu.NewTarget(gpu.NewGraph(r.dev), "theirs", gpu.RGBA8Unorm)
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	show := gen.NewShow(pass, gen.SourceGroup{})
	pass.OnDraw(func() {
		show.SetSourceGroup(gpu.NewMaterial(gen.SourceGroup{Source: theirs}))
		show.Draw()
	})
	r.failsToRender(r.screen, `"theirs" belongs to another graph: to share it, make it on the device with NewTexture`)
}

func TestSamplingLevelsOfADeviceTextureThatNothingFills(t *testing.T) {
	r := newRig(t)
	chain := func(r *rig) colorTex { return gpu.NewTexture(r.dev, "chain", gpu.RGBA8Unorm, 8, 1, gpu.Mips(2)) }
	sample := func(r *rig, t colorTex) { gen.AddStretch(r.g, gen.FilteredGroup{Filtered: t}, r.g.Screen()) }
	r.run("written", func(r *rig) {
		t := chain(r)
		sample(r, t)
		r.shows("....")
		r.shows("....")
		t.Write(inkTexels("RRRRRRRR"))
		r.failsToRender(r.screen, `it samples mip level 1 of "chain", which nothing fills`)
		t.Mip(1).Write(inkTexels("GGGG"))
		r.shows("GGGG")
	})
	r.run("drawn", func(r *rig) {
		t := chain(r)
		gen.AddFill(r.g, &inkRed, t)
		sample(r, t)
		r.failsToRender(r.screen, "which nothing fills")
		gen.AddFill(r.g, &inkGreen, t.Mip(1))
		r.frame = nil
		r.render()
		r.shows("GGGG")
	})
	r.run("as advised", func(r *rig) {
		t := chain(r)
		t.Write(inkTexels("RRRRRRRR"))
		sample(r, t.Mip(0))
		r.shows("RRRR")
	})
}

func TestAPictureCompositesWithNoDarkFringe(t *testing.T) {
	r := newRig(t)
	// A white shape with soft edges, which must leave white as it is at any scale.
	shape := image.NewRGBA(image.Rect(0, 0, 16, 4))
	for _, x := range []int{0, 5, 6, 7} {
		copy(shape.Pix[shape.PixOffset(x, 1):], slices.Repeat([]byte{byte(255 - 20*x)}, 4))
	}
	for _, f := range []gpu.Format[gpu.Float]{gpu.RGBA8Unorm, gpu.RGBA8UnormSRGB} {
		for _, mips := range []int{1, gpu.AllMips} {
			for _, premultiplied := range []bool{false, true} {
				option, blend := gpu.TextureOption{}, gpu.BlendAlpha
				if premultiplied {
					option, blend = gpu.Premultiplied(), gpu.BlendPremultiplied
				}
				r.reset()
				texture := gpu.NewTextureFrom(r.dev, "shape", f, shape, gpu.Mips(mips), option)
				gen.AddFill(r.g, &inkWhite, r.g.Screen())
				gen.AddStretch(r.g, gen.FilteredGroup{Filtered: texture, WithFilter: gpu.Sampler{Wrap: gpu.Repeat}}, r.g.Screen(), blend)
				for _, width := range []int{40, 11, 5, 3} {
					r.screen.Resize(width, max(1, width/4))
					r.render()
					if darkest := slices.Min(picture(t, r.frame, r.screen).Pix); darkest < 253 {
						t.Errorf("%s with %d levels, premultiplied %t, %d wide: a channel is %d", f, mips, premultiplied, width, darkest)
					}
				}
			}
		}
	}
}

func TestWhatAPicturesAlphaBecomes(t *testing.T) {
	r := newRig(t)
	source := &image.NRGBA{Pix: []byte{200, 100, 0, 255, 0, 0, 0, 0, 0, 0, 200, 51, 9, 9, 9, 0}, Stride: 16, Rect: image.Rect(0, 0, 4, 1)}
	for _, c := range []struct {
		option        gpu.TextureOption
		first, second []byte
	}{
		{gpu.TextureOption{}, []byte{200, 100, 0, 255, 167, 83, 33, 0, 0, 0, 200, 51, 9, 9, 9, 0}, []byte{200, 100, 0, 128, 0, 0, 200, 26}},
		{gpu.Premultiplied(), []byte{200, 100, 0, 255, 0, 0, 0, 0, 0, 0, 40, 51, 0, 0, 0, 0}, []byte{100, 50, 0, 128, 0, 0, 20, 26}},
		{gpu.AlphaAsData(), slices.Clone(source.Pix), []byte{100, 50, 0, 128, 5, 5, 105, 26}},
	} {
		texture := gpu.NewTextureFrom(r.dev, "picture", gpu.RGBA8Unorm, source, gpu.Mips(2), c.option)
		for level, want := range [][]byte{c.first, c.second} {
			got, err := texture.Mip(level).Read(t.Context())
			must(t, err)
			for i := range want { // a GPU may round a half either way
				r.near([]float32{float32(got[i])}, float64(level), float32(want[i]))
			}
		}
	}
	r.equal("the caller's picture", source.Pix[4:8], []byte{0, 0, 0, 0})
}

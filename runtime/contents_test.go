package runtime_test

import (
	"image"
	"slices"
	"strings"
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

func TestAGraphThatCarriesATargetHasOneSurface(t *testing.T) {
	r := newRig(t)
	for name, build := range map[string]func(r *rig){
		"Previous": func(r *rig) { r.counter() },
		"fixed":    func(r *rig) { r.counter(gpu.Fixed(2, 2)) },
		"Persistent": func(r *rig) {
			count := r.target("count", gpu.Persistent())
			gen.AddShift(r.g, gen.SourceGroup{Source: count}, count)
			r.show(count)
		},
	} {
		r.run(name, func(r *rig) {
			build(r)
			counts := func(frame *gpu.Frame, on *gpu.Offscreen, want byte) {
				r.Helper()
				r.equal("the count", picture(r, frame, on).Pix[1], want)
			}
			first, second, other := compile(r, r.g), compile(r, r.g), gpu.NewOffscreen(r.dev, 2, 1)
			counts(first, r.screen, 1)
			counts(second, r.screen, 2) // its frames share its contents
			for _, frame := range []*gpu.Frame{first, second, compile(r, r.g)} {
				wantError(r, frame.Render(other), `carries "count"`, "build a graph for each surface")
				defer frame.Close()
			}
			counts(first, r.screen, 3)
			r.screen.Close()
			other.Resize(4, 1)
			counts(first, other, 4)
			wantError(r, first.Render(unequalSurface{other, nil}), "build a graph for each surface")
			other.Close()
			wantError(r, first.Render(unequalSurface{gpu.NewOffscreen(r.dev, 4, 1), nil}), "pass a pointer")
		})
	}
	r.run("until its last frame is closed", func(r *rig) {
		r.counter()
		for range 3 {
			frame := compile(r, r.g)
			r.equal("the count", picture(r, frame, gpu.NewOffscreen(r.dev, 4, 1)).Pix[1], 1)
			frame.Close()
		}
	})
}

// unequalSurface is one that == cannot compare.
type unequalSurface struct {
	*gpu.Offscreen
	list []int
}

func TestSizedCannotDeclareWhatIsCarried(t *testing.T) {
	r := newRig(t)
	r.g.Sized(func(gpu.Size) { r.counter() })
	r.failsToRender(r.screen, `"count" has its Previous frame read`, "declare it outside", "SizeFrom")
	r.reset()
	r.g.Sized(func(gpu.Size) { r.show(r.target("sum", gpu.Persistent())) })
	r.failsToRender(r.screen, `"sum" is Persistent`, "declare it outside", "SizeFrom")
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
	r.screen.Resize(9, 7)
	r.render()
	r.counted(seenNext, 9)
	r.holds(picture, "B")
}

func TestSizedSeesOnlyRealSizes(t *testing.T) {
	r := newRig(t)
	var widths []int
	array := gpu.NewArray[uint32](r.dev, 0)
	add := func() {
		r.g.Sized(func(size gpu.Size) {
			widths = append(widths, size.Width)
			array.Append(uint32(size.Width))
		})
	}
	add()
	gen.AddFill(r.g, &inkRed, r.g.Screen())
	r.frame = compile(t, r.g)
	r.equal("widths after Compile", widths, "[]")
	r.equal("pipelines made by Compile", len(r.ledger.take().pipelines), 1)
	r.equal("the plan says why it is empty", strings.Contains(r.frame.Describe(), "first Render"), true)
	r.shows("RRRR")
	r.equal("pipelines made by Render", len(r.sent.pipelines), 0)
	add()
	compile(t, r.g)
	r.equal("widths once the graph has a size", widths, "[4 4]")
	r.counted(array, 4, 4)
}

func TestWithNoScreenNothingFollowsIt(t *testing.T) {
	r := newRig(t)
	gen.AddFill(r.g, &inkRed, r.target("out", gpu.Keep(), gpu.SizeOf(r.target("leader"))))
	r.failsToRender(nil, `"out" follows the screen's size`, "Fixed")
	r.equal("textures", len(r.sent.textures), 0)

	r.reset()
	r.g.Sized(func(gpu.Size) { t.Error("Sized is called") })
	r.failsToRender(nil, "Sized takes the screen's size, but the graph has no screen")

	r.reset()
	cells := gpu.NewScratchSized[uint32](r.g, "cells", r.g.Screen(), func(gpu.Size) int { panic("called") })
	gen.AddCount(r.g, gen.CountsGroup{Counts: cells}, gpu.Over(cells)).Keep()
	r.failsToRender(nil, `the length of "cells" follows the screen's size`)

	r.reset()
	pass := gpu.NewComputePass(r.g, "count")
	count := gen.NewCount(pass, gen.CountsGroup{Counts: gpu.NewArray[uint32](r.dev, 1)})
	pass.OnDispatch(func() { count.Dispatch(gpu.Over(r.target("unnamed"))) })
	r.failsToRender(nil, `"unnamed" follows the screen's size`)
}

func TestSizesThatAreFunctionsOfOthers(t *testing.T) {
	r := newRig(t)
	var seen []gpu.Size
	pyramid := r.target("pyramid", gpu.Keep(), gpu.SizeFrom(func(s gpu.Size) gpu.Size {
		seen = append(seen, s)
		return gpu.Size{Width: 1 << (s.Mips() - 1)}
	}))
	half := r.target("half", gpu.Keep(), gpu.SizeOf(pyramid), gpu.Scale(0.5))
	cells := gpu.NewScratchSized[uint32](r.g, "cells", pyramid, func(s gpu.Size) int { return s.Width + 1 })
	r.boxes("boxes", gen.ColorTargets{Color: pyramid, Depth: r.depth(gpu.SizeOf(pyramid))}, nil, band(0, 2, inkRed, 0))
	gen.AddFill(r.g, &inkGreen, half)
	gen.AddFill(r.g, &inkBlue, r.g.Screen())
	gen.AddCount(r.g, gen.CountsGroup{Counts: cells}, gpu.Over(cells)).Keep()
	r.screen.Resize(7, 1)
	r.render()
	r.render()
	r.holds(pyramid, "RR..")
	r.holds(half, "GG")
	r.counted(cells, 1, 1, 1, 1, 1)
	r.screen.Resize(3, 1)
	r.render()
	r.holds(pyramid, "R.")
	r.counted(cells, 1, 1, 1)
	r.equal("the sizes that the function saw", seen, "[{7 1} {3 1}]")
	r.equal("on another screen", gpu.Size{Width: 20, Height: 3}.Of(half), "{8 1}")

	r.reset()
	panel := r.target("panel", gpu.Fixed(2, 1))
	tenfold := gpu.NewScratchSized[uint32](r.g, "tenfold", panel, func(s gpu.Size) int { return 10 - 4*s.Width })
	gen.AddCount(r.g, gen.CountsGroup{Counts: tenfold}, gpu.Over(tenfold)).Keep()
	r.compute()
	r.counted(tenfold, 1, 1)
	panel.Resize(3, 1)
	r.failsToRender(nil, `the function of "tenfold" gives it -2 elements at 3 × 1`)

	r.reset()
	r.show(r.target("faulty", gpu.Persistent(), gpu.SizeFrom(func(gpu.Size) gpu.Size { panic("oops") })))
	r.failsToRender(r.screen, `gives "faulty" its size panicked: oops`)
	wantError(t, r.texture("R", gpu.SizeFrom(func(s gpu.Size) gpu.Size { return s })).Err(), "SizeFrom is for a graph's target")
}

func TestASizeFromAFunctionIsCheckedOnlyWhenItIsReal(t *testing.T) {
	r := newRig(t)
	times := func(n int) gpu.TextureOption {
		return gpu.SizeFrom(func(s gpu.Size) gpu.Size { return gpu.Size{Width: n * s.Width, Height: 1} })
	}
	wide := r.target("wide", gpu.Keep(), times(1024), gpu.Mips(gpu.AllMips))
	enlarged := r.target("enlarged", gpu.Keep(), gpu.SizeOf(r.target("small", times(1))), gpu.Scale(20))
	gen.AddFill(r.g, &inkRed, wide.Mip(12))
	gpu.AddCopy(r.g, "copy", wide.Mip(0).Rect(4000, 0, 2, 1), r.texture("GB"))
	gen.AddFill(r.g, &inkRed, enlarged)
	gen.AddFill(r.g, &inkBlue, r.g.Screen())
	r.shows("BBBB")
	r.holds(wide.Mip(12), "R")
	r.holds(wide.Mip(0).Rect(4000, 0, 2, 1), "GB")
	r.equal("the size", enlarged.Size(), "{80 20}")
	r.screen.Resize(2, 1)
	r.failsToRender(r.screen, `"wide" has no mip level 12`)
}

func TestAScratchArrayThatFollowsASizeHasViewsAndACost(t *testing.T) {
	r := newRig(t)
	cells := gpu.NewScratchSized[uint32](r.g, "cells", r.g.Screen(), func(s gpu.Size) int { return s.Width })
	copied := gpu.NewScratchFor[uint32](r.g, "copied", cells)
	gen.AddCount(r.g, gen.CountsGroup{Counts: cells}, gpu.Over(cells))
	gpu.AddCopy(r.g, "copy", copied.Slice(1, 3), cells.Slice(2, 4)).Keep()
	gen.AddFill(r.g, &inkBlue, r.g.Screen())
	r.render()
	r.counted(copied, 0, 1, 1, 0)
	r.equal("the plan counts both", strings.Contains(r.frame.Describe(), "Memory: 32 B"), true)
	r.screen.Resize(3, 1)
	r.failsToRender(r.screen, `a view of "cells" ends at byte 16, but the buffer has 12`)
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
		{gpu.TextureOption{}, slices.Clone(source.Pix), []byte{200, 100, 0, 128, 0, 0, 200, 26}},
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
	premultiplied := &image.RGBA{Pix: []byte{200, 100, 0, 255, 0, 0, 0, 0, 0, 0, 40, 51, 0, 0, 40, 51}, Stride: 16, Rect: source.Rect}
	got, err := gpu.NewTextureFrom(r.dev, "picture", gpu.RGBA8Unorm, premultiplied).Read(t.Context())
	must(t, err)
	r.equal("the texel between two others", got[4:8], []byte{167, 83, 33, 0})
	must(t, gpu.NewTextureFrom(r.dev, "picture", gpu.RGBA8UnormSRGB, source).Err())
	r.equal("the caller's picture", source.Pix[4:8], []byte{0, 0, 0, 0})
}

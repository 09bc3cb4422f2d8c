package runtime_test

import (
	"fmt"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

func TestEightTargetsWithBlendsAndMasks(t *testing.T) {
	r := newLesserRig(t)
	targets, all := eightTargets(r, gpu.RG8Unorm)
	gen.AddEight(r.g, &rgba{10.0 / 255, 1.0 / 255}, targets)
	gen.AddEight(r.g, &rgba{1.0 / 255, 5.0 / 255}, targets,
		gpu.BlendAt(1, gpu.BlendAdd), gpu.BlendAt(2, gpu.BlendMin), gpu.BlendAt(3, gpu.BlendMax),
		gpu.WriteMask(4, desc.Red), gpu.WriteMask(5, desc.Green), gpu.WriteMask(6, 0),
		gpu.BlendAt(7, desc.Blend{Color: desc.BlendTerm{Op: desc.ReverseSubtract, Dst: desc.One}}))
	r.compute()
	for i, want := range [][]byte{{1, 5}, {22, 12}, {3, 3}, {40, 20}, {5, 5}, {60, 30}, {70, 7}, {72, 0}} {
		got, err := all[i].Read(t.Context())
		must(t, err)
		r.equal(fmt.Sprint("target ", i), got, want)
	}
}

func TestBlendPresets(t *testing.T) {
	r := newRig(t)
	source := rgba{0.5, 0.25, 1, 0.25}
	for name, c := range map[string]struct {
		blend desc.Blend
		want  rgba
	}{
		"alpha":         {gpu.BlendAlpha, rgba{0.875, 0.4375, 0.4375, 0.625}},
		"premultiplied": {gpu.BlendPremultiplied, rgba{1.25, 0.625, 1.1875, 0.625}},
		"add":           {gpu.BlendAdd, rgba{1.5, 0.75, 1.25, 0.75}},
		"multiply":      {gpu.BlendMultiply, rgba{0.5, 0.125, 0.25, 0.125}},
		"min":           {gpu.BlendMin, rgba{0.5, 0.25, 0.25, 0.25}},
		"max":           {gpu.BlendMax, rgba{1, 0.5, 1, 0.5}},
	} {
		r.run(name, func(r *rig) {
			image := gpu.NewTarget(r.g, "image", gpu.RGBA16Float, gpu.Fixed(1, 1), gpu.Keep(), gpu.ClearColor(1, 0.5, 0.25, 0.5))
			gen.AddFill(r.g, &source, image, c.blend)
			r.compute()
			r.near(r.pixels(image)[0][:], 0, c.want[:]...)
		})
	}
}

func TestDualSourceBlending(t *testing.T) {
	r := newRig(t)
	r.needs("dual-source-blending")
	r.run("by the second output", func(r *rig) {
		gen.AddWeighed(r.g, r.g.Screen(), desc.Blend{Color: desc.BlendTerm{Src: desc.Src1}})
		r.shows("xxxx")
	})
	r.run("without it", func(r *rig) {
		gen.AddWeighed(r.g, r.g.Screen())
		r.refused("dual.wgsl:", "@blend_src(1) that no blend uses")
	})
}

func TestStencilInEveryFormat(t *testing.T) {
	r := newRig(t)
	for _, f := range []gpu.Format[gpu.Depth]{gpu.Stencil8, gpu.Depth24PlusStencil8, gpu.Depth32FloatStencil8} {
		r.run(string(f), func(r *rig) {
			if f == gpu.Depth32FloatStencil8 {
				r.needs("depth32float-stencil8")
			}
			stencil := gpu.NewTarget(r.g, "stencil", f, gpu.ClearDepth(1, 7), gpu.Keep())
			r.boxes("count", gen.ColorTargets{Color: r.g.Screen(), Depth: stencil}, state(stencilCount, gpu.Always), band(0, 2, inkRed, 0), band(1, 3, inkRed, 0))
			gen.AddShowNumbers(r.g, gen.NumbersGroup{Numbers: gpu.StencilOf(stencil)}, r.g.Screen())
			r.shows("(8 0 0)(9 0 0)(8 0 0)(7 0 0)")
			got, err := gpu.StencilOf(stencil).Read(r.Context())
			must(r, err)
			r.equal("the stencil's bytes", got, []byte{8, 9, 8, 7})
			r.equal("its first pixel", r.pixels(gpu.StencilOf(stencil))[0], rgba{8, 0, 0, 1})
		})
	}
}

func TestStencilUploadsThatCouldStrayAreRefused(t *testing.T) {
	r := rigOn(t, quirky{testenv.Device(t, testDriver), desc.StencilUploadsStray})
	r.needs("depth32float-stencil8")
	values := []byte{1, 2, 3, 4}
	stencil := gpu.StencilOf(gpu.NewTexture(r.dev, "mask", gpu.Depth32FloatStencil8, 4, 1))
	gpu.AddCopy(r.g, "fill", stencil, gpu.NewArrayOf(r.dev, []uint32{1}))
	r.refused(`"mask"`, "use depth24plus-stencil8")
	stencil.Write(values)
	wantError(r, stencil.Err(), `"mask"`, "use depth24plus-stencil8")

	stencil = gpu.StencilOf(gpu.NewTexture(r.dev, "mask", gpu.Depth24PlusStencil8, 4, 1))
	stencil.Write(values)
	got, err := stencil.Read(r.Context())
	must(r, err)
	r.equal("the stencil of the other format", got, values)
}

func TestStencilFacesAndMasks(t *testing.T) {
	r := newRig(t)
	stencil := gpu.NewTarget(r.g, "stencil", gpu.Stencil8, gpu.ClearDepth(0, 0x35), gpu.Keep())
	to := gen.ColorTargets{Color: r.g.Screen(), Depth: stencil}
	sides := desc.Stencil{Front: desc.StencilFace{Pass: desc.StencilInvert}, Back: desc.StencilFace{Pass: desc.StencilZero}, NoWrite: 0xf0}
	r.boxes("sides", to, state(sides), band(0, 1, rgba{}, 0), band(2, 1, rgba{}, 0))
	r.boxes("low bits", to, state(desc.Stencil{Front: desc.StencilFace{Test: desc.Equal}, NoRead: 0xf0}), band(0, 4, inkRed, 0))
	r.boxes("no bits", to, state(desc.Stencil{Front: desc.StencilFace{Pass: desc.StencilZero}, NoWrite: 0xff}), band(3, 4, inkGreen, 0))
	r.shows(".R.G")
	r.near(r.reds(stencil), 0, 0x3a, 0x30, 0x35, 0x35)
}

func TestDepthState(t *testing.T) {
	r := newRig(t)
	to := func(r *rig, options ...gpu.TextureOption) gen.ColorTargets {
		return gen.ColorTargets{Color: r.g.Screen(), Depth: r.depth(options...)}
	}
	r.run("bias", func(r *rig) {
		targets := to(r)
		r.boxes("ground", targets, nil, band(0, 4, inkRed, 0.5))
		r.boxes("level", targets, nil, band(0, 1, inkGreen, 0.5))
		r.boxes("nearer", targets, state(desc.DepthBias{Constant: -64}), band(1, 2, inkBlue, 0.5))
		r.boxes("farther", targets, state(desc.DepthBias{Constant: 64}, gpu.LessEqual), band(2, 3, inkWhite, 0.5))
		r.shows("RBRR")
	})
	r.run("clamp", func(r *rig) {
		r.needs("depth-clip-control")
		targets := to(r)
		r.boxes("clipped", targets, nil, band(0, 2, inkRed, -0.5))
		r.boxes("clamped", targets, state(gpu.DepthClamp()), band(2, 4, inkGreen, -0.5))
		r.shows("..GG")
	})
	r.run("from a shader", func(r *rig) {
		targets := to(r, gpu.Keep())
		gen.AddDeep(r.g, &inkMixed, targets)
		r.boxes("scene", targets, nil, band(0, 1, inkRed, 0.1), band(1, 2, inkRed, 0.3))
		r.shows("Rxxx")
		r.near(r.reds(targets.Depth), 1e-6, 0.1, 0.2, 0.2, 0.2)
	})
	r.run("the range of a viewport", func(r *rig) {
		targets := to(r, gpu.Keep())
		pass := gpu.NewPass(r.g, "scene", targets)
		box := gen.NewBox(pass)
		pass.OnDraw(func() {
			pass.SetViewportDepth(0, 0, float32(pass.Size().Width)/2, 1, 0.5, 1)
			box.Draw(gpu.Vertices(6), band(0, 4, inkRed, 0.5))
		})
		r.shows("RR..")
		r.near(r.reds(targets.Depth), 1e-6, 0.75, 0.75, 1, 1)
	})
	r.run("a pass clears it", func(r *rig) {
		targets := to(r)
		r.boxes("world", targets, nil, band(0, 4, inkRed, 0.1))
		r.boxes("overlay", targets, nil, band(0, 1, inkGreen, 0.4), band(1, 2, inkGreen, 0.6)).ClearDepth(0.5, 0)
		r.shows("GRRR")
	})
	r.run("a depth-only pipeline among colour targets", func(r *rig) {
		targets := to(r)
		pass := gpu.NewPass(r.g, "hole", targets)
		drawRects(pass, gpu.Pair(pass, gen.LooseVertexStage(), gpu.FragmentStage{}), []gen.Rect{band(1, 2, inkWhite, 0)})
		r.boxes("scene", targets, nil, band(0, 4, inkRed, 0.5))
		r.shows("R.RR")
	})
}

func TestFullScreenPassesLieAtTheFarPlane(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		scene, fullScreen desc.Compare
		want              string
	}{
		{gpu.Less, gpu.LessEqual, "RRBB"}, {gpu.Less, gpu.Equal, "RRBB"}, {gpu.Less, gpu.Greater, "BB.."},
		{gpu.Greater, gpu.GreaterEqual, "RRBB"}, {gpu.Greater, gpu.Equal, "RRBB"}, {gpu.Greater, gpu.Less, "BB.."},
	} {
		r.run(fmt.Sprint(c.scene, " then ", c.fullScreen), func(r *rig) {
			to := gen.ColorTargets{Color: r.g.Screen(), Depth: r.depth()}
			pass := gpu.NewPass(r.g, "scene", to)
			drawRects(pass, gpu.Pair(pass, gen.ExactVertexStage(), gen.PlainFragmentStage(), c.scene), []gen.Rect{band(0, 2, inkRed, 0.5)})
			sky := gpu.NewPass(r.g, "sky", to)
			fill := gen.NewFill(sky, c.fullScreen)
			sky.OnDraw(func() { fill.Draw(inkBlue) })
			r.shows(c.want)
		})
	}
}

func TestCulling(t *testing.T) {
	r := newRig(t)
	for want, options := range map[string][]gpu.Option{
		"RRGG": nil, "RR..": {gpu.CullBack}, "..GG": {gpu.CullBack, gpu.Clockwise},
	} {
		r.run(want, func(r *rig) {
			r.boxes("scene", gen.ColorTargets{Color: r.g.Screen()}, options, band(0, 2, inkRed, 0), band(4, 2, inkGreen, 0))
			r.shows(want)
		})
	}
}

func TestMultisampling(t *testing.T) {
	r := newRig(t)
	r.run("samples without a resolve", func(r *rig) {
		image := r.target("image")
		gen.AddMasked(r.g, &inkGreen, image).Multisample()
		gen.AddShowSamples(r.g, gen.SamplesGroup{Samples: image.Samples()}, r.g.Screen())
		r.shows(".G..")
		r.equal("the resolve target", r.pass("masked").Colors[0].Resolve, 0)
		r.equal("textures", len(r.targets()), 1)
	})
	r.run("samples of depth", func(r *rig) {
		depth := r.depth()
		r.depthPass(depth, gen.LooseVertexStage(), band(0, 4, rgba{}, 0.2)).Multisample()
		first := gpu.NewTarget(r.g, "first", gpu.R8Unorm)
		gen.AddShowSamples(r.g, gen.SamplesGroup{Samples: gpu.AsFloat(depth).Samples()}, first)
		r.show(first)
		r.shows("(51 0 0)(51 0 0)(51 0 0)(51 0 0)")
	})
	r.run("a plain pass draws over the resolve", func(r *rig) {
		r.paint("scene", r.g.Screen(), halfPixel).Multisample()
		r.paint("overlay", r.g.Screen(), band(3, 4, inkGreen, 0))
		r.shows("(204 0 0)(102 0 0).G")
	})
	r.run("it replaces what a plain pass wrote", func(r *rig) {
		image := r.target("image")
		r.paint("seed", image, band(0, 4, inkGreen, 0), band(0, 1, inkWhite, 0))
		gen.AddShift(r.g, gen.SourceGroup{Source: image}, image).Multisample()
		r.show(image)
		r.shows("GWGG")
	})
	r.run("it reads the samples that it writes", func(r *rig) {
		image, shown := r.target("image"), r.target("shown")
		gen.AddMasked(r.g, &rgba{0.8}, image).Multisample()
		gen.AddShowSamples(r.g, gen.SamplesGroup{Samples: image.Samples()}, image, gpu.BlendMax).Multisample()
		gpu.AddCopy(r.g, "copy", shown, image)
		r.show(shown)
		r.shows("(51 0 0)(204 0 0)(51 0 0)(51 0 0)")
	})
	for _, at := range [][2]int{{0, 1}, {1, 0}, {1, 1}} {
		level, layer := at[0], at[1]
		r.run(fmt.Sprint("into level ", level, " of layer ", layer), func(r *rig) {
			array := gpu.NewTargetOf[gpu.Dim2DArray](r.g, "array", gpu.RGBA8Unorm, gpu.Fixed(4<<level, 1), gpu.Layers(2), gpu.Mips(2))
			r.paint("scene", array.Layer(layer).Mip(level), halfPixel).Multisample()
			r.show(array.Layer(layer).Mip(level))
			r.shows("(204 0 0)(102 0 0)..")
		})
	}
	r.run("alpha to coverage", func(r *rig) {
		r.boxes("leaves", gen.ColorTargets{Color: r.g.Screen()}, state(gpu.AlphaToCoverage()), band(0, 2, inkRed, 0), band(1, 4, rgba{0, 1, 0, 0}, 0)).Multisample()
		r.shows("RR..")
	})
}

func TestPartsOfATarget(t *testing.T) {
	r := newRig(t)
	r.run("mip levels", func(r *rig) {
		chain := r.target("chain", gpu.Fixed(8, 8), gpu.Mips(gpu.AllMips))
		for level, letter := range []byte("RGB") {
			gen.AddFill(r.g, inkAt(letter), chain.Mip(level))
		}
		gen.AddStretch(r.g, gen.FilteredGroup{Filtered: chain.Mip(1)}, chain.Mip(3))
		gen.AddShowMips(r.g, gen.SourceGroup{Source: chain}, r.g.Screen())
		r.shows("RGBG")
		r.equal("textures and copies", []int{len(r.targets()), r.sent.count(driver.CopyTexture)}, []int{1, 0})
	})
	r.run("layers", func(r *rig) {
		array := gpu.NewTargetOf[gpu.Dim2DArray](r.g, "array", gpu.RGBA8Unorm, gpu.Layers(6))
		for i, letter := range []byte("WRGB") {
			gen.AddFill(r.g, inkAt(letter), array.Layer(i))
		}
		gen.AddShow(r.g, gen.SourceGroup{Source: array.Layer(0)}, array.Layer(4))
		gen.AddShowLayers(r.g, gen.LayersGroup{Layers: array.Array(1, 4)}, r.g.Screen())
		r.shows("RGBW")
	})
	r.run("cube faces", func(r *rig) {
		cube := gpu.NewTargetOf[gpu.DimCube](r.g, "cube", gpu.RGBA8Unorm, gpu.Fixed(2, 2))
		for face, letter := range []byte("RCGMBY") {
			gen.AddFill(r.g, inkAt(letter), cube.Layer(face))
		}
		gen.AddShowFaces(r.g, gen.ShowFacesGroup{Cube: cube}, r.g.Screen())
		r.screen.Resize(6, 1)
		r.shows("RCGMBY")
	})
	r.run("an array of cubes", func(r *rig) {
		cubes := gpu.NewTextureOf[gpu.DimCubeArray](r.dev, "cubes", gpu.RGBA8Unorm, 1, 1, gpu.Layers(12))
		cubes.Write(inkTexels("RCGMBYWWWWWx"))
		gen.AddShowFaces(r.g, gen.ShowFacesGroup{Cube: cubes.Cube(0)}, r.g.Screen())
		r.screen.Resize(6, 1)
		r.shows("RCGMBY")
		r.reset()
		gen.AddShowCubes(r.g, gen.ShowCubesGroup{Cubes: cubes}, r.g.Screen())
		r.screen.Resize(12, 1)
		r.shows("RCGMBYWWWWWx")
	})
	r.run("layers of depth", func(r *rig) {
		cascades := gpu.NewTargetOf[gpu.Dim2DArray](r.g, "cascades", gpu.Depth16Unorm, gpu.Layers(2))
		r.depthPass(cascades.Layer(0), gen.LooseVertexStage(), band(0, 1, rgba{}, 0))
		r.depthPass(cascades.Layer(1), gen.LooseVertexStage(), band(1, 2, rgba{}, 0))
		for i := range 2 {
			gen.AddLit(r.g, gen.LitGroup{ShadowMap: cascades.Layer(i)}, r.g.Screen(), gpu.WriteMask(0, desc.Red<<i))
		}
		r.shows("GRYY")
	})
	r.run("1d", func(r *rig) {
		strip := gpu.NewTextureOf[gpu.Dim1D](r.dev, "strip", gpu.RGBA8Unorm, 4, 1)
		strip.Write(inkTexels("RGBW"))
		gen.AddShowStrip(r.g, gen.StripGroup{Strip: strip}, r.g.Screen())
		r.shows("RGBW")
	})
}

func TestSamplers(t *testing.T) {
	r := newRig(t)
	for want, sampler := range map[string]gpu.Sampler{
		"RRRGGG": {}, "RGRGRG": {Wrap: gpu.Repeat}, "GRRGGR": {Wrap: gpu.Mirror, Filter: gpu.Nearest},
	} {
		r.run(want, func(r *rig) {
			gen.AddTile(r.g, gen.FilteredGroup{Filtered: r.texture("RG"), WithFilter: sampler}, r.g.Screen())
			r.screen.Resize(6, 1)
			r.shows(want)
		})
	}
	for want, sampler := range map[string]gpu.Sampler{"R(191 64 0)(64 191 0)G": {}, "RRGG": {Magnify: gpu.Nearest}, "BBBB": {MinLOD: 1}} {
		r.run(want, func(r *rig) {
			texture := r.texture("RG", gpu.Mips(2))
			texture.Mip(1).Write(inkTexels("B"))
			sampler.MaxLOD = sampler.MinLOD
			gen.AddStretch(r.g, gen.FilteredGroup{Filtered: texture, WithFilter: sampler}, r.g.Screen())
			r.screen.Resize(4, 4)
			r.shows(want + "/" + want + "/" + want + "/" + want)
		})
	}
}

func TestOverrides(t *testing.T) {
	r := newRig(t)
	for want, options := range map[string][]gpu.Option{
		"(255 51 0)":   nil,
		"(255 51 255)": {gen.ScreenOverrides{Blue: new(true)}},
		"G":            {gpu.Override("green", 1), gpu.Override("red", 0)},
	} {
		r.run(want, func(r *rig) {
			gen.AddTuned(r.g, 1, r.g.Screen(), options...)
			r.screen.Resize(1, 1)
			r.shows(want)
		})
	}
}

func TestPair(t *testing.T) {
	r := newRig(t)
	r.run("stages of two files with a group each", func(r *rig) {
		pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
		ink := gen.InkGroup{Ink: gpu.NewBufferOf(r.dev, gen.Ink{RGB: [3]float32{1, 0, 1}, Alpha: 1})}
		drawRects(pass, gpu.Pair(pass, gen.LooseVertexStage(), gen.InkedFragmentStage(ink)), []gen.Rect{band(0, 1, inkWhite, 0), band(1, 2, *inkAt('Y'), 0)})
		r.shows("MR..")
	})
	r.run("a required override", func(r *rig) {
		pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
		drawRects(pass, gpu.Pair(pass, gen.LooseVertexStage(), gen.TunedFragmentStage(1), gpu.Override("green", 1)), []gen.Rect{band(0, 1, inkWhite, 0)})
		r.shows("Y...")
	})
	r.run("both stages in one group", func(r *rig) {
		pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
		p := gpu.Pair(pass, gen.WhitePointVertexStage(r.view()), gen.TexturedFragmentStage(gen.SkinGroup{Skin: r.texture("RGBW")}))
		mesh := gpu.NewMesh(r.dev, append(square(1), square(2)...))
		pass.OnDraw(func() { p.Draw(mesh) })
		r.shows(".GB.")
	})
}

func TestMaterials(t *testing.T) {
	r := newRig(t)
	drawn := r.target("drawn")
	gen.AddFill(r.g, &inkBlue, drawn)
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	pass.Uses(drawn)
	show, box := gen.NewShow(pass, gen.SourceGroup{Source: r.texture("RRRR")}), gen.NewBox(pass)
	materials := []gpu.Material[gen.SourceGroup]{
		gpu.NewMaterial(gen.SourceGroup{Source: r.texture("GGGG")}), gpu.NewMaterial(gen.SourceGroup{Source: drawn}),
	}
	pass.OnDraw(func() {
		show.Draw()
		for i, m := range materials {
			pass.SetScissor(1+i, 0, 3-i, 1)
			show.SetSourceGroup(m)
			box.Draw(gpu.Vertices(6), band(0, 4, inkWhite, 0)) // another pipeline in between
			show.Draw()
		}
	})
	r.shows("RGBB")
	r.shows("RGBB") // each frame starts with the pipeline's own group

	materials = append(materials, gpu.NewMaterial(gen.SourceGroup{Source: r.target("undeclared")}))
	r.failsToRender(r.screen, lineOf(gen.SampleModule, "var source"), `pass "scene"`, `"undeclared"`, "Pass.Uses")
}

func TestMaterialWithAStorageTextureOfTheGraph(t *testing.T) {
	r := newRig(t)
	drawn := r.target("drawn")
	gen.AddFill(r.g, &inkBlue, drawn)
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	pass.Uses(drawn)
	show, material := gen.NewShowStored(pass, gen.StoredGroup{}), gpu.NewMaterial(gen.StoredGroup{Stored: drawn})
	pass.OnDraw(func() {
		show.SetStoredGroup(material)
		show.Draw()
	})
	r.shows("BBBB")
}

package runtime_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/impl"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

func TestTheFirstWriteClearsAndTheLastUseDiscards(t *testing.T) {
	r := newUnmergedRig(t)
	to := gen.ColorTargets{Color: r.target("image", gpu.ClearColor(0, 0, 1, 1)), Depth: r.depth()}
	first := r.boxes("first", to, nil, band(0, 2, inkRed, 0.2))
	second := r.boxes("second", to, nil, band(1, 3, inkGreen, 0.4))
	r.show(to.Color)
	operations := func(name string) []driver.Ops {
		return []driver.Ops{r.pass(name).Colors[0].Ops, r.pass(name).Depth.Depth}
	}
	r.shows("RRGB")
	r.equal("first", operations("first"), []driver.Ops{clearAndStore, clearAndStore})
	r.equal("second", operations("second"), []driver.Ops{loadAndStore, loadAndDiscard})
	first.Enable(false)
	r.shows("BGGB")
	r.equal("second alone", operations("second"), []driver.Ops{clearAndStore, clearAndDiscard})
	second.Enable(false)
	r.shows("BBBB")
}

func TestAPassCanClearAgain(t *testing.T) {
	r := newRig(t)
	r.paint("first", r.g.Screen(), band(0, 4, inkRed, 0))
	r.paint("second", r.g.Screen(), band(0, 1, inkGreen, 0)).Clear(r.g.Screen(), 0, 0, 1, 1)
	r.shows("GBBB")
	r.equal("passes", r.sent.passNames(), "second")
}

func TestOnlyASureCoverIsSparedTheCopy(t *testing.T) {
	r := newRig(t)
	for name, c := range map[string]struct {
		options []gpu.Option
		copies  int
		want    string
	}{
		"plain":  {nil, 0, "GWGG"},
		"blend":  {state(gpu.BlendMax), 1, "WWGG"},
		"mask":   {state(gpu.WriteMask(0, desc.Red)), 1, "CYGG"},
		"culled": {state(gpu.CullBack), 0, "GWGG"},
	} {
		r.run(name, func(r *rig) {
			image := r.target("image")
			r.paint("seed", image, band(0, 4, inkGreen, 0), band(0, 1, inkWhite, 0))
			gen.AddShift(r.g, gen.SourceGroup{Source: image}, image, c.options...)
			r.show(image)
			r.shows(c.want)
			r.equal("copies", r.sent.count(driver.CopyTexture), c.copies)
		})
	}
	r.run("discard", func(r *rig) {
		gen.AddFill(r.g, &inkRed, r.g.Screen())
		gen.AddFillLeft(r.g, &inkGreen, r.g.Screen())
		r.shows("GGRR")
	})
}

func TestTargetsShareTexturesAndPassesAreDropped(t *testing.T) {
	r := newRig(t)
	from := r.target("0")
	r.paint("seed", from, band(0, 1, inkRed, 0))
	for i := range 5 {
		to := r.target(fmt.Sprint(i + 1))
		gen.AddShow(r.g, gen.SourceGroup{Source: from}, to).Rename(fmt.Sprint("to ", i+1))
		from = to
	}
	gen.AddFill(r.g, &inkBlue, r.target("unread")).Rename("dropped")
	kept := gen.AddFill(r.g, &inkBlue, r.target("unread too"))
	kept.Rename("kept")
	kept.Keep()
	r.show(from)
	r.shows("R...")
	r.equal("passes", r.sent.passNames(), "seed, to 1, to 2, to 3, to 4, to 5, kept, show")
	r.equal("textures", len(r.targets()), 2)
}

func TestAnUnusedBindingCountsForHazards(t *testing.T) {
	r := newRig(t)
	image := r.target("image")
	r.paint("seed", image)
	holding := &desc.Pipeline{Name: "holding", Fragment: gen.CoordinatesFragmentDesc, Groups: []*desc.GroupLayout{gen.SourceGroupLayout}}
	impl.NewPipeline(gpu.NewPass(r.g, "holding", gen.ColorTargets{Color: image}).Pass, holding, []gpu.Group{gen.SourceGroup{Source: image}}, gpu.WriteMask(0, desc.Blue))
	r.show(image)
	r.shows("....")
	r.equal("textures", len(r.targets()), 2)
}

func TestHistory(t *testing.T) {
	r := newRig(t)
	trail := r.target("trail", gpu.ClearColor(0, 0, 1, 1))
	step := gen.AddShift(r.g, gen.SourceGroup{Source: trail.Previous()}, trail)
	dot := r.paint("dot", trail, band(0, 1, inkWhite, 0))
	r.show(trail.Previous())
	r.shows("BBBB")
	dot.Enable(false)
	r.shows("W(0 1 255)(0 1 255)(0 1 255)")
	step.Enable(false)
	r.shows("(0 2 255)W(0 2 255)(0 2 255)")
	r.holds(trail, "BBBB") // a frame that does not write it leaves its clear value
	r.shows("BBBB")
	dot.Enable(true)
	r.render()
	r.shows("WBBB")
	r.screen.Resize(2, 1)
	r.shows("BB")
}

func TestKeepAndPersistent(t *testing.T) {
	r := newRig(t)
	kept, lasting := r.target("kept", gpu.Keep()), r.target("lasting", gpu.Persistent(), gpu.ClearColor(0, 0, 1, 1))
	var x float32
	for _, to := range []colorTex{kept, lasting} {
		pass := gpu.NewPass(r.g, "dot", gen.ColorTargets{Color: to})
		box := gen.NewBox(pass)
		pass.OnDraw(func() { box.Draw(gpu.Vertices(6), band(x, x+1, inkRed, 0)) })
	}
	r.show(lasting)
	_, err := kept.Image(t.Context())
	wantError(t, err, `"kept" has no contents`, "render first")
	r.shows("RBBB")
	x = 2
	r.shows("RBRB")
	r.holds(kept, "..R.")
	r.screen.Resize(4, 2)
	r.shows("BBRB/BBRB")
}

func TestResize(t *testing.T) {
	r := newRig(t)
	half, fixed := r.target("half", gpu.Scale(0.5), gpu.Keep()), r.target("fixed", gpu.Fixed(3, 1), gpu.Keep())
	gen.AddFill(r.g, &inkRed, half)
	gen.AddFill(r.g, &inkGreen, fixed)
	gen.AddStretch(r.g, gen.FilteredGroup{Filtered: half}, r.g.Screen())
	r.shows("RRRR")
	r.holds(half, "RR")
	r.screen.Resize(0, 0)
	r.render()
	r.equal("commands for a minimised window", len(r.sent.commands), 0)
	r.screen.Resize(7, 4)
	r.render()
	r.holds(half, "RRR/RRR")
	r.holds(fixed, "GGG")
}

func TestSizedFollowsTheScreen(t *testing.T) {
	r := newRig(t)
	total := gpu.NewArray[uint32](r.dev, 8)
	r.g.Sized(func(size gpu.Size) {
		perColumn := gpu.NewScratch[uint32](r.g, "per column", min(size.Width, 8))
		for range size.Mips() {
			gen.AddCount(r.g, gen.CountsGroup{Counts: perColumn}, gpu.Over(perColumn))
		}
		gpu.AddCopy(r.g, "out", total, perColumn)
		gen.AddTuned(r.g, float32(size.Width)/255, r.g.Screen(), gpu.Override("green", 0))
	})
	r.screen.Resize(2, 1)
	r.shows("(2 0 0)(2 0 0)")
	r.counted(total, 2, 2, 0, 0, 0, 0, 0, 0)
	r.screen.Resize(4, 1)
	r.shows(strings.Repeat("(4 0 0)", 4))
	r.counted(total, 3, 3, 3, 3, 0, 0, 0, 0)
}

func TestSRGBScreen(t *testing.T) {
	r := newRig(t)
	r.g.SRGB()
	r.paint("scene", r.g.Screen(), band(0, 1, rgba{0.2, 0, 1, 1}, 0))
	r.shows("(124 0 255)...")
}

func TestTheOldFrameRendersWhileTheNextCompiles(t *testing.T) {
	r := newRig(t)
	gen.AddFill(r.g, &inkRed, r.g.Screen())
	r.shows("RRRR")
	gen.AddFillLeft(r.g, &inkGreen, r.g.Screen())
	compiled := make(chan *gpu.Frame)
	go func() {
		next, err := r.g.Compile(t.Context())
		if err != nil {
			t.Error(err)
		}
		compiled <- next
	}()
	r.shows("RRRR")
	old := r.frame
	r.frame = <-compiled
	old.Close()
	r.shows("GGRR")
}

// foreignTexture makes a texture as other code would.
func (r *rig) foreignTexture(f desc.Format, usage driver.TextureUsage) (driver.Handle, driver.Texture) {
	described := driver.Texture{Label: "foreign", Format: f, Dimension: desc.D2, Width: 4, Height: 1, Layers: 1, Mips: 1, Samples: 1, Usage: usage}
	handle, err := r.dev.Driver().CreateTexture(described)
	must(r, err)
	return handle, described
}

func TestImports(t *testing.T) {
	r := newRig(t)
	const drawnAndSampled = driver.TextureAttachment | driver.TextureSampled
	r.run("a texture and a view of it", func(r *rig) {
		handle, described := r.foreignTexture("rgba8unorm", drawnAndSampled)
		view, err := r.dev.Driver().CreateView(driver.View{Texture: handle, Dimension: desc.D2, Aspect: driver.AllAspects, Mips: 1, Layers: 1})
		must(r, err)
		texture := gpu.ImportTexture[gpu.Float](r.dev, handle, described)
		r.paint("first", texture, band(0, 1, inkRed, 0))
		r.compute()
		texture.Close() // it stays the owner's
		r.reset()
		viewed := gpu.ImportView[gpu.Float](r.dev, view, described)
		r.paint("second", viewed, band(1, 2, inkGreen, 0))
		r.show(viewed)
		r.shows("RG..")
		r.holds(viewed, "RG..")
	})
	r.run("depth that other code drew", func(r *rig) {
		handle, described := r.foreignTexture("depth16unorm", drawnAndSampled|driver.TextureCopyDst)
		depth, image := gpu.ImportTexture[gpu.Depth](r.dev, handle, described), r.texture("....")
		depth.Write([]byte{0, 0, 255, 255, 0, 0, 255, 255})
		r.boxes("overlay", gen.ColorTargets{Color: image, Depth: depth}, nil, band(0, 4, inkRed, 0.5))
		r.compute()
		r.holds(image, ".R.R")
	})
	r.run("a buffer", func(r *rig) {
		described := driver.Buffer{Label: "foreign", Size: 8, Usage: driver.BufferStorage | driver.BufferCopySrc}
		handle, err := r.dev.Driver().CreateBuffer(described)
		must(r, err)
		counts := gpu.ImportBuffer[uint32](r.dev, handle, described)
		gen.AddCount(r.g, gen.CountsGroup{Counts: counts}, gpu.Over(counts))
		r.compute()
		r.counted(counts, 1, 1)
	})
	r.run("the arguments of a dispatch", func(r *rig) {
		counts := gpu.NewArray[uint32](r.dev, 5)
		dispatch := func(usage driver.BufferUsage) error {
			described := driver.Buffer{Label: "foreign", Size: 12, Usage: usage | driver.BufferIndirect | driver.BufferCopyDst}
			handle, err := r.dev.Driver().CreateBuffer(described)
			must(r, err)
			args := gpu.ImportBuffer[gpu.DispatchArgs](r.dev, handle, described).At(0)
			args.Set(gpu.DispatchArgs{X: 1, Y: 1, Z: 1})
			return gen.RunCount(r.Context(), r.dev, gen.CountsGroup{Counts: counts}, gpu.Indirect(args))
		}
		wantError(r, dispatch(0), `"foreign" was imported without the usage STORAGE`)
		must(r, dispatch(driver.BufferStorage))
		r.counted(counts, 1, 1, 1, 1, 0)
	})
	r.run("without a usage", func(r *rig) {
		handle, described := r.foreignTexture("rgba8unorm", driver.TextureAttachment)
		texture := gpu.ImportTexture[gpu.Float](r.dev, handle, described)
		r.show(texture)
		r.refused(lineOf(gen.SampleModule, "var source"), `"foreign" was imported without the usage TEXTURE_BINDING`)
		_, err := texture.Pixels(r.Context())
		wantError(r, err, "TEXTURE_BINDING")

		pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
		show := gen.NewShow(pass, gen.SourceGroup{})
		pass.OnDraw(func() {
			show.SetSourceGroup(gpu.NewMaterial(gen.SourceGroup{Source: texture}))
			show.Draw()
		})
		r.failsToRender(r.screen, `pass "scene"`, "TEXTURE_BINDING")
	})
}

func TestCapture(t *testing.T) {
	r := newRig(t)
	g := r.g
	shared, later, unread := r.target("shared"), r.target("later"), gpu.NewTarget(g, "unread", gpu.RGBA16Float)
	depth, stencil := r.depth(), gpu.NewTarget(g, "stencil", gpu.Stencil8, gpu.ClearDepth(0, 254))
	smooth, smoothDepth := r.target("smooth"), r.depth()
	cube := gpu.NewTargetOf[gpu.DimCube](g, "cube", gpu.RGBA8UnormSRGB, gpu.Fixed(4, 4), gpu.Mips(2))
	volume := gpu.NewTargetOf[gpu.Dim3D](g, "volume", gpu.BGRA8Unorm, gpu.Fixed(2, 1), gpu.Layers(3))
	whole, withSign := gpu.NewTarget(g, "whole", gpu.RG32Uint), gpu.NewTarget(g, "with sign", gpu.RGBA16Sint)
	trail, mine := r.target("trail", gpu.ClearColor(0, 1, 0, 1)), r.texture("WWWW")

	r.boxes("scene", gen.ColorTargets{Color: shared, Depth: depth}, nil, band(0, 1, inkRed, 0))
	gen.AddShow(g, gen.SourceGroup{Source: shared}, later)
	r.boxes("mask", gen.ColorTargets{Color: unread, Depth: stencil}, state(stencilCount), band(1, 2, inkMixed, 0))
	r.boxes("smooth", gen.ColorTargets{Color: smooth, Depth: smoothDepth}, nil, band(2, 3, inkBlue, 0)).Multisample()
	gen.AddFill(g, &rgba{0.2, 0, 1, 1}, cube.Layer(3).Mip(1))
	gen.AddFill(g, &inkMixed, volume.Layer(2))
	gen.AddIntegers(g, &rgba{-300, 255, 7, 0}, gen.IntegersTargets{Whole: whole, WithSign: withSign})
	gen.AddShow(g, gen.SourceGroup{Source: trail.Previous()}, trail, gpu.WriteMask(0, desc.Green))
	r.paint("mine", mine, band(0, 1, inkRed, 0))
	r.show(later)
	r.shows("R...")
	for i, c := range []struct {
		target gpu.Resource
		want   string
	}{
		{shared, "R..."}, {unread, ".x.."}, {depth, ".WWW"}, {stencil, "(254 254 254)W(254 254 254)(254 254 254)"},
		{smooth, "..B."}, {smooth.Samples(), "..B."}, {smoothDepth, "WW.W"},
		{cube.Layer(3).Mip(1), "(124 0 255)(124 0 255)/(124 0 255)(124 0 255)"}, {volume.Layer(2), "xx"},
		{whole, "YYYY"}, {withSign, strings.Repeat("(0 255 7)", 4)}, {trail, "GGGG"}, {trail.Previous(), "GGGG"}, {mine, "RWWW"},
	} {
		picture, err := r.frame.Capture(t.Context(), r.screen, c.target)
		if err != nil {
			t.Fatalf("target %d: %v", i, err)
		}
		r.equal(fmt.Sprint("target ", i), spell(picture.Pix, picture.Rect.Dx()), c.want)
		r.equal("opaque", picture.Opaque(), true)
	}
	for want, target := range map[string]gpu.Resource{
		"Offscreen": g.Screen(), "no pass of the frame uses": r.target("stray"), "is a buffer": gpu.NewBuffer[uint32](r.dev),
		"no earlier pass writes it": cube.Layer(0), "has no mip level 5": cube.Mip(5),
	} {
		_, err := r.frame.Capture(t.Context(), r.screen, target)
		wantError(t, err, want)
	}
	r.shows("R...")
}

func TestTime(t *testing.T) {
	r := newRig(t)
	r.needs("timestamp-query")
	counts := gpu.NewArray[uint32](r.dev, 1)
	gen.AddCount(r.g, gen.CountsGroup{Counts: counts}, gpu.Workgroups(1))
	gen.AddFill(r.g, &inkRed, r.g.Screen())
	r.screen.Resize(256, 256)
	r.render()
	start := time.Now()
	timings, err := r.frame.Time(t.Context(), r.screen)
	must(t, err)
	if len(timings) != 2 || timings[0].Pass != "count" || timings[1].Pass != "fill" || timings[0].Time+timings[1].Time > time.Since(start)+time.Millisecond {
		t.Errorf("got %v in %v", timings, time.Since(start))
	}
	if r.dev.Info().Backend != "browser" && timings[1].Time == 0 { // a browser coarsens its clock
		t.Errorf("the pass took no time")
	}
	r.counted(counts, 2)

	r = newLesserRig(t, "timestamp-query")
	gen.AddFill(r.g, &inkRed, r.g.Screen())
	r.render()
	if _, err := r.frame.Time(t.Context(), r.screen); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("without timestamps: %v", err)
	}
}

func TestEveryObjectHasALabel(t *testing.T) {
	r := newRig(t)
	image := r.target("image")
	counts := gpu.NewScratch[uint32](r.g, "tallies", 1)
	gen.AddCount(r.g, gen.CountsGroup{Counts: counts}, gpu.Over(counts)).Keep()
	r.boxes("scene", gen.ColorTargets{Color: image, Depth: r.depth()}, nil, band(0, 4, inkRed, 0))
	gen.AddStretch(r.g, gen.FilteredGroup{Filtered: image}, r.g.Screen())
	r.shows("RRRR")
	for _, want := range []string{"image", "depth", "tallies", "count", "box", "stretch", "rect.wgsl", "FilteredGroup", "with_filter"} {
		r.equal("something is labelled "+want, slices.Contains(r.sent.labels, want), true)
	}
	r.equal("something has no label", slices.Contains(r.sent.labels, ""), false)
	r.equal("passes", r.sent.passNames(), "count, scene, stretch")
}

func TestNeeds(t *testing.T) {
	r := newRig(t)
	r.run("nothing", func(r *rig) {
		gen.AddFill(r.g, &inkRed, r.g.Screen())
		r.render()
		r.equal("needs", r.frame.Needs(), desc.Capabilities{})
	})
	r.run("a feature and a limit", func(r *rig) {
		r.needs("float32-filterable")
		if r.dev.Info().Limits.Get("maxTextureArrayLayers") < 300 {
			r.Skip("the device has too few layers")
		}
		deep := gpu.NewTargetOf[gpu.Dim2DArray](r.g, "deep", gpu.R32Float, gpu.Fixed(1, 1), gpu.Layers(300)).Layer(299)
		gen.AddFill(r.g, &inkRed, deep)
		gen.AddStretch(r.g, gen.FilteredGroup{Filtered: deep}, r.g.Screen())
		r.shows("RRRR")
		r.equal("needs", r.frame.Needs(), desc.Capabilities{
			Features: []desc.Feature{"float32-filterable", "readonly_and_readwrite_storage_textures"}, // the second is sample.wgsl's
			Limits:   desc.Limits{"maxTextureArrayLayers": 300},
		})
	})
	r.run("a shader's", func(r *rig) {
		r.needs("shader-f16")
		gen.AddHalved(r.g, r.g.Screen())
		r.shows("xxxx")
		r.equal("needs", r.frame.Needs().Features, []desc.Feature{"shader-f16"})
	})
}

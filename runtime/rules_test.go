package runtime_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// These follow docs/rules.md, which leaves out the rules that only permit something. What must not compile is in testscripts/rules.txtar.

func TestRule01UsageIsDerived(t *testing.T) {
	r := newRig(t)
	sampled := r.target("sampled")
	r.boxes("scene", gen.ColorTargets{Color: sampled, Depth: r.depth()}, nil, band(1, 3, inkRed, 0))
	r.show(sampled)
	r.shows(".RR.")
	usages := map[string]driver.TextureUsage{}
	for _, texture := range r.targets() {
		usages[texture.Label] = texture.Usage
	}
	r.equal("usages", usages, map[string]driver.TextureUsage{
		"sampled": driver.TextureAttachment | driver.TextureSampled, "depth": driver.TextureAttachment,
	})
}

func TestRule02SamplingTheTargetTakesTwoTextures(t *testing.T) {
	r := newRig(t)
	for name, target := range map[string]func(*rig) colorTex{
		"transient":     func(r *rig) colorTex { return r.target("image") },
		"kept":          func(r *rig) colorTex { return r.target("image", gpu.Keep()) },
		"one level":     func(r *rig) colorTex { return r.target("image", gpu.Fixed(8, 1), gpu.Mips(2)).Mip(1) },
		"of the device": func(r *rig) colorTex { return r.texture("....") },
	} {
		r.run(name, func(r *rig) {
			image := target(r)
			r.paint("seed", image, band(0, 4, inkGreen, 0), band(0, 1, inkWhite, 0))
			gen.AddShift(r.g, gen.SourceGroup{Source: image}, image)
			r.show(image)
			r.shows("GWGG")
		})
	}
	r.run("depth that the pass writes", func(r *rig) {
		depth := r.depth()
		r.depthPass(depth, gen.LooseVertexStage(), band(0, 2, rgba{}, 0))
		pass := gpu.NewPass(r.g, "both", gen.ColorTargets{Color: r.g.Screen(), Depth: depth})
		box, show := gen.NewBox(pass), gen.NewShowDepth(pass, gen.DepthsGroup{Depths: depth})
		pass.OnDraw(func() {
			box.Draw(gpu.Vertices(6), band(0, 4, inkBlue, 0))
			show.Draw()
		})
		r.shows("..RR")
	})
}

func TestRule03PingPong(t *testing.T) {
	r := newRig(t)
	for passes := range 6 {
		r.run(fmt.Sprint(passes), func(r *rig) {
			image := r.target("image")
			r.paint("seed", image, band(0, 1, inkRed, 0))
			for range passes {
				gen.AddShift(r.g, gen.SourceGroup{Source: image}, image)
			}
			r.show(image)
			want := make([]byte, 16)
			for x := range 4 {
				want[4*x+1] = byte(passes)
			}
			want[4*(passes%4)] = 255
			r.shows(spell(want, 4))
			r.equal("textures", len(r.targets()), min(passes+1, 2))
			r.equal("copies", r.sent.count(driver.CopyTexture), 0)
			r.shows(spell(want, 4))
		})
	}
}

func TestRule04PassesEnd(t *testing.T) {
	r := newUnmergedRig(t)
	a, b := r.target("a"), r.target("b")
	gen.AddStamp(r.g, gen.CanvasGroup{Canvas: a}, gpu.Over(a))
	gpu.AddCopy(r.g, "copy", b, a)
	r.show(b)
	var nested error
	pass := gpu.NewPass(r.g, "nested", gen.ColorTargets{Color: r.g.Screen()})
	pass.OnDraw(func() { nested = r.frame.Render(r.screen) })
	r.shows("B(1 0 255)(2 0 255)(3 0 255)")
	wantError(t, nested, "already rendering")
	var outline strings.Builder
	for _, c := range r.sent.commands {
		outline.WriteString(map[driver.Op]string{driver.BeginRenderPass: "(", driver.BeginComputePass: "(", driver.EndPass: ")", driver.CopyTexture: "c"}[c.Op])
	}
	r.equal("the clear, stamp, copy, show and nested", outline.String(), "()()c()()")
}

func TestRule05NoCommandAfterThePass(t *testing.T) {
	r := newRig(t)
	first := gpu.NewPass(r.g, "first", gen.ColorTargets{Color: r.g.Screen()})
	fill := gen.NewFill(first)
	first.OnDraw(func() { fill.Draw(inkRed) })
	var late func()
	gpu.NewPass(r.g, "second", gen.ColorTargets{Color: r.g.Screen()}).OnDraw(func() { late() })

	late = func() { fill.Draw(inkGreen) }
	r.failsToRender(r.screen, `pass "second"`, `"fill" was used outside the function of its pass "first"`)
	late = func() { first.SetScissor(0, 0, 1, 1) }
	r.failsToRender(r.screen, `SetScissor was called outside the draw function of the pass "first"`)
	late = func() {}
	fill.Draw(inkGreen)
	r.failsToRender(r.screen, `"fill" was used outside`)
	r.shows("RRRR")
}

func TestRule06NoStateCarriesOver(t *testing.T) {
	r := newRig(t)
	depth := gpu.NewTarget(r.g, "stencil", gpu.Stencil8)
	to := gen.ColorTargets{Color: r.g.Screen(), Depth: depth}
	gpu.NewPass(r.g, "clear", to)
	first := gpu.NewPass(r.g, "first", to)
	fill := gen.NewFill(first)
	first.OnDraw(func() {
		first.SetViewport(0, 0, 2, 1)
		first.SetScissor(1, 0, 3, 1)
		first.SetStencilReference(9)
		first.SetBlendConstant(1, 1, 1, 1)
		fill.Draw(inkRed)
	})
	second := gpu.NewPass(r.g, "second", to)
	again, adding, ignored := gen.NewFill(second), gen.NewFill(second, gpu.BlendAdd, stencilEqual), gen.NewFill(second, gpu.BlendConstant)
	second.OnDraw(func() {
		second.SetScissor(3, 0, 1, 1)
		again.Draw(inkRed) // the pipeline and the value that the first pass ended with
	})
	r.shows(".R.R")
	second.OnDraw(func() {
		adding.Draw(inkBlue)
		ignored.Draw(inkWhite)
		second.SetBlendConstant(1, 1, 1, 1)
	})
	r.frame = nil
	r.shows("BMBB")
}

// rotating is a surface with two images.
type rotating struct {
	*gpu.Offscreen
	other *gpu.Offscreen
	calls string
}

func (s *rotating) Acquire(on driver.Device, f desc.Format, width, height int) (driver.Handle, error) {
	s.Offscreen, s.other, s.calls = s.other, s.Offscreen, s.calls+"a"
	return s.Offscreen.Acquire(on, f, width, height)
}

func (s *rotating) Present() error {
	s.calls += "p"
	return s.Offscreen.Present()
}

func TestRule07TheScreenIsTakenAfresh(t *testing.T) {
	r := newRig(t)
	surface := &rotating{Offscreen: r.screen, other: gpu.NewOffscreen(r.dev, 4, 1)}
	ink := inkRed
	gen.AddFill(r.g, &ink, r.g.Screen())
	for _, ink = range []rgba{inkRed, inkGreen, inkBlue} {
		must(t, r.try(surface))
	}
	r.equal("acquires and presents", surface.calls, "apapap")
	for screen, want := range map[*gpu.Offscreen]string{surface.Offscreen: "BBBB", surface.other: "GGGG"} {
		picture, err := screen.Image(t.Context())
		must(t, err)
		r.equal("an image", spell(picture.Pix, 4), want)
	}
}

func TestRule08FullScreenIsOneTriangle(t *testing.T) {
	r := newRig(t)
	uv := gpu.NewTarget(r.g, "uv", gpu.RG32Float, gpu.Fixed(2, 2), gpu.Keep())
	gen.AddCoordinates(r.g, uv, gpu.CullBack)
	r.compute()
	r.equal("vertex buffers", len(r.pipeline("coordinates").Buffers)+r.sent.count(driver.SetVertexBuffer), 0)
	draws := slices.DeleteFunc(r.sent.commands, func(c driver.Command) bool { return c.Op != driver.Draw })
	r.equal("draws", draws, []driver.Command{{Op: driver.Draw, Args: [7]uint32{3, 1}}})
	for i, p := range r.pixels(uv) {
		r.near(p[:2], 1e-6, 0.25+float32(i%2)/2, 0.25+float32(i/2)/2)
	}
}

func TestRule09TargetsMatchThePass(t *testing.T) {
	r := newRig(t)
	whole, signed := gpu.NewTarget(r.g, "whole", gpu.R8Uint, gpu.Keep(), gpu.Fixed(1, 1)), gpu.NewTarget(r.g, "signed", gpu.R8Sint, gpu.Keep(), gpu.Fixed(1, 1))
	gen.AddIntegers(r.g, &rgba{-7}, gen.IntegersTargets{Whole: whole, WithSign: signed})
	r.compute()
	r.equal("the pipeline's targets", r.pipeline("integers").Colors, []desc.Format{"r8uint", "", "r8sint"})
	r.equal("outputs", []float32{r.reds(whole)[0], r.reds(signed)[0]}, []float32{7, -7})

	r.reset()
	pass := gpu.NewPass(r.g, "shadow", gpu.DepthTargets{Depth: r.depth(gpu.Keep())})
	drawRects(pass, gpu.Pair(pass, gen.LooseVertexStage(), gen.PlainFragmentStage()), nil)
	r.refused(lineOf(gen.RectModule, "fn plain"), `pass "shadow"`, "location 0, where the pass has no target")

	gen.AddIntegers(r.g, &rgba{}, gen.IntegersTargets{Whole: gpu.NewTarget(r.g, "whole", gpu.R8Uint, gpu.Keep())})
	r.refused(`pass "integers"`, "location 2 is not set")
}

func TestRule10FormatsComeFromThePass(t *testing.T) {
	r := newRig(t)
	hdr := gpu.NewTarget(r.g, "hdr", gpu.RGBA16Float)
	r.boxes("a", gen.ColorTargets{Color: hdr, Depth: gpu.NewTarget(r.g, "depth", gpu.Depth16Unorm)}, nil, band(0, 1, inkRed, 0))
	r.show(hdr)
	r.paint("b", r.g.Screen(), band(3, 4, inkGreen, 0))
	r.shows("R..G")
	var formats []string
	for _, p := range r.sent.pipelines {
		if p.Label == "box" {
			formats = append(formats, fmt.Sprintf("%s %s", p.Colors, p.Depth))
		}
	}
	slices.Sort(formats)
	want := []string{fmt.Sprintf("[%s] ", r.dev.Info().ScreenFormat), "[rgba16float] depth16unorm"}
	slices.Sort(want)
	r.equal("the formats of one pipeline in two passes", formats, want)
}

func TestRule11ScalarsSuitTargetsEvenWithoutTypes(t *testing.T) {
	r := newRig(t)
	pass := gpu.NewPass(r.g, "pick", gen.IntegersTargets{
		Whole: gpu.NewTarget(r.g, "whole", gpu.R32Uint, gpu.Keep()), WithSign: gpu.NewTarget(r.g, "signed", gpu.R32Sint),
	})
	gpu.Pair(pass, gpu.VertexStage{}, gen.CoordinatesFragmentStage())
	r.refused(lineOf(gen.ScreenModule, "fn coordinates"), `vec4<f32>, which does not suit "whole", which is r32uint`)

	gen.AddCoordinates(r.g, gpu.NewTarget(r.g, "ids", gpu.Format[gpu.Float]("r32uint"), gpu.Keep()))
	r.refused(`"ids" is declared as a float texture`)
}

func eightTargets(r *rig, f gpu.Format[gpu.Float]) (gen.EightTargets, []colorTex) {
	var all []colorTex
	for i := range 8 {
		all = append(all, gpu.NewTarget(r.g, fmt.Sprint("target ", i), f, gpu.Keep(), gpu.Fixed(1, 1)))
	}
	return gen.EightTargets{A: all[0], B: all[1], C: all[2], D: all[3], E: all[4], F: all[5], G: all[6], H: all[7]}, all
}

func TestRule12ComponentsBlendingAndBytes(t *testing.T) {
	r := newLesserRig(t, "float32-blendable")
	gen.AddNarrow(r.g, &inkRed, r.g.Screen())
	r.refused(lineOf(gen.ScreenModule, "struct Narrow"), `"pair" is vec2<f32>`, "takes 4 components")

	gen.AddNarrow(r.g, &inkRed, gpu.NewTarget(r.g, "pairs", gpu.RG8Unorm, gpu.Keep()), gpu.BlendAlpha)
	r.refused("blends by", "has no alpha")

	gen.AddFill(r.g, &inkRed, gpu.NewTarget(r.g, "sum", gpu.R32Float, gpu.Keep()), gpu.BlendAdd)
	r.refused(`blending into "sum"`, `"float32-blendable"`)

	gen.AddIntegers(r.g, &inkRed, gen.IntegersTargets{
		Whole: gpu.NewTarget(r.g, "ids", gpu.R8Uint, gpu.Keep()), WithSign: gpu.NewTarget(r.g, "signed", gpu.R8Sint),
	}, gpu.BlendAt(0, gpu.BlendAdd))
	r.refused(`blending into "ids"`, "not possible")

	targets, _ := eightTargets(r, gpu.RGBA8Unorm)
	gen.AddEight(r.g, &inkRed, targets)
	r.refused(`pass "eight"`, "is 64, over this device's maxColorAttachmentBytesPerSample of 32")
}

func TestRule13OneSizeAndSampleCount(t *testing.T) {
	r := newRig(t)
	for want, option := range map[string]gpu.TextureOption{`"depth" is 4 × 1`: gpu.Fixed(4, 1), `"depth" is 641 × 363 on a screen of`: gpu.Scale(0.5)} {
		r.boxes("scene", gen.ColorTargets{Color: r.g.Screen(), Depth: r.depth(option)}, nil)
		r.refused(`pass "scene"`, "must have one size", want)
	}

	depth := r.depth()
	r.depthPass(depth, gen.LooseVertexStage())
	r.boxes("scene", gen.ColorTargets{Color: r.g.Screen(), Depth: depth}, nil).Multisample()
	r.refused(`pass "scene"`, `would lose what the pass "prepass" wrote to "depth"`)

	depth = r.depth()
	r.depthPass(depth, gen.LooseVertexStage()).Multisample()
	r.boxes("scene", gen.ColorTargets{Color: r.g.Screen(), Depth: depth}, state(gpu.DepthWriteOff))
	r.refused(`pass "scene"`, `the multisampled pass "prepass" wrote it`)
}

// halfPixel covers the first column, and two of the four samples of the second.
var halfPixel = band(0, 1.5, rgba{0.8, 0, 0, 1}, 0)

func TestRule14SampleCountIsSaidOnce(t *testing.T) {
	r := newRig(t)
	r.boxes("scene", gen.ColorTargets{Color: r.g.Screen(), Depth: r.depth()}, nil, halfPixel).Multisample()
	r.shows("(204 0 0)(102 0 0)..")
	samples := []int{r.pipeline("box").Samples}
	for _, texture := range r.targets() {
		samples = append(samples, texture.Samples)
	}
	r.equal("samples of the pipeline, the colour and the depth", samples, []int{4, 4, 4})
}

func TestRule15ResolveIsDerived(t *testing.T) {
	r := newUnmergedRig(t)
	image := gpu.NewTarget(r.g, "image", gpu.RGBA16Float)
	r.paint("first", image, halfPixel).Multisample()
	r.paint("second", image, band(3, 4, inkGreen, 0)).Multisample()
	r.show(image)
	r.shows("(204 0 0)(102 0 0).G")
	for name, resolves := range map[string]bool{"first": false, "second": true, "show": false} {
		r.equal(name+" resolves", r.pass(name).Colors[0].Resolve != 0, resolves)
	}
	r.equal("the samples of the second", r.pass("second").Colors[0].Ops, loadAndDiscard)
	var made []string
	for _, texture := range r.targets() {
		made = append(made, fmt.Sprint(texture.Format, " ", texture.Width, texture.Height, texture.Samples))
	}
	r.equal("textures", made, []string{"rgba16float 4 1 4", "rgba16float 4 1 1"})
}

func TestRule16OperationsOfEachAspect(t *testing.T) {
	r := newUnmergedRig(t)
	to := gen.ColorTargets{Color: r.g.Screen(), Depth: gpu.NewTarget(r.g, "depth", gpu.Depth24PlusStencil8)}
	r.boxes("both", to, state(stencilCount), band(0, 1, inkRed, 0.2))
	r.boxes("stencil", to, state(stencilCount, gpu.DepthWriteOff), band(0, 2, inkGreen, 0.4))
	r.boxes("depth", to, state(stencilEqual), band(0, 3, inkBlue, 0.1))
	r.boxes("neither", to, state(stencilEqual, gpu.DepthWriteOff), band(0, 4, inkWhite, 0.15))
	r.shows("RGBW")
	for name, want := range map[string][2]driver.Ops{
		"both": {clearAndStore, clearAndStore}, "stencil": {loadAndStore, loadAndStore},
		"depth": {loadAndStore, loadAndStore}, "neither": {loadAndDiscard, loadAndDiscard},
	} {
		got := r.pass(name).Depth
		r.equal(name, [2]driver.Ops{got.Depth, got.Stencil}, want)
	}
}

func TestRule17ClearValues(t *testing.T) {
	r := newUnmergedRig(t)
	for _, depth := range []float64{-0.1, 1.5, math.NaN()} {
		r.boxes("scene", gen.ColorTargets{Color: r.g.Screen(), Depth: r.depth(gpu.ClearDepth(depth, 0))}, nil)
		r.refused(`"depth"`, "cannot be cleared to", fmt.Sprint(depth))
		r.boxes("scene", gen.ColorTargets{Color: r.g.Screen(), Depth: r.depth()}, nil).ClearDepth(depth, 0)
		r.refused(`pass "scene"`, "cannot be cleared to", fmt.Sprint(depth))
	}
	r.paint("scene", r.g.Screen()).ClearDepth(1, 0)
	r.refused(`pass "scene"`, "clear value for a target that is not set")
	r.paint("scene", r.g.Screen()).Clear(r.target("other"), 1, 0, 0, 1)
	r.refused(`clear value for "other", which is not one of its targets`)

	image := r.target("image", gpu.ClearColor(0, 0, 1, 1))
	r.paint("first", image, band(0, 1, inkRed, 0))
	r.paint("second", image, band(1, 2, inkGreen, 0))
	r.show(image)
	r.shows("RGBB")
	r.equal("the clear value of a pass that loads", r.pass("second").Colors[0].Clear, [4]float64{})
}

func TestRule18DepthFormats(t *testing.T) {
	r := newRig(t)
	for _, f := range []gpu.Format[gpu.Depth]{gpu.Depth16Unorm, gpu.Depth24Plus, gpu.Depth24PlusStencil8, gpu.Depth32Float, gpu.Depth32FloatStencil8} {
		r.run(string(f), func(r *rig) {
			var needs []desc.Feature
			if f == gpu.Depth32FloatStencil8 {
				needs = append(needs, "depth32float-stencil8")
				r.needs(needs[0])
			}
			depth := gpu.NewTarget(r.g, "depth", f, gpu.Keep())
			r.boxes("scene", gen.ColorTargets{Color: r.g.Screen(), Depth: depth}, nil, band(0, 2, inkRed, 0.25), band(1, 3, inkGreen, 0.5))
			r.shows("RRG.")
			r.near(r.reds(depth), 1e-4, 0.25, 0.25, 0.5, 1)
			r.equal("the features to ask for", r.frame.Needs().Features, needs)
		})
	}
	r = newLesserRig(t, "depth32float-stencil8")
	r.boxes("scene", gen.ColorTargets{Color: r.g.Screen(), Depth: gpu.NewTarget(r.g, "depth", gpu.Depth32FloatStencil8)}, nil)
	r.refused(`of "depth" needs the feature "depth32float-stencil8"`)
}

func TestRule19DepthOnly(t *testing.T) {
	r := newRig(t)
	depth := r.depth(gpu.Keep(), gpu.Fixed(4, 1))
	r.depthPass(depth, gen.LooseVertexStage(), band(1, 2, rgba{}, 0.25))
	r.compute()
	r.equal("colour attachments", len(r.pass("prepass").Colors), 0)
	r.equal("the fragment stage", r.pipeline("rect.wgsl:loose").Fragment.Shader, 0)
	r.near(r.reds(depth), 0, 1, 0.25, 1, 1)
}

func TestRule20ShadowMap(t *testing.T) {
	r := newRig(t)
	for compare, want := range map[desc.Compare]string{"": ".WWW", desc.Greater: "W..."} {
		r.run(string(compare), func(r *rig) {
			depth := r.depth()
			r.depthPass(depth, gen.LooseVertexStage(), band(0, 1, rgba{}, 0.25), band(1, 2, rgba{}, 0.75))
			gen.AddLit(r.g, gen.LitGroup{ShadowMap: depth, WithTest: gpu.ComparisonSampler{Compare: compare}}, r.g.Screen())
			r.shows(want)
		})
	}
}

func TestRule21EqualDepthNeedsInvariance(t *testing.T) {
	r := newRig(t)
	loose, exact := gen.LooseVertexStage(), gen.ExactVertexStage()
	rects := []gen.Rect{band(0, 2, inkRed, 0.3), band(1, 3, inkGreen, 0.6)}
	build := func(writer, tester gpu.VertexStage) {
		depth := r.depth()
		r.depthPass(depth, writer, rects...)
		pass := gpu.NewPass(r.g, "shade", gen.ColorTargets{Color: r.g.Screen(), Depth: depth})
		drawRects(pass, gpu.Pair(pass, tester, gen.PlainFragmentStage(), gpu.Equal), rects)
	}
	for _, stages := range [][2]gpu.VertexStage{{loose, loose}, {exact, loose}, {loose, exact}} {
		build(stages[0], stages[1])
		r.refused(lineOf(gen.RectModule, "// loose position"), `pass "shade"`, "@invariant")
	}
	build(exact, exact)
	r.shows("RRG.")
	r.equal("the depth", r.pass("shade").Depth.Depth, loadAndDiscard)
}

func TestRule22SharedGroupsHaveOneLayout(t *testing.T) {
	r := newRig(t)
	view := r.view()
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	white, moved := gen.NewWhite(pass, view), gen.NewMoved(pass, view)
	mesh := gpu.NewMesh(r.dev, square(0))
	pass.OnDraw(func() {
		white.Draw(mesh)
		moved.Draw(mesh, gen.Offset{By: [2]float32{2, 0}})
	})
	r.shows("W.G.")
	r.equal("layouts", len(r.sent.layouts), 1)
	r.equal("times that the group is set", r.sent.count(driver.SetGroup), 1)
	if a, b := r.pipeline("white").Layout, r.pipeline("moved").Layout; a == 0 || a != b {
		t.Errorf("the pipeline layouts are %d and %d", a, b)
	}
}

func TestRule23PipelinesAreMadeOnce(t *testing.T) {
	r := newRig(t)
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	white := gen.NewWhite(pass, r.view())
	mesh := gpu.NewMesh(r.dev, square(0))
	pass.OnDraw(func() { white.Draw(mesh) })
	later := gen.AddFillLeft(r.g, &inkRed, r.g.Screen())
	later.Enable(false)
	r.shows("W...")
	r.equal("pipelines that Compile makes", len(r.sent.pipelines), 2)

	var wide []gen.LoosePointVertex
	for _, p := range square(3) {
		wide = append(wide, gen.LoosePointVertex{Xyz: [3]float32{p.At[0], p.At[1]}})
	}
	mesh = gpu.NewMesh(r.dev, wide)
	must(t, r.frame.Warm(t.Context()))
	r.equal("pipelines that a mesh of a new layout makes", len(r.ledger.take().pipelines), 1)

	later.Enable(true)
	r.screen.Resize(4, 2)
	r.shows("RR.W/RR.W")
	r.equal("pipelines that a switch, a resize and the mesh's first frame make", len(r.sent.pipelines), 0)
	r.frame = nil
	r.shows("RR.W/RR.W")
	r.equal("pipelines that a second Compile makes", len(r.sent.pipelines), 0)
}

// The generator refuses invalid WGSL. This is for what only a device can refuse.
func TestRule24ErrorsHaveTheirLine(t *testing.T) {
	r := newLesserRig(t, "shader-f16")
	gen.AddHalved(r.g, r.g.Screen())
	r.refused("half.wgsl:1:", `pass "halved"`, `needs the feature "shader-f16"`)

	stage := *gen.CoordinatesFragmentDesc
	stage.Module = &desc.Module{Path: "edited.wgsl", Source: "\n\nconst wrong: u32 = missing;\n"}
	gpu.Pair(gpu.NewPass(r.g, "edited", gen.ColorTargets{Color: r.g.Screen()}), gpu.VertexStage{}, gpu.FragmentStage{Stage: &stage})
	_, err := r.g.Compile(t.Context())
	wantError(t, err, `pass "edited"`, "edited.wgsl:3:", "missing")
}

func TestRule25OneModuleHasEveryStage(t *testing.T) {
	r := newRig(t)
	ink := gpu.NewScratch[rgba](r.g, "ink", 1).At(0)
	gen.AddProduce(r.g, gen.MadeGroup{Made: ink}, gpu.Workgroups(1))
	pass := gpu.NewPass(r.g, "consume", gen.ColorTargets{Color: r.g.Screen()})
	consumer := gen.NewConsumer(pass, gen.TakenGroup{Taken: ink})
	pass.OnDraw(func() { consumer.Draw(gpu.Vertices(3)) })
	r.shows("xxxx")
	r.equal("shader modules", strings.Count(strings.Join(r.sent.labels, " "), ".wgsl"), 1)
}

func TestRule26ScissorIsClampedAndViewportIsNot(t *testing.T) {
	r := newRig(t)
	pass := gpu.NewPass(r.g, "inset", gen.ColorTargets{Color: r.g.Screen()})
	box := gen.NewBox(pass)
	var set func()
	pass.OnDraw(func() {
		set()
		box.Draw(gpu.Vertices(6), band(0, 2, inkRed, 0))
	})
	for s, want := range map[[4]int]string{
		{0, 0, 5, 1}: "RR..", {3, 0, 2, 1}: "....", {0, 1, 1, 1}: "....", {-1, -3, 2, 9}: "R...", {-2, 0, 1, 1}: "....",
		{1, 0, math.MaxInt, 1}: ".R..", {math.MaxInt, 0, math.MaxInt, 1}: "....", {math.MinInt, 0, math.MaxInt, 1}: "....",
	} {
		set = func() { pass.SetScissor(s[0], s[1], s[2], s[3]) }
		r.shows(want)
	}
	set = func() { pass.SetScissor(2, 0, -1, 1) }
	r.failsToRender(r.screen, `pass "inset"`, "cannot have a negative side")
	for _, width := range []float32{-1, 1e9, float32(math.NaN())} {
		set = func() { pass.SetViewport(0, 0, width, 1) }
		r.failsToRender(r.screen, `pass "inset"`, "out of range")
	}
	set = func() { pass.SetViewport(-5, -8, 16, 20) }
	r.shows("RRR.")
	set = func() { pass.SetScissor(1, 0, 3, 1) }
	r.shows(".R..")
	set = func() { pass.SetScissor(4, 1, 0, 0) }
	r.shows("....")
	set = func() { pass.SetViewport(0, 0, 0, 0) }
	r.shows("....")
}

func TestRule27ConstantsChangePerDraw(t *testing.T) {
	r := newRig(t)
	stencil := gpu.NewTarget(r.g, "stencil", gpu.Stencil8, gpu.Keep())
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen(), Depth: stencil})
	mark, blend := gen.NewBox(pass, stencilWrite, gpu.WriteMask(0, 0)), gen.NewFill(pass, stencilEqual, gpu.BlendConstant)
	pass.OnDraw(func() {
		for _, x := range []float32{0, 1, 2, 3} {
			pass.SetStencilReference(uint8(10 + x))
			mark.Draw(gpu.Vertices(6), band(x, x+1, inkWhite, 0))
		}
		for i, ink := range []rgba{inkRed, inkMixed, inkBlue} {
			pass.SetStencilReference(uint8(13 - i))
			pass.SetBlendConstant(ink[0], ink[1], ink[2], ink[3])
			blend.Draw(inkWhite)
		}
	})
	r.shows(".BxR")
	r.near(r.reds(stencil), 0, 10, 11, 12, 13)
}

func TestRule28SliceOf3D(t *testing.T) {
	r := newRig(t)
	volume := gpu.NewTargetOf[gpu.Dim3D](r.g, "volume", gpu.RGBA8Unorm, gpu.Fixed(2, 2), gpu.Layers(4), gpu.ClearColor(0, 0, 1, 1))
	gen.AddFill(r.g, &inkRed, volume.Layer(2))
	gen.AddFill(r.g, &inkGreen, volume.Layer(0)).Rename("front")
	gen.AddShowSlices(r.g, gen.VolumeGroup{Volume: volume}, r.g.Screen())
	r.shows("GBRB")
	r.equal("the slice", r.pass("fill").Colors[0].Slice, 2)

	r.reset()
	gen.AddFill(r.g, &inkRed, gpu.NewTargetOf[gpu.Dim3D](r.g, "volume", gpu.RGBA8Unorm, gpu.Fixed(2, 2), gpu.Layers(4), gpu.Mips(2), gpu.Keep()).Mip(1).Layer(2))
	r.refused(`"volume" has no layer 2: it has 2`)
}

func TestRule29StagesFit(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		stage    gpu.FragmentStage
		at, want string
	}{
		{gen.WantsMoreFragmentStage(), "fn wants_more", `"extra" at location 5, which the vertex stage "loose" (rect.wgsl:`},
		{gen.WantsLessFragmentStage(), "fn wants_less", `"short" is vec3<f32>, but the vertex stage writes vec4<f32>`},
		{gen.WantsSmoothFragmentStage(), "fn wants_smooth", "interpolated as (perspective, center), but in the vertex stage as (flat, first)"},
	} {
		pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
		drawRects(pass, gpu.Pair(pass, gen.LooseVertexStage(), c.stage), nil)
		r.refused(lineOf(gen.SurfaceModule, c.at), c.want)
	}
	gpu.Pair(gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()}), gpu.VertexStage{}, gen.PlainFragmentStage())
	r.refused(lineOf(gen.RectModule, "fn plain"), "needs a vertex stage")
}

func TestRule30UnfilterableFormats(t *testing.T) {
	r := newLesserRig(t, "float32-filterable")
	build := func(sampler gpu.Sampler) {
		exact := gpu.NewTarget(r.g, "exact", gpu.RGBA32Float, gpu.Fixed(2, 1))
		r.paint("scene", exact, band(0, 2, inkRed, 0), band(2, 4, inkGreen, 0))
		gen.AddStretch(r.g, gen.FilteredGroup{Filtered: exact, WithFilter: sampler}, r.g.Screen())
	}
	for _, sampler := range []gpu.Sampler{{}, {Filter: gpu.Linear}, {Filter: gpu.Nearest, Mip: gpu.Linear}} {
		build(sampler)
		r.refused(lineOf(gen.SampleModule, "var filtered"), `"exact", which is rgba32float`, "the filter Nearest")
	}
	build(gpu.Sampler{Filter: gpu.Nearest})
	r.shows("RRGG")
}

package runtime_test

import (
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

func TestAPassThatIsOffPassesItsInputThrough(t *testing.T) {
	r := newRig(t)
	var effects gpu.Switch
	source, wide := r.texture("RG"), gpu.NewTarget(r.g, "wide", gpu.RGBA16Float)
	first := gen.AddFill(r.g, inkAt('B'), wide)
	first.PassThrough(wide, source)
	first.Rename("first")
	last := gen.AddFill(r.g, inkAt('W'), r.g.Screen())
	last.PassThrough(r.g.Screen(), wide)
	last.Follow(&effects)
	r.shows("WWWW")
	effects.Enable(false)
	r.shows("BBBB")
	first.Enable(false)
	r.shows("RRGG")
	r.equal("passes", r.sent.passNames(), "first (passed through), fill (passed through)")
	effects.Enable(true)
	r.shows("WWWW")

	r.reset()
	counts, addends := gpu.NewArray[uint32](r.dev, 2), gpu.NewArrayOf(r.dev, []uint32{3, 4})
	sum := gen.AddSum(r.g, gen.SumGroup{Counts: counts, Addends: addends}, gpu.Over(counts))
	sum.PassThrough(counts, addends)
	sum.PassThrough(counts, counts)
	r.compute()
	r.compute()
	r.counted(counts, 6, 8)
	sum.Enable(false)
	r.compute()
	r.counted(counts, 3, 4)

	r.reset()
	gen.AddFill(r.g, inkAt('W'), r.g.Screen()).PassThrough(r.target("other"), source)
	r.refused(`"fill" does not write "other"`)
}

func TestPassingThroughToATargetWhosePreviousFrameIsRead(t *testing.T) {
	r := newRig(t)
	source, smooth := r.texture("RGBW"), r.target("smooth")
	hold := gen.AddShow(r.g, gen.SourceGroup{Source: smooth.Previous()}, smooth)
	hold.PassThrough(smooth, source)
	r.show(smooth)
	r.shows("....")
	hold.Enable(false)
	r.shows("RGBW")
	source.Write(inkTexels("WWWW"))
	hold.Enable(true)
	r.shows("RGBW")
}

func TestTargetsFollowATargetThatIsResized(t *testing.T) {
	r := newRig(t)
	panel := r.target("panel", gpu.Fixed(8, 2)) // no pass uses it
	half := r.target("half", gpu.SizeOf(panel), gpu.Scale(0.5), gpu.Keep())
	quarter := r.target("quarter", gpu.SizeOf(half.Mip(1)), gpu.Keep())
	var sized gpu.Size
	r.g.Sized(func(screen gpu.Size) { sized = screen.Of(half) })
	r.boxes("boxes", gen.ColorTargets{Color: half, Depth: r.depth(gpu.SizeOf(half))}, nil, band(0, 2, inkRed, 0))
	gen.AddMirror(r.g, gen.MirrorGroup{Canvas: quarter, Model: r.texture("RGBW")}, gpu.Over(quarter))
	r.show(half)
	r.shows("RR..")
	r.holds(half, "RR..")
	r.holds(quarter, "WB")
	panel.Resize(12, 4)
	r.shows("RRR.")
	r.holds(half, "RRR.../RRR...")
	r.holds(quarter, "WBG")
	r.equal("the size in Sized", sized, gpu.Size{Width: 6, Height: 2})
	panel.Resize(12, 4)
	r.screen.Resize(2, 1)
	r.shows("RR")
	r.equal("new targets", len(r.targets()), 0)
	half.Resize(2, 0)
	r.render()
	r.holds(half, "R.")

	fixed := r.texture("R")
	fixed.Resize(2, 2)
	wantError(t, fixed.Err(), "only a graph's target can")
	r.reset()
	gen.AddFill(r.g, inkAt('R'), r.target("both", gpu.Keep(), gpu.Fixed(1, 1), gpu.SizeOf(r.g.Screen())))
	r.refused("both a size of its own")
}

func TestATexturesSizeIsThatOfARead(t *testing.T) {
	r := newRig(t)
	kept, passing := r.target("kept", gpu.Keep(), gpu.Scale(2)), r.target("passing")
	gen.AddFill(r.g, inkAt('R'), kept)
	gen.AddShow(r.g, gen.SourceGroup{Source: kept}, passing)
	r.show(passing)
	chain := gpu.NewTexture(r.dev, "chain", gpu.RGBA8Unorm, 9, 2, gpu.Mips(3))
	sizes := func(textures ...colorTex) (all []gpu.Size) {
		for _, t := range textures {
			all = append(all, t.Size())
		}
		return all
	}
	r.equal("sizes", sizes(chain, chain.Mip(2), chain.Rect(1, 0, 3, 2), kept, colorTex{}), "[{9 2} {2 1} {3 2} {0 0} {0 0}]")
	r.render()
	kept.Resize(5, 3)
	r.equal("sizes after a frame", sizes(kept, passing, r.g.Screen()), "[{8 2} {0 0} {0 0}]")
	r.render()
	r.equal("the size after the next", kept.Size(), "{5 3}")
}

func TestAPassAndItsSwitchSayWhetherTheyAreOn(t *testing.T) {
	r := newRig(t)
	fill := gen.AddFill(r.g, inkAt('R'), r.g.Screen())
	var s gpu.Switch
	fill.Follow(&s)
	r.equal("on at first", fill.Enabled() && s.Enabled(), true)
	fill.Enable(false)
	r.equal("on afterwards", fill.Enabled() || s.Enabled(), false)
}

func TestEncodedPassesOnAnSRGBScreen(t *testing.T) {
	r := newRig(t)
	r.g.SRGB()
	gen.AddFill(r.g, &rgba{0.2, 0.2, 0.2, 1}, r.g.Screen()) // 124 in sRGB
	panel := r.boxes("panel", gen.ColorTargets{Color: r.g.Screen()}, state(gpu.BlendAlpha), band(1, 2, inkMixed, 0), band(2, 3, rgba{0, 0, 0, 0.75}, 0))
	panel.Encoded()
	r.paint("after", r.g.Screen(), band(3, 4, rgba{0.5, 0.5, 0.5, 1}, 0))
	for _, c := range []struct {
		on   bool
		want []float32
	}{{true, []float32{124, 51, 31, 188}}, {false, []float32{124, 124, 124, 188}}, {true, []float32{124, 51, 31, 188}}} {
		panel.Enable(c.on)
		r.render()
		shown, err := r.screen.Image(t.Context())
		must(t, err)
		r.near([]float32{float32(shown.Pix[0]), float32(shown.Pix[4]), float32(shown.Pix[8]), float32(shown.Pix[12])}, 1, c.want...)
	}
	r.reset()
	gen.AddFill(r.g, inkAt('R'), r.target("target", gpu.Keep())).Encoded()
	r.refused("not to the screen")
}

func TestOneFrameOnTwoSurfaces(t *testing.T) {
	for name, c := range map[string]struct {
		width int
		sized bool
	}{"of one size": {4, false}, "of two sizes": {2, false}, "with Sized": {2, true}} {
		newRig(t).run(name, func(r *rig) {
			ink, kept := new(rgba), r.target("kept", gpu.Keep())
			build := func(gpu.Size) {
				passing := r.target("passing")
				gen.AddFill(r.g, ink, passing)
				gen.AddShow(r.g, gen.SourceGroup{Source: passing}, kept)
				r.show(kept)
			}
			if c.sized {
				r.g.Sized(build)
			} else {
				build(gpu.Size{})
			}
			surfaces := []*gpu.Offscreen{r.screen, gpu.NewOffscreen(r.dev, c.width, 1)}
			for i, letter := range []byte("RGBWYM") {
				r.screen, *ink = surfaces[i%2], *inkAt(letter)
				width, _ := r.screen.Size()
				r.shows(strings.Repeat(string(letter), width))
				if i >= 2 {
					r.equal("new textures", len(r.sent.textures), 0)
				}
				r.holds(kept, strings.Repeat(string(letter), width))
			}
		})
	}
}

func TestContentsGoOnFromAClosedSurfaceToTheNext(t *testing.T) {
	r := newRig(t)
	tally := gpu.NewTarget(r.g, "tally", gpu.R32Uint, gpu.Fixed(1, 1), gpu.Persistent())
	gen.AddBump(r.g, gen.TallyGroup{Tally: tally}, gpu.Over(tally))
	r.compute()
	gen.AddFill(r.g, inkAt('R'), r.g.Screen())
	defer r.frame.Close()
	r.frame = nil
	for range 20 {
		r.screen.Close()
		r.screen = gpu.NewOffscreen(r.dev, 4, 1)
		r.render()
	}
	r.near(r.reds(tally), 0, 21)
}

func TestAFrameGivesUpTheTexturesOfSizesThatNoSurfaceHas(t *testing.T) {
	r := newRig(t)
	live, ok := r.ledger.Device.(interface{ Live() int })
	if !ok {
		t.Skip("the driver does not count its objects")
	}
	kept, passing := r.target("kept", gpu.Keep()), r.target("passing")
	gen.AddFill(r.g, &inkRed, passing)
	gen.AddShow(r.g, gen.SourceGroup{Source: passing}, kept)
	r.show(kept)
	r.render()
	before := live.Live()
	for round := range 3 {
		var others []*gpu.Offscreen
		for i := range 20 { // more than a frame keeps plans for
			others = append(others, gpu.NewOffscreen(r.dev, 5+i, 1))
			r.equal("red", picture(t, r.frame, others[i]).Pix[0], 255)
		}
		for _, s := range others {
			s.Close()
		}
		r.screen.Resize(4, 2+round)
		r.render()
		if now := live.Live(); now > before+1 { // and a buffer to read through
			t.Fatalf("%d objects are alive, after %d", now, before)
		}
	}
}

func TestAMultisampledPassAndADepthPassThrough(t *testing.T) {
	r := newRig(t)
	first, second := r.depth(), r.depth(gpu.Keep())
	r.boxes("first", gen.ColorTargets{Color: r.target("unseen"), Depth: first}, nil, band(0, 2, inkRed, 0.25))
	depths := r.boxes("second", gen.ColorTargets{Color: r.target("unseen too"), Depth: second}, nil, band(0, 4, inkRed, 0.5))
	depths.PassThrough(second, first)
	smooth := r.paint("smooth", r.g.Screen(), band(0, 4, inkBlue, 0))
	smooth.Multisample()
	smooth.PassThrough(r.g.Screen(), r.texture("RGRG"))
	r.shows("BBBB")
	r.near(r.reds(second), 0, 0.5, 0.5, 0.5, 0.5)
	depths.Enable(false)
	smooth.Enable(false)
	r.shows("RGRG")
	r.near(r.reds(second), 0, 0.25, 0.25, 1, 1)
}

func TestSizedRunsAgainForEachSurface(t *testing.T) {
	r := newRig(t)
	var (
		ink     rgba
		painter gpu.RenderPass[gen.ColorTargets]
		swapped bool
	)
	width, seen := gpu.NewArray[uint32](r.dev, 1), gpu.NewArray[uint32](r.dev, 1)
	panel, red, green := r.target("panel"), r.target("twin"), r.target("twin")
	gen.AddFill(r.g, inkAt('R'), red)
	gen.AddFill(r.g, inkAt('G'), green)
	r.g.Sized(func(size gpu.Size) {
		ink = map[int]rgba{4: inkBlue, 2: inkWhite}[size.Width]
		width.Set([]uint32{uint32(size.Width)})
		scratch := gpu.NewScratch[uint32](r.g, "scratch", size.Width)
		gpu.AddCopy(r.g, "in", scratch, width)
		gpu.AddCopy(r.g, "out", seen, scratch.Slice(0, 1))
		gen.AddShow(r.g, gen.SourceGroup{Source: map[bool]colorTex{false: red, true: green}[swapped]}, panel)
		r.show(panel)
		painter = r.paint("painter", r.g.Screen(), band(2, 4, ink, 0))
	})
	wide, narrow := r.screen, gpu.NewOffscreen(r.dev, 2, 1)
	visit := func(surface *gpu.Offscreen, want string) {
		r.Helper()
		r.screen = surface
		panel.Resize(surface.Size())
		r.shows(want)
		r.counted(seen, uint32(len(want)))
	}
	visit(wide, "RRBB")
	visit(narrow, "RW")
	for range 2 {
		visit(wide, "RRBB")
		visit(narrow, "RW")
		r.equal("new textures", len(r.sent.textures), 0)
	}
	painter.Enable(false)
	r.shows("RR")
	visit(narrow, "RR")
	visit(wide, "RRBB")
	visit(narrow, "RW") // its pass is a new one, and so is on

	swapped = true // to a target that is declared alike
	visit(wide, "GGBB")
}

func TestGoingBetweenSurfacesAllocatesNothing(t *testing.T) {
	if testenv.Race() {
		t.Skip("the race detector makes sync.Pool drop values")
	}
	dev := open(t)
	g := gpu.NewGraph(dev)
	panel, trail := gpu.NewTarget(g, "panel", gpu.RGBA8Unorm), gpu.NewTarget(g, "trail", gpu.RGBA8Unorm, gpu.Keep())
	gen.AddFill(g, inkAt('R'), panel)
	gen.AddShow(g, gen.SourceGroup{Source: panel}, trail)
	gen.AddShow(g, gen.SourceGroup{Source: trail}, g.Screen())
	frame, surfaces := compile(t, g), []*gpu.Offscreen{gpu.NewOffscreen(dev, 4, 1), gpu.NewOffscreen(dev, 2, 3), gpu.NewOffscreen(dev, 5, 5)}
	rounds := func() {
		for range 5 {
			for _, surface := range surfaces {
				panel.Resize(8, 8)
				must(t, frame.Render(surface))
			}
		}
	}
	if allocations := testing.AllocsPerRun(3, rounds); allocations != 0 {
		t.Errorf("five rounds of three surfaces make %v allocations", allocations)
	}
}

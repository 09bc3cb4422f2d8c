package runtime_test

import (
	"slices"
	"strings"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/diagnose"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// mirrorTo adds a compute pass that writes a texture, flipped from left to right, to another.
func (r *rig) mirrorTo(to, from colorTex) gpu.ComputePass {
	return gen.AddMirror(r.g, gen.MirrorGroup{Canvas: to, Model: from}, gpu.Over(to))
}

// showsReds renders a frame and checks the red byte of each pixel, and that a diagnosis can follow the frame.
func (r *rig) showsReds(want ...float32) {
	r.Helper()
	r.render()
	shown, err := r.screen.Image(r.Context())
	must(r, err)
	var got []float32
	for x := range shown.Rect.Dx() {
		got = append(got, float32(shown.NRGBAAt(x, 0).R))
	}
	r.near(got, 1, want...)
	_, err = diagnose.Frame(r.Context(), r.frame, r.screen)
	must(r, err)
}

func grey(level float32) rgba { return rgba{level, level, level, 1} }

func TestAComputeShaderWritesTheScreen(t *testing.T) {
	r := newUnmergedRig(t)
	mirror := r.mirrorTo(r.g.Screen(), r.texture("RGBW"))
	over := r.paint("over", r.g.Screen(), band(0, 1, inkMixed, 0))
	r.shows("xBGR")
	r.equal("passes", r.sent.passNames(), "clear screen, mirror, copy screen, over")
	over.Enable(false)
	r.shows("WBGR")
	mirror.Enable(false)
	over.Enable(true)
	r.shows("x...")
	r.equal("passes with no shader that binds the screen", r.sent.passNames(), "over")
}

func TestPassesReadTheScreen(t *testing.T) {
	r := newRig(t)
	screen, before := r.g.Screen(), r.target("before", gpu.Keep())
	r.paint("scene", screen, band(0, 1, inkRed, 0), band(1, 3, inkGreen, 0)).Multisample()
	gpu.AddCopy(r.g, "grab", before, screen)
	r.mirrorTo(screen, screen)
	r.paint("over", screen, band(2, 3, inkBlue, 0))
	r.show(screen)
	r.shows(".GBR")
	r.holds(before, "RGG.")
	r.screen.Resize(8, 1)
	r.shows("..GGBBRR")
}

func TestMergedMultisampledPassesOnAScreenThatIsRead(t *testing.T) {
	r := newRig(t)
	screen, grabbed := r.g.Screen(), r.target("grabbed", gpu.Keep())
	left, middle := r.paint("left", screen, band(0, 1, inkRed, 0)), r.paint("middle", screen, band(1, 2, inkGreen, 0))
	grab := gpu.AddCopy(r.g, "grab", grabbed, screen)
	right := r.paint("right", screen, band(2, 3, inkBlue, 0))
	for _, p := range []gpu.RenderPass[gen.ColorTargets]{left, middle, right} {
		p.Multisample()
	}
	mirror := r.mirrorTo(screen, screen)
	for _, width := range []int{4, 8, 4} {
		r.screen.Resize(width, 1)
		for off := range 16 {
			left.Enable(off&1 == 0)
			middle.Enable(off&2 == 0)
			grab.Enable(off&4 == 0)
			mirror.Enable(off&8 == 0)
			columns := []byte{"R."[off&1], "G."[off>>1&1], '.', '.'}
			atGrab := widened(columns, width)
			columns[2] = 'B'
			if mirror.Enabled() {
				slices.Reverse(columns)
			}
			r.shows(widened(columns, width))
			if grab.Enabled() {
				r.holds(grabbed, atGrab)
			}
		}
	}
}

// widened repeats each letter, to fill a width.
func widened(letters []byte, width int) (text string) {
	for _, letter := range letters {
		text += strings.Repeat(string(letter), width/len(letters))
	}
	return text
}

func TestTheScreenIsLinearToShadersAfterSRGB(t *testing.T) {
	r := newRig(t)
	r.g.SRGB()
	screen, linear, encoded := r.g.Screen(), r.target("linear", gpu.Keep()), r.target("encoded", gpu.Keep())
	r.paint("scene", screen, band(0, 1, grey(0.2), 0), band(1, 2, grey(0.6), 0))
	r.paint("panel", screen, band(2, 3, grey(0.6), 0)).Encoded()
	gpu.AddCopy(r.g, "linear", linear, screen)
	r.mirrorTo(screen, screen)
	gpu.AddCopy(r.g, "encoded", encoded, screen.Encoded())
	r.paint("label", screen.Encoded(), band(0, 1, grey(0.4), 0))
	r.showsReds(102, 153, 203, 124)
	r.near(r.reds(linear), 0.005, 0.2, 0.6, 0.319, 0)
	r.near(r.reds(encoded), 0.005, 0, 153.0/255, 203.0/255, 124.0/255)
}

func TestAShaderWritesTheScreenInHalfFloats(t *testing.T) {
	r := newRig(t)
	r.g.SRGB()
	r.paint("scene", r.g.Screen(), band(1, 2, grey(0.001), 0), band(2, 3, grey(0.2), 0))
	gen.AddGlimmer(r.g, gen.GlowGroup{Glow: r.g.Screen()}, gpu.Elements(1))
	r.showsReds(5, 3, 124, 0) // in 8 linear bits, the first two would be 0
}

func TestAComputeShaderWritesAScreenOfAnySize(t *testing.T) {
	r := newRig(t)
	source := r.target("source")
	r.paint("scene", source, band(0, 1, inkRed, 0))
	r.mirrorTo(r.g.Screen(), source)
	r.shows("...R")
	r.screen.Resize(8, 1)
	r.shows("......RR")
}

func TestMistakesWithTheScreen(t *testing.T) {
	r := newRig(t)
	gen.AddBump(r.g, gen.TallyGroup{Tally: gpu.Texture2D[gpu.Uint](r.g.Screen())}, gpu.Elements(1))
	r.refused("as rgba8unorm or rgba16float")
	r.g.SRGB()
	r.mirrorTo(r.g.Screen().Encoded(), r.texture("R"))
	r.refused("cannot write encoded values")
	r.g.SRGB()
	gen.AddFill(r.g, &inkRed, r.g.Screen())
	r.mirrorTo(r.g.Screen(), r.g.Screen().Encoded())
	r.refused("the screen in two formats")
	gpu.AddUpload(r.g, "upload", r.g.Screen(), func() {})
	r.refused("the screen's bytes differ")
}

func TestAnEncodedViewSkipsTheConversion(t *testing.T) {
	r := newRig(t)
	for name, declare := range map[string]func(*rig) colorTex{
		"transient": func(r *rig) colorTex {
			return gpu.NewTarget(r.g, "scene", gpu.RGBA8UnormSRGB, gpu.ClearColor(0.6, 0, 0, 1))
		},
		"kept": func(r *rig) colorTex {
			return gpu.NewTarget(r.g, "scene", gpu.BGRA8UnormSRGB, gpu.ClearColor(0.6, 0, 0, 1), gpu.Keep())
		},
		"of the device": func(r *rig) colorTex {
			return gpu.NewTexture(r.dev, "scene", gpu.RGBA8UnormSRGB, 4, 1, gpu.ClearColor(0.6, 0, 0, 1))
		},
	} {
		r.run(name, func(r *rig) {
			scene := declare(r)
			r.paint("label", scene.Encoded(), band(0, 1, grey(0.2), 0))
			r.paint("model", scene, band(1, 2, grey(0.2), 0))
			r.show(scene.Encoded())
			decoded := gen.AddShow(r.g, gen.SourceGroup{Source: scene}, r.g.Screen())
			r.showsReds(8, 51, 153, 153)
			decoded.Enable(false)
			r.showsReds(51, 124, 203, 203)
		})
	}
	texture := gpu.NewTexture(r.dev, "texture", gpu.RGBA8UnormSRGB, 1, 1)
	texture.Encoded().WriteFloats([]float32{0.6, 0, 0, 1})
	r.near(r.reds(texture.Encoded()), 0.001, 0.6)
	r.near(r.reds(texture), 0.001, 0.319)
	r.paint("smooth", gpu.NewTarget(r.g, "scene", gpu.RGBA8UnormSRGB, gpu.Keep()).Encoded()).Multisample()
	r.refused("cannot be multisampled")
}

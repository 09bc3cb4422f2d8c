//go:build !js

package inspect_test

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"net/http"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/inspected/gen"
)

func TestAnyTargetAfterAnyPass(t *testing.T) {
	r := newRig(t)
	r.addChain()
	r.start()
	const ramp, inverse = "[[[0.09375,0.0625,0.25,1]]]", "[[[0.90625,0.9375,0.75,1]]]" // 3/32 and 2/32
	for _, after := range []string{"1", "ramp", "2", "3", "4", ""} {
		r.expect("GET texels.json?x=3&y=2&name=a&after="+after, "rows", ramp)
	}
	r.expect("GET texels.json?x=3&y=2&name=b&after=2", "rows", inverse)
	r.expect("GET texels.json?x=3&y=2&name=b", "rows", inverse)
	r.refuses("GET texels.json?name=b&after=1", http.StatusBadRequest, `"b" holds nothing after pass 1`)
}

func TestMipsLayersAndIntegers(t *testing.T) {
	r := newRig(t)
	look := gen.LookGroup{Look: gpu.NewBufferOf(r.dev, plainLook)}
	stack := gpu.NewTargetOf[gpu.Dim2DArray](r.g, "stack", gpu.RGBA16Float, gpu.Layers(2), gpu.Mips(2))
	gen.AddRamp(r.g, look, stack.Layer(0).Mip(0))
	gen.AddInvert(r.g, gen.SourceGroup{Source: stack.Layer(0).Mip(0)}, stack.Layer(1).Mip(1))
	gen.AddInvert(r.g, gen.SourceGroup{Source: stack.Layer(1).Mip(1)}, r.g.Screen())
	gen.AddIds(r.g, gpu.NewTarget(r.g, "ids", gpu.RG32Sint, gpu.Keep()))
	r.start()
	r.expect("GET texture.json?name=stack&mip=1&layer=1", "width", "4")
	r.expect("GET texels.json?name=stack&mip=1&layer=1&x=3&y=1", "rows", "[[[0.78125,0.90625,0.75,1]]]") // from (7, 3)
	r.expect("GET texels.json?name=ids&x=1&y=2&width=2", "rows", "[[[2147483646,-2147483645],[2147483645,-2147483645]]]")
	r.refuses("GET texels.json?name=stack&mip=1", http.StatusBadRequest, `mip level 1, layer 0 of "stack" holds nothing`)
	r.refuses("GET texels.json?name=stack&layer=2", http.StatusNotFound, "layer")
	r.refuses("GET texels.json?name=stak", http.StatusNotFound, `did you mean "stack"?`)
	r.refuses("GET texels.json?x=8", http.StatusBadRequest, "do not fit the image, which is 8 × 4")
}

// addSheet adds a pass that draws half of the screen, at a depth of 0.25.
func (r *rig) addSheet(color gpu.Texture2D[gpu.Float]) gpu.RenderPass[gen.ColorTargets] {
	pass := gpu.NewPass(r.g, "sheet", gen.ColorTargets{Color: color, Depth: gpu.NewTarget(r.g, "depth", gpu.Depth32Float)})
	sheet := gen.NewSheet(pass)
	pass.OnDraw(func() { sheet.Draw(gpu.Vertices(3), 0.25) })
	return pass
}

func TestDepthThatTheFrameDiscards(t *testing.T) {
	for _, multisampled := range []bool{false, true} {
		r := newRig(t)
		if pass := r.addSheet(r.g.Screen()); multisampled {
			pass.Multisample()
		}
		r.start()
		r.expect("GET texels.json?name=depth", "rows", "[[[0.25]]]")
		r.expect("GET texels.json?name=depth&x=7&y=3", "rows", "[[[1]]]")
		r.expect("GET buffer.json?name=depth in pass 1", "rows", "[[[0.25]]]")
	}
}

func TestPictureHasARangeAndMarks(t *testing.T) {
	r := newRig(t)
	source := gpu.NewTexture(r.dev, "source", gpu.RG32Float, 4, 1)
	source.WriteFloats([]float32{2, 6, float32(math.NaN()), 3, 4, float32(math.Inf(-1)), 10, -1})
	gen.AddInvert(r.g, gen.SourceGroup{Source: source}, r.g.Screen())
	r.start()
	magenta, cyan := color.RGBA{255, 0, 255, 255}, color.RGBA{0, 255, 255, 255}
	for parameters, want := range map[string][4]color.RGBA{
		"min=0&max=10":           {{51, 153, 0, 255}, magenta, cyan, {255, 0, 0, 255}},
		"min=1&max=6&channels=g": {{255, 255, 255, 255}, {102, 102, 102, 255}, cyan, {0, 0, 0, 255}},
	} {
		picture := r.picture("name=source&" + parameters)
		for x := range want {
			if got := picture.At(x, 0); got != want[x] {
				t.Errorf("%s: pixel %d is %v, want %v", parameters, x, got, want[x])
			}
		}
	}
	for member, want := range map[string]string{"min": "[2,-1]", "max": "[10,6]", "nans": "[1,0]", "infinities": "[0,1]"} {
		r.expect("GET texture.json?name=source", member, want)
	}
	r.expect("GET texels.json?name=source&x=1&width=2", "rows", `[[["NaN",3],[4,"-Inf"]]]`)
	r.refuses("GET texture.png?name=source&channels=b", http.StatusBadRequest, "has no channel b")
	r.refuses("GET texture.png?chanels=b", http.StatusBadRequest, `did you mean "channels"?`)
}

func TestAPictureIsHeldWhileTheFrameMovesOn(t *testing.T) {
	r := newRig(t)
	look := r.addChain()
	r.start()
	held := decoded[struct{ Frame int }](r, "GET texture.json?name=a").Frame
	look.Set(gen.Look{})
	r.expect("GET texels.json?name=a", "rows", "[[[0,0,0,1]]]")
	r.expect(fmt.Sprint("GET texels.json?name=a&frame=", held), "rows", "[[[0,0,0.25,1]]]")
	r.refuses(fmt.Sprint("GET texels.json?name=b&frame=", held), http.StatusGone, "is not held")
}

func TestFollowsAResize(t *testing.T) {
	r := newRig(t)
	look := gen.LookGroup{Look: gpu.NewBufferOf(r.dev, plainLook)}
	r.g.Sized(func(gpu.Size) {
		inner := gpu.NewTarget(r.g, "inner", gpu.RGBA16Float)
		gen.AddRamp(r.g, look, inner)
		gen.AddInvert(r.g, gen.SourceGroup{Source: inner}, r.g.Screen())
	})
	r.start()
	r.expect("GET texture.json?name=inner&after=1", "width", "8")
	r.between(func() { r.screen.Resize(20, 10) })
	r.expect("GET texels.json?name=inner&after=1&x=16&y=8", "rows", "[[[0.5,0.25,0.25,1]]]")
}

// Each frame builds on the last, so a look that ran a pass twice or lost a target would show in all that follow.
func TestLookingChangesNoPixel(t *testing.T) {
	for _, srgb := range []bool{false, true} {
		build := func() *rig {
			r := newRig(t)
			if srgb {
				r.g.SRGB()
			}
			trail := gpu.NewTarget(r.g, "trail", gpu.RGBA16Float)
			gen.AddInvert(r.g, gen.SourceGroup{Source: trail.Previous()}, trail)
			gen.AddRamp(r.g, gen.LookGroup{Look: gpu.NewBufferOf(r.dev, plainLook)}, trail, gpu.BlendAdd)
			gen.AddInvert(r.g, gen.SourceGroup{Source: trail}, r.g.Screen())
			r.addSheet(r.g.Screen())
			r.show()
			return r
		}
		alone, watched := build(), build()
		watched.update = alone.render
		watched.renderOnDemand()
		for _, view := range []string{
			"frame.json", "plan.svg", "texture.png", "texture.png?after=3", "texture.png?name=trail&after=1", "texture.png?name=trail (previous)",
			"texture.png?name=depth", "buffer.json?name=look&after=2", "prints.json?x=6&y=1", "texels.json?name=trail",
		} {
			watched.ask("GET " + view)
			if got, want := watched.displayed(), alone.displayed(); !bytes.Equal(got.Pix, want.Pix) {
				t.Fatalf("after %s, with sRGB %v, the screen has\n%v\nwant\n%v", view, srgb, got.Pix, want.Pix)
			}
		}
		seen, want := watched.picture(""), watched.displayed()
		for i := range width * height {
			if x, y := i%width, i/width; seen.At(x, y) != color.RGBA(want.NRGBAAt(x, y)) {
				t.Fatalf("with sRGB %v, the page has %v at (%d, %d), and the screen %v", srgb, seen.At(x, y), x, y, want.At(x, y))
			}
		}
	}
}

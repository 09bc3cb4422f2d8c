package runtime_test

import (
	"image"
	"image/color"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

func TestCopyToScreen(t *testing.T) {
	dev := open(t)
	source := image.NewNRGBA(image.Rect(0, 0, 7, 5))
	for i := range 7 * 5 {
		source.SetNRGBA(i%7, i/7, color.NRGBA{uint8(7 * i), uint8(255 - i), uint8(i % 7), 255})
	}
	g := gpu.NewGraph(dev)
	gpu.AddCopy(g, "present", g.Screen(), gpu.NewTextureFrom(dev, "source", gpu.RGBA8Unorm, source))
	frame := compile(t, g)
	for _, scale := range []int{1, 3} {
		got := picture(t, frame, gpu.NewOffscreen(dev, 7*scale, 5*scale))
		for i := range 7 * 5 * scale * scale {
			x, y := i%(7*scale), i/(7*scale)
			if want := source.NRGBAAt(x/scale, y/scale); got.NRGBAAt(x, y) != want {
				t.Fatalf("at scale %d, (%d, %d) is %v; want %v", scale, x, y, got.NRGBAAt(x, y), want)
			}
		}
	}
	for words, from := range map[string]gpu.Resource{
		"source is not set": nil, "is not set": gpu.Texture2D[gpu.Float]{}, "is a buffer": gpu.NewArray[uint32](dev, 4),
		"gives integers": gpu.NewTexture(dev, "ids", gpu.R8Uint, 1, 1),
		"pick a layer":   gpu.NewTextureOf[gpu.DimCube](dev, "sky", gpu.R8Unorm, 1, 1),
	} {
		g := gpu.NewGraph(dev)
		gpu.AddCopy(g, "present", g.Screen(), from)
		_, err := g.Compile(t.Context())
		wantError(t, err, `pass "present"`, words)
	}
}

func TestACopyToTheScreenEncodesOnce(t *testing.T) {
	r := newRig(t)
	light := rgba{0.002, 0.2, 0.5, 1} // 7, 124 and 188 in sRGB
	for _, c := range []struct {
		format gpu.Format[gpu.Float]
		screen bool
	}{{gpu.RGBA8UnormSRGB, false}, {gpu.BGRA8UnormSRGB, false}, {gpu.RGBA8UnormSRGB, true}, {gpu.RGBA16Float, true}} {
		r.reset()
		target := gpu.NewTarget(r.g, "target", c.format, gpu.Mips(2)) // only the first level is shown, so only that needs a writer
		gen.AddFill(r.g, &light, target)
		gpu.AddCopy(r.g, "present", r.g.Screen(), target)
		if c.screen {
			r.g.SRGB()
		}
		r.render()
		shown, err := r.screen.Image(t.Context())
		must(t, err)
		r.near([]float32{float32(shown.Pix[0]), float32(shown.Pix[1]), float32(shown.Pix[2])}, 1, 7, 124, 188)
	}
}

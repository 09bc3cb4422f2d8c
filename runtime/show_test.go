package runtime_test

import (
	"image"
	"image/color"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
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
	for _, from := range []gpu.Resource{nil, gpu.Texture2D[gpu.Float]{}, gpu.NewArray[uint32](dev, 4), gpu.NewTexture(dev, "ids", gpu.R8Uint, 1, 1)} {
		g := gpu.NewGraph(dev)
		gpu.AddCopy(g, "present", g.Screen(), from)
		_, err := g.Compile(t.Context())
		wantError(t, err, `pass "present"`, "Texture2D[Float]")
	}
}

package runtime_test

import (
	"image"
	"image/color"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
)

func TestFlipYStoresAPictureUpsideDown(t *testing.T) {
	r := newRig(t)
	picture := &image.NRGBA{Pix: inkTexels("RGBWCM"), Stride: 8, Rect: image.Rect(0, 0, 2, 3)}
	for _, f := range []gpu.Format[gpu.Float]{gpu.RGBA8Unorm, gpu.RGBA16Float} {
		texture := gpu.NewTextureFrom(r.dev, "flipped", f, picture, gpu.FlipY())
		r.holds(texture, "CM/BW/RG")
		texture.Rect(1, 0, 1, 2).WriteImage(picture.SubImage(image.Rect(0, 0, 1, 2)))
		r.holds(texture, "CB/BR/RG")
	}
	r.equal("the picture afterwards", spell(picture.Pix, 2), "RG/BW/CM")
}

func TestImage64KeepsSixteenBits(t *testing.T) {
	r := newRig(t)
	wide := func(r, g, b, a uint16) color.NRGBA64 { return color.NRGBA64{R: r, G: g, B: b, A: a} }
	check := func(what string, got *image.NRGBA64, err error, want color.NRGBA64) {
		t.Helper()
		must(t, err)
		r.equal(what, got.NRGBA64At(1, 0), want)
	}
	picture := image.NewNRGBA64(image.Rect(0, 0, 2, 1))
	picture.SetNRGBA64(1, 0, wide(1, 0x1234, 0xfffe, 0x8001))
	for f, want := range map[gpu.Format[gpu.Float]]color.NRGBA64{
		gpu.RGBA32Float:    wide(1, 0x1234, 0xfffe, 0x8001),
		gpu.RG32Float:      wide(1, 0x1234, 0, 0xffff),
		gpu.R32Float:       wide(1, 1, 1, 0xffff),
		gpu.RGBA8UnormSRGB: wide(0, 0x1212, 0xffff, 0x8080),
	} {
		got, err := gpu.NewTextureFrom(r.dev, "wide", f, picture).Image64(t.Context())
		check(string(f), got, err, want)
	}
	bright := gpu.NewTexture(r.dev, "bright", gpu.RGBA16Float, 2, 1)
	bright.WriteFloats([]float32{0, 0, 0, 0, -1, 7, 0.25, 1})
	got, err := bright.Image64(t.Context())
	check("floats outside 0 to 1", got, err, wide(0, 0xffff, 0x4000, 0xffff))
	integers := gpu.NewTexture(r.dev, "integers", gpu.RG32Uint, 2, 1)
	gpu.WriteTexels(integers, []uint32{0, 0, 300, 1 << 30})
	got, err = integers.Image64(t.Context())
	check("integers", got, err, wide(300, 0xffff, 0, 0xffff))
}

func TestATransparentOffscreenKeepsItsAlpha(t *testing.T) {
	r := newRig(t)
	r.paint("glass", r.g.Screen(), band(0, 1, rgba{0.2, 0.4, 0, 0.4}, 0), band(1, 2, inkMixed, 0)).Clear(r.g.Screen(), 0, 0, 0, 0)
	r.render()
	for transparent, want := range map[bool][]uint8{
		false: {51, 102, 0, 255, 51, 102, 153, 255, 0, 0, 0, 255},
		true:  {128, 255, 0, 102, 51, 102, 153, 255, 0, 0, 0, 0},
	} {
		r.screen.SetTransparent(transparent)
		got, err := r.screen.Image(t.Context())
		must(t, err)
		r.equal("pixels", got.Pix[:12], want)
	}
}

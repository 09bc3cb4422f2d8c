package runtime_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/format"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// viewOnly hides a picture's type.
type viewOnly struct{ image.Image }

func TestEveryTypeOfPictureGoesIn(t *testing.T) {
	r := newRig(t)
	box := image.Rect(-1, 5, 1, 6)
	straight := []byte{10, 20, 30, 0, 200, 100, 50, 3} // package draw would lose both colours
	larger := &image.NRGBA{Pix: slices.Concat([]byte{1, 1, 1, 1}, straight[:4], []byte{2, 2, 2, 2}, straight[4:]), Stride: 8, Rect: image.Rect(0, 0, 2, 2)}
	grey := []byte{7, 7, 7, 255, 200, 200, 200, 255}
	ycbcr := image.YCbCr{Y: []byte{7, 200}, Cb: []byte{128, 128}, Cr: []byte{128, 128}, YStride: 2, CStride: 2, Rect: box}
	wide := func(bytes []byte) (doubled []byte) {
		for _, b := range bytes {
			doubled = append(doubled, b, b)
		}
		return doubled
	}
	multiplied, divided := []byte{51, 0, 17, 51, 1, 2, 3, 255}, []byte{255, 0, 85, 51, 1, 2, 3, 255}
	for _, c := range []struct {
		picture image.Image
		want    []byte
	}{
		{&image.NRGBA{Pix: straight, Stride: 8, Rect: box}, straight},
		{larger.SubImage(image.Rect(1, 0, 2, 2)), straight},
		{larger.SubImage(image.Rect(0, 0, 2, 1)), larger.Pix[:8]},
		{viewOnly{&image.NRGBA{Pix: straight, Stride: 8, Rect: box}}, straight},
		{&image.NRGBA64{Pix: wide(straight), Stride: 16, Rect: box}, straight},
		{&image.RGBA{Pix: grey, Stride: 8, Rect: box}, grey},
		{&image.RGBA{Pix: multiplied, Stride: 8, Rect: box}, divided},
		{&image.RGBA64{Pix: wide(multiplied), Stride: 16, Rect: box}, divided},
		{&image.Gray{Pix: []byte{7, 200}, Stride: 2, Rect: box}, grey},
		{&image.Gray16{Pix: wide([]byte{7, 200}), Stride: 4, Rect: box}, grey},
		{&image.Alpha{Pix: []byte{7, 200}, Stride: 2, Rect: box}, []byte{255, 255, 255, 7, 255, 255, 255, 200}},
		{&image.Alpha16{Pix: wide([]byte{7, 200}), Stride: 4, Rect: box}, []byte{255, 255, 255, 7, 255, 255, 255, 200}},
		{&image.CMYK{Pix: []byte{0, 0, 0, 248, 55, 55, 55, 0}, Stride: 8, Rect: box}, grey},
		{&ycbcr, grey},
		{&image.NYCbCrA{YCbCr: ycbcr, A: []byte{0, 3}, AStride: 2}, []byte{7, 7, 7, 0, 200, 200, 200, 3}},
		{&image.Paletted{Pix: []byte{1, 0}, Stride: 2, Rect: box, Palette: color.Palette{color.NRGBA{200, 100, 50, 3}, color.NRGBA{10, 20, 30, 0}}}, straight},
	} {
		r.run(fmt.Sprintf("%T", c.picture), func(r *rig) {
			texture := gpu.NewTextureFrom(r.dev, "picture", gpu.RGBA8UnormSRGB, c.picture)
			r.hasBytes(texture, c.want)
			back, err := texture.Image(r.Context())
			must(r, err)
			r.equal("the size", back.Rect.Size(), c.picture.Bounds().Size())
			r.equal("the picture", back.Pix, c.want)
		})
	}
}

func fromSRGB(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

func TestMipsOfAPictureAreMeans(t *testing.T) {
	r := newRig(t)
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []image.Point{{8, 4}, {7, 5}, {1, 6}, {6, 1}, {3, 3}, {2, 2}} {
		for _, f := range []gpu.Format[gpu.Float]{gpu.RGBA8Unorm, gpu.RGBA8UnormSRGB} {
			picture := image.NewNRGBA(image.Rectangle{Max: size})
			for i := range picture.Pix {
				picture.Pix[i] = byte(random.Uint32())
			}
			texture := gpu.NewTextureFrom(r.dev, "picture", f, picture, gpu.Mips(gpu.AllMips), gpu.AlphaAsData())
			for level := 1; level < (gpu.Size{Width: size.X, Height: size.Y}).Mips(); level++ {
				next, err := texture.Mip(level).Image(t.Context())
				must(t, err)
				checkHalved(t, picture, next, f == gpu.RGBA8UnormSRGB)
				picture = next
			}
		}
	}
}

// checkHalved checks that each byte of a level is within rounding of the mean light of the texels that it covers.
func checkHalved(t *testing.T, from, to *image.NRGBA, srgb bool) {
	t.Helper()
	light := func(b float64, i int) float64 {
		if srgb && i%4 < 3 {
			return fromSRGB(b / 255)
		}
		return b / 255
	}
	// Cut into as many parts as the next level has texels, each texel lies within those parts of that.
	sums, counts := make([]float64, len(to.Pix)), make([]float64, len(to.Pix))
	large, small := from.Rect.Size(), to.Rect.Size()
	for y := range large.Y * small.Y {
		for x := range large.X * small.X {
			for c := range 4 {
				at := to.PixOffset(x/large.X, y/large.Y) + c
				sums[at] += light(float64(from.Pix[from.PixOffset(x/small.X, y/small.Y)+c]), c)
				counts[at]++
			}
		}
	}
	for i, b := range to.Pix {
		if mean := sums[i] / counts[i]; mean < light(float64(b)-0.8, i) || mean > light(float64(b)+0.8, i) {
			t.Fatalf("%v to %v, sRGB %t: byte %d is %d for a mean of %v", from.Rect, to.Rect, srgb, i, b, mean)
		}
	}
}

func TestPicturesGoIntoTargets(t *testing.T) {
	r := newRig(t)
	target := r.target("target", gpu.Mips(2), gpu.Keep())
	picture := &image.NRGBA{Pix: inkTexels("RRGG"), Stride: 16, Rect: image.Rect(0, 0, 4, 1)}
	gpu.AddUpload(r.g, "upload", target, func() { target.WriteImage(picture) })
	r.show(target)
	r.shows("RRGG")
	r.holds(target.Mip(1), "RG")
	picture.Stride, picture.Rect = 8, image.Rect(0, 0, 2, 2)
	r.failsToRender(r.screen, `pass "upload"`, `the picture is 2 × 2, but "target" is 4 × 1`)
}

// clearedTo returns a texture of one texel, cleared to a value by a pass.
func clearedTo[K gpu.Kind](r *rig, f desc.Format, value [4]float64) gpu.Texture2D[K] {
	texture := gpu.NewTexture(r.dev, "cleared", gpu.Format[K](f), 1, 1, gpu.ClearColor(value[0], value[1], value[2], value[3]))
	gpu.NewPass(r.g, "clear", anyTargets{colors: []gpu.Resource{texture}})
	r.compute()
	return texture
}

// anyTargets is the targets of a pass, without their types.
type anyTargets struct {
	colors []gpu.Resource
	depth  depthTex
}

func (t anyTargets) Attachments() ([]gpu.Resource, depthTex) { return t.colors, t.depth }

func checkReadable[K gpu.Kind](r *rig, f desc.Format, value [4]float64, bytes [4]uint8) {
	info, texture := format.Of(f), clearedTo[K](r, f, value)
	want := rgba{3: 1}
	for c := range info.Channels {
		want[c] = float32(value[c])
	}
	r.near(r.pixels(texture)[0][:], 0.005, want[:]...)
	switch info.Channels {
	case 1:
		bytes = [4]uint8{bytes[0], bytes[0], bytes[0], 255}
	case 2:
		bytes[2], bytes[3] = 0, 255
	case 3:
		bytes[3] = 255
	}
	picture, err := texture.Image(r.Context())
	must(r, err)
	for c, b := range picture.Pix {
		r.near([]float32{float32(b)}, 2, float32(bytes[c]))
	}
	raw, err := texture.Read(r.Context())
	must(r, err)
	r.equal("the size of a texel", len(raw), info.Bytes)
	twin := gpu.NewTexture(r.dev, "twin", gpu.Format[K](f), 1, 1)
	twin.Write(raw)
	r.equal("the pixel after its bytes are written back", r.pixels(twin), r.pixels(texture))
}

func TestEveryDrawableFormatComesOut(t *testing.T) {
	r := newRig(t)
	device := r.dev.Info()
	for _, f := range format.Names() {
		info := format.Of(f)
		if !device.Has(info.Exists) || !device.Has(info.Render) || info.Sample == desc.Depth {
			continue
		}
		r.run(string(f), func(r *rig) {
			switch {
			case info.Sample == desc.Uint:
				checkReadable[gpu.Uint](r, f, [4]float64{200, 7, 90, 3}, [4]uint8{200, 7, 90, 3})
			case info.Sample == desc.Sint:
				checkReadable[gpu.Sint](r, f, [4]float64{100, -7, 90, 3}, [4]uint8{100, 0, 90, 3})
			case format.IsSRGB(f):
				checkReadable[gpu.Float](r, f, [4]float64{0.25, 0.5, 0.75, 1}, [4]uint8{137, 188, 225, 255})
			default:
				checkReadable[gpu.Float](r, f, [4]float64{0.25, 0.5, 0.75, 1}, [4]uint8{64, 128, 191, 255})
			}
		})
	}
}

func TestOtherFormatsComeOut(t *testing.T) {
	r := newRig(t)
	for f, c := range map[desc.Format]struct {
		block []byte
		want  rgba
	}{
		"r8snorm":      {[]byte{0x81}, rgba{-1, 0, 0, 1}},
		"rgba8snorm":   {[]byte{127, 0x81, 0, 127}, rgba{1, -1, 0, 1}},
		"rgb9e5ufloat": {[]byte{0, 1, 1, 0x80}, rgba{1, 0.5, 0, 1}}, // 256 and 128, times 2⁻⁸
		// The first of two colours of 5, 6 and 5 bits.
		"bc1-rgba-unorm":      {[]byte{0x1f, 0xf8, 0, 0, 0, 0, 0, 0}, rgba{1, 0, 1, 1}},
		"bc1-rgba-unorm-srgb": {[]byte{0xe0, 0x07, 0, 0, 0, 0, 0, 0}, rgba{0, 1, 0, 1}},
		"bc4-r-unorm":         {[]byte{51, 0, 0, 0, 0, 0, 0, 0}, rgba{0.2, 0, 0, 1}},
	} {
		r.run(string(f), func(r *rig) {
			info := format.Of(f)
			r.needs(info.Exists)
			texture := gpu.NewTexture(r.dev, "texture", gpu.Format[gpu.Float](f), 2*info.BlockWidth, 2*info.BlockHeight, gpu.Mips(gpu.AllMips))
			last := texture.Mip(gpu.Size{Width: 2 * info.BlockWidth}.Mips() - 1)
			gpu.AddCopy(r.g, "fill", texture.Mip(0), gpu.NewArrayOf(r.dev, slices.Repeat(c.block, 4)))
			r.compute()
			last.Write(c.block)
			r.hasBytes(last, c.block)
			for _, p := range append(r.pixels(texture), r.pixels(last)...) {
				r.near(p[:], 1e-3, c.want[:]...)
			}
		})
	}
	r.run("depth", func(r *rig) {
		depth := gpu.NewTexture(r.dev, "depth", gpu.Depth24Plus, 4, 1)
		r.depthPass(depth, gen.LooseVertexStage(), band(0, 1, rgba{}, 0.2))
		r.compute()
		r.near(r.pixels(depth)[0][:], 1e-6, 0.2, 0, 0, 1)
		r.holds(gpu.AsFloat(depth), "(51 51 51)WWW")
	})
	r.run("a layer, a slice and a line", func(r *rig) {
		texels := []byte{0, 255, 255, 0}
		array := gpu.NewTextureOf[gpu.Dim2DArray](r.dev, "array", gpu.R8Unorm, 2, 1, gpu.Layers(2))
		volume := gpu.NewTextureOf[gpu.Dim3D](r.dev, "volume", gpu.R8Unorm, 2, 1, gpu.Layers(2))
		line := gpu.NewTextureOf[gpu.Dim1D](r.dev, "line", gpu.R8Unorm, 4, 1)
		array.Write(texels)
		volume.Write(texels)
		line.Write(texels)
		r.near(slices.Concat(r.reds(array.Layer(1)), r.reds(volume.Layer(1)), r.reds(line)), 0, 1, 0, 1, 0, 0, 1, 1, 0)
	})
}

func TestMistakesWithTexels(t *testing.T) {
	r := newRig(t)
	colour := r.texture("RGBW")
	newDepth := func() gpu.Texture2D[gpu.Depth] { return gpu.NewTexture(r.dev, "depth", gpu.Depth24Plus, 1, 1) }
	dot := image.NewGray(image.Rect(0, 0, 1, 1))
	for want, write := range map[string]func() error{
		"cannot write 3 bytes":                         func() error { colour.Write([]byte{1, 2, 3}); return colour.Err() },
		`"picture" has no mip level 1`:                 func() error { colour.Mip(1).WriteImage(dot); return colour.Err() },
		`the picture is 1 × 1, but "picture" is 4 × 1`: func() error { colour.WriteImage(dot); return colour.Err() },
		`the picture for "picture" is nil`:             func() error { colour.WriteImage(nil); return colour.Err() },
		"cannot be written":                            func() error { colour.Previous().Write(nil); return colour.Err() },
		"use depth16unorm":                             func() error { d := newDepth(); d.WriteImage(dot); return d.Err() },
		"whose depth WebGPU cannot write":              func() error { d := newDepth(); d.Write(make([]byte, 4)); return d.Err() },
		"see AddUpload":                                func() error { target := r.target("target"); target.WriteImage(dot); return target.Err() },
	} {
		wantError(t, write(), want)
		colour.Write(make([]byte, 16))
	}
	depth := newDepth()
	_, raw := depth.Read(t.Context())
	_, stencil := gpu.StencilOf(depth).Pixels(t.Context())
	_, layer := colour.Layer(1).Image(t.Context())
	for want, err := range map[string]error{
		"use Pixels": raw, "has no stencil": stencil, "has no layer 1": layer,
		"no side may be under 1": gpu.NewTextureFrom(r.dev, "nothing", gpu.RGBA8Unorm, nil).Err(),
	} {
		wantError(t, err, want)
		if strings.Contains(err.Error(), "\n") {
			t.Errorf("several messages: %v", err)
		}
	}
}

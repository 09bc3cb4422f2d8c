package runtime

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"math"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// NewTextureFrom makes a texture of a picture, in RGBA8Unorm or, for colours that
// shaders should get as linear, RGBA8UnormSRGB. With the option Mips, it fills every level.
func NewTextureFrom(dev *Device, name string, f Format[Float], picture image.Image, options ...TextureOption) Texture2D[Float] {
	size := picture.Bounds().Size()
	t := NewTexture(dev, name, f, size.X, size.Y, options...)
	if t.o.err == nil {
		if t.o.err = t.writeImage(picture); t.o.err != nil {
			t.Close()
		}
	}
	return t
}

// WriteImage replaces the view's first layer with a picture of its size, and
// each further mip level of the view with a smaller copy. The formats are those of NewTextureFrom.
func (t Texture[K, D]) WriteImage(picture image.Image) { t.o.report(t.writeImage(picture)) }

func (t Texture[K, D]) writeImage(picture image.Image) error {
	if err := t.Err(); err != nil {
		return err
	}
	o := t.o
	if o.Format != desc.Format(RGBA8Unorm) && o.Format != desc.Format(RGBA8UnormSRGB) {
		return fmt.Errorf("%q is %s, but a picture is written as rgba8unorm or rgba8unorm-srgb", o.Name, o.Format)
	}
	level, mips := packed(picture), 1
	if o.graph == nil {
		if size, has := o.Size.Mip(max(t.view.Mip, 0)), level.Rect.Size(); has != image.Pt(size.Width, size.Height) {
			return fmt.Errorf("the picture is %d × %d, but %q is %d × %d", has.X, has.Y, o.Name, size.Width, size.Height)
		}
		if mips = t.view.Within(o.memory.texture).Mips; o.Dimension == desc.D3 {
			mips = 1
		}
	}
	for mip := range max(mips, 1) {
		if mip > 0 {
			level = halve(level, format.IsSRGB(o.Format))
		}
		if err := o.uploadTexture(firstImage(t.Mip(mip).view), level.Pix); err != nil {
			return err
		}
	}
	return nil
}

// packed returns a picture with straight alpha and no gaps between its rows.
func packed(picture image.Image) *image.NRGBA {
	bounds := picture.Bounds()
	switch p := picture.(type) {
	case *image.NRGBA:
		if len(p.Pix) == 4*bounds.Dx()*bounds.Dy() {
			return p
		}
	case *image.RGBA:
		if len(p.Pix) == 4*bounds.Dx()*bounds.Dy() && p.Opaque() {
			return (*image.NRGBA)(p)
		}
	case *image.YCbCr, *image.Gray, *image.CMYK: // always opaque, and package draw is quick to RGBA
		to := image.NewRGBA(bounds)
		draw.Draw(to, bounds, picture, bounds.Min, draw.Src)
		return (*image.NRGBA)(to)
	}
	to := image.NewNRGBA(bounds)
	draw.Draw(to, bounds, picture, bounds.Min, draw.Src)
	return to
}

// halve returns the next mip level. Each texel is the mean of the two or three on each side that it covers.
func halve(from *image.NRGBA, srgb bool) *image.NRGBA {
	w, h := from.Rect.Dx(), from.Rect.Dy()
	to := image.NewNRGBA(image.Rect(0, 0, max(w/2, 1), max(h/2, 1)))
	covered := func(i, side int) (first, end int) {
		if i == max(side/2, 1)-1 {
			return 2 * i, side
		}
		return 2 * i, 2*i + 2
	}
	decode := decodings()
	for i := 0; i < len(to.Pix); i += 4 {
		x0, x1 := covered(i/4%to.Rect.Dx(), w)
		y0, y1 := covered(i/4/to.Rect.Dx(), h)
		var sum [4]float32
		for y := y0; y < y1; y++ {
			for j, b := range from.Pix[4*(y*w+x0) : 4*(y*w+x1)] {
				sum[j%4] += decode[bit(srgb && j%4 < 3)][b]
			}
		}
		for c := range sum {
			to.Pix[i+c] = toByte(sum[c]/float32((x1-x0)*(y1-y0)), srgb && c < 3)
		}
	}
	return to
}

// decodings holds the value of each byte: as it is, and as sRGB.
var decodings = sync.OnceValue(func() *[2][256]float32 {
	var table [2][256]float32
	for i := range 256 {
		v := float64(i) / 255
		if table[0][i], table[1][i] = float32(v), float32(v/12.92); v > 0.04045 {
			table[1][i] = float32(math.Pow((v+0.055)/1.055, 2.4))
		}
	}
	return &table
})

func toByte(value float32, srgb bool) uint8 {
	v := float64(value)
	switch {
	case !(v > 0):
		return 0
	case srgb && v <= 0.0031308:
		v *= 12.92
	case srgb:
		v = 1.055*math.Pow(v, 1/2.4) - 0.055
	}
	return uint8(min(v, 1)*255 + 0.5)
}

// Pixels is a layer of a texture, as a shader would load it.
type Pixels struct {
	Width, Height int
	Values        [][4]float32 // row by row, from the top left
}

// At returns one pixel.
func (p Pixels) At(x, y int) [4]float32 { return p.Values[y*p.Width+x] }

// Pixels waits for the frames so far and returns the view's first layer of its
// first mip level, in any format. A target needs the option Keep.
func (t Texture[K, D]) Pixels(ctx context.Context) (Pixels, error) {
	dl, err := t.startPixels(ctx)
	if err != nil {
		return Pixels{}, err
	}
	if dl.format == decodedFormat {
		data, err := dl.wait(ctx)
		return Pixels{dl.width, dl.height, elementsOf[[4]float32](data)}, err
	}
	picture, err := dl.image(ctx)
	if err != nil {
		return Pixels{}, err
	}
	p, decode, srgb := Pixels{dl.width, dl.height, make([][4]float32, dl.width*dl.height)}, decodings(), format.IsSRGB(dl.source)
	for i, b := range picture.Pix {
		p.Values[i/4][i%4] = decode[bit(srgb && i%4 < 3)][b]
	}
	return p, nil
}

// Image is Pixels as a picture. Floats are clamped to 0 to 1 and integers to 0
// to 255, a format of one channel is grey, and an sRGB format stays encoded.
func (t Texture[K, D]) Image(ctx context.Context) (*image.NRGBA, error) {
	dl, err := t.startPixels(ctx)
	if err != nil {
		return nil, err
	}
	return dl.image(ctx)
}

func (dl *download) image(ctx context.Context) (*image.NRGBA, error) {
	data, err := dl.wait(ctx)
	if err != nil {
		return nil, err
	}
	bounds := image.Rect(0, 0, dl.width, dl.height)
	if dl.format != decodedFormat {
		for i := 0; i < len(data) && strings.HasPrefix(string(dl.format), "bgra"); i += 4 {
			data[i], data[i+2] = data[i+2], data[i]
		}
		return &image.NRGBA{Pix: data, Stride: 4 * dl.width, Rect: bounds}, nil
	}
	picture, info, srgb := image.NewNRGBA(bounds), format.Of(dl.source), format.IsSRGB(dl.source)
	scale := float32(1)
	if info.Sample == desc.Uint || info.Sample == desc.Sint {
		scale = 1.0 / 255
	}
	for i, v := range elementsOf[[4]float32](data) {
		if info.Channels == 1 {
			v[1], v[2] = v[0], v[0]
		}
		if info.Channels < 4 {
			v[3] = 1 / scale
		}
		for c := range v {
			picture.Pix[4*i+c] = toByte(v[c]*scale, srgb && c < 3)
		}
	}
	return picture, nil
}

func opaque(picture *image.NRGBA) *image.NRGBA {
	for i := 3; picture != nil && i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 0xff
	}
	return picture
}

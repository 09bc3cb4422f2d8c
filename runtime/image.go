package runtime

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// NewTextureFrom makes a texture of a picture, in RGBA8Unorm or, for colours that
// shaders should get as linear, RGBA8UnormSRGB. With the option Mips, it fills every level.
func NewTextureFrom(dev *Device, name string, f Format[Float], picture image.Image, options ...TextureOption) Texture2D[Float] {
	var size image.Point
	if picture != nil {
		size = picture.Bounds().Size()
	}
	t := NewTexture(dev, name, f, size.X, size.Y, options...)
	if t.o.err != nil {
		return t
	}
	if err := t.writeImage(picture); err != nil {
		t.Close()
		t.o.err = err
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
	switch {
	case picture == nil:
		return fmt.Errorf("the picture for %q is nil", o.Name)
	case format.Linear(o.Format) != desc.Format(RGBA8Unorm):
		return fmt.Errorf("%q is %s, but a picture is written as rgba8unorm or rgba8unorm-srgb", o.Name, o.Format)
	}
	texture, err := o.writtenTexture()
	if err != nil {
		return err
	}
	if err := plan.CheckRange(t.view, texture); err != nil {
		return err
	}
	size := plan.Size{Width: texture.Width, Height: texture.Height}.Mip(t.view.Mip)
	if has := picture.Bounds().Size(); has != image.Pt(size.Width, size.Height) {
		return fmt.Errorf("the picture is %d × %d, but %q is %d × %d", has.X, has.Y, o.Name, size.Width, size.Height)
	}
	level, mips := packed(picture), t.view.Within(texture).Mips
	if texture.Dimension == desc.D3 { // a slice of a smaller level stands for several
		mips = 1
	}
	for mip := range mips {
		if mip > 0 {
			level = halve(level, encodingOf(o.Format))
		}
		if err := o.uploadTexture(firstImage(t.Mip(mip).view), level.Pix); err != nil {
			return err
		}
	}
	return nil
}

// writtenTexture describes the texture that a write to the object goes to.
func (o *object) writtenTexture() (driver.Texture, error) {
	if o.graph == nil {
		return o.memory.texture, nil
	}
	r, err := o.recorderForWrite()
	if err != nil {
		return driver.Texture{}, err
	}
	return r.frame.stores[r.step.Uses[0].Store].texture, nil
}

// packed returns a picture with straight alpha and no gaps between its rows.
func packed(picture image.Image) *image.NRGBA {
	bounds := picture.Bounds()
	switch p := picture.(type) {
	case *image.NRGBA:
		return packedRows(p)
	case *image.RGBA:
		if p.Opaque() {
			return packedRows((*image.NRGBA)(p))
		}
	case *image.YCbCr, *image.Gray, *image.CMYK: // always opaque, and package draw is quick to RGBA
		to := image.NewRGBA(bounds)
		draw.Draw(to, bounds, picture, bounds.Min, draw.Src)
		return (*image.NRGBA)(to)
	}
	to := image.NewNRGBA(bounds)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			to.SetNRGBA(x, y, straight(picture.At(x, y)))
		}
	}
	return to
}

func packedRows(picture *image.NRGBA) *image.NRGBA {
	row, rows := 4*picture.Rect.Dx(), picture.Rect.Dy()
	if picture.Stride == row {
		return &image.NRGBA{Pix: picture.Pix[:row*rows], Stride: row, Rect: picture.Rect}
	}
	to := image.NewNRGBA(picture.Rect)
	for y := range rows {
		copy(to.Pix[y*row:][:row], picture.Pix[y*picture.Stride:])
	}
	return to
}

// straight returns a colour with straight alpha. One that has it already is not
// multiplied on the way, as package color would, which loses what is transparent.
func straight(c color.Color) color.NRGBA {
	switch c := c.(type) {
	case color.NRGBA64:
		return color.NRGBA{R: uint8(c.R >> 8), G: uint8(c.G >> 8), B: uint8(c.B >> 8), A: uint8(c.A >> 8)}
	case color.NYCbCrA:
		r, g, b := color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
		return color.NRGBA{R: r, G: g, B: b, A: c.A}
	}
	return color.NRGBAModel.Convert(c).(color.NRGBA)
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
	dl, err := t.startPixels(ctx, asFloats)
	if err != nil {
		return Pixels{}, err
	}
	data, err := dl.pixelBytes(ctx)
	if err != nil {
		return Pixels{}, err
	}
	p := Pixels{Width: dl.width, Height: dl.height}
	if dl.format == desc.Format(RGBA32Float) {
		p.Values = elementsOf[[4]float32](data)
		return p, nil
	}
	p.Values = make([][4]float32, p.Width*p.Height)
	colour, alpha := &encodingOf(dl.format).value, &linearEncoding().value
	for i, texel := range elementsOf[[4]byte](data) {
		p.Values[i] = [4]float32{colour[texel[0]], colour[texel[1]], colour[texel[2]], alpha[texel[3]]}
	}
	return p, nil
}

// pixelBytes is wait for a download from startPixels. Red comes first.
func (dl *download) pixelBytes(ctx context.Context) ([]byte, error) {
	data, err := dl.wait(ctx)
	if format.Linear(dl.format) == desc.Format(BGRA8Unorm) {
		for i := 0; i < len(data); i += 4 {
			data[i], data[i+2] = data[i+2], data[i]
		}
	}
	return data, err
}

// Image is Pixels as a picture. Floats are clamped to 0 to 1 and integers to 0
// to 255, a format of one channel is grey, and an sRGB format stays encoded.
func (t Texture[K, D]) Image(ctx context.Context) (*image.NRGBA, error) {
	dl, err := t.startPixels(ctx, asPicture)
	if err != nil {
		return nil, err
	}
	return dl.image(ctx)
}

func (dl *download) image(ctx context.Context) (*image.NRGBA, error) {
	data, err := dl.pixelBytes(ctx)
	if err != nil {
		return nil, err
	}
	return &image.NRGBA{Pix: data, Stride: 4 * dl.width, Rect: image.Rect(0, 0, dl.width, dl.height)}, nil
}

func opaque(picture *image.NRGBA) *image.NRGBA {
	for i := 3; picture != nil && i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 0xff
	}
	return picture
}

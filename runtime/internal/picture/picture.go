// Package picture turns the pictures of package image into texels and their mip levels.
package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Write replaces a view's first layer with a picture of its size, and each further mip level of the view with a smaller copy.
func Write(to store.TextureWriter, v plan.View, picture image.Image) error {
	texture, name := to.Texture(), v.Resource.Name
	switch {
	case picture == nil:
		return fmt.Errorf("the picture for %q is nil", name)
	case format.Linear(texture.Format) != "rgba8unorm":
		return fmt.Errorf("%q is %s, but a picture is written as rgba8unorm or rgba8unorm-srgb", name, texture.Format)
	}
	if err := plan.CheckRange(v, texture); err != nil {
		return err
	}
	size := plan.Size{Width: texture.Width, Height: texture.Height}.Mip(v.Mip)
	if has := picture.Bounds().Size(); has != image.Pt(size.Width, size.Height) {
		return fmt.Errorf("the picture is %d × %d, but %q is %d × %d", has.X, has.Y, name, size.Width, size.Height)
	}
	mips := v.Within(texture).Mips
	if texture.Dimension == desc.D3 { // a slice of a smaller level stands for several
		mips = 1
	}
	for mip, level := range levels(picture, mips, EncodingOf(texture.Format), to.Alpha()) {
		if err := to.Write(store.FirstImage(v.OfMips(mip, 1)), level.Pix); err != nil {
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

// Package picture turns the pictures of package image into texels.
package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Write replaces the first layer of a view's first mip level with a picture of its size.
func Write(to store.TextureWriter, v plan.View, picture image.Image) error {
	if err := plan.CheckRange(v, to.Texture()); err != nil {
		return err
	}
	v = store.FirstImage(v)
	f, _, err := to.Encoding(v)
	if err != nil {
		return err
	}
	if has, size := picture.Bounds().Size(), v.SizeIn(to.Texture()); has != image.Pt(size.Width, size.Height) {
		return fmt.Errorf("the picture is %d × %d, but %s%q is %d × %d",
			has.X, has.Y, map[bool]string{true: "the rectangle of "}[v.Rect.IsSet()], v.Resource.Name, size.Width, size.Height)
	}
	data := texels(picture, f, to.TakePicture())
	if to.FlipsY() {
		data = flipped(data, picture.Bounds().Dy())
	}
	return to.Write(v, data)
}

// flipped returns a copy of some rows in the opposite order. The rows themselves may be the caller's pixels.
func flipped(data []byte, rows int) []byte {
	all := slices.Collect(slices.Chunk(data, len(data)/rows))
	slices.Reverse(all)
	return slices.Concat(all...)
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

package picture

import (
	"image"
	"image/color"
	"slices"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// texels returns a picture in a format. Each channel is stored as the picture has it, with no change of its encoding.
func texels(picture image.Image, f desc.Format, alpha store.Alpha) []byte {
	info, model := format.Of(f), picture.ColorModel()
	mask := info.Channels == 1 && (model == color.AlphaModel || model == color.Alpha16Model)
	if mask || alpha == store.StraightAlpha && (info.Channels < 4 || !format.IsSRGB(f) && colorsTransparency(model)) {
		alpha = store.AlphaAsData
	}
	narrow := withAlpha(picture, EncodingOf(f), alpha)
	if format.Linear(f) == "rgba8unorm" {
		return narrow.Pix
	}
	wide := !format.IsSRGB(f) && (model == color.RGBA64Model || model == color.NRGBA64Model || model == color.Gray16Model || model == color.Alpha16Model)
	scale := 1 / 255.0
	if integers := info.Sample == desc.Uint || info.Sample == desc.Sint || info.Stencil; integers && wide {
		scale = 257
	} else if integers {
		scale = 1
	}
	bounds, encode := picture.Bounds(), format.EncoderOf(format.Linear(f))
	data := make([]byte, 0, bounds.Dx()*bounds.Dy()*info.Bytes+4)
	for i, t := range texelsOf(narrow) {
		values := [4]float64{float64(t[0]), float64(t[1]), float64(t[2]), float64(t[3])}
		if wide && (t[3] != 0 || alpha != store.StraightAlpha) { // what is transparent has been bled
			values = precise(picture.At(bounds.Min.X+i%bounds.Dx(), bounds.Min.Y+i/bounds.Dx()), alpha)
		}
		if mask {
			values[0] = values[3]
		}
		data = encode(data, [4]float64{scale * values[0], scale * values[1], scale * values[2], scale * values[3]})
	}
	return data
}

// colorsTransparency reports whether a picture's transparent pixels have colours of their own, which may be data. Premultiplied ones have none.
func colorsTransparency(model color.Model) bool {
	if palette, ok := model.(color.Palette); ok {
		return slices.ContainsFunc(palette, func(c color.Color) bool {
			_, _, _, alpha := c.RGBA()
			return alpha == 0 && isStraight(c)
		})
	}
	return model != nil && isStraight(model.Convert(color.Transparent))
}

func isStraight(c color.Color) bool {
	switch c.(type) {
	case color.NRGBA, color.NRGBA64, color.NYCbCrA:
		return true
	}
	return false
}

// precise returns all 16 bits of a colour's channels, as values from 0 to 255.
func precise(c color.Color, alpha store.Alpha) [4]float64 {
	wide := color.NRGBA64Model.Convert(c).(color.NRGBA64)
	if alpha == store.PremultipliedAlpha {
		wide = color.NRGBA64(color.RGBA64Model.Convert(c).(color.RGBA64))
	}
	return [4]float64{float64(wide.R) / 257, float64(wide.G) / 257, float64(wide.B) / 257, float64(wide.A) / 257}
}

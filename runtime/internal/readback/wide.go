package readback

import (
	"context"
	"encoding/binary"
	"image"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// WidePicture reads a view as Picture shows it, but with 16 bits a channel.
func (r *Reader) WidePicture(ctx context.Context, o *store.Object, v plan.View) (*image.NRGBA64, error) {
	form := AsFloats
	if format.IsSRGB(o.Format) { // it stays encoded, and has only 8 bits
		form = AsPicture
	}
	dl, err := r.View(ctx, o, v, form)
	if err != nil {
		return nil, err
	}
	data, err := dl.Bytes(ctx)
	if err != nil {
		return nil, err
	}
	dl.format = format.Linear(dl.format)
	info, scale := format.Of(o.Format), float32(0xffff)
	channels := info.Channels
	switch {
	case store.FirstImage(v).Stencil:
		channels, scale = 1, 1
	case info.Sample == desc.Uint || info.Sample == desc.Sint:
		scale = 1
	}
	wide := image.NewNRGBA64(image.Rect(0, 0, dl.Width, dl.Height))
	for i, texel := range dl.Floats(data) {
		if channels == 1 {
			texel[1], texel[2] = texel[0], texel[0]
		}
		if channels < 4 {
			texel[3] = 0xffff
		}
		for c, value := range texel {
			if value > 0 { // which NaN is not
				binary.BigEndian.PutUint16(wide.Pix[8*i+2*c:], uint16(min(float64(value)*float64(scale), 0xffff)+0.5))
			}
		}
	}
	return wide, nil
}

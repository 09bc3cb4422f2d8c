package readback

import (
	"context"
	"image"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/internal/picture"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Floats waits for a download in the form AsFloats.
func (dl *Download) Floats(ctx context.Context) ([][4]float32, error) {
	data, err := dl.redFirst(ctx)
	if err != nil || dl.format == floatFormat {
		return store.ElementsOf[[4]float32](data), err
	}
	values := make([][4]float32, dl.Width*dl.Height)
	colour, alpha := &picture.EncodingOf(dl.format).Value, &picture.EncodingOf(byteFormat).Value
	for i, texel := range store.ElementsOf[[4]byte](data) {
		values[i] = [4]float32{colour[texel[0]], colour[texel[1]], colour[texel[2]], alpha[texel[3]]}
	}
	return values, nil
}

// Picture waits for a download in the form AsPicture.
func (dl *Download) Picture(ctx context.Context) (*image.NRGBA, error) {
	data, err := dl.redFirst(ctx)
	if err != nil {
		return nil, err
	}
	return &image.NRGBA{Pix: data, Stride: 4 * dl.Width, Rect: image.Rect(0, 0, dl.Width, dl.Height)}, nil
}

// OpaquePicture is Picture as a window shows it.
func (dl *Download) OpaquePicture(ctx context.Context) (*image.NRGBA, error) {
	result, err := dl.Picture(ctx)
	for i := 3; err == nil && i < len(result.Pix); i += 4 {
		result.Pix[i] = 0xff
	}
	return result, err
}

func (dl *Download) redFirst(ctx context.Context) ([]byte, error) {
	data, err := dl.Bytes(ctx)
	if format.Linear(dl.format) == "bgra8unorm" {
		for i := 0; i < len(data); i += 4 {
			data[i], data[i+2] = data[i+2], data[i]
		}
	}
	return data, err
}

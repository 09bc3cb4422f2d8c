package readback

import (
	"context"
	"image"
	"slices"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/internal/picture"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Floats decodes the bytes of a download in the form AsFloats.
func (dl *Download) Floats(data []byte) [][4]float32 {
	dl.putRedFirst(data)
	if dl.format == floatFormat {
		return store.ElementsOf[[4]float32](data)
	}
	values := make([][4]float32, dl.Width*dl.Height)
	if dl.holdsIntegers() {
		for i, word := range store.ElementsOf[uint32](data) {
			values[i/4][i%4] = float32(dl.integerOf(word))
		}
		return values
	}
	colour, alpha := &picture.EncodingOf(dl.format).Value, &picture.EncodingOf(byteFormat).Value
	for i, texel := range store.ElementsOf[[4]byte](data) {
		values[i] = [4]float32{colour[texel[0]], colour[texel[1]], colour[texel[2]], alpha[texel[3]]}
	}
	return values
}

// Picture waits for a download in the form AsPicture.
func (dl *Download) Picture(ctx context.Context) (*image.NRGBA, error) {
	data, err := dl.Bytes(ctx)
	if err != nil {
		return nil, err
	}
	dl.putRedFirst(data)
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

// TransparentPicture is Picture as a transparent window shows it, which takes colours as premultiplied by their alpha.
func (dl *Download) TransparentPicture(ctx context.Context) (*image.NRGBA, error) {
	result, err := dl.Picture(ctx)
	if err != nil {
		return nil, err
	}
	for texel := range slices.Chunk(result.Pix, 4) {
		alpha := uint(texel[3])
		for c, value := range texel[:3] {
			texel[c] = uint8((min(uint(value), alpha)*255 + alpha/2) / max(alpha, 1))
		}
	}
	return result, nil
}

func (dl *Download) putRedFirst(data []byte) {
	if format.Linear(dl.format) == "bgra8unorm" {
		for i := 0; i < len(data); i += 4 {
			data[i], data[i+2] = data[i+2], data[i]
		}
	}
}

package runtime

import (
	"context"
	"image"
	"reflect"

	"github.com/wgslgen/wgslgen/runtime/internal/readback"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

func (t Texture[K, D]) download(ctx context.Context, form readback.Form) (*readback.Download, error) {
	if t.o == nil {
		return nil, store.ErrUnset
	}
	return t.dev.Reader.View(ctx, t.o, t.view, form)
}

// Read waits for the submitted work and returns the texels of the view's first
// mip level, packed as Write takes them. A target needs the option Keep.
func (t Texture[K, D]) Read(ctx context.Context) ([]byte, error) {
	pending, err := t.download(ctx, readback.AsStored)
	if err != nil {
		return nil, err
	}
	return pending.Bytes(ctx)
}

// Pixels is a layer of a texture, as a shader would load it.
type Pixels struct {
	Width, Height int
	Values        [][4]float32 // row by row, from the top left
}

// At returns one pixel, or zeros for a place outside the layer.
func (p Pixels) At(x, y int) [4]float32 {
	if x < 0 || x >= p.Width || y < 0 || y*p.Width+x >= len(p.Values) {
		return [4]float32{}
	}
	return p.Values[y*p.Width+x]
}

// Pixels waits for the submitted work and returns the view's first layer of its
// first mip level, in any format. A target needs the option Keep. An integer that a
// float32 cannot hold exactly is an error: use [TexelsLater] for those.
func (t Texture[K, D]) Pixels(ctx context.Context) (Pixels, error) { return t.pixels(ctx).Wait(ctx) }

// PixelsLater asks for what Pixels returns. The first call for a format may wait for a small shader to compile.
func (t Texture[K, D]) PixelsLater() Request[Pixels] { return t.pixels(context.Background()) }

func (t Texture[K, D]) pixels(ctx context.Context) Request[Pixels] {
	pending, err := t.download(ctx, readback.AsFloats)
	return Request[Pixels]{readback.Started(pending, err, func(data []byte) (Pixels, error) {
		values, err := pending.ExactFloats(data)
		if err != nil {
			return Pixels{}, err
		}
		return Pixels{pending.Width, pending.Height, values}, nil
	})}
}

// Image is Pixels as a picture. Floats are clamped to 0 to 1 and integers to 0
// to 255, a format of one channel is grey, and an sRGB format stays encoded.
func (t Texture[K, D]) Image(ctx context.Context) (*image.NRGBA, error) {
	pending, err := t.download(ctx, readback.AsPicture)
	if err != nil {
		return nil, err
	}
	return pending.Picture(ctx)
}

// Image64 is Image with 16 bits a channel, which png.Encode keeps. Integers are clamped to 0 to 65,535.
func (t Texture[K, D]) Image64(ctx context.Context) (*image.NRGBA64, error) {
	if t.o == nil {
		return nil, store.ErrUnset
	}
	return t.dev.Reader.WidePicture(ctx, t.o, t.view)
}

// TexelsLater asks for the texels of a view's first mip level after the submitted work, as they are
// stored. E is a texel or a channel of the format: uint32 for r32uint, or [4]uint8 or uint8 for
// rgba8unorm. A target needs the option Keep.
func TexelsLater[E any, K Kind, D Dimension](t Texture[K, D]) Request[[]E] {
	if err := t.o.CheckTexelType(t.view, reflect.TypeFor[E]()); err != nil {
		return failed[[]E](err)
	}
	pending, err := t.download(context.Background(), readback.AsStored)
	return Request[[]E]{readback.Started(pending, err, elementsOf[E])}
}

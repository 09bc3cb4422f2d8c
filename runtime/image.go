package runtime

import (
	"context"
	"fmt"
	"image"

	"github.com/wgslgen/wgslgen/runtime/internal/picture"
	"github.com/wgslgen/wgslgen/runtime/internal/readback"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Write replaces the view's first mip level with tightly packed texels, row by
// row and then layer by layer. Inside a frame it is ordered as [Buffer.Set] is.
func (t Texture[K, D]) Write(texels []byte) {
	_ = t.o.WriteTexture(t.view, func(to store.TextureWriter) error { return to.Write(t.view, texels) })
}

// NewTextureFrom makes a texture of a picture, in any uncompressed format. For colours that
// shaders should get as linear, take RGBA8UnormSRGB. With the option Mips, it fills every level.
//
// By default the colours are straight, for [BlendAlpha]. So that edges have no dark fringe, transparent black takes
// the colour of what is near it, and mip levels weigh colours by their alpha. See [Premultiplied] and [AlphaAsData].
func NewTextureFrom(dev *Device, name string, f Format[Float], picture image.Image, options ...TextureOption) Texture2D[Float] {
	var size image.Point
	if !isNil(picture) {
		size = picture.Bounds().Size()
	}
	t := NewTexture(dev, name, f, size.X, size.Y, options...)
	if err := t.writeImage(picture); err != nil {
		t.Close()
		t.o.Broken = err
	}
	return t
}

// WriteImage replaces the view's first layer with a picture of its size, and
// each further mip level of the view with a smaller copy. A format takes as many channels as it has,
// red first, but one of a single channel takes the alpha of an [image.Alpha].
func (t Texture[K, D]) WriteImage(picture image.Image) { _ = t.writeImage(picture) }

func (t Texture[K, D]) writeImage(from image.Image) error {
	return t.o.WriteTexture(t.view, func(to store.TextureWriter) error {
		if isNil(from) {
			return fmt.Errorf("the picture for %q is nil", t.o.Name)
		}
		if err := picture.Write(to, t.view, from); err != nil {
			return err
		}
		return t.fillMips(to)
	})
}

func (t Texture[K, D]) download(ctx context.Context, form readback.Form) (*readback.Download, error) {
	if t.o == nil {
		return nil, store.ErrUnset
	}
	return t.dev.Reader.View(ctx, t.o, t.view, form)
}

// Read waits for the frames so far and returns the texels of the view's first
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

// Pixels waits for the frames so far and returns the view's first layer of its
// first mip level, in any format. A target needs the option Keep.
func (t Texture[K, D]) Pixels(ctx context.Context) (Pixels, error) { return t.pixels(ctx).Wait(ctx) }

// PixelsLater asks for what Pixels returns. The first call for a format may wait for a small shader to compile.
func (t Texture[K, D]) PixelsLater() Request[Pixels] { return t.pixels(context.Background()) }

func (t Texture[K, D]) pixels(ctx context.Context) Request[Pixels] {
	pending, err := t.download(ctx, readback.AsFloats)
	return Request[Pixels]{readback.Started(pending, err, func(data []byte) Pixels {
		return Pixels{pending.Width, pending.Height, pending.Floats(data)}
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

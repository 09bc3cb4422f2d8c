package runtime

import (
	"fmt"
	"image"
	"reflect"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/picture"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Write replaces the view's first mip level with tightly packed texels, row by
// row and then layer by layer. Inside a frame it is ordered as [Buffer.Set] is.
func (t Texture[K, D]) Write(texels []byte) {
	_ = t.o.WriteTexture(t.view, func(to store.TextureWriter) error { return to.Write(t.view, texels) })
}

// WriteTexels is [Texture.Write] for texels of a type that TexelsLater takes.
func WriteTexels[E any, K Kind, D Dimension](t Texture[K, D], texels []E) {
	_ = t.o.WriteTexture(t.view, func(to store.TextureWriter) error {
		if err := t.o.CheckTexelType(t.view, reflect.TypeFor[E]()); err != nil {
			return err
		}
		return to.Write(t.view, store.SliceBytes(texels))
	})
}

// NewTextureFrom makes a texture of a picture, in any uncompressed format. For colours that
// shaders should get as linear, take RGBA8UnormSRGB. With the option Mips, it fills every level.
//
// By default the colours are straight, for [BlendAlpha]. So that edges have no dark fringe, mip levels weigh colours by their
// alpha, and transparent black takes the colour of what is near it if the format is sRGB, or the picture is premultiplied,
// as an [image.RGBA] is. See [Premultiplied] and [AlphaAsData].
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

// NewColorTexture makes a texture of one texel, for a material that lacks a map. Shaders get the values as they are given.
func NewColorTexture(dev *Device, r, g, b, a float32) Texture2D[Float] {
	t := NewTexture(dev, fmt.Sprintf("colour (%v, %v, %v, %v)", r, g, b, a), RGBA16Float, 1, 1)
	t.WriteFloats([]float32{r, g, b, a})
	return t
}

// WriteFloats is Write for any uncompressed format, with a value for each channel of each
// texel, as a shader would load it. Each is stored as the nearest that the format has.
func (t Texture[K, D]) WriteFloats(values []float32) {
	_ = t.o.WriteTexture(t.view, func(to store.TextureWriter) error { return to.WriteFloats(t.view, values) })
}

// WriteExternal is WriteImage for a picture that the platform holds, such as the current frame of a video
// from browser.NewImage. It does nothing while the image has no picture yet.
func (t Texture[K, D]) WriteExternal(image driver.ExternalImage) {
	if !isNil(image) {
		if width, height := image.Size(); width == 0 || height == 0 {
			return
		}
	}
	_ = t.o.WriteTexture(t.view, func(to store.TextureWriter) error {
		if isNil(image) {
			return fmt.Errorf("the image for %q is nil", t.o.Name)
		}
		if err := to.WriteExternal(t.view, image); err != nil {
			return err
		}
		return t.fillMips(to)
	})
}

// MakeMips fills each further mip level of the view from the one before, on the GPU. It takes any
// format of floats that can be drawn to, and any shape. For a graph's target, use [AddMips].
func (t Texture[K, D]) MakeMips() {
	t.o.AmendTexture(t.view, func(to store.TextureWriter) error { return t.dev.MakeMips(to, t.view) })
}

// AddMips adds a pass that does what [Texture.MakeMips] does, in each frame.
func AddMips[D Dimension](g *Graph, name string, of Texture[Float, D]) *Pass {
	p := newPass(g, name, plan.Mips)
	p.inner().To = p.inner().Names(of.binding())
	return p
}

// fillMips makes the view's further levels of the first layer, which has just been written. In 3D, those stand for other slices too.
func (t Texture[K, D]) fillMips(to store.TextureWriter) error {
	v := t.view.Within(to.Texture())
	if v.Mips == 1 || v.Resource.Dimension == dimensionOf[Dim3D]() {
		return nil
	}
	return t.dev.MakeMips(to, v.OfLayer(0))
}

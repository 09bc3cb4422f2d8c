package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// TextureWriter writes to a texture.
type TextureWriter struct{ w *writer }

// WriteTexture calls fill to write a view of a texture. It returns the error that the texture is then marked with.
func (o *Object) WriteTexture(v plan.View, fill func(TextureWriter) error) error {
	return o.changeTexture(v, true, fill)
}

func (o *Object) changeTexture(v plan.View, covers bool, fill func(TextureWriter) error) error {
	if o == nil {
		return ErrUnset
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	err := o.fillTexture(v, fill)
	o.note(part{Range: v.Range, rect: v.Rect}, covers, v.Range == plan.Range{}, err)
	return err
}

// AmendTexture is WriteTexture for a write that is made from the texture's own contents, such as its mip levels.
// It does not clear the error of an earlier write, and does nothing while there is one.
func (o *Object) AmendTexture(v plan.View, fill func(TextureWriter) error) {
	if o.Err() == nil {
		_ = o.changeTexture(v, false, fill)
	}
}

func (o *Object) fillTexture(v plan.View, fill func(TextureWriter) error) error {
	if v.Plane != plan.Current && o.usable() == nil {
		return fmt.Errorf("the samples and the previous frame of %q cannot be written: write the target itself", o.Name)
	}
	w, err := o.startWrite()
	if err != nil {
		return err
	}
	err = fill(TextureWriter{w})
	return cmp.Or(err, w.commit())
}

// Texture describes the texture that is written.
func (t TextureWriter) Texture() driver.Texture { return t.w.memory.Texture }

// TakePicture notes that the texture gets a picture, and returns how it treats a picture's alpha.
func (t TextureWriter) TakePicture() Alpha {
	t.w.object.pictured.Store(true)
	return t.w.object.Alpha
}

// FlipsY reports whether the texture takes pictures upside down.
func (t TextureWriter) FlipsY() bool { return t.w.object.FlipY }

// HasStraightAlpha reports whether a texture holds a picture whose colours are not multiplied by their opacity.
func (o *Object) HasStraightAlpha() bool { return o.Alpha == StraightAlpha && o.pictured.Load() }

// HasStraightAlpha is Object.HasStraightAlpha for the texture that is written.
func (t TextureWriter) HasStraightAlpha() bool { return t.w.object.HasStraightAlpha() }

// claim notes that a part of the texture is written, if it may be.
func (t TextureWriter) claim(r plan.Range) error {
	o := t.w.object
	if o.Owner != nil && !t.w.part.Contains(r) {
		return fmt.Errorf("the write is to a mip level or a layer of %q that was not given to AddUpload", o.Name)
	}
	o.filling.mark(r)
	return nil
}

// Write writes a view's first mip level from tightly packed rows.
func (t TextureWriter) Write(v plan.View, data []byte) error {
	o, m := t.w.object, t.w.memory
	region, err := m.CopyRegion(v, true)
	err = cmp.Or(err, plan.CheckUpload(v.Resource, o.Dev.Info.Quirks))
	if err != nil {
		return err
	}
	row, rows := m.Rows(region)
	if size := row * rows * region.Size[2]; len(data) != size {
		return fmt.Errorf("cannot write %d bytes to %q: %d × %d × %d texels of %s take %d",
			len(data), o.Name, region.Size[0], region.Size[1], region.Size[2], o.Format, size)
	}
	written := v.OfMips(0, 1).Within(m.Texture).Range
	if err := t.claim(written); err != nil {
		return err
	}
	t.w.add(Write{Op: driver.CopyBufferToTexture, Copy: driver.Copy{ToTexture: region, BytesPerRow: row, RowsPerImage: rows}, Data: data, Extent: LayersOf(written)})
	return nil
}

// LayersOf returns the extent of a range of a texture, which has no zero count.
func LayersOf(r plan.Range) Extent { return Extent{r.Layer, r.Layer + r.Layers} }

// Encoding returns the format of a view's texels and how many it has, or why values cannot be turned into them.
func (t TextureWriter) Encoding(v plan.View) (_ desc.Format, texels int, _ error) {
	region, err := t.w.memory.CopyRegion(v, true)
	switch f := v.Format(); {
	case err != nil:
		return "", 0, err
	case format.Of(f).Compressed():
		return "", 0, fmt.Errorf("%q is %s, which is compressed: give its blocks to Write", v.Resource.Name, f)
	case v.Stencil:
		return "stencil8", region.Size[0] * region.Size[1] * region.Size[2], nil
	default:
		return f, region.Size[0] * region.Size[1] * region.Size[2], nil
	}
}

// WriteFloats is Write for a value for each channel of each texel.
func (t TextureWriter) WriteFloats(v plan.View, values []float32) error {
	f, texels, err := t.Encoding(v)
	if err != nil {
		return err
	}
	info := format.Of(f)
	if len(values) != texels*info.Channels {
		return fmt.Errorf("cannot write %d floats to %q: its %d texels of %s take %d each", len(values), v.Resource.Name, texels, f, info.Channels)
	}
	if info.Sample == desc.Float && info.Bytes == 4*info.Channels {
		return t.Write(v, SliceBytes(values))
	}
	data, encode := make([]byte, 0, texels*info.Bytes+4), format.EncoderOf(f)
	for i := range texels {
		var texel [4]float64
		for c := range info.Channels {
			texel[c] = float64(values[i*info.Channels+c])
		}
		data = encode(data, texel)
	}
	return t.Write(v, data)
}

// Draw writes a part of the texture with the render passes that add adds to a list.
func (t TextureWriter) Draw(r plan.Range, add func(*driver.List, *Memory) error) error {
	if err := t.claim(r); err != nil {
		return err
	}
	m := t.w.memory
	t.w.add(Write{Passes: func(list *driver.List) error { return add(list, m) }, Extent: LayersOf(r)})
	return nil
}

// WriteExternal writes a view's first layer from a picture that the platform holds.
func (t TextureWriter) WriteExternal(v plan.View, image driver.ExternalImage) error {
	o, first := t.w.object, FirstImage(v)
	writer, ok := o.Dev.Driver.(driver.ImageWriter)
	if !ok {
		return fmt.Errorf("%q cannot take an external image, as only the browser's driver has those: %w", o.Name, errors.ErrUnsupported)
	}
	region, err := t.w.memory.CopyRegion(first, true)
	switch width, height := image.Size(); {
	case err != nil:
		return err
	case !format.TakesExternalImages(o.Format):
		return fmt.Errorf("%q cannot take an external image, as it is %s: use a unorm or float format, such as rgba8unorm-srgb", o.Name, o.Format)
	case t.Texture().Dimension != desc.D2:
		return fmt.Errorf("%q cannot take an external image, as it is %s: use a 2d texture, or a layer of an array", o.Name, t.Texture().Dimension)
	case t.Texture().Usage&driver.TextureAttachment == 0:
		return fmt.Errorf("%q cannot take an external image, as it lacks the usage RENDER_ATTACHMENT, which WebGPU needs for that", o.Name)
	case width != region.Size[0] || height != region.Size[1]:
		return fmt.Errorf("the image is %d × %d, but %q is %d × %d", width, height, o.Name, region.Size[0], region.Size[1])
	}
	if err := t.claim(first.Range); err != nil {
		return err
	}
	if o.FlipY {
		image = driver.Flipped{ExternalImage: image}
	}
	premultiplied := t.TakePicture() == PremultipliedAlpha
	if !slices.ContainsFunc(o.users, (*user).isOpen) {
		return writer.WriteImage(region, image, premultiplied)
	}
	// A frame cannot hold an image, which may have changed by the time that it is submitted, so it holds a copy.
	described := t.Texture()
	described.Width, described.Height, described.Layers, described.Mips = region.Size[0], region.Size[1], 1, 1
	described.Usage = driver.TextureCopySrc | driver.TextureCopyDst | driver.TextureAttachment
	t.w.temporary, err = o.Dev.NewTextureMemory(described)
	if err != nil {
		return err
	}
	from := t.w.temporary.Region(plan.View{Range: OneImage}, 0)
	t.w.add(Write{Op: driver.CopyTexture, Copy: driver.Copy{FromTexture: from, ToTexture: region}, Extent: LayersOf(first.Range)})
	return writer.WriteImage(from, image, premultiplied)
}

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
type TextureWriter struct {
	w         writer
	rehearsal *Rehearsal // that holds its writes back, or nil
}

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
	r, written := o.sparedBy(), part{Range: v.Range, rect: v.Rect}
	err := o.fillTexture(v, r, fill)
	if r == nil {
		o.note(written, covers, v.Range == plan.Range{}, err)
		return err
	}
	if err != nil {
		r.postpone(o, written, func() error { return err })
	}
	return nil
}

// AmendTexture is WriteTexture for a write that is made from the texture's own contents, such as its mip levels.
// It does not clear the error of an earlier write, and does nothing while there is one.
func (o *Object) AmendTexture(v plan.View, fill func(TextureWriter) error) {
	if o.Err() == nil {
		_ = o.changeTexture(v, false, fill)
	}
}

func (o *Object) fillTexture(v plan.View, r *Rehearsal, fill func(TextureWriter) error) error {
	w, err := o.startWrite()
	if err != nil {
		return err
	}
	defer w.done()
	if v.Plane != plan.Current {
		return fmt.Errorf("the samples and the previous frame of %q cannot be written", o.Name)
	}
	return fill(TextureWriter{w, r})
}

// postpone has the writer's rehearsal make a write later.
func (t TextureWriter) postpone(v plan.View, fill func(TextureWriter) error) {
	o := t.w.object
	t.rehearsal.postpone(o, part{Range: v.Range, rect: v.Rect}, func() error { return o.fillTexture(v, nil, fill) })
}

// Texture describes the texture that is written.
func (t TextureWriter) Texture() driver.Texture { return t.w.memory.Texture }

// TakePicture notes that the texture gets a picture, and returns how it treats a picture's alpha.
func (t TextureWriter) TakePicture() Alpha {
	t.w.object.pictured.Store(true)
	return t.w.object.Alpha
}

// HasStraightAlpha reports whether a texture holds a picture whose colours are not multiplied by their opacity.
func (o *Object) HasStraightAlpha() bool { return o.Alpha == StraightAlpha && o.pictured.Load() }

// HasStraightAlpha is Object.HasStraightAlpha for the texture that is written.
func (t TextureWriter) HasStraightAlpha() bool { return t.w.object.HasStraightAlpha() }

// claim notes that a part of the texture is written, if it may be.
func (t TextureWriter) claim(r plan.Range) error {
	o := t.w.object
	if o.Graph != 0 && !t.w.batch.grant.part.Contains(r) {
		return fmt.Errorf("the write is to a mip level or a layer of %q that was not given to AddUpload", o.Name)
	}
	o.filling.mark(r)
	return nil
}

// Write writes a view's first mip level from tightly packed rows.
func (t TextureWriter) Write(v plan.View, data []byte) error {
	if t.rehearsal != nil {
		held := slices.Clone(data)
		t.postpone(v, func(later TextureWriter) error { return later.Write(v, held) })
		return nil
	}
	o, m := t.w.object, t.w.memory
	region, err := m.CopyRegion(v, true)
	if err = cmp.Or(err, plan.CheckUpload(v.Resource, o.Dev.Info.Quirks)); err != nil {
		return err
	}
	row, rows := m.Rows(region)
	if size := row * rows * region.Size[2]; len(data) != size {
		return fmt.Errorf("cannot write %d bytes to %q: %d × %d × %d texels of %s take %d",
			len(data), o.Name, region.Size[0], region.Size[1], region.Size[2], o.Format, size)
	}
	if err := t.claim(v.OfMips(0, 1).Within(m.Texture).Range); err != nil {
		return err
	}
	return t.w.write(Write{Op: driver.CopyBufferToTexture, Copy: driver.Copy{ToTexture: region, BytesPerRow: row, RowsPerImage: rows}, Data: data})
}

// Encoding returns the format of a view's texels and how many it has, or why values cannot be turned into them.
func (t TextureWriter) Encoding(v plan.View) (_ desc.Format, texels int, _ error) {
	region, err := t.w.memory.CopyRegion(v, true)
	switch f := v.Resource.Format; {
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
	if t.rehearsal != nil {
		t.postpone(plan.View{Range: r}, func(later TextureWriter) error { return later.Draw(r, add) })
		return nil
	}
	if err := t.claim(r); err != nil {
		return err
	}
	return t.w.write(Write{Passes: func(list *driver.List) error { return add(list, t.w.memory) }})
}

// WriteExternal writes a view's first layer from a picture that the platform holds.
func (t TextureWriter) WriteExternal(v plan.View, image driver.ExternalImage) error {
	if t.rehearsal != nil {
		t.postpone(v, func(later TextureWriter) error { return later.WriteExternal(v, image) })
		return nil
	}
	o, first := t.w.object, FirstImage(v)
	writer, ok := o.Dev.Driver.(driver.ImageWriter)
	if !ok {
		return fmt.Errorf("%q cannot take an external image, as only the browser's driver has those: %w", o.Name, errors.ErrUnsupported)
	}
	region, err := t.w.memory.CopyRegion(first, true)
	switch width, height := image.Size(); {
	case err != nil:
		return err
	case t.w.batch != nil:
		return fmt.Errorf("%q cannot take an external image in a frame that has used it: write a texture of the device before Render", o.Name)
	case !format.TakesExternalImages(o.Format) || t.Texture().Dimension != desc.D2 || t.Texture().Usage&driver.TextureAttachment == 0:
		return fmt.Errorf("%q cannot take an external image: that needs a 2d texture of unorm or float colours that can be drawn to", o.Name)
	case width != region.Size[0] || height != region.Size[1]:
		return fmt.Errorf("the image is %d × %d, but %q is %d × %d", width, height, o.Name, region.Size[0], region.Size[1])
	}
	o.filling.mark(first.Range)
	return writer.WriteImage(region, image, t.TakePicture() == PremultipliedAlpha)
}

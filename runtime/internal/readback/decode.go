package readback

import (
	"context"
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// A texture is read back as pixels by drawing it, so the GPU decodes every format.

// Form is what a texture is read back as.
type Form uint8

// The forms. All but the first are of the view's first layer alone.
const (
	AsStored  Form = iota // the texels' own bytes
	AsFloats              // what a shader loads
	AsPicture             // bytes to look at
	AsScreen              // the same of a screen, whose colours in HDR are linear
)

// The formats that textures are drawn in.
const (
	floatFormat, byteFormat desc.Format = "rgba32float", "rgba8unorm"
	uintFormat, sintFormat  desc.Format = "rgba32uint", "rgba32sint"
)

// decoding returns the format that a view is drawn in, and the WGSL that turns its texel into that.
func (form Form) decoding(v plan.View) (desc.Format, string) {
	info := format.Of(v.Resource.Format)
	switch {
	case form == AsFloats && info.Sample == desc.Uint:
		return uintFormat, "texel"
	case form == AsFloats && info.Sample == desc.Sint:
		return sintFormat, "texel"
	case form == AsFloats && info.Sample == desc.Depth: // WebGPU leaves the other channels to the device
		return floatFormat, "texel.r, 0.0, 0.0, 1.0"
	case form == AsFloats:
		return floatFormat, "texel"
	}
	to, scale := byteFormat, ""
	if format.IsSRGB(v.Format()) || form == AsScreen && v.Resource.Format == driver.HDRFormat {
		to = byteFormat + "-srgb"
	}
	if v.Stencil || info.Sample == desc.Uint || info.Sample == desc.Sint {
		scale = " / 255.0"
	}
	switch info.Channels {
	case 1:
		return to, "texel.rrr" + scale + ", 1.0"
	case 4:
		return to, "texel" + scale
	}
	return to, "texel.rgb" + scale + ", 1.0"
}

// decodeSource draws a texture from an origin on. The first vertex is 4 x, and the instance is 65536 y + z.
const decodeSource = `
@group(0) @binding(0) var source: %s<%s>;
alias Texel = vec4<%s>;

struct Corner {
	@builtin(position) position: vec4f,
	@location(0) @interpolate(flat, either) origin: vec3u,
}

@vertex
fn triangle(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
	let origin = vec3u(index >> 2u, instance >> 16u, instance & 0xffffu);
	return Corner(vec4f(f32(index & 2u) * 2.0 - 1.0, f32(index & 1u) * 4.0 - 1.0, 0.0, 1.0), origin);
}

@fragment
fn decode(corner: Corner) -> @location(0) Texel {
	let texel = Texel(textureLoad(source, (corner.origin + vec3u(vec2u(corner.position.xy), 0u)).%s, 0));
	return Texel(%s);
}`

var axes = map[desc.Dimension]string{desc.D1: "x", desc.D2: "xy", desc.D3: "xyz"}

// decoder returns the pipeline that draws a view, and the format that it draws in.
func (r *Reader) decoder(ctx context.Context, t driver.Texture, v plan.View, form Form) (pipeline.Own, desc.Format, error) {
	b := desc.Binding{
		Dimension: t.Dimension, Sample: format.Of(t.Format).Sample, Multisampled: t.Samples > 1,
	}
	if v.Stencil {
		b.Sample = desc.Uint
	} else if b.Sample == desc.Float || b.Sample == desc.Depth {
		b.Sample = desc.UnfilterableFloat
	}
	kind := "texture_" + string(t.Dimension)
	if b.Multisampled {
		kind = "texture_multisampled_2d"
	}
	to, result := form.decoding(v)
	source := fmt.Sprintf(decodeSource, kind, format.ScalarOf(b.Sample), format.ScalarOf(format.Of(to).Sample), axes[t.Dimension], result)
	own, err := r.pipelines.Own(ctx, "decode", source, b, to)
	return own, to, err
}

// Texture starts to read a view's first mip level. The device must be pinned.
func (r *Reader) Texture(ctx context.Context, m *store.Memory, v plan.View, form Form) (*Download, error) {
	if form == AsStored {
		return r.texels(m, v, driver.List{})
	}
	t, v := m.Texture, store.FirstImage(v)
	if f := format.Linear(t.Format); (f == byteFormat || f == "bgra8unorm") && m.Copiable(v, false) {
		return r.texels(m, v, driver.List{})
	}
	if t.Samples > 1 {
		v.Range = store.OneImage
	}
	if err := plan.CheckRange(v, t); err != nil {
		return nil, err
	}
	if t.Usage&driver.TextureSampled == 0 {
		return nil, fmt.Errorf("%q was imported without the usage TEXTURE_BINDING, which reading its pixels takes", v.Resource.Name)
	}
	dl, err := r.decode(ctx, m, v, form)
	if err != nil {
		return nil, fmt.Errorf("reading %q: %w", v.Resource.Name, err)
	}
	return dl, nil
}

// decode draws a view to a new texture, and starts to read that.
func (r *Reader) decode(ctx context.Context, m *store.Memory, v plan.View, form Form) (*Download, error) {
	t := m.Texture
	decoder, f, err := r.decoder(ctx, t, v, form)
	if err != nil {
		return nil, err
	}
	size := v.SizeIn(t)
	decoded, err := r.dev.NewTextureMemory(driver.Texture{
		Label: "readback of " + t.Label, Format: f, Dimension: desc.D2, Width: size.Width, Height: size.Height,
		Layers: 1, Mips: 1, Samples: 1, Usage: driver.TextureAttachment | driver.TextureCopySrc,
	})
	if err != nil {
		return nil, err
	}
	defer decoded.Retire()
	to, toErr := decoded.View(store.OneImage, desc.D2, driver.AllAspects)
	from, fromErr := m.ViewOf(v, t.Dimension, store.AspectOf(v))
	if err := errors.Join(toErr, fromErr); err != nil {
		return nil, err
	}
	group, err := r.dev.Driver.CreateGroup(driver.Group{
		Label: "readback", Layout: decoder.Layout, Entries: []driver.GroupEntry{{Kind: driver.KindView, Handle: from}},
	})
	if err != nil {
		return nil, err
	}
	defer r.dev.Release(driver.KindGroup, group)
	target := driver.ColorAttachment{View: to, Slice: driver.NoSlice, Ops: driver.Ops{Load: driver.LoadClear, Store: true}}
	var list driver.List
	slice := 0
	if t.Dimension == desc.D3 {
		slice = v.Layer
	}
	decoder.Draw(&list, driver.Pass{Label: "readback", Colors: []driver.ColorAttachment{target}}, group, 4*int(v.Rect.X), int(v.Rect.Y)<<16|slice)
	return r.texels(decoded, plan.View{Resource: &plan.Resource{Name: v.Resource.Name, Format: f}}, list)
}

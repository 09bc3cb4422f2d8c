package runtime

import (
	"context"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// A texture is read back as pixels by drawing it, so the GPU decodes every format.

// pixelForm is what a texture is read back as.
type pixelForm uint8

const (
	asFloats  pixelForm = iota // what a shader loads
	asPicture                  // bytes to look at
)

// decoding returns the format that a view is drawn in, and the WGSL that turns its texel into that.
func (form pixelForm) decoding(v plan.View) (desc.Format, string) {
	info := format.Of(v.Resource.Format)
	switch {
	case form == asFloats && info.Sample == desc.Depth: // WebGPU leaves the other channels to the device
		return desc.Format(RGBA32Float), "texel.r, 0.0, 0.0, 1.0"
	case form == asFloats:
		return desc.Format(RGBA32Float), "texel"
	}
	to, scale := desc.Format(RGBA8Unorm), ""
	if format.IsSRGB(v.Resource.Format) {
		to = desc.Format(RGBA8UnormSRGB)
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

// decodeSource draws a texture. The instance picks a 3D texture's slice.
const decodeSource = `
@group(0) @binding(0) var source: %s<%s>;

struct Corner {
	@builtin(position) position: vec4f,
	@location(0) @interpolate(flat) slice: u32,
}

@vertex
fn triangle(@builtin(vertex_index) index: u32, @builtin(instance_index) slice: u32) -> Corner {
	return Corner(vec4f(f32(index >> 1u) * 4.0 - 1.0, f32(index & 1u) * 4.0 - 1.0, 0.0, 1.0), slice);
}

@fragment
fn decode(corner: Corner) -> @location(0) vec4f {
	let texel = vec4f(textureLoad(source, vec3u(vec2u(corner.position.xy), corner.slice).%s, 0));
	return vec4f(%s);
}`

var axes = map[desc.Dimension]string{desc.D1: "x", desc.D2: "xy", desc.D3: "xyz"}

// decoder returns the pipeline that draws a view. The device keeps it.
func (d *Device) decoder(ctx context.Context, t driver.Texture, v plan.View, form pixelForm) (*program, driver.Handle, error) {
	b := desc.Binding{
		Type: desc.SampledTexture, Visibility: desc.Fragment, Dimension: t.Dimension,
		Sample: format.Of(t.Format).Sample, Multisampled: t.Samples > 1,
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
	source := fmt.Sprintf(decodeSource, kind, format.ScalarOf(b.Sample), axes[t.Dimension], result)
	described := plan.Builtin(desc.Pipeline{
		Name: "readback", Vertex: builtinStage("triangle", source), Fragment: builtinStage("decode", source),
		Groups: []*desc.GroupLayout{{Name: "readback", Bindings: []desc.Binding{b}}},
	}, to)
	p, variants, err := d.holdProgram(&described)
	if err == nil {
		err = variants[0].wait(ctx)
	}
	if err != nil {
		return nil, 0, err
	}
	return p, variants[0].handle, nil
}

// startPixels reads a view of one layer: as it is if it has four channels of 8 bits, and else in a form.
func (d *Device) startPixels(ctx context.Context, m *memory, v plan.View, form pixelForm) (*download, error) {
	t := m.texture
	if f := format.Linear(t.Format); (f == "rgba8unorm" || f == "bgra8unorm") && m.copiable(v, false) {
		return d.startTexels(m, v, driver.List{})
	}
	if t.Samples > 1 {
		v.Range = oneImage
	}
	if err := plan.CheckRange(v, t); err != nil {
		return nil, err
	}
	if t.Usage&driver.TextureSampled == 0 {
		return nil, fmt.Errorf("%q was imported without the usage TEXTURE_BINDING, which reading its pixels takes", v.Resource.Name)
	}
	made := temporaries{device: d.driver}
	defer made.release()
	decoded, list, err := d.decode(ctx, m, v, form, &made)
	if err != nil {
		return nil, fmt.Errorf("reading %q: %w", v.Resource.Name, err)
	}
	return d.startTexels(decoded, plan.View{Resource: &plan.Resource{Name: v.Resource.Name, Format: decoded.texture.Format}}, list)
}

var oneImage = plan.Range{Mips: 1, Layers: 1}

// decode returns a new texture, and the commands that draw a view to it.
func (d *Device) decode(ctx context.Context, m *memory, v plan.View, form pixelForm, made *temporaries) (*memory, driver.List, error) {
	t := m.texture
	p, pipeline, err := d.decoder(ctx, t, v, form)
	if err != nil {
		return nil, driver.List{}, err
	}
	size := plan.Size{Width: t.Width, Height: t.Height}.Mip(v.Mip)
	decoded := &memory{texture: driver.Texture{
		Label: "readback of " + t.Label, Format: p.Colors[0], Dimension: desc.D2, Width: size.Width, Height: size.Height,
		Layers: 1, Mips: 1, Samples: 1, Usage: driver.TextureAttachment | driver.TextureCopySrc,
	}}
	decoded.handle = temporary(made, driver.KindTexture, d.driver.CreateTexture, decoded.texture)
	to := temporary(made, driver.KindView, d.driver.CreateView, decoded.describeView(oneImage, desc.D2, driver.AllAspects))
	from := m.handle
	if !m.onlyView {
		from = temporary(made, driver.KindView, d.driver.CreateView, m.describeView(v.Range, t.Dimension, aspectOf(v)))
	}
	group := temporary(made, driver.KindGroup, d.driver.CreateGroup, driver.Group{
		Label: "readback", Layout: p.layouts[0].handle, Entries: []driver.GroupEntry{{Kind: driver.KindView, Handle: from}},
	})
	target := driver.ColorAttachment{View: to, Slice: driver.NoSlice, Ops: driver.Ops{Load: driver.LoadClear, Store: true}}
	return decoded, driver.List{
		Passes: []driver.Pass{{Label: "readback", Colors: []driver.ColorAttachment{target}}},
		Commands: []driver.Command{
			{Op: driver.BeginRenderPass},
			{Op: driver.SetPipeline, Handle: pipeline},
			{Op: driver.SetGroup, Handle: group},
			{Op: driver.Draw, Args: args{3, 1, 0, uint32(v.Layer)}},
			{Op: driver.EndPass},
		},
	}, made.err
}

// temporaries holds the objects that are made for one submit, and the first error in making them.
type temporaries struct {
	device  driver.Device
	kinds   []driver.Kind
	handles []driver.Handle
	err     error
}

// temporary makes an object, unless an earlier one failed.
func temporary[D any](t *temporaries, kind driver.Kind, create func(D) (driver.Handle, error), described D) driver.Handle {
	if t.err != nil {
		return 0
	}
	handle, err := create(described)
	if err != nil {
		t.err = err
		return 0
	}
	t.kinds, t.handles = append(t.kinds, kind), append(t.handles, handle)
	return handle
}

func (t *temporaries) release() {
	for i, handle := range t.handles {
		t.device.Release(t.kinds[i], handle)
	}
}

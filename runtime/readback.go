package runtime

import (
	"context"
	"fmt"
	"strings"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// download is a copy to the CPU that has been submitted. It is started with the
// device pinned and waited for without, so that a slow read holds up no release.
type download struct {
	dev     *Device
	name    string
	staging *memory
	// The wanted bytes are rows of row bytes, pitch apart, after skip.
	skip, row, pitch, rows int

	// Of a texture.
	width, height int
	format        desc.Format // of the bytes
	source        desc.Format
}

// start submits a list that fills the download's staging buffer.
func (dl *download) start(fill func(staging driver.Handle) driver.List) (_ *download, err error) {
	d := dl.dev
	if err := d.takeFailure(); err != nil { // a Set that failed must not pass for one that worked
		return nil, err
	}
	if dl.staging, err = d.newBufferMemory("readback of "+dl.name, dl.skip+dl.pitch*dl.rows, driver.BufferMapRead|driver.BufferCopyDst); err != nil {
		return nil, err
	}
	list := fill(dl.staging.handle)
	if err := d.driver.Submit(&list); err != nil {
		d.driver.Release(driver.KindBuffer, dl.staging.handle)
		return nil, fmt.Errorf("reading %q: %w", dl.name, err)
	}
	return dl, nil
}

// wait returns the bytes, tightly packed and aligned for any element.
func (dl *download) wait(ctx context.Context) ([]byte, error) {
	defer dl.dev.driver.Release(driver.KindBuffer, dl.staging.handle)
	data := sliceBytes(make([]uint64, (dl.staging.capacity+7)/8))[:dl.staging.capacity]
	if err := dl.dev.driver.ReadBuffer(ctx, dl.staging.handle, data); err != nil {
		return nil, fmt.Errorf("reading %q: %w", dl.name, err)
	}
	for i := 0; i < dl.rows && (dl.skip > 0 || dl.pitch > dl.row); i++ {
		copy(data[i*dl.row:][:dl.row], data[dl.skip+i*dl.pitch:])
	}
	return data[:dl.row*dl.rows], nil
}

func (d *Device) startBytes(m *memory, name string, from, to int) (*download, error) {
	dl := &download{dev: d, name: name, skip: from % 4, row: to - from, pitch: to - from, rows: 1}
	return dl.start(func(staging driver.Handle) driver.List {
		return driver.List{
			Commands: []driver.Command{{Op: driver.CopyBuffer}},
			Copies:   []driver.Copy{{From: m.handle, FromOffset: from &^ 3, To: staging, Size: roundUp(to, 4) - from&^3}},
		}
	})
}

// startTexels reads the bytes of a view's first mip level, after the commands of a list.
func (d *Device) startTexels(m *memory, v plan.View, list driver.List) (*download, error) {
	region, err := m.copyRegion(v, false)
	if err != nil {
		return nil, err
	}
	row, rows := m.rows(region)
	dl := &download{
		dev: d, name: v.Resource.Name, row: row, pitch: roundUp(row, rowAlignment), rows: rows * region.Size[2],
		width: region.Size[0], height: region.Size[1], format: m.texture.Format, source: m.texture.Format,
	}
	return dl.start(func(staging driver.Handle) driver.List {
		list.Commands = append(list.Commands, driver.Command{Op: driver.CopyTextureToBuffer})
		list.Copies = []driver.Copy{{FromTexture: region, To: staging, BytesPerRow: dl.pitch, RowsPerImage: rows}}
		return list
	})
}

// firstImage narrows a view to its first layer of its first mip level.
func firstImage(v plan.View) plan.View {
	v.Mips, v.Layers, v.Dimension = 1, 1, desc.D2
	v.Stencil = v.Stencil || v.Resource.Format == "stencil8"
	return v
}

// decodeSource draws a texture as floats. The instance picks a 3D texture's slice.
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
	return vec4f(textureLoad(source, vec3u(vec2u(corner.position.xy), corner.slice).%s, 0));
}`

// decoder returns the pipeline that draws a view as floats. The device keeps it.
func (d *Device) decoder(ctx context.Context, t driver.Texture, v plan.View) (*program, driver.Handle, error) {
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
	source := fmt.Sprintf(decodeSource, kind, format.ScalarOf(b.Sample), "xyz"[:t.Dimension[0]-'0'])
	described := plan.Builtin(desc.Pipeline{
		Name: "readback", Vertex: builtinStage("triangle", source), Fragment: builtinStage("decode", source),
		Groups: []*desc.GroupLayout{{Name: "readback", Bindings: []desc.Binding{b}}},
	}, decodedFormat)
	p, variants, err := d.holdProgram(&described)
	if err == nil {
		err = variants[0].wait(ctx)
	}
	if err != nil {
		return nil, 0, err
	}
	return p, variants[0].handle, nil
}

const decodedFormat = desc.Format(RGBA32Float)

// startPixels reads a view of one layer: as it is if it has four channels of 8 bits, and else as floats.
func (d *Device) startPixels(ctx context.Context, m *memory, v plan.View) (*download, error) {
	if f := strings.TrimSuffix(string(m.texture.Format), "-srgb"); (f == "rgba8unorm" || f == "bgra8unorm") && m.copiable(v, false) {
		return d.startTexels(m, v, driver.List{})
	}
	t := m.texture
	if t.Samples > 1 {
		v.Range = plan.Range{Mips: 1, Layers: 1}
	}
	if err := plan.CheckRange(v, t); err != nil {
		return nil, err
	}
	p, pipeline, err := d.decoder(ctx, t, v)
	if err != nil {
		return nil, err
	}
	// Each object is made only if all before it were, and released on return.
	var made []func()
	defer func() {
		for _, release := range made {
			release()
		}
	}()
	keep := func(kind driver.Kind, create func() (driver.Handle, error)) (handle driver.Handle) {
		if err == nil {
			if handle, err = create(); err == nil {
				made = append(made, func() { d.driver.Release(kind, handle) })
			}
		}
		return handle
	}
	size, whole := plan.Size{Width: t.Width, Height: t.Height}.Mip(v.Mip), plan.Range{Mips: 1, Layers: 1}
	decoded := &memory{texture: driver.Texture{
		Label: "readback of " + t.Label, Format: decodedFormat, Dimension: desc.D2, Width: size.Width, Height: size.Height,
		Layers: 1, Mips: 1, Samples: 1, Usage: driver.TextureAttachment | driver.TextureCopySrc,
	}}
	decoded.handle = keep(driver.KindTexture, func() (driver.Handle, error) { return d.driver.CreateTexture(decoded.texture) })
	to := keep(driver.KindView, func() (driver.Handle, error) {
		return d.driver.CreateView(decoded.describeView(whole, desc.D2, driver.AllAspects))
	})
	from := m.handle
	if !m.onlyView {
		from = keep(driver.KindView, func() (driver.Handle, error) {
			return d.driver.CreateView(m.describeView(v.Range, t.Dimension, aspectOf(v)))
		})
	}
	group := keep(driver.KindGroup, func() (driver.Handle, error) {
		return d.driver.CreateGroup(driver.Group{Label: "readback", Layout: p.layouts[0].handle, Entries: []driver.GroupEntry{{Kind: driver.KindView, Handle: from}}})
	})
	if err != nil {
		return nil, fmt.Errorf("reading %q: %w", v.Resource.Name, err)
	}
	dl, err := d.startTexels(decoded, plan.View{Resource: &plan.Resource{Name: v.Resource.Name, Format: decodedFormat}}, driver.List{
		Passes: []driver.Pass{{Label: "readback", Colors: []driver.ColorAttachment{{View: to, Slice: driver.NoSlice, Ops: driver.Ops{Load: driver.LoadClear, Store: true}}}}},
		Commands: []driver.Command{
			{Op: driver.BeginRenderPass}, {Op: driver.SetPipeline, Handle: pipeline}, {Op: driver.SetGroup, Handle: group},
			{Op: driver.Draw, Args: args{3, 1, 0, uint32(v.Layer)}}, {Op: driver.EndPass},
		},
	})
	if err == nil {
		if dl.source = t.Format; v.Stencil {
			dl.source = desc.Format(R8Uint)
		}
	}
	return dl, err
}

// download starts a read of the texture with the device pinned.
func (t Texture[K, D]) download(start func(*memory) (*download, error)) (*download, error) {
	m, _, err := t.o.pinned()
	if err != nil {
		return nil, err
	}
	defer t.o.dev.unpin()
	if t.view.Plane != plan.Current {
		return nil, fmt.Errorf("the samples and the previous frame of %q can only be read by a pass, or by Frame.Capture", t.o.Name)
	}
	return start(m)
}

// Read waits for the frames so far and returns the texels of the view's first
// mip level, packed as Write takes them. A target needs the option Keep.
func (t Texture[K, D]) Read(ctx context.Context) ([]byte, error) {
	dl, err := t.download(func(m *memory) (*download, error) { return t.o.dev.startTexels(m, t.view, driver.List{}) })
	if err != nil {
		return nil, err
	}
	return dl.wait(ctx)
}

func (t Texture[K, D]) startPixels(ctx context.Context) (*download, error) {
	return t.download(func(m *memory) (*download, error) { return t.o.dev.startPixels(ctx, m, firstImage(t.view)) })
}

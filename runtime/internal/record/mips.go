package record

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// halveSource draws a mip level from the one before. Each texel is the mean of the area that it covers,
// which along an odd side is parts of three texels. An sRGB format loads and stores linear light by itself.
const halveSource = `
@group(0) @binding(0) var source: texture_%s<f32>;
const by_alpha = %t;

struct Corner {
	@builtin(position) position: vec4f,
	@location(0) @interpolate(flat, either) slice: u32,
}

@vertex
fn triangle(@builtin(vertex_index) index: u32, @builtin(instance_index) slice: u32) -> Corner {
	return Corner(vec4f(f32(index >> 1u) * 4.0 - 1.0, f32(index & 1u) * 4.0 - 1.0, 0.0, 1.0), slice);
}

@fragment
fn halve(corner: Corner) -> @location(0) vec4f {
	let size = vec3i(%s);
	let halved = max(size / 2, vec3i(1));
	let here = vec3i(vec2i(corner.position.xy), i32(corner.slice));
	let taps = min(size, 2 + (size & vec3i(1)));
	var mean = vec4f();
	var opaque = vec3f();
	for (var z = 0; z < taps.z; z++) {
		for (var y = 0; y < taps.y; y++) {
			for (var x = 0; x < taps.x; x++) {
				let at = 2 * here + vec3i(x, y, z);
				let share = vec3f(min((here + 1) * size, (at + 1) * halved) - max(here * size, at * halved)) / vec3f(size);
				let texel = textureLoad(source, at.%s, 0);
				let part = share.x * share.y * share.z * texel;
				mean += part;
				opaque += part.a * texel.rgb;
			}
		}
	}
	if by_alpha && mean.a > 0.0 {
		return vec4f(opaque / mean.a, mean.a);
	}
	return mean;
}`

// halving is what tells the pipelines that make mip levels apart.
type halving struct {
	format    desc.Format
	dimension desc.Dimension
	byAlpha   bool // each colour counts as far as it is opaque
}

// halver returns the pipeline for a halving. The device keeps it.
func (d *Device) halver(h halving) (pipeline.Own, error) {
	return d.halvers.get(h, func() (pipeline.Own, error) {
		size, axes := "vec2i(textureDimensions(source)), 1", "xy"
		if h.dimension == desc.D3 {
			size, axes = "textureDimensions(source)", "xyz"
		}
		source := fmt.Sprintf(halveSource, h.dimension, h.byAlpha, size, axes)
		return d.Pipelines.Own(d.Alive, "halve", source, desc.Binding{Dimension: h.dimension, Sample: desc.UnfilterableFloat}, h.format)
	})
}

// mipMaker draws the mip levels of a texture. It appends to its caller's slices, so that a steady frame allocates nothing.
type mipMaker struct {
	dev     *Device
	colors  *[]driver.ColorAttachment
	entries *[]driver.GroupEntry
}

// draw adds a render pass for each layer of each level of a range but the first.
func (k mipMaker) draw(list *driver.List, label string, with pipeline.Own, m *store.Memory, levels plan.Range) error {
	for mip := levels.Mip + 1; mip < levels.Mip+levels.Mips; mip++ {
		for layer := levels.Layer; layer < min(levels.Layer+levels.Layers, plan.LayersAt(m.Texture, mip)); layer++ {
			if err := k.drawLayer(list, label, with, m, mip, layer); err != nil {
				return err
			}
		}
	}
	return nil
}

func (k mipMaker) drawLayer(list *driver.List, label string, with pipeline.Own, m *store.Memory, mip, layer int) error {
	target := driver.ColorAttachment{Slice: driver.NoSlice, Ops: driver.Ops{Load: driver.LoadClear, Store: true}}
	if m.Texture.Dimension == desc.D3 {
		target.Slice, layer = layer, 0
	}
	from, err := m.View(plan.Range{Mip: mip - 1, Mips: 1, Layer: layer, Layers: 1}, desc.D2, driver.AllAspects)
	if err != nil {
		return err
	}
	target.View, err = m.View(plan.Range{Mip: mip, Mips: 1, Layer: layer, Layers: 1}, desc.D2, driver.AllAspects)
	if err != nil {
		return err
	}
	*k.entries = append((*k.entries)[:0], driver.GroupEntry{Kind: driver.KindView, Handle: from})
	group, err := k.dev.groups.Group(driver.Group{Label: label, Layout: with.Layout, Entries: *k.entries})
	if err != nil {
		return err
	}
	*k.colors = append(*k.colors, target)
	with.Draw(list, driver.Pass{Label: label, Colors: (*k.colors)[len(*k.colors)-1:]}, group, 0, max(target.Slice, 0))
	return nil
}

// MakeMips fills each mip level of a view from the one before, in order with the texture's other writes.
func (d *Device) MakeMips(to store.TextureWriter, v plan.View) error {
	t := to.Texture()
	if err := plan.CheckMips(v, t, &d.Info.Capabilities); err != nil {
		return err
	}
	with, err := d.halver(halving{t.Format, t.Dimension, to.HasStraightAlpha()})
	if err != nil {
		return fmt.Errorf("making the mip levels of %q: %w", v.Resource.Name, err)
	}
	levels := v.Within(t).Range
	return to.Draw(levels, func(list *driver.List, m *store.Memory) error {
		return mipMaker{d, new([]driver.ColorAttachment), new([]driver.GroupEntry)}.draw(list, "mips of "+t.Label, with, m, levels)
	})
}

// mips records a step that reads a level, and writes each that follows.
func (c copier) mips() error {
	first := &c.step.Uses[0]
	m, levels, list := c.Stores[first.Store], first.Range, &c.list
	levels.Mips = len(c.step.Uses)
	with, err := c.dev.halver(halving{m.Texture.Format, m.Texture.Dimension, c.Objects[first.Resource].HasStraightAlpha()})
	if err != nil {
		return err
	}
	before := len(list.Passes)
	err = mipMaker{c.dev, &c.colors, &c.entries}.draw(list, c.step.Name, with, m, levels)
	for i := before; i < len(list.Passes); i++ {
		c.Timer.attach(&list.Passes[i], TimedPart{Step: c.step})
	}
	return err
}

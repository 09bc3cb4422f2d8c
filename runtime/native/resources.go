//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"cmp"
	"math"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// CreateBuffer makes a buffer of zeros.
func (d *Device) CreateBuffer(b driver.Buffer) (driver.Handle, error) {
	return d.createMapped(driver.KindBuffer, b.Label, mappingsOf(b), func(c *checker) (driver.Handle, error) { return c.buffer(b) })
}

func (c *checker) buffer(b driver.Buffer) (driver.Handle, error) {
	return build(c, driver.KindBuffer, wgpu.C.DeviceCreateBuffer, c.device.device, &wgpu.BufferDescriptor{
		Label: wgpu.View(b.Label),
		Usage: c.flags("the usage", uint32(b.Usage), uint32(2*driver.BufferQueryResolve-1)),
		Size:  c.bytes("the size", b.Size),
	})
}

// CreateTexture makes a texture of zeros.
func (d *Device) CreateTexture(t driver.Texture) (driver.Handle, error) {
	return d.create(driver.KindTexture, t.Label, func(c *checker) (driver.Handle, error) { return c.zeroedTexture(t) })
}

func (c *checker) texture(t driver.Texture) (driver.Handle, error) {
	if c.device.info.Backend == "d3d12" && (hasDepth(t.Format) || hasStencil(t.Format)) {
		t.Usage |= driver.TextureSampled // without it, a read-only attachment crashes: gfx-rs/wgpu#9343
	}
	descriptor := &wgpu.TextureDescriptor{
		Label:         wgpu.View(t.Label),
		Usage:         c.flags("the usage", uint32(t.Usage), uint32(2*driver.TextureAttachment-1)),
		Dimension:     enum(c, wgpu.TextureDimension, t.Dimension),
		Size:          c.extent([3]int{t.Width, t.Height, t.Layers}),
		Format:        enum(c, wgpu.TextureFormat, t.Format),
		MipLevelCount: c.count("the mip count", t.Mips),
		SampleCount:   c.count("the sample count", t.Samples),
	}
	if t.Twin {
		descriptor.ViewFormatCount, descriptor.ViewFormats = 1, new(enum(c, wgpu.TextureFormat, driver.Twin(t.Format)))
	}
	return build(c, driver.KindTexture, wgpu.C.DeviceCreateTexture, c.device.device, descriptor)
}

func (c *checker) extent(size [3]int) wgpu.Extent3D {
	return wgpu.Extent3D{
		Width:              c.index("the width", size[0]),
		Height:             c.index("the height", size[1]),
		DepthOrArrayLayers: c.index("the layer count", size[2]),
	}
}

// CreateView makes a view of a texture.
func (d *Device) CreateView(v driver.View) (driver.Handle, error) {
	return d.create(driver.KindView, v.Label, func(c *checker) (driver.Handle, error) { return c.view(v) })
}

func (c *checker) view(v driver.View) (driver.Handle, error) {
	return build(c, driver.KindView, wgpu.C.TextureCreateView, c.object(driver.KindTexture, v.Texture), &wgpu.TextureViewDescriptor{
		Label:           wgpu.View(v.Label),
		Format:          optional(c, wgpu.TextureFormat, v.Format),
		Dimension:       enum(c, wgpu.TextureViewDimension, v.Dimension),
		BaseMipLevel:    c.index("the first mip", v.Mip),
		MipLevelCount:   c.count("the mip count", v.Mips),
		BaseArrayLayer:  c.index("the first layer", v.Layer),
		ArrayLayerCount: c.count("the layer count", v.Layers),
		Aspect:          c.aspect(v.Aspect),
	})
}

func (c *checker) aspect(a driver.Aspect) uint32 {
	return enum(c, wgpu.TextureAspect, cmp.Or(a, driver.AllAspects))
}

// CreateSampler makes a sampler.
func (d *Device) CreateSampler(s driver.Sampler) (driver.Handle, error) {
	return d.create(driver.KindSampler, s.Label, func(c *checker) (driver.Handle, error) {
		return build(c, driver.KindSampler, wgpu.C.DeviceCreateSampler, d.device, &wgpu.SamplerDescriptor{
			Label:         wgpu.View(s.Label),
			AddressModeU:  optional(c, wgpu.AddressMode, s.WrapU),
			AddressModeV:  optional(c, wgpu.AddressMode, s.WrapV),
			AddressModeW:  optional(c, wgpu.AddressMode, s.WrapW),
			MagFilter:     optional(c, wgpu.FilterMode, s.Mag),
			MinFilter:     optional(c, wgpu.FilterMode, s.Min),
			MipmapFilter:  optional(c, wgpu.MipmapFilterMode, s.Mip),
			LodMinClamp:   s.MinLOD,
			LodMaxClamp:   s.MaxLOD,
			Compare:       optional(c, wgpu.CompareFunction, s.Compare),
			MaxAnisotropy: uint16(c.within("the anisotropy", cmp.Or(s.Anisotropy, 1), 1, math.MaxUint16)),
		})
	})
}

// CreateTimestamps makes a set of timestamp queries.
func (d *Device) CreateTimestamps(label string, count int) (driver.Handle, error) {
	return d.create(driver.KindQuerySet, label, func(c *checker) (driver.Handle, error) {
		return c.querySet(label, wgpu.QueryTypeTimestamp, count)
	})
}

// CreateOcclusionQueries implements [driver.OcclusionQuerier].
func (d *Device) CreateOcclusionQueries(label string, count int) (driver.Handle, error) {
	return d.create(driver.KindQuerySet, label, func(c *checker) (driver.Handle, error) {
		set, err := c.querySet(label, wgpu.QueryTypeOcclusion, count)
		if err != nil {
			return 0, err
		}
		return c.prepare(set, func(s *scratch) { s.runEachQuery(set, count) })
	})
}

func (c *checker) querySet(label string, kind uint32, count int) (driver.Handle, error) {
	return build(c, driver.KindQuerySet, wgpu.C.DeviceCreateQuerySet, c.device.device, &wgpu.QuerySetDescriptor{
		Label: wgpu.View(label), Type: kind, Count: uint32(c.within("the count", count, 1, driver.MaxQueries)),
	})
}

// CreateGroupLayout makes a bind group layout. That of nil is empty.
func (d *Device) CreateGroupLayout(layout *desc.GroupLayout) (driver.Handle, error) {
	layout = cmp.Or(layout, &desc.GroupLayout{})
	return d.create(driver.KindGroupLayout, layout.Name, func(c *checker) (driver.Handle, error) {
		descriptor := wgpu.BindGroupLayoutDescriptor{Label: wgpu.View(layout.Name)}
		descriptor.EntryCount, descriptor.Entries = array(layout.Bindings, c.layoutEntry)
		return build(c, driver.KindGroupLayout, wgpu.C.DeviceCreateBindGroupLayout, d.device, &descriptor)
	})
}

func (c *checker) layoutEntry(b desc.Binding) wgpu.BindGroupLayoutEntry {
	entry := wgpu.BindGroupLayoutEntry{
		Binding:    c.index("the binding number", b.Number),
		Visibility: c.flags("the visibility", uint32(b.Visibility), uint32(desc.Vertex|desc.Fragment|desc.Compute)),
	}
	switch {
	case b.Type.IsBuffer():
		entry.Buffer.Type = enum(c, wgpu.BufferBindingType, b.Type)
		entry.Buffer.HasDynamicOffset = wgpu.BoolOf(b.Dynamic)
		entry.Buffer.MinBindingSize = c.bytes("the minimum size", b.MinSize)
	case b.Type.IsSampler():
		entry.Sampler.Type = enum(c, wgpu.SamplerBindingType, b.Type)
	case b.Type == desc.SampledTexture:
		entry.Texture.SampleType = enum(c, wgpu.TextureSampleType, b.Sample)
		entry.Texture.ViewDimension = enum(c, wgpu.TextureViewDimension, b.Dimension)
		entry.Texture.Multisampled = wgpu.BoolOf(b.Multisampled)
	case b.Type == desc.StorageTexture:
		entry.StorageTexture.Access = enum(c, wgpu.StorageTextureAccess, b.Access)
		entry.StorageTexture.Format = enum(c, wgpu.TextureFormat, b.Format)
		entry.StorageTexture.ViewDimension = enum(c, wgpu.TextureViewDimension, b.Dimension)
	default:
		c.failf("binding %d has the type %q, which wgpu-native lacks", b.Number, b.Type)
	}
	return entry
}

// CreatePipelineLayout makes a pipeline layout.
func (d *Device) CreatePipelineLayout(label string, groups []driver.Handle) (driver.Handle, error) {
	return d.create(driver.KindPipelineLayout, label, func(c *checker) (driver.Handle, error) {
		descriptor := wgpu.PipelineLayoutDescriptor{Label: wgpu.View(label)}
		descriptor.BindGroupLayoutCount, descriptor.BindGroupLayouts = array(groups, func(h driver.Handle) wgpu.Object {
			return c.object(driver.KindGroupLayout, h)
		})
		return build(c, driver.KindPipelineLayout, wgpu.C.DeviceCreatePipelineLayout, d.device, &descriptor)
	})
}

// CreateGroup makes a bind group.
func (d *Device) CreateGroup(g driver.Group) (driver.Handle, error) {
	return d.createMapped(driver.KindGroup, g.Label, 1, func(c *checker) (driver.Handle, error) {
		descriptor := wgpu.BindGroupDescriptor{Label: wgpu.View(g.Label), Layout: c.object(driver.KindGroupLayout, g.Layout)}
		descriptor.EntryCount, descriptor.Entries = array(g.Entries, c.groupEntry)
		return build(c, driver.KindGroup, wgpu.C.DeviceCreateBindGroup, d.device, &descriptor)
	})
}

func (c *checker) groupEntry(e driver.GroupEntry) wgpu.BindGroupEntry {
	entry := wgpu.BindGroupEntry{Binding: c.index("the binding number", e.Binding)}
	switch e.Kind {
	case driver.KindBuffer:
		entry.Buffer = c.object(e.Kind, e.Handle)
		entry.Offset, entry.Size = c.bytes("the offset", e.Offset), c.bytes("the size", e.Size)
		if e.Size == 0 {
			c.failf("binding %d has a size of 0", e.Binding)
		}
	case driver.KindView:
		entry.TextureView = c.object(e.Kind, e.Handle)
	case driver.KindSampler:
		entry.Sampler = c.object(e.Kind, e.Handle)
	default:
		c.failf("binding %d is not a buffer, a view or a sampler", e.Binding)
	}
	return entry
}

// array converts a slice to the count and the pointer of a C array.
func array[From, To any](from []From, convert func(From) To) (int, *To) {
	to := make([]To, len(from))
	for i, element := range from {
		to[i] = convert(element)
	}
	return wgpu.Array(to)
}

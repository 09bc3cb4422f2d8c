package cogent

import (
	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// CreateBuffer implements driver.Device.
func (d *Device) CreateBuffer(b driver.Buffer) (driver.Handle, error) {
	return d.create(driver.KindBuffer, func() (object, error) {
		return d.raw.CreateBuffer(&wgpu.BufferDescriptor{Label: b.Label, Size: uint64(b.Size), Usage: wgpu.BufferUsage(b.Usage)})
	})
}

// CreateTexture implements driver.Device.
func (d *Device) CreateTexture(t driver.Texture) (driver.Handle, error) {
	return d.create(driver.KindTexture, func() (object, error) {
		return d.raw.CreateTexture(&wgpu.TextureDescriptor{
			Label: t.Label, Format: enum[wgpu.TextureFormat](t.Format), Dimension: enum[wgpu.TextureDimension](t.Dimension),
			Size:          *extent([3]int{t.Width, t.Height, t.Layers}),
			MipLevelCount: uint32(t.Mips), SampleCount: uint32(t.Samples), Usage: wgpu.TextureUsage(t.Usage),
		})
	})
}

// CreateView implements driver.Device.
func (d *Device) CreateView(v driver.View) (driver.Handle, error) {
	return d.create(driver.KindView, func() (object, error) {
		return get[*wgpu.Texture](d, v.Texture).CreateView(&wgpu.TextureViewDescriptor{
			Label: v.Label, Dimension: enum[wgpu.TextureViewDimension](v.Dimension), Aspect: aspects[v.Aspect],
			BaseMipLevel: uint32(v.Mip), MipLevelCount: uint32(v.Mips), BaseArrayLayer: uint32(v.Layer), ArrayLayerCount: uint32(v.Layers),
		})
	})
}

// CreateSampler implements driver.Device.
func (d *Device) CreateSampler(s driver.Sampler) (driver.Handle, error) {
	wrap, filter := enum[wgpu.AddressMode, string], enum[wgpu.FilterMode, string]
	return d.create(driver.KindSampler, func() (object, error) {
		return d.raw.CreateSampler(&wgpu.SamplerDescriptor{
			Label: s.Label, AddressModeU: wrap(s.WrapU), AddressModeV: wrap(s.WrapV), AddressModeW: wrap(s.WrapW),
			MagFilter: filter(s.Mag), MinFilter: filter(s.Min), MipmapFilter: enum[wgpu.MipmapFilterMode](s.Mip),
			LodMinClamp: s.MinLOD, LodMaxClamp: s.MaxLOD, MaxAnisotropy: uint16(max(s.Anisotropy, 1)),
			Compare: enum[wgpu.CompareFunction](s.Compare),
		})
	})
}

// CreateGroupLayout implements driver.Device.
func (d *Device) CreateGroupLayout(l *desc.GroupLayout) (driver.Handle, error) {
	return d.create(driver.KindGroupLayout, func() (object, error) { return createGroupLayout(d.raw, l) })
}

// CreatePipelineLayout implements driver.Device.
func (d *Device) CreatePipelineLayout(label string, groups []driver.Handle) (driver.Handle, error) {
	return d.create(driver.KindPipelineLayout, func() (object, error) {
		layouts := each(groups, func(h driver.Handle) *wgpu.BindGroupLayout { return get[*wgpu.BindGroupLayout](d, h) })
		return d.raw.CreatePipelineLayout(&wgpu.PipelineLayoutDescriptor{Label: label, BindGroupLayouts: layouts})
	})
}

// CreateGroup implements driver.Device.
func (d *Device) CreateGroup(g driver.Group) (driver.Handle, error) {
	return d.create(driver.KindGroup, func() (object, error) {
		return d.raw.CreateBindGroup(&wgpu.BindGroupDescriptor{
			Label: g.Label, Layout: get[*wgpu.BindGroupLayout](d, g.Layout), Entries: each(g.Entries, d.groupEntry),
		})
	})
}

func (d *Device) groupEntry(e driver.GroupEntry) wgpu.BindGroupEntry {
	entry := wgpu.BindGroupEntry{Binding: uint32(e.Binding)}
	switch e.Kind {
	case driver.KindSampler:
		entry.Sampler = get[*wgpu.Sampler](d, e.Handle)
	case driver.KindView:
		entry.TextureView = get[*wgpu.TextureView](d, e.Handle)
	default:
		entry.Buffer, entry.Offset, entry.Size = get[*wgpu.Buffer](d, e.Handle), uint64(e.Offset), uint64(e.Size)
	}
	return entry
}

// CreateBundle implements driver.Device.
func (d *Device) CreateBundle(b driver.Bundle) (driver.Handle, error) {
	return d.create(driver.KindBundle, func() (object, error) { return d.bundle(&b) })
}

// CreateTimestamps implements driver.Device. It always fails.
func (d *Device) CreateTimestamps(string, int) (driver.Handle, error) {
	return 0, lacks(passTimestamps)
}

const passTimestamps = "timestamps on passes"

package browser

import (
	"errors"
	"syscall/js"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/handles"
)

// create returns a handle for the object that build makes within call.
func (d *Device) create(kind driver.Kind, build func() js.Value) (h driver.Handle, err error) {
	err = d.call(func() { h = d.add(handles.Entry[js.Value]{Kind: kind, Object: build()}) })
	return h, err
}

// CreateBuffer implements driver.Device.
func (d *Device) CreateBuffer(b driver.Buffer) (driver.Handle, error) {
	return d.create(driver.KindBuffer, func() js.Value {
		return d.raw.Call("createBuffer", dict{"label": b.Label, "size": b.Size, "usage": int(b.Usage)})
	})
}

// CreateTexture implements driver.Device.
func (d *Device) CreateTexture(t driver.Texture) (driver.Handle, error) {
	return d.create(driver.KindTexture, func() js.Value {
		viewFormats := []any{}
		if t.Twin {
			viewFormats = []any{enum(driver.Twin(t.Format))}
		}
		return d.raw.Call("createTexture", dict{
			"label": t.Label, "format": enum(t.Format), "dimension": enum(t.Dimension), "size": []any{t.Width, t.Height, t.Layers},
			"mipLevelCount": t.Mips, "sampleCount": t.Samples, "usage": int(t.Usage), "viewFormats": viewFormats,
		})
	})
}

// CreateView implements driver.Device.
func (d *Device) CreateView(v driver.View) (driver.Handle, error) {
	return d.create(driver.KindView, func() js.Value {
		return d.object(driver.KindTexture, v.Texture).Call("createView", dict{
			"label": v.Label, "dimension": enum(v.Dimension), "aspect": enum(v.Aspect), "format": enum(v.Format),
			"baseMipLevel": v.Mip, "mipLevelCount": v.Mips, "baseArrayLayer": v.Layer, "arrayLayerCount": v.Layers,
		})
	})
}

// CreateSampler implements driver.Device.
func (d *Device) CreateSampler(s driver.Sampler) (driver.Handle, error) {
	return d.create(driver.KindSampler, func() js.Value {
		return d.raw.Call("createSampler", dict{
			"label": s.Label, "addressModeU": enum(s.WrapU), "addressModeV": enum(s.WrapV), "addressModeW": enum(s.WrapW),
			"magFilter": enum(s.Mag), "minFilter": enum(s.Min), "mipmapFilter": enum(s.Mip),
			"lodMinClamp": s.MinLOD, "lodMaxClamp": s.MaxLOD, "maxAnisotropy": max(s.Anisotropy, 1), "compare": enum(s.Compare),
		})
	})
}

// CreateGroupLayout implements driver.Device.
func (d *Device) CreateGroupLayout(l *desc.GroupLayout) (driver.Handle, error) {
	return d.create(driver.KindGroupLayout, func() js.Value {
		return d.raw.Call("createBindGroupLayout", dict{"label": l.Name, "entries": array(l.Bindings, layoutEntry)})
	})
}

func layoutEntry(b desc.Binding) any {
	entry := dict{"binding": b.Number, "visibility": int(b.Visibility)}
	switch {
	case b.Type.IsBuffer():
		entry["buffer"] = dict{"type": enum(b.Type), "hasDynamicOffset": b.Dynamic, "minBindingSize": b.MinSize}
	case b.Type.IsSampler():
		entry["sampler"] = dict{"type": enum(b.Type)}
	case b.Type == desc.SampledTexture:
		entry["texture"] = dict{"sampleType": enum(b.Sample), "viewDimension": enum(b.Dimension), "multisampled": b.Multisampled}
	case b.Type == desc.StorageTexture:
		entry["storageTexture"] = dict{"access": enum(b.Access), "format": enum(b.Format), "viewDimension": enum(b.Dimension)}
	}
	return entry
}

// CreatePipelineLayout implements driver.Device.
func (d *Device) CreatePipelineLayout(label string, groups []driver.Handle) (driver.Handle, error) {
	return d.create(driver.KindPipelineLayout, func() js.Value {
		layouts := array(groups, func(h driver.Handle) any { return d.object(driver.KindGroupLayout, h) })
		return d.raw.Call("createPipelineLayout", dict{"label": label, "bindGroupLayouts": layouts})
	})
}

// CreateGroup implements driver.Device.
func (d *Device) CreateGroup(g driver.Group) (driver.Handle, error) {
	return d.create(driver.KindGroup, func() js.Value {
		return d.raw.Call("createBindGroup", dict{
			"label": g.Label, "layout": d.object(driver.KindGroupLayout, g.Layout), "entries": array(g.Entries, d.groupEntry),
		})
	})
}

func (d *Device) groupEntry(e driver.GroupEntry) any {
	object := d.object(e.Kind, e.Handle)
	if e.Kind == driver.KindBuffer {
		return dict{"binding": e.Binding, "resource": dict{"buffer": object, "offset": e.Offset, "size": e.Size}}
	}
	return dict{"binding": e.Binding, "resource": object}
}

// errReadOnlyBundle is no errors.ErrUnsupported, after which the runtime would make no bundle of any kind.
var errReadOnlyBundle = errors.New("this browser cannot run a bundle in a pass whose depth or stencil is read-only")

// CreateBundle implements driver.Device.
func (d *Device) CreateBundle(b driver.Bundle) (driver.Handle, error) {
	if (b.DepthReadOnly || b.StencilReadOnly) && !d.readOnlyBundles {
		return 0, errReadOnlyBundle
	}
	return d.create(driver.KindBundle, func() js.Value {
		return d.glue.Call("bundle", dict{
			"label": b.Label, "colorFormats": array(b.Colors, enum), "depthStencilFormat": enum(b.Depth), "sampleCount": b.Samples,
			"depthReadOnly": b.DepthReadOnly, "stencilReadOnly": b.StencilReadOnly,
		}, d.stagedCommands.fill(bytesOf(b.Commands)), len(b.Commands))
	})
}

// CreateTimestamps implements driver.Device.
func (d *Device) CreateTimestamps(label string, count int) (driver.Handle, error) {
	return d.querySet(label, "timestamp", count)
}

// CreateOcclusionQueries implements driver.OcclusionQuerier.
func (d *Device) CreateOcclusionQueries(label string, count int) (driver.Handle, error) {
	return d.querySet(label, "occlusion", count)
}

func (d *Device) querySet(label, kind string, count int) (driver.Handle, error) {
	return d.create(driver.KindQuerySet, func() js.Value {
		return d.raw.Call("createQuerySet", dict{"label": label, "type": kind, "count": count})
	})
}

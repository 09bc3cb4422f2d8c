//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"context"
	"maps"
	"strings"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// languageFeatures is what this version's WGSL has. The library cannot be
// asked, so a test tries each feature of the specification.
var languageFeatures = []desc.Feature{
	"packed_4x8_integer_dot_product",
	"pointer_composite_access",
	"readonly_and_readwrite_storage_textures",
	"texture_formats_tier1",
}

// nativeFeatures are the library's own features that the driver asks for, with
// what each is in WebGPU. Its WGSL takes no directive for them, and lacks
// subgroupElect: a lowered shader has edits for that.
var nativeFeatures = map[uint32][]desc.Feature{
	wgpu.NativeFeatureSubgroup:             {"subgroups", "subgroup_id", "subgroup_uniformity"},
	wgpu.NativeFeatureShaderPrimitiveIndex: {"primitive-index"},
	// What these two amount to differs by GPU, and findFormatFeatures finds out.
	wgpu.NativeFeatureTextureFormat16bitNorm:               nil,
	wgpu.NativeFeatureTextureAdapterSpecificFormatFeatures: nil,
}

// offeredFeatures returns the features to ask an adapter for, and their names in WebGPU.
func offeredFeatures(adapter wgpu.Object) (values []uint32, names []desc.Feature) {
	all := maps.Clone(nativeFeatures)
	for name, value := range wgpu.FeatureName.Values {
		all[value] = []desc.Feature{desc.Feature(name)}
	}
	for value, meaning := range all {
		if uint32(wgpu.C.AdapterHasFeature.Call(adapter, uintptr(value))) != 0 {
			values, names = append(values, value), append(names, meaning...)
		}
	}
	return values, names
}

// subgroupSizes returns bounds on the size of a subgroup. The library cannot be
// asked, so they are those of all the vendor's GPUs, or else those of WGSL.
func (g GPU) subgroupSizes() (least, most int) {
	const amd, intel = 0x1002, 0x8086
	switch major, _ := g.lavapipeRelease(); {
	case major != 0: // a vector of the CPU, of 128 to 512 bits
		return 4, 16
	case g.Vendor == nvidia:
		return 32, 32
	case g.Vendor == amd:
		return 32, 64
	case g.Vendor == intel:
		return 8, 32
	}
	return 4, 128
}

// findFormatFeatures adds the features that are sets of capabilities of formats.
// The library cannot be asked what a format can do, so each capability is tried.
func (d *Device) findFormatFeatures() {
	if usable, unblendable := d.try("float32-blendable"); usable && unblendable == nil && !d.info.Has("float32-blendable") {
		d.info.Features = append(d.info.Features, "float32-blendable")
	}
	if !d.info.Has("rg11b10ufloat-renderable") {
		return
	}
	for _, tier := range []desc.Feature{"texture-formats-tier1", "texture-formats-tier2"} { // each includes what comes before it
		usable, unblendable := d.try(tier)
		if !usable {
			return
		}
		d.info.Unblendable = append(d.info.Unblendable, unblendable...)
		if d.info.Unblendable == nil {
			d.info.Features = append(d.info.Features, tier)
		} else {
			d.info.Partial = append(d.info.Partial, tier)
		}
	}
}

// try reports whether formats have all that a feature gives them, leaving blending aside.
func (d *Device) try(feature desc.Feature) (usable bool, unblendable []desc.Format) {
	t := &trial{Device: d}
	defer t.release()
	for _, t.format = range format.Names() {
		info := format.Of(t.format)
		gives := func(capability desc.Feature) bool {
			return capability == feature || capability == "" && info.Exists == feature
		}
		if gives(info.Multisample) && !t.multisamples(gives(info.Resolve)) ||
			gives(info.Storage) && (!t.stores(desc.ReadOnly) || !t.stores(desc.WriteOnly)) ||
			gives(info.ReadWrite) && !t.stores(desc.ReadWrite) {
			return false, nil
		}
		if gives(info.Blend) && !t.blends() {
			unblendable = append(unblendable, t.format)
		}
	}
	return true, unblendable
}

// trial tries what a device can do with a format. Once an object is refused, so is all that uses it.
type trial struct {
	*Device
	format desc.Format
	made   []use
}

func (t *trial) keep(kind driver.Kind) func(driver.Handle, error) driver.Handle {
	return func(h driver.Handle, _ error) driver.Handle {
		t.made = append(t.made, use{kind, h})
		return h
	}
}

func (t *trial) release() {
	for _, made := range t.made {
		t.Release(made.kind, made.handle)
	}
}

func (t *trial) view(usage driver.TextureUsage, samples int) driver.Handle {
	texture := t.keep(driver.KindTexture)(t.CreateTexture(texel(t.format, usage, samples)))
	return t.keep(driver.KindView)(t.CreateView(driver.View{Texture: texture, Dimension: desc.D2, Mips: 1, Layers: 1}))
}

func (t *trial) stores(access desc.Access) bool {
	layout := t.keep(driver.KindGroupLayout)(t.CreateGroupLayout(&desc.GroupLayout{Bindings: []desc.Binding{
		{Type: desc.StorageTexture, Visibility: desc.Compute, Format: t.format, Access: access, Dimension: desc.D2},
	}}))
	entries := []driver.GroupEntry{{Kind: driver.KindView, Handle: t.view(driver.TextureStorage, 1)}}
	return t.keep(driver.KindGroup)(t.CreateGroup(driver.Group{Layout: layout, Entries: entries})) != 0
}

// multisamples tries a multisampled attachment, and perhaps resolving it.
func (t *trial) multisamples(resolve bool) bool {
	target := driver.ColorAttachment{View: t.view(driver.TextureAttachment, 4), Slice: driver.NoSlice, Ops: driver.Ops{Load: driver.LoadClear}}
	if target.View == 0 || !resolve {
		return target.View != 0
	}
	target.Resolve = t.view(driver.TextureAttachment, 1)
	return t.Submit(&driver.List{
		Passes:   []driver.Pass{{Colors: []driver.ColorAttachment{target}}},
		Commands: []driver.Command{{Op: driver.BeginRenderPass}, {Op: driver.EndPass}},
	}) == nil
}

// blends asks for a pipeline with no entry point, so that nothing is compiled.
// The library complains of that only once it has accepted the targets.
func (t *trial) blends() bool {
	const entry = "absent_entry"
	stage := driver.Stage{Shader: t.keep(driver.KindShader)(t.CreateShader(context.Background(), "", "")), Entry: entry}
	p := &driver.RenderPipeline{
		Layout: t.keep(driver.KindPipelineLayout)(t.CreatePipelineLayout("", nil)), Vertex: stage, Fragment: stage,
		Attachments: driver.Attachments{Colors: []desc.Format{t.format}, Samples: 1},
	}
	p.State.Colors[0].Blend = desc.BlendAdd
	_, err := t.CreateRenderPipeline(context.Background(), p)
	return err != nil && strings.Contains(err.Error(), entry)
}

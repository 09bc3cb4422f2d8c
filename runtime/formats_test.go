package runtime_test

import (
	"slices"
	"testing"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// formatProbe asks a driver directly what it can do with a format.
type formatProbe struct {
	*testing.T
	device driver.Device
	exact  bool // or else the device may do more than its features say
	format desc.Format
	shader driver.Handle
	layout driver.Handle
	mapped driver.Handle
}

const probeSource = `
@vertex fn corner() -> @builtin(position) vec4f { return vec4f(); }
@fragment fn color() -> @location(0) vec4f { return vec4f(); }`

// works reports whether a call succeeded. A browser tells only at the next read.
func (p *formatProbe) works(err error) bool {
	late := p.device.ReadBuffer(p.Context(), p.mapped, make([]byte, 4))
	return err == nil && late == nil
}

func (p *formatProbe) texture(usage driver.TextureUsage, samples int, dimension desc.Dimension) (driver.Handle, error) {
	info := format.Of(p.format)
	return p.device.CreateTexture(driver.Texture{
		Format: p.format, Dimension: dimension, Width: info.BlockWidth, Height: info.BlockHeight, Layers: 1, Mips: 1, Samples: samples, Usage: usage,
	})
}

func (p *formatProbe) view(usage driver.TextureUsage, samples int) (driver.Handle, error) {
	texture, err := p.texture(usage, samples, desc.D2)
	if err != nil {
		return 0, err
	}
	return p.device.CreateView(driver.View{Texture: texture, Dimension: desc.D2, Aspect: driver.AllAspects, Mips: 1, Layers: 1})
}

func (p *formatProbe) makes(usage driver.TextureUsage, samples int, dimension desc.Dimension) bool {
	_, err := p.texture(usage, samples, dimension)
	return p.works(err)
}

func (p *formatProbe) binds(usage driver.TextureUsage, b desc.Binding) bool {
	b.Visibility, b.Dimension = desc.Compute, desc.D2
	view, err := p.view(usage, 1)
	if err != nil {
		return p.works(err)
	}
	layout, err := p.device.CreateGroupLayout(&desc.GroupLayout{Bindings: []desc.Binding{b}})
	if err == nil {
		_, err = p.device.CreateGroup(driver.Group{Layout: layout, Entries: []driver.GroupEntry{{Kind: driver.KindView, Handle: view}}})
	}
	return p.works(err)
}

func (p *formatProbe) resolves() bool {
	from, err := p.view(driver.TextureAttachment, 4)
	if err != nil {
		return p.works(err)
	}
	to, err := p.view(driver.TextureAttachment, 1)
	must(p, err)
	return p.works(p.device.Submit(&driver.List{
		Passes:   []driver.Pass{{Colors: []driver.ColorAttachment{{View: from, Resolve: to, Slice: driver.NoSlice, Ops: clearAndStore}}}},
		Commands: []driver.Command{{Op: driver.BeginRenderPass}, {Op: driver.EndPass}},
	}))
}

func (p *formatProbe) blends() bool {
	described := &driver.RenderPipeline{
		Layout: p.layout, Vertex: driver.Stage{Shader: p.shader, Entry: "corner"}, Fragment: driver.Stage{Shader: p.shader, Entry: "color"},
		Attachments: driver.Attachments{Colors: []desc.Format{p.format}, Samples: 1},
		State:       desc.State{Topology: desc.TriangleList, Cull: desc.CullNone, Front: desc.Clockwise},
	}
	described.State.Colors[0].Blend = desc.BlendAdd
	_, err := p.device.CreateRenderPipeline(p.Context(), described)
	return p.works(err)
}

func (p *formatProbe) copies(op driver.Op, aspect driver.Aspect) bool {
	info := format.Of(p.format)
	texture, err := p.texture(driver.TextureCopySrc|driver.TextureCopyDst, 1, desc.D2)
	must(p, err)
	buffer, err := p.device.CreateBuffer(driver.Buffer{Size: 16, Usage: driver.BufferCopySrc | driver.BufferCopyDst})
	must(p, err)
	region := driver.TextureRegion{Texture: texture, Aspect: aspect, Size: [3]int{info.BlockWidth, info.BlockHeight, 1}}
	return p.works(p.device.Submit(&driver.List{
		Commands: []driver.Command{{Op: op}},
		Copies:   []driver.Copy{{From: buffer, To: buffer, FromTexture: region, ToTexture: region, BytesPerRow: 256, RowsPerImage: 1}},
	}))
}

func TestTheFormatTableAgreesWithTheDevice(t *testing.T) {
	portable := testDriver
	portable.Portable = true
	t.Run("portable", func(t *testing.T) {
		(&formatProbe{T: t, device: testenv.Device(t, portable), exact: true}).compareAll()
	})
	t.Run("best", func(t *testing.T) { (&formatProbe{T: t, device: testenv.Device(t, testDriver)}).compareAll() })
}

func (p *formatProbe) compareAll() {
	t := p.T
	var err error
	p.shader, err = p.device.CreateShader(t.Context(), "probe", probeSource)
	must(t, err)
	p.layout, err = p.device.CreatePipelineLayout("probe", nil)
	must(t, err)
	p.mapped, err = p.device.CreateBuffer(driver.Buffer{Size: 4, Usage: driver.BufferMapRead})
	must(t, err)
	for _, p.format = range format.Names() {
		p.compare()
	}
}

func (p *formatProbe) compare() {
	device, info := p.device.Info(), format.Of(p.format)
	agree := func(what string, table, probed bool) {
		if table != probed && (table || p.exact) {
			p.Errorf("%s, %s: the table says %t, the device %t", p.format, what, table, probed)
		}
	}
	agree("existence", device.Offers(info.Exists), p.makes(driver.TextureSampled, 1, desc.D2))
	if !device.Offers(info.Exists) {
		return
	}
	agree("drawing", device.Offers(info.Render), p.makes(driver.TextureAttachment, 1, desc.D2))
	agree("multisampling", device.Offers(info.Multisample), p.makes(driver.TextureAttachment, 4, desc.D2))
	agree("3d", device.Offers(info.Volume), p.makes(driver.TextureSampled, 1, desc.D3))
	aspect := driver.AllAspects
	if info.Depth {
		aspect = driver.DepthOnly
	}
	agree("copying out", format.Copiable(p.format, false, false), p.copies(driver.CopyTextureToBuffer, aspect))
	agree("copying in", format.Copiable(p.format, false, true), p.copies(driver.CopyBufferToTexture, aspect))
	if info.Sample == desc.Depth {
		return
	}
	agree("filtering", device.Offers(info.Filter), p.binds(driver.TextureSampled, desc.Binding{Type: desc.SampledTexture, Sample: desc.Float}))
	agree("resolving", device.Offers(info.Resolve), p.resolves())
	if info.Sample == desc.Float {
		agree("blending", device.Offers(info.Blend) && !slices.Contains(device.Unblendable, p.format), p.blends())
	}
	for _, access := range []desc.Access{desc.WriteOnly, desc.ReadOnly, desc.ReadWrite} {
		stores := p.binds(driver.TextureStorage, desc.Binding{Type: desc.StorageTexture, Format: p.format, Access: access})
		agree(string(access)+" storage", device.Offers(format.StorageAccess(p.format, access)), stores)
	}
}

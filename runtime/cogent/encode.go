package cogent

import (
	"fmt"
	"slices"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// encode makes the library's call for each command. Those that it has only on
// some platforms are in the methods whose names end in Extra.
func (d *Device) encode(encoder *wgpu.CommandEncoder, list *driver.List) {
	for i := 0; i < len(list.Commands); i++ {
		c := &list.Commands[i]
		switch c.Op {
		case driver.BeginRenderPass:
			i += d.renderPass(encoder, &list.Passes[c.Args[0]], list.Commands[i+1:])
		case driver.BeginComputePass:
			i += d.computePass(encoder, &list.Passes[c.Args[0]], list.Commands[i+1:])
		case driver.CopyBuffer, driver.CopyTexture, driver.CopyBufferToTexture, driver.CopyTextureToBuffer:
			check(d.copy(encoder, c.Op, &list.Copies[c.Args[0]]))
		default:
			d.encodeExtra(encoder, c)
		}
	}
}

// eachInPass visits the commands before EndPass, and returns how many there are with it.
func eachInPass(commands []driver.Command, visit func(*driver.Command)) int {
	for i := range commands {
		if commands[i].Op == driver.EndPass {
			return i + 1
		}
		visit(&commands[i])
	}
	return len(commands)
}

func (d *Device) renderPass(encoder *wgpu.CommandEncoder, p *driver.Pass, commands []driver.Command) int {
	refuseIf(p.Timestamps != 0, passTimestamps)
	pass := encoder.BeginRenderPass(&wgpu.RenderPassDescriptor{
		Label: p.Label, ColorAttachments: each(p.Colors, d.colorAttachment), DepthStencilAttachment: d.depthAttachment(&p.Depth),
	})
	defer pass.Release()
	count := eachInPass(commands, func(c *driver.Command) {
		if !d.draw(pass, c) {
			d.renderExtra(pass, c)
		}
	})
	check(pass.End())
	return count
}

// drawer is what a render pass and a bundle can both do, on every platform.
type drawer interface {
	SetPipeline(*wgpu.RenderPipeline)
	SetBindGroup(slot uint32, group *wgpu.BindGroup, offsets []uint32)
	SetVertexBuffer(slot uint32, buffer *wgpu.Buffer, offset, size uint64)
	SetIndexBuffer(buffer *wgpu.Buffer, format wgpu.IndexFormat, offset, size uint64)
	Draw(vertices, instances, firstVertex, firstInstance uint32)
	DrawIndexed(indices, instances, firstIndex uint32, baseVertex int32, firstInstance uint32)
}

// draw makes a command's call, and reports whether a drawer has one.
func (d *Device) draw(to drawer, c *driver.Command) bool {
	switch a := &c.Args; c.Op {
	case driver.SetPipeline:
		to.SetPipeline(get[*wgpu.RenderPipeline](d, c.Handle))
	case driver.SetGroup:
		to.SetBindGroup(uint32(c.Slot), get[*wgpu.BindGroup](d, c.Handle), a[:c.Count])
	case driver.SetVertexBuffer:
		to.SetVertexBuffer(uint32(c.Slot), get[*wgpu.Buffer](d, c.Handle), uint64(a[0]), uint64(a[1]))
	case driver.SetIndexBuffer:
		to.SetIndexBuffer(get[*wgpu.Buffer](d, c.Handle), indexFormats[driver.IndexSize(c.Slot)], uint64(a[0]), uint64(a[1]))
	case driver.Draw:
		to.Draw(a[0], a[1], a[2], a[3])
	case driver.DrawIndexed:
		to.DrawIndexed(a[0], a[1], a[2], int32(a[3]), a[4])
	default:
		return false
	}
	return true
}

func (d *Device) computePass(encoder *wgpu.CommandEncoder, p *driver.Pass, commands []driver.Command) int {
	refuseIf(p.Timestamps != 0, passTimestamps)
	pass := encoder.BeginComputePass(computePassDescriptor(p.Label))
	defer pass.Release()
	count := eachInPass(commands, func(c *driver.Command) {
		switch a := &c.Args; c.Op {
		case driver.SetPipeline:
			pass.SetPipeline(get[*wgpu.ComputePipeline](d, c.Handle))
		case driver.SetGroup:
			pass.SetBindGroup(uint32(c.Slot), get[*wgpu.BindGroup](d, c.Handle), a[:c.Count])
		case driver.Dispatch:
			if !slices.Contains(a[:3], 0) { // in a browser the library turns a zero into one
				pass.DispatchWorkgroups(a[0], a[1], a[2])
			}
		default:
			d.computeExtra(pass, c)
		}
	})
	endComputePass(pass)
	return count
}

func operations(o driver.Ops) (wgpu.LoadOp, wgpu.StoreOp) {
	store := wgpu.StoreOpDiscard
	if o.Store {
		store = wgpu.StoreOpStore
	}
	switch o.Load {
	case driver.LoadClear:
		return wgpu.LoadOpClear, store
	case driver.LoadKeep:
		return wgpu.LoadOpLoad, store
	}
	return wgpu.LoadOpUndefined, wgpu.StoreOpUndefined
}

func (d *Device) colorAttachment(c driver.ColorAttachment) (a wgpu.RenderPassColorAttachment) {
	if c.View == 0 {
		refuseIf(inBrowser, colorGaps)
		return a
	}
	refuseIf(c.Slice != driver.NoSlice, "rendering to a slice of a 3D texture")
	a.View, a.ClearValue = get[*wgpu.TextureView](d, c.View), wgpu.Color{R: c.Clear[0], G: c.Clear[1], B: c.Clear[2], A: c.Clear[3]}
	a.LoadOp, a.StoreOp = operations(c.Ops)
	if c.Resolve != 0 {
		a.ResolveTarget = get[*wgpu.TextureView](d, c.Resolve)
	}
	return a
}

func (d *Device) depthAttachment(z *driver.DepthAttachment) *wgpu.RenderPassDepthStencilAttachment {
	if z.View == 0 {
		return nil
	}
	a := &wgpu.RenderPassDepthStencilAttachment{
		View: get[*wgpu.TextureView](d, z.View), DepthClearValue: z.ClearDepth, StencilClearValue: z.ClearStencil,
		DepthReadOnly: z.Depth.Load == driver.LoadReadOnly, StencilReadOnly: z.Stencil.Load == driver.LoadReadOnly,
	}
	a.DepthLoadOp, a.DepthStoreOp = operations(z.Depth)
	a.StencilLoadOp, a.StencilStoreOp = operations(z.Stencil)
	fitStencil(a, z)
	return a
}

func (d *Device) copy(encoder *wgpu.CommandEncoder, op driver.Op, c *driver.Copy) error {
	bufferSide := func(h driver.Handle, offset int) *wgpu.ImageCopyBuffer {
		return &wgpu.ImageCopyBuffer{Buffer: get[*wgpu.Buffer](d, h), Layout: wgpu.TextureDataLayout{
			Offset: uint64(offset), BytesPerRow: uint32(c.BytesPerRow), RowsPerImage: uint32(c.RowsPerImage),
		}}
	}
	switch op {
	case driver.CopyTexture:
		return encoder.CopyTextureToTexture(d.textureSide(&c.FromTexture), d.textureSide(&c.ToTexture), extent(c.FromTexture.Size))
	case driver.CopyBufferToTexture:
		return encoder.CopyBufferToTexture(bufferSide(c.From, c.FromOffset), d.textureSide(&c.ToTexture), extent(c.ToTexture.Size))
	case driver.CopyTextureToBuffer:
		return encoder.CopyTextureToBuffer(d.textureSide(&c.FromTexture), bufferSide(c.To, c.ToOffset), extent(c.FromTexture.Size))
	}
	return encoder.CopyBufferToBuffer(get[*wgpu.Buffer](d, c.From), uint64(c.FromOffset), get[*wgpu.Buffer](d, c.To), uint64(c.ToOffset), uint64(c.Size))
}

func (d *Device) textureSide(r *driver.TextureRegion) *wgpu.ImageCopyTexture {
	return &wgpu.ImageCopyTexture{
		Texture: get[*wgpu.Texture](d, r.Texture), MipLevel: uint32(r.Mip), Aspect: aspects[r.Aspect],
		Origin: wgpu.Origin3D{X: uint32(r.Origin[0]), Y: uint32(r.Origin[1]), Z: uint32(r.Origin[2])},
	}
}

func extent(size [3]int) *wgpu.Extent3D {
	return &wgpu.Extent3D{Width: uint32(size[0]), Height: uint32(size[1]), DepthOrArrayLayers: uint32(size[2])}
}

// extras names what the library can lack of the operations.
var extras = map[driver.Op]string{
	driver.ClearBuffer:         "clearing a buffer",
	driver.ResolveTimestamps:   passTimestamps,
	driver.DrawIndirect:        "indirect draws",
	driver.DrawIndexedIndirect: "indirect draws",
	driver.SetViewport:         "viewports",
	driver.SetScissor:          "scissor rectangles",
	driver.SetBlendConstant:    "blend constants",
	driver.SetStencilReference: "stencil references",
	driver.ExecuteBundle:       "render bundles",
	driver.DispatchIndirect:    "indirect dispatches",
	driver.BeginOcclusion:      "occlusion queries",
}

// refuse stops the call at a command for which the library has no call.
func refuse(c *driver.Command) {
	if what, ok := extras[c.Op]; ok {
		check(lacks(what))
	}
	check(fmt.Errorf("operation %d is unknown or out of place", c.Op))
}

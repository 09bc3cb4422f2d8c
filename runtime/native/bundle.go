//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// CreateBundle records commands for many frames to run.
func (d *Device) CreateBundle(b driver.Bundle) (driver.Handle, error) {
	return d.create(driver.KindBundle, b.Label, func(c *checker) (driver.Handle, error) {
		for i := range b.Commands {
			if op := b.Commands[i].Op; bundle.calls[op] == nil {
				c.failf("command %d has the operation %d, which cannot stand %s", i, op, bundle.name)
			}
		}
		if err := c.checkScratch(func(s *scratch) { s.drawPlainly(&b) }); err != nil {
			return 0, err
		}
		descriptor := &wgpu.RenderBundleEncoderDescriptor{
			DepthStencilFormat: optional(c, wgpu.TextureFormat, b.Depth),
			SampleCount:        uint32(b.Samples),
			DepthReadOnly:      wgpu.BoolOf(b.DepthReadOnly),
			StencilReadOnly:    wgpu.BoolOf(b.StencilReadOnly),
		}
		descriptor.ColorFormatCount, descriptor.ColorFormats = array(b.Colors, func(f desc.Format) uint32 {
			return optional(c, wgpu.TextureFormat, f)
		})
		e := &d.encoder
		e.start(&driver.List{Commands: b.Commands}, &bundle)
		e.pass = wgpu.C.DeviceCreateRenderBundleEncoder.Call(d.device, uintptr(unsafe.Pointer(descriptor)))
		defer bundle.release.Call(e.pass)
		e.translate(b.Commands)
		c.err = e.run()
		h, err := build(c, driver.KindBundle, wgpu.C.RenderBundleEncoderFinish, e.pass, &wgpu.RenderBundleDescriptor{Label: wgpu.View(b.Label)})
		if err == nil {
			d.objects[h].offsets = e.offsets
		}
		return h, err
	})
}

// drawPlainly puts a bundle's commands in a pass of one texel. The library aborts on an invalid bundle, but reports an invalid pass.
func (s *scratch) drawPlainly(b *driver.Bundle) {
	pass := driver.Pass{Label: b.Label, Colors: make([]driver.ColorAttachment, len(b.Colors))}
	for i, format := range b.Colors {
		if format != "" {
			pass.Colors[i] = s.colorTarget(format, b.Samples)
		}
	}
	load := func(present, readOnly bool) driver.Load {
		switch {
		case !present:
			return driver.LoadNone
		case readOnly:
			return driver.LoadReadOnly
		}
		return driver.LoadClear
	}
	if b.Depth != "" {
		pass.Depth.View = s.target(b.Depth, b.Samples)
		pass.Depth.Depth.Load = load(hasDepth(b.Depth), b.DepthReadOnly)
		pass.Depth.Stencil.Load = load(hasStencil(b.Depth), b.StencilReadOnly)
	}
	s.pass(pass, append([]driver.Command{{Op: driver.SetBlendConstant}}, b.Commands...)...)
}

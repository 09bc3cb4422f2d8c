package cogent

import (
	"syscall/js"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

const (
	inBrowser   = true
	backend     = "browser"
	quirks      = 0
	alternative = "wgslgen's runtime/browser"
)

// features returns the browser's WGSL features. The library cannot tell a device's own.
func features(*wgpu.Device) (all []desc.Feature) {
	if set := js.Global().Get("navigator").Get("gpu").Get("wgslLanguageFeatures"); set.Truthy() {
		names := js.Global().Get("Array").Call("from", set)
		for i := range names.Length() {
			all = append(all, desc.Feature(names.Index(i).String()))
		}
	}
	return all
}

// pacer has nothing to do: the library can only wait for all work, and the browser paces a canvas.
type pacer struct{}

func (pacer) submit(_ *wgpu.Device, queue *wgpu.Queue, commands *wgpu.CommandBuffer) {
	queue.Submit(commands)
}

func (*Device) encodeExtra(_ *wgpu.CommandEncoder, c *driver.Command)      { refuse(c) }
func (*Device) renderExtra(_ *wgpu.RenderPassEncoder, c *driver.Command)   { refuse(c) }
func (*Device) computeExtra(_ *wgpu.ComputePassEncoder, c *driver.Command) { refuse(c) }

func (*Device) bundle(*driver.Bundle) (object, error) {
	return nil, lacks(extras[driver.ExecuteBundle])
}

// fitStencil allows for the library's dropping the stencil's load and store operations.
func fitStencil(a *wgpu.RenderPassDepthStencilAttachment, _ *driver.DepthAttachment) {
	refuseIf(a.StencilLoadOp != wgpu.LoadOpUndefined, "writable stencil attachments")
}

func computePipelineDescriptor(string) *wgpu.ComputePipelineDescriptor {
	return &wgpu.ComputePipelineDescriptor{}
}

func computePassDescriptor(string) *wgpu.ComputePassDescriptor { return nil }

func endComputePass(pass *wgpu.ComputePassEncoder) { pass.End() }

func hasImage(*wgpu.Texture) bool { return true }

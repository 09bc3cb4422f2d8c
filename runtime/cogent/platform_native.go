//go:build !js

package cogent

import (
	"errors"
	"math"
	"reflect"
	"slices"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

const (
	inBrowser   = false
	backend     = "wgpu"
	quirks      = desc.WantsNativeEdits | desc.LacksBGRAVertices
	alternative = "wgslgen's runtime/native"
)

// features returns those of the device's features that the library has the calls to use.
func features(device *wgpu.Device) []desc.Feature {
	return slices.DeleteFunc([]desc.Feature{
		"bgra8unorm-storage", "depth32float-stencil8", "float32-filterable", "indirect-first-instance", "rg11b10ufloat-renderable",
		"shader-f16", "texture-compression-astc", "texture-compression-bc", "texture-compression-etc2",
	}, func(f desc.Feature) bool { return !device.HasFeature(enum[wgpu.FeatureName](f)) })
}

// faults has nothing to do: each call of the library returns its own error.
type faults struct{}

func (faults) watch(*wgpu.Device)            {}
func (faults) unwatch()                      {}
func (faults) await(call func() error) error { return call() }
func (faults) late() error                   { return nil }

// pacer holds the latest submissions, oldest first.
type pacer [3]wgpu.SubmissionIndex

// submit waits for the oldest submission, so that unfinished work never piles up.
func (p *pacer) submit(device *wgpu.Device, queue *wgpu.Queue, commands *wgpu.CommandBuffer) {
	if p[0] != 0 {
		device.Poll(true, &wgpu.WrappedSubmissionIndex{Queue: queue, SubmissionIndex: p[0]})
	}
	*p = pacer{p[1], p[2], queue.Submit(commands)}
}

func (d *Device) encodeExtra(encoder *wgpu.CommandEncoder, c *driver.Command) {
	if c.Op != driver.ClearBuffer {
		refuse(c)
	}
	if c.Args[1] > 0 {
		check(encoder.ClearBuffer(get[*wgpu.Buffer](d, c.Handle), uint64(c.Args[0]), uint64(c.Args[1])))
	}
}

func (d *Device) renderExtra(pass *wgpu.RenderPassEncoder, c *driver.Command) {
	f := func(i int) float32 { return math.Float32frombits(c.Args[i]) }
	switch a := &c.Args; c.Op {
	case driver.SetViewport:
		pass.SetViewport(f(0), f(1), f(2), f(3), f(4), f(5))
	case driver.SetScissor:
		pass.SetScissorRect(a[0], a[1], a[2], a[3])
	case driver.SetBlendConstant:
		pass.SetBlendConstant(&wgpu.Color{R: float64(f(0)), G: float64(f(1)), B: float64(f(2)), A: float64(f(3))})
	case driver.SetStencilReference:
		pass.SetStencilReference(a[0])
	case driver.ExecuteBundle:
		pass.ExecuteBundles(get[*wgpu.RenderBundle](d, c.Handle))
	default:
		d.drawIndirect(pass, c)
	}
}

type indirectDrawer interface {
	DrawIndirect(buffer *wgpu.Buffer, offset uint64)
	DrawIndexedIndirect(buffer *wgpu.Buffer, offset uint64)
}

func (d *Device) drawIndirect(to indirectDrawer, c *driver.Command) {
	draw := to.DrawIndirect
	if c.Op == driver.DrawIndexedIndirect {
		draw = to.DrawIndexedIndirect
	} else if c.Op != driver.DrawIndirect {
		refuse(c)
	}
	buffer := get[*wgpu.Buffer](d, c.Handle)
	count, stride := c.DrawCount()
	for i := range uint64(count) {
		offset := uint64(c.Args[0]) + i*uint64(stride)
		if offset >= buffer.GetSize() {
			check(errors.New("indirect draws run past the end of their arguments"))
		}
		draw(buffer, offset)
	}
}

func (d *Device) computeExtra(pass *wgpu.ComputePassEncoder, c *driver.Command) {
	if c.Op != driver.DispatchIndirect {
		refuse(c)
	}
	pass.DispatchWorkgroupsIndirect(get[*wgpu.Buffer](d, c.Handle), uint64(c.Args[0]))
}

// bundleEncoder is a drawer: the library's own takes an unsigned base vertex.
type bundleEncoder struct{ *wgpu.RenderBundleEncoder }

func (e bundleEncoder) DrawIndexed(indices, instances, firstIndex uint32, baseVertex int32, firstInstance uint32) {
	e.RenderBundleEncoder.DrawIndexed(indices, instances, firstIndex, uint32(baseVertex), firstInstance)
}

func (d *Device) bundle(b *driver.Bundle) (object, error) {
	encoder := bundleEncoder{must(d.raw.CreateRenderBundleEncoder(&wgpu.RenderBundleEncoderDescriptor{
		Label: b.Label, ColorFormats: each(b.Colors, enum[wgpu.TextureFormat, desc.Format]),
		DepthStencilFormat: enum[wgpu.TextureFormat](b.Depth), SampleCount: uint32(b.Samples),
		DepthReadOnly: b.DepthReadOnly, StencilReadOnly: b.StencilReadOnly,
	}))}
	defer encoder.Release()
	for i := range b.Commands {
		if c := &b.Commands[i]; !d.draw(encoder, c) {
			d.drawIndirect(encoder, c)
		}
	}
	return encoder.Finish(&wgpu.RenderBundleDescriptor{Label: b.Label}), nil
}

// fitStencil allows for the library's giving DepthReadOnly to both aspects.
func fitStencil(a *wgpu.RenderPassDepthStencilAttachment, z *driver.DepthAttachment) {
	both := z.Depth.Load != driver.LoadNone && z.Stencil.Load != driver.LoadNone
	refuseIf(both && a.DepthReadOnly != a.StencilReadOnly, "attachments with only one of depth and stencil read-only")
	a.DepthReadOnly = a.DepthReadOnly || a.StencilReadOnly
}

func computePipelineDescriptor(label string) *wgpu.ComputePipelineDescriptor {
	return &wgpu.ComputePipelineDescriptor{Label: label}
}

func computePassDescriptor(label string) *wgpu.ComputePassDescriptor {
	return &wgpu.ComputePassDescriptor{Label: label}
}

func endComputePass(pass *wgpu.ComputePassEncoder) { check(pass.End()) }

// hasImage reports whether a surface gave a texture. The library drops the
// status of an outdated surface, and wraps a null pointer that would abort the process.
func hasImage(texture *wgpu.Texture) bool {
	return !reflect.ValueOf(texture).Elem().FieldByName("ref").IsZero()
}

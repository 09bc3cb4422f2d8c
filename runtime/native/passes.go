//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// passArguments is all that the beginning of a pass points to.
type passArguments struct {
	render     wgpu.RenderPassDescriptor
	compute    wgpu.ComputePassDescriptor
	timestamps wgpu.PassTimestampWrites
	depth      wgpu.RenderPassDepthStencilAttachment
	colors     [desc.MaxColorTargets]wgpu.RenderPassColorAttachment
}

func (e *encoder) beginPass(fn wgpu.Func, op driver.Op, p *driver.Pass) {
	args := e.passes.next(&e.batch)
	var timestamps *wgpu.PassTimestampWrites
	if p.Timestamps != 0 {
		first := e.index("the first timestamp", p.FirstTimestamp)
		timestamps = &args.timestamps
		timestamps.QuerySet = e.object(driver.KindQuerySet, p.Timestamps)
		timestamps.BeginningOfPassWriteIndex, timestamps.EndOfPassWriteIndex = first, first+1
	}
	scope, descriptor := &renderPass, address(&args.render)
	if op == driver.BeginRenderPass {
		args.render = wgpu.RenderPassDescriptor{Label: wgpu.View(p.Label), TimestampWrites: timestamps}
		if p.Occlusion != 0 {
			args.render.OcclusionQuerySet = e.object(driver.KindQuerySet, p.Occlusion)
		}
		e.attach(args, p)
	} else {
		scope, descriptor = &computePass, address(&args.compute)
		args.compute = wgpu.ComputePassDescriptor{Label: wgpu.View(p.Label), TimestampWrites: timestamps}
	}
	if e.err != nil {
		e.err = fmt.Errorf("pass %q: %w", p.Label, e.err)
		return
	}
	e.batch.Make(&e.pass, fn, &e.commandEncoder, descriptor, 0)
	e.scope, e.label = scope, p.Label
	e.begun++
}

func (e *encoder) attach(args *passArguments, p *driver.Pass) {
	e.within("the number of colour attachments", len(p.Colors), 0, len(args.colors))
	if e.err != nil {
		return
	}
	for i := range p.Colors {
		e.colorAttachment(&args.colors[i], &p.Colors[i])
	}
	args.render.ColorAttachmentCount, args.render.ColorAttachments = wgpu.Array(args.colors[:len(p.Colors)])
	if p.Depth.View != 0 {
		to := &args.depth
		to.View = e.object(driver.KindView, p.Depth.View)
		to.DepthClearValue, to.StencilClearValue = p.Depth.ClearDepth, p.Depth.ClearStencil
		to.DepthLoadOp, to.DepthStoreOp, to.DepthReadOnly = e.operations(p.Depth.Depth)
		to.StencilLoadOp, to.StencilStoreOp, to.StencilReadOnly = e.operations(p.Depth.Stencil)
		args.render.DepthStencilAttachment = to
	}
}

func (c *checker) colorAttachment(to *wgpu.RenderPassColorAttachment, from *driver.ColorAttachment) {
	*to = wgpu.RenderPassColorAttachment{DepthSlice: wgpu.Undefined, ClearValue: from.Clear}
	if from.View == 0 {
		return
	}
	to.View = c.object(driver.KindView, from.View)
	if from.Resolve != 0 {
		to.ResolveTarget = c.object(driver.KindView, from.Resolve)
	}
	to.LoadOp, to.StoreOp, _ = c.operations(from.Ops)
	if to.LoadOp == 0 {
		c.failf("a colour attachment must be cleared or loaded")
	}
	if from.Slice != driver.NoSlice {
		to.DepthSlice = c.index("the slice", from.Slice)
		to.StoreOp = wgpu.StoreOpStore // the library would discard every slice
	}
}

func (c *checker) operations(ops driver.Ops) (load, store uint32, readOnly wgpu.Bool) {
	store = wgpu.StoreOpDiscard
	if ops.Store {
		store = wgpu.StoreOpStore
	}
	switch ops.Load {
	case driver.LoadClear:
		return wgpu.LoadOpClear, store, 0
	case driver.LoadKeep:
		return wgpu.LoadOpLoad, store, 0
	case driver.LoadNone, driver.LoadReadOnly:
	default:
		c.failf("%d is not a load operation", ops.Load)
	}
	return 0, 0, wgpu.BoolOf(ops.Load == driver.LoadReadOnly)
}

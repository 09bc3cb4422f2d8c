//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// encoder translates commands into a batch of calls. All its storage is fixed:
// when a part fills up, the batch is run and the part is used again.
type encoder struct {
	checker
	batch wgpu.Batch
	// Calls point into these, so they are held here, which keeps them on the heap.
	list *driver.List
	data []byte

	scope       *scope
	label       string // of the open pass
	querying    bool   // an occlusion query has begun
	begun       int    // passes
	offsets     int    // groups that were set with dynamic offsets
	offsetSlots uint32 // a bit for each slot whose latest group had some

	// What the batch's calls make, and later ones use.
	commandEncoder, pass, commandBuffer wgpu.Object

	passes pool[passArguments]
	copies pool[copyArguments]
	colors pool[[4]float64]
}

// pool holds the structs that the calls of a batch point to.
type pool[T any] struct {
	items [32]T
	used  int
}

func (p *pool[T]) next(batch *wgpu.Batch) *T {
	if p.used == len(p.items) {
		batch.Run()
		p.used = 0
	}
	p.used++
	return &p.items[p.used-1]
}

// address is for an argument of a batched call, which points into the encoder or its list.
func address[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// scope is a place where commands can stand.
type scope struct {
	name     string
	calls    [math.MaxUint8 + 1]*wgpu.Func // by Op; nil where it is not allowed
	pipeline driver.Kind
	release  *wgpu.Func
}

var (
	betweenPasses = scope{name: "outside a pass", calls: [256]*wgpu.Func{
		driver.BeginRenderPass:     &wgpu.C.CommandEncoderBeginRenderPass,
		driver.BeginComputePass:    &wgpu.C.CommandEncoderBeginComputePass,
		driver.CopyBuffer:          &wgpu.C.CommandEncoderCopyBufferToBuffer,
		driver.CopyTexture:         &wgpu.C.CommandEncoderCopyTextureToTexture,
		driver.CopyBufferToTexture: &wgpu.C.CommandEncoderCopyBufferToTexture,
		driver.CopyTextureToBuffer: &wgpu.C.CommandEncoderCopyTextureToBuffer,
		driver.ClearBuffer:         &wgpu.C.CommandEncoderClearBuffer,
		driver.ResolveTimestamps:   &wgpu.C.CommandEncoderResolveQuerySet,
		driver.ResolveOcclusion:    &wgpu.C.CommandEncoderResolveQuerySet,
	}}
	renderPass = scope{"in a render pass", [256]*wgpu.Func{
		driver.EndPass:             &wgpu.C.RenderPassEncoderEnd,
		driver.SetPipeline:         &wgpu.C.RenderPassEncoderSetPipeline,
		driver.SetGroup:            &wgpu.C.RenderPassEncoderSetBindGroup,
		driver.SetVertexBuffer:     &wgpu.C.RenderPassEncoderSetVertexBuffer,
		driver.SetIndexBuffer:      &wgpu.C.RenderPassEncoderSetIndexBuffer,
		driver.Draw:                &wgpu.C.RenderPassEncoderDraw,
		driver.DrawIndexed:         &wgpu.C.RenderPassEncoderDrawIndexed,
		driver.DrawIndirect:        &wgpu.C.RenderPassEncoderDrawIndirect,
		driver.DrawIndexedIndirect: &wgpu.C.RenderPassEncoderDrawIndexedIndirect,
		driver.SetViewport:         &wgpu.C.RenderPassEncoderSetViewport,
		driver.SetScissor:          &wgpu.C.RenderPassEncoderSetScissorRect,
		driver.SetBlendConstant:    &wgpu.C.RenderPassEncoderSetBlendConstant,
		driver.SetStencilReference: &wgpu.C.RenderPassEncoderSetStencilReference,
		driver.ExecuteBundle:       &wgpu.C.RenderPassEncoderExecuteBundles,
		driver.BeginOcclusion:      &wgpu.C.RenderPassEncoderBeginOcclusionQuery,
		driver.EndOcclusion:        &wgpu.C.RenderPassEncoderEndOcclusionQuery,
	}, driver.KindRenderPipeline, &wgpu.C.RenderPassEncoderRelease}
	computePass = scope{"in a compute pass", [256]*wgpu.Func{
		driver.EndPass:          &wgpu.C.ComputePassEncoderEnd,
		driver.SetPipeline:      &wgpu.C.ComputePassEncoderSetPipeline,
		driver.SetGroup:         &wgpu.C.ComputePassEncoderSetBindGroup,
		driver.Dispatch:         &wgpu.C.ComputePassEncoderDispatchWorkgroups,
		driver.DispatchIndirect: &wgpu.C.ComputePassEncoderDispatchWorkgroupsIndirect,
	}, driver.KindComputePipeline, &wgpu.C.ComputePassEncoderRelease}
	bundle = scope{"in a bundle", [256]*wgpu.Func{
		driver.SetPipeline:         &wgpu.C.RenderBundleEncoderSetPipeline,
		driver.SetGroup:            &wgpu.C.RenderBundleEncoderSetBindGroup,
		driver.SetVertexBuffer:     &wgpu.C.RenderBundleEncoderSetVertexBuffer,
		driver.SetIndexBuffer:      &wgpu.C.RenderBundleEncoderSetIndexBuffer,
		driver.Draw:                &wgpu.C.RenderBundleEncoderDraw,
		driver.DrawIndexed:         &wgpu.C.RenderBundleEncoderDrawIndexed,
		driver.DrawIndirect:        &wgpu.C.RenderBundleEncoderDrawIndirect,
		driver.DrawIndexedIndirect: &wgpu.C.RenderBundleEncoderDrawIndexedIndirect,
	}, driver.KindRenderPipeline, &wgpu.C.RenderBundleEncoderRelease}
)

// start begins the translation of a list, and run ends it.
func (e *encoder) start(list *driver.List, in *scope) {
	e.list, e.scope, e.err, e.querying, e.begun, e.offsets, e.offsetSlots = list, in, nil, false, 0, 0, 0
	e.passes.used, e.copies.used, e.colors.used = 0, 0, 0
}

// run makes the calls. It returns the translation's first error, or else the library's.
func (e *encoder) run() error {
	e.batch.Run()
	e.list, e.data = nil, nil
	if err := e.device.faults.take(); e.err == nil {
		return err
	}
	return e.err
}

// call adds a call, unless one of its arguments or an earlier call's was refused.
func (e *encoder) call(fn wgpu.Func, self *wgpu.Object, a0, a1, a2, a3, a4 uintptr) {
	if e.err == nil {
		e.batch.Add(fn, self, a0, a1, a2, a3, a4)
	}
}

func (e *encoder) release(fn wgpu.Func, object *wgpu.Object) { e.batch.Add(fn, object, 0, 0, 0, 0, 0) }

// encode makes a command buffer of as many commands as one submission takes, and returns how many. If they cannot
// be translated it leaves none. A doomed one ends with a fault, so the library keeps none of it.
func (e *encoder) encode(commands []driver.Command, doomed bool) (taken int) {
	e.commandBuffer = 0
	e.batch.Make(&e.commandEncoder, wgpu.C.DeviceCreateCommandEncoder, &e.device.device, 0, 0)
	taken = e.translate(commands)
	if e.scope != &betweenPasses {
		e.failf("it has no end")
		e.err = fmt.Errorf("pass %q: %w", e.label, e.err)
		e.release(*e.scope.release, &e.pass)
	}
	if doomed {
		e.call(wgpu.C.CommandEncoderPopDebugGroup, &e.commandEncoder, 0, 0, 0, 0, 0)
	}
	if e.err == nil {
		e.batch.Make(&e.commandBuffer, wgpu.C.CommandEncoderFinish, &e.commandEncoder, 0, 0)
	}
	e.release(wgpu.C.CommandEncoderRelease, &e.commandEncoder)
	return taken
}

func (e *encoder) translate(commands []driver.Command) (taken int) {
	for i := 0; i < len(commands) && e.err == nil; i++ {
		c := &commands[i]
		switch fn := e.scope.calls[c.Op]; {
		case fn == nil:
			e.failf("command %d has the operation %d, which cannot stand %s", i, c.Op, e.scope.name)
		case e.scope != &betweenPasses:
			e.passCommand(*fn, c)
		case e.begun == driver.PassesPerSubmission, e.begun > 0 && e.device.needsFinishedWork(c):
			return i
		default:
			e.outerCommand(*fn, c)
		}
	}
	return len(commands)
}

func (e *encoder) passCommand(fn wgpu.Func, c *driver.Command) {
	var a0, a1, a2, a3, a4 uintptr
	arg := func(i int) uintptr { return uintptr(c.Args[i]) }
	switch c.Op {
	case driver.SetPipeline:
		a0 = e.object(e.scope.pipeline, c.Handle)
	case driver.SetGroup:
		a0, a1, a2, a3 = uintptr(c.Slot), e.object(driver.KindGroup, c.Handle), uintptr(c.Count), address(&c.Args)
		if c.Count > driver.MaxOffsets {
			e.failf("a group has %d dynamic offsets, above %d", c.Count, driver.MaxOffsets)
		}
		e.countGroup(c)
	case driver.SetVertexBuffer:
		a0, a1, a2, a3 = uintptr(c.Slot), e.boundBuffer(c), arg(0), arg(1)
	case driver.SetIndexBuffer:
		a0, a1, a2, a3 = e.boundBuffer(c), uintptr(e.indexFormat(driver.IndexSize(c.Slot))), arg(0), arg(1)
	case driver.DrawIndirect, driver.DrawIndexedIndirect:
		e.drawIndirect(fn, c)
		return
	case driver.BeginOcclusion, driver.EndOcclusion:
		a0 = arg(0)
		if e.querying == (c.Op == driver.BeginOcclusion) {
			e.failf("an occlusion query must end once, before the next begins")
		}
		e.querying = !e.querying
	case driver.DispatchIndirect:
		e.countIndirectDispatch()
		a0, a1 = e.object(driver.KindBuffer, c.Handle), arg(0)
	case driver.ExecuteBundle:
		e.object(driver.KindBundle, c.Handle)
		if e.err == nil {
			e.offsets += e.device.objects[c.Handle].offsets
		}
		a0, a1 = 1, address(&c.Handle)
	case driver.SetBlendConstant:
		color := e.colors.next(&e.batch)
		for i := range color {
			color[i] = float64(math.Float32frombits(c.Args[i]))
		}
		a0 = address(color)
	case driver.SetViewport:
		e.batch.SetViewport(&e.pass, (*[6]uint32)(c.Args[:]))
		return
	case driver.EndPass:
		if e.querying {
			e.failf("an occlusion query has no end")
			return
		}
		e.call(fn, &e.pass, 0, 0, 0, 0, 0)
		e.release(*e.scope.release, &e.pass)
		e.scope = &betweenPasses
		return
	default: // the rest take their Args as they are
		a0, a1, a2, a3, a4 = arg(0), arg(1), arg(2), arg(3), arg(4)
	}
	e.call(fn, &e.pass, a0, a1, a2, a3, a4)
}

// drawIndirect makes many draws with one call, but for a bundle, which has no such call.
func (e *encoder) drawIndirect(single wgpu.Func, c *driver.Command) {
	buffer, offset := e.object(driver.KindBuffer, c.Handle), uintptr(c.Args[0])
	count, stride := c.DrawCount()
	switch {
	case count == 1 || e.scope == &bundle:
		for i := range uintptr(count) {
			e.call(single, &e.pass, buffer, offset+i*uintptr(stride), 0, 0, 0)
		}
	case c.Op == driver.DrawIndirect:
		e.call(wgpu.C.RenderPassEncoderMultiDrawIndirect, &e.pass, buffer, offset, uintptr(count), 0, 0)
	default:
		e.call(wgpu.C.RenderPassEncoderMultiDrawIndexedIndirect, &e.pass, buffer, offset, uintptr(count), 0, 0)
	}
}

func (e *encoder) boundBuffer(c *driver.Command) wgpu.Object {
	if c.Args[1] == 0 {
		e.failf("a vertex or index buffer is bound with a size of 0")
	}
	return e.object(driver.KindBuffer, c.Handle)
}

func (e *encoder) outerCommand(fn wgpu.Func, c *driver.Command) {
	switch index := int(c.Args[0]); c.Op {
	case driver.BeginRenderPass, driver.BeginComputePass:
		e.within("the index of a pass", index, 0, len(e.list.Passes)-1)
		if e.err == nil {
			e.beginPass(fn, c.Op, &e.list.Passes[index])
		}
	case driver.ClearBuffer:
		if buffer := e.object(driver.KindBuffer, c.Handle); c.Args[1] != 0 {
			e.call(fn, &e.commandEncoder, buffer, uintptr(c.Args[0]), uintptr(c.Args[1]), 0, 0)
		}
	default:
		e.within("the index of a copy", index, 0, len(e.list.Copies)-1)
		if e.err == nil {
			e.copy(fn, c.Op, &e.list.Copies[index])
		}
	}
}

//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"cmp"
	"context"
	"math"
	"unsafe"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// CreateComputePipeline compiles a compute pipeline.
func (d *Device) CreateComputePipeline(ctx context.Context, p *driver.ComputePipeline) (driver.Handle, error) {
	c := &checker{device: d}
	uses := []use{{driver.KindPipelineLayout, p.Layout}, {driver.KindShader, p.Compute.Shader}}
	h, err := compile(ctx, c, driver.KindComputePipeline, wgpu.C.DeviceCreateComputePipeline, uses, &wgpu.ComputePipelineDescriptor{
		Label: wgpu.View(p.Label), Layout: wgpu.Object(p.Layout), Compute: stage(p.Compute),
	})
	return h, about(driver.KindComputePipeline, p.Label, err)
}

// CreateRenderPipeline compiles a render pipeline.
func (d *Device) CreateRenderPipeline(ctx context.Context, p *driver.RenderPipeline) (driver.Handle, error) {
	c := &checker{device: d}
	uses := []use{{driver.KindPipelineLayout, p.Layout}, {driver.KindShader, p.Vertex.Shader}}
	descriptor := &wgpu.RenderPipelineDescriptor{
		Label:     wgpu.View(p.Label),
		Layout:    wgpu.Object(p.Layout),
		Vertex:    wgpu.VertexState{ProgrammableStageDescriptor: stage(p.Vertex)},
		Primitive: c.primitive(p),
		Multisample: wgpu.MultisampleState{
			Count:                  c.count("the sample count", p.Samples),
			Mask:                   math.MaxUint32,
			AlphaToCoverageEnabled: wgpu.BoolOf(p.State.AlphaToCoverage),
		},
	}
	descriptor.Vertex.BufferCount, descriptor.Vertex.Buffers = array(p.Buffers, c.vertexLayout)
	if p.Depth != "" {
		descriptor.DepthStencil = c.depthStencil(p.Depth, &p.State)
	}
	if p.Fragment.Shader != 0 {
		uses = append(uses, use{driver.KindShader, p.Fragment.Shader})
		descriptor.Fragment = c.fragment(p)
	}
	h, err := compile(ctx, c, driver.KindRenderPipeline, wgpu.C.DeviceCreateRenderPipeline, uses, descriptor)
	return h, about(driver.KindRenderPipeline, p.Label, err)
}

// use is an object that a descriptor refers to.
type use struct {
	kind   driver.Kind
	handle driver.Handle
}

// compile is build for the objects that are slow to make. Other calls go on meanwhile.
func compile[D any](ctx context.Context, c *checker, kind driver.Kind, fn wgpu.Func, uses []use, descriptor *D) (driver.Handle, error) {
	d := c.device
	var result driver.Handle
	err := interruptible(ctx, func(claim func() bool) error {
		if err := d.enter(); err != nil {
			return err
		}
		defer d.leave()
		for _, u := range uses {
			c.object(u.kind, u.handle)
			if c.err == nil {
				d.objects[u.handle].pins++
				defer d.unpin(u.handle)
			}
		}
		if c.err != nil {
			return c.err
		}
		var made wgpu.Object
		d.unlocked(func() { made = fn.Call(d.device, uintptr(unsafe.Pointer(descriptor))) })
		h, err := d.adopt(kind, made)
		if err == nil && claim() {
			result = h
		} else if err == nil {
			d.release(h)
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	return result, nil
}

func stage(s driver.Stage) wgpu.ProgrammableStageDescriptor {
	result := wgpu.ProgrammableStageDescriptor{Module: wgpu.Object(s.Shader), EntryPoint: wgpu.View(s.Entry)}
	result.ConstantCount, result.Constants = array(s.Constants, func(c driver.Constant) wgpu.ConstantEntry {
		return wgpu.ConstantEntry{Key: wgpu.View(c.Key), Value: c.Value}
	})
	return result
}

func (c *checker) vertexLayout(l desc.VertexLayout) wgpu.VertexBufferLayout {
	layout := wgpu.VertexBufferLayout{StepMode: wgpu.VertexStepModeVertex, ArrayStride: uint64(c.index("the stride", l.Stride))}
	if l.Instanced {
		layout.StepMode = wgpu.VertexStepModeInstance
	}
	layout.AttributeCount, layout.Attributes = array(l.Attributes, func(a desc.Attribute) wgpu.VertexAttribute {
		return wgpu.VertexAttribute{
			Format:         enum(c, wgpu.VertexFormat, a.Format),
			Offset:         uint64(c.index("the attribute's offset", a.Offset)),
			ShaderLocation: c.index("the attribute's location", a.Location),
		}
	})
	return layout
}

func (c *checker) primitive(p *driver.RenderPipeline) wgpu.PrimitiveState {
	state := wgpu.PrimitiveState{
		Topology:       enum(c, wgpu.PrimitiveTopology, cmp.Or(p.State.Topology, desc.TriangleList)),
		FrontFace:      enum(c, wgpu.FrontFace, cmp.Or(p.State.Front, desc.CounterClockwise)),
		CullMode:       enum(c, wgpu.CullMode, cmp.Or(p.State.Cull, desc.CullNone)),
		UnclippedDepth: wgpu.BoolOf(p.State.DepthClamp),
	}
	if p.StripIndex != 0 {
		state.StripIndexFormat = c.indexFormat(p.StripIndex)
	}
	return state
}

func (c *checker) indexFormat(size driver.IndexSize) uint32 {
	if size == 2 {
		return wgpu.IndexFormatUint16
	}
	if size != 4 {
		c.failf("an index has %d bytes, not 2 or 4", size)
	}
	return wgpu.IndexFormatUint32
}

func hasDepth(f desc.Format) bool   { return format.Of(f) != nil && format.Of(f).Depth }
func hasStencil(f desc.Format) bool { return format.Of(f) != nil && format.Of(f).Stencil }

// depthStencil leaves out the state of an aspect that the format lacks.
func (c *checker) depthStencil(format desc.Format, s *desc.State) *wgpu.DepthStencilState {
	test, stencil := desc.Always, desc.Stencil{}
	if hasDepth(format) {
		test = cmp.Or(s.DepthTest, desc.Less)
	}
	if hasStencil(format) {
		stencil = s.Stencil
	}
	return &wgpu.DepthStencilState{
		Format:              enum(c, wgpu.TextureFormat, format),
		DepthWriteEnabled:   wgpu.BoolOf(hasDepth(format) && s.DepthWrite == desc.DepthWriteOn),
		DepthCompare:        enum(c, wgpu.CompareFunction, test),
		StencilFront:        c.stencilFace(stencil.Front),
		StencilBack:         c.stencilFace(cmp.Or(stencil.Back, stencil.Front)),
		StencilReadMask:     uint32(^stencil.NoRead),
		StencilWriteMask:    uint32(^stencil.NoWrite),
		DepthBias:           s.DepthBias.Constant,
		DepthBiasSlopeScale: s.DepthBias.Slope,
		DepthBiasClamp:      s.DepthBias.Clamp,
	}
}

func (c *checker) stencilFace(f desc.StencilFace) wgpu.StencilFaceState {
	op := func(op desc.StencilOp) uint32 { return enum(c, wgpu.StencilOperation, cmp.Or(op, desc.StencilKeep)) }
	return wgpu.StencilFaceState{
		Compare: enum(c, wgpu.CompareFunction, cmp.Or(f.Test, desc.Always)),
		FailOp:  op(f.Fail), DepthFailOp: op(f.DepthFail), PassOp: op(f.Pass),
	}
}

func (c *checker) fragment(p *driver.RenderPipeline) *wgpu.FragmentState {
	c.within("the number of colour targets", len(p.Colors), 0, desc.MaxColorTargets)
	if c.err != nil {
		return nil
	}
	targets := make([]wgpu.ColorTargetState, len(p.Colors))
	for i, format := range p.Colors {
		state := p.State.Colors[i]
		targets[i].Format = optional(c, wgpu.TextureFormat, format)
		targets[i].WriteMask = uint64(desc.AllChannels &^ state.Masked)
		if state.Blend != (desc.Blend{}) {
			targets[i].Blend = &wgpu.BlendState{Color: c.blendTerm(state.Blend.Color), Alpha: c.blendTerm(state.Blend.Alpha)}
		}
	}
	fragment := &wgpu.FragmentState{ProgrammableStageDescriptor: stage(p.Fragment)}
	fragment.TargetCount, fragment.Targets = wgpu.Array(targets)
	return fragment
}

func (c *checker) blendTerm(t desc.BlendTerm) wgpu.BlendComponent {
	return wgpu.BlendComponent{
		Operation: enum(c, wgpu.BlendOperation, cmp.Or(t.Op, desc.Add)),
		SrcFactor: enum(c, wgpu.BlendFactor, cmp.Or(t.Src, desc.One)),
		DstFactor: enum(c, wgpu.BlendFactor, cmp.Or(t.Dst, desc.Zero)),
	}
}

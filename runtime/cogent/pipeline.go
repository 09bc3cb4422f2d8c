package cogent

import (
	"context"
	"regexp"
	"strconv"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// placeInMessage finds the place in a message of wgpu or of a browser.
var placeInMessage = regexp.MustCompile(`:(\d+):(\d+)`)

// CreateShader implements driver.Device.
func (d *Device) CreateShader(ctx context.Context, label, source string) (driver.Handle, error) {
	return d.create(driver.KindShader, func() (object, error) {
		check(ctx.Err())
		var module *wgpu.ShaderModule
		err := d.faults.await(func() (err error) {
			module, err = d.raw.CreateShaderModule(&wgpu.ShaderModuleDescriptor{Label: label, WGSLDescriptor: &wgpu.ShaderModuleWGSLDescriptor{Code: source}})
			return err
		})
		if err == nil {
			return module, nil
		}
		fault := &driver.ShaderError{Message: err.Error()}
		if place := placeInMessage.FindStringSubmatch(fault.Message); place != nil {
			fault.Line, fault.Column = must(strconv.Atoi(place[1])), must(strconv.Atoi(place[2]))
		}
		return nil, fault
	})
}

func (d *Device) module(s driver.Stage) *wgpu.ShaderModule {
	if len(s.Constants) > 0 {
		check(lacks("values for overrides, such as " + s.Constants[0].Key + ","))
	}
	return get[*wgpu.ShaderModule](d, s.Shader)
}

// CreateComputePipeline implements driver.Device.
func (d *Device) CreateComputePipeline(ctx context.Context, p *driver.ComputePipeline) (driver.Handle, error) {
	return d.create(driver.KindComputePipeline, func() (object, error) {
		check(ctx.Err())
		pipeline := computePipelineDescriptor(p.Label)
		pipeline.Layout = get[*wgpu.PipelineLayout](d, p.Layout)
		pipeline.Compute = wgpu.ProgrammableStageDescriptor{Module: d.module(p.Compute), EntryPoint: p.Compute.Entry}
		return d.raw.CreateComputePipeline(pipeline)
	})
}

// CreateRenderPipeline implements driver.Device.
func (d *Device) CreateRenderPipeline(ctx context.Context, p *driver.RenderPipeline) (driver.Handle, error) {
	return d.create(driver.KindRenderPipeline, func() (object, error) {
		check(ctx.Err())
		s := &p.State
		refuseIf(s.DepthClamp, "depth clamping")
		return d.raw.CreateRenderPipeline(&wgpu.RenderPipelineDescriptor{
			Label:  p.Label,
			Layout: get[*wgpu.PipelineLayout](d, p.Layout),
			Vertex: wgpu.VertexState{Module: d.module(p.Vertex), EntryPoint: p.Vertex.Entry, Buffers: each(p.Buffers, vertexLayout)},
			Primitive: wgpu.PrimitiveState{
				Topology: enum[wgpu.PrimitiveTopology](s.Topology), StripIndexFormat: indexFormats[p.StripIndex],
				FrontFace: enum[wgpu.FrontFace](s.Front), CullMode: enum[wgpu.CullMode](s.Cull),
			},
			DepthStencil: depthStencil(p.Depth, s),
			Multisample:  wgpu.MultisampleState{Count: uint32(p.Samples), Mask: ^uint32(0), AlphaToCoverageEnabled: s.AlphaToCoverage},
			Fragment:     d.fragment(p),
		})
	})
}

func (d *Device) fragment(p *driver.RenderPipeline) *wgpu.FragmentState {
	if p.Fragment.Shader == 0 {
		return nil
	}
	fragment := &wgpu.FragmentState{Module: d.module(p.Fragment), EntryPoint: p.Fragment.Entry}
	for i, format := range p.Colors {
		fragment.Targets = append(fragment.Targets, colorTarget(enum[wgpu.TextureFormat](format), p.State.Colors[i]))
	}
	return fragment
}

func depthStencil(format desc.Format, s *desc.State) *wgpu.DepthStencilState {
	if format == "" {
		return nil
	}
	return &wgpu.DepthStencilState{
		Format: enum[wgpu.TextureFormat](format), DepthWriteEnabled: s.DepthWrite == desc.DepthWriteOn,
		DepthCompare: enum[wgpu.CompareFunction](s.DepthTest),
		StencilFront: stencilFace(s.Stencil.Front), StencilBack: stencilFace(s.Stencil.Back),
		StencilReadMask: uint32(^s.Stencil.NoRead), StencilWriteMask: uint32(^s.Stencil.NoWrite),
		DepthBias: s.DepthBias.Constant, DepthBiasSlopeScale: s.DepthBias.Slope, DepthBiasClamp: s.DepthBias.Clamp,
	}
}

func stencilFace(f desc.StencilFace) wgpu.StencilFaceState {
	op := enum[wgpu.StencilOperation, desc.StencilOp]
	return wgpu.StencilFaceState{Compare: enum[wgpu.CompareFunction](f.Test), FailOp: op(f.Fail), DepthFailOp: op(f.DepthFail), PassOp: op(f.Pass)}
}

package browser

import (
	"context"
	"syscall/js"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// CreateShader waits for the browser's compiler, and returns its first error as a *driver.ShaderError.
func (d *Device) CreateShader(ctx context.Context, label, source string) (driver.Handle, error) {
	enables := d.droppedEnables()
	result, err := d.wait(ctx, func() js.Value { return d.glue.Call("shader", label, enables+source) })
	if err != nil {
		return 0, err
	}
	if message := result.Get("message"); !message.IsUndefined() {
		fault := &driver.ShaderError{Line: result.Get("line").Int(), Column: result.Get("column").Int(), Message: message.String()}
		if fault.Line == 1 {
			fault.Column -= len(enables)
		}
		return 0, fault
	}
	return d.create(driver.KindShader, func() js.Value { return result.Get("module") })
}

// CreateComputePipeline waits while the browser makes the pipeline off the page's thread.
func (d *Device) CreateComputePipeline(ctx context.Context, p *driver.ComputePipeline) (driver.Handle, error) {
	return d.createAsync(ctx, driver.KindComputePipeline, "createComputePipelineAsync", func() dict {
		return dict{"label": p.Label, "layout": d.object(driver.KindPipelineLayout, p.Layout), "compute": d.stage(p.Compute)}
	})
}

// CreateRenderPipeline waits while the browser makes the pipeline off the page's thread.
func (d *Device) CreateRenderPipeline(ctx context.Context, p *driver.RenderPipeline) (driver.Handle, error) {
	return d.createAsync(ctx, driver.KindRenderPipeline, "createRenderPipelineAsync", func() dict { return d.renderPipeline(p) })
}

func (d *Device) createAsync(ctx context.Context, kind driver.Kind, method string, descriptor func() dict) (driver.Handle, error) {
	pipeline, err := d.wait(ctx, func() js.Value { return d.raw.Call(method, descriptor()) })
	if err != nil {
		return 0, err
	}
	return d.create(kind, func() js.Value { return pipeline })
}

func (d *Device) stage(s driver.Stage) dict {
	constants := dict{}
	for _, c := range s.Constants {
		constants[c.Key] = c.Value
	}
	return dict{"module": d.object(driver.KindShader, s.Shader), "entryPoint": s.Entry, "constants": constants}
}

var indexFormats = map[driver.IndexSize]string{2: "uint16", 4: "uint32"}

func (d *Device) renderPipeline(p *driver.RenderPipeline) dict {
	s := &p.State
	vertex := d.stage(p.Vertex)
	vertex["buffers"] = array(p.Buffers, vertexBuffer)
	pipeline := dict{
		"label": p.Label, "layout": d.object(driver.KindPipelineLayout, p.Layout), "vertex": vertex,
		"primitive": dict{
			"topology": enum(s.Topology), "stripIndexFormat": enum(indexFormats[p.StripIndex]),
			"frontFace": enum(s.Front), "cullMode": enum(s.Cull), "unclippedDepth": s.DepthClamp,
		},
		"multisample": dict{"count": p.Samples, "alphaToCoverageEnabled": s.AlphaToCoverage},
	}
	if p.Depth != "" {
		pipeline["depthStencil"] = dict{
			"format": enum(p.Depth), "depthWriteEnabled": s.DepthWrite == desc.DepthWriteOn, "depthCompare": enum(s.DepthTest),
			"stencilFront": stencilFace(s.Stencil.Front), "stencilBack": stencilFace(s.Stencil.Back),
			"stencilReadMask": uint32(^s.Stencil.NoRead), "stencilWriteMask": uint32(^s.Stencil.NoWrite),
			"depthBias": s.DepthBias.Constant, "depthBiasSlopeScale": s.DepthBias.Slope, "depthBiasClamp": s.DepthBias.Clamp,
		}
	}
	if p.Fragment.Shader != 0 {
		fragment, targets := d.stage(p.Fragment), make([]any, len(p.Colors))
		for i, format := range p.Colors {
			if format != "" {
				targets[i] = colorTarget(format, s.Colors[i])
			}
		}
		fragment["targets"], pipeline["fragment"] = targets, fragment
	}
	return pipeline
}

func vertexBuffer(l desc.VertexLayout) any {
	step := "vertex"
	if l.Instanced {
		step = "instance"
	}
	return dict{"arrayStride": l.Stride, "stepMode": step, "attributes": array(l.Attributes, func(a desc.Attribute) any {
		return dict{"shaderLocation": a.Location, "format": enum(a.Format), "offset": a.Offset}
	})}
}

func stencilFace(f desc.StencilFace) dict {
	return dict{"compare": enum(f.Test), "failOp": enum(f.Fail), "depthFailOp": enum(f.DepthFail), "passOp": enum(f.Pass)}
}

func colorTarget(format desc.Format, s desc.ColorState) dict {
	target := dict{"format": enum(format), "writeMask": int(desc.AllChannels &^ s.Masked)}
	if s.Blend != (desc.Blend{}) {
		target["blend"] = dict{"color": blendTerm(s.Blend.Color), "alpha": blendTerm(s.Blend.Alpha)}
	}
	return target
}

func blendTerm(t desc.BlendTerm) dict {
	return dict{"operation": enum(t.Op), "srcFactor": enum(t.Src), "dstFactor": enum(t.Dst)}
}

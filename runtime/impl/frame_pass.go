package impl

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/expand"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/bindgroup"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

type (
	expandedPass     = expand.Pass[gpu.Resource]
	expandedPipeline = expand.Pipeline[gpu.Resource]
)

// attachments is the targets of any render pass.
type attachments struct{ *expandedPass }

func (a attachments) Attachments() (colors []gpu.Resource, depth gpu.Texture2D[gpu.Depth]) {
	if a.Depth != nil {
		depth = As[gpu.Texture2D[gpu.Depth]](a.Depth)
	}
	return a.Colors, depth
}

func (b *builder) addPass(p *expandedPass) {
	var pass *gpu.Pass
	switch p.Declared.Kind {
	case desc.CopyPass:
		pass = gpu.AddCopy(b.g, p.Name, p.To, p.From)
	case desc.MipsPass:
		pass = gpu.AddMips(b.g, p.Name, As[texture](p.To))
	case desc.ComputePass:
		compute := gpu.NewComputePass(b.g, p.Name)
		pass = compute.Pass
		_, function := b.addPipelines(pass, p)
		compute.OnDispatch(function)
	case desc.RenderPass:
		pass = b.addRenderPass(p)
	}
	for _, through := range p.Through {
		pass.PassThrough(through.To, through.From)
	}
	pass.Uses(p.Uses...)
	if p.Declared.Keep {
		pass.Keep()
	}
	given := b.passes[p.Declared]
	pass.Follow(given.Switch)
	if given.Into != nil {
		*given.Into = pass
	}
}

func (b *builder) addRenderPass(p *expandedPass) *gpu.Pass {
	pass := gpu.NewPass(b.g, p.Name, attachments{p})
	if p.Declared.Multisample {
		pass.Multisample()
	}
	if p.Declared.Encoded {
		pass.Encoded()
	}
	for _, c := range p.Declared.Clears {
		if v := c.Value; c.Location < 0 {
			pass.ClearDepth(v[0], uint8(v[1]))
		} else {
			pass.Clear(p.Cleared(c), v[0], v[1], v[2], v[3])
		}
	}
	pipelines, function := b.addPipelines(pass.Pass, p)
	if !p.SetsState() {
		pass.OnDraw(function)
		return pass.Pass
	}
	pass.OnDraw(func() {
		setState(pass, p)
		if function != nil {
			function()
			return
		}
		for _, fullScreen := range pipelines {
			fullScreen.Draw(gpu.Vertices(3))
		}
	})
	return pass.Pass
}

func setState(pass gpu.RenderPass[attachments], p *expandedPass) {
	if v := p.Viewport; len(v) > 0 {
		pass.SetViewport(float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3]))
	}
	if v := p.Scissor; len(v) > 0 {
		pass.SetScissor(int(v[0]), int(v[1]), int(v[2]), int(v[3]))
	}
	if v := p.BlendConstant; len(v) > 0 {
		pass.SetBlendConstant(float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3]))
	}
	if v := p.StencilReference; len(v) > 0 {
		pass.SetStencilReference(uint8(int(v[0])))
	}
}

// addPipelines adds a pass's pipelines. It returns them, and the program's function for them if the pass has one.
func (b *builder) addPipelines(pass *gpu.Pass, p *expandedPass) (pipelines []*gpu.Pipeline, function func()) {
	for _, pipeline := range p.Pipelines {
		added := sealed.Of(pass).Changed().AddPipeline(*pipeline.Desc, b.groups(pipeline), nil)
		for n, value := range pipeline.Values {
			added.BindValue(n, value)
		}
		if pipeline.Declared.Work != nil {
			added.BindWork(b.work(pipeline))
		}
		pipelines = append(pipelines, (*gpu.Pipeline)(added))
	}
	if bind := b.passes[p.Declared].Function; bind != nil {
		function = bind(Round{Pass: pass, Pipelines: pipelines, Uses: p.Uses, Indices: p.Indices})
	}
	return pipelines, function
}

// groups returns what a pipeline binds, by group number.
func (b *builder) groups(p expandedPipeline) []*record.Material {
	groups := make([]*record.Material, len(p.Desc.Groups))
	for number, layout := range p.Desc.Groups {
		if layout == nil {
			continue
		}
		var bound []record.Binding
		for i, entry := range layout.Bindings {
			at := slices.IndexFunc(p.Declared.Bindings, func(w desc.FrameBinding) bool { return w.Group == number && w.Binding == entry.Number })
			switch {
			case entry.Dynamic:
			case at < 0:
				bound = append(bound, record.Binding{Sampler: bindgroup.DefaultFor(&layout.Bindings[i])})
			case entry.Type.IsSampler():
				bound = append(bound, record.Binding{Sampler: (*bindgroup.Sampler)(p.Declared.Bindings[at].Sampler)})
			default:
				wired := p.Declared.Bindings[at]
				bound = append(bound, b.binding(p.Bound[at], wired.View, wired.As))
			}
		}
		groups[number] = record.NewMaterial(layout, bound...)
	}
	return groups
}

func (b *builder) work(p expandedPipeline) record.Work {
	switch {
	case p.Over != nil:
		return record.Work{Kind: record.OverResource, Of: b.binding(p.Over, p.Declared.Work.Over, desc.Elements{})}
	case p.Indirect != nil:
		args, _ := p.Indirect.(gpu.AnyBuffer)
		return sealed.Of(new(gpu.Indirect(gpu.View[gpu.DispatchArgs](args))))
	case p.Elements != nil:
		return sealed.Of(new(gpu.Elements(p.Elements...)))
	}
	return sealed.Of(new(gpu.Workgroups(p.Workgroups...)))
}

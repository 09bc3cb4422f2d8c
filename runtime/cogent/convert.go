package cogent

import (
	"cmp"
	"fmt"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// GroupLayout converts a generated bind group layout. Nil is the empty group.
func GroupLayout(layout *desc.GroupLayout) (_ *wgpu.BindGroupLayoutDescriptor, err error) {
	defer catch(&err)
	if layout == nil {
		return &wgpu.BindGroupLayoutDescriptor{}, nil
	}
	return &wgpu.BindGroupLayoutDescriptor{Label: layout.Name, Entries: each(layout.Bindings, layoutEntry)}, nil
}

func layoutEntry(b desc.Binding) wgpu.BindGroupLayoutEntry {
	entry := wgpu.BindGroupLayoutEntry{Binding: uint32(b.Number), Visibility: wgpu.ShaderStage(b.Visibility)}
	dimension := enum[wgpu.TextureViewDimension](b.Dimension)
	switch {
	case b.Type.IsBuffer():
		entry.Buffer = wgpu.BufferBindingLayout{Type: enum[wgpu.BufferBindingType](b.Type), HasDynamicOffset: b.Dynamic, MinBindingSize: uint64(b.MinSize)}
	case b.Type.IsSampler():
		entry.Sampler.Type = enum[wgpu.SamplerBindingType](b.Type)
	case b.Type == desc.SampledTexture:
		entry.Texture = wgpu.TextureBindingLayout{SampleType: enum[wgpu.TextureSampleType](b.Sample), ViewDimension: dimension, Multisampled: b.Multisampled}
	case b.Type == desc.StorageTexture:
		entry.StorageTexture = wgpu.StorageTextureBindingLayout{
			Access: enum[wgpu.StorageTextureAccess](b.Access), Format: enum[wgpu.TextureFormat](b.Format), ViewDimension: dimension,
		}
	default:
		check(lacks(fmt.Sprintf("%s bindings, such as %s at %v,", b.Type, b.Name, b.At)))
	}
	return entry
}

// PipelineLayout converts a generated pipeline's layout. It makes the bind
// group layouts on the device, and they are the caller's to release.
func PipelineLayout(device *wgpu.Device, pipeline *desc.Pipeline) (*wgpu.PipelineLayoutDescriptor, error) {
	layout := &wgpu.PipelineLayoutDescriptor{Label: pipeline.Name}
	for _, group := range pipeline.Groups {
		made, err := createGroupLayout(device, group)
		if err != nil {
			for _, earlier := range layout.BindGroupLayouts {
				earlier.Release()
			}
			return nil, err
		}
		layout.BindGroupLayouts = append(layout.BindGroupLayouts, made)
	}
	return layout, nil
}

func createGroupLayout(device *wgpu.Device, layout *desc.GroupLayout) (_ *wgpu.BindGroupLayout, err error) {
	defer catch(&err)
	return device.CreateBindGroupLayout(must(GroupLayout(layout)))
}

// VertexLayouts converts generated vertex layouts, in the order of their buffer slots.
func VertexLayouts(layouts ...*desc.VertexLayout) (_ []wgpu.VertexBufferLayout, err error) {
	defer catch(&err)
	return each(layouts, func(l *desc.VertexLayout) wgpu.VertexBufferLayout { return vertexLayout(*l) }), nil
}

func vertexLayout(l desc.VertexLayout) wgpu.VertexBufferLayout {
	step := wgpu.VertexStepModeVertex
	if l.Instanced {
		step = wgpu.VertexStepModeInstance
	}
	return wgpu.VertexBufferLayout{ArrayStride: uint64(l.Stride), StepMode: step, Attributes: each(l.Attributes, func(a desc.Attribute) wgpu.VertexAttribute {
		return wgpu.VertexAttribute{Format: enum[wgpu.VertexFormat](a.Format), Offset: uint64(a.Offset), ShaderLocation: uint32(a.Location)}
	})}
}

// Targets converts a generated pipeline's target list, with its blends and
// write masks. formats are those of the pass's colour attachments, by location.
// An attachment that the pipeline does not output is masked.
func Targets(pipeline *desc.Pipeline, formats ...wgpu.TextureFormat) (_ []wgpu.ColorTargetState, err error) {
	defer catch(&err)
	targets := each(formats, func(f wgpu.TextureFormat) wgpu.ColorTargetState { return wgpu.ColorTargetState{Format: f} })
	if pipeline.Fragment == nil {
		return targets, nil
	}
	for _, output := range pipeline.Fragment.Outputs {
		at := output.Location
		if at >= min(len(formats), desc.MaxColorTargets) || formats[at] == wgpu.TextureFormatUndefined {
			return nil, fmt.Errorf("%v: pipeline %s outputs %s at location %d, which has no format", output.At, pipeline.Name, output.Name, at)
		}
		targets[at] = colorTarget(formats[at], pipeline.State.Colors[at])
	}
	return targets, nil
}

func colorTarget(format wgpu.TextureFormat, s desc.ColorState) wgpu.ColorTargetState {
	refuseIf(inBrowser && format == wgpu.TextureFormatUndefined, colorGaps)
	target := wgpu.ColorTargetState{Format: format, WriteMask: wgpu.ColorWriteMask(desc.AllChannels &^ s.Masked)}
	if s.Blend != (desc.Blend{}) {
		target.Blend = &wgpu.BlendState{Color: blendTerm(s.Blend.Color), Alpha: blendTerm(s.Blend.Alpha)}
	}
	return target
}

const colorGaps = "gaps between colour targets"

func blendTerm(t desc.BlendTerm) wgpu.BlendComponent {
	return wgpu.BlendComponent{
		Operation: enum[wgpu.BlendOperation](cmp.Or(t.Op, desc.Add)),
		SrcFactor: enum[wgpu.BlendFactor](cmp.Or(t.Src, desc.One)),
		DstFactor: enum[wgpu.BlendFactor](cmp.Or(t.Dst, desc.Zero)),
	}
}

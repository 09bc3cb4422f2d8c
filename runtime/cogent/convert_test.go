package cogent

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

func wantEqual[T any](t *testing.T, got T, err error, want T) {
	t.Helper()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func wantLack(t *testing.T, err error, name string) {
	t.Helper()
	if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), name) {
		t.Errorf("got %v, want ErrUnsupported naming %s", err, name)
	}
}

func TestGroupLayout(t *testing.T) {
	got, err := GroupLayout(&desc.GroupLayout{Name: "material", Bindings: []desc.Binding{
		{Number: 0, Type: desc.ReadOnlyStorage, Visibility: desc.Vertex | desc.Fragment, MinSize: 48, Dynamic: true},
		{Number: 2, Type: desc.NonFilteringSampler, Visibility: desc.Fragment},
		{Number: 3, Type: desc.SampledTexture, Visibility: desc.Fragment, Sample: desc.UnfilterableFloat, Dimension: desc.D2, Multisampled: true},
		{Number: 5, Type: desc.StorageTexture, Visibility: desc.Compute, Access: desc.ReadWrite, Format: "r32float", Dimension: desc.D2Array},
	}})
	wantEqual(t, got, err, &wgpu.BindGroupLayoutDescriptor{Label: "material", Entries: []wgpu.BindGroupLayoutEntry{
		{Binding: 0, Visibility: wgpu.ShaderStageVertex | wgpu.ShaderStageFragment, Buffer: wgpu.BufferBindingLayout{
			Type: wgpu.BufferBindingTypeReadOnlyStorage, MinBindingSize: 48, HasDynamicOffset: true,
		}},
		{Binding: 2, Visibility: wgpu.ShaderStageFragment, Sampler: wgpu.SamplerBindingLayout{Type: wgpu.SamplerBindingTypeNonFiltering}},
		{Binding: 3, Visibility: wgpu.ShaderStageFragment, Texture: wgpu.TextureBindingLayout{
			SampleType: wgpu.TextureSampleTypeUnfilterableFloat, ViewDimension: wgpu.TextureViewDimension2D, Multisampled: true,
		}},
		{Binding: 5, Visibility: wgpu.ShaderStageCompute, StorageTexture: wgpu.StorageTextureBindingLayout{
			Access: wgpu.StorageTextureAccessReadWrite, Format: wgpu.TextureFormatR32Float, ViewDimension: wgpu.TextureViewDimension2DArray,
		}},
	}})
	_, err = GroupLayout(&desc.GroupLayout{Bindings: []desc.Binding{{Name: "video", Type: "external-texture"}}})
	wantLack(t, err, "external-texture bindings, such as video")
}

func TestVertexLayouts(t *testing.T) {
	got, err := VertexLayouts(
		&desc.VertexLayout{Stride: 12, Attributes: []desc.Attribute{{Location: 1, Format: "float32x3"}}},
		&desc.VertexLayout{Stride: 8, Instanced: true, Attributes: []desc.Attribute{{Location: 4, Format: "unorm8x4", Offset: 4}}},
	)
	wantEqual(t, got, err, []wgpu.VertexBufferLayout{
		{ArrayStride: 12, StepMode: wgpu.VertexStepModeVertex, Attributes: []wgpu.VertexAttribute{{ShaderLocation: 1, Format: wgpu.VertexFormatFloat32x3}}},
		{ArrayStride: 8, StepMode: wgpu.VertexStepModeInstance, Attributes: []wgpu.VertexAttribute{{ShaderLocation: 4, Format: wgpu.VertexFormatUnorm8x4, Offset: 4}}},
	})
	_, err = VertexLayouts(&desc.VertexLayout{Attributes: []desc.Attribute{{Format: "unorm10-10-10-2"}}})
	wantLack(t, err, "unorm10-10-10-2")
}

func TestTargets(t *testing.T) {
	pipeline := &desc.Pipeline{Fragment: &desc.Stage{Outputs: []desc.Varying{{Name: "glow", Location: 1}}}}
	pipeline.State.Colors[1] = desc.ColorState{Masked: desc.Alpha, Blend: desc.Blend{Color: desc.BlendTerm{Dst: desc.OneMinusSrcAlpha}}}
	got, err := Targets(pipeline, wgpu.TextureFormatRGBA8Unorm, wgpu.TextureFormatRGBA16Float)
	wantEqual(t, got, err, []wgpu.ColorTargetState{
		{Format: wgpu.TextureFormatRGBA8Unorm, WriteMask: wgpu.ColorWriteMaskNone},
		{Format: wgpu.TextureFormatRGBA16Float, WriteMask: wgpu.ColorWriteMaskRed | wgpu.ColorWriteMaskGreen | wgpu.ColorWriteMaskBlue, Blend: &wgpu.BlendState{
			Color: wgpu.BlendComponent{Operation: wgpu.BlendOperationAdd, SrcFactor: wgpu.BlendFactorOne, DstFactor: wgpu.BlendFactorOneMinusSrcAlpha},
			Alpha: wgpu.BlendComponent{Operation: wgpu.BlendOperationAdd, SrcFactor: wgpu.BlendFactorOne, DstFactor: wgpu.BlendFactorZero},
		}},
	})
	if _, err := Targets(pipeline, wgpu.TextureFormatRGBA8Unorm); err == nil || !strings.Contains(err.Error(), "glow at location 1") {
		t.Errorf("an output with no format gives %v", err)
	}
}

func TestFormatNames(t *testing.T) {
	for name, format := range map[desc.Format]wgpu.TextureFormat{
		"rgba8unorm-srgb":       wgpu.TextureFormatRGBA8UnormSrgb,
		"depth24plus-stencil8":  wgpu.TextureFormatDepth24PlusStencil8,
		"bc1-rgba-unorm-srgb":   wgpu.TextureFormatBC1RGBAUnormSrgb,
		"bc6h-rgb-ufloat":       wgpu.TextureFormatBC6HRGBUfloat,
		"etc2-rgb8a1unorm":      wgpu.TextureFormatETC2RGB8A1Unorm,
		"eac-rg11snorm":         wgpu.TextureFormatEACRG11Snorm,
		"astc-12x10-unorm-srgb": wgpu.TextureFormatASTC12x10UnormSrgb,
	} {
		wantEqual(t, formatName(format), nil, name)
		wantEqual(t, enum[wgpu.TextureFormat](name), nil, format)
	}
}

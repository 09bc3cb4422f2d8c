//go:build (linux || darwin || windows) && (amd64 || arm64)

package wgpu

import (
	"maps"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// Bool is C's WGPUBool.
type Bool uint32

// BoolOf converts a bool.
func BoolOf(b bool) Bool {
	if b {
		return 1
	}
	return 0
}

// View returns a string as C takes it: valid UTF-8, and never null.
func View(s string) StringView {
	if s == "" {
		return StringView{Data: unsafe.StringData(" ")}
	}
	if !utf8.ValidString(s) {
		s = strings.ToValidUTF8(s, "\uFFFD")
	}
	return StringView{unsafe.StringData(s), uintptr(len(s))}
}

func (s OwnedString) String() string { return text(s.Data, s.Length) }

// Array returns a slice as C takes it: a count and a pointer.
func Array[T any](elements []T) (int, *T) {
	if len(elements) == 0 {
		return 0, nil
	}
	return len(elements), &elements[0]
}

// Undefined stands for no depth slice, no stride, and no limit.
const Undefined = 0xFFFFFFFF

// Single values of enumerations and flags, named as in C less "WGPU" and "_".
const (
	StatusSuccess                = 1
	MapAsyncStatusSuccess        = 1
	MapModeRead                  = 1
	CallbackModeAllowSpontaneous = 3
	AdapterTypeDiscreteGPU       = 1
	AdapterTypeIntegratedGPU     = 2
	AdapterTypeCPU               = 3
	InstanceBackendPrimary       = 45
	InstanceBackendVulkan        = 1
	InstanceBackendMetal         = 4
	InstanceBackendDX12          = 8
	QueryTypeOcclusion           = 1
	QueryTypeTimestamp           = 2
	VertexStepModeVertex         = 2
	VertexStepModeInstance       = 3
	IndexFormatUint16            = 1
	IndexFormatUint32            = 2
	LoadOpLoad                   = 1
	LoadOpClear                  = 2
	StoreOpStore                 = 1
	StoreOpDiscard               = 2

	Dx12CompilerDxc                 = 2
	DxcMaxShaderModelV66            = 6
	Dx12SwapchainKindDxgiFromVisual = 2

	CompositeAlphaModeAuto            = 0
	CompositeAlphaModeOpaque          = 1
	CompositeAlphaModePremultiplied   = 2
	CompositeAlphaModeUnpremultiplied = 3
	CompositeAlphaModeInherit         = 4

	NativeFeatureTextureAdapterSpecificFormatFeatures = 0x30002
	NativeFeatureTextureFormat16bitNorm               = 0x3000B
	NativeFeatureShaderPrimitiveIndex                 = 0x3001F
	NativeFeatureSubgroup                             = 0x30021

	STypeShaderSourceWGSL            = 2
	STypeSurfaceSourceMetalLayer     = 4
	STypeSurfaceSourceWindowsHWND    = 5
	STypeSurfaceSourceXlibWindow     = 6
	STypeSurfaceSourceWaylandSurface = 7
	STypeInstanceExtras              = 0x30006

	SurfaceGetCurrentTextureStatusSuccessOptimal    = 1
	SurfaceGetCurrentTextureStatusSuccessSuboptimal = 2
	SurfaceGetCurrentTextureStatusTimeout           = 3
	SurfaceGetCurrentTextureStatusOutdated          = 4
	SurfaceGetCurrentTextureStatusLost              = 5
)

// Enum is an enumeration whose values follow one another.
type Enum struct {
	Name   string            // in C, less "WGPU"
	Values map[string]uint32 // by their spelling in WebGPU
}

func enum(name string, first uint32, spellings string) *Enum {
	e := &Enum{name, map[string]uint32{}}
	for i, spelling := range strings.Fields(spellings) {
		e.Values[spelling] = first + uint32(i)
	}
	return e
}

// Spelling returns the name of a value, or "".
func (e *Enum) Spelling(value uint32) string {
	for spelling, v := range e.Values {
		if v == value {
			return spelling
		}
	}
	return ""
}

// The enumerations.
var (
	AddressMode          = enum("AddressMode", 1, "clamp-to-edge repeat mirror-repeat")
	BackendType          = enum("BackendType", 4, "d3d12 metal vulkan")
	BlendOperation       = enum("BlendOperation", 1, "add subtract reverse-subtract min max")
	BufferBindingType    = enum("BufferBindingType", 2, "uniform storage read-only-storage")
	CompareFunction      = enum("CompareFunction", 1, "never less equal less-equal greater not-equal greater-equal always")
	CullMode             = enum("CullMode", 1, "none front back")
	FilterMode           = enum("FilterMode", 1, "nearest linear")
	FrontFace            = enum("FrontFace", 1, "ccw cw")
	MipmapFilterMode     = enum("MipmapFilterMode", 1, "nearest linear")
	PresentMode          = enum("PresentMode", 1, "fifo fifo-relaxed immediate mailbox")
	PrimitiveTopology    = enum("PrimitiveTopology", 1, "point-list line-list line-strip triangle-list triangle-strip")
	SamplerBindingType   = enum("SamplerBindingType", 2, "filtering non-filtering comparison")
	StorageTextureAccess = enum("StorageTextureAccess", 2, "write-only read-only read-write")
	TextureAspect        = enum("TextureAspect", 1, "all stencil-only depth-only")
	TextureDimension     = enum("TextureDimension", 1, "1d 2d 3d")
	TextureSampleType    = enum("TextureSampleType", 2, "float unfilterable-float depth sint uint")
	TextureViewDimension = enum("TextureViewDimension", 1, "1d 2d 2d-array cube cube-array 3d")

	StencilOperation = enum("StencilOperation", 1, `
		keep zero replace invert increment-clamp decrement-clamp increment-wrap decrement-wrap`)

	BlendFactor = enum("BlendFactor", 1, `
		zero one src one-minus-src src-alpha one-minus-src-alpha dst one-minus-dst
		dst-alpha one-minus-dst-alpha src-alpha-saturated constant one-minus-constant
		src1 one-minus-src1 src1-alpha one-minus-src1-alpha`)

	FeatureName = enum("FeatureName", 1, `
		depth-clip-control depth32float-stencil8 timestamp-query
		texture-compression-bc texture-compression-bc-sliced-3d texture-compression-etc2
		texture-compression-astc texture-compression-astc-sliced-3d
		indirect-first-instance shader-f16 rg11b10ufloat-renderable bgra8unorm-storage
		float32-filterable float32-blendable clip-distances dual-source-blending`)

	VertexFormat = enum("VertexFormat", 1, `
		uint8 uint8x2 uint8x4 sint8 sint8x2 sint8x4 unorm8 unorm8x2 unorm8x4 snorm8 snorm8x2 snorm8x4
		uint16 uint16x2 uint16x4 sint16 sint16x2 sint16x4 unorm16 unorm16x2 unorm16x4 snorm16 snorm16x2 snorm16x4
		float16 float16x2 float16x4 float32 float32x2 float32x3 float32x4
		uint32 uint32x2 uint32x3 uint32x4 sint32 sint32x2 sint32x3 sint32x4
		unorm10-10-10-2`)  // the header has unorm8x4-bgra too, on which the library aborts

	nativeTextureFormat = enum("NativeTextureFormat", 0x30001, "r16unorm r16snorm rg16unorm rg16snorm rgba16unorm rgba16snorm")

	TextureFormat = enum("TextureFormat", 1, `
		r8unorm r8snorm r8uint r8sint r16uint r16sint r16float rg8unorm rg8snorm rg8uint rg8sint
		r32float r32uint r32sint rg16uint rg16sint rg16float
		rgba8unorm rgba8unorm-srgb rgba8snorm rgba8uint rgba8sint bgra8unorm bgra8unorm-srgb
		rgb10a2uint rgb10a2unorm rg11b10ufloat rgb9e5ufloat rg32float rg32uint rg32sint
		rgba16uint rgba16sint rgba16float rgba32float rgba32uint rgba32sint
		stencil8 depth16unorm depth24plus depth24plus-stencil8 depth32float depth32float-stencil8
		bc1-rgba-unorm bc1-rgba-unorm-srgb bc2-rgba-unorm bc2-rgba-unorm-srgb bc3-rgba-unorm bc3-rgba-unorm-srgb
		bc4-r-unorm bc4-r-snorm bc5-rg-unorm bc5-rg-snorm bc6h-rgb-ufloat bc6h-rgb-float
		bc7-rgba-unorm bc7-rgba-unorm-srgb
		etc2-rgb8unorm etc2-rgb8unorm-srgb etc2-rgb8a1unorm etc2-rgb8a1unorm-srgb etc2-rgba8unorm etc2-rgba8unorm-srgb
		eac-r11unorm eac-r11snorm eac-rg11unorm eac-rg11snorm
		astc-4x4-unorm astc-4x4-unorm-srgb astc-5x4-unorm astc-5x4-unorm-srgb astc-5x5-unorm astc-5x5-unorm-srgb
		astc-6x5-unorm astc-6x5-unorm-srgb astc-6x6-unorm astc-6x6-unorm-srgb astc-8x5-unorm astc-8x5-unorm-srgb
		astc-8x6-unorm astc-8x6-unorm-srgb astc-8x8-unorm astc-8x8-unorm-srgb astc-10x5-unorm astc-10x5-unorm-srgb
		astc-10x6-unorm astc-10x6-unorm-srgb astc-10x8-unorm astc-10x8-unorm-srgb
		astc-10x10-unorm astc-10x10-unorm-srgb astc-12x10-unorm astc-12x10-unorm-srgb
		astc-12x12-unorm astc-12x12-unorm-srgb`)
)

func init() { maps.Copy(TextureFormat.Values, nativeTextureFormat.Values) }

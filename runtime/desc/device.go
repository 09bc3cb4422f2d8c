package desc

import "slices"

// Capabilities is what a device can do.
type Capabilities struct {
	// Features lists device features and WGSL language features.
	Features []Feature
	// Partial lists the tiers of texture formats that the device would have, but that
	// it cannot blend the formats in Unblendable. They are not among its Features.
	Partial     []Feature
	Unblendable []Format
	Limits      Limits
	Quirks      Quirks
}

// Has reports whether the device has a feature. Every device has the empty one.
func (c Capabilities) Has(f Feature) bool { return f == "" || slices.Contains(c.Features, f) }

// Offers reports whether the device has a feature, whole or in part.
func (c Capabilities) Offers(f Feature) bool { return c.Has(f) || slices.Contains(c.Partial, f) }

// Quirks is a set of ways in which a device falls short of WebGPU and its
// driver cannot make up for it. The caller works round each, or refuses.
type Quirks uint32

// The quirks.
const (
	// IndirectIgnoresIndexOffset says that an indirect draw reads indices from
	// the start of their buffer, whatever offset they were bound at.
	IndirectIgnoresIndexOffset Quirks = 1 << iota
	// ReadStorageIsExclusive says that a render pass or a dispatch cannot bind
	// one part of a texture both as read-only storage and for sampling.
	ReadStorageIsExclusive
	// StencilReadsWrong says that a shader cannot read the stencil aspect of a texture.
	StencilReadsWrong
	// WantsNativeEdits says that shaders go to the compiler of wgpu-native and Firefox, and so need the edits in Module.Native.
	WantsNativeEdits
	// StencilUploadsStray says that bytes which are written or copied to the stencil of a depth32float-stencil8 texture can miss it.
	StencilUploadsStray
	// LacksBGRAVertices says that the vertex format unorm8x4-bgra is missing.
	LacksBGRAVertices
)

// Has reports whether the set holds a quirk.
func (q Quirks) Has(quirk Quirks) bool { return q&quirk != 0 }

// Limits holds a device's limits by their names in WebGPU, such as
// "maxTextureDimension2D". One that is absent has WebGPU's default.
type Limits map[Limit]int64

// Limit is the name of a limit.
type Limit string

// Get returns the value of a limit.
func (l Limits) Get(name Limit) int64 {
	if value, ok := l[name]; ok {
		return value
	}
	return defaultLimits[name]
}

var defaultLimits = Limits{
	"maxTextureDimension1D":                     8192,
	"maxTextureDimension2D":                     8192,
	"maxTextureDimension3D":                     2048,
	"maxTextureArrayLayers":                     256,
	"maxBindGroups":                             4,
	"maxBindingsPerBindGroup":                   1000,
	"maxDynamicUniformBuffersPerPipelineLayout": 8,
	"maxSampledTexturesPerShaderStage":          16,
	"maxSamplersPerShaderStage":                 16,
	"maxStorageBuffersPerShaderStage":           8,
	"maxStorageTexturesPerShaderStage":          4,
	"maxUniformBuffersPerShaderStage":           12,
	"maxUniformBufferBindingSize":               64 << 10,
	"maxStorageBufferBindingSize":               128 << 20,
	"minUniformBufferOffsetAlignment":           256,
	"minStorageBufferOffsetAlignment":           256,
	"maxVertexBuffers":                          8,
	"maxBufferSize":                             256 << 20,
	"maxVertexAttributes":                       16,
	"maxVertexBufferArrayStride":                2048,
	"maxDynamicStorageBuffersPerPipelineLayout": 4,
	"maxInterStageShaderVariables":              16,
	"maxColorAttachments":                       8,
	"maxColorAttachmentBytesPerSample":          32,
	"maxComputeWorkgroupStorageSize":            16 << 10,
	"maxComputeInvocationsPerWorkgroup":         256,
	"maxComputeWorkgroupSizeX":                  256,
	"maxComputeWorkgroupSizeY":                  256,
	"maxComputeWorkgroupSizeZ":                  64,
	"maxComputeWorkgroupsPerDimension":          65535,
}

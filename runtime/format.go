package runtime

import "github.com/wgslgen/wgslgen/runtime/desc"

// Kind is what a shader gets from a texture: Float, Sint, Uint or Depth.
type Kind interface {
	Float | Sint | Uint | Depth
	sample() desc.SampleType
}

// These are the sample types that a [Texture] or a [Format] can have. See [Kind].
type (
	Float struct{}
	Sint  struct{}
	Uint  struct{}
	Depth struct{} // depth, stencil or both
)

func (Float) sample() desc.SampleType { return desc.Float }
func (Sint) sample() desc.SampleType  { return desc.Sint }
func (Uint) sample() desc.SampleType  { return desc.Uint }
func (Depth) sample() desc.SampleType { return desc.Depth }

// Format is a texture format of the kind K, by its name in WebGPU. Compressed
// formats have no constants: write Format[Float]("bc7-rgba-unorm").
type Format[K Kind] desc.Format

// The formats of floats.
const (
	R8Unorm        Format[Float] = "r8unorm"
	R8Snorm        Format[Float] = "r8snorm"
	RG8Unorm       Format[Float] = "rg8unorm"
	RG8Snorm       Format[Float] = "rg8snorm"
	RGBA8Unorm     Format[Float] = "rgba8unorm"
	RGBA8UnormSRGB Format[Float] = "rgba8unorm-srgb"
	RGBA8Snorm     Format[Float] = "rgba8snorm"
	BGRA8Unorm     Format[Float] = "bgra8unorm"
	BGRA8UnormSRGB Format[Float] = "bgra8unorm-srgb"
	R16Unorm       Format[Float] = "r16unorm"
	R16Snorm       Format[Float] = "r16snorm"
	R16Float       Format[Float] = "r16float"
	RG16Unorm      Format[Float] = "rg16unorm"
	RG16Snorm      Format[Float] = "rg16snorm"
	RG16Float      Format[Float] = "rg16float"
	RGBA16Unorm    Format[Float] = "rgba16unorm"
	RGBA16Snorm    Format[Float] = "rgba16snorm"
	RGBA16Float    Format[Float] = "rgba16float"
	R32Float       Format[Float] = "r32float"
	RG32Float      Format[Float] = "rg32float"
	RGBA32Float    Format[Float] = "rgba32float"
	RGB10A2Unorm   Format[Float] = "rgb10a2unorm"
	RG11B10Ufloat  Format[Float] = "rg11b10ufloat"
	RGB9E5Ufloat   Format[Float] = "rgb9e5ufloat"
)

// The formats of unsigned integers.
const (
	R8Uint      Format[Uint] = "r8uint"
	RG8Uint     Format[Uint] = "rg8uint"
	RGBA8Uint   Format[Uint] = "rgba8uint"
	R16Uint     Format[Uint] = "r16uint"
	RG16Uint    Format[Uint] = "rg16uint"
	RGBA16Uint  Format[Uint] = "rgba16uint"
	R32Uint     Format[Uint] = "r32uint"
	RG32Uint    Format[Uint] = "rg32uint"
	RGBA32Uint  Format[Uint] = "rgba32uint"
	RGB10A2Uint Format[Uint] = "rgb10a2uint"
)

// The formats of signed integers.
const (
	R8Sint     Format[Sint] = "r8sint"
	RG8Sint    Format[Sint] = "rg8sint"
	RGBA8Sint  Format[Sint] = "rgba8sint"
	R16Sint    Format[Sint] = "r16sint"
	RG16Sint   Format[Sint] = "rg16sint"
	RGBA16Sint Format[Sint] = "rgba16sint"
	R32Sint    Format[Sint] = "r32sint"
	RG32Sint   Format[Sint] = "rg32sint"
	RGBA32Sint Format[Sint] = "rgba32sint"
)

// The formats of depth and stencil.
const (
	Stencil8             Format[Depth] = "stencil8"
	Depth16Unorm         Format[Depth] = "depth16unorm"
	Depth24Plus          Format[Depth] = "depth24plus"
	Depth24PlusStencil8  Format[Depth] = "depth24plus-stencil8"
	Depth32Float         Format[Depth] = "depth32float"
	Depth32FloatStencil8 Format[Depth] = "depth32float-stencil8"
)

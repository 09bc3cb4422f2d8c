package types

// A Space is an address space.
type Space uint8

// The address spaces. Handle alone has no name in WGSL.
const (
	Function Space = iota + 1
	Private
	Workgroup
	Uniform
	Storage
	Immediate
	Handle
)

func (s Space) String() string {
	return [...]string{"", "function", "private", "workgroup", "uniform", "storage", "immediate", "handle"}[s]
}

// DefaultAccess returns the access mode that s has when none is written.
func (s Space) DefaultAccess() Access {
	if s <= Workgroup {
		return ReadWrite
	}
	return Read
}

// An Access is an access mode, as a set.
type Access uint8

// The access modes.
const (
	Read Access = 1 << iota
	Write
	ReadWrite = Read | Write
)

func (a Access) String() string { return [...]string{"", "read", "write", "read_write"}[a] }

// A TextureKind is the name of a texture type, as an index into Textures.
type TextureKind uint8

// A TextureClass says which template arguments a texture type has, and how it is bound.
type TextureClass uint8

// The classes of texture.
const (
	SampledTexture TextureClass = iota
	DepthTexture
	StorageTexture
	ExternalTexture
)

// Textures describes each TextureKind.
var Textures = [...]struct {
	Name         string
	Class        TextureClass
	Dimension    string // a GPUTextureViewDimension
	Multisampled bool
}{
	{"texture_1d", SampledTexture, "1d", false},
	{"texture_2d", SampledTexture, "2d", false},
	{"texture_2d_array", SampledTexture, "2d-array", false},
	{"texture_3d", SampledTexture, "3d", false},
	{"texture_cube", SampledTexture, "cube", false},
	{"texture_cube_array", SampledTexture, "cube-array", false},
	{"texture_multisampled_2d", SampledTexture, "2d", true},
	{"texture_depth_2d", DepthTexture, "2d", false},
	{"texture_depth_2d_array", DepthTexture, "2d-array", false},
	{"texture_depth_cube", DepthTexture, "cube", false},
	{"texture_depth_cube_array", DepthTexture, "cube-array", false},
	{"texture_depth_multisampled_2d", DepthTexture, "2d", true},
	{"texture_storage_1d", StorageTexture, "1d", false},
	{"texture_storage_2d", StorageTexture, "2d", false},
	{"texture_storage_2d_array", StorageTexture, "2d-array", false},
	{"texture_storage_3d", StorageTexture, "3d", false},
	{"texture_external", ExternalTexture, "2d", false},
}

func (t *Type) textureString() string {
	switch info := Textures[t.Texture]; info.Class {
	case SampledTexture:
		return info.Name + "<" + scalarNames[t.Scalar] + ">"
	case StorageTexture:
		return info.Name + "<" + Formats[t.Format].Name + ", " + t.Access.String() + ">"
	default:
		return info.Name
	}
}

// A Format is a texel format, as an index into Formats.
type Format uint8

// Formats describes each Format.
var Formats = [...]struct {
	Name   string
	Scalar Kind
	Tier1  bool // it came with texture_formats_tier1
}{
	{"rgba8unorm", F32, false}, {"rgba8snorm", F32, false}, {"rgba8uint", U32, false}, {"rgba8sint", I32, false},
	{"rgba16uint", U32, false}, {"rgba16sint", I32, false}, {"rgba16float", F32, false},
	{"r32uint", U32, false}, {"r32sint", I32, false}, {"r32float", F32, false},
	{"rg32uint", U32, false}, {"rg32sint", I32, false}, {"rg32float", F32, false},
	{"rgba32uint", U32, false}, {"rgba32sint", I32, false}, {"rgba32float", F32, false},
	{"bgra8unorm", F32, false},
	{"rgba16unorm", F32, true}, {"rgba16snorm", F32, true},
	{"rg8unorm", F32, true}, {"rg8snorm", F32, true}, {"rg8uint", U32, true}, {"rg8sint", I32, true},
	{"rg16unorm", F32, true}, {"rg16snorm", F32, true}, {"rg16uint", U32, true}, {"rg16sint", I32, true}, {"rg16float", F32, true},
	{"r8unorm", F32, true}, {"r8snorm", F32, true}, {"r8uint", U32, true}, {"r8sint", I32, true},
	{"r16unorm", F32, true}, {"r16snorm", F32, true}, {"r16uint", U32, true}, {"r16sint", I32, true}, {"r16float", F32, true},
	{"rgb10a2unorm", F32, true}, {"rgb10a2uint", U32, true}, {"rg11b10ufloat", F32, true},
}

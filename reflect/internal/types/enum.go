package types

import (
	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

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

// A Texel describes a Format.
type Texel struct {
	Name   string
	Scalar Kind
	Tier1  bool // it came with texture_formats_tier1
	Tier2  bool // it takes texture-formats-tier2 to be read_write
}

// Formats describes each Format: those of WebGPU that a storage texture can have.
var Formats = func() (all []Texel) {
	const tier1, tier2 = "texture-formats-tier1", "texture-formats-tier2"
	scalars := map[desc.SampleType]Kind{desc.Float: F32, desc.Sint: I32, desc.Uint: U32}
	for _, name := range format.Names() {
		if info := format.Of(name); info.Storage != format.Never {
			all = append(all, Texel{string(name), scalars[info.Sample], info.Exists == tier1 || info.Storage == tier1, info.ReadWrite == tier2})
		}
	}
	return all
}()

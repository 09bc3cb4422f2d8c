package driver

import (
	"strings"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// BufferUsage is a set of uses, with WebGPU's bit values.
type BufferUsage uint32

// The uses of a buffer.
const (
	BufferMapRead BufferUsage = 1 << iota
	_
	BufferCopySrc
	BufferCopyDst
	BufferIndex
	BufferVertex
	BufferUniform
	BufferStorage
	BufferIndirect
	BufferQueryResolve
)

// Buffer describes a buffer.
type Buffer struct {
	Label string
	Size  int
	Usage BufferUsage
}

// TextureUsage is a set of uses, with WebGPU's bit values.
type TextureUsage uint32

// The uses of a texture.
const (
	TextureCopySrc TextureUsage = 1 << iota
	TextureCopyDst
	TextureSampled
	TextureStorage
	TextureAttachment
)

// Texture describes a texture. No count is zero.
type Texture struct {
	Label         string
	Format        desc.Format
	Dimension     desc.Dimension // D1, D2 or D3
	Width, Height int
	Layers        int // or the depth of a 3D texture
	Mips, Samples int
	Usage         TextureUsage
	// Twin lets views have the format's [Twin].
	// The texture must then lack TextureStorage. See Info.Twins.
	Twin bool
}

// Twin returns the sRGB form of a plain format, and the plain form of an sRGB one.
func Twin(f desc.Format) desc.Format {
	if plain, ok := strings.CutSuffix(string(f), "-srgb"); ok {
		return desc.Format(plain)
	}
	return f + "-srgb"
}

// Aspect is a part of a depth and stencil format.
type Aspect string

// The aspects.
const (
	AllAspects  Aspect = "all"
	DepthOnly   Aspect = "depth-only"
	StencilOnly Aspect = "stencil-only"
)

// View describes a view of a texture.
type View struct {
	Label         string
	Texture       Handle
	Dimension     desc.Dimension
	Aspect        Aspect
	Mip, Mips     int
	Layer, Layers int
	Format        desc.Format // empty for that of the aspect, or else the twin of a Texture with Twin
}

// Sampler describes a sampler. Its strings are spelled as in WebGPU.
type Sampler struct {
	Label               string
	WrapU, WrapV, WrapW string
	Mag, Min, Mip       string
	MinLOD, MaxLOD      float32 // as they are: a MaxLOD of 0 samples the first level alone
	Anisotropy          int
	Compare             desc.Compare // empty unless it is a comparison sampler
}

// Group describes a bind group.
type Group struct {
	Label   string
	Layout  Handle
	Entries []GroupEntry
}

// GroupEntry binds a buffer range, a view or a sampler.
type GroupEntry struct {
	Binding      int
	Kind         Kind
	Handle       Handle
	Offset, Size int
}

// Stage is an entry point of a shader, with the values of its overrides.
type Stage struct {
	Shader    Handle
	Entry     string
	Constants []Constant
}

// Constant is the value of an override.
type Constant struct {
	Key   string
	Value float64
}

// ComputePipeline describes a compute pipeline.
type ComputePipeline struct {
	Label   string
	Layout  Handle
	Compute Stage
}

// Attachments is what a pipeline or a bundle must know of its pass.
type Attachments struct {
	Colors  []desc.Format // by location; a gap is empty
	Depth   desc.Format   // empty if there is none
	Samples int
}

// IndexSize is the size of an index in bytes: 2, 4, or 0 for none.
type IndexSize uint8

// RenderPipeline describes a render pipeline.
type RenderPipeline struct {
	Label      string
	Layout     Handle
	Vertex     Stage
	Fragment   Stage // its Shader is zero if there is none
	Buffers    []desc.VertexLayout
	StripIndex IndexSize
	Attachments
	// State has every default filled in, except that a Blend stays zero where
	// nothing is blended. Its Overrides are not used: see Stage.Constants.
	State desc.State
}

// Bundle describes a render bundle. Its commands set pipelines, groups and
// buffers, and draw.
type Bundle struct {
	Label string
	Attachments
	DepthReadOnly, StencilReadOnly bool
	Commands                       []Command
}

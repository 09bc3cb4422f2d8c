package desc

// GroupLayout is an explicit bind group layout.
type GroupLayout struct {
	Name     string
	Bindings []Binding // by ascending number
}

// Visibility is a set of shader stages, with WebGPU's bit values.
type Visibility uint8

// The stages.
const (
	Vertex Visibility = 1 << iota
	Fragment
	Compute
)

// BindingType says what a binding holds.
type BindingType string

// The binding types. Those of buffers and samplers are spelled as in WebGPU.
const (
	Uniform             BindingType = "uniform"
	Storage             BindingType = "storage"
	ReadOnlyStorage     BindingType = "read-only-storage"
	FilteringSampler    BindingType = "filtering"
	NonFilteringSampler BindingType = "non-filtering"
	ComparisonSampler   BindingType = "comparison"
	SampledTexture      BindingType = "texture"
	StorageTexture      BindingType = "storage-texture"
)

// IsBuffer reports whether the binding holds a buffer.
func (t BindingType) IsBuffer() bool { return t == Uniform || t == Storage || t == ReadOnlyStorage }

// IsSampler reports whether the binding holds a sampler.
func (t BindingType) IsSampler() bool {
	return t == FilteringSampler || t == NonFilteringSampler || t == ComparisonSampler
}

// Binding is one entry of a bind group layout.
type Binding struct {
	Name       string
	Number     int
	Type       BindingType
	Visibility Visibility
	At         Position

	// Buffers.
	MinSize int
	Dynamic bool // a value per draw, through a dynamic offset

	// Textures.
	Dimension    Dimension
	Sample       SampleType // of a sampled texture
	Multisampled bool
	Format       Format // of a storage texture
	Access       Access // of a storage texture
}

// Writes reports whether a shader can write through the binding.
func (b *Binding) Writes() bool {
	return b.Type == Storage || b.Type == StorageTexture && b.Access != ReadOnly
}

// Format is a texture format, such as "rgba8unorm".
type Format string

// Dimension is the shape of a texture or of a view of one.
type Dimension string

// The dimensions.
const (
	D1        Dimension = "1d"
	D2        Dimension = "2d"
	D2Array   Dimension = "2d-array"
	Cube      Dimension = "cube"
	CubeArray Dimension = "cube-array"
	D3        Dimension = "3d"
)

// SampleType is what a shader gets from a texture.
type SampleType string

// The sample types.
const (
	Float             SampleType = "float"
	UnfilterableFloat SampleType = "unfilterable-float"
	Depth             SampleType = "depth"
	Sint              SampleType = "sint"
	Uint              SampleType = "uint"
)

// Access is what a shader may do to a storage texture.
type Access string

// The access modes.
const (
	WriteOnly Access = "write-only"
	ReadOnly  Access = "read-only"
	ReadWrite Access = "read-write"
)

// VertexLayout is the layout of one vertex buffer.
type VertexLayout struct {
	Stride    int
	Instanced bool // it steps per instance
	// Constant says that it does not step: its first element supplies the locations that a mesh otherwise lacks.
	Constant   bool
	Attributes []Attribute
}

// VertexFormat is the format of a vertex attribute, such as "float32x3".
type VertexFormat string

// Attribute is one value in a vertex buffer.
type Attribute struct {
	Location int
	Format   VertexFormat
	Offset   int
}

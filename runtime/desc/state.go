package desc

// State is all of a pipeline that WGSL cannot say. The zero value draws
// triangle lists, with no culling and no blending. In a pass with a depth
// target, it keeps the nearest fragment of a mesh.
type State struct {
	Topology        Topology
	Cull            Cull
	Front           Winding
	AlphaToCoverage bool

	// DepthTest defaults to Less, and to Always for a full-screen pipeline.
	DepthTest Compare
	// DepthWrite defaults to on, except under the test Equal and for a
	// full-screen pipeline that does not output a depth.
	DepthWrite DepthWrite
	DepthBias  DepthBias
	DepthClamp bool // clamp rather than clip; needs depth-clip-control
	Stencil    Stencil

	// Colors holds the state of each colour target, by location.
	Colors [MaxColorTargets]ColorState

	// Overrides holds the values of overrides, by name.
	Overrides map[string]float64
	// Features holds values for the features that are chosen at run time. See [Pipeline.Choose].
	Features map[string]bool
}

// MaxColorTargets is the most colour targets that a pass can have.
const MaxColorTargets = 8

// Option sets a part of a pipeline's state.
type Option interface{ Apply(*State) }

// Topology says how vertices make primitives.
type Topology string

// The topologies.
const (
	PointList     Topology = "point-list"
	LineList      Topology = "line-list"
	LineStrip     Topology = "line-strip"
	TriangleList  Topology = "triangle-list"
	TriangleStrip Topology = "triangle-strip"
)

// Cull says which triangles are skipped.
type Cull string

// The cull modes.
const (
	CullNone  Cull = "none"
	CullFront Cull = "front"
	CullBack  Cull = "back"
)

// Winding says which triangles face the viewer.
type Winding string

// The windings.
const (
	CounterClockwise Winding = "ccw"
	Clockwise        Winding = "cw"
)

// Compare is a test of a new value against a stored one. As an Option it is the depth test.
type Compare string

// The comparisons.
const (
	Never        Compare = "never"
	Less         Compare = "less"
	Equal        Compare = "equal"
	LessEqual    Compare = "less-equal"
	Greater      Compare = "greater"
	NotEqual     Compare = "not-equal"
	GreaterEqual Compare = "greater-equal"
	Always       Compare = "always"
)

// DepthWrite says whether a pipeline writes depth.
type DepthWrite string

// The depth write modes.
const (
	DepthWriteOn  DepthWrite = "on"
	DepthWriteOff DepthWrite = "off"
)

// DepthBias moves the depth of triangles.
type DepthBias struct {
	Constant     int32
	Slope, Clamp float32
}

// Stencil is the stencil test and what follows from it.
type Stencil struct {
	Front StencilFace
	Back  StencilFace // the same as Front if zero
	// NoRead and NoWrite are the bits that are left out of the test and of writes.
	NoRead, NoWrite uint8
}

// StencilFace is the stencil state of one side. The zero value passes and keeps.
type StencilFace struct {
	Test                  Compare
	Fail, DepthFail, Pass StencilOp
}

// StencilOp is a change to a stencil value.
type StencilOp string

// The stencil operations.
const (
	StencilKeep           StencilOp = "keep"
	StencilZero           StencilOp = "zero"
	StencilReplace        StencilOp = "replace"
	StencilInvert         StencilOp = "invert"
	StencilIncrementClamp StencilOp = "increment-clamp"
	StencilDecrementClamp StencilOp = "decrement-clamp"
	StencilIncrementWrap  StencilOp = "increment-wrap"
	StencilDecrementWrap  StencilOp = "decrement-wrap"
)

// ColorState is how a pipeline writes one colour target.
type ColorState struct {
	Blend  Blend
	Masked Channels // the channels that are not written
}

// Channels is a set of colour channels, with WebGPU's bit values.
type Channels uint8

// The channels.
const (
	Red Channels = 1 << iota
	Green
	Blue
	Alpha
	AllChannels = Red | Green | Blue | Alpha
)

// Apply sets the topology.
func (t Topology) Apply(s *State) { s.Topology = t }

// Apply sets the cull mode.
func (c Cull) Apply(s *State) { s.Cull = c }

// Apply sets the front face.
func (w Winding) Apply(s *State) { s.Front = w }

// Apply sets the depth test.
func (c Compare) Apply(s *State) { s.DepthTest = c }

// Apply turns depth writes on or off.
func (w DepthWrite) Apply(s *State) { s.DepthWrite = w }

// Apply sets the depth bias.
func (b DepthBias) Apply(s *State) { s.DepthBias = b }

// Apply sets the stencil state.
func (t Stencil) Apply(s *State) { s.Stencil = t }

// SetOverride gives an override its value.
func (s *State) SetOverride(name string, value float64) {
	if s.Overrides == nil {
		s.Overrides = map[string]float64{}
	}
	s.Overrides[name] = value
}

// SetFeature gives a feature its value.
func (s *State) SetFeature(name string, on bool) {
	if s.Features == nil {
		s.Features = map[string]bool{}
	}
	s.Features[name] = on
}

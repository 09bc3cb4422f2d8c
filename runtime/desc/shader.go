// Package desc describes shaders and pipelines as plain data. wgslgen writes
// these values, package runtime executes them, and an engine with its own
// render loop can read them. Enumerations are strings, spelled as in WebGPU.
package desc

import (
	"slices"
	"strconv"
)

// GeneratedCodeV2ElseRunGoGenerate is named by generated code. A release that
// cannot run such code drops the name, so that the code stops compiling.
const GeneratedCodeV2ElseRunGoGenerate = true

// Position is a place in a file that the user wrote.
type Position struct {
	File string // slash-separated, from the shader folder
	Line int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Module is one self-contained WGSL source.
type Module struct {
	Path string // slash-separated, from the shader folder
	// Source is standard WGSL: the file, linked and lowered to what every driver gets right.
	Source string
	// Native holds the edits to Source that wgpu-native and Firefox need. See [Module.Edited].
	Native []Edit
	// Forms holds the edits that give its other forms. See [Module.SourceFor].
	Forms FormEdits
	// Prints is its form with print and assert directives, if it has any.
	Prints Printing
	// Lines maps Source back to the files that it was linked from, in
	// ascending order. It is empty when Source is the file at Path.
	Lines []LineRun
	// Needs lists what a device must have to create the module.
	Needs []Need
	// NativeGaps lists the entry points that wgpu-native can make no pipeline of.
	NativeGaps []Gap
	// Features holds the values that WESL's conditions have over those of the project file, for live reload to link with.
	Features []Switch
	// Linking holds the rest of how it was linked.
	Linking Linking
	// Overrides names its overrides. Each of its pipelines takes a value for any of them.
	Overrides []string
	// Choices gives its other combinations, if it tests features that are chosen at run time. See [Module.With].
	Choices *Choices
	// TestBuffers lists the storage buffers of a shader test's entry points.
	TestBuffers []TestBuffer
}

// TestBuffer is a storage buffer of zeros that one entry point of a shader test is given.
type TestBuffer struct {
	Entry, Name    string
	Group, Binding int
	Size           int // in bytes
}

// Switch is the value of a name in WESL's @if.
type Switch struct {
	Name string
	On   bool
}

// Linking says how the generator linked a module.
type Linking struct {
	Constants   []LinkedConstant // from flags and directives
	Pipeline    string           // the one in the project file that it is linked for, whose values win over all others
	WholeGroups bool             // each group of its file counts as declared
	Fixed       []Switch         // the features that other pipelines choose at run time, and that its own fixes
	Compiled    []string         // the settings of the project file that are in the Go, and so cannot be reloaded, as "key=value"
}

// LinkedConstant is the value of a name after constants::, as a WGSL expression.
type LinkedConstant struct{ Name, Value string }

// LineRun says that the lines of a linked source, from First on, were written at From.
type LineRun struct {
	First int
	From  Position
}

// Position returns where a line of Source was written.
func (m *Module) Position(line int) Position {
	at := Position{m.Path, line}
	for _, run := range m.Lines {
		if run.First <= line {
			at = Position{run.From.File, run.From.Line + line - run.First}
		}
	}
	return at
}

// Feature names a device feature, such as "shader-f16", or a WGSL language
// feature, such as "uniform_buffer_standard_layout".
type Feature string

// Need is the first use of a feature in a module.
type Need struct {
	Feature Feature
	At      Position
}

// Gap is an operation that the size of an entry point's workgroup, or of one
// of its arrays, depends on, and that wgpu-native cannot evaluate for overrides.
type Gap struct {
	Entry string
	What  string // such as "call of `mix`"
	At    Position
}

// Stage is an entry point.
type Stage struct {
	Module *Module
	Entry  string
	At     Position
	// Groups holds the bindings that the stage uses, by group number. A gap is nil.
	Groups []*GroupLayout
	// Unused lists the bindings that are in Groups only because a directive declares their group, or for other features.
	Unused []Slot
	// Sampled lists which textures meet which samplers.
	Sampled []Sampling
	// Overrides lists the overrides that the stage uses.
	Overrides []Override
	// Inputs and Outputs list the @location values, by ascending location.
	// Of a dual-source pair, only @blend_src(0) is listed.
	Inputs, Outputs []Varying

	// Vertex stages.
	Buffers            []*VertexLayout // the generated structs that supply Inputs
	ReadsVertexIndex   bool
	ReadsInstanceIndex bool
	Invariant          bool     // the position is @invariant
	PositionAt         Position // where the position is declared

	// Fragment stages.
	Discards    bool // it can discard, or it writes the sample mask
	WritesDepth bool
	WritesMask  bool // it writes the sample mask
	DualSource  bool

	// Compute stages.
	Workgroup      [3]WorkgroupSide
	WorkgroupBytes int // of var<workgroup>, as far as it is known without overrides
	// WorkgroupArrays lists the rest, but for those whose lengths no [Count] can give.
	WorkgroupArrays []WorkgroupArray

	// Parts gives its other combinations of features. See [Stage.With].
	Parts []StagePart
}

// Scalar is the component type of a shader value.
type Scalar string

// The scalars.
const (
	Bool Scalar = "bool"
	F16  Scalar = "f16"
	F32  Scalar = "f32"
	I32  Scalar = "i32"
	U32  Scalar = "u32"
)

// Varying is a @location input or output.
type Varying struct {
	Name       string
	Location   int
	Scalar     Scalar
	Components int
	// Interpolation is the type and the sampling, such as "flat, first".
	// It is empty for the default, and where nothing is interpolated.
	Interpolation string
	At            Position
}

// Slot is the address of a binding.
type Slot struct{ Group, Binding int }

// Sampling says that a stage reads a texture through a sampler.
type Sampling struct{ Texture, Sampler Slot }

// Override is a pipeline constant.
type Override struct {
	Name     string // as the user wrote it
	Key      string // as the driver knows it: the @id, or else the name in Source
	Scalar   Scalar
	Required bool
	At       Position
}

// WorkgroupSide is one side of a workgroup: the value of Override where that is named and set, and Size otherwise.
// Size is zero where it is not a constant. Count is for any other expression of overrides.
type WorkgroupSide struct {
	Size     int
	Override string
	Count    Count
}

// WorkgroupArray is an array in workgroup memory whose length depends on overrides.
type WorkgroupArray struct {
	Length Count
	Stride int
	At     Position
}

// Count is an expression of overrides. It is an Op of WGSL with Args and a result of some Type, or the Key of an override with
// any default as its one Arg, or else Value. A conversion has its type for an Op, and "[]" takes an index and then the elements.
type Count struct {
	Op, Override string
	Args         []Count
	Type         Scalar
	Value        float64
}

// Pipeline is a compute stage, or a vertex stage, a fragment stage or both.
// A fragment stage alone runs on the built-in full-screen triangle, which
// gives it the texture coordinate at the location of its only input.
type Pipeline struct {
	Name                      string
	Vertex, Fragment, Compute *Stage
	// Groups is the pipeline layout, by group number. A nil entry is an empty group.
	Groups []*GroupLayout
	State  State
}

// Stages returns the stages that the pipeline has.
func (p *Pipeline) Stages() []*Stage {
	stages := make([]*Stage, 0, 2)
	for _, s := range [...]*Stage{p.Vertex, p.Fragment, p.Compute} {
		if s != nil {
			stages = append(stages, s)
		}
	}
	return stages
}

// FullScreen reports whether the pipeline draws the built-in triangle.
func (p *Pipeline) FullScreen() bool { return p.Vertex == nil && p.Fragment != nil }

// Uses reports whether a stage of the pipeline uses a binding of its layout.
func (p *Pipeline) Uses(slot Slot) bool {
	unused := false
	for _, s := range [...]*Stage{p.Vertex, p.Fragment, p.Compute} {
		switch {
		case s == nil:
		case slices.Contains(s.Unused, slot):
			unused = true
		case slot.Group < len(s.Groups) && s.Groups[slot.Group].has(slot.Binding):
			return true
		}
	}
	return !unused
}

func (l *GroupLayout) has(number int) bool {
	return l != nil && slices.ContainsFunc(l.Bindings, func(b Binding) bool { return b.Number == number })
}

// Package model works out the Go package for a folder of shaders: which types,
// groups and pipelines it has, and their names. It holds the same desc values
// as the generated code will, and writes no Go.
package model

import (
	"slices"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A Package is all that is generated. Its lists are in order of file and line.
type Package struct {
	Constants []*Constant
	Structs   []*Struct
	Overrides []*Overrides
	Features  []*Feature
	Groups    []*Group
	Targets   []*Targets
	Pipelines []*Pipeline
	Stages    []*Stage
	Modules   []*Module
	// Names holds the package's names. More can be asked for, and then SettleNames gives them out.
	Names *naming.Table
	// Aliases holds the further names of what several declarations have become, by its first.
	Aliases map[string][]string
}

// A Symbol is something with a name in Go.
type Symbol struct {
	Name string
	Doc  string // the author's comment
	// File is the first file that declares it, and Shared says that others do too.
	File   string
	Shared bool

	at     reflect.Location
	pinned bool // the author chose the name
}

// A Constant is a WGSL const.
type Constant struct {
	Symbol
	Type    *Type // nil if the value is too large to write out
	Untyped bool  // an abstract number
	Value   reflect.Value
}

// A Struct is a Go struct for a WGSL struct, for vertex inputs, or for both.
type Struct struct {
	Symbol
	WGSL   string // its name in WGSL; empty if it gathers several inputs
	Fields []Field
	// Host says that the Go struct has the bytes that a shader sees.
	Host bool
	// Size is in bytes. A struct with a Tail ends where that starts.
	Size int
	// Tail is the runtime-sized array at the end, with the type of its elements.
	Tail *Field
	// Vertex is set if a vertex stage reads the struct, and is named VertexName.
	Vertex     *desc.VertexLayout
	VertexName string

	align int // in Go
}

// Overhangs reports whether Go rounds the struct's size up past its tail's offset.
func (s *Struct) Overhangs() bool { return s.Size%s.align != 0 }

// A Field is one field of a Struct.
type Field struct {
	Symbol
	Type   *Type
	Offset int
}

// Overrides is the struct of one module's overrides.
type Overrides struct {
	Symbol
	Fields []*Override
}

// An Override is one field of an Overrides.
type Override struct {
	Symbol
	Desc    desc.Override
	Type    *Type
	Default *reflect.Value // nil unless it is a constant
	Of      *Overrides
}

// A Group is a bind group: a struct of resources, and its layout.
type Group struct {
	Symbol     // Name is that of the struct, which a group with no Fields lacks
	LayoutName string
	Layout     *desc.GroupLayout
	Bindings   []Binding // in the layout's order

	users    []*groupUser
	key      string // all that makes it this group
	declared bool   // by a directive
	// The name that each file asks for, and the one that they ask for together.
	stems      map[nameScope]string
	sharedStem string
}

// Fields returns the bindings that are not dynamic.
func (g *Group) Fields() []Binding {
	isDynamic := func(b Binding) bool { return b.Value != nil }
	if !slices.ContainsFunc(g.Bindings, isDynamic) {
		return g.Bindings
	}
	return slices.DeleteFunc(slices.Clone(g.Bindings), isDynamic)
}

// A Binding is one resource of a Group, or one value per draw.
type Binding struct {
	Symbol
	Resource Resource
	Value    *Type // set if the binding is dynamic
	WGSL     *reflect.Type
}

// A Resource is a type of package runtime, such as Buffer[Camera] or Texture2D[Float].
type Resource struct {
	Name       string
	Head, Elem *Type  // a buffer's type arguments; either may be nil
	Texel      string // a texture's: Float, Sint, Uint or Depth
}

// Targets is the struct of a fragment stage's colour outputs.
type Targets struct {
	Symbol
	Constraint  string // the interface of the structs that have these locations
	OutputsName string
	Outputs     []desc.Varying
	Fields      []Binding // one for each output
}

// A Module is a shader that has entry points.
type Module struct {
	Symbol
	Desc *desc.Module

	shader *Shader
}

// A Stage is an entry point. Name is that of the function that binds its groups.
type Stage struct {
	Symbol
	Signature
	Entry    string // its name in WGSL
	Kind     reflect.Stage
	DescName string
	Desc     *desc.Stage
	Targets  *Targets // nil without colour outputs
	Instance *Struct  // nil without instanced inputs
	// Outputs lists those of Desc in every combination of features.
	Outputs []desc.Varying
	// Unpaired says why no pipeline was inferred for a fragment stage.
	Unpaired string

	shader    *Shader
	entry     *reflect.EntryPoint
	purpose   string // what pipelines are named after
	overrides []*Override
	// writesDepth says that it does so in some combination of features.
	writesDepth bool
}

// A Pipeline is a typed wrapper. Name is that of its type.
type Pipeline struct {
	Symbol
	Signature
	Vertex, Fragment, Compute *Stage
	// New and Add name its constructors. One that draws meshes has no Add.
	New, Add string
	// Run names the function that runs a compute pipeline by itself.
	Run      string
	DescName string
	Desc     *desc.Pipeline
	// Written is its name before any clash is settled.
	Written string

	declared   bool            // by a directive
	otherStems func() []string // what a frame file's pair is called if its name clashes
}

// Stages returns the stages that the pipeline has.
func (p *Pipeline) Stages() []*Stage {
	var stages []*Stage
	for _, s := range [...]*Stage{p.Vertex, p.Fragment, p.Compute} {
		if s != nil {
			stages = append(stages, s)
		}
	}
	return stages
}

// Targets returns the pipeline's colour outputs, or nil.
func (p *Pipeline) Targets() *Targets {
	if p.Fragment == nil {
		return nil
	}
	return p.Fragment.Targets
}

// A Signature is what the functions of a pipeline or a stage take. Each list is
// in the order of the parameters, and the lists come in this order too.
type Signature struct {
	Groups   []GroupParam    // those with fields
	Required []OverrideParam // overrides with no default
	Values   []ValueParam    // dynamic bindings; the index is the runtime's number for each
	// Output names the parameter for the only target of a full-screen pipeline.
	// It is empty if Add takes a targets struct.
	Output string

	groups []*Group // by number
	stem   string   // what its names are made from, unless other files clash with them
}

// A GroupParam is a parameter that takes a bind group.
type GroupParam struct {
	Name    string
	Type    string   // the name that the function's file has for the group
	Setters []string // the methods that replace the group between draws
	Number  int
	Group   *Group
}

// An OverrideParam is a parameter that takes an override's value.
type OverrideParam struct {
	Name     string
	Override *Override
}

// A ValueParam is a parameter that takes a dynamic binding's value.
type ValueParam struct {
	Name    string
	Binding string // its name in WGSL
	Type    *Type
	WGSL    *reflect.Type
}

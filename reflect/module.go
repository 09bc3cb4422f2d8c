// Package reflect checks a WGSL module as WebGPU would and describes what is in it:
// entry points, bindings, memory layouts, constants and comments.
//
// A Module is plain data and encodes as JSON. Its parts point at one another
// and must not be changed.
package reflect

import (
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A Module describes one valid WGSL module. Its lists are in source order.
type Module struct {
	Name string `json:"name"`
	// Source is the linked WGSL. [Module.Lower] makes of it what a driver gets.
	Source string `json:"-"`
	// Lines maps the lines of Source to the files that were linked into it.
	// It is nil if Source is one file as it was written.
	Lines []LineRun `json:"-"`

	Structs     []*Struct     `json:"structs"`
	Constants   []*Constant   `json:"constants,omitempty"`
	Overrides   []*Override   `json:"overrides,omitempty"`
	Bindings    []*Binding    `json:"bindings,omitempty"`
	Immediates  []*Immediate  `json:"immediates,omitempty"`
	EntryPoints []*EntryPoint `json:"entryPoints,omitempty"`
	// Directives holds every //wgslgen: comment, whether or not a Decl has it too.
	Directives []*Directive `json:"directives,omitempty"`
	// DeviceFeatures are the GPUFeatureNames without which a device refuses the module.
	DeviceFeatures []Feature `json:"deviceFeatures,omitempty"`
	// LanguageFeatures are the WGSL language extensions that the module uses or requires.
	LanguageFeatures []Feature   `json:"languageFeatures,omitempty"`
	Warnings         Diagnostics `json:"warnings,omitempty"`

	file        *diag.File // Source, with where each part of it was written
	testBuffers map[*EntryPoint][]desc.TestBuffer
	printing    *printing // if a Loader found print or assert directives
}

// A Decl is what every declaration, struct member and parameter has.
type Decl struct {
	// Name is the name that the author wrote.
	Name string `json:"name"`
	// LinkedName is the name in Module.Source. Only linking makes it differ from Name.
	LinkedName string `json:"-"`
	// Pos marks the name.
	Pos Location `json:"position"`
	// Doc is the comment directly above, or else the one that trails on the same line,
	// without comment marks and directives. Lines are joined by "\n".
	Doc        string       `json:"doc,omitempty"`
	Directives []*Directive `json:"directives,omitempty"`
}

// A Directive is a comment of the form "//wgslgen:name arguments".
type Directive struct {
	Name string   `json:"name"`
	Args string   `json:"args,omitempty"` // without surrounding space
	Pos  Location `json:"position"`       // the whole comment
}

// A Feature is something optional that a module needs, and the first place that needs it.
type Feature struct {
	Name string   `json:"name"`
	Pos  Location `json:"position"`
}

// A Struct is a struct declaration with its memory layout.
type Struct struct {
	Decl
	// Size counts one element of a runtime-sized array at the end.
	Size  int `json:"size"`
	Align int `json:"align"`
	// HostShareable reports whether the struct can be in a buffer: it holds no bool.
	HostShareable bool `json:"hostShareable"`
	// RuntimeSized reports whether the last member is a runtime-sized array.
	RuntimeSized bool      `json:"runtimeSized,omitempty"`
	Members      []*Member `json:"members"`
}

// A Member is one member of a Struct.
type Member struct {
	Decl
	Type   *Type `json:"type"`
	Offset int   `json:"offset"`
	Size   int   `json:"size"`         // its @size, or else its type's
	Align  int   `json:"align"`        // its @align, or else its type's
	IO     *IO   `json:"io,omitempty"` // nil without @location or @builtin
}

// IO holds the attributes of an input or output of a shader stage.
type IO struct {
	// Builtin is the name in @builtin, or "" for a value with a Location.
	Builtin  string `json:"builtin,omitempty"`
	Location int    `json:"location"` // -1 for a built-in value
	BlendSrc int    `json:"blendSrc"` // -1 without @blend_src
	// Interpolation is "perspective", "linear" or "flat", and Sampling is "center", "centroid",
	// "sample", "first" or "either". Defaults are filled in. Both are "" for a built-in value.
	Interpolation string `json:"interpolation,omitempty"`
	Sampling      string `json:"sampling,omitempty"`
	Invariant     bool   `json:"invariant,omitempty"`
}

// A Constant is a const declaration at module scope.
type Constant struct {
	Decl
	Type  *Type `json:"type"`
	Value Value `json:"value"`
}

// A Value is an evaluated constant. Its type says which field holds it.
type Value struct {
	Bool  bool    `json:"bool,omitempty"`
	Int   int64   `json:"int,omitempty"`   // AbstractInt, I32, U32
	Float float64 `json:"float,omitempty"` // AbstractFloat, F32, F16
	// Elems holds a vector's components, a matrix's columns, an array's elements or a struct's
	// members. It is nil for a composite that is zero throughout.
	Elems []Value `json:"elems,omitempty"`
}

// An Override is a pipeline-overridable constant.
type Override struct {
	Decl
	ID   int   `json:"id"` // -1 without @id
	Type *Type `json:"type"`
	// HasDefault reports whether there is an initializer. Default is its value,
	// or nil if it depends on other overrides.
	HasDefault bool   `json:"hasDefault"`
	Default    *Value `json:"default,omitempty"`
}

// A Binding is a variable with @group and @binding.
type Binding struct {
	Decl
	Group   int          `json:"group"`
	Binding int          `json:"binding"`
	Space   AddressSpace `json:"space"`
	// Access is that of a buffer. A storage texture's is in its Type.
	Access Access `json:"access,omitempty"`
	Type   *Type  `json:"type"`
	// MinSize is a buffer's minimum binding size.
	MinSize int `json:"minSize,omitempty"`
}

// An AddressSpace says what kind of resource a Binding is.
type AddressSpace string

// The address spaces of bindings.
const (
	Uniform AddressSpace = "uniform"
	Storage AddressSpace = "storage"
	Handle  AddressSpace = "handle" // textures and samplers
)

// An Access says whether a shader may read or write a resource.
type Access string

// The access modes.
const (
	Read      Access = "read"
	Write     Access = "write"
	ReadWrite Access = "read_write"
)

// An Immediate is a var<immediate>.
type Immediate struct {
	Decl
	Type *Type `json:"type"`
}

// A Stage is the kind of an entry point.
type Stage string

// The shader stages.
const (
	Vertex   Stage = "vertex"
	Fragment Stage = "fragment"
	Compute  Stage = "compute"
)

// An EntryPoint is a function with a stage attribute. What it uses, it uses
// statically: in its own text or in that of any function that it calls.
type EntryPoint struct {
	Decl
	Stage Stage `json:"stage"`
	// WorkgroupSize has three dimensions for a compute stage, and none for the others.
	WorkgroupSize []Extent `json:"workgroupSize,omitempty"`
	// WorkgroupStorage is the bytes that count against maxComputeWorkgroupStorageSize,
	// leaving out arrays whose length depends on an override.
	WorkgroupStorage int        `json:"workgroupStorage,omitempty"`
	Params           []*Param   `json:"params,omitempty"`
	Result           *Type      `json:"result,omitempty"`
	Inputs           []*Varying `json:"inputs,omitempty"`
	Outputs          []*Varying `json:"outputs,omitempty"`
	Discards         bool       `json:"discards,omitempty"`

	// These are in source order. The JSON gives their names.
	Overrides []*Override `json:"-"`
	Bindings  []*Binding  `json:"-"`
	Immediate *Immediate  `json:"-"`
	// Samplings lists each texture and sampler that meet in a built-in function.
	Samplings []Sampling `json:"-"`
}

// A Param is a parameter of an entry point.
type Param struct {
	Decl
	Type *Type `json:"type"`
}

// A Varying is one input or output of an entry point, with structs flattened.
type Varying struct {
	// Decl is that of the struct member or loose parameter. A result that is
	// no struct has no name, and the position of its type.
	Decl
	IO
	Type *Type
	// Param is the parameter that an input came in. It is nil for an output.
	Param *Param
	// Struct is the struct that it is a member of, or nil.
	Struct *Struct
}

// A Sampling is a texture that is sampled or gathered with a sampler.
type Sampling struct {
	Texture, Sampler *Binding
}

// An Extent is one dimension of a workgroup.
type Extent struct {
	// Value is the size if it is a constant, and otherwise 0.
	Value int `json:"value,omitempty"`
	// Override is set if the size is just an override's name.
	Override *Override `json:"-"`
	// Expr is the WGSL text of any size that is not constant.
	Expr string `json:"expr,omitempty"`
}

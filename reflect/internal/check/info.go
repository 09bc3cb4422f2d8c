package check

import (
	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// Info holds the facts about a valid module.
type Info struct {
	// Exprs is indexed by the ID of an expression.
	Exprs []Expr
	// Globals are the module's named declarations, in source order.
	Globals []*Object
	// Funcs are its functions, each after all that it calls.
	Funcs []*Object
	// Needs holds, for each feature, the first place that needs it, or the zero Span.
	Needs [NumFeatures]syntax.Span

	arena  *arena
	values []Value // nil unless the facts come from Evaluated
}

// Value returns what is known of an expression's value. The facts must come from Evaluated.
func (info *Info) Value(id int32) Value { return info.values[info.Exprs[id].valueIndex] }

func (info *Info) valueToSet(id int32) *Value {
	e := &info.Exprs[id]
	if e.valueIndex == 0 {
		e.valueIndex, info.values = int32(len(info.values)), append(info.values, Value{})
	}
	return &info.values[e.valueIndex]
}

// An Expr holds the facts about an expression, before the load rule and automatic conversions apply.
type Expr struct {
	// Type is the expression's type, or the store type of a reference.
	// It is nil for a call that has no result, and for the name of a type, enumerant or function.
	Type *types.Type
	// Object is what an identifier resolves to.
	Object *Object
	// Space and Access are those of a reference, and 0 for a value.
	Space  types.Space
	Access types.Access
	Phase  Phase
	View   View

	valueIndex int32 // in Info.values, or 0: few expressions have a Value
}

// A Value holds what evaluation and conversion make of an expression.
type Value struct {
	// Value is that of a const-expression, in the expression's own type, if Known is set.
	// It is not for one that a && or || leaves out.
	constant.Value
	Known bool
	// As is the type that an abstract expression is converted to, or nil.
	As *types.Type
}

// IsRef reports whether the expression is a reference or a swizzle view.
// The load rule applies wherever such an expression stands for a value.
func (e *Expr) IsRef() bool { return e.Space != 0 }

// A Phase says when the value of an expression is known.
type Phase uint8

// The phases, earliest first.
const (
	ConstPhase Phase = iota
	OverridePhase
	RuntimePhase
)

// A View says how much of its root a reference or pointer covers.
type View uint8

// The views.
const (
	Whole     View = iota
	Part           // a member, element or column
	Component      // one component of a vector
	Swizzle        // several components of a vector, or a selection from such a swizzle
)

// A Behaviour is the set of ways in which control can leave a statement.
type Behaviour uint8

// The ways.
const (
	Next Behaviour = 1 << iota
	Break
	Continue
	Return
)

// An ObjectKind says what a name denotes.
type ObjectKind uint8

// The kinds of object.
const (
	Const ObjectKind = iota
	Override
	Let
	Param
	Var
	Func
	Builtin
	TypeName
	generator
	spaceName
	accessName
	formatName
	sampling // no name denotes one: it is a Sampling as a node of the graph of uses
)

func (k ObjectKind) String() string {
	return [...]string{"a constant", "an override", "a `let` value", "a parameter", "a variable", "a function",
		"a built-in function", "a type", "a type", "an address space", "an access mode", "a texel format"}[k]
}

// An Object is what a name denotes.
type Object struct {
	Kind ObjectKind
	// Space and Access are those of a Var.
	Space  types.Space
	Access types.Access
	// Index is the place of a Param among its function's, or of a global in Info.Globals.
	Index int32
	Name  syntax.Name
	// Decl is a *syntax.Var, *syntax.Field, *syntax.Func, *syntax.Struct or *syntax.Alias, or nil if the object is predeclared.
	Decl syntax.Node
	// Type is a value's type, a Var's store type, a Func's result or the type that is named.
	Type *types.Type
	// Value is that of a Const, or the default of an Override.
	Value *constant.Value
	// Root is the Var or Param that a Let of a pointer, texture or sampler comes from.
	Root    *Object
	Builtin *builtin.Func
	// Viewed is the least size that the views of a buffer need, for the Var or Param that is their root.
	Viewed int64
	// Global is nil for local and predeclared objects.
	*Global

	view     View         // of a Let that is a pointer
	accessed types.Access // what its function does through a Param that is a pointer
	skipped  bool         // a continue statement can jump over its declaration
	blamed   bool         // an error has been laid at its declaration, which explains those at its uses
	depth    int32        // of its scope
	shadows  *Object
}

// IsType reports whether o is a type or a type generator.
func (o *Object) IsType() bool { return asType.fits(o) }

// Predeclared returns what a symbol denotes where nothing hides it, or nil.
func Predeclared(s syntax.Symbol) *Object {
	if int(s) < len(universe) {
		return universe[s]
	}
	return nil
}

// Global holds the facts that only module-scope objects have.
type Global struct {
	// Group and Binding are those of a resource. ID is an override's, or -1.
	Group, Binding, ID int64
	// ConstDefault reports whether an override's initializer is a const-expression.
	ConstDefault bool
	// MemberIO holds the attributes of each member of a struct, or is nil if none is an input or output.
	MemberIO []IO
	Function *Function

	state    state
	uses     []use     // what its declaration names
	reach    []*Object // see summarize
	stamp    int32     // the last traversal that met it
	slot     int32     // its place in what that traversal collects
	sampling Sampling
}

// A Function holds the facts about a user's function.
type Function struct {
	Params []*Object
	// Calls holds the flags of every built-in function that it calls, itself or through others.
	Calls    builtin.Flags
	Discards bool
	// Entry is nil unless the function is an entry point.
	Entry *EntryPoint

	mustUse   bool
	takesRoot bool // some parameter is a pointer, a texture or a sampler
	invalid   bool // its signature has an error
	calls     []callSite
	forbidden [numStages]restriction
	samplings []Sampling // those in which a parameter takes part
}

// A Stage is a shader stage.
type Stage uint8

// The stages.
const (
	Vertex Stage = iota
	Fragment
	Compute
	numStages
)

func (s Stage) String() string { return [...]string{"vertex", "fragment", "compute"}[s] }

// An EntryPoint holds the interface of a shader.
type EntryPoint struct {
	Stage           Stage
	Inputs, Outputs []Varying
	WorkgroupSize   []Extent
	// Uses holds the variables and overrides that are statically accessed, in source order.
	Uses      []*Object
	Samplings []Sampling
}

// An Extent is one argument of @workgroup_size.
type Extent struct {
	Value    int64   // 0 unless it is constant
	Override *Object // if it is just the name of one
	Span     syntax.Span
}

// A Varying is one input or output of an entry point.
type Varying struct {
	IO
	Type *types.Type
	// Param is the parameter that an input comes in.
	Param *Object
	// Struct is the struct that it is the Member'th member of, or nil.
	Struct *Object
	Member int
}

// IO holds the attributes of an input or output.
type IO struct {
	Builtin string
	// Location and BlendSrc are -1 if absent.
	Location, BlendSrc      int64
	Interpolation, Sampling string
	Invariant               bool

	at syntax.Span // the @builtin or else the @location
}

// A Sampling is a texture and a sampler that meet in a built-in function.
type Sampling struct{ Texture, Sampler *Object }

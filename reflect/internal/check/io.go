package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// stages is a set of Stage.
type stages uint8

const (
	inVertex   stages = 1 << Vertex
	inFragment stages = 1 << Fragment
	inCompute  stages = 1 << Compute
)

// A builtinValue is what @builtin can name.
type builtinValue struct {
	name    string
	in, out stages
	typ     *types.Type // nil for clip_distances
	needs   []Feature
}

var builtinValues = [...]builtinValue{
	{"position", inFragment, inVertex, types.Vec(types.F32, 4), nil},
	{"vertex_index", inVertex, 0, u32Type, nil},
	{"instance_index", inVertex, 0, u32Type, nil},
	{"clip_distances", 0, inVertex, nil, []Feature{clipDistances}},
	{"front_facing", inFragment, 0, boolType, nil},
	{"frag_depth", 0, inFragment, f32Type, nil},
	{"primitive_index", inFragment, 0, u32Type, []Feature{primitiveIndex}},
	{"sample_index", inFragment, 0, u32Type, nil},
	{"sample_mask", inFragment, inFragment, u32Type, nil},
	{"global_invocation_id", inCompute, 0, types.Vec(types.U32, 3), nil},
	{"global_invocation_index", inCompute, 0, u32Type, []Feature{linearIndexing}},
	{"local_invocation_id", inCompute, 0, types.Vec(types.U32, 3), nil},
	{"local_invocation_index", inCompute, 0, u32Type, nil},
	{"workgroup_id", inCompute, 0, types.Vec(types.U32, 3), nil},
	{"workgroup_index", inCompute, 0, u32Type, []Feature{linearIndexing}},
	{"num_workgroups", inCompute, 0, types.Vec(types.U32, 3), nil},
	{"subgroup_invocation_id", inCompute | inFragment, 0, u32Type, []Feature{subgroups}},
	{"subgroup_size", inCompute | inFragment, 0, u32Type, []Feature{subgroups}},
	{"subgroup_id", inCompute, 0, u32Type, []Feature{subgroups, subgroupID}},
	{"num_subgroups", inCompute, 0, u32Type, []Feature{subgroups, subgroupID}},
}

func builtinValueNamed(name string) *builtinValue {
	if i := builtinIndex(name); i >= 0 {
		return &builtinValues[i]
	}
	return nil
}

func builtinIndex(name string) int {
	return slices.IndexFunc(builtinValues[:], func(b builtinValue) bool { return b.name == name })
}

// IsSet reports whether there is a @builtin or a @location.
func (io *IO) IsSet() bool { return io.at.End != 0 }

// io checks the IO attributes on something of type t, as far as that is possible without knowing the stage.
func (c *checker) io(attrs *attributes, t *types.Type) IO {
	location, blend := attrs[syntax.AttrLocation], attrs[syntax.AttrBlendSrc]
	io := IO{Location: c.number(location, 0), BlendSrc: c.number(blend, 0)}
	if location != nil {
		io.at, io.Interpolation, io.Sampling = location.Span, "perspective", "center"
		if !t.IsScalarOrVector(types.Numbers) {
			c.errorf(location.Span, "`@location` needs a number or a vector of numbers, but the type is `%s`", t)
		}
	}
	if a := attrs[syntax.AttrBuiltin]; a != nil {
		io.at, io.Builtin = a.Span, c.builtinValue(a, t)
	}
	for _, a := range [...]*syntax.Attr{blend, attrs[syntax.AttrInterpolate]} {
		if a != nil && location == nil {
			c.errorf(a.Span, "`@%s` can only stand beside `@location`", a.Kind)
		}
	}
	if blend != nil {
		c.need(dualSourceBlending, blend.Span)
		if io.BlendSrc > 1 {
			c.errorf(blend.Span, "`@blend_src` must be 0 or 1, but is %d", io.BlendSrc)
		}
	}
	if a := attrs[syntax.AttrInterpolate]; a != nil {
		io.Interpolation, io.Sampling = c.interpolation(a, t)
	}
	if a := attrs[syntax.AttrInvariant]; a != nil {
		io.Invariant = true
		if io.Builtin != "position" {
			c.errorf(a.Span, "`@invariant` can only stand beside `@builtin(position)`")
		}
	}
	return io
}

func (c *checker) builtinValue(a *syntax.Attr, t *types.Type) string {
	b := builtinValueNamed(c.file.Name(a.Names[0].Symbol))
	if b == nil {
		c.unknown(a.Names[0], "built-in value", Words(syntax.AttrBuiltin, 0))
		return ""
	}
	for _, f := range b.needs {
		c.need(f, a.Names[0].Span)
	}
	switch {
	case b.typ == nil && (t.Kind != types.Array || t.Elem != f32Type || t.Len < 1 || t.Len > 8):
		c.errorf(a.Span, "`%s` must be an array of 1 to 8 `f32`, but the type is `%s`", b.name, t)
	case b.typ != nil && t != b.typ:
		c.errorf(a.Span, "`%s` must be `%s`, but the type is `%s`", b.name, b.typ, t)
	}
	switch {
	case len(a.Names) == 1:
	case b.name != "frag_depth":
		c.errorf(a.Names[1].Span, "only `frag_depth` takes a depth mode")
	default:
		c.oneOf(a.Names[1], "depth mode", depthModes)
		c.need(fragmentDepth, a.Span)
	}
	return b.name
}

var (
	depthModes     = []string{"less", "greater"}
	interpolations = []string{"perspective", "linear", "flat"}
	samplings      = []string{"center", "centroid", "sample", "first", "either"}
)

func (c *checker) interpolation(a *syntax.Attr, t *types.Type) (kind, sampling string) {
	kind = c.oneOf(a.Names[0], "interpolation", interpolations)
	choices := samplings[:3]
	if kind == "flat" {
		choices = samplings[3:]
	} else if kind != "" && t.IsScalarOrVector(types.Integers) {
		c.errorf(a.Names[0].Span, "the interpolation of integers must be `flat`")
	}
	if len(a.Names) == 1 {
		return kind, choices[0]
	}
	sampling = c.oneOf(a.Names[1], "sampling", samplings)
	if kind != "" && sampling != "" && !slices.Contains(choices, sampling) {
		c.errorf(a.Names[1].Span, "`%s` interpolation cannot have the sampling `%s`", kind, sampling).
			Helpf("the choices are %s", strings.Join(choices, ", "))
	}
	return kind, sampling
}

// slots records where each location and built-in value was first used.
type slots struct {
	low      [32]syntax.Span // the first locations
	high     map[int64]syntax.Span
	builtins [len(builtinValues)]syntax.Span
}

// claim checks that io's location or built-in value is still free.
func (c *checker) claim(s *slots, io IO) {
	var first syntax.Span
	switch {
	case io.Builtin != "":
		i := builtinIndex(io.Builtin)
		first, s.builtins[i] = s.builtins[i], io.at
	case io.Location < int64(len(s.low)):
		first, s.low[io.Location] = s.low[io.Location], io.at
	default:
		if s.high == nil {
			s.high = map[int64]syntax.Span{}
		}
		first, s.high[io.Location] = s.high[io.Location], io.at
	}
	if first.End != 0 {
		c.errorf(io.at, "`%s` is used twice", io.describe()).Notef(c.at(first), "the other use is here")
	}
}

func (io *IO) describe() string {
	if io.Builtin != "" {
		return "@builtin(" + io.Builtin + ")"
	}
	return fmt.Sprintf("@location(%d)", io.Location)
}

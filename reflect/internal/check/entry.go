package check

import (
	"cmp"
	"math"
	"slices"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// entryPoint checks a function's stage attributes and, if it has one, its inputs and outputs.
func (c *checker) entryPoint(o *Object, d *syntax.Func, attrs *attributes) {
	var entry *EntryPoint
	for stage, kind := range [...]syntax.AttrKind{Vertex: syntax.AttrVertex, Fragment: syntax.AttrFragment, Compute: syntax.AttrCompute} {
		if a := attrs[kind]; a != nil && entry != nil {
			c.errorf(a.Span, "`%s` is already a %s entry point", c.name(d.Name), entry.Stage)
			o.Function.invalid = true
		} else if a != nil {
			entry = c.arena.entries.New()
			entry.Stage = Stage(stage)
		}
	}
	o.Function.Entry = entry
	size, subgroup := attrs[syntax.AttrWorkgroupSize], attrs[syntax.AttrSubgroupSize]
	switch {
	case attrs[syntax.AttrCompute] == nil:
		if a := cmp.Or(size, subgroup); a != nil {
			c.errorf(a.Span, "`@%s` can only stand beside `@compute`", a.Kind)
		}
	case size == nil:
		c.errorf(d.Name.Span, "the compute entry point `%s` needs `@workgroup_size`", c.name(d.Name))
	default:
		entry.WorkgroupSize = c.workgroupSize(size)
		c.subgroupSize(subgroup)
	}
	if entry != nil && !o.Function.invalid {
		c.stageInterface(o, d)
	}
}

func (c *checker) workgroupSize(a *syntax.Attr) []Extent {
	var args [3]operand
	for i, e := range a.Args {
		if !c.integer(&args[i], e, OverridePhase, "a workgroup's size") {
			return nil
		}
	}
	if !c.unify(args[:len(a.Args)], false, "the sizes of a workgroup") {
		return nil
	}
	extents := []Extent{{Value: 1}, {Value: 1}, {Value: 1}}
	total := 1.0
	for i, x := range args[:len(a.Args)] {
		extents[i] = (Extent{Span: x.span})
		if x.Phase != ConstPhase {
			extents[i].Override = x.Object
			continue
		}
		extents[i].Value = x.value.Int()
		if x.value.Int() < 1 {
			c.errorf(x.span, "a workgroup's size must be at least 1, but is %d", x.value.Int())
		}
		total *= float64(x.value.Int())
	}
	if total > math.MaxUint32 {
		c.errorf(a.Span, "this workgroup is too large: the limit is %d invocations", int64(math.MaxUint32))
	}
	return extents
}

func (c *checker) subgroupSize(a *syntax.Attr) {
	if a == nil {
		return
	}
	c.need(subgroupSizeControl, a.Span)
	var x operand
	if c.integer(&x, a.Args[0], OverridePhase, "a subgroup's size") && c.concretize(&x) &&
		x.Phase == ConstPhase && !isPowerOfTwo(x.value.Int()) {
		c.errorf(x.span, "a subgroup's size must be a power of two, but is %d", x.value.Int())
	}
}

// A side is the inputs or the outputs of an entry point, while they are gathered.
type side struct {
	decl   *syntax.Func
	stage  Stage
	output bool
	taken  slots
}

func (s *side) String() string {
	if s.output {
		return "an output of a " + s.stage.String() + " shader"
	}
	return "an input of a " + s.stage.String() + " shader"
}

func (c *checker) stageInterface(o *Object, d *syntax.Func) {
	entry := o.Function.Entry
	in, out := side{decl: d, stage: entry.Stage}, side{decl: d, stage: entry.Stage, output: true}
	for i, field := range d.Params {
		p := o.Function.Params[i]
		c.flatten(&in, Varying{Type: p.Type, Param: p}, field.Attrs, field.Name.Span)
	}
	entry.Inputs, c.varyings = c.arena.varyings.Clone(c.varyings), c.varyings[:0]
	complete := d.Result == nil || c.flatten(&out, Varying{Type: o.Type}, d.ResultAttrs, d.Result.Span)
	entry.Outputs, c.varyings = c.arena.varyings.Clone(c.varyings), c.varyings[:0]
	if entry.Stage == Vertex && complete && !slices.ContainsFunc(entry.Outputs, func(v Varying) bool { return v.Builtin == "position" }) {
		c.errorf(d.Name.Span, "the vertex entry point `%s` must return a `@builtin(position)`", c.name(d.Name))
	}
}

// flatten adds a parameter or a result to a side, and reports whether it has no error.
func (c *checker) flatten(s *side, v Varying, list []*syntax.Attr, at syntax.Span) bool {
	errors := c.errors
	attrs := c.attributes(list, &onEntryIO)
	v.IO = c.io(&attrs, v.Type)
	if c.errors > errors {
		return false
	}
	if v.Type.Kind != types.Struct {
		c.varying(s, v, at)
		return c.errors == errors
	}
	v.Struct = c.structs[v.Type]
	if v.Struct == nil {
		return false
	}
	members := v.Type.Members
	c.spend(32*len(members), at)
	for i, field := range v.Struct.Decl.(*syntax.Struct).Members {
		v.Member, v.Type = i, members[i].Type
		if v.Struct.MemberIO != nil {
			v.IO = v.Struct.MemberIO[i]
		}
		if d := c.varying(s, v, field.Name.Span); d != nil {
			d.Notef(c.at(at), "`%s` has `%s` here", c.name(s.decl.Name), c.nameOf(v.Struct))
		}
	}
	return c.errors == errors
}

// varying adds one input or output to a side, or returns the reason why it cannot be one.
func (c *checker) varying(s *side, v Varying, at syntax.Span) *diag.Diagnostic {
	interpolated := s.stage == Vertex && s.output || s.stage == Fragment && !s.output
	switch {
	case v.Type.Kind == types.Struct:
		return c.errorf(at, "%s cannot be a struct within a struct", s.String())
	case !v.IsSet():
		return c.errorf(at, "%s needs `@location` or `@builtin`", s.String())
	case v.Builtin == "" && v.Location < 0: // its argument has an error
		return nil
	case v.Builtin != "" && v.Location >= 0:
		return c.errorf(v.at, "%s cannot have both `@location` and `@builtin`", s.String())
	case !s.admits(&v.IO):
		return c.errorf(v.at, "`%s` cannot be %s", v.describe(), s.String())
	case v.BlendSrc >= 0 && (s.stage != Fragment || !s.output):
		return c.errorf(v.at, "%s cannot have `@blend_src`", s.String())
	case v.Builtin == "" && interpolated && types.Integers.Has(v.Type.Scalar) && v.Interpolation != "flat":
		return c.errorf(at, "an integer that is %s needs `@interpolate(flat)`", s.String())
	}
	if v.BlendSrc != 1 {
		c.claim(&s.taken, v.IO)
	}
	c.varyings = append(c.varyings, v)
	return nil
}

func (s *side) admits(io *IO) bool {
	if io.Builtin == "" {
		return s.stage != Compute
	}
	b := builtinValueNamed(io.Builtin)
	if s.output {
		return b.out>>s.stage&1 != 0
	}
	return b.in>>s.stage&1 != 0
}

// shader checks what an entry point statically uses.
func (c *checker) shader(o *Object) {
	entry := o.Function.Entry
	c.stageRestrictions(o)
	entry.Uses, entry.Samplings = c.reachable(o)
	resources := make([]*Object, 0, 16)
	var immediate *Object
	for _, v := range entry.Uses {
		switch {
		case v.IsResource() && v.Group >= 0 && v.Binding >= 0:
			resources = append(resources, v)
		case v.Space != types.Immediate:
		case immediate != nil:
			c.declaredHere(c.declaredHere(c.errorf(o.Name.Span, "`%s` uses two immediate variables, and may use only one", c.nameOf(o)), immediate), v)
		default:
			immediate = v
		}
	}
	order := func(a, b *Object) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Binding, b.Binding))
	}
	slices.SortStableFunc(resources, order)
	for i := 1; i < len(resources); i++ {
		if a, b := resources[i-1], resources[i]; order(a, b) == 0 {
			c.declaredHere(c.errorf(b.Name.Span, "`%s` and `%s` both have `@group(%d) @binding(%d)`", c.nameOf(a), c.nameOf(b), a.Group, a.Binding), a).
				Notef(c.at(o.Name.Span), "`%s` uses both", c.nameOf(o))
		}
	}
}

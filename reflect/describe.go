package reflect

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/slab"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// A describer turns the checker's facts into a Module.
type describer struct {
	*Module
	file    *syntax.File
	types   map[*types.Type]*Type
	globals []global // by check.Object.Index
	// directives holds the Module's Directives by the offset of their comments.
	directives map[int32]*Directive
}

// A global is what a variable or override has become, if anything.
type global struct {
	binding   *Binding
	override  *Override
	immediate *Immediate
}

var describers = sync.Pool{New: func() any { return new(describer) }}

func describe(file *syntax.File, info *check.Info) *Module {
	d := describers.Get().(*describer)
	defer d.release()
	d.Module, d.file = &Module{Name: file.Source.Name, Source: file.Source.Text, Structs: []*Struct{}, file: file.Source}, file
	d.globals = append(d.globals, make([]global, len(info.Globals))...)
	if d.types == nil {
		d.types = map[*types.Type]*Type{}
	}
	d.findDirectives()
	for _, o := range info.Globals {
		switch decl := o.Decl.(type) {
		case *syntax.Struct:
			d.Structs = append(d.Structs, d.structure(o, decl))
		case *syntax.Var:
			d.variable(o, decl)
		}
	}
	for _, o := range info.Globals {
		if o.Kind == check.Func && o.Function.Entry != nil {
			d.EntryPoints = append(d.EntryPoints, d.entryPoint(o))
		}
	}
	d.features(info)
	return d.Module
}

// release lets a later describer use the memory that is no part of the Module.
func (d *describer) release() {
	clear(d.globals)
	*d = describer{types: slab.Emptied(d.types), globals: d.globals[:0]}
	describers.Put(d)
}

func (d *describer) features(info *check.Info) {
	for f, at := range info.Needs {
		switch names := check.Features[f]; {
		case at.End == 0:
		case names.Device != "":
			d.DeviceFeatures = append(d.DeviceFeatures, Feature{names.Device, d.file.Source.At(at)})
		default:
			d.LanguageFeatures = append(d.LanguageFeatures, Feature{names.Extension, d.file.Source.At(at)})
		}
	}
}

func (d *describer) decl(node syntax.Node, name syntax.Name) Decl {
	decl := Decl{Name: d.file.WrittenName(name), LinkedName: d.file.Name(name.Symbol), Pos: d.file.Source.At(name.Span)}
	decl.Doc, decl.Directives = d.comments(node)
	return decl
}

func (d *describer) structure(o *check.Object, decl *syntax.Struct) *Struct {
	s := d.typ(o.Type).Struct
	s.Decl = d.decl(decl, decl.Name)
	ios := make([]IO, len(o.MemberIO))
	for i, field := range decl.Members {
		s.Members[i].Decl = d.decl(field, field.Name)
		if o.MemberIO != nil && o.MemberIO[i].IsSet() {
			ios[i] = ioOf(&o.MemberIO[i])
			s.Members[i].IO = &ios[i]
		}
	}
	return s
}

func ioOf(io *check.IO) IO {
	return IO{
		Builtin: io.Builtin, Location: int(io.Location), BlendSrc: int(io.BlendSrc),
		Interpolation: io.Interpolation, Sampling: io.Sampling, Invariant: io.Invariant,
	}
}

func (d *describer) variable(o *check.Object, decl *syntax.Var) {
	switch g := &d.globals[o.Index]; {
	case o.Kind == check.Const:
		d.Constants = append(d.Constants, &Constant{d.decl(decl, decl.Name), d.typ(o.Type), valueOf(*o.Value, o.Type)})
	case o.Kind == check.Override:
		g.override = &Override{Decl: d.decl(decl, decl.Name), ID: int(o.ID), Type: d.typ(o.Type), HasDefault: decl.Init != nil}
		if o.ConstDefault {
			g.override.Default = new(valueOf(*o.Value, o.Type))
		}
		d.Overrides = append(d.Overrides, g.override)
	case o.Space == types.Immediate:
		g.immediate = &Immediate{d.decl(decl, decl.Name), d.typ(o.Type)}
		d.Immediates = append(d.Immediates, g.immediate)
	case o.IsResource():
		g.binding = &Binding{
			Decl: d.decl(decl, decl.Name), Group: int(o.Group), Binding: int(o.Binding),
			Space: AddressSpace(o.Space.String()), Type: d.typ(o.Type),
		}
		if o.Space != types.Handle {
			g.binding.Access, g.binding.MinSize = Access(o.Access.String()), int(cmp.Or(o.Type.Size, o.Viewed))
		}
		d.Bindings = append(d.Bindings, g.binding)
	}
}

func valueOf(v constant.Value, t *types.Type) Value {
	switch {
	case t.Kind == types.Bool:
		return Value{Bool: v.Bool()}
	case types.Integers.Has(t.Kind):
		return Value{Int: v.Int()}
	case types.Floats.Has(t.Kind):
		return Value{Float: v.Float()}
	case v.Parts() == nil:
		return Value{}
	}
	elems := make([]Value, len(v.Parts()))
	for i, part := range v.Parts() {
		elems[i] = valueOf(part, t.Part(i))
	}
	return Value{Elems: elems}
}

func (d *describer) entryPoint(o *check.Object) *EntryPoint {
	decl, entry := o.Decl.(*syntax.Func), o.Function.Entry
	e := &EntryPoint{Decl: d.decl(decl, decl.Name), Stage: Stage(entry.Stage.String()), Discards: o.Function.Discards}
	e.Params = makeAll[Param](len(o.Function.Params))
	for i, p := range o.Function.Params {
		e.Params[i].Decl, e.Params[i].Type = d.decl(p.Decl, p.Name), d.typ(p.Type)
	}
	if o.Type != nil {
		e.Result = d.typ(o.Type)
	}
	e.Inputs, e.Outputs = d.varyings(e, decl, entry.Inputs), d.varyings(e, decl, entry.Outputs)
	for _, size := range entry.WorkgroupSize {
		extent := Extent{Value: int(size.Value)}
		if size.Value == 0 {
			extent.Expr = d.file.Text(size.Span)
		}
		if size.Override != nil {
			extent.Override = d.globals[size.Override.Index].override
		}
		e.WorkgroupSize = append(e.WorkgroupSize, extent)
	}
	d.uses(e, entry)
	return e
}

func (d *describer) varyings(e *EntryPoint, decl *syntax.Func, list []check.Varying) []*Varying {
	all := makeAll[Varying](len(list))
	for i, v := range all {
		from := &list[i]
		v.IO, v.Type = ioOf(&from.IO), d.typ(from.Type)
		if from.Param != nil {
			v.Param = e.Params[from.Param.Index]
		}
		switch {
		case from.Struct != nil:
			v.Struct = d.typ(from.Struct.Type).Struct
			v.Decl = v.Struct.Members[from.Member].Decl
		case v.Param != nil:
			v.Decl = v.Param.Decl
		default:
			v.Pos = d.file.Source.At(decl.Result.Span)
		}
	}
	return all
}

// makeAll returns pointers to n new values, which are allocated together. It returns nil for none.
func makeAll[T any](n int) []*T {
	if n == 0 {
		return nil
	}
	values, pointers := make([]T, n), make([]*T, n)
	for i := range values {
		pointers[i] = &values[i]
	}
	return pointers
}

func (d *describer) uses(e *EntryPoint, entry *check.EntryPoint) {
	for i, o := range entry.Uses {
		switch g := d.globals[o.Index]; {
		case g.binding != nil:
			e.Bindings = append(slices.Grow(e.Bindings, len(entry.Uses)-i), g.binding)
		case g.override != nil:
			e.Overrides = append(e.Overrides, g.override)
		case g.immediate != nil:
			e.Immediate = g.immediate
		case o.Space == types.Workgroup && !o.Type.Is(types.OverrideSized):
			e.WorkgroupStorage += int(types.RoundUp(16, o.Type.Size))
		}
	}
	for _, s := range entry.Samplings {
		e.Samplings = append(e.Samplings, Sampling{d.globals[s.Texture.Index].binding, d.globals[s.Sampler.Index].binding})
	}
}

var (
	kinds = [...]Kind{
		types.AbstractInt: AbstractInt, types.AbstractFloat: AbstractFloat,
		types.I32: I32, types.U32: U32, types.F32: F32, types.F16: F16, types.Bool: Bool,
		types.Vector: Vector, types.Matrix: Matrix, types.Array: Array, types.Struct: Structure, types.Atomic: Atomic,
		types.Buffer: Buffer, types.Sampler: Sampler, types.ComparisonSampler: ComparisonSampler,
	}
	textureKinds = [...]Kind{
		types.SampledTexture: SampledTexture, types.DepthTexture: DepthTexture,
		types.StorageTexture: StorageTexture, types.ExternalTexture: ExternalTexture,
	}
)

// numerics has the scalars, vectors and matrices, which all modules share, by scalar kind, columns and rows.
var numerics [types.Bool + 1][5][5]atomic.Pointer[Type]

func (d *describer) typ(from *types.Type) *Type {
	if from.Kind <= types.Matrix {
		shared := &numerics[from.Scalar][from.Columns][from.Rows]
		if shared.Load() == nil {
			shared.CompareAndSwap(nil, d.newType(from))
		}
		return shared.Load()
	}
	t := d.types[from]
	if t == nil {
		t = d.newType(from)
		d.types[from] = t
	}
	return t
}

func (d *describer) newType(from *types.Type) *Type {
	t := &Type{Kind: kinds[from.Kind], name: from}
	if !from.Is(types.Abstract) {
		t.Size, t.Align = int(from.Size), int(from.Align)
	}
	switch from.Kind {
	case types.Vector, types.Atomic:
		t.Elem, t.Len = d.typ(from.Elem), int(from.Len)
	case types.Matrix:
		t.Elem, t.Columns, t.Rows = d.typ(from.Elem.Elem), int(from.Columns), int(from.Rows)
		t.Stride = t.Size / t.Columns
	case types.Array:
		t.Elem, t.Len = d.typ(from.Elem), int(from.Len)
		t.Stride = t.Size / max(t.Len, 1)
	case types.Buffer:
		t.Len = int(from.Len)
	case types.Struct:
		t.Struct = d.layout(from)
	case types.Texture:
		texture := types.Textures[from.Texture]
		t.Kind, t.Elem = textureKinds[texture.Class], d.typ(types.Scalar(from.Scalar))
		t.Dimension, t.Multisampled = texture.Dimension, texture.Multisampled
		if t.Kind == StorageTexture {
			t.Format, t.Access = types.Formats[from.Format].Name, Access(from.Access.String())
		}
	}
	return t
}

// layout returns a Struct with all that its type tells. Its declaration adds the rest.
func (d *describer) layout(t *types.Type) *Struct {
	s := &Struct{
		Decl: Decl{Name: t.Name, LinkedName: t.Name}, Size: int(t.Size), Align: int(t.Align),
		HostShareable: t.Is(types.HostShareable), RuntimeSized: t.Is(types.RuntimeSized),
		Members: makeAll[Member](len(t.Members)),
	}
	for i, from := range t.Members {
		m := s.Members[i]
		m.Name, m.LinkedName, m.Type = from.Name, from.Name, d.typ(from.Type)
		m.Offset, m.Size, m.Align = int(from.Offset), int(from.Size), int(from.Align)
	}
	return s
}

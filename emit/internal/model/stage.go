package model

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// maxGroups is more bind groups than any device has.
const maxGroups = 64

// addStages adds a shader's overrides, its entry points and its module.
func (b *builder) addStages(s *Shader) {
	overrides := b.addOverrides(s)
	s.stageNamed = map[string]*Stage{}
	for _, e := range s.Module.EntryPoints {
		if b.canRun(e) {
			stage := b.newStage(s, e, overrides)
			s.stages, s.stageNamed[e.Name] = append(s.stages, stage), stage
		}
	}
	b.pkg.Stages = append(b.pkg.Stages, s.stages...)
	if len(s.stages) > 0 {
		s.Lowered.Features, s.Lowered.Linking = b.linking.Features, b.describeLinking(s)
		b.pkg.Modules = append(b.pkg.Modules, &Module{Symbol: fileSymbol(s, "Module"), Desc: &s.Lowered.Module, shader: s})
	}
}

func (b *builder) describeLinking(s *Shader) desc.Linking {
	d := desc.Linking{WholeGroups: b.hasWholeGroups(s)}
	for _, name := range slices.Sorted(maps.Keys(b.linking.Constants)) {
		d.Constants = append(d.Constants, desc.LinkedConstant{Name: name, Value: b.linking.Constants[name]})
	}
	if s.only != nil {
		d.Fixed = s.only.fixedOf(b.Choices)
		if s.only.IsListed() {
			d.Pipeline = s.only.name
		}
	}
	if b.Compiled != nil {
		d.Compiled = b.Compiled(d.Pipeline, s.Choices)
	}
	return d
}

func fileSymbol(s *Shader, suffix string) Symbol {
	name := naming.Exported(naming.Stem(s.Path))
	if s.isHome() {
		name = ""
	}
	return Symbol{Name: s.only.stem() + name + suffix, File: s.Path}
}

func (b *builder) addOverrides(s *Shader) map[*reflect.Override]*Override {
	if len(s.Module.Overrides) == 0 {
		return nil
	}
	all := &Overrides{Symbol: fileSymbol(s, "Overrides")}
	byDecl := map[*reflect.Override]*Override{}
	names := naming.NewScope() // imports can bring two of one name
	var fields []*Symbol
	for _, wgsl := range s.Module.Overrides {
		o := &Override{Symbol: b.symbol(&wgsl.Decl, naming.Constant), Type: b.scalar(wgsl.Type.Kind, natural), Default: wgsl.Default, Of: all}
		if o.Type.Kind == Half {
			o.Type = b.scalar(reflect.F32, natural)
		}
		o.Desc = b.describeOverride(s.Lowered, wgsl, names.Claim(wgsl.Name))
		s.Lowered.Overrides = append(s.Lowered.Overrides, o.Desc.Name)
		all.Fields, fields, byDecl[wgsl] = append(all.Fields, o), append(fields, &o.Symbol), o
	}
	b.nameMembers(fields, "Apply")
	b.pkg.Overrides = append(b.pkg.Overrides, all)
	return byDecl
}

func (b *builder) describeOverride(in *reflect.Lowered, o *reflect.Override, name string) desc.Override {
	d := desc.Override{Name: name, Key: in.Name(&o.Decl), Scalar: desc.Scalar(o.Type.Kind), Required: !o.HasDefault, At: b.position(o.Pos)}
	if o.ID >= 0 {
		d.Key = strconv.Itoa(o.ID)
	}
	return d
}

// canRun warns of an entry point that is valid WGSL but fits no device.
func (b *builder) canRun(e *reflect.EntryPoint) bool {
	for _, v := range e.Bindings {
		if v.Group >= maxGroups {
			b.faults.Warnf(v.Pos, "nothing is generated for `%s`: no device has a group %d", e.Name, v.Group)
			return false
		}
	}
	for _, out := range e.Outputs {
		if e.Stage == reflect.Fragment && out.Location >= desc.MaxColorTargets {
			b.faults.Warnf(out.Pos, "nothing is generated for `%s`: a pass has at most %d colour targets", e.Name, desc.MaxColorTargets)
			return false
		}
	}
	return true
}

func (b *builder) newStage(shader *Shader, e *reflect.EntryPoint, overrides map[*reflect.Override]*Override) *Stage {
	s := &Stage{Symbol: b.symbol(&e.Decl, naming.Exported), Entry: e.Name, Kind: e.Stage, shader: shader, entry: e, purpose: naming.Purpose(e.Name, shader.Path)}
	s.File = shader.Path
	if s.pinned {
		s.purpose, s.pinned = s.Name, false // stages may share a purpose
	}
	s.Desc = b.describeStage(shader.Lowered, e, func(o *reflect.Override) desc.Override { return overrides[o].Desc })
	s.Outputs, s.writesDepth = s.Desc.Outputs, s.Desc.WritesDepth
	for _, o := range e.Overrides {
		s.overrides = append(s.overrides, overrides[o])
	}
	switch e.Stage {
	case reflect.Vertex:
		b.addVertexStructs(s)
	case reflect.Fragment:
		s.Targets = b.targetsOf(s)
	}
	return s
}

// describeStage describes an entry point, but for its groups and its buffers.
func (b *builder) describeStage(in *reflect.Lowered, e *reflect.EntryPoint, override func(*reflect.Override) desc.Override) *desc.Stage {
	d := &desc.Stage{
		Module:          &in.Module,
		Entry:           in.Name(&e.Decl),
		At:              b.position(e.Pos),
		Sampled:         samplings(e),
		Discards:        e.Discards,
		WorkgroupBytes:  e.WorkgroupStorage,
		WorkgroupArrays: in.WorkgroupArrays(e),
	}
	d.Inputs, d.Outputs = e.Located(b.position)
	for _, o := range e.Overrides {
		d.Overrides = append(d.Overrides, override(o))
	}
	for i, side := range e.WorkgroupSize {
		d.Workgroup[i].Size, d.Workgroup[i].Count = side.Value, in.WorkgroupCounts(e)[i]
		if o := side.Override; o != nil {
			d.Workgroup[i].Override = override(o).Name
			if o.Default != nil {
				d.Workgroup[i].Size = int(o.Default.Int)
			}
		}
	}
	b.noteBuiltins(d, e)
	return d
}

func (b *builder) noteBuiltins(d *desc.Stage, e *reflect.EntryPoint) {
	for _, in := range e.Inputs {
		d.ReadsVertexIndex = d.ReadsVertexIndex || in.Builtin == "vertex_index"
		d.ReadsInstanceIndex = d.ReadsInstanceIndex || in.Builtin == "instance_index"
	}
	for _, out := range e.Outputs {
		switch out.Builtin {
		case "position":
			d.Invariant, d.PositionAt = out.Invariant, b.position(out.Pos)
		case "frag_depth":
			d.WritesDepth = true
		case "sample_mask":
			d.Discards, d.WritesMask = true, true
		}
		d.DualSource = d.DualSource || out.BlendSrc == 1
	}
}

// samplings returns which textures meet which samplers, by slot.
func samplings(e *reflect.EntryPoint) []desc.Sampling {
	var list []desc.Sampling
	for _, s := range e.Samplings {
		list = append(list, desc.Sampling{Texture: slotOf(s.Texture), Sampler: slotOf(s.Sampler)})
	}
	slices.SortFunc(list, func(a, b desc.Sampling) int {
		return cmp.Or(compareSlots(a.Texture, b.Texture), compareSlots(a.Sampler, b.Sampler))
	})
	return list
}

func slotOf(v *reflect.Binding) desc.Slot { return desc.Slot{Group: v.Group, Binding: v.Binding} }

func compareSlots(a, b desc.Slot) int {
	return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Binding, b.Binding))
}

// located returns the values that have a @location, in its order. Of a
// dual-source pair it returns the first.
func located(all []*reflect.Varying) []*reflect.Varying {
	list := slices.DeleteFunc(slices.Clone(all), func(v *reflect.Varying) bool { return v.Builtin != "" || v.BlendSrc == 1 })
	slices.SortFunc(list, func(a, b *reflect.Varying) int { return cmp.Compare(a.Location, b.Location) })
	return list
}

// shape returns the scalar and the number of components of an input or output.
func shape(t *reflect.Type) (reflect.Kind, int) {
	if t.Kind == reflect.Vector {
		return t.Elem.Kind, t.Len
	}
	return t.Kind, 1
}

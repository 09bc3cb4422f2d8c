package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/wgslgen/wgslgen/emit/internal/choice"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A Feature is a name in @if that programs choose at run time. Name is that of its option.
type Feature struct {
	Symbol
	WGSL string
}

// A Combination is a shader with one value for each feature.
type Combination struct {
	Module  *reflect.Module
	Lowered *reflect.Lowered
	Values  map[string]bool
}

// DeclareFeatures adds the features that a //wgslgen:features directive names.
func (f *Folder) DeclareFeatures(d *reflect.Directive) (faults diag.List) {
	if d.Args == "" {
		faults.Errorf(d.Pos, "the directive `features` names no feature").Helpf("write it as in //wgslgen:features skinned normal_map")
	}
	for _, at := range fields(d) {
		name := at.Text()
		added := &Feature{Symbol{Name: naming.Exported(name) + "Feature", File: f.Path(at.Filename()), at: at}, name}
		first := slices.IndexFunc(f.Choices, func(other *Feature) bool { return other.WGSL == name })
		switch {
		case name == "true" || name == "false" || unicode.IsDigit([]rune(name)[0]) || !IsLabel(name) || strings.Contains(name, "-"):
			faults.Errorf(at, "`%s` cannot be the name of a feature", name).Helpf("list names with spaces between them, as in //wgslgen:features skinned normal_map")
		case first >= 0:
			f.Choices[first].merge(added.Symbol)
		default:
			f.Choices = append(f.Choices, added)
		}
	}
	return faults
}

// TooManyFeatures returns the fault of a shader that is past the limit.
func (f *Folder) TooManyFeatures(s *Shader) diag.List {
	last := f.Choices[slices.IndexFunc(f.Choices, func(c *Feature) bool { return c.WGSL == s.Choices[len(s.Choices)-1] })]
	return diag.List{diag.Errorf(last.at, "%s and its imports test %d features that are chosen at run time, over the limit of %d: %s",
		s.Path, len(s.Choices), choice.MaxFeatures, strings.Join(s.Choices, ", ")).
		Helpf("make those that change no binding or input overrides, or give some one value with -feature")}
}

// InCombination says, in each of some faults, which values the features had.
func InCombination(faults diag.List, features []string, values map[string]bool) diag.List {
	for _, fault := range faults {
		if fault.Severity == diag.Error && len(features) > 0 {
			fault.Message = fmt.Sprintf("with %s: %s", spell(features, values), fault.Message)
		}
	}
	return faults
}

func spell(features []string, values map[string]bool) string {
	words := make([]string, len(features))
	for i, name := range features {
		words[i] = name
		if !values[name] {
			words[i] = "!" + name
		}
	}
	return "`" + strings.Join(words, " && ") + "`"
}

// Combine gives a shader all its combinations. Its module is that of the default values, until Build unites them.
func (s *Shader) Combine(all []Combination, defaults map[string]bool) {
	slices.SortFunc(all, func(a, b Combination) int { return s.number(a.Values) - s.number(b.Values) })
	usual := all[s.number(defaults)]
	s.Module, s.Lowered = usual.Module, usual.Lowered
	if len(all) > 1 {
		s.combinations, s.usual = all, s.number(defaults)
	}
	for i, c := range s.combinations {
		if c.Lowered != nil { // a file with no entry point has none where it has no override
			s.combinations[i].Module, s.Lowered = c.Lowered.Interface, cmp.Or(s.Lowered, c.Lowered)
		}
	}
}

// number returns a combination as a bit for each of the shader's choices.
func (s *Shader) number(values map[string]bool) (on int) {
	for i, name := range s.Choices {
		if values[name] {
			on |= 1 << i
		}
	}
	return on
}

// addFeatures adds the features' options, and makes the module and the stages of each shader
// that has choices those of its default combination, with the parts that give the others.
func (b *builder) addFeatures() {
	b.pkg.Features = b.Choices
	for _, s := range b.all {
		if s.combinations == nil || len(s.stages) == 0 {
			continue
		}
		var modules []*desc.Module
		for _, c := range s.combinations {
			modules = append(modules, &c.Lowered.Module)
		}
		s.Lowered.Choices = choice.Modules(s.Choices, modules)
		for _, stage := range s.stages {
			var stages []*desc.Stage
			for _, c := range s.combinations {
				stages = append(stages, b.stageIn(c, stage))
			}
			*stage.Desc = *stages[s.usual]
			stage.Desc.Parts = choice.Stages(s.Choices, stages)
		}
	}
	for _, p := range b.pkg.Pipelines {
		if p.Fragment != nil {
			b.checkFits(p)
		}
	}
}

// stageIn describes a stage in one combination. It has the groups and the buffers that suit them all.
func (b *builder) stageIn(c Combination, stage *Stage) *desc.Stage {
	e := entryIn(c, stage.entry)
	d := b.describeStage(c.Lowered, e, func(o *reflect.Override) desc.Override {
		united := stage.overrides[slices.IndexFunc(stage.entry.Overrides, func(u *reflect.Override) bool { return nameOf(&u.Decl) == nameOf(&o.Decl) })]
		return b.describeOverride(c.Lowered, o, united.Desc.Name)
	})
	d.Groups, d.Buffers = stage.Desc.Groups, stage.Desc.Buffers
	for group, layout := range d.Groups {
		for _, binding := range cmp.Or(layout, &desc.GroupLayout{}).Bindings {
			if slot := (desc.Slot{Group: group, Binding: binding.Number}); !slices.ContainsFunc(e.Bindings, func(v *reflect.Binding) bool { return slotOf(v) == slot }) {
				d.Unused = append(d.Unused, slot)
			}
		}
	}
	return d
}

// checkFits reports the first combination in which the stages of a pipeline do not fit.
func (b *builder) checkFits(p *Pipeline) {
	var features []string
	for _, s := range p.Stages() {
		features = append(features, s.shader.Choices...)
	}
	features = slices.Compact(slices.Sorted(slices.Values(features)))
	for on := 0; len(features) > 0 && on < 1<<len(features); on++ {
		values := map[string]bool{}
		for i, name := range features {
			values[name] = on>>i&1 != 0
		}
		if in, _ := plan.Unfed(p.Desc.Vertex.With(values), p.Desc.Fragment.With(values)); in != nil {
			from := "the full-screen triangle"
			if p.Vertex != nil {
				from = "`" + p.Vertex.Entry + "`"
			}
			b.faults.Errorf(declarationOf(p.Fragment.entry.Inputs, in).Pos, "with %s: %s has no output of this type at @location(%d) for the input `%s`",
				spell(features, values), from, in.Location, in.Name).Notef(p.at, "the stages are paired here")
			return
		}
	}
}

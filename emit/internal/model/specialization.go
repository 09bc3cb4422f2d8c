package model

import (
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A Specialization is a pipeline with features or constants of its own, or one from the project file.
// Its files are linked again for it alone, so it has its own Go types wherever those differ.
type Specialization struct {
	Values project.Values
	// Linking has the files that Files returns, as they are with those values.
	Linking

	name     string
	at       reflect.Location
	file     string // the one with its directive; empty for the project file
	settings []state.Setting
}

// The keys by which a pipeline directive fixes values. The first two are followed by a name.
const (
	featureKey       = "feature."
	constantKey      = "constant."
	otherFeaturesKey = "other-features"
)

func fixesValue(key string) bool {
	return strings.HasPrefix(key, featureKey) || strings.HasPrefix(key, constantKey) || key == otherFeaturesKey
}

// isSpecialized reports whether a pipeline directive fixes a feature or a constant.
func isSpecialized(d *reflect.Directive) bool {
	return slices.ContainsFunc(fields(d), func(at reflect.Location) bool {
		key, _, isSetting := strings.Cut(at.Text(), "=")
		return isSetting && fixesValue(key)
	})
}

// Specialize returns what a pipeline directive of a file declares, or nil if it fixes no value or has faults.
func Specialize(file string, d *reflect.Directive) (*Specialization, diag.List) {
	if !isSpecialized(d) {
		return nil, nil
	}
	name, settings, faults := parseSettings(d)
	values := project.Values{Features: map[string]bool{}, Constants: map[string]project.Constant{}, FeatureAt: map[string]diag.Location{}}
	s := &Specialization{Values: values, name: name, at: d.Pos, file: file}
	if name == "" {
		faults.Errorf(d.Pos, "a pipeline with features or constants of its own needs a name").Helpf("put one before the first key")
	}
	for _, setting := range settings {
		if !fixesValue(setting.Key) {
			s.settings = append(s.settings, setting)
		} else if fault := s.fix(setting); fault != nil {
			faults = append(faults, fault)
		}
	}
	if faults != nil {
		return nil, faults
	}
	return s, nil
}

func (s *Specialization) fix(setting state.Setting) *diag.Diagnostic {
	kind, name, named := strings.Cut(setting.Key, ".")
	nameAt := setting.KeyAt
	nameAt.Start = nameAt.End - int32(len(name))
	switch {
	case named && !project.IsName(name):
		return diag.Errorf(setting.KeyAt, "`%s` cannot be the name of a %s", name, kind)
	case strings.HasPrefix(setting.Key, constantKey):
		s.Values.Constants[name] = project.Constant{Name: name, Value: setting.Value, NameAt: nameAt, ValueAt: setting.ValueAt}
	case setting.Value != "true" && setting.Value != "false":
		return diag.Errorf(setting.ValueAt, "`%s` takes true or false", setting.Key)
	case named:
		s.Values.Features[name], s.Values.FeatureAt[name] = setting.Value == "true", nameAt
	default:
		s.Values.Features[project.OtherFeatures] = setting.Value == "true"
	}
	return nil
}

// SpecializeListed returns what a pipeline of the project file declares, or nil if it has faults.
func SpecializeListed(p *project.Pipeline) (*Specialization, diag.List) {
	s := &Specialization{Values: p.Values, name: p.Name, at: p.At}
	var faults diag.List
	for _, n := range p.Settings {
		if slices.Contains(stageKeys, n.Key) && !strings.Contains(n.Text, ":") && n.Text != "none" {
			faults.Errorf(n.At, "`%s` takes a file and an entry point, as in `mesh.wgsl:main`", n.Key)
		} else {
			s.settings = append(s.settings, state.Setting{Key: n.Key, Value: n.Text, KeyAt: n.KeyAt, ValueAt: n.At})
		}
	}
	if p.Name == "" || !IsLabel(p.Name) {
		faults.Errorf(p.At, "`%s` cannot be the name of a pipeline", p.Name)
	} else if faults == nil && len(s.Files()) == 0 {
		faults.Errorf(p.At, "the pipeline has no stage").Helpf(`name one with the key vertex, fragment or compute, as in compute = "sum.wgsl:main"`)
	}
	if faults != nil {
		return nil, faults
	}
	return s, nil
}

// IsListed reports whether the project file declares the pipeline.
func (s *Specialization) IsListed() bool { return s.file == "" }

// fixedOf returns the pipeline's values for those of some features that it fixes.
func (s *Specialization) fixedOf(features []*Feature) (fixed []desc.Switch) {
	for _, f := range features {
		if on, ok := s.Values.Features[f.WGSL]; ok {
			fixed = append(fixed, desc.Switch{Name: f.WGSL, On: on})
		}
	}
	return fixed
}

// At returns where the pipeline is declared.
func (s *Specialization) At() reflect.Location { return s.at }

// A NamedFile is a file that a pipeline takes a stage from.
type NamedFile struct {
	Paths []string // those that its name can mean, the better first
	At    reflect.Location
}

// Files returns the files that the pipeline needs. The first is its home: that of its directive, or else of its last stage.
func (s *Specialization) Files() (files []NamedFile) {
	if !s.IsListed() {
		files = append(files, NamedFile{[]string{s.file}, s.at})
	}
	for _, key := range slices.Backward(stageKeys) {
		for _, setting := range s.settings {
			if colon := strings.LastIndex(setting.Value, ":"); setting.Key == key && colon >= 0 {
				files = append(files, NamedFile{resolve(s.file, setting.Value[:colon]), setting.ValueAt})
			}
		}
	}
	return files
}

// Explain adds, to each fault of the pipeline's files, that it is this pipeline's values that they have.
func (s *Specialization) Explain(faults diag.List) diag.List {
	for i, fault := range faults {
		if fault.Severity == diag.Error {
			faults[i] = new(*fault)
			faults[i].Notes = append(slices.Clip(fault.Notes), diag.Note{At: s.at, Message: "with the values of the pipeline `" + s.name + "`"})
		}
	}
	return faults
}

// stem returns what goes before the names that only this pipeline has. The receiver may be nil.
func (s *Specialization) stem() string {
	if s == nil {
		return ""
	}
	return naming.Exported(s.name)
}

// isHome reports whether a shader is the home of a specialization, as that links it.
func (s *Shader) isHome() bool { return s.only != nil && s == s.only.Shaders[0] }

// directiveIn returns the pipeline's directive in one linking of its home, or nil if a condition leaves that out.
func (s *Specialization) directiveIn(home *Shader) *reflect.Directive {
	for _, d := range home.Module.Directives {
		if d.Pos.Start == s.at.Start && d.Pos.Filename() == s.at.Filename() {
			return d
		}
	}
	return nil
}

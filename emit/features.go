package emit

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/wgslgen/wgslgen/emit/internal/choice"
	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/internal/suggest"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A survey is what must be known of all of a folder's shaders before any one is loaded.
type survey struct {
	directives map[string][]*reflect.Directive // of features and pipelines, by path
	tested     func() map[string]bool          // the words of all conditions
}

func surveyOf(p *project.Project) *survey {
	loader := reflect.LoaderOf(p)
	paths, _ := loader.Shaders() // loading reports it
	directives := make([][]*reflect.Directive, len(paths))
	_ = eachFile(p.FS(), paths, func(i int) error { // it cannot fail
		directives[i] = loader.Directives(paths[i], "features", "pipeline")
		return nil
	})
	s := &survey{map[string][]*reflect.Directive{}, sync.OnceValue(loader.AllTested)}
	for i, file := range paths {
		s.directives[file] = directives[i]
	}
	return s
}

// findFeatures gives every feature its value, and makes the loader. One that a
// directive leaves to run time is off there, unless the project says otherwise.
func (l *loader) findFeatures() (faults diag.List) {
	if l.survey == nil {
		l.survey = surveyOf(l.project)
	}
	l.features, l.pipelines = map[string]bool{}, map[string][]*reflect.Directive{}
	for _, file := range slices.Sorted(maps.Keys(l.survey.directives)) {
		for _, d := range l.survey.directives[file] {
			if d.Name == "pipeline" {
				l.pipelines[file] = append(l.pipelines[file], d)
			} else {
				faults = append(faults, l.folder.DeclareFeatures(d)...)
			}
		}
	}
	for _, f := range l.folder.Choices {
		l.features[f.WGSL], l.choices = l.project.Features[f.WGSL], append(l.choices, f.WGSL)
	}
	slices.Sort(l.choices)
	maps.Copy(l.features, l.options.Features)
	l.useFeatures()
	return faults
}

// useFeatures makes the loader for the features' values, and records those for generated code.
func (l *loader) useFeatures() {
	for _, name := range slices.Sorted(maps.Keys(l.features)) {
		l.folder.Features = append(l.folder.Features, desc.Switch{Name: name, On: l.features[name]})
	}
	l.Loader = reflect.LoaderOf(l.project.With(project.Values{Features: l.features}))
}

// untestedFeatures warns of each feature that the project file or a directive names, and no condition does.
// It may be misspelt, which other-features would hide.
func (l *loader) untestedFeatures() (warnings diag.List) {
	named := []map[string]diag.Location{l.project.FeatureAt}
	for _, s := range l.folder.Specializations {
		named = append(named, s.Values.FeatureAt)
	}
	tested := l.survey.tested
	for _, places := range named {
		for name, at := range places {
			if !tested()[name] {
				warnings.Errorf(at, "no condition names the feature `%s`", name).DidYouMean(suggest.Closest(name, maps.Keys(tested()))).Severity = diag.Warning
			}
		}
	}
	return warnings
}

// loadWith loads a file in one combination of features. After an error, the shader has no module.
func loadWith(from *reflect.Loader, path string) (*model.Shader, error) {
	s := &model.Shader{Path: path}
	module, err := from.Load(path)
	if err == nil && len(module.EntryPoints)+len(module.Overrides) > 0 {
		s.Lowered, err = module.Lower(path)
	}
	if err == nil {
		s.Module = module
	}
	return s, err
}

// loadShader loads a file, in every combination of the features that it leaves to run time.
func (l *loader) loadShader(path string) (*model.Shader, error) {
	if len(l.choices) == 0 || l.IsTest(path) {
		return loadWith(l.Loader, path)
	}
	s := &model.Shader{Path: path}
	loaded := map[string]model.Combination{} // by the values of all features
	for next := 0; next < 1<<len(s.Choices); next++ {
		values := maps.Clone(l.features)
		for i, name := range s.Choices {
			values[name] = values[name] != (next>>i&1 != 0)
		}
		if _, done := loaded[fmt.Sprint(values)]; done {
			continue
		}
		loader := reflect.LoaderOf(l.project.With(project.Values{Features: values}))
		one, err := loadWith(loader, path)
		if faults, ok := errors.AsType[diag.List](err); ok && next > 0 {
			return s, model.InCombination(faults, s.Choices, values)
		} else if ok {
			return s, model.InCombination(faults, loader.Tested(l.choices), values)
		} else if err != nil {
			return s, err
		}
		loaded[fmt.Sprint(values)] = model.Combination{Module: one.Module, Lowered: one.Lowered, Values: values}
		// A condition can bring an import, whose own conditions name more features.
		if tested := slices.Compact(slices.Sorted(slices.Values(append(loader.Tested(l.choices), s.Choices...)))); len(tested) > len(s.Choices) {
			s.Choices, next = tested, 0
		}
		if len(s.Choices) > choice.MaxFeatures {
			return s, l.folder.TooManyFeatures(s)
		}
	}
	s.Combine(slices.Collect(maps.Values(loaded)), l.features)
	return s, nil
}

package link

import (
	"maps"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// constantsPackage starts the path of a constant that the project gives.
const constantsPackage = "constants"

// values are the features and the constants of one package's files.
type values struct {
	project.Values
	mode syntax.Mode
}

func (f *Folder) valuesIn(pkg *project.Package) *values {
	return f.values.get(pkg.Prefix, func() *values {
		v := &values{Values: pkg.Defaults.With(f.project.Values)}
		v.mode = syntax.WESL(v.Features)
		if on, ok := v.Features[project.OtherFeatures]; ok {
			v.mode = v.mode.Otherwise(on)
		}
		if f.recovers {
			v.mode = v.mode.Recovering()
		}
		return v
	})
}

// constantNamed returns the declaration of a name after constants::.
func (m *module) constantNamed(name syntax.Name, faults *diag.List) *item {
	word, known := m.text(name), m.folder.valuesIn(m.pkg).Constants
	c, ok := known[word]
	if !ok {
		faults.Errorf(m.at(name.Span), "the constant `%s` has no value", word).
			Helpf("pass -constant %s=VALUE, or add it to `constants` under [wgslgen] in %s", word, project.FileName).
			DidYouMean(m.suggest(word, m.pkg.Prefix+"@"+constantsPackage, len(known), maps.Keys(known)))
		return nil
	}
	declared := m.folder.constants.get(c.NameAt.String(), func() *module { return m.folder.declare(c) })
	if declared == nil {
		faults.Errorf(c.ValueAt, "the value of `%s` is not one WGSL expression", word).Helpf("write it as in 16u, 0.5 or vec2(1, 2)")
		return nil
	}
	return declared.items[0]
}

// declare returns a module with only a constant, or nil if its value is more or less than an expression.
func (f *Folder) declare(c project.Constant) *module {
	tree, _ := syntax.Parse(diag.NewFile(project.ConstantsPath, "const "+c.Name+" = "+c.Value+";"), syntax.WGSL)
	if tree == nil || len(tree.Comments) > 0 || strings.ContainsAny(c.Value, ";\n") {
		return nil
	}
	m := &module{folder: f, path: project.ConstantsPath, pkg: &project.Package{}, constant: &c, tree: tree}
	return m.index()
}

// unset returns a fault for each feature that the module's conditions name, and that has no value.
func (m *module) unset() (faults diag.List) {
	known := m.folder.valuesIn(m.pkg).Features
	for _, name := range m.tree.WESL.Unset {
		word := m.text(name)
		faults.Errorf(m.at(name.Span), "the feature `%s` has no value", word).
			Helpf("pass -feature %s=true or =false; -other-features=false makes all the rest false; %s can say either", word, project.FileName).
			DidYouMean(m.suggest(word, m.pkg.Prefix+"@if", len(known), maps.Keys(known)))
	}
	return faults
}

// allUnset is unset for the module and for all that it could import, whatever values those features get.
func (m *module) allUnset() (faults diag.List) {
	seen := map[*module]bool{m: true, nil: true}
	for queue := []*module{m.index()}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		if from.tree.WESL == nil {
			continue
		}
		faults = append(faults, from.unset()...)
		var paths [][]syntax.Name
		for _, imp := range from.wesl.Imports {
			if imp.IsWildcard() {
				paths = append(paths, imp.Path)
			} else if len(imp.Path) > 1 {
				paths = append(paths, imp.Path[:len(imp.Path)-1])
			}
		}
		for _, qualifier := range from.wesl.Qualifiers {
			paths = append(paths, from.expand(qualifier))
		}
		for _, path := range paths {
			if next := from.parsedAt(path, new(diag.List)); !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return faults
}

// unsetFeature returns the feature that a diagnostic says has no value, or "".
func unsetFeature(d *diag.Diagnostic) string {
	if strings.HasSuffix(d.Message, "the feature `"+d.At.Text()+"` has no value") && d.Severity == diag.Error {
		return d.At.Text()
	}
	return ""
}

func isUnset(d *diag.Diagnostic) bool { return unsetFeature(d) != "" }

// OncePerFeature returns diagnostics, sorted, with only the first about each feature that has no value.
func OncePerFeature(all diag.List) diag.List {
	told := map[string]bool{}
	return slices.DeleteFunc(all.Sorted(), func(d *diag.Diagnostic) bool {
		feature := unsetFeature(d)
		again := told[feature]
		told[feature] = feature != ""
		return again
	})
}

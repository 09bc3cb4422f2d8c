package model

import (
	"cmp"
	"slices"

	"github.com/wgslgen/wgslgen/reflect"
)

// At returns where the first of the declarations that have become the symbol is.
func (s *Symbol) At() reflect.Location { return s.at }

// EntryPoint returns what the stage was made from.
func (s *Stage) EntryPoint() *reflect.EntryPoint { return s.entry }

// IsNamedAfter reports whether a pipeline has its name from that of an entry point.
func (p *Pipeline) IsNamedAfter(s *Stage) bool { return !p.pinned && p.last() == s }

// Part returns the part of a package that a declaration of a file has become, or a member of that.
// If it has become a field, that is named too.
func (f *Folder) Part(pkg *Package, filename, name, member string) (part *Package, field string) {
	part = new(Package)
	is := func(at reflect.Location) bool { return at.Filename() == filename && at.Text() == name }
	for _, s := range f.Shaders {
		part.Structs, part.Constants = appendMentioned(part.Structs, s.structs, is), appendMentioned(part.Constants, s.constants, is)
	}
	if member != "" {
		for _, s := range part.Structs {
			if i := slices.IndexFunc(s.Fields, func(f Field) bool { return f.at.Text() == member }); i >= 0 {
				return &Package{Structs: []*Struct{s}}, s.Fields[i].Name
			}
		}
		return new(Package), ""
	}
	for _, all := range pkg.Overrides {
		if i := slices.IndexFunc(all.Fields, func(o *Override) bool { return is(o.at) }); i >= 0 {
			part.Overrides, field = append(part.Overrides, all), all.Fields[i].Name
		}
	}
	for _, p := range pkg.Pipelines {
		if slices.ContainsFunc(p.Stages(), func(s *Stage) bool { return is(s.at) }) {
			part.Pipelines = append(part.Pipelines, p)
		}
	}
	for _, s := range pkg.Stages {
		if is(s.at) && part.Pipelines == nil {
			part.Stages = append(part.Stages, s)
		}
		for _, v := range s.entry.Bindings {
			if is(v.Pos) {
				field = cmp.Or(part.addBinding(pkg, s, v), field)
			}
		}
	}
	return part, field
}

func appendMentioned[T comparable](list []T, mentions []mention[T], is func(reflect.Location) bool) []T {
	for _, m := range mentions {
		if is(m.at) && !slices.Contains(list, m.of) {
			list = append(list, m.of)
		}
	}
	return list
}

// addBinding adds the groups that have a stage's binding as a field, which it returns, or else the pipelines that take its value.
func (part *Package) addBinding(pkg *Package, s *Stage, v *reflect.Binding) (field string) {
	for _, p := range pkg.Pipelines {
		if !slices.Contains(p.Stages(), s) || v.Group >= len(p.groups) || p.groups[v.Group] == nil {
			continue
		}
		g := p.groups[v.Group]
		for i, b := range g.Bindings {
			switch {
			case g.Layout.Bindings[i].Number != v.Binding:
			case b.Value == nil:
				field = b.Name
				if !slices.Contains(part.Groups, g) {
					part.Groups = append(part.Groups, g)
				}
			case !slices.Contains(part.Pipelines, p):
				part.Pipelines = append(part.Pipelines, p)
			}
		}
	}
	return field
}

// DirectiveNames returns the names of the directives, sorted.
func DirectiveNames() []string {
	names := slices.Clone(freeDirectives)
	for _, r := range directiveRules {
		names = append(names, r.name)
	}
	slices.Sort(names)
	return names
}

// DirectivePlace says what a directive goes on, or returns "" for one that belongs to no declaration.
func DirectivePlace(name string) string {
	if i := slices.IndexFunc(directiveRules, func(r directiveRule) bool { return r.name == name }); i >= 0 {
		return directiveRules[i].where
	}
	return ""
}

// PipelineKeys returns the keys of a pipeline directive that are not of render state. One that ends in a period takes a name.
func PipelineKeys() []string {
	return append(slices.Clone(stageKeys), featureKey, constantKey, otherFeaturesKey)
}

// Fields returns the words of a directive's arguments.
func Fields(d *reflect.Directive) []reflect.Location { return fields(d) }

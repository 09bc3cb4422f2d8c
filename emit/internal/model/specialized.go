package model

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect"
)

// An entryID is the same for an entry point however its file is linked.
type entryID struct{ file, name string }

// addSpecialization adds a pipeline, and of its files' stages only those that it has.
func (b *builder) addSpecialization(s *Specialization) {
	home := s.Shaders[0]
	for _, shader := range slices.Concat(s.Shaders, s.Lenders) {
		shader.only, shader.Guest = s, true
	}
	if home.Module != nil && !s.IsListed() && s.directiveIn(home) == nil {
		b.checkDropped(s)
		return
	}
	stages, modules := len(b.pkg.Stages), len(b.pkg.Modules)
	b.addLinking(&s.Linking)
	var p *Pipeline
	if !slices.ContainsFunc(s.Shaders, func(shader *Shader) bool { return shader.Module == nil }) {
		p = b.specializedPipeline(s)
	}
	if p == nil {
		b.pkg.Stages, b.pkg.Modules = b.pkg.Stages[:stages], b.pkg.Modules[:modules]
		for _, shader := range s.Shaders {
			shader.stages, b.failed[shader.Path] = nil, true
		}
		return
	}
	b.pkg.Pipelines, b.pkg.Stages = append(b.pkg.Pipelines, p), append(b.pkg.Stages[:stages], p.Stages()...)
	for _, stage := range p.Stages() {
		stage.purpose, stage.Unpaired = s.name, ""
		b.taken[entryID{stage.File, stage.Entry}] = b.taken[entryID{stage.File, stage.Entry}] || stage.shader == home
	}
	for _, shader := range s.Shaders {
		shader.stages = slices.DeleteFunc(shader.stages, func(stage *Stage) bool { return !slices.Contains(p.Stages(), stage) })
	}
	used := slices.DeleteFunc(b.pkg.Modules[modules:], func(m *Module) bool { return len(m.shader.stages) == 0 })
	b.pkg.Modules = b.pkg.Modules[:modules+len(used)]
}

// checkDropped warns of a directive that its own values leave out, unless the folder's do so too.
func (b *builder) checkDropped(s *Specialization) {
	if !slices.ContainsFunc(b.Shaders, func(own *Shader) bool { return own.Path == s.file && own.Module != nil && s.directiveIn(own) == nil }) {
		b.faults.Errorf(s.at, "there is no pipeline `%s`, as with its values a condition drops this directive", s.name).
			Helpf("a comment goes with the declaration below it: move it, or put a blank line after it").Severity = diag.Warning
	}
}

func (b *builder) specializedPipeline(s *Specialization) *Pipeline {
	home, from := s.Shaders[0], &Shader{}
	var above *Stage
	if !s.IsListed() {
		from, above = home, stagesBelow(home)[s.directiveIn(home)]
	}
	d, ok := b.declaration(from, s.at, s.name, s.settings, above)
	if !ok || !b.complete(d, byStage(b.infer(home))) || !b.checkStages(d) {
		return nil
	}
	return b.declare(home, d)
}

// dropReplaced leaves out each file whose every entry point is in a specialization, unless something else needs it.
// Such a file need not be valid, or even have values for its features, outside those pipelines.
func (b *builder) dropReplaced() {
	needed, lends, linked := map[string]bool{}, map[string]bool{}, map[string][]*Shader{}
	for _, s := range b.Specializations {
		for _, shader := range s.Shaders {
			linked[shader.Path] = append(linked[shader.Path], shader)
		}
	}
	if len(linked) == 0 {
		return
	}
	for _, file := range b.NamedFiles() {
		needed[file] = true
	}
	own := map[string]*Shader{}
	for _, s := range b.Shaders {
		own[s.Path] = s
		if s.Module != nil {
			for _, v := range s.Module.Bindings {
				lends[b.Path(v.Pos.Filename())] = lends[b.Path(v.Pos.Filename())] || b.Path(v.Pos.Filename()) != s.Path
			}
		}
	}
	for file, shaders := range linked {
		b.Replaced[file] = !needed[file] && b.replaces(shaders, own[file])
	}
	for _, s := range b.Shaders {
		if b.Replaced[s.Path] && lends[s.Path] && s.Module != nil {
			b.Lenders = append(b.Lenders, s)
		}
	}
	b.Shaders = slices.DeleteFunc(b.Shaders, func(s *Shader) bool { return b.Replaced[s.Path] })
}

// replaces reports whether the linkings of a file for specializations leave nothing to its own, which may be nil.
func (b *builder) replaces(linked []*Shader, own *Shader) bool {
	file, isValid := linked[0].Path, own != nil && own.Module != nil
	if isValid {
		linked = []*Shader{own}
	} else if b.failed[file] { // its own faults would only add to those
		return true
	}
	entries := 0
	for _, s := range linked {
		if s.Module == nil {
			continue
		}
		for _, e := range s.Module.EntryPoints {
			inHome, used := b.taken[entryID{file, e.Name}]
			entries++
			if !used || isValid && !inHome {
				return false
			}
		}
		if slices.ContainsFunc(s.Module.Directives, func(d *reflect.Directive) bool { return b.declaresPlainly(s, d) }) {
			return false
		}
	}
	return entries > 0
}

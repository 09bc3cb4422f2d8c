package model

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/reflect"
)

// joinNamesakes pairs stages that are kept in separate files, as in sky.vert.wgsl
// and sky.frag.wgsl: the only vertex stage and the only fragment stage of a name
// in a folder, if they fit and nothing else has paired either. The pipeline of
// vertex.wgsl and fragment.wgsl is named after the folder.
func (b *builder) joinNamesakes() {
	paired := map[*Stage]bool{}
	for _, s := range b.pkg.Stages {
		paired[s] = b.taken[entryID{s.File, s.Entry}]
	}
	for _, p := range b.pkg.Pipelines {
		for _, s := range p.Stages() {
			paired[s] = paired[s] || p.declared || len(p.Stages()) > 1
		}
	}
	namesakes := map[namesake][]*Stage{}
	for _, s := range b.pkg.Stages {
		if key := namesakeOf(s, s.Kind); s.shader.only == nil {
			namesakes[key] = append(namesakes[key], s)
		}
	}
	var pipelines []*Pipeline
	joined := map[*Stage]bool{}
	for _, fragment := range b.pkg.Stages {
		vertices := namesakes[namesakeOf(fragment, reflect.Vertex)]
		if fragment.Kind != reflect.Fragment || len(vertices) != 1 || len(namesakes[namesakeOf(fragment, reflect.Fragment)]) != 1 {
			continue
		}
		if vertex := vertices[0]; vertex.File != fragment.File && !paired[vertex] && !paired[fragment] && b.misfit(vertex, fragment) == nil {
			p := newPipeline(vertex, fragment)
			if naming.IsStage(fragment.purpose) {
				name := cmp.Or(strings.Trim(path.Base(path.Dir(fragment.File)), "."), "main")
				p.Name, p.Desc.Name = naming.Exported(name), naming.Snake(name)
			}
			pipelines = append(pipelines, p)
			joined[vertex], joined[fragment], fragment.Unpaired = true, true, ""
		}
	}
	b.pkg.Pipelines = append(slices.DeleteFunc(b.pkg.Pipelines, func(p *Pipeline) bool { return joined[p.last()] }), pipelines...)
}

// A namesake is what the stages of one kind and name in a folder have in common.
type namesake struct {
	folder, purpose string
	kind            reflect.Stage
}

func namesakeOf(s *Stage, kind reflect.Stage) namesake {
	if naming.IsStage(s.purpose) {
		return namesake{path.Dir(s.File), "", kind}
	}
	return namesake{path.Dir(s.File), s.purpose, kind}
}

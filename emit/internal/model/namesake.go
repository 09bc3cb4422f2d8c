package model

import (
	"path"
	"slices"

	"github.com/wgslgen/wgslgen/reflect"
)

// joinNamesakes pairs stages that are kept in separate files, as in sky.vert.wgsl
// and sky.frag.wgsl: the only vertex stage and the only fragment stage of a name
// in a folder, if they fit and nothing else has paired either.
func (b *builder) joinNamesakes() {
	paired := map[*Stage]bool{}
	for _, p := range b.pkg.Pipelines {
		for _, s := range p.Stages() {
			paired[s] = paired[s] || p.declared || len(p.Stages()) > 1
		}
	}
	namesakes := map[namesake][]*Stage{}
	for _, s := range b.pkg.Stages {
		key := namesakeOf(s, s.Kind)
		namesakes[key] = append(namesakes[key], s)
	}
	var pipelines []*Pipeline
	joined := map[*Stage]bool{}
	for _, fragment := range b.pkg.Stages {
		vertices := namesakes[namesakeOf(fragment, reflect.Vertex)]
		if fragment.Kind != reflect.Fragment || len(vertices) != 1 || len(namesakes[namesakeOf(fragment, reflect.Fragment)]) != 1 {
			continue
		}
		if vertex := vertices[0]; vertex.File != fragment.File && !paired[vertex] && !paired[fragment] && b.misfit(vertex, fragment) == nil {
			pipelines = append(pipelines, newPipeline(vertex, fragment))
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
	return namesake{path.Dir(s.File), s.purpose, kind}
}

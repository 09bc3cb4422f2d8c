package model

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// addPipelines adds the pipelines that a shader declares, and infers one for
// each entry point that they leave out.
func (b *builder) addPipelines(s *Shader) {
	if s.Guest {
		return
	}
	inferred := b.infer(s)
	declared := b.declaredPipelines(s, inferred)
	taken := map[*Stage]bool{}
	for _, p := range declared {
		for _, stage := range p.Stages() {
			taken[stage], stage.Unpaired = true, ""
		}
	}
	inferred = slices.DeleteFunc(inferred, func(p *Pipeline) bool { return taken[p.last()] || b.taken[entryID{s.Path, p.last().Entry}] })
	for _, p := range slices.Concat(declared, inferred) {
		if slices.ContainsFunc(p.Stages(), func(stage *Stage) bool { return b.overflows(s, p.at, itemsOf(stage.entry)) }) {
			return
		}
		b.pkg.Pipelines = append(b.pkg.Pipelines, p)
	}
}

// last returns the stage that a pipeline is named after.
func (p *Pipeline) last() *Stage {
	stages := p.Stages()
	return stages[len(stages)-1]
}

// newPipeline returns the pipeline of some stages, of which any may be nil.
func newPipeline(stages ...*Stage) *Pipeline {
	p := &Pipeline{Desc: &desc.Pipeline{}}
	for _, s := range stages {
		switch {
		case s == nil:
			continue
		case s.Kind == reflect.Vertex:
			p.Vertex, p.Desc.Vertex = s, s.Desc
		case s.Kind == reflect.Fragment:
			p.Fragment, p.Desc.Fragment = s, s.Desc
		default:
			p.Compute, p.Desc.Compute = s, s.Desc
		}
	}
	last := p.last()
	p.Symbol = Symbol{Name: naming.Exported(last.purpose), Doc: last.Doc, File: last.File, at: last.at, pinned: last.isNamed()}
	p.Desc.Name = naming.Snake(last.purpose)
	return p
}

// infer returns the pipelines that a shader's entry points suggest.
func (b *builder) infer(s *Shader) []*Pipeline {
	vertices, feeders := b.indexVertices(s), map[*Stage][]*Stage{}
	for _, stage := range s.stages {
		if stage.Kind == reflect.Fragment {
			feeders[stage] = vertices.feedersOf(stage)
		}
	}
	var pipelines []*Pipeline
	for _, stage := range s.stages {
		switch from := feeders[stage]; {
		case vertices.feeds[stage]:
		case len(from) == 1:
			pipelines = append(pipelines, newPipeline(from[0], stage))
		case len(from) > 1:
			stage.Unpaired = fmt.Sprintf("both %s and %s can feed it", from[0].Entry, from[1].Entry)
		case stage.Kind == reflect.Fragment && beyondFullScreen(stage) != nil:
			stage.Unpaired = "no vertex stage of its file feeds it"
		default:
			pipelines = append(pipelines, newPipeline(stage))
		}
	}
	return pipelines
}

// misfit says why two stages cannot make a pipeline, or returns nil.
func (b *builder) misfit(vertex, fragment *Stage) *diag.Diagnostic {
	if unfed, given := plan.Unfed(vertex.Desc, fragment.Desc); unfed != nil {
		in := declarationOf(fragment.entry.Inputs, unfed)
		if given == nil {
			return diag.Errorf(in.Pos, "`%s` has no output at @location(%d) for the input `%s`", vertex.Entry, in.Location, in.Name).
				Notef(vertex.at, "`%s` is declared here", vertex.Entry)
		}
		out := declarationOf(vertex.entry.Outputs, given)
		return diag.Errorf(in.Pos, "the input `%s` is `%s`, but `%s` gives `%s`", in.Name, describeVarying(in), vertex.Entry, describeVarying(out)).
			Notef(out.Pos, "the output at @location(%d) is here", in.Location)
	}
	_, fault := b.bindingsOf(vertex, fragment)
	return fault
}

func describeVarying(v *reflect.Varying) string {
	if v.Interpolation == "perspective" && v.Sampling == "center" {
		return v.Type.String()
	}
	return "@interpolate(" + v.Interpolation + ", " + v.Sampling + ") " + v.Type.String()
}

// declarationOf returns the input or output of an entry point that a description is of.
func declarationOf(all []*reflect.Varying, v *desc.Varying) *reflect.Varying {
	return all[slices.IndexFunc(all, func(d *reflect.Varying) bool { return d.Builtin == "" && d.Location == v.Location })]
}

// beyondFullScreen returns an input of a fragment stage that the built-in triangle does not give, or nil.
func beyondFullScreen(fragment *Stage) *reflect.Varying {
	if in, _ := plan.Unfed(nil, fragment.Desc); in != nil {
		return declarationOf(fragment.entry.Inputs, in)
	}
	return nil
}

package model

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/suggest"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A declaration is a //wgslgen:pipeline directive.
type declaration struct {
	at     reflect.Location
	name   string
	stages map[reflect.Stage]*Stage // nil for one that is said to be none
	state  []state.Setting
}

var stageKeys = []string{string(reflect.Vertex), string(reflect.Fragment), string(reflect.Compute)}

// declaredPipelines returns the pipelines of a shader's directives. The
// inferred ones supply the stages that a directive leaves out.
func (b *builder) declaredPipelines(s *Shader, inferred []*Pipeline) []*Pipeline {
	above := map[*reflect.Directive]*Stage{}
	for _, stage := range s.stages {
		for _, d := range stage.entry.Directives {
			above[d] = stage
		}
	}
	inferredWith := map[*Stage][]*Pipeline{nil: inferred}
	for _, p := range inferred {
		for _, stage := range p.Stages() {
			inferredWith[stage] = append(inferredWith[stage], p)
		}
	}
	var pipelines []*Pipeline
	byName := map[string]*Pipeline{}
	for _, directive := range s.Module.Directives {
		if directive.Name != "pipeline" || b.Path(directive.Pos.Filename()) != s.Path {
			continue
		}
		d, ok := b.parseDeclaration(s, directive, above[directive])
		if !ok || !b.complete(d, inferredWith) || !b.checkStages(d) {
			continue
		}
		p := b.declare(s, d)
		if first := byName[p.Name]; first != nil {
			b.faults.Errorf(d.at, "the pipeline `%s` is declared twice", p.Desc.Name).
				Notef(first.at, "the first is here").Helpf("give each a name of its own")
			continue
		}
		pipelines, byName[p.Name] = append(pipelines, p), p
	}
	return pipelines
}

func (b *builder) declare(s *Shader, d *declaration) *Pipeline {
	p := newPipeline(slices.Collect(maps.Values(d.stages))...)
	p.pinned = p.pinned && p.File == s.Path
	p.File, p.at, p.declared = s.Path, d.at, true
	if d.name != "" {
		p.Name, p.Desc.Name, p.pinned = naming.Exported(d.name), d.name, true
	}
	var outputs []desc.Varying
	if p.Fragment != nil {
		outputs = p.Fragment.Desc.Outputs
	}
	faults := state.Parse(&p.Desc.State, d.state, outputs, stageKeys...)
	if p.Compute != nil && len(faults) == 0 && len(d.state) > 0 {
		faults.Errorf(d.state[0].KeyAt, "a compute pipeline has no `%s`", d.state[0].Key)
	}
	b.faults = append(b.faults, faults...)
	return p
}

// parseDeclaration reads a directive, which is above the entry point own unless that is nil.
func (b *builder) parseDeclaration(s *Shader, directive *reflect.Directive, own *Stage) (*declaration, bool) {
	d := &declaration{at: directive.Pos, stages: map[reflect.Stage]*Stage{}}
	ok := true
	seen := map[string]bool{}
	for i, at := range fields(directive) {
		key, value, isSetting := strings.Cut(at.Text(), "=")
		setting := state.Setting{Key: key, Value: strings.Trim(value, `"`), KeyAt: at, ValueAt: at}
		setting.KeyAt.End, setting.ValueAt.Start = at.Start+int32(len(key)), at.End-int32(len(value))
		switch {
		case !isSetting && i == 0 && isLabel(key):
			d.name = key
			continue
		case !isSetting:
			b.faults.Errorf(at, "expected key=value, found `%s`", key)
			ok = false
		case seen[key]:
			b.faults.Errorf(setting.KeyAt, "`%s` is given twice", key)
		case slices.Contains(stageKeys, key):
			stage, found := b.findStage(s, setting)
			d.stages[reflect.Stage(key)], ok = stage, ok && found
		default:
			d.state = append(d.state, setting)
		}
		seen[key] = true
	}
	// A directive that names all its stages may stand anywhere, so above any entry point too.
	if own != nil && !seen[string(own.Kind)] && !seen[string(reflect.Compute)] && (own.Kind != reflect.Compute || len(d.stages) == 0) {
		d.stages[own.Kind] = own
	}
	return d, ok
}

func isLabel(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != '_' && r != '-'
	})
}

// fields splits a directive's arguments at spaces outside quotes and parentheses.
func fields(d *reflect.Directive) []reflect.Location {
	var list []reflect.Location
	at := argumentAt(d)
	start, quoted, depth := 0, false, 0
	for i, r := range d.Args + " " {
		switch {
		case r == '"':
			quoted = !quoted
		case i < len(d.Args) && (quoted || depth > 0 && r != ')'):
		case r == '(':
			depth++
		case r == ')':
			depth = 0
		case unicode.IsSpace(r):
			if i > start {
				list = append(list, reflect.Location{File: at.File, Span: diag.Span{Start: at.Start + int32(start), End: at.Start + int32(i)}})
			}
			start = i + len(string(r))
		}
	}
	return list
}

// resolve returns the paths that a file's name can mean in a shader's directive, the better first.
func (s *Shader) resolve(file string) []string {
	return []string{path.Join(path.Dir(s.Path), file), path.Clean(file)}
}

// NamedFiles returns the paths of the files that a shader's directives may take stages from.
func (s *Shader) NamedFiles() []string {
	var paths []string
	for _, directive := range s.Module.Directives {
		for _, at := range fields(directive) {
			_, value, _ := strings.Cut(at.Text(), "=")
			if colon := strings.LastIndex(value, ":"); colon >= 0 {
				paths = append(paths, s.resolve(strings.Trim(value[:colon], `"`))...)
			}
		}
	}
	return paths
}

// findStage resolves "entry", "file:entry" or "none", for which it returns nil.
func (b *builder) findStage(from *Shader, setting state.Setting) (*Stage, bool) {
	shader, name := from, setting.Value
	if colon := strings.LastIndex(name, ":"); colon >= 0 {
		file := name[:colon]
		paths := from.resolve(file)
		if shader, name = cmp.Or(b.byPath[paths[0]], b.byPath[paths[1]]), name[colon+1:]; shader == nil {
			fault := b.faults.Errorf(setting.ValueAt, "the shader folder has no file `%s`", file)
			if near := b.suggest(file, maps.Keys(b.byPath)); near != "" {
				fault.DidYouMean(near + ":" + name)
			} else {
				fault.Helpf("a file that is excluded or skipped gives no stages")
			}
			return nil, false
		}
	}
	if s := shader.stageNamed[name]; s != nil && string(s.Kind) == setting.Key {
		return s, true
	}
	if setting.Value != "none" && shader.Module != nil {
		names := func(yield func(string) bool) {
			for _, s := range shader.stages {
				if string(s.Kind) == setting.Key && !yield(strings.TrimSuffix(setting.Value, name)+s.Entry) {
					return
				}
			}
		}
		b.faults.Errorf(setting.ValueAt, "%s has no %s entry point `%s`", shader.Path, setting.Key, name).
			DidYouMean(b.suggest(setting.Value, names))
	}
	return nil, setting.Value == "none"
}

// maxSuggestions is how many misspelt names get a suggestion, which takes a look at every other name.
const maxSuggestions = 100

func (b *builder) suggest(name string, known iter.Seq[string]) string {
	if len(b.faults) > maxSuggestions {
		return ""
	}
	return suggest.Closest(name, known)
}

// complete adds the stages that a declaration leaves to inference. It is given
// the inferred pipelines that have each stage, and under nil all of them.
func (b *builder) complete(d *declaration, inferredWith map[*Stage][]*Pipeline) bool {
	vertex, hasVertex := d.stages[reflect.Vertex]
	fragment, hasFragment := d.stages[reflect.Fragment]
	if _, hasCompute := d.stages[reflect.Compute]; hasCompute || hasVertex && hasFragment {
		return true
	}
	matches := slices.DeleteFunc(slices.Clone(inferredWith[cmp.Or(vertex, fragment)]), func(p *Pipeline) bool {
		return len(d.stages) > 0 && p.Compute != nil
	})
	name := naming.Exported(d.name)
	if i := slices.IndexFunc(matches, func(p *Pipeline) bool { return p.Name == name }); i >= 0 {
		matches = matches[i : i+1]
	}
	switch {
	case len(matches) == 1:
		for _, s := range matches[0].Stages() {
			if _, given := d.stages[s.Kind]; !given {
				d.stages[s.Kind] = s
			}
		}
	case fragment != nil && fragment.Unpaired != "":
		b.faults.Errorf(d.at, "`%s` needs a vertex stage: %s", fragment.Entry, fragment.Unpaired).
			Helpf("name one with vertex=NAME or vertex=FILE:NAME")
		return false
	case len(matches) > 1:
		b.faults.Errorf(d.at, "this directive could mean the pipeline of `%s` or that of `%s`", matches[0].last().Entry, matches[1].last().Entry).
			Helpf("put it above the fragment or compute entry point, or name that with fragment=NAME or compute=NAME")
		return false
	}
	return true
}

// checkStages reports whether a declaration's stages make a pipeline.
func (b *builder) checkStages(d *declaration) bool {
	vertex, fragment, compute := d.stages[reflect.Vertex], d.stages[reflect.Fragment], d.stages[reflect.Compute]
	var fault *diag.Diagnostic
	switch {
	case vertex == nil && fragment == nil && compute == nil:
		fault = diag.Errorf(d.at, "the pipeline has no stage").Helpf("name one with vertex=NAME, fragment=NAME or compute=NAME")
	case compute != nil && (vertex != nil || fragment != nil):
		fault = diag.Errorf(d.at, "a compute pipeline has no vertex or fragment stage")
	case vertex != nil && fragment != nil:
		if fault = b.misfit(vertex, fragment); fault != nil {
			fault.Notef(d.at, "the stages are paired here")
		}
	case fragment != nil:
		if in := beyondFullScreen(fragment); in != nil {
			fault = diag.Errorf(in.Pos, "a full-screen pipeline has one `vec2f` to give, and nothing for `%s`", in.Name).
				Notef(d.at, "the pipeline is declared here, with no vertex stage")
		}
	}
	if fault != nil {
		b.faults = append(b.faults, fault)
	}
	return fault == nil
}

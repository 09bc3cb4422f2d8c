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
	below, inferredWith := stagesBelow(s), byStage(inferred)
	var pipelines []*Pipeline
	byName := map[string]*Pipeline{}
	for _, directive := range s.Module.Directives {
		if !b.declaresPlainly(s, directive) {
			continue
		}
		name, settings, faults := parseSettings(directive)
		b.faults = append(b.faults, faults...)
		d, ok := b.declaration(s, directive.Pos, name, settings, below[directive])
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

// declaresPlainly reports whether a directive is a shader's own, and declares a pipeline that is no specialization.
func (f *Folder) declaresPlainly(s *Shader, d *reflect.Directive) bool {
	return d.Name == "pipeline" && f.Path(d.Pos.Filename()) == s.Path && !isSpecialized(d)
}

// stagesBelow returns the entry point that each directive stands above, if it does.
func stagesBelow(s *Shader) map[*reflect.Directive]*Stage {
	below := map[*reflect.Directive]*Stage{}
	for _, stage := range s.stages {
		for _, d := range stage.entry.Directives {
			below[d] = stage
		}
	}
	return below
}

// byStage returns the pipelines that have each stage, and under nil all of them.
func byStage(pipelines []*Pipeline) map[*Stage][]*Pipeline {
	with := map[*Stage][]*Pipeline{nil: pipelines}
	for _, p := range pipelines {
		for _, stage := range p.Stages() {
			with[stage] = append(with[stage], p)
		}
	}
	return with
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

// parseSettings reads the name of a pipeline directive, which may be empty, and its keys and values.
func parseSettings(directive *reflect.Directive) (name string, settings []state.Setting, faults diag.List) {
	seen := map[string]bool{}
	for i, at := range fields(directive) {
		key, value, isSetting := strings.Cut(at.Text(), "=")
		setting := state.Setting{Key: key, Value: strings.Trim(value, `"`), KeyAt: at, ValueAt: at}
		setting.KeyAt.End, setting.ValueAt.Start = at.Start+int32(len(key)), at.End-int32(len(value))
		switch {
		case !isSetting && i == 0 && IsLabel(key):
			name = key
		case !isSetting:
			faults.Errorf(at, "expected key=value, found `%s`", key)
		case seen[key]:
			faults.Errorf(setting.KeyAt, "`%s` is given twice", key)
		default:
			settings, seen[key] = append(settings, setting), true
		}
	}
	return name, settings, faults
}

// declaration finds the stages of some settings, which stand above the entry point own unless that is nil.
func (b *builder) declaration(s *Shader, at reflect.Location, name string, settings []state.Setting, own *Stage) (*declaration, bool) {
	d, ok := &declaration{at: at, name: name, stages: map[reflect.Stage]*Stage{}}, true
	for _, setting := range settings {
		if slices.Contains(stageKeys, setting.Key) {
			stage, found := b.findStage(s, setting)
			d.stages[reflect.Stage(setting.Key)], ok = stage, ok && found
		} else {
			d.state = append(d.state, setting)
		}
	}
	// A directive that names all its stages may stand anywhere, so above any entry point too.
	names := func(kind reflect.Stage) bool { _, given := d.stages[kind]; return given }
	if own != nil && !names(own.Kind) && !names(reflect.Compute) && (own.Kind != reflect.Compute || len(d.stages) == 0) {
		d.stages[own.Kind] = own
	}
	return d, ok
}

// IsLabel reports whether a name has only the characters that a directive can give one.
func IsLabel(name string) bool {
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

// resolve returns the paths that a file's name can mean in another file, the better first.
func resolve(from, file string) []string {
	return []string{path.Join(path.Dir(from), file), path.Clean(file)}
}

// NamedFiles returns the paths, sorted, of the files that the shaders' plain directives and the pairs may take stages from.
func (f *Folder) NamedFiles() (paths []string) {
	add := func(from string, settings []state.Setting) {
		for _, setting := range settings {
			if colon := strings.LastIndex(setting.Value, ":"); colon >= 0 {
				paths = append(paths, resolve(from, setting.Value[:colon])...)
			}
		}
	}
	for _, s := range f.Shaders {
		for i := 0; s.Module != nil && i < len(s.Module.Directives); i++ {
			if d := s.Module.Directives[i]; f.declaresPlainly(s, d) {
				_, settings, _ := parseSettings(d)
				add(s.Path, settings)
			}
		}
	}
	for _, pair := range f.Pairs {
		add(pair.File, pair.Stages)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// findStage resolves "entry", "file:entry" or "none", for which it returns nil.
func (b *builder) findStage(from *Shader, setting state.Setting) (*Stage, bool) {
	shader, name := from, setting.Value
	if colon := strings.LastIndex(name, ":"); colon >= 0 {
		file := name[:colon]
		paths := resolve(from.Path, file)
		shader, name = cmp.Or(b.byPath[paths[0]], b.byPath[paths[1]]), name[colon+1:]
		if shader == nil {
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
// the inferred pipelines by their stages.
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
		fault = b.misfit(vertex, fragment)
		if fault != nil {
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

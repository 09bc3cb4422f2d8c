package editor

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/emit/internal/golang"
	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/reflect"
)

// A shader adds directives and Go to what the front end knows of a file.
type shader struct {
	ide.File
	project *Project
	path    string
	// pipelines returns the arguments of each pipeline directive.
	pipelines func() [][]reflect.Location
	names     func() []ide.Name
}

// pipelineScope is that of the names that pipeline directives give.
const pipelineScope = "//wgslgen:pipeline"

func (p *Project) openShader(path string) ide.File {
	file := p.Loader.Editable(path, p.Varying)
	if file == nil {
		return nil
	}
	s := &shader{File: file, project: p, path: path}
	s.pipelines = sync.OnceValue(func() (all [][]reflect.Location) {
		for _, d := range p.Loader.Directives(path, "pipeline") {
			all = append(all, model.Fields(d))
		}
		return all
	})
	s.names = sync.OnceValue(s.findNames)
	return s
}

func (s *shader) Names() []ide.Name { return s.names() }

func (s *shader) findNames() []ide.Name {
	names := slices.Concat(s.File.Names(), s.pipelineNames())
	for _, at := range slices.Concat(s.pipelines()...) {
		key, value, _ := strings.Cut(at.Text(), "=")
		switch head, tail, _ := strings.Cut(key, "."); {
		case slices.Contains(stageKeys, key):
			at.Start = at.End - int32(len(strings.TrimPrefix(value, `"`)))
			at.End = at.Start + int32(len(strings.Trim(value, `"`)))
			names = append(names, s.project.stage(s.path, at)...)
		case slices.Contains(outputKeys, head) && tail != "":
			names = append(names, s.project.meant(part(at, len(head)+1, len(key)), "write", s.outputs())...)
		}
	}
	return inOrder(names)
}

var (
	stageKeys = []string{string(reflect.Vertex), string(reflect.Fragment), string(reflect.Compute)}
	// outputKeys can be followed by the name of a fragment output, as in blend.glow.
	outputKeys = []string{"blend", "write-mask"}
)

// outputs returns the fragment outputs of the file's pipelines, as the models at hand have them.
func (s *shader) outputs() (ports []port) {
	for _, m := range s.project.models() {
		for _, p := range m.Package.Pipelines {
			if p.Fragment != nil && p.At().Filename() == s.Source().Name {
				ports = append(ports, outputsOf(p.Fragment)...)
			}
		}
	}
	return ports
}

func inOrder(names []ide.Name) []ide.Name {
	slices.SortStableFunc(names, func(a, b ide.Name) int { return cmp.Compare(a.At.Start, b.At.Start) })
	return names
}

func (s *shader) pipelineNames() (names []ide.Name) {
	for _, words := range s.pipelines() {
		if len(words) > 0 && !strings.Contains(words[0].Text(), "=") {
			at := words[0]
			names = append(names, ide.Name{At: at, Of: ide.ID{File: at.Filename(), Scope: pipelineScope, Name: at.Text()}, Kind: ide.Pipeline, Declared: at})
		}
	}
	return names
}

func (s *shader) Outline() []ide.Symbol {
	symbols := s.File.Outline()
	for _, n := range s.pipelineNames() {
		symbols = append(symbols, ide.Symbol{Name: n.Of.Name, Detail: "pipeline", Kind: ide.Pipeline, At: n.At.Span, Whole: n.At.Span})
	}
	slices.SortStableFunc(symbols, func(a, b ide.Symbol) int { return cmp.Compare(a.At.Start, b.At.Start) })
	return symbols
}

func (s *shader) Describe(name ide.Name) (d ide.Description) {
	if name.Of.Scope == pipelineScope {
		d.Code = strings.TrimSpace(s.Source().At(s.Source().LineSpan(name.Declared.Line())).Text())
	} else {
		d = s.File.Describe(name)
	}
	if name.Of.File != s.Source().Name || name.Kind == ide.Module || name.Of.Scope != "" && name.Kind != ide.Member && name.Kind != ide.Pipeline {
		return d
	}
	// While the file has errors, nothing is generated from it, and what last was is shown.
	var models []*Model
	if s.project.IsValid(name.Of.File) {
		models = []*Model{s.project.Current()}
	} else {
		models = s.project.models()
	}
	for _, m := range models {
		if d.Go == "" && m != nil {
			d.Go = golang.Outline(m.partFor(name))
		}
	}
	return d
}

func (m *Model) partFor(name ide.Name) (part *model.Package, field string) {
	switch name.Kind {
	case ide.Pipeline:
		isOther := func(p *model.Pipeline) bool { return p.At().Filename() != name.Of.File || p.Written != name.Of.Name }
		return &model.Package{Pipelines: slices.DeleteFunc(slices.Clone(m.Package.Pipelines), isOther)}, ""
	case ide.Member:
		return m.Part(m.Package, name.Of.File, name.Of.Scope, name.Of.Name)
	}
	return m.Part(m.Package, name.Of.File, name.Of.Name, "")
}

func (s *shader) CheckName(name ide.Name, spelling string) error {
	if name.Of.Scope != pipelineScope {
		return s.File.CheckName(name, spelling)
	}
	if spelling == "" || !model.IsLabel(spelling) {
		return fmt.Errorf("`%s` cannot name a pipeline: use letters, digits, _ and -", spelling)
	}
	return nil
}

// directive matches a line up to the cursor: a directive's name, and the space and the word that end it.
var directive = regexp.MustCompile(`^(?:[^/]|/[^/])*//wgslgen:(\S*)(?:(\s.*\s|\s)(\S*))?$`)

func (s *shader) Complete(offset int32) ide.Completions {
	before := s.Source().Text[:offset]
	match := directive.FindStringSubmatch(before[strings.LastIndexByte(before, '\n')+1:])
	if match == nil {
		return s.File.Complete(offset)
	}
	ending := func(word string, items []ide.Completion) ide.Completions {
		return ide.Completions{Word: diag.Span{Start: offset - int32(len(word)), End: offset}, Items: items}
	}
	name, inName, word := match[1], match[2] == "", match[3]
	key, value, inValue := strings.Cut(word, "=")
	switch {
	case inName:
		items := ide.Words(ide.Keyword, model.DirectiveNames()...)
		for i, item := range items {
			if place := model.DirectivePlace(item.Text); place != "" {
				items[i].Doc = "It goes on " + place + "."
			}
		}
		return ending(name, items)
	case name == "format":
		return ending(word, ide.Words(ide.Choice, format.VertexNames...))
	case name == "features":
		return ending(word, s.features())
	case name != "pipeline":
		return s.File.Complete(offset)
	case !inValue && strings.Contains(key, "."):
		head, tail, _ := strings.Cut(key, ".")
		return ending(tail, s.namesAfter(head))
	case !inValue:
		return ending(word, ide.Words(ide.Key, append(model.PipelineKeys(), state.Keys()...)...))
	case slices.Contains(stageKeys, key):
		return ending(strings.TrimPrefix(value, `"`), append(s.project.stages(s.path, key), ide.Words(ide.Choice, "none")...))
	case strings.Contains(key, "feature"):
		return ending(value, ide.Words(ide.Choice, "true", "false"))
	}
	return ending(value, ide.Words(ide.Choice, state.Values(key)...))
}

// namesAfter returns what can follow a key of a pipeline directive and a period.
func (s *shader) namesAfter(key string) (items []ide.Completion) {
	switch {
	case key == "feature":
		return s.features()
	case key == "constant":
		for _, match := range constantUse.FindAllStringSubmatch(s.Source().Text, -1) {
			items = append(items, ide.Completion{Text: match[1], Kind: ide.Constant})
		}
	case slices.Contains(outputKeys, key):
		for _, output := range s.outputs() {
			items = append(items, ide.Completion{Text: output.Name, Kind: ide.Member})
		}
	}
	return distinct(items)
}

// constantUse finds a constant in the text, since the front end has no name for one that has no value yet.
var constantUse = regexp.MustCompile(`\bconstants::([\w[:^ascii:]]+)`)

// features returns those that the file's conditions name.
func (s *shader) features() (items []ide.Completion) {
	for _, n := range s.File.Names() {
		if n.Of.Scope == ide.FeatureScope {
			items = append(items, ide.Completion{Text: n.Of.Name, Kind: ide.Choice})
		}
	}
	return distinct(items)
}

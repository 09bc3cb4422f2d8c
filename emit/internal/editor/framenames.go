package editor

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/emit/internal/frame"
	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/internal/tomltree"
	"github.com/wgslgen/wgslgen/reflect"
)

// A namer lists the names of a frame file.
type namer struct {
	*frameFile
	found     []ide.Name
	resources map[string]ide.Name
	variables map[string]ide.Name // those in scope
	model     *Model              // or nil
	pipeline  func(name string) *model.Pipeline
}

func (f *frameFile) findNames() []ide.Name {
	n := &namer{frameFile: f, variables: map[string]ide.Name{}, model: f.project.Current(), pipeline: func(string) *model.Pipeline { return nil }}
	if n.model != nil {
		n.pipeline = frame.Pipelines(f.path, n.model.Folder, n.model.Package)
	}
	n.resources = map[string]ide.Name{screen: {Of: ide.ID{Scope: "resource", Name: screen}, Kind: ide.Resource}}
	for _, section := range sections {
		for _, entry := range items(f.root.Get(section)) {
			if section == "parameters" {
				n.declare(n.variables, unquoted(entry), "parameter", ide.Constant)
			} else {
				n.declare(n.resources, unquoted(entry), "resource", ide.Resource)
			}
		}
	}
	for _, target := range items(f.root.Get("targets")) {
		n.mentions(target.Get("size-of"), true)
	}
	for _, buffer := range items(f.root.Get("buffers")) {
		n.mentions(buffer, buffer.Get("length-of") != nil)
	}
	n.passes(f.root)
	return inOrder(n.found)
}

func (n *namer) declare(in map[string]ide.Name, at diag.Location, scope string, kind ide.Kind) {
	in[at.Text()] = ide.Name{At: at, Of: ide.ID{File: at.Filename(), Scope: scope, Name: at.Text()}, Kind: kind, Declared: at}
	n.found = append(n.found, in[at.Text()])
}

// use adds a mention of a resource or a variable, and reports whether there is one of that name.
func (n *namer) use(in map[string]ide.Name, at diag.Location) bool {
	name, ok := in[at.Text()]
	name.At = at
	if ok {
		n.found = append(n.found, name)
	}
	return ok
}

// operand matches a word of arithmetic, with any period before it.
var operand = regexp.MustCompile(`(\.\s*)?([\w[:^ascii:]]+)`)

// mentions adds those in the strings of a value, which are views or else arithmetic.
func (n *namer) mentions(value *tomltree.Node, isView bool) {
	for _, item := range items(value) {
		n.mentions(item, isView)
	}
	if value == nil || value.Kind != unstable.String || value.At.Text() != value.Text {
		return
	}
	at := value.At
	if isView {
		head, _, _ := strings.Cut(value.Text, ".")
		if n.use(n.resources, at) {
			return
		}
		n.use(n.resources, part(at, 0, len(head)))
		at = part(at, len(head), len(value.Text))
	}
	for _, match := range operand.FindAllStringSubmatchIndex(at.Text(), -1) {
		switch word := part(at, match[4], match[5]); {
		case match[2] >= 0:
		case strings.HasPrefix(strings.TrimSpace(at.Text()[match[5]:]), "."):
			n.use(n.resources, word)
		default:
			n.use(n.variables, word)
		}
	}
}

func part(at diag.Location, start, end int) diag.Location {
	at.Span = diag.Span{Start: at.Start + int32(start), End: at.Start + int32(end)}
	return at
}

var (
	viewKeys = []string{"read", "write", "depth", "uses", "mips", "copy", "pass-through", "over", "indirect", "size-of", "length-of"}
	// wordKeys take words that are no resources, and no arithmetic.
	wordKeys = append([]string{"name", "as", "index", "pipelines", "pass", "vertex", "fragment", "materials"}, state.Keys()...)
)

func (n *namer) passes(table *tomltree.Node) {
	for _, pass := range items(table.Get("pass")) {
		outer := maps.Clone(n.variables)
		if index := pass.Get("index"); index != nil && index.Kind == unstable.String {
			n.declare(n.variables, index.At, fmt.Sprint("#", pass.At.Line()), ide.Variable)
		}
		var all []port
		for _, entry := range items(pass.Get("pipelines")) {
			at, ports := n.pipelineIn(entry)
			n.implied(at, ports, entry, pass)
			n.wiring(entry, ports)
			all = append(all, ports...)
		}
		n.wiring(pass, all)
		n.passes(pass)
		n.variables = outer
	}
}

// A port is something of a pipeline that a frame file connects: a binding, an override or an output.
type port struct {
	ide.ID
	keys []string // of the tables that can name it
}

func portsOf(stages ...*model.Stage) (ports []port) {
	add := func(d *reflect.Decl, keys ...string) {
		ports = append(ports, port{ide.ID{File: d.Pos.Filename(), Name: d.Name}, keys})
	}
	for _, s := range stages {
		for _, b := range s.EntryPoint().Bindings {
			switch {
			case slices.ContainsFunc(b.Directives, func(d *reflect.Directive) bool { return d.Name == "dynamic" }):
				add(&b.Decl, "values")
			case b.Access == reflect.ReadWrite || b.Type.Access == reflect.Write || b.Type.Access == reflect.ReadWrite:
				add(&b.Decl, "read", "write", "materials", "dispatch")
			default:
				add(&b.Decl, "read", "materials", "dispatch")
			}
		}
		for _, o := range s.EntryPoint().Overrides {
			add(&o.Decl, "overrides")
		}
		if v := s.EntryPoint().Immediate; v != nil {
			add(&v.Decl, "values")
		}
		ports = append(ports, outputsOf(s)...)
	}
	return ports
}

// outputsOf returns the ports for the colours that a stage writes.
func outputsOf(s *model.Stage) (ports []port) {
	for _, out := range s.EntryPoint().Outputs {
		id := ide.ID{Name: "color"}
		if out.Struct != nil {
			id = ide.ID{File: out.Pos.Filename(), Scope: out.Struct.Name, Name: out.Name}
		}
		if s.Kind == reflect.Fragment && out.Builtin == "" {
			ports = append(ports, port{id, []string{"write"}})
		}
	}
	return ports
}

// portsAt returns those of an entry point. If its file has errors, they are all that it declares or imports.
func (n *namer) portsAt(entry ide.ID) (ports []port) {
	for i := 0; n.model != nil && i < len(n.model.Package.Stages); i++ {
		if s := n.model.Package.Stages[i]; s.At().Filename() == entry.File && s.Entry == entry.Name {
			return portsOf(s)
		}
	}
	for _, name := range n.project.Open(entry.File).Names() {
		if name.Of.File != "" && name.Of.Scope == "" && (name.Kind == ide.Variable || name.Kind == ide.Constant) {
			ports = append(ports, port{name.Of, []string{"read", "write", "values", "overrides", "materials", "dispatch"}})
		}
	}
	return ports
}

// pipelineIn adds the names of an entry of `pipelines`, and returns the place of the last and the pipeline's ports.
func (n *namer) pipelineIn(entry *tomltree.Node) (at diag.Location, ports []port) {
	for _, key := range stageKeys {
		if stage := entry.Get(key); stage != nil {
			for _, name := range n.project.stage(n.path, stage.At) {
				at, n.found = name.At, append(n.found, name)
				if name.Kind == ide.Function {
					ports = append(ports, n.portsAt(name.Of)...)
				}
			}
		}
	}
	written := cmp.Or(entry.Get("name"), entry)
	if at.File != nil || written.Kind != unstable.String || written.At.Text() != written.Text {
		return at, ports
	}
	at = part(written.At, strings.LastIndex(written.Text, ":")+1, len(written.Text))
	p := n.pipeline(written.Text)
	name, ok := n.origin(p, at.Text())
	name.At = at
	if ok {
		n.found = append(n.found, name)
	}
	if p != nil {
		return at, portsOf(p.Stages()...)
	} else if ok {
		return at, n.portsAt(name.Of)
	}
	return at, nil
}

// origin returns the directive or the entry point that a pipeline has its name from.
// The pipeline is nil if its file has errors, and then that is looked for among the names.
func (n *namer) origin(p *model.Pipeline, written string) (name ide.Name, ok bool) {
	var files []ide.File
	if p == nil && (n.model == nil || !n.model.Valid) {
		files = n.project.Files()
	} else if p != nil {
		written, files = p.Written, []ide.File{n.project.Open(p.At().Filename()), n.project.Open(p.Stages()[len(p.Stages())-1].At().Filename())}
	}
	for _, file := range files {
		s, isShader := file.(*shader)
		if !isShader {
			continue
		}
		for _, name := range slices.Concat(s.pipelineNames(), s.File.Names()) {
			name.Respell = n.derivation(p, s, name)
			if name.Respell != nil && naming.Snake(name.Respell(name.Of.Name)) == naming.Snake(written) {
				return name, true
			}
		}
	}
	return name, false
}

// derivation returns how a pipeline's name would follow from a declaration's, or nil if it cannot.
func (n *namer) derivation(p *model.Pipeline, in *shader, name ide.Name) func(string) string {
	switch {
	case !name.Declares():
	case name.Kind == ide.Pipeline:
		return func(spelling string) string { return spelling }
	case name.Kind != ide.Function || p != nil && p.Stages()[len(p.Stages())-1].Entry != name.Of.Name:
	case p != nil && !p.IsNamedAfter(p.Stages()[len(p.Stages())-1]):
		return func(string) string { return p.Written }
	default:
		return func(spelling string) string { return naming.Snake(naming.Purpose(spelling, in.path)) }
	}
	return nil
}

// implied adds the two ends of each connection that is made by names alone, at the pipeline's name.
func (n *namer) implied(at diag.Location, ports []port, own, pass *tomltree.Node) {
	for _, p := range ports {
		isWritten := func(key string) bool { return cmp.Or(own.Get(key).Get(p.Name), pass.Get(key).Get(p.Name)) != nil }
		resource, ok := n.resources[p.Name]
		if !ok || p.keys[0] != "read" && p.keys[0] != "write" || slices.ContainsFunc(p.keys, isWritten) {
			continue
		}
		for _, name := range append(n.project.mention(at, p.ID), resource) {
			name.At, name.Implied = at, true
			n.found = append(n.found, name)
		}
	}
}

// wiring adds the names in the table of a pass or of a pipeline.
func (n *namer) wiring(table *tomltree.Node, ports []port) {
	for _, entry := range table.Items {
		for _, item := range entry.Items {
			switch {
			case entry.Key == "clear":
				n.use(n.resources, unquoted(item))
			case entry.Key == "materials":
				n.port(item.At, entry.Key, ports)
			case slices.Contains(outputKeys, entry.Key):
				n.port(unquoted(item), "write", ports)
			case entry.Key != "dispatch":
				n.port(unquoted(item), entry.Key, ports)
			case item.Key != "over" || !n.port(item.At, entry.Key, ports):
				n.mentions(item, slices.Contains(viewKeys, item.Key))
			}
		}
		if entry.Key != "dispatch" && !slices.Contains(wordKeys, entry.Key) {
			n.mentions(entry, slices.Contains(viewKeys, entry.Key))
		}
	}
}

// port adds a name for the ports that a word under a key means, and reports whether there are any.
func (n *namer) port(at diag.Location, key string, ports []port) bool {
	meant := n.project.meant(at, key, ports)
	n.found = append(n.found, meant...)
	return meant != nil
}

// meant returns a name for each of some ports that a word under a key means.
func (p *Project) meant(at diag.Location, key string, ports []port) (names []ide.Name) {
	for _, port := range ports {
		if port.Name == at.Text() && slices.Contains(port.keys, key) && !slices.ContainsFunc(names, func(n ide.Name) bool { return n.Of == port.ID }) {
			names = append(names, p.mention(at, port.ID)...)
		}
	}
	for i := range names {
		names[i].Shared = len(names) > 1
	}
	return names
}

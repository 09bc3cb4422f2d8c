package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/reflect"
)

// nameMembers makes the names of a struct's fields differ from each other and from its methods.
func (b *builder) nameMembers(fields []*Symbol, methods ...string) {
	scope := naming.NewScope(methods...)
	b.claimPinned(scope, fields)
	for _, f := range fields {
		if !f.pinned {
			f.Name = scope.Claim(f.Name)
		}
	}
}

// claimPinned takes the names that directives chose. No rule may change those, so a clash is a fault.
func (b *builder) claimPinned(scope *naming.Scope, symbols []*Symbol) {
	var owners map[string]*Symbol
	for _, s := range symbols {
		if !s.pinned {
			continue
		}
		if first := owners[s.Name]; first != nil {
			b.faults.Errorf(s.at, "two different things are named `%s` by directives", s.Name).Notef(first.at, "the other is here")
		} else if scope.Claim(s.Name) != s.Name {
			b.faults.Errorf(s.at, "the name `%s` is taken by a generated field or method", s.Name)
		}
		if owners == nil {
			owners = map[string]*Symbol{}
		}
		owners[s.Name] = s
	}
}

// assignNames settles the package's names. What the author named comes before
// what is named after it, so that generated code changes no WGSL name.
func (b *builder) assignNames() {
	var structs, gathered, constants []*Symbol
	for _, s := range b.pkg.Structs {
		if s.WGSL == "" {
			gathered = append(gathered, &s.Symbol)
		} else {
			structs = append(structs, &s.Symbol)
		}
	}
	for _, c := range b.pkg.Constants {
		constants = append(constants, &c.Symbol)
	}
	scope := b.pkg.Scope
	b.claimPinned(scope, slices.Concat(structs, constants))
	qualify(scope, structs)
	qualify(scope, constants)
	scope.Claim("T") // the constructors' type parameter

	purposes := b.namePipelines()
	b.nameStages(purposes)
	qualify(scope, gathered)
	b.nameGroups(purposes)
	b.nameTargets()
	var perFile []*Symbol
	for _, o := range b.pkg.Overrides {
		perFile = append(perFile, &o.Symbol)
	}
	for _, m := range b.pkg.Modules {
		perFile = append(perFile, &m.Symbol)
	}
	qualify(scope, perFile)
	for _, s := range b.pkg.Structs {
		if s.Vertex != nil {
			s.VertexName = scope.Claim(s.Name + "Layout")
		}
	}
	for _, p := range b.pkg.Pipelines {
		p.sign(p.Stages(), p)
	}
	for _, s := range b.pkg.Stages {
		s.sign([]*Stage{s}, nil)
	}
}

// qualify gives symbols of one rank their names, after their files' where they clash.
func qualify(scope *naming.Scope, symbols []*Symbol) {
	var requests []naming.Request
	for _, s := range symbols {
		if !s.pinned {
			requests = append(requests, naming.Request{Names: naming.Qualified(s.Name, s.File), Users: s.repeats, Result: &s.Name})
		}
	}
	scope.Share(requests)
}

// purposes holds the names of pipelines and stages before any suffix is added.
type purposes map[*Signature]string

func (b *builder) namePipelines() purposes {
	var declared, drawing, depthOnly []*Symbol
	wanted := make([]string, len(b.pkg.Pipelines))
	for i, p := range b.pkg.Pipelines {
		switch wanted[i], p.Written = p.Name, p.Desc.Name; {
		case p.declared:
			declared = append(declared, &p.Symbol)
		case p.last().Kind == reflect.Vertex:
			depthOnly = append(depthOnly, &p.Symbol)
		default:
			drawing = append(drawing, &p.Symbol)
		}
	}
	b.tellKindsApart()
	own := naming.NewScope()
	for _, rank := range [][]*Symbol{declared, drawing, depthOnly} {
		qualify(own, rank)
	}
	names, scope := purposes{}, b.pkg.Scope
	for i, p := range b.pkg.Pipelines {
		name := p.Name
		if names[&p.Signature] = name; name != wanted[i] {
			p.Desc.Name = naming.Snake(name)
		}
		p.Name = scope.Claim(name, name+"Pipeline")
		p.New, p.DescName = scope.Claim("New"+name), scope.Claim(name+"Desc")
		if p.Vertex == nil {
			p.Add = scope.Claim("Add" + name)
		}
	}
	return names
}

// tellKindsApart renames an inferred compute or depth-only pipeline whose file
// has one of the same name with a fragment stage, as cs_main and fs_main would.
func (b *builder) tellKindsApart() {
	drawing := map[[2]string]bool{}
	for _, p := range b.pkg.Pipelines {
		if p.Fragment != nil {
			drawing[[2]string{p.File, p.Name}] = true
		}
	}
	for _, p := range b.pkg.Pipelines {
		switch {
		case p.declared || p.Fragment != nil || !drawing[[2]string{p.File, p.Name}]:
		case p.Compute != nil:
			p.Name += "Compute"
		default:
			p.Name += "Depth"
		}
	}
}

func (b *builder) nameStages(names purposes) {
	var symbols []*Symbol
	for _, s := range b.pkg.Stages {
		s.Name = naming.Exported(s.purpose) + naming.Exported(string(s.Kind))
		symbols = append(symbols, &s.Symbol)
	}
	qualify(naming.NewScope(), symbols)
	for _, s := range b.pkg.Stages {
		names[&s.Signature] = s.Name
		s.DescName = b.pkg.Scope.Claim(s.Name + "Desc")
		if s.Kind != reflect.Compute {
			s.Name = b.pkg.Scope.Claim(s.Name + "Stage")
		}
	}
}

func (u *groupUser) signature() *Signature {
	if u.pipeline != nil {
		return &u.pipeline.Signature
	}
	return &u.stage.Signature
}

// nameGroups names those that directives name, then those of pipelines, then those that only stages have.
func (b *builder) nameGroups(names purposes) {
	var ranks [3][]naming.Request
	for _, g := range b.pkg.Groups {
		rank := 0
		if g.Name == "" {
			if rank, g.Name = 1, g.subject(names)+"Group"; g.users[0].pipeline == nil {
				rank = 2
			}
		}
		user := names[g.users[0].signature()]
		wishes := []string{g.Name, user + strings.TrimPrefix(g.Name, user)}
		if rank < 2 {
			wishes = slices.Insert(wishes, 1, naming.Qualified(g.Name, g.File)[1])
		}
		wishes = append(wishes, user+"Group"+strconv.Itoa(slices.Index(g.users[0].signature().groups, g)))
		ranks[rank] = append(ranks[rank], naming.Request{Names: wishes, Users: len(g.users), Result: &g.Name})
	}
	for _, requests := range ranks {
		b.pkg.Scope.Share(requests)
	}
	for _, g := range b.pkg.Groups {
		g.Layout.Name, g.LayoutName = g.Name, b.pkg.Scope.Claim(g.Name+"Layout")
	}
}

// subject returns what a group is named after. That is its first binding,
// unless it has several and only one user, for which it is the only group or
// starts with a texture or a sampler.
func (g *Group) subject(names purposes) string {
	fields := g.Fields()
	if len(fields) == 0 {
		return g.Bindings[0].Name
	}
	first := g.users[0]
	alone := !slices.ContainsFunc(g.users[1:], func(u *groupUser) bool { return (u.pipeline == nil) == (first.pipeline == nil) })
	only := !slices.ContainsFunc(first.signature().groups, func(other *Group) bool {
		return other != nil && other != g && len(other.Fields()) > 0
	})
	if r := fields[0].Resource; len(fields) > 1 && alone && (only || r.Head == nil && r.Elem == nil) {
		return names[first.signature()]
	}
	return fields[0].Name
}

func (b *builder) nameTargets() {
	var pinned, symbols []*Symbol
	for _, t := range b.pkg.Targets {
		if t.Name = strings.TrimSuffix(t.Name, "Targets") + "Targets"; t.pinned {
			t.pinned, pinned = false, append(pinned, &t.Symbol)
		} else {
			symbols = append(symbols, &t.Symbol)
		}
	}
	scope := b.pkg.Scope
	qualify(scope, pinned)
	qualify(scope, symbols)
	for _, t := range b.pkg.Targets {
		subject := strings.Replace(t.Name, "Targets", "", 1)
		t.Constraint = scope.Claim("Has"+subject, "Has"+t.Name)
		t.OutputsName = scope.Claim(naming.Exported(subject+"Outputs"), t.Name+"Outputs")
	}
}

// locals are the names that generated functions use for themselves.
var locals = []string{"desc", "g", "gpu", "instances", "m", "mesh", "options", "p", "pass", "targets", "work"}

// sign works out the parameters of a pipeline, or of a stage if p is nil.
func (sig *Signature) sign(stages []*Stage, p *Pipeline) {
	scope, methods := naming.NewScope(locals...), naming.NewScope()
	local := func(name, suffix string) string {
		return scope.Claim(naming.Local(name), naming.Local(name+suffix))
	}
	for number, g := range sig.groups {
		if g != nil && len(g.Fields()) > 0 {
			name := local(strings.TrimSuffix(g.Name, "Group"), "Group")
			sig.Groups = append(sig.Groups, GroupParam{Name: name, Setter: methods.Claim("Set" + g.Name), Number: number, Group: g})
		}
	}
	required := map[string]bool{} // both stages take an override by its name
	for _, s := range stages {
		for _, o := range s.overrides {
			if o.Desc.Required && !required[o.Desc.Name] {
				required[o.Desc.Name] = true
				sig.Required = append(sig.Required, OverrideParam{local(o.Name, "Override"), o})
			}
		}
	}
	for _, g := range sig.groups {
		for i := 0; g != nil && i < len(g.Bindings); i++ {
			if v := g.Bindings[i]; v.Value != nil {
				sig.Values = append(sig.Values, ValueParam{local(v.Name, "Value"), g.Layout.Bindings[i].Name, v.Value})
			}
		}
	}
	if p != nil && p.Desc.FullScreen() && len(p.Desc.Fragment.Outputs) == 1 && !p.Desc.Fragment.WritesDepth {
		sig.Output = local(p.Targets().Fields[0].Name, "Target")
	}
}

package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect"
)

// nameMembers makes the names of a struct's fields differ from each other and from its methods.
// No rule may change a name that a directive chose, so a clash of those is a fault.
func (b *builder) nameMembers(fields []*Symbol, methods ...string) {
	scope := naming.NewScope(methods...)
	for i, f := range fields {
		if !f.pinned || scope.Claim(f.Name) == f.Name {
			continue
		}
		if first := slices.IndexFunc(fields[:i], func(s *Symbol) bool { return s.pinned && s.Name == f.Name }); first >= 0 {
			b.faults.Errorf(f.at, "two different things are named `%s` by directives", f.Name).Notef(fields[first].at, "the other is here")
		} else {
			b.faults.Errorf(f.at, "the name `%s` is taken by a generated field or method", f.Name)
		}
	}
	for _, f := range fields {
		if !f.pinned {
			f.Name = scope.Claim(f.Name)
		}
	}
}

// A mention is a module's declaration or import of something that other modules may have too.
type mention[T any] struct {
	Symbol // as this module has it
	of     T
}

// inOrder sorts mentions by where they are written, which no other module can change.
func inOrder[T any](mentions []mention[T]) []mention[T] {
	slices.SortStableFunc(mentions, func(a, b mention[T]) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.at.Start, b.at.Start))
	})
	return mentions
}

// Home returns the file whose Go holds a symbol, or "" for the shared one.
func (s *Symbol) Home() string {
	if s.Shared {
		return ""
	}
	return s.File
}

// A nameScope is a file, as it is linked for the folder or for one specialization.
type nameScope struct{ file, within string }

func (s *Shader) scope() nameScope { return nameScope{s.Path, s.only.stem()} }

func compareScopes(a, b nameScope) int {
	return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.within, b.within))
}

// A scopedName is a name that a module has.
type scopedName struct {
	nameScope
	name string
}

// wish returns the wish of a declaration in a module, for something that has become the symbol merged.
// A directive cannot fix a name in a specialization, since each may have another thing under it.
func (s *Symbol) wish(module nameScope, kind string, merged *Symbol) naming.Wish {
	return naming.Wish{
		Stem: s.Name, Module: module.file, Within: module.within, File: s.File, Kind: kind, At: s.at,
		Home: merged.Home(), Pin: "//wgslgen:name " + s.Name, Pinned: s.pinned && module.within == "",
	}
}

// askForNames enters all that needs a name in the package's table. In each module, what the
// author named comes before what is named after it, so that generated code changes no WGSL name.
func (b *builder) askForNames() {
	written := map[scopedName]bool{} // the names of structs and constants, by module
	for _, s := range b.all {
		for _, m := range inOrder(s.structs) {
			if m.of.WGSL != "" {
				written[scopedName{s.scope(), b.wantStruct(m.wish(s.scope(), "struct", &m.of.Symbol), m.of)}] = true
			}
		}
		for _, m := range inOrder(s.constants) {
			written[scopedName{s.scope(), b.pkg.Names.Want(m.wish(s.scope(), "constant", &m.of.Symbol), naming.Form{Into: &m.of.Name})}] = true
		}
	}
	b.wantPipelines(written)
	b.wantStages()
	for _, s := range b.all {
		b.wantGathered(s, written)
	}
	b.wantGroups()
	for _, s := range b.all {
		for _, m := range inOrder(s.targets) {
			t, w := m.of, m.wish(s.scope(), "targets", &m.of.Symbol)
			w.Stem = strings.TrimSuffix(w.Stem, "Targets")
			b.pkg.Names.Want(w, naming.Form{Into: &t.Name, Suffix: "Targets"},
				naming.Form{Into: &t.Constraint, Prefix: "Has", Longer: "Targets"},
				naming.Form{Into: &t.OutputsName, Suffix: "Outputs", Longer: "TargetsOutputs"})
		}
	}
	for _, o := range b.pkg.Overrides {
		b.wantAfterFile(&o.Symbol, o.Fields[0].at)
	}
	for _, f := range b.pkg.Features {
		b.wantAfterFile(&f.Symbol, f.at)
	}
	for _, m := range b.pkg.Modules {
		b.wantAfterFile(&m.Symbol, m.shader.stages[0].at)
	}
}

func (b *builder) wantStruct(w naming.Wish, s *Struct) string {
	if s.Vertex == nil {
		return b.pkg.Names.Want(w, naming.Form{Into: &s.Name})
	}
	return b.pkg.Names.Want(w, naming.Form{Into: &s.Name}, naming.Form{Into: &s.VertexName, Suffix: "Layout"})
}

func (b *builder) wantAfterFile(s *Symbol, at reflect.Location) {
	w := s.wish(nameScope{file: s.File}, "file", s)
	w.At, w.Pin = at, ""
	b.pkg.Names.Want(w, naming.Form{Into: &s.Name})
}

// wantGathered names the structs of a module's loose vertex inputs after each stage that
// has them. One that stages of different names share is also called Vertex or Instance.
func (b *builder) wantGathered(s *Shader, written map[scopedName]bool) {
	firstName := map[*Struct]string{}
	for _, m := range s.structs {
		if m.of.WGSL != "" {
			continue
		}
		w, role := m.wish(s.scope(), "inputs", &m.of.Symbol), "Vertex"
		if m.of.Vertex.Instanced {
			role = "Instance"
		}
		w.Pin = ""
		b.wantStruct(w, m.of)
		firstName[m.of] = cmp.Or(firstName[m.of], m.Name)
		if firstName[m.of] != m.Name && !written[scopedName{s.scope(), role}] {
			w.Stem, w.Spare = role, true
			b.wantStruct(w, m.of)
		}
	}
}

func (b *builder) wantPipelines(written map[scopedName]bool) {
	b.tellKindsApart()
	for _, kind := range []string{"declared", "drawing", "depth-only"} {
		for _, p := range b.pkg.Pipelines {
			if p.kind() != kind {
				continue
			}
			w := p.wish(nameScope{file: p.File}, kind, &p.Symbol)
			w.Others = p.otherStems
			if p.declared || p.otherStems != nil {
				w.Pin = ""
			}
			own := naming.Form{Into: &p.Name, Longer: "Pipeline"}
			if written[scopedName{p.scope(), p.Name}] {
				own = naming.Form{Into: &p.Name, Suffix: "Pipeline"}
			}
			forms := []naming.Form{{Into: &p.New, Prefix: "New"}, own, {Into: &p.DescName, Suffix: "Desc"}}
			if p.Vertex == nil {
				forms = append(forms, naming.Form{Into: &p.Add, Prefix: "Add"})
			}
			if p.Compute != nil {
				forms = append(forms, naming.Form{Into: &p.Run, Prefix: "Run"})
			}
			if p.otherStems != nil { // pairs in one frame file are not numbered, which would depend on their order
				w.Module = strings.Join(p.otherStems(), " ")
			}
			p.stem = b.pkg.Names.Want(w, forms...)
		}
	}
}

func (p *Pipeline) scope() nameScope { return nameScope{p.File, p.last().shader.only.stem()} }

func (p *Pipeline) kind() string {
	switch {
	case p.declared:
		return "declared"
	case p.last().Kind == reflect.Vertex:
		return "depth-only"
	}
	return "drawing"
}

// tellKindsApart renames an inferred compute or depth-only pipeline whose file
// has one of the same name with a fragment stage, as cs_main and fs_main would.
func (b *builder) tellKindsApart() {
	drawing := map[[2]string]bool{}
	for _, p := range b.pkg.Pipelines {
		p.Written = p.Desc.Name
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

func (b *builder) wantStages() {
	for _, s := range b.pkg.Stages {
		w := s.wish(s.shader.scope(), "stage", &s.Symbol)
		w.Stem, w.Pinned = naming.Exported(s.purpose)+naming.Exported(string(s.Kind)), s.isNamed() && s.shader.only == nil
		w.Pin = "//wgslgen:name " + naming.Exported(s.purpose)
		forms := []naming.Form{{Into: &s.DescName, Suffix: "Desc"}}
		s.Name = ""
		if s.Kind != reflect.Compute {
			forms = append(forms, naming.Form{Into: &s.Name, Suffix: "Stage"})
		}
		s.stem = b.pkg.Names.Want(w, forms...)
	}
}

// isNamed reports whether a directive gives a stage its purpose.
func (s *Stage) isNamed() bool {
	d := find(&s.entry.Decl, "name")
	return d != nil && isExported(d.Args)
}

// SettleNames gives all that has asked for a name its own. It is called again after more have asked.
func (pkg *Package) SettleNames() (faults diag.List) {
	pkg.Aliases, faults = pkg.Names.Settle()
	for _, g := range pkg.Groups {
		g.Layout.Name = cmp.Or(g.Name, strings.TrimSuffix(g.LayoutName, "Layout"))
	}
	for _, p := range pkg.Pipelines {
		p.Desc.Name = p.Written
		if p.New != "New"+naming.Exported(p.Written) {
			p.Desc.Name = naming.Snake(strings.TrimPrefix(p.New, "New"))
		}
		p.sign(pkg.Names, p.Stages(), p)
	}
	for _, s := range pkg.Stages {
		s.sign(pkg.Names, []*Stage{s}, nil)
	}
	return faults
}

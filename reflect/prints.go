package reflect

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/link"
	"github.com/wgslgen/wgslgen/reflect/internal/lower"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// printing is a module as it is linked with its print and assert directives as statements.
type printing struct {
	*Module
	*lower.Prints
	folder *link.Folder // the edited one
}

func (d *Directive) isPrint() bool { return d.Name == "print" || d.Name == "assert" }

// addPrints links and checks a module a second time if it has such directives. So
// they are in the scope where they stand, and can name what is imported only for them.
func (m *Module) addPrints(folder *link.Folder, path string, tree *syntax.File) (faults Diagnostics) {
	if !slices.ContainsFunc(m.Directives, (*Directive).isPrint) {
		return nil
	}
	changes := map[*diag.File][]link.Change{}
	for _, comment := range tree.Comments {
		if at := tree.Source.At(comment); strings.HasPrefix(at.Text(), directivePrefix) {
			if d := newDirective(at.Text(), at); d.isPrint() {
				more, wrong := asStatement(folder, d)
				changes[at.File], faults = append(changes[at.File], more...), slices.Concat(faults, wrong, checkPlace(tree, comment, d))
			}
		}
	}
	if faults != nil {
		return faults
	}
	edited := folder.Edited(func(f *diag.File) []link.Change {
		slices.SortStableFunc(changes[f], func(a, b link.Change) int { return int(a.Start - b.Start) })
		return changes[f]
	})
	printed, err := loadLinked(edited, path, nil)
	if faults, ok := errors.AsType[Diagnostics](err); ok {
		edited.Restore(faults)
		return faults
	}
	prints, faults := lower.FindPrints(printed.Source, func(s syntax.Span) Location { return edited.Unedited(printed.file.At(s)) })
	if faults != nil {
		return faults
	}
	for _, p := range prints.Directives {
		p.At = desc.Position{File: folder.PathOf(p.Comment.File), Line: p.Comment.Line()}
		if p.VertexOnly && p.At.File == path { // another shader may call an imported function from elsewhere
			m.Warnings.Warnf(p.Comment, "only a vertex stage reaches this directive, and that cannot print or assert")
		}
	}
	m.printing = &printing{printed, prints, edited}
	return nil
}

// finishShader adds the directives of a module that is no test.
func (m *Module) finishShader(folder *link.Folder, path string, tree *syntax.File) Diagnostics {
	if faults := m.addPrints(folder, path, tree); faults != nil {
		return faults
	}
	return m.checkPrintedUses()
}

// asStatement returns the changes that turn a directive into a block, with a phony assignment for each argument.
func asStatement(folder *link.Folder, d *Directive) ([]link.Change, Diagnostics) {
	const head, tail = "fn f() { f(", "\n); }"
	comment, file := d.Pos.Span, d.Pos.File
	args := syntax.Span{Start: comment.Start + int32(len(directivePrefix+d.Name)), End: comment.End}
	end := syntax.Span{Start: comment.End, End: comment.End}
	source := link.Changed(file, []link.Change{
		{Span: syntax.Span{End: args.Start}, Text: head, From: comment},
		{Span: syntax.Span{Start: comment.End, End: int32(len(file.Text))}, Text: tail, From: end},
	})
	tree, faults := folder.Parse(source)
	if tree == nil {
		return nil, faults[:1] // any more are about what was put around it
	}
	defer tree.Release()
	call, _ := tree.Decls[0].(*syntax.Func).Body.Stmts[0].(*syntax.CallStmt)
	switch {
	case call == nil || int(call.Span.End) != len(source.Text)-len(" }"):
		return nil, Diagnostics{diag.Errorf(file.At(args), "the directive `%s` takes expressions, with commas between them", d.Name)}
	case d.Name == "assert" && len(call.Call.Args) != 1:
		return nil, Diagnostics{diag.Errorf(d.Pos, "the directive `assert` takes one condition")}
	}
	changes := []link.Change{{Span: comment, Text: "{", From: comment}}
	add := func(text string, from syntax.Span) {
		changes = append(changes, link.Change{Span: end, Text: text, From: from})
	}
	for _, argument := range call.Call.Args {
		at := source.At(argument.Node().Span)
		add("_ = ", at.Span)
		add(at.Text(), at.Span)
		add(";", at.Span)
	}
	add("}", comment)
	return changes, nil
}

// checkPlace refuses a directive that does not stand where a statement could.
func checkPlace(tree *syntax.File, comment syntax.Span, d *Directive) Diagnostics {
	var around syntax.Node
	inVertex := false
	for _, decl := range tree.Decls {
		syntax.Walk(decl, func(n syntax.Node) bool {
			if s := n.Node().Span; comment.Start < s.Start || comment.End > s.End {
				return false
			}
			if f, ok := n.(*syntax.Func); ok {
				inVertex = syntax.HasAttr(f.Attrs, syntax.AttrVertex)
			}
			if around == nil || n.Node().Span.Start >= around.Node().Span.Start { // a loop's body holds its other parts
				around = n
			}
			return true
		})
	}
	block, ok := around.(*syntax.Block)
	if !ok {
		return Diagnostics{diag.Errorf(d.Pos, "misplaced directive `%s`", d.Name).Helpf("put it between the statements of a function")}
	}
	if inVertex {
		return Diagnostics{diag.Errorf(d.Pos, "a vertex stage cannot %s, as WebGPU lets it write to no buffer", d.Name).
			Helpf("pass the value to the fragment stage")}
	}
	for _, s := range block.Stmts {
		_, returns := s.(*syntax.Return)
		if _, jumps := s.(*syntax.Jump); (returns || jumps) && s.Node().Span.End <= comment.Start {
			return Diagnostics{diag.Errorf(d.Pos, "this directive is never reached").Helpf("put it above the statement that leaves the block")}
		}
	}
	return nil
}

// printedEntry returns an entry point as it is with the directives, or nil if it runs none.
func (m *Module) printedEntry(i int) *EntryPoint {
	if m.printing == nil {
		return nil
	}
	if e := m.printing.EntryPoints[i]; e.Stage != Vertex && m.printing.Reaching[e.LinkedName] {
		return e
	}
	return nil
}

// checkPrintedUses refuses directives that would change what a pipeline must be given.
func (m *Module) checkPrintedUses() (faults Diagnostics) {
	for i, plain := range m.EntryPoints {
		printed := m.printedEntry(i)
		if printed == nil {
			continue
		}
		has := usesOf(plain)
		for _, use := range usesOf(printed) {
			if slices.Contains(has, use) {
				continue
			}
			fault := faults.Errorf(m.printing.naming(use.name, plain.Pos), "`%s` uses `%s` only in a directive, so its pipelines do not have that", plain.Name, use.name).
				Helpf("add `_ = %s%s;` to the code", use.reference, use.name)
			if use.sampler != "" {
				fault.Message = "`" + plain.Name + "` samples `" + use.name + "` with `" + use.sampler + "` only in a directive"
				fault.Help = "sample it in a `let`, and name that here"
			}
		}
	}
	return faults
}

// naming returns the first directive that has a name as one of its words, or else another place.
func (p *printing) naming(name string, otherwise Location) Location {
	separates := func(r rune) bool {
		return r != '_' && unicode.In(r, unicode.Punct, unicode.Symbol, unicode.White_Space)
	}
	for _, d := range p.Prints.Directives {
		if slices.Contains(strings.FieldsFunc(newDirective(d.Comment.Text(), d.Comment).Args, separates), name) {
			return d.Comment
		}
	}
	return otherwise
}

// A use is something that an entry point takes from its pipeline: a declaration, or a texture with a sampler.
type use struct {
	file, name, sampler string
	reference           string // "&" for a storage buffer, which often cannot be read as a whole
}

func usesOf(e *EntryPoint) (uses []use) {
	add := func(d *Decl, sampler string) {
		uses = append(uses, use{file: d.Pos.Filename(), name: d.Name, sampler: sampler})
	}
	for _, b := range e.Bindings {
		add(&b.Decl, "")
		if b.Space == Storage {
			uses[len(uses)-1].reference = "&"
		}
	}
	for _, o := range e.Overrides {
		add(&o.Decl, "")
	}
	if e.Immediate != nil {
		add(&e.Immediate.Decl, "")
	}
	for _, s := range e.Samplings {
		add(&s.Texture.Decl, s.Sampler.Name)
	}
	return uses
}

// lowerPrints gives a lowered module its form desc.Prints, if an entry point reaches a directive.
func (m *Module) lowerPrints(l *Lowered) error {
	var entries []string
	var pairs [][2]*Decl // what the driver is given the name of, in both forms
	for i, e := range m.EntryPoints {
		if printed := m.printedEntry(i); printed != nil {
			entries, pairs = append(entries, l.Name(&e.Decl)), append(pairs, [2]*Decl{&e.Decl, &printed.Decl})
			for _, o := range e.Overrides {
				at := slices.IndexFunc(printed.Overrides, func(p *Override) bool { return p.Name == o.Name && p.Pos.Filename() == o.Pos.Filename() })
				pairs = append(pairs, [2]*Decl{&o.Decl, &printed.Overrides[at].Decl})
			}
		}
	}
	if entries == nil {
		return nil
	}
	result, err := m.printing.Prints.Lower(m.printing.dynamicNames()...)
	if fault, ok := errors.AsType[*lower.Error](err); ok {
		return Diagnostics{diag.Errorf(m.printing.Prints.Directives[0].Comment, "this shader's directives cannot be rewritten for drivers: %s", fault.Message)}
	}
	for _, pair := range pairs {
		if l.Name(pair[0]) != (&Lowered{renamed: result.Renamed}).Name(pair[1]) {
			return Diagnostics{diag.Errorf(pair[0].Pos, "`%s` clashes with a name that a directive brings in", pair[0].Name).Helpf("rename it")}
		}
	}
	l.Prints = desc.Printing{Entries: entries, Source: lower.Difference(l.Source, result.Source), Native: result.Native, Forms: result.Forms}
	for feature, line := range result.Needs {
		name := featureName(feature)
		if line != 0 && !slices.ContainsFunc(l.Needs, func(n desc.Need) bool { return n.Feature == name }) {
			l.Prints.Needs = append(l.Prints.Needs, name)
		}
	}
	for _, p := range m.printing.Prints.Directives {
		l.Prints.Directives = append(l.Prints.Directives, p.Print)
	}
	return nil
}

package link

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/suggest"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// maxHops bounds a chain of re-exports, and the search through one of aliases.
const maxHops = 64

// lookup finds what an identifier means at module scope. It returns nil for a
// bare name that the module does not have, and after adding to faults.
func (m *module) lookup(id *syntax.Ident, faults *diag.List) *item {
	if qualifier := m.wesl.Qualifiers[id]; qualifier != nil {
		if imp := m.imported[m.text(qualifier[0])]; imp != nil {
			qualifier = slices.Concat(imp.Path, qualifier[1:])
		}
		return m.follow(append(slices.Clip(qualifier), id.Name), 0, faults)
	}
	name := m.text(id.Name)
	if it := m.declared[name]; it != nil {
		return it
	}
	if imp := m.imported[name]; imp != nil {
		return m.follow(imp.Path, 0, faults)
	}
	candidates := m.expandWildcards()[name]
	if len(candidates) == 0 {
		return nil
	}
	if len(candidates) > 1 {
		d := faults.Errorf(m.at(id.Name.Span), "more than one wildcard import gives `%s`", name)
		for _, it := range candidates {
			d.Notef(it.at(), "one is declared here")
		}
		d.Helpf("choose one, as in `import %s;`", candidates[0].importPath())
	}
	return candidates[0]
}

// follow finds the declaration at a path that is written in m.
func (m *module) follow(written []syntax.Name, hops int, faults *diag.List) *item {
	last := written[len(written)-1]
	name, at := m.text(last), m.at(last.Span)
	if len(written) == 1 {
		m.unknownPackage(last, faults)
		return nil
	}
	target := m.moduleAt(written[:len(written)-1], faults)
	if target == nil {
		return nil
	}
	if it := target.declared[name]; it != nil {
		if it.visibility == syntax.Private && target != m {
			faults.Errorf(at, "`%s` is private to %s", name, target.path).Notef(it.at(), "declared here")
		}
		return it
	}
	switch imp := target.imported[name]; {
	case imp == nil:
		faults.Errorf(at, "%s declares no `%s`", target.path, name).DidYouMean(m.suggest(name, target.path, len(target.declared), maps.Keys(target.declared)))
	case !imp.Public:
		faults.Errorf(at, "%s imports `%s` but does not pass it on", target.path, name).
			Notef(target.at(imp.As.Span), "imported here").Helpf("import it from the file that declares it, or make this a `public import`")
	case hops == maxHops:
		faults.Errorf(at, "the public imports of `%s` go in a circle, or past the limit of %d files", name, maxHops)
	default:
		return target.reexport(imp, hops+1, faults)
	}
	return nil
}

// suggest returns what a name in one of m's paths may have been meant to be, of the n names
// that a file or a folder has. It gives up if doing so for every path could take out of proportion to m.
func (m *module) suggest(name, within string, n int, names iter.Seq[string]) string {
	if paths := len(m.wesl.Imports) + len(m.wesl.Qualifiers); paths*n > 512+16*len(m.tree.Source.Text) {
		return ""
	}
	return m.folder.nearest.get(within+"::"+name, func() string { return suggest.Closest(name, names) })
}

// reexport finds the declaration of a public import.
func (m *module) reexport(imp *syntax.Import, hops int, faults *diag.List) *item {
	it := m.follow(imp.Path, hops, faults)
	if it != nil && it.visibility != syntax.Public {
		faults.Errorf(m.at(imp.Path[len(imp.Path)-1].Span), "a `public import` needs `%s` to be public", it.name).
			Notef(it.at(), "put `public` before the keyword of this declaration")
	}
	return it
}

// moduleAt finds the module at a path that is written in m.
func (m *module) moduleAt(written []syntax.Name, faults *diag.List) *module {
	var segments []string
	switch first := written[0]; first.Symbol {
	case syntax.SymPackage:
	case syntax.SymSuper:
		segments = m.segments()
	default:
		m.unknownPackage(first, faults)
		return nil
	}
	for _, name := range written {
		switch {
		case name.Symbol == syntax.SymPackage:
		case name.Symbol != syntax.SymSuper:
			segments = append(segments, m.text(name))
		case len(segments) == 0:
			faults.Errorf(m.at(name.Span), "this `super` leads out of the shader folder").
				Helpf("imports stay within %s; the first `super` is the folder that holds this file", m.folder.shown("."))
			return nil
		default:
			segments = segments[:len(segments)-1]
		}
	}
	return m.open(segments, m.at(written[len(written)-1].Span), faults)
}

func (m *module) unknownPackage(name syntax.Name, faults *diag.List) {
	word := m.text(name)
	faults.Errorf(m.at(name.Span), "unknown package `%s`", word).
		Helpf("a path starts at `package` or `super`, as in `package::%s`; there are no outside packages", word)
}

// open returns the module at a path below the package, which is named at a place.
func (m *module) open(segments []string, at diag.Location, faults *diag.List) *module {
	f := m.folder
	if len(segments) == 0 {
		segments = []string{"package"}
	}
	dir, stem := ".", segments[len(segments)-1]
	for _, name := range segments[:len(segments)-1] {
		if f.listing(dir)[name] == "" {
			faults.Errorf(at, "there is no folder %s", f.shown(path.Join(dir, name)))
			return nil
		}
		dir = path.Join(dir, name)
	}
	kind := slices.IndexFunc(extensions, func(ext string) bool { return f.listing(dir)[stem+ext] != "" })
	if kind < 0 {
		stems := func(yield func(string) bool) {
			for name := range f.listing(dir) {
				if !yield(strings.TrimSuffix(name, path.Ext(name))) {
					return
				}
			}
		}
		faults.Errorf(at, "there is no file %s.wesl or .wgsl", f.shown(path.Join(dir, stem))).
			Helpf("a path ends in a file and a declaration in it, as in `package::file::name`").
			DidYouMean(m.suggest(stem, dir+"/", len(f.listing(dir)), stems))
		return nil
	}
	switch found := f.load(path.Join(dir, f.listing(dir)[stem+extensions[kind]])); {
	case found.unreadable != nil:
		faults.Errorf(at, "%v", found.unreadable)
	case found.tree == nil:
		*faults = append(*faults, found.syntaxErrors[0]) // the rest show when it is loaded itself
	default:
		return found.index()
	}
	return nil
}

// expandWildcards returns the declarations that wildcard imports give each name.
func (m *module) expandWildcards() map[string][]*item {
	m.wildcardOnce.Do(func() {
		m.wildcards = map[string][]*item{}
		expanded := map[*module]bool{m: true}
		for _, imp := range m.wesl.Imports {
			if !imp.IsWildcard() {
				continue
			}
			if target := m.moduleAt(imp.Path, &m.wildcardFaults); target != nil && !expanded[target] {
				expanded[target] = true
				m.takeAll(target)
			}
		}
	})
	return m.wildcards
}

func (m *module) takeAll(target *module) {
	for name, it := range target.declared {
		if it.visibility != syntax.Private {
			m.take(name, it)
		}
	}
	for name, imp := range target.imported {
		if imp.Public {
			m.take(name, target.reexport(imp, 0, &m.wildcardFaults))
		}
	}
}

// take records a name that a wildcard gives, and warns if the module hides it.
func (m *module) take(name string, it *item) {
	if it == nil || slices.Contains(m.wildcards[name], it) {
		return
	}
	m.wildcards[name] = append(m.wildcards[name], it)
	var hider syntax.Span
	if own := m.declared[name]; own != nil && own != it {
		hider = syntax.NameOf(own.decl).Span
	} else if imp := m.imported[name]; imp != nil && m.follow(imp.Path, 0, new(diag.List)) != it {
		hider = imp.As.Span
	} else {
		return
	}
	if !slices.ContainsFunc(m.wesl.MayShadow, func(s syntax.Span) bool { return s.Start <= hider.Start && hider.End <= s.End }) {
		m.wildcardFaults.Errorf(m.at(hider), "`%s` hides a name from a wildcard import", name).
			Notef(it.at(), "the hidden declaration").
			Helpf("if that is meant, put `@diagnostic(off, wildcard_shadow)` before it").Severity = diag.Warning
	}
}

package link

import (
	"iter"
	"maps"
	"slices"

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
		return m.follow(append(m.expand(qualifier), id.Name), 0, faults)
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
		d.Helpf("choose one, as in `import %s;`", candidates[0].importPath(m.pkg))
	}
	return candidates[0]
}

// expand returns a qualifier with the path of the import that it starts with, if it does.
func (m *module) expand(qualifier []syntax.Name) []syntax.Name {
	if imp := m.imported[m.text(qualifier[0])]; imp != nil {
		qualifier = slices.Concat(imp.Path, qualifier[1:])
	}
	return slices.Clip(qualifier)
}

// follow finds the declaration at a path that is written in m.
func (m *module) follow(written []syntax.Name, hops int, faults *diag.List) *item {
	last := written[len(written)-1]
	name, at := m.text(last), m.at(last.Span)
	if len(written) == 1 {
		if m.packageNamed(last, faults) != nil {
			faults.Errorf(at, "`%s` is a package, not a declaration", name).Helpf("write `%s::name` or `%[1]s::file::name`", name)
		}
		return nil
	}
	if len(written) == 2 && m.text(written[0]) == constantsPackage {
		return m.constantNamed(last, faults)
	}
	target := m.moduleAt(written[:len(written)-1], faults)
	if target == nil {
		return nil
	}
	if it := target.declared[name]; it != nil {
		if it.visibility == syntax.Private && target != m {
			faults.Errorf(at, "`%s` is private to %s", name, target.path).Notef(it.at(), "declared here")
		} else if !it.visibleFrom(m) {
			faults.Errorf(at, "`%s` is not public, so only its own package can import it", name).Notef(it.at(), "declared here")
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
	if it != nil && it.visibility != syntax.Public && it.module.pkg == m.pkg { // another package has let it out already
		faults.Errorf(m.at(imp.Path[len(imp.Path)-1].Span), "a `public import` needs `%s` to be public", it.name).
			Notef(it.at(), "put `public` before the keyword of this declaration")
	}
	return it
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
		if it.visibleFrom(m) {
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

package link

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// moduleAt finds the module at a path that is written in m, if its declarations can be used.
func (m *module) moduleAt(written []syntax.Name, faults *diag.List) *module {
	found := m.parsedAt(written, faults)
	if found != nil && found.wesl.Unset != nil {
		*faults = append(*faults, found.unset()...)
		return nil
	}
	return found
}

// parsedAt is moduleAt, but also returns a module whose features lack values.
func (m *module) parsedAt(written []syntax.Name, faults *diag.List) *module {
	pkg, segments := m.segmentsOf(written, faults)
	if pkg == nil {
		return nil
	}
	return m.open(pkg, segments, m.at(written[len(written)-1].Span), faults)
}

// segmentsOf returns the package that a path leads into, or nil, and the rest of the way from its root.
func (m *module) segmentsOf(written []syntax.Name, faults *diag.List) (pkg *project.Package, segments []string) {
	pkg = m.pkg
	switch first := written[0]; first.Symbol {
	case syntax.SymSuper:
		segments = m.segments()
	case syntax.SymPackage:
		written = written[1:]
	default:
		pkg, written = m.packageNamed(first, faults), written[1:]
		if pkg == nil {
			return nil, nil
		}
	}
	for _, name := range written {
		switch {
		case name.Symbol != syntax.SymSuper:
			segments = append(segments, m.text(name))
		case len(segments) == 0:
			faults.Errorf(m.at(name.Span), "this `super` leads out of the shader folder").
				Helpf("imports stay within %s; the first `super` is the folder that holds this file", m.folder.shown(pkg.Prefix))
			return nil, nil
		default:
			segments = segments[:len(segments)-1]
		}
	}
	return pkg, segments
}

// packageNamed returns the package that a path in m starts at.
func (m *module) packageNamed(name syntax.Name, faults *diag.List) *project.Package {
	word, at := m.text(name), m.at(name.Span)
	if d := m.pkg.Dependencies[word]; d != nil {
		*faults = append(*faults, d.Faults...)
		return d.Package
	}
	if slices.Contains(m.pkg.Names, word) {
		return m.pkg
	}
	if word == constantsPackage {
		faults.Errorf(at, "a constant is named by itself, as in `constants::NAME`")
		return nil
	}
	faults.Errorf(at, "unknown package `%s`", word).
		Helpf("write `package::%s` for a file or a folder of this package, or list `%[1]s` under [dependencies] in its %s", word, project.FileName).
		DidYouMean(m.suggest(word, m.pkg.Prefix+"@", len(m.pkg.Dependencies), maps.Keys(m.pkg.Dependencies)))
	return nil
}

// open returns the module at a path below a package, which is named at a place.
func (m *module) open(pkg *project.Package, segments []string, at diag.Location, faults *diag.List) *module {
	f := m.folder
	if len(segments) == 0 {
		segments = []string{"package"}
	}
	dir, stem := pkg.Prefix, segments[len(segments)-1]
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

package link

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// A Sketch is a file that is linked as far as it can be, whatever is wrong with it. It is for editors.
type Sketch struct {
	Own    *syntax.File // the file by itself
	Linked *syntax.File

	root    *module
	modules []*module // kept so that the sketches of other files need not parse them again
}

// Sketch links a file with some features set otherwise. It returns nil if the file cannot be read.
func (f *Folder) Sketch(file string, features map[string]bool) *Sketch {
	root := f.recovering.get(fmt.Sprint(features), func() *Folder {
		return &Folder{project: f.project.With(project.Values{Features: features}), fsys: f.fsys, recovers: true}
	}).load(file)
	if root.unreadable != nil {
		return nil
	}
	s := &Sketch{Own: root.tree, Linked: root.tree, root: root.index()}
	if root.tree.WESL == nil {
		return s
	}
	l := newLinker(root)
	l.gather()
	clear(l.exposed)
	l.settleNames()
	w := writer{linker: l}
	for _, it := range l.items[len(root.items):] {
		w.declaration(it)
	}
	w.ownText() // last, so that what is left open in it swallows nothing else
	s.Linked, _ = syntax.Parse(diag.JoinedFile(root.tree.Source.Name, string(w.text), w.pieces), syntax.WGSL.Recovering())
	s.modules = l.modules
	return s
}

// Features returns the values that the project gives the features of the file.
func (s *Sketch) Features() map[string]bool { return s.root.folder.valuesIn(s.root.pkg).Features }

// An Entry is what a path leads to.
type Entry struct {
	Name string
	Tree *syntax.File  // nil for a folder or a package
	Decl syntax.Decl   // nil for those, and for a file
	At   diag.Location // the declaration's name, or the file's start
}

func (it *item) entry(name string) Entry {
	e := Entry{name, it.module.tree, it.decl, it.at()}
	if c := it.module.constant; c != nil {
		e.At = c.NameAt
	}
	return e
}

// Find returns the declaration at a path that is written in the file, or else the file there.
// The path of an expression may start with a name that an import gives.
func (s *Sketch) Find(written []syntax.Name, inImport bool) Entry {
	m, name := s.root, s.root.text(written[len(written)-1])
	if !inImport {
		written = m.expand(written)
	}
	if it := m.follow(written, 0, new(diag.List)); it != nil {
		return it.entry(name)
	}
	return s.File(written, true)
}

// File is Find for a path that can only lead to a file.
func (s *Sketch) File(written []syntax.Name, inImport bool) Entry {
	e := Entry{Name: s.root.text(written[len(written)-1])}
	if !inImport {
		written = s.root.expand(written)
	}
	if target := s.root.parsedAt(written, new(diag.List)); target != nil {
		e.Tree, e.At = target.tree, target.at(syntax.Span{})
	}
	return e
}

// Imported returns what the file's imports give it.
func (s *Sketch) Imported() (entries []Entry) {
	for name, imp := range s.root.imported {
		e := s.Find(imp.Path, true)
		e.Name = name
		entries = append(entries, e)
	}
	for name, items := range s.root.expandWildcards() {
		entries = append(entries, items[0].entry(name))
	}
	return sorted(entries)
}

// Below returns what can come next in a path.
func (s *Sketch) Below(written []syntax.Name, inImport bool) (entries []Entry) {
	m := s.root
	constants := m.folder.valuesIn(m.pkg).Constants
	if len(written) == 0 {
		names := slices.AppendSeq([]string{"package", "super"}, maps.Keys(m.pkg.Dependencies))
		if len(constants) > 0 {
			names = append(names, constantsPackage)
		}
		return sorted(named(names))
	}
	if !inImport {
		written = m.expand(written)
	}
	if len(written) == 1 && m.text(written[0]) == constantsPackage {
		for name, c := range constants {
			if declared := m.folder.declare(c); declared != nil {
				entries = append(entries, declared.items[0].entry(name))
			}
		}
		return sorted(entries)
	}
	if target := m.parsedAt(written, new(diag.List)); target != nil {
		entries = m.exportsOf(target)
	}
	if pkg, segments := m.segmentsOf(written, new(diag.List)); pkg != nil {
		entries = append(entries, named(m.folder.modulesIn(path.Join(pkg.Prefix, path.Join(segments...))))...)
	}
	return sorted(entries)
}

// exportsOf returns what m can import from a module.
func (m *module) exportsOf(target *module) (entries []Entry) {
	for name, it := range target.declared {
		if it.visibleFrom(m) {
			entries = append(entries, it.entry(name))
		}
	}
	for name, imp := range target.imported {
		if !imp.Public {
			continue
		}
		if it := target.reexport(imp, 0, new(diag.List)); it != nil {
			entries = append(entries, it.entry(name))
		}
	}
	return entries
}

// modulesIn returns the names by which a path can go on to the files and folders of a directory.
func (f *Folder) modulesIn(dir string) (names []string) {
	for name := range f.listing(dir) {
		ext := path.Ext(name)
		isModule := slices.Contains(extensions, ext) || ext == "" && len(f.listing(path.Join(dir, name))) > 0
		if stem := strings.TrimSuffix(name, ext); isModule && stem != "package" && project.IsName(stem) {
			names = append(names, stem)
		}
	}
	return names
}

func named(names []string) (entries []Entry) {
	for _, name := range names {
		entries = append(entries, Entry{Name: name})
	}
	return entries
}

func sorted(entries []Entry) []Entry {
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	entries = slices.CompactFunc(entries, func(a, b Entry) bool { return a.Name == b.Name })
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Name == "" })
}

package link

import (
	"path"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// Explain adds to the messages of later stages what only the linker knows.
func (s *Shader) Explain(diagnostics diag.List) {
	f := s.root.folder
	for _, d := range diagnostics {
		it := s.unimported[d.At]
		if it == nil && strings.HasPrefix(d.Message, "cannot find ") && d.At.File == s.root.tree.Source {
			it = f.library(path.Dir(s.root.path))[s.root.tree.Text(d.At.Span)]
		}
		if it != nil && it.module != s.root {
			d.Help, d.Fix = "add `import "+it.importPath(f.project.PackageOf(f.PathOf(d.At.File)))+";`", ""
		}
	}
}

// library returns what can be imported from the files of a directory that have no
// entry point, which other tools paste into shaders. A name that several have is nil.
func (f *Folder) library(dir string) map[string]*item {
	return f.libraries.get(dir, func() map[string]*item {
		items := map[string]*item{}
		for name, spelt := range f.listing(dir) {
			if !slices.Contains(extensions, path.Ext(name)) {
				continue
			}
			m := f.load(path.Join(dir, spelt))
			if m.tree == nil || !m.index().isLibrary() {
				continue
			}
			for name, it := range m.declared {
				if _, again := items[name]; again || it.visibility == syntax.Private {
					it = nil
				}
				items[name] = it
			}
		}
		return items
	})
}

// isLibrary reports whether a module has no entry point, and a path that an import can name.
func (m *module) isLibrary() bool {
	isEntryPoint := func(it *item) bool {
		_, isFunc := it.decl.(*syntax.Func)
		return isFunc && facesHost(it.decl)
	}
	isOdd := func(segment string) bool { return !project.IsName(segment) }
	return !slices.ContainsFunc(m.items, isEntryPoint) && !slices.ContainsFunc(m.segments(), isOdd)
}

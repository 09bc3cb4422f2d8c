package link

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// A module is one file. Its parts are worked out on demand, each from only the
// parts above it in any module, so that cycles of imports cannot block.
type module struct {
	folder       *Folder
	path         string
	pkg          *project.Package
	constant     *project.Constant // the one that it declares, if it is no file
	unreadable   error
	syntaxErrors diag.List
	tree         *syntax.File // nil if there is either of those

	indexOnce sync.Once
	wesl      syntax.Extensions
	items     []*item // in the order of the source
	asserts   []*item
	declared  map[string]*item
	imported  map[string]*syntax.Import
	conflicts diag.List
	hasPublic bool

	wildcardOnce   sync.Once
	wildcards      map[string][]*item
	wildcardFaults diag.List
}

// An item is a declaration at module scope.
type item struct {
	module     *module
	decl       syntax.Decl
	name       string // empty for an assertion
	visibility syntax.Visibility

	resolveOnce sync.Once
	uses        []use    // in the order of the source
	locals      []string // the names declared inside it
	faults      diag.List
}

func (m *module) at(s syntax.Span) diag.Location { return m.tree.Source.At(s) }
func (m *module) text(n syntax.Name) string      { return m.tree.Text(n.Span) }
func (it *item) at() diag.Location               { return it.module.at(syntax.NameOf(it.decl).Span) }

// segments returns the module's path below the package.
func (m *module) segments() []string {
	stem := strings.TrimSuffix(strings.TrimPrefix(m.path, m.pkg.Prefix+"/"), path.Ext(m.path))
	if stem == "package" {
		return nil
	}
	return strings.Split(stem, "/")
}

// importPath returns the path by which any file of a package can refer to the item.
func (it *item) importPath(from *project.Package) string {
	m := it.module
	if m.constant != nil {
		return constantsPackage + "::" + it.name
	}
	start := "package"
	for _, name := range m.pkg.Names {
		if d := from.Dependencies[name]; m.pkg != from && (start == "package" || d != nil && d.Package == m.pkg) {
			start = name
		}
	}
	return strings.Join(slices.Concat([]string{start}, m.segments(), []string{it.name}), "::")
}

// visibleFrom reports whether a module may refer to the item. The specification lets only what is
// public leave its package, but most libraries mark nothing so. A file that does is held to it.
func (it *item) visibleFrom(m *module) bool {
	if it.visibility == syntax.Private {
		return it.module == m
	}
	return it.visibility == syntax.Public || it.module.pkg == m.pkg || !it.module.hasPublic
}

// index lists the names that the module declares and imports, and returns m.
func (m *module) index() *module {
	m.indexOnce.Do(func() {
		if m.tree.WESL != nil {
			m.wesl = *m.tree.WESL
		}
		m.declared = make(map[string]*item, len(m.tree.Decls))
		for _, d := range m.tree.Decls {
			m.declare(&item{module: m, decl: d, name: m.text(syntax.NameOf(d)), visibility: m.wesl.Visibility[d]})
		}
		m.imported = map[string]*syntax.Import{}
		for _, imp := range m.wesl.Imports {
			if !imp.IsWildcard() {
				m.bind(imp)
			}
		}
	})
	return m
}

func (m *module) declare(it *item) {
	m.items, m.hasPublic = append(m.items, it), m.hasPublic || it.visibility == syntax.Public
	switch first := m.declared[it.name]; {
	case it.name == "":
		m.asserts = append(m.asserts, it)
	case first != nil:
		m.conflicts.Errorf(it.at(), "`%s` is declared twice", it.name).Notef(first.at(), "the first declaration is here")
	default:
		m.declared[it.name] = it
	}
	if it.visibility == syntax.Private && facesHost(it.decl) {
		m.conflicts.Errorf(it.at(), "`%s` cannot be private, since the program must reach it", it.name)
	}
}

// facesHost reports whether d is an entry point or a resource.
func facesHost(d syntax.Decl) bool {
	var attrs []*syntax.Attr
	switch d := d.(type) {
	case *syntax.Var:
		attrs = d.Attrs
	case *syntax.Func:
		attrs = d.Attrs
	}
	return slices.ContainsFunc(attrs, func(a *syntax.Attr) bool {
		return a.Kind == syntax.AttrBinding || a.Kind == syntax.AttrVertex || a.Kind == syntax.AttrFragment || a.Kind == syntax.AttrCompute
	})
}

func (m *module) bind(imp *syntax.Import) {
	name := m.text(imp.As)
	sameName := func(a, b syntax.Name) bool { return a.Symbol == b.Symbol }
	switch first, own := m.imported[name], m.declared[name]; {
	case own != nil:
		m.conflicts.Errorf(m.at(imp.As.Span), "`%s` is both imported and declared", name).
			Notef(own.at(), "declared here").Helpf("import it under another name, with `as`")
	case first != nil && !slices.EqualFunc(first.Path, imp.Path, sameName):
		m.conflicts.Errorf(m.at(imp.As.Span), "two imports bind the name `%s`", name).
			Notef(m.at(first.As.Span), "the first is here").Helpf("give one another name, with `as`")
	case first == nil || imp.Public:
		m.imported[name] = imp
	}
}

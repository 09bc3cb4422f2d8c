package link

import (
	"slices"
	"strconv"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// A Shader is a file with all that it imports, as plain WGSL.
type Shader struct {
	Tree     *syntax.File
	Lines    []LineRun // nil if the text is the file's own
	Warnings diag.List

	root       *module
	unimported map[diag.Location]*item // names used with no import, though another file has them
}

// A linker gathers and names the declarations of one shader.
type linker struct {
	root    *module
	modules []*module // that give a declaration, the root first
	items   []*item   // the root's, and then the others as they are reached
	reached map[*module]bool
	names   map[*item]string        // first as wished for, and then as settled
	exposed map[*item]diag.Location // the new names that the root's public imports give
	faults  diag.List
}

func newLinker(root *module) *linker {
	return &linker{root: root.index(), reached: map[*module]bool{}, names: map[*item]string{}, exposed: map[*item]diag.Location{}}
}

// Link returns the shader whose root is a file. The error is a diag.List unless
// that file cannot be read.
func (f *Folder) Link(file string) (*Shader, error) { return f.link(f.load(file)) }

// LinkRepaired is Link for what can still be checked of a file with syntax errors. The repair is nil if nothing can.
func (f *Folder) LinkRepaired(file string) (*Shader, *syntax.Repair, error) {
	broken := f.load(file)
	if broken.syntaxErrors == nil {
		return nil, nil, nil
	}
	repair := syntax.Repaired(broken.syntaxErrors[0].At.File, f.valuesIn(broken.pkg).mode)
	if repair == nil {
		return nil, nil, nil
	}
	root := f.parse(file, repair.File)
	if root.tree == nil {
		return nil, nil, nil
	}
	shader, err := f.link(root)
	return shader, repair, err
}

func (f *Folder) link(root *module) (*Shader, error) {
	switch {
	case root.unreadable != nil:
		return nil, root.unreadable
	case root.tree == nil:
		return nil, root.syntaxErrors.Err()
	case root.tree.WESL == nil:
		return &Shader{Tree: root.tree, root: root}, nil
	case root.tree.WESL.Unset != nil:
		return nil, root.allUnset().Err()
	}
	l := newLinker(root)
	l.gather()
	f.recent.Store(new(slices.Clone(l.modules[1:])))
	if slices.ContainsFunc(l.faults, isUnset) {
		l.faults = append(l.faults, root.allUnset()...)
	}
	if err := l.faults.Err(); err != nil {
		return nil, err
	}
	shader := &Shader{Warnings: l.faults.Sorted(), root: root}
	shader.unimported = l.settleNames()
	source := l.write()
	if len(source.Text) > syntax.MaxFileSize {
		return nil, diag.List{diag.Errorf(root.at(syntax.Span{}), "with its imports, the shader is past the limit of %d MiB", syntax.MaxFileSize>>20)}
	}
	var faults diag.List
	shader.Tree, faults = syntax.Parse(source, syntax.WGSL)
	if faults != nil {
		return nil, faults
	}
	shader.Lines = l.lineRuns(source)
	return shader, nil
}

// Release gives up the tree, unless it is a file's own and so may yet be imported.
func (s *Shader) Release() {
	if s.Lines != nil {
		s.Tree.Release()
	}
}

// gather finds the declarations that the root has, exposes or reaches.
func (l *linker) gather() {
	for _, it := range l.root.items {
		l.include(it, it.name)
	}
	l.reach(l.root)
	for _, imp := range l.root.wesl.Imports {
		if !imp.Public {
			continue
		}
		it, name := l.root.reexport(imp, 0, &l.faults), l.root.text(imp.As)
		if it != nil && l.include(it, name) && name != it.name && (facesHost(it.decl) || isOverride(it.decl)) {
			l.exposed[it] = l.root.at(imp.As.Span)
		}
	}
	for i := 0; i < len(l.items); i++ {
		user := l.items[i].resolve()
		l.reach(user.module)
		l.faults = append(l.faults, user.faults...)
		for _, u := range user.uses {
			if u.target != nil && l.include(u.target, user.module.text(u.name)) {
				l.checkOverride(u.target, user.module.at(u.span))
			}
		}
	}
}

// include adds an item, and reports whether it is new.
func (l *linker) include(it *item, wish string) bool {
	if _, ok := l.names[it]; ok {
		return false
	}
	l.names[it], l.items = wish, append(l.items, it)
	return true
}

// reach takes in what comes with the use of any declaration of a module.
func (l *linker) reach(m *module) {
	if l.reached[m] {
		return
	}
	l.reached[m], l.modules = true, append(l.modules, m)
	m.expandWildcards()
	l.faults = append(append(l.faults, m.conflicts...), m.wildcardFaults...)
	for _, assert := range m.asserts {
		l.include(assert, "")
	}
}

func isOverride(d syntax.Decl) bool {
	v, ok := d.(*syntax.Var)
	return ok && v.Keyword == syntax.KwOverride
}

// checkOverride refuses an override that the program must set by a name that
// the root does not give it.
func (l *linker) checkOverride(it *item, usedAt diag.Location) {
	if isOverride(it.decl) && it.decl.(*syntax.Var).Init == nil {
		l.faults.Errorf(usedAt, "the override `%s` has no default, and %s does not expose it", it.name, l.root.path).
			Notef(it.at(), "declared here").
			Helpf("give it a default, or declare it `public` and add `public import %s;` to %s", it.importPath(l.root.pkg), l.root.path)
	}
}

// settleNames gives each item a name that nothing else has or hides. It returns
// the unknown names that the shader has a declaration for in another file.
func (l *linker) settleNames() map[diag.Location]*item {
	taken, local, respelt := map[string]bool{}, map[string]bool{}, map[*item]bool{}
	written, unimported := map[string]*item{}, map[diag.Location]*item{}
	for _, it := range l.items {
		written[it.name] = it
	}
	for _, it := range l.items {
		for _, name := range it.locals {
			local[name] = true
		}
		for _, u := range it.uses {
			switch name := it.module.text(u.name); {
			case u.isBrace:
			case u.target == nil:
				taken[name] = true
				if other := written[name]; other != nil && int(u.name.Symbol) >= syntax.NumPredeclared() {
					unimported[it.module.at(u.span)] = other
				}
			case u.qualified || name != l.names[u.target]:
				respelt[u.target] = true // so a local name could hide it where the author's was not hidden
			}
		}
	}
	var displaced []*item
	for _, it := range l.items {
		if wish := l.names[it]; wish != "" && (taken[wish] || local[wish] && respelt[it]) {
			displaced = append(displaced, it)
		} else {
			taken[wish] = true
		}
	}
	numbers := map[string]int{}
	for _, it := range displaced {
		wish, name := l.names[it], ""
		for name == "" || taken[name] || local[name] {
			name = wish + strconv.Itoa(numbers[wish])
			numbers[wish]++
		}
		l.names[it], taken[name] = name, true
	}
	return unimported
}

package link

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// In WESL's specification, a block of statements under @if has a scope like any other. In wesl-rs it
// has none, and shaders written for that use its declarations after it. So a function is read by the
// specification, unless one of its names means nothing that way. Then it is read as wesl-rs does.

// A local is a declaration in a function.
type local struct {
	name   syntax.Name
	scope  syntax.Node     // the nearest around it that is not a conditional block
	within []*syntax.Block // the conditional blocks between that and it, outermost first
	hides  *local
}

// An escape is a mention of a local after the conditional block that declares it.
type escape struct {
	name  syntax.Name
	local *local
	past  []*syntax.Block // the blocks that must have no scope for that
}

// A blockFinder walks a function, with the locals that each reading has in scope.
type blockFinder struct {
	*module
	scope  syntax.Node
	within []*syntax.Block
	ended  map[*syntax.Block]bool

	scoped      map[syntax.Symbol]int // by the specification, how many locals have each name
	scopedOrder []syntax.Symbol
	flat        map[syntax.Symbol]*local // by wesl-rs, the innermost of each name
	flatOrder   []*local

	callee     *syntax.Ident
	escapes    []escape
	unresolved bool // the specification gives an escape no meaning
}

// openBlocks returns the conditional blocks of an item whose declarations must outlast them.
func (it *item) openBlocks() map[*syntax.Block]bool {
	function, ok := it.decl.(*syntax.Func)
	if !ok || len(it.module.wesl.Blocks) == 0 {
		return nil
	}
	f := blockFinder{module: it.module, scope: function, ended: map[*syntax.Block]bool{}, scoped: map[syntax.Symbol]int{}, flat: map[syntax.Symbol]*local{}}
	for _, param := range function.Params {
		f.declare(param.Name)
	}
	syntax.Children(function.Body, f.visit)
	open := map[*syntax.Block]bool{}
	for _, e := range f.escapes {
		for _, b := range e.past {
			open[b] = f.unresolved
		}
		if name := f.text(e.name); !f.unresolved {
			it.faults.Errorf(f.at(e.name.Span), "this `%s` is not the one in the conditional block above, though wesl-rs takes it to be", name).
				Notef(f.at(e.local.name.Span), "that one is declared here").
				Helpf("give one of the two another name").Severity = diag.Warning
		}
	}
	return open
}

func (f *blockFinder) visit(n syntax.Node) {
	switch n := n.(type) {
	case *syntax.Var:
		syntax.Children(n, f.visit)
		f.declare(n.Name)
	case *syntax.Block:
		if _, ok := f.wesl.Blocks[n]; ok {
			f.conditional(n)
		} else {
			f.inScope(n, func() { syntax.Children(n, f.visit) })
		}
	case *syntax.For:
		f.inScope(n, func() { syntax.Children(n, f.visit) })
	case *syntax.Loop:
		f.inScope(n, func() { f.loop(n) })
	case *syntax.Call:
		f.callee = n.Callee
		syntax.Children(n, f.visit)
	case *syntax.Ident:
		f.mention(n)
		syntax.Children(n, f.visit)
	default:
		syntax.Children(n, f.visit)
	}
}

// loop keeps the scope of each part open for those that follow.
func (f *blockFinder) loop(loop *syntax.Loop) {
	syntax.Children(loop, func(part syntax.Node) {
		if block, ok := part.(*syntax.Block); ok {
			f.scope = block
			syntax.Children(block, f.visit)
		} else {
			f.visit(part)
		}
	})
}

// inScope walks what has a scope in both readings.
func (f *blockFinder) inScope(n syntax.Node, walk func()) {
	scope, within, scoped, flat := f.scope, f.within, len(f.scopedOrder), len(f.flatOrder)
	f.scope, f.within = n, nil
	walk()
	f.leaveScoped(scoped)
	for _, l := range slices.Backward(f.flatOrder[flat:]) {
		f.flat[l.name.Symbol] = l.hides
	}
	f.scope, f.within, f.flatOrder = scope, within, f.flatOrder[:flat]
}

func (f *blockFinder) conditional(b *syntax.Block) {
	within, scoped := f.within, len(f.scopedOrder)
	f.within = append(slices.Clip(within), b)
	syntax.Children(b, f.visit)
	f.leaveScoped(scoped)
	f.within, f.ended[b] = within, true
}

func (f *blockFinder) leaveScoped(outer int) {
	for _, symbol := range f.scopedOrder[outer:] {
		f.scoped[symbol]--
	}
	f.scopedOrder = f.scopedOrder[:outer]
}

func (f *blockFinder) declare(name syntax.Name) {
	l := &local{name: name, scope: f.scope, within: f.within, hides: f.flat[name.Symbol]}
	f.scoped[name.Symbol]++
	f.flat[name.Symbol] = l
	f.scopedOrder, f.flatOrder = append(f.scopedOrder, name.Symbol), append(f.flatOrder, l)
}

func (f *blockFinder) mention(id *syntax.Ident) {
	l := f.flat[id.Name.Symbol]
	if l == nil || id == f.callee || f.wesl.Qualifiers[id] != nil {
		return
	}
	first := slices.IndexFunc(l.within, func(b *syntax.Block) bool { return f.ended[b] })
	if first < 0 || l.hides != nil && l.hides.scope == l.scope { // for wesl-rs, the name is declared twice
		return
	}
	if f.scoped[id.Name.Symbol] == 0 && !f.isValue(id) {
		f.unresolved = true
	}
	f.escapes = append(f.escapes, escape{id.Name, l, l.within[first:]})
}

// isValue reports whether a name stands for a value at module scope. None that is predeclared does.
func (f *blockFinder) isValue(id *syntax.Ident) bool {
	it := f.lookup(id, new(diag.List))
	if it == nil {
		return false
	}
	_, ok := it.decl.(*syntax.Var)
	return ok
}

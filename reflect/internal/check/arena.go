package check

import (
	"sync"

	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/slab"
)

// An arena holds the bulk of an Info. Types are not in it: a Module keeps them.
type arena struct {
	checker checker

	exprs     slab.Slab[Expr]
	objects   slab.Slab[Object]
	globals   slab.Slab[Global]
	functions slab.Slab[Function]
	entries   slab.Slab[EntryPoint]
	lists     slab.Slab[*Object]
	uses      slab.Slab[use]
	ios       slab.Slab[IO]
	varyings  slab.Slab[Varying]
	values    slab.Slab[constant.Value]
}

// A scratch has the stacks and lists that a checker fills over and over.
type scratch struct {
	scope    []*Object // by symbol, the innermost declaration
	uses     []use     // of the declaration being checked
	locals   []*Object // those in scope, in order
	args     []operand
	list     []*Object
	steps    []step
	varyings []Varying
}

// emptied returns the scratch for the next checker.
func (c *checker) emptied() scratch {
	s := &c.scratch
	for _, declared := range [...][]*Object{c.Globals, s.locals} {
		for _, o := range declared {
			s.scope[o.Name.Symbol] = nil
		}
	}
	return scratch{s.scope[:0], s.uses[:0], s.locals[:0], s.args[:0], s.list[:0], s.steps[:0], s.varyings[:0]}
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

// Release lets a later check use the memory of the facts, none of which but
// their types may be used again. It is optional.
func (info *Info) Release() {
	a := info.arena
	c := &a.checker
	scratch := c.emptied()
	for _, s := range [...]interface{ Reset() }{
		&a.exprs, &a.objects, &a.globals, &a.functions, &a.entries, &a.lists, &a.uses, &a.ios, &a.varyings, &a.values,
	} {
		s.Reset()
	}
	*c = checker{scratch: scratch, structs: slab.Emptied(c.structs), pairs: slab.Emptied(c.pairs), table: c.table.Emptied()}
	arenas.Put(a)
}

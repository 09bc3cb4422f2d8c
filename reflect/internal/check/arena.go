package check

import (
	"sync"

	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/slab"
)

// An arena holds the bulk of an Info. Types are not in it: a Module keeps them.
type arena struct {
	scratch scratch

	exprs     slab.Slab[Expr]
	objects   slab.Slab[Object]
	globals   slab.Slab[Global]
	functions slab.Slab[Function]
	lists     slab.Slab[*Object]
	uses      slab.Slab[use]
	ios       slab.Slab[IO]
	varyings  slab.Slab[Varying]
	values    slab.Slab[constant.Value]
}

// A scratch has the stacks and lists that a checker fills over and over.
type scratch struct {
	locals   []*Object // those in scope, in order
	args     []operand
	list     []*Object
	steps    []step
	varyings []Varying
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

// Release lets a later check use the memory of the facts, none of which but
// their types may be used again. It is optional.
func (info *Info) Release() {
	a := info.arena
	for _, s := range [...]interface{ Reset() }{
		&a.exprs, &a.objects, &a.globals, &a.functions, &a.lists, &a.uses, &a.ios, &a.varyings, &a.values,
	} {
		s.Reset()
	}
	arenas.Put(a)
	*info = Info{}
}

package syntax

import "github.com/wgslgen/wgslgen/reflect/internal/slab"

// A lists builds slices that nest as they are parsed, and stores them in a slab.
type lists[T any] struct {
	slab.Slab[T]
	stack []T
	peak  int // the most that the stack has held
}

func (l *lists[T]) Reset() {
	l.Slab.Reset()
	clear(l.stack[:max(l.peak, len(l.stack))])
	l.stack, l.peak = l.stack[:0], 0
	if cap(l.stack) > 128 {
		l.stack = nil
	}
}

// begin starts a list, and returns the mark to end it with.
func (l *lists[T]) begin() int { return len(l.stack) }

func (l *lists[T]) add(item T) { l.stack = append(l.stack, item) }

// end returns what was added since a mark, or nil if nothing was.
func (l *lists[T]) end(mark int) []T {
	items := l.Clone(l.stack[mark:])
	l.stack, l.peak = l.stack[:mark], max(l.peak, len(l.stack))
	return items
}

// An arena holds the bulk of a tree: all but its rarer nodes.
type arena struct {
	nameBuffer    []Span
	commentBuffer []Span

	idents     slab.Slab[Ident]
	templates  slab.Slab[[]Expr]
	literals   slab.Slab[Literal]
	parens     slab.Slab[Paren]
	unaries    slab.Slab[Unary]
	binaries   slab.Slab[Binary]
	calls      slab.Slab[Call]
	indexes    slab.Slab[Index]
	selectors  slab.Slab[Selector]
	blockNodes slab.Slab[Block]
	assigns    slab.Slab[Assign]
	vars       slab.Slab[Var]
	returns    slab.Slab[Return]
	funcs      slab.Slab[Func]
	structs    slab.Slab[Struct]
	fields     slab.Slab[Field]
	attributes slab.Slab[Attr]

	exprLists   lists[Expr]
	stmtLists   lists[Stmt]
	declLists   lists[Decl]
	fieldLists  lists[*Field]
	attrLists   lists[*Attr]
	nameLists   lists[Name]
	clauseLists lists[IfClause]
}

func (a *arena) reset() {
	for _, s := range [...]interface{ Reset() }{
		&a.idents, &a.templates, &a.literals, &a.parens, &a.unaries, &a.binaries, &a.calls, &a.indexes, &a.selectors,
		&a.blockNodes, &a.assigns, &a.vars, &a.returns, &a.funcs, &a.structs, &a.fields, &a.attributes,
		&a.exprLists, &a.stmtLists, &a.declLists, &a.fieldLists, &a.attrLists, &a.nameLists, &a.clauseLists,
	} {
		s.Reset()
	}
}

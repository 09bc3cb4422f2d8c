package syntax

// A slab hands out values from a few large allocations.
type slab[T any] struct {
	chunk []T // handed out up to its length
}

const (
	firstChunk   = 8
	largestChunk = 1024
)

func (s *slab[T]) grow(need int) {
	s.chunk = make([]T, 0, max(need, firstChunk, min(2*cap(s.chunk), largestChunk)))
}

// new returns a zero T.
func (s *slab[T]) new() *T {
	if len(s.chunk) == cap(s.chunk) {
		s.grow(1)
	}
	s.chunk = s.chunk[:len(s.chunk)+1]
	return &s.chunk[len(s.chunk)-1]
}

// reset takes back what was handed out.
func (s *slab[T]) reset() {
	clear(s.chunk)
	s.chunk = s.chunk[:0]
}

// A lists builds slices that nest as they are parsed, and stores them in a slab.
type lists[T any] struct {
	slab[T]
	stack []T
}

func (l *lists[T]) reset() {
	l.slab.reset()
	clear(l.stack) // not empty after an error
	l.stack = l.stack[:0]
}

// begin starts a list, and returns the mark to end it with.
func (l *lists[T]) begin() int { return len(l.stack) }

func (l *lists[T]) add(item T) { l.stack = append(l.stack, item) }

// end returns what was added since a mark, or nil if nothing was.
func (l *lists[T]) end(mark int) []T {
	items := l.stack[mark:]
	if len(items) == 0 {
		return nil
	}
	if len(items) > cap(l.chunk)-len(l.chunk) {
		l.grow(len(items))
	}
	start := len(l.chunk)
	l.chunk = append(l.chunk, items...)
	clear(items)
	l.stack = l.stack[:mark]
	return l.chunk[start:len(l.chunk):len(l.chunk)]
}

// An arena holds the bulk of a tree: all but its rarer nodes.
type arena struct {
	nameTable     nameTable
	commentBuffer []Span

	idents     slab[Ident]
	literals   slab[Literal]
	parens     slab[Paren]
	unaries    slab[Unary]
	binaries   slab[Binary]
	calls      slab[Call]
	indexes    slab[Index]
	selectors  slab[Selector]
	blockNodes slab[Block]
	assigns    slab[Assign]
	vars       slab[Var]
	fields     slab[Field]
	attributes slab[Attr]

	exprLists   lists[Expr]
	stmtLists   lists[Stmt]
	declLists   lists[Decl]
	fieldLists  lists[*Field]
	attrLists   lists[*Attr]
	nameLists   lists[Name]
	clauseLists lists[IfClause]
}

func (a *arena) reset() {
	a.commentBuffer = a.commentBuffer[:0]
	a.nameTable.reset()
	for _, s := range [...]interface{ reset() }{
		&a.idents, &a.literals, &a.parens, &a.unaries, &a.binaries, &a.calls, &a.indexes, &a.selectors,
		&a.blockNodes, &a.assigns, &a.vars, &a.fields, &a.attributes,
		&a.exprLists, &a.stmtLists, &a.declLists, &a.fieldLists, &a.attrLists, &a.nameLists, &a.clauseLists,
	} {
		s.reset()
	}
}

// Package check applies WGSL's rules to a syntax tree, all but those of uniformity.
//
// It works in three steps. First come the module-scope declarations, each after those that it
// names, and of a function only the signature. Then come the functions' bodies. Last, what
// functions do is passed up the call graph and held against the entry points.
//
// Whatever has an error has a nil type from then on, and causes no further message.
package check

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// The limits. Each is above the specification's, and where browsers have one it is theirs.
const (
	maxErrors        = 100
	maxTypeDepth     = 255
	maxTypeSize      = 1<<32 - 1
	maxMembers       = 16383
	maxParams        = 255
	maxCaseSelectors = 16383
	maxArrayArgs     = 32767
	// maxScalars bounds one constant, and all the constants at module scope together.
	maxScalars = 1 << 21
	// maxWork bounds the steps spent on facts that can outgrow the source,
	// such as what each of many entry points reaches.
	maxWork = 1 << 26
)

type checker struct {
	Info
	file    *syntax.File
	diags   diag.List
	errors  int
	table   types.Table
	enabled [NumFeatures]bool
	structs map[*types.Type]*Object // those that have no error
	ids     map[int64]*Object       // overrides by @id
	pairs   map[Sampling]*Object
	scalars uint64   // counts towards maxScalars
	work    int      // counts towards maxWork
	partial *Partial // nil unless facts are wanted despite errors

	depth int32 // of the current scope

	// The declaration being checked.
	fn    *Object // nil outside a function's body
	calls []callSite
	stamp int32
	flow  flow
	// unevaluated is set on the right of a && or || whose left side is constant and decides.
	unevaluated bool

	// Scratch space.
	scratch
	call      builtin.Call
	converter constant.Converter
}

// stop is the panic that ends a check early.
type stop struct{}

// File checks a tree that has no syntax errors. The Info is nil if the list has errors.
func File(file *syntax.File) (*Info, diag.List) { return checkFile(file, false) }

// Evaluated is File, but also keeps the Value of each expression.
func Evaluated(file *syntax.File) (*Info, diag.List) {
	return checkFile(file, true)
}

func checkFile(file *syntax.File, evaluated bool) (*Info, diag.List) {
	c := newChecker(arenas.Get().(*arena), file)
	if evaluated {
		c.values = make([]Value, 1)
	}
	c.run()
	if c.errors > 0 {
		defer c.Release()
		return nil, c.diags
	}
	return &c.Info, c.diags
}

func newChecker(memory *arena, file *syntax.File) *checker {
	c := &memory.checker
	c.file, c.arena, c.Exprs = file, memory, memory.exprs.Make(file.NumExprs)
	c.scope = slices.Grow(c.scope, file.NumSymbols())[:file.NumSymbols()]
	return c
}

func (c *checker) run() {
	defer func() {
		if r := recover(); r != nil && r != (stop{}) {
			panic(r)
		}
	}()
	c.directives()
	c.globals()
	for _, o := range c.Globals {
		if o.Kind == Func {
			c.funcBody(o)
		}
	}
	if c.partial != nil || !c.sortFuncs() {
		return
	}
	for _, o := range c.Funcs {
		c.inherit(o)
	}
	c.aliasing()
	for _, o := range c.Funcs {
		if o.Function.Entry != nil {
			c.shader(o)
		}
	}
}

func (c *checker) at(s syntax.Span) diag.Location { return c.file.Source.At(s) }

func (c *checker) errorf(at syntax.Span, format string, args ...any) *diag.Diagnostic {
	c.errors++
	if c.errors > maxErrors && c.partial == nil {
		c.diags.Errorf(c.at(at), "too many errors: the limit is %d a file", maxErrors)
		panic(stop{})
	}
	return c.diags.Errorf(c.at(at), format, args...)
}

// spend counts steps towards maxWork.
func (c *checker) spend(steps int, at syntax.Span) {
	c.work += steps
	if c.work > maxWork {
		c.errorf(at, "the module is too complex: working out what its entry points use passes the limit of %d steps", maxWork).
			Helpf("split it into files with fewer entry points")
		panic(stop{})
	}
}

// name returns a name as its author wrote it.
func (c *checker) name(n syntax.Name) string { return c.file.WrittenName(n) }

func (c *checker) nameOf(o *Object) string {
	if o.Decl == nil {
		return c.file.Name(o.Name.Symbol)
	}
	return c.name(o.Name)
}

// declaredHere adds a note at o's declaration, if it has one.
func (c *checker) declaredHere(d *diag.Diagnostic, o *Object) *diag.Diagnostic {
	if o != nil && o.Decl != nil {
		d.Notef(c.at(o.Name.Span), "`%s` is declared here", c.nameOf(o))
	}
	return d
}

func span(n syntax.Node) syntax.Span { return n.Node().Span }

func plural(n int) string {
	if n == 1 {
		return ""
	}
	return "s"
}

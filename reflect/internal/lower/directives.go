package lower

import (
	"iter"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Prints is a valid module in which each print or assert directive stands as a block, with a phony assignment for each argument.
type Prints struct {
	Directives []*Print
	// Reaching holds the names of the functions that reach one.
	Reaching map[string]bool

	source string
}

// A Print is one of the directives. It knows nodes by their IDs, which renaming leaves alone.
type Print struct {
	desc.Print // without At
	Comment    diag.Location
	VertexOnly bool // a vertex stage reaches it, and no other

	block int32
	shown []int32 // the expression of each of Values that has no Text, after those within it
}

// maxPrinted is the size of the largest value that is printed.
const maxPrinted = 64 << 10

// FindPrints checks the directives of a module. written returns where a span was written, which for a directive's block is its comment.
func FindPrints(source string, written func(syntax.Span) diag.Location) (*Prints, diag.List) {
	m := &module{Result: &Result{Source: source}}
	defer m.release()
	if err := m.load(); err != nil {
		return nil, diag.List{diag.Errorf(written(syntax.Span{}), "%v", err)}
	}
	found, blocks := &Prints{Reaching: map[string]bool{}, source: source}, map[syntax.Node]bool{}
	f := printFinder{module: m, written: written, writing: m.writers()}
	stages := m.callingStages()
	for block := range each[*syntax.Block](m) {
		if at := written(block.Span); strings.HasPrefix(at.Text(), "//") {
			f.Print, blocks[block] = &Print{Comment: at, VertexOnly: stages[enclosing[*syntax.Func](m, block)] == 1<<check.Vertex, block: block.ID}, true
			for _, s := range block.Stmts {
				f.argument(s.(*syntax.Assign).RHS, strings.HasPrefix(at.Text(), "//wgslgen:assert"))
			}
			found.Directives = append(found.Directives, f.Print)
		}
	}
	for _, function := range m.info.Funcs {
		found.Reaching[m.name(function.Name)] = contains(function.Decl, func(n syntax.Node) bool {
			call, isCall := n.(*syntax.Call)
			return blocks[n] || isCall && m.callee(call).Kind == check.Func && found.Reaching[m.name(call.Callee.Name)]
		})
	}
	return found, f.faults
}

// callingStages returns, for the declaration of each function, a bit for each stage that reaches it.
func (m *module) callingStages() map[syntax.Node]uint {
	stages := map[syntax.Node]uint{}
	for _, f := range slices.Backward(m.info.Funcs) {
		if entry := f.Function.Entry; entry != nil {
			stages[f.Decl] = 1 << entry.Stage
		}
		for call := range within[*syntax.Call](f.Decl) {
			stages[m.callee(call).Decl] |= stages[f.Decl]
		}
	}
	return stages
}

// A printFinder works out what each directive shows.
type printFinder struct {
	*module
	*Print
	written func(syntax.Span) diag.Location
	writing []bool // see writers
	faults  diag.List
}

func (f *printFinder) argument(e syntax.Expr, asserted bool) {
	for call := range within[*syntax.Call](e) {
		if callEffect(f.callee(call), f.writing)&writes != 0 && f.builtinName(call) != "atomicLoad" {
			f.faults.Errorf(f.written(call.Span), "a directive cannot have side effects, and this call may").
				Helpf("make the call in a `let`, and name that here")
		}
	}
	switch t, at := f.typeOf(e), f.written(span(e)); {
	case asserted && t.Kind != types.Bool:
		if fault := f.faults.Errorf(at, "an assertion takes a `bool`, and this is `%s`", t); t.Scalar == types.Bool {
			fault.Helpf("put it in `all(…)` or `any(…)`")
		}
	case asserted:
		f.Condition = at.Text()
		f.explain(e, decisive, false)
	case t.Kind == types.Pointer:
		f.faults.Errorf(at, "a pointer cannot be printed").Helpf("to print what it points to, put `*` before it")
	case !t.Is(types.Constructible):
		f.faults.Errorf(at, "`%s` cannot be printed, as it is not a constructible type", t)
	case t.Size > maxPrinted:
		f.faults.Errorf(at, "this value has %d bytes, and at most %d are printed", t.Size, maxPrinted).Helpf("print a part of it")
	default:
		f.show(e)
	}
}

func (f *printFinder) show(e syntax.Expr) {
	name, t := f.written(span(e)).Text(), f.typeOf(e)
	if t.Is(types.Abstract) {
		f.Values = append(f.Values, desc.Value{Name: name, Text: abstractText(f.info.Value(e.Node().ID).Value, t)})
		return
	}
	f.Values, f.shown = append(f.Values, describeValue(name, t)), append(f.shown, e.Node().ID)
}

// A role is what an expression is to an assertion.
type role uint8

const (
	decisive role = iota // the condition, or an operand of what gives its truth
	inner                // within such an operand
	base                 // what is indexed, selected from or pointed to
)

// explain shows the operands that decide a condition, and the variables and calls within those.
// What is shown is evaluated first, so that is never a call which && or || guards.
func (f *printFinder) explain(e syntax.Expr, as role, guarded bool) {
	t, named, parts := f.typeOf(e), false, inner
	logical := as == decisive && t.Scalar == types.Bool
	if logical {
		parts = decisive
	}
	switch e := e.(type) {
	case *syntax.Paren:
		f.explain(e.X, as, guarded)
		return
	case *syntax.Binary:
		f.explain(e.X, parts, guarded)
		f.explain(e.Y, parts, guarded || isLogical(e))
	case *syntax.Unary:
		named = e.Op == syntax.Star
		if named || e.Op == syntax.And {
			parts = base
		}
		f.explain(e.X, parts, guarded)
	case *syntax.Call:
		named = !logical && f.callee(e).Kind == check.Func
		for _, argument := range e.Args {
			f.explain(argument, parts, guarded)
		}
	case *syntax.Index:
		named = true
		f.explain(e.X, base, guarded)
		f.explain(e.Index, inner, guarded)
	case *syntax.Selector:
		named = true
		f.explain(e.X, base, guarded)
	case *syntax.Ident:
		named = true
	}
	if wanted := as == decisive && !logical || as != base && named; wanted && f.canShow(e, guarded) {
		f.show(e)
	}
}

func (f *printFinder) canShow(e syntax.Expr, guarded bool) bool {
	t, text := f.typeOf(e), f.written(span(e)).Text()
	_, isName := e.(*syntax.Ident)
	switch {
	case !t.Is(types.Constructible) || t.Size > maxPrinted || slices.ContainsFunc(f.Values, func(v desc.Value) bool { return v.Name == text }):
		return false
	case f.facts(e).Phase == check.ConstPhase && !f.info.Value(e.Node().ID).Known:
		return false
	case isName:
		return true
	case f.facts(e).Phase == check.RuntimePhase:
		return !guarded || f.effectOf(e)&calls == 0
	}
	for id := range within[*syntax.Ident](e) { // or else its text says it all
		if kind := f.facts(id).Object.Kind; kind == check.Const || kind == check.Override {
			return !guarded
		}
	}
	return false
}

func describeValue(name string, t *types.Type) desc.Value {
	v := desc.Value{Name: name}
	switch {
	case t.Kind == types.F16:
		v.Scalar = desc.F32
	case t.IsScalar():
		v.Scalar = desc.Scalar(t.String())
	case t.Kind == types.Struct:
		for _, member := range t.Members {
			v.Parts = append(v.Parts, describeValue(member.Name, member.Type))
		}
	default:
		v.Count, v.Parts = int(t.Len), []desc.Value{describeValue("", t.Elem)}
	}
	return v
}

// abstractText writes a constant as package debug writes a value.
func abstractText(v constant.Value, t *types.Type) string {
	if t.IsScalar() {
		return v.Format(t.Kind)
	}
	parts, brackets := make([]string, t.Len), "()"
	for i := range parts {
		parts[i] = abstractText(v.At(i), t.Part(i))
		if t.Kind == types.Struct {
			parts[i], brackets = t.Members[i].Name+": "+parts[i], "{}"
		}
	}
	return brackets[:1] + strings.Join(parts, ", ") + brackets[1:]
}

// within yields the nodes of a type that n is or holds.
func within[N syntax.Node](n syntax.Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		contains(n, func(n syntax.Node) bool {
			found, ok := n.(N)
			return ok && !yield(found)
		})
	}
}

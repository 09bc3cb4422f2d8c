package lower

import (
	"fmt"
	"math"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// lateDiscards has an invocation go on as a helper after a discard that a derivative can follow. naga ends
// it at once, which leaves its neighbours' derivatives undefined, and on lavapipe wrong.
//
// Such a discard only sets a flag, which holds back every write to a buffer or a texture.
// The entry point discards after its last statement with a derivative, or where it returns before that.
func lateDiscards(m *module) {
	var discards []*syntax.Jump
	for s := range each[*syntax.Jump](m) {
		if s.Keyword == syntax.KwDiscard {
			discards = append(discards, s)
		}
	}
	if len(discards) == 0 {
		return
	}
	d, late := m.newDemoter(), map[syntax.Node]bool{} // the discards that wait, and the functions that reach one
	for _, s := range discards {
		late[s] = d.derivativeFollows(s)
		if late[s] {
			m.replace(s.Span, d.flag()+" = true;")
		}
	}
	isLate := func(n syntax.Node) bool { return late[n] || late[m.calledDecl(n)] }
	goesOn := map[syntax.Node]bool{} // the functions that a helper may run
	for _, f := range m.info.Funcs {
		late[f.Decl] = contains(f.Decl, isLate)
		goesOn[f.Decl] = late[f.Decl] && f.Function.Entry != nil
	}
	for i := len(m.info.Funcs) - 1; i >= 0; i-- { // callers first
		if f := m.info.Funcs[i].Decl; goesOn[f] {
			d.holdBackWrites(f, goesOn)
		}
	}
	for _, f := range m.entryPoints() {
		if late[f.Decl] {
			d.finish(f.Decl.(*syntax.Func), isLate)
		}
	}
}

// calledDecl returns the declaration of the author's function that a node calls, or nil.
func (m *module) calledDecl(n syntax.Node) syntax.Node {
	if call, ok := n.(*syntax.Call); ok && m.callee(call).Kind == check.Func {
		return m.callee(call).Decl
	}
	return nil
}

// A demoter makes helpers of discarded invocations.
type demoter struct {
	*module
	// until holds, for each function, the offset before which a derivative can still be to come.
	// It is past the function's end if one can follow a call of it.
	until     map[syntax.Node]int32
	derives   map[syntax.Node]bool // the functions that take a derivative, themselves or through others
	flagName  string
	exchanges map[*types.Type]string // by the type of an atomic, the struct for what atomicCompareExchangeWeak returns
}

func (m *module) newDemoter() *demoter {
	d := &demoter{module: m, until: map[syntax.Node]int32{}, derives: map[syntax.Node]bool{}, exchanges: map[*types.Type]string{}}
	for _, f := range m.info.Funcs {
		syntax.Walk(f.Decl, func(n syntax.Node) bool {
			if d.isDerivative(n) {
				d.derives[f.Decl], d.until[f.Decl] = true, max(d.until[f.Decl], span(n).End)
			}
			return true
		})
	}
	for i := len(m.info.Funcs) - 1; i >= 0; i-- { // callers first
		syntax.Walk(m.info.Funcs[i].Decl, func(n syntax.Node) bool {
			if callee := m.calledDecl(n); callee != nil && d.derivativeFollows(n) {
				d.until[callee] = math.MaxInt32
			}
			return true
		})
	}
	return d
}

// isDerivative reports whether a node is a call that reads from the other invocations of its quad.
func (d *demoter) isDerivative(n syntax.Node) bool {
	call, ok := n.(*syntax.Call)
	if !ok {
		return false
	}
	f := d.callee(call).Builtin
	return d.derives[d.calledDecl(n)] || f != nil && (f.Is(builtin.Derivative) || strings.HasPrefix(f.Name, "quad"))
}

func (d *demoter) derivativeFollows(n syntax.Node) bool {
	from := span(n).End
	for ; d.parent(n) != nil; n = d.parent(n) {
		switch n.(type) {
		case *syntax.Loop, *syntax.For, *syntax.While:
			from = span(n).Start
		}
	}
	return from < d.until[n]
}

// flag returns the name of the variable that says whether the invocation is discarded.
func (d *demoter) flag() string {
	if d.flagName == "" {
		d.flagName = d.fresh("discarded")
		d.declare(d.file.Decls[0], "var<private> "+d.flagName+": bool;")
	}
	return d.flagName
}

// finish has an entry point carry out the discards that have waited.
func (d *demoter) finish(f *syntax.Func, isLate func(syntax.Node) bool) {
	statements, leave := f.Body.Stmts, "if "+d.flag()+" { discard; }"
	for !contains(statements[len(statements)-1], func(n syntax.Node) bool { return isLate(n) || d.isDerivative(n) }) {
		statements = statements[:len(statements)-1]
	}
	for _, s := range statements {
		syntax.Walk(s, func(n syntax.Node) bool {
			if r, ok := n.(*syntax.Return); ok && r.X == nil {
				d.hoist(r, leave)
			} else if ok {
				d.wrap(r.X, d.helper(r, "finish", fmt.Sprintf("($x: %s) -> %[1]s { %s return $x; }", d.text(f.Result), leave))+"(", ")")
			}
			return true
		})
	}
	if last := statements[len(statements)-1]; !endsInReturn(&syntax.Block{Stmts: statements}) {
		d.suffix(span(last).End, " "+leave)
	}
}

// holdBackWrites keeps a helper from writing in a function, and adds those that it calls to a set.
func (d *demoter) holdBackWrites(n syntax.Node, called map[syntax.Node]bool) {
	syntax.Children(n, func(child syntax.Node) { d.holdBackWrites(child, called) })
	switch n := n.(type) {
	case *syntax.Assign:
		d.holdBackStore(n, n.LHS, n.RHS)
	case *syntax.IncDec:
		d.holdBackStore(n, n.X, nil)
	case *syntax.Call:
		if callee := d.callee(n); callee.Kind == check.Func {
			called[callee.Decl] = true
		} else if callee.Builtin != nil && callee.Builtin.Is(builtin.Writes) || d.builtinName(n) == "textureStore" {
			d.holdBackCall(n)
		}
	}
}

// holdBackStore leaves a helper to evaluate the indices and the value, which may take derivatives or change its own variables.
func (d *demoter) holdBackStore(s syntax.Stmt, place, value syntax.Expr) {
	if place == nil || d.facts(place).Space != types.Storage || !d.hasRoom(s) {
		return
	}
	h := hoister{module: d.module}
	h.pinIndices(place, writes)
	if value != nil {
		h.pin(value, writes)
	}
	d.replace(span(s), fmt.Sprintf("%s if !%s { %s }", h.take(), d.flag(), d.text(s)))
}

// holdBackCall sends a call that writes through a function. For a helper, an atomic operation only
// loads, and an exchange that depends on a comparison succeeds, so that a loop around it ends.
func (d *demoter) holdBackCall(call *syntax.Call) {
	name, result := d.builtinName(call), d.facts(call).Type
	var params, args []string
	for i, arg := range call.Args {
		args = append(args, fmt.Sprint("$x", i))
		params = append(params, args[i]+": "+d.typeOf(arg).String())
	}
	head, write := "("+strings.Join(params, ", ")+")", name+"("+strings.Join(args, ", ")+")"
	var text string
	switch {
	case result == nil:
		text = fmt.Sprintf("%s { if !%s { %s; } }", head, d.flag(), write)
	case result.IsScalar():
		text = fmt.Sprintf("%s -> %s { if %s { return atomicLoad($x0); } return %s; }", head, result, d.flag(), write)
	default:
		old := result.Part(0)
		if d.exchanges[old] == "" {
			d.exchanges[old] = d.fresh("Exchange")
			d.declare(call, fmt.Sprintf("struct %s { old_value: %s, exchanged: bool }", d.exchanges[old], old))
		}
		text = fmt.Sprintf("%s -> %s { if %s { return %[2]s($x1, true); } let $r = %[4]s; return %[2]s($r.old_value, $r.exchanged); }",
			head, d.exchanges[old], d.flag(), write)
	}
	d.replace(call.Callee.Span, d.helper(call, name, text))
}

// continuingDiscards moves a discard out of a continuing block and into a function. SPIR-V allows no way out of the block itself.
func continuingDiscards(m *module) {
	for s := range each[*syntax.Jump](m) {
		if s.Keyword != syntax.KwDiscard {
			continue
		}
		for loop := enclosing[*syntax.Loop](m, s); loop != nil; loop = enclosing[*syntax.Loop](m, loop) {
			if loop.Continuing != nil && s.Span.Start > loop.Continuing.Span.Start {
				m.replace(s.Span, m.helper(s, "discard", "() { discard; }")+"();")
			}
		}
	}
}

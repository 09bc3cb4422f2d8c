package uniformity

import (
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// A need is a built-in function's need for something to be uniform.
type need struct {
	asker    *syntax.Call
	severity severity
}

// A demand is a need that falls on a node, at a call of its asker or of a
// function that leads to it.
type demand struct {
	need
	node node
	call *syntax.Call
	arg  syntax.Expr // nil for control flow
}

// A summary is all that a function's callers need to know of it. Its nodes are
// start and those of the parameters.
type summary struct {
	demands []demand
	result  outcome
	writes  []write
}

// An outcome is what a value that leaves a function depends on.
type outcome struct {
	source step // what makes it non-uniform for any caller, if anything does
	inputs []node
}

// A write is what a pointer parameter points at after the call.
type write struct {
	param int
	outcome
}

func (a *analysis) summarize(s *summary, params int) {
	isInput := func(n node) bool { return n >= start && n < paramValue(params) }
	a.forget()
	for level := range off { // the most severe need is the one that counts
		for _, d := range a.demands {
			if d.severity != level || a.varies(d.node) {
				continue
			}
			for _, n := range a.search(d.node) {
				if isInput(n) {
					s.demands = append(s.demands, demand{need: d.need, node: n})
				}
			}
		}
	}
	outcomeOf := func(of node) (o outcome) {
		if a.varies(of) {
			return outcome{source: a.source(of)}
		}
		a.forget()
		for _, n := range a.search(of) {
			if isInput(n) && n != start {
				o.inputs = append(o.inputs, n)
			}
		}
		return o
	}
	s.result = outcomeOf(a.result)
	for _, p := range a.pointers {
		s.writes = append(s.writes, write{p.index, outcomeOf(p.after)})
	}
}

func (a *analysis) call(cf node, call *syntax.Call) operand {
	base := len(a.args)
	for _, arg := range call.Args {
		o := a.loaded(cf, arg)
		a.args = append(a.args, o)
	}
	args := a.args[base:]
	a.args = a.args[:base]
	callee := a.object(call.Callee)
	if callee.Kind == check.Func {
		return operand{node: a.userCall(cf, call, args, &a.summaries[callee.Index])}
	}
	result := cf
	for i, arg := range args {
		if i == 0 {
			result = arg.node // which depends on cf
		} else if arg.node != cf {
			result = a.both(result, arg.node)
		}
	}
	if callee.Kind == check.Builtin {
		return a.builtinCall(cf, call, callee.Builtin, args, result)
	}
	return operand{node: result}
}

func (a *analysis) userCall(cf node, call *syntax.Call, args []operand, callee *summary) node {
	// contents is needed before any of them is written.
	contents := make([]node, 0, 8)
	for _, arg := range args {
		n := none
		if arg.view == pointer && arg.memory == local {
			n = a.load(arg, nil)
		}
		contents = append(contents, n)
	}
	// here translates a node of the summary.
	here := func(n node) (node, syntax.Expr) {
		switch i := int(n-firstParam) / 2; n {
		case start:
			return cf, nil
		case paramValue(i):
			return args[i].node, call.Args[i]
		default:
			return contents[i], call.Args[i]
		}
	}
	outcome := func(o outcome, s step) node {
		n := a.add(s, cf)
		if o.source.kind != silent {
			a.link(n, a.add(o.source, nonUniform))
		}
		for _, in := range o.inputs {
			to, _ := here(in)
			a.link(n, to)
		}
		return n
	}
	for _, d := range callee.demands {
		n, arg := here(d.node)
		a.demands = append(a.demands, demand{d.need, n, call, arg})
	}
	for _, w := range callee.writes {
		target, n := args[w.param], outcome(w.outcome, step{argument, call.Args[w.param].Node().Span})
		if !target.whole {
			a.link(n, contents[w.param])
		}
		a.set(target.variable, n)
	}
	return outcome(callee.result, step{returned, call.Callee.Span})
}

// builtinCall takes the node that depends on all the arguments.
func (a *analysis) builtinCall(cf node, call *syntax.Call, f *builtin.Func, args []operand, all node) operand {
	if f.Is(builtin.Const) {
		return operand{node: all}
	}
	if f.Is(a.askers) {
		a.ask(cf, call, f, args)
	}
	if t := a.info.Exprs[call.ID].Type; t != nil && t.Kind == types.Pointer { // a view of a buffer
		return operand{node: all, view: pointer, memory: args[0].memory}
	}
	if a.resultVaries(call, f) {
		all = a.add(step{callResult, call.Callee.Span}, nonUniform, all)
	}
	return operand{node: all}
}

// ask records what a built-in function needs to be uniform.
func (a *analysis) ask(cf node, call *syntax.Call, f *builtin.Func, args []operand) {
	n := need{call, a.severity}
	if f.Is(builtin.Barrier) {
		n.severity = diag.Error
	}
	if n.severity == off {
		return
	}
	a.demands = append(a.demands, demand{n, cf, call, nil})
	switch f.Name {
	case "workgroupUniformLoad", "subgroupShuffleUp", "subgroupShuffleDown", "subgroupShuffleXor":
		last := len(args) - 1
		a.demands = append(a.demands, demand{n, args[last].node, call, call.Args[last]})
	}
}

// resultVaries reports whether a built-in function's result may differ between
// invocations that give it the same arguments.
func (a *analysis) resultVaries(call *syntax.Call, f *builtin.Func) bool {
	switch f.Name {
	case "textureLoad":
		return a.info.Exprs[call.Args[0].Node().ID].Type.Access == types.ReadWrite
	case "workgroupUniformLoad":
		return false
	case "subgroupAdd", "subgroupAll", "subgroupAnd", "subgroupAny", "subgroupBallot", "subgroupBroadcast",
		"subgroupBroadcastFirst", "subgroupMax", "subgroupMin", "subgroupMul", "subgroupOr", "subgroupXor":
		return !a.subgroup
	}
	return f.Is(builtin.Derivative | builtin.Subgroup | builtin.Reads)
}

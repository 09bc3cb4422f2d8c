// Package uniformity proves that barriers, derivatives and subgroup operations
// are reached by all invocations together, as the WGSL specification's
// uniformity analysis does.
//
// Each function, callees first, becomes a graph of what depends on what. A path
// from something that must be uniform to something that may not be is a
// failure. A path to the function's start or its parameters becomes a demand on
// its callers.
package uniformity

import (
	"slices"
	"sync"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// A scope is the invocations that must agree, with what asks them to.
type scope struct {
	askers   builtin.Flags
	rule     syntax.Symbol // that filters their diagnostics; barriers have none
	subgroup bool
}

var (
	derivativeRule = syntax.Predeclare("derivative_uniformity")
	subgroupRule   = syntax.Predeclare("subgroup_uniformity")

	workgroupOrDraw = scope{askers: builtin.Derivative | builtin.Barrier, rule: derivativeRule}
	subgroup        = scope{askers: builtin.Subgroup, rule: subgroupRule, subgroup: true}
	// oldSubgroup is how subgroup operations are judged without the language feature subgroup_uniformity.
	oldSubgroup = scope{askers: builtin.Subgroup, rule: subgroupRule}
)

// Check analyses a module that is otherwise valid. It notes in info whether the
// module needs the language feature subgroup_uniformity.
func Check(file *syntax.File, info *check.Info) diag.List {
	failures := append(run(file, info, workgroupOrDraw), run(file, info, subgroup)...)
	if need := &info.Needs[check.SubgroupUniformity]; need.End == 0 && !slices.ContainsFunc(failures, isError) {
		old := run(file, info, oldSubgroup)
		if i := slices.IndexFunc(old, isError); i >= 0 {
			*need = old[i].at
		}
	}
	var list diag.List
	for _, f := range failures {
		list = append(list, f.Diagnostic)
	}
	return list
}

// An analysis is one pass over a module, for one scope.
type analysis struct {
	scope
	file      *syntax.File
	info      *check.Info
	summaries []summary // by the index of a global
	locals    []operand // by the ID of a declaration
	failures  []failure
	reported  [off]int // by severity

	// The function being analysed.
	variables
	severity            severity
	result              node
	pointers            []pointerParam
	demands             []demand
	breakTo, continueTo int32
	args                []operand // a stack, for calls within calls
}

// A pointerParam is a parameter that points into the function address space.
type pointerParam struct {
	index    int
	variable variable
	after    node // what it points at as the function returns
}

var analyses = sync.Pool{New: func() any { return &analysis{variables: variables{merged: map[joined]node{}}} }}

func run(file *syntax.File, info *check.Info, s scope) []failure {
	if !slices.ContainsFunc(info.Funcs, func(f *check.Object) bool { return f.Function.Calls&s.askers != 0 }) {
		return nil
	}
	a := analyses.Get().(*analysis)
	a.scope, a.file, a.info, a.severity = s, file, info, diag.Error
	a.summaries = append(a.summaries[:0], make([]summary, len(info.Globals))...)
	a.locals = append(a.locals[:0], make([]operand, file.NumNodes)...)
	for _, d := range file.Directives {
		a.apply(d.Filter)
	}
	for _, f := range info.Funcs {
		if !a.function(f) {
			return a.failures // and a is left half way, so it is not used again
		}
	}
	failures := a.failures
	clear(a.summaries)
	clear(a.demands[:cap(a.demands)])
	a.file, a.info, a.failures, a.reported, a.work = nil, nil, nil, [off]int{}, 0
	analyses.Put(a)
	return failures
}

// function reports whether the analysis can go on.
func (a *analysis) function(f *check.Object) bool {
	decl := f.Decl.(*syntax.Func)
	defer a.recoverTooComplex(f.Name.Span)
	defer a.setSeverity(a.filter(decl.Attrs))
	a.reset(len(decl.Params))
	a.values, a.log, a.pointers, a.demands = a.values[:0], a.log[:0], a.pointers[:0], a.demands[:0]
	a.result = a.add(step{})
	a.parameters(f.Function)
	if _, ends := a.block(start, decl.Body); ends&check.Next != 0 {
		a.leave()
	}
	a.spread()
	a.report()
	if f.Function.Entry == nil {
		a.summarize(&a.summaries[f.Index], len(decl.Params))
	}
	return true
}

func (a *analysis) recoverTooComplex(function syntax.Span) {
	switch r := recover(); r {
	case nil:
	case tooComplex{}:
		d := diag.Errorf(a.file.Source.At(function), "the module is too complex: uniformity analysis passes the limit of %d steps here", maxWork)
		a.failures = append(a.failures, failure{d, function})
	default:
		panic(r)
	}
}

func (a *analysis) parameters(f *check.Function) {
	for i, p := range f.Params {
		o := operand{node: paramValue(i)}
		if p.Type.Kind == types.Pointer {
			o.view, o.memory, o.whole = pointer, memoryOf(p.Type.Space, p.Type.Access), true
		}
		if o.memory == local {
			o.variable = a.declare(paramContents(i))
			a.pointers = append(a.pointers, pointerParam{i, o.variable, a.add(step{})})
		}
		a.locals[p.Decl.Node().ID] = o
	}
	if f.Entry == nil {
		return
	}
	for _, in := range f.Entry.Inputs {
		if !a.isUniformInput(in.Builtin, f.Entry.Stage) {
			n, kind := paramValue(int(in.Param.Index)), input
			if in.Struct != nil {
				kind = inputStruct
			}
			a.nodes[n].step = step{kind, in.Param.Name.Span}
			a.link(n, nonUniform)
		}
	}
}

func (a *analysis) isUniformInput(builtin string, stage check.Stage) bool {
	switch builtin {
	case "workgroup_id", "num_workgroups", "num_subgroups":
		return true
	case "subgroup_size":
		return stage == check.Compute
	case "subgroup_id":
		return a.subgroup
	}
	return false
}

// A severity is one of diag's, or off.
type severity = diag.Severity

const off = diag.Info + 1

var severities = [...]syntax.Symbol{
	diag.Error: syntax.Predeclare("error"), diag.Warning: syntax.Predeclare("warning"),
	diag.Info: syntax.Predeclare("info"), off: syntax.Predeclare("off"),
}

// filter applies @diagnostic attributes, and returns the severity from before.
func (a *analysis) filter(attrs []*syntax.Attr) severity {
	before := a.severity
	for _, attr := range attrs {
		a.apply(attr.Filter)
	}
	return before
}

func (a *analysis) apply(f *syntax.Filter) {
	if f != nil && f.Rule.Symbol == a.rule && f.Subrule.Symbol == 0 {
		a.severity = severity(slices.Index(severities[:], f.Severity.Symbol))
	}
}

func (a *analysis) setSeverity(s severity) { a.severity = s }

package uniformity

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

const (
	maxFailures = 20 // of each severity, in one scope
	maxSteps    = 6  // of a chain, that are shown
)

// A failure is a demand that is not met.
type failure struct {
	*diag.Diagnostic
	at syntax.Span // in the text that was analysed
}

func isError(f failure) bool { return f.Severity == diag.Error }

// report makes failures of the demands that are not met. Of those that have a
// cause in common, it takes the first of the most severe.
func (a *analysis) report() {
	a.forget()
	for level := range off {
		for _, d := range a.demands {
			if d.severity == level && a.varies(d.node) && a.reported[level] < maxFailures {
				if chain, isNew := a.chain(d.node); isNew {
					a.reported[level]++
					a.fail(d, chain)
				}
			}
		}
	}
}

// chain returns the steps from a node that varies to the reason. It is not new
// if one since forget had the same first step.
func (g *graph) chain(n node) (steps []step, isNew bool) {
	for ; n != nonUniform; n = g.nodes[n].because {
		v := &g.nodes[n]
		if steps == nil {
			if v.visited == g.epoch {
				return nil, false
			}
			v.visited = g.epoch
		}
		if v.kind != silent {
			steps = append(steps, v.step)
		}
	}
	return steps, true
}

// source returns the last step of the chain from a node that varies.
func (g *graph) source(n node) step {
	for g.nodes[n].because != nonUniform {
		n = g.nodes[n].because
	}
	return g.nodes[n].step
}

func (a *analysis) fail(d demand, chain []step) {
	at, callee := d.call.Callee.Span, a.written(d.call.Callee.Span)
	format := "`%s` must be called in uniform control flow"
	if d.arg != nil {
		at, format = d.arg.Node().Span, "this argument of `%s` must be uniform"
	}
	message := diag.Errorf(a.file.Source.At(at), format, callee)
	message.Severity = d.severity
	asker := a.object(d.asker.Callee).Builtin
	if d.asker != d.call {
		message.Notef(a.file.Source.At(d.asker.Callee.Span), "`%s` leads to this call of `%s`, which needs that", callee, asker.Name)
	}
	a.explain(message, chain)
	if d.arg == nil || d.asker != d.call {
		message.Help = remedy(asker)
	}
	a.failures = append(a.failures, failure{message, at})
}

func (a *analysis) explain(message *diag.Diagnostic, chain []step) {
	if extra := len(chain) - maxSteps; extra > 0 {
		chain = slices.Delete(chain, maxSteps/2, maxSteps/2+extra)
	}
	for _, s := range chain {
		at := a.file.Source.At(s.span)
		if text := stepTexts[s.kind]; s.kind < returned {
			message.Notef(at, "%s", text)
		} else {
			message.Notef(at, text, a.written(s.span))
		}
	}
}

// stepTexts describes each kind of step. From returned on, they quote its span.
var stepTexts = [...]string{
	condition:   "control flow depends on this value",
	assignment:  "that depends on what is stored here",
	argument:    "that depends on what the call leaves behind this pointer",
	returned:    "that depends on the result of `%s`",
	input:       "the input `%s` may differ between invocations",
	inputStruct: "the input `%s` has a member that may differ between invocations, so all of it counts as non-uniform",
	mutableRead: "`%s` is in writable memory, so invocations may read different values",
	callResult:  "the result of `%s` may differ between invocations",
}

// written returns a span as its author wrote it.
func (a *analysis) written(s syntax.Span) string {
	return syntax.Clip(a.file.Source.At(s).Text())
}

func remedy(asker *builtin.Func) string {
	const silence = "or accept the risk with `@diagnostic(off, "
	switch {
	case asker.Is(builtin.Barrier):
		return "every invocation must reach the call: move it out of the branch or loop, and do not return before it"
	case asker.Is(builtin.Subgroup):
		return "move the call out of the branch or loop, " + silence + "subgroup_uniformity)`"
	case asker.Name == "textureSampleCompare":
		return "sample before the branch, call `textureSampleCompareLevel`, " + silence + "derivative_uniformity)`"
	case asker.Name == "textureSample", asker.Name == "textureSampleBias":
		return "sample before the branch, call `textureSampleLevel` or `textureSampleGrad`, " + silence + "derivative_uniformity)`"
	}
	return "take the derivative before the branch, " + silence + "derivative_uniformity)`"
}

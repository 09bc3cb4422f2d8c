package check

import (
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// callExpr checks a call, which is a whole statement if dropped is set.
func (c *checker) callExpr(x *operand, e *syntax.Call, dropped bool) {
	callee := c.resolve(e.Callee, &asCallee)
	mark, valid := len(c.args), callee != nil
	for _, arg := range e.Args {
		c.value(x, arg)
		c.args = append(c.args, *x)
		valid = valid && x.Type != nil
	}
	args := c.args[mark:]
	x.fail()
	x.span = e.Span

	mustUse := true
	switch {
	case !valid:
	case callee.Kind == Func:
		valid = c.userCall(x, e, callee, args)
		mustUse = valid && callee.Function.mustUse
	case callee.Kind == Builtin:
		valid = c.builtinCall(x, e, callee, args)
		mustUse = callee.Builtin.Is(builtin.MustUse)
	default:
		valid = c.construct(x, e, callee, args)
	}
	c.args = c.args[:mark]

	switch {
	case !valid:
		x.fail()
		c.salvageCall(x, e, callee)
	case dropped && mustUse:
		c.errorf(e.Span, "the result of `%s` must be used", c.nameOf(callee)).Helpf("to drop it, write `_ = ` before the call")
	case !dropped && x.Type == nil:
		c.declaredHere(c.errorf(e.Span, "`%s` returns no value", c.nameOf(callee)), callee)
	}
}

func (c *checker) userCall(x *operand, e *syntax.Call, callee *Object, args []operand) bool {
	f := callee.Function
	switch {
	case f == nil || f.invalid:
		return false
	case c.fn == nil:
		c.errorf(e.Span, "`%s` cannot be called at module scope: only built-in functions can", c.nameOf(callee))
		return false
	case f.Entry != nil:
		c.declaredHere(c.errorf(e.Span, "`%s` is an entry point, and cannot be called", c.nameOf(callee)), callee)
		return false
	case len(args) != len(f.Params):
		c.declaredHere(c.errorf(e.Span, "`%s` takes %d argument%s, but gets %d", c.nameOf(callee), len(f.Params), plural(len(f.Params)), len(args)), callee)
		return false
	}
	site, valid := callSite{callee: callee, call: e}, true
	if f.takesRoot {
		site.roots = make([]*Object, len(args))
	}
	for i, p := range f.Params {
		arg := &args[i]
		if !narrows(arg.Type, p.Type) && !c.assign(arg, p.Type, "the parameter") {
			c.declaredHere(c.diags[len(c.diags)-1], p)
			valid = false
		} else if p.Type.Kind >= types.Pointer {
			site.roots[i] = arg.root
			if arg.View != Whole || arg.Type != p.Type {
				c.need(unrestrictedPointers, arg.span)
			}
		}
	}
	if valid {
		c.calls = append(c.calls, site)
	}
	x.set(callee.Type, RuntimePhase)
	return true
}

// narrows reports whether a pointer to a buffer can be passed as one to a smaller or runtime-sized buffer.
func narrows(arg, param *types.Type) bool {
	if arg.Kind != types.Pointer || param.Kind != types.Pointer || arg.Space != param.Space || arg.Access != param.Access {
		return false
	}
	from, to := arg.Elem, param.Elem
	return from.Kind == types.Buffer && to.Kind == types.Buffer && (to.Is(types.RuntimeSized) || to.Len > 0 && to.Len < from.Len)
}

func (c *checker) builtinCall(x *operand, e *syntax.Call, callee *Object, args []operand) bool {
	f := callee.Builtin
	if f.Needs != "" {
		c.need(featureNamed(f.Needs), e.Callee.Name.Span)
	}
	if f.Is(builtin.Template) {
		return c.templateCall(x, e, f, args)
	}
	if !c.template(e.Callee, 0, 0, "") || !c.apply(x, f, args, e.Span) {
		return false
	}
	if f.Is(builtin.Const) {
		return true
	}
	if c.fn != nil {
		c.effects(e, callee, args)
	}
	return c.constrainedArgs(e, args)
}

// effects notes what a call of a built-in function means for the function around it.
func (c *checker) effects(e *syntax.Call, callee *Object, args []operand) {
	f := callee.Builtin
	c.fn.Function.Calls |= f.Flags
	var allowed stages
	if f.Is(builtin.Fragment) {
		allowed |= inFragment
	}
	if f.Is(builtin.Compute) {
		allowed |= inCompute
	}
	if allowed != 0 {
		c.restrict(allowed, e.Callee.Span, callee)
	}
	if f.Is(builtin.Reads) {
		c.access(args[0].root, types.Read)
	}
	if f.Is(builtin.Writes) {
		c.access(args[0].root, types.Write)
	}
	for i := 1; i < len(args); i++ {
		if args[i].Type.IsHandle() && args[i-1].Type.IsHandle() {
			c.uses = c.sample(c.uses, Sampling{args[i-1].root, args[i].root})
		}
	}
}

// constrainedArgs checks the arguments of the call just matched that must be constant or in a range.
func (c *checker) constrainedArgs(e *syntax.Call, args []operand) bool {
	for i := range args {
		p, arg := &c.call.Params[i], &args[i]
		if p.Const && arg.Phase != ConstPhase {
			return c.knownBy(arg, e.Args[i], ConstPhase, "`"+p.Name+"`")
		}
		for lane := 0; p.Low != p.High && c.evaluates(arg) && lane < int(arg.Type.Rows); lane++ {
			if n := arg.value.At(lane).Int(); n < p.Low || n > p.High {
				c.errorf(arg.span, "`%s` must be from %d to %d, but is %d", p.Name, p.Low, p.High, n)
				return false
			}
		}
	}
	return true
}

// apply makes x the result of an operator or built-in function, and reports whether that has no error.
func (c *checker) apply(x *operand, f *builtin.Func, args []operand, at syntax.Span) bool {
	x.fail()
	call, phase := &c.call, ConstPhase
	call.N, call.Known = len(args), 0
	for i := range args {
		if args[i].Type == nil {
			return false
		}
		phase = max(phase, args[i].Phase)
		if i < builtin.MaxArgs {
			call.Types[i] = args[i].Type
		}
	}
	if !f.Match(call, phase == ConstPhase, &c.table) {
		c.noOverload(f, args, at)
		return false
	}
	for i := range args {
		if arg := &args[i]; arg.Phase == ConstPhase {
			if !c.convert(arg, call.Types[i]) {
				return false
			}
			call.Values[i] = arg.value
			call.Known |= 1 << i
		}
	}
	if !f.Is(builtin.Const) {
		phase = RuntimePhase
	} else if call.Known != 0 && !c.unevaluated {
		var err error
		x.value, err = f.Evaluate(call)
		if err != nil {
			c.errorf(at, "%v", err)
			return false
		}
	}
	x.set(call.Result, phase)
	return true
}

func typesOf(args []operand) (list []*types.Type, text string) {
	names := make([]string, len(args))
	for i := range args {
		list = append(list, args[i].Type)
		names[i] = args[i].Type.String()
	}
	return list, strings.Join(names, ", ")
}

func (c *checker) noOverload(f *builtin.Func, args []operand, at syntax.Span) {
	list, text := typesOf(args)
	candidates, refused := f.Candidates(list)
	var d *diag.Diagnostic
	switch {
	case f.IsOperator() && len(args) == 1:
		d = c.errorf(at, "`%s` cannot be applied to `%s`", strings.Replace(f.Name, "neg", "-", 1), list[0])
	case f.IsOperator():
		d = c.errorf(at, "`%s` cannot be applied to `%s` and `%s`", f.Name, list[0], list[1])
	default:
		d = c.errorf(at, "there is no `%s(%s)`", f.Name, text)
		if refused < len(args) {
			d.Notef(c.at(args[refused].span), "this `%s` does not fit the nearest overload", list[refused])
		}
	}
	legend := false
	for i, candidate := range candidates {
		if i == maxCandidates && len(candidates) > i+1 {
			d.Notef(diag.Location{}, "and %d more", len(candidates)-i)
			break
		}
		d.Notef(diag.Location{}, "candidate: %s", candidate)
		legend = legend || strings.Contains(candidate, "vec?")
	}
	if legend {
		d.Notef(diag.Location{}, builtin.Legend)
	}
	if mixesScalars(list) {
		d.Helpf("WGSL never converts between `i32`, `u32`, `f32` and `f16` by itself: write `f32(x)` or the like")
	}
}

const maxCandidates = 4

// mixesScalars reports whether the types are all numeric, and have no scalar in common.
func mixesScalars(list []*types.Type) bool {
	common := types.Numbers
	for _, t := range list {
		if t.Kind > types.Matrix || t.Scalar == types.Bool {
			return false
		}
		common &= t.Scalar.Targets()
	}
	return common == 0
}

package check

import (
	"cmp"
	"slices"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// A callSite is a call of a user's function.
type callSite struct {
	callee *Object
	call   *syntax.Call
	// roots holds the root of each argument that is a pointer, texture or sampler. It is nil if there is none.
	roots []*Object
}

// A restriction is something in a function that keeps it out of a stage.
type restriction struct {
	at syntax.Span
	// cause is a variable, a built-in function or a user's function that is restricted itself. It is nil for discard.
	cause *Object
}

// restrict notes that the current function can only be in some stages.
func (c *checker) restrict(allowed stages, at syntax.Span, cause *Object) {
	if c.fn == nil {
		return
	}
	for stage := range numStages {
		if r := &c.fn.Function.forbidden[stage]; allowed>>stage&1 == 0 && r.at.End == 0 {
			*r = restriction{at, cause}
		}
	}
}

// sortFuncs fills in Funcs, and reports whether there is no recursion.
func (c *checker) sortFuncs() bool {
	funcs := slices.DeleteFunc(c.arena.lists.Clone(c.Globals), func(o *Object) bool { return o.Kind != Func })
	c.Funcs = c.arena.lists.Make(len(funcs))[:0]
	callees := func(steps []step, o *Object) []step {
		for _, site := range o.Function.calls {
			if site.callee.state != visited {
				steps = append(steps, step{to: site.callee, at: site.call.Callee.Span})
			}
		}
		return steps
	}
	return c.inOrder(funcs, callees, func(o *Object) { c.Funcs = append(c.Funcs, o) })
}

// inherit adds to a function what its callees do.
func (c *checker) inherit(o *Object) {
	f := o.Function
	c.fn = o
	for _, u := range o.uses {
		switch v := u.object; {
		case v.Space == types.Workgroup:
			c.restrict(inCompute, u.at, v)
		case v.Type != nil && (v.Space == types.Storage && v.Access != types.Read || v.Space == types.Handle && v.Type.Access&types.Write != 0):
			c.restrict(inFragment|inCompute, u.at, v)
		}
	}
	var seen map[Sampling]bool
	for _, site := range f.calls {
		callee := site.callee.Function
		f.Calls |= callee.Calls
		f.Discards = f.Discards || callee.Discards
		for stage := range numStages {
			if callee.forbidden[stage].at.End != 0 {
				c.restrict(^(1 << stage), site.call.Callee.Span, site.callee)
			}
		}
		for i, root := range site.roots {
			if root != nil {
				root.Viewed = max(root.Viewed, callee.Params[i].Viewed)
			}
		}
		c.spend(16*len(callee.samplings), site.call.Span)
		for _, s := range callee.samplings {
			s = (Sampling{site.rootOf(s.Texture), site.rootOf(s.Sampler)})
			if !seen[s] {
				if seen == nil {
					seen = map[Sampling]bool{}
				}
				seen[s] = true
				o.uses = c.sample(o.uses, s)
			}
		}
	}
	c.fn = nil
	c.summarize(o)
}

// rootOf returns what a root in the callee stands for in the caller.
func (site *callSite) rootOf(root *Object) *Object {
	if root.Kind == Param {
		return site.roots[root.Index]
	}
	return root
}

// sample notes that the current function samples a texture. A Sampling of two
// globals is appended to its uses. Any other waits for the function's callers.
func (c *checker) sample(uses []use, s Sampling) []use {
	if s.Texture.Kind == Param || s.Sampler.Kind == Param {
		c.fn.Function.samplings = append(c.fn.Function.samplings, s)
		return uses
	}
	node := c.pairs[s]
	if node == nil {
		if c.pairs == nil {
			c.pairs = map[Sampling]*Object{}
		}
		node = c.arena.objects.New()
		node.Kind, node.Global = sampling, c.arena.globals.New()
		node.sampling = s
		c.pairs[s] = node
	}
	return append(uses, use{object: node})
}

// maxInlined is the longest reach that is copied into those of its users.
const maxInlined = 32

// summarize sets o.reach: edges by which every variable, override and sampling that o statically uses can be reached.
// Short lists are copied and long ones linked to, so neither a long chain of calls nor a long list is gone through again and again.
func (c *checker) summarize(o *Object) {
	c.stamp++
	c.list = c.list[:0]
	for _, u := range o.uses {
		c.include(u.object)
	}
	if o.Function != nil {
		for _, site := range o.Function.calls {
			c.include(site.callee)
		}
	}
	if len(c.list) > 0 {
		o.reach = c.arena.lists.Clone(c.list)
	}
}

func (c *checker) include(o *Object) {
	long := len(o.reach) > maxInlined
	if long || o.Kind == Var || o.Kind == Override || o.Kind == sampling {
		c.enlist(o)
	}
	if !long {
		c.enlist(o.reach...)
	}
}

// enlist appends to c.list the objects that the current traversal has not met.
func (c *checker) enlist(objects ...*Object) {
	for _, o := range objects {
		if o.stamp != c.stamp {
			o.stamp = c.stamp
			c.list = append(c.list, o)
		}
	}
}

// reachable returns what a function statically uses, in source order.
func (c *checker) reachable(f *Object) (uses []*Object, samplings []Sampling) {
	c.stamp++
	c.list = c.list[:0]
	c.enlist(f.reach...)
	uses = c.arena.lists.Make(len(f.reach))[:0]
	for i := 0; i < len(c.list); i++ {
		o := c.list[i]
		c.spend(8+len(o.reach), f.Name.Span)
		c.enlist(o.reach...)
		switch o.Kind {
		case Var, Override:
			uses = append(uses, o)
		case sampling:
			samplings = append(samplings, o.sampling)
		}
	}
	slices.SortFunc(uses, func(a, b *Object) int { return cmp.Compare(a.Index, b.Index) })
	slices.SortFunc(samplings, func(a, b Sampling) int {
		return cmp.Or(cmp.Compare(a.Texture.Index, b.Texture.Index), cmp.Compare(a.Sampler.Index, b.Sampler.Index))
	})
	return uses, samplings
}

// stageRestrictions reports the first thing that an entry point does, itself or through calls, and that its stage may not.
func (c *checker) stageRestrictions(entry *Object) {
	stage := entry.Function.Entry.Stage
	r := entry.Function.forbidden[stage]
	if r.at.End == 0 {
		return
	}
	var calls []restriction
	for ; r.cause != nil && r.cause.Kind == Func; r = r.cause.Function.forbidden[stage] {
		calls = append(calls, r)
	}
	what := "`discard`"
	if r.cause != nil {
		what = "`" + c.nameOf(r.cause) + "`"
		switch r.cause.Space {
		case types.Workgroup:
			what = "the workgroup variable " + what
		case types.Storage:
			what = "the writable storage buffer " + what
		case types.Handle:
			what = "the writable storage texture " + what
		}
	}
	d := c.errorf(r.at, "%s cannot be used in a %s shader", what, stage)
	for i := len(calls) - 1; i >= 0 && len(d.Notes) < maxNotes; i-- {
		d.Notef(c.at(calls[i].at), "`%s` is called here", c.nameOf(calls[i].cause))
	}
	d.Notef(c.at(entry.Name.Span), "`%s` is a %s entry point", c.nameOf(entry), stage)
	if r.cause != nil && r.cause.Kind == Builtin && r.cause.Builtin.Name == "textureSample" {
		d.Helpf("`textureSampleLevel` works in every stage")
	}
}

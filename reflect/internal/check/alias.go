package check

import (
	"slices"

	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// access notes that the current function reads or writes memory through a root.
func (c *checker) access(root *Object, how types.Access) {
	switch {
	case root == nil:
	case root.Kind == Param:
		root.accessed |= how
	case root.Global != nil:
		c.uses[root.slot].access |= how
	}
}

// conflicts reports whether two accesses to the same memory may not go through different roots.
func conflicts(a, b types.Access) bool { return a != 0 && b != 0 && (a|b)&types.Write != 0 }

// A passing is a pointer to a module-scope variable that is passed to a function.
type passing struct {
	site *callSite
	arg  int
}

// aliasing checks that no function can write memory through one root and access it through another.
func (c *checker) aliasing() {
	var passings []passing
	for _, o := range c.Funcs {
		for i := range o.Function.calls {
			site := &o.Function.calls[i]
			for arg, root := range site.roots {
				how := site.callee.Function.Params[arg].accessed
				if root == nil || how == 0 || root.Type.IsHandle() {
					continue
				}
				c.aliasedArguments(site, arg)
				if root.Kind == Param {
					root.accessed |= how
				} else if root.Global != nil {
					o.uses = append(o.uses, use{object: root, access: how})
					passings = append(passings, passing{site, arg})
				}
			}
		}
	}
	c.aliasedGlobals(passings)
}

// aliasedArguments checks an argument against those before it.
func (c *checker) aliasedArguments(site *callSite, arg int) {
	root, params := site.roots[arg], site.callee.Function.Params
	for other := range arg {
		if site.roots[other] == root && conflicts(params[arg].accessed, params[other].accessed) {
			c.errorf(span(site.call.Args[arg]), "`%s` gets two pointers into `%s`, and writes through one of them", c.nameOf(site.callee), c.nameOf(root)).
				Notef(c.at(span(site.call.Args[other])), "the other is here")
			return
		}
	}
}

// aliasedGlobals checks each passing against what the callee does with the variable by name.
// Only variables that are passed matter, and they are followed through the call graph 64 at a time.
func (c *checker) aliasedGlobals(passings []passing) {
	if len(passings) == 0 {
		return
	}
	c.stamp++
	var batches [][]passing
	variables := int32(0)
	for _, p := range passings {
		v := p.site.roots[p.arg]
		if v.stamp != c.stamp {
			v.stamp, v.slot = c.stamp, variables
			variables++
			if v.slot%64 == 0 {
				batches = append(batches, nil)
			}
		}
		batches[v.slot/64] = append(batches[v.slot/64], p)
	}
	sets := make([]accessSets, len(c.Globals))
	for batch, list := range batches {
		c.gatherAccesses(sets, int32(batch))
		for _, p := range list {
			v, callee := p.site.roots[p.arg], p.site.callee
			if conflicts(callee.Function.Params[p.arg].accessed, sets[callee.Index].of(v.slot)) {
				d := c.errorf(span(p.site.call.Args[p.arg]), "`%s` uses `%s` both by name and through this pointer, and writes to it", c.nameOf(callee), c.nameOf(v))
				if i := slices.IndexFunc(callee.uses, func(u use) bool { return u.object == v }); i >= 0 {
					d.Notef(c.at(callee.uses[i].at), "it is named here")
				}
			}
		}
	}
}

// accessSets holds a bit for each variable of a batch that a function reads or writes, itself or through calls.
type accessSets struct{ read, written uint64 }

func (s accessSets) of(slot int32) types.Access {
	return types.Access(s.read>>(slot%64)&1)*types.Read | types.Access(s.written>>(slot%64)&1)*types.Write
}

func (c *checker) gatherAccesses(sets []accessSets, batch int32) {
	for _, o := range c.Funcs {
		c.spend(1+len(o.uses)+len(o.Function.calls), o.Name.Span)
		var s accessSets
		for _, u := range o.uses {
			if v := u.object; v.stamp == c.stamp && v.slot/64 == batch {
				if u.access&types.Read != 0 {
					s.read |= 1 << (v.slot % 64)
				}
				if u.access&types.Write != 0 {
					s.written |= 1 << (v.slot % 64)
				}
			}
		}
		for _, site := range o.Function.calls {
			s.read |= sets[site.callee.Index].read
			s.written |= sets[site.callee.Index].written
		}
		sets[o.Index] = s
	}
}

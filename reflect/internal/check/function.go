package check

import (
	"slices"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// signature checks all of a function but its body.
func (c *checker) signature(o *Object, d *syntax.Func) {
	f := c.arena.functions.New()
	o.Function, f.Params = f, c.arena.lists.Make(len(d.Params))
	if len(d.Params) > maxParams {
		c.errorf(d.Name.Span, "`%s` has too many parameters: the limit is %d", c.name(d.Name), maxParams)
		f.invalid = true
	}
	for i, field := range d.Params {
		p := c.newObject(Param, field.Name, field)
		p.Index, p.Type = int32(i), c.paramType(field.Type)
		f.Params[i] = p
		f.invalid = f.invalid || p.Type == nil
		f.takesRoot = f.takesRoot || p.Type != nil && p.Type.Kind >= types.Pointer
	}
	if d.Result != nil {
		o.Type = c.typ(d.Result)
		if o.Type != nil && !o.Type.Is(types.Constructible) {
			c.errorf(d.Result.Span, "a function cannot return `%s`: %s", o.Type, whyNotConstructible(o.Type))
			o.Type = nil
		} else if o.Type != nil {
			c.short(o.Type, d.Result.Span)
		}
		f.invalid = f.invalid || o.Type == nil
	}
	attrs := c.attributes(d.Attrs, &onFunc)
	if a := attrs[syntax.AttrMustUse]; a != nil {
		f.mustUse = d.Result != nil
		if !f.mustUse {
			c.errorf(a.Span, "`@must_use` needs a function that returns a value")
		}
	}
	c.entryPoint(o, d, &attrs)
	if f.Entry == nil {
		for _, field := range d.Params {
			c.attributes(field.Attrs, &onPlainIO)
		}
		c.attributes(d.ResultAttrs, &onPlainIO)
	}
}

func (c *checker) paramType(id *syntax.Ident) *types.Type {
	switch t := c.typ(id); {
	case t == nil || !c.short(t, id.Span):
		return nil
	case t.Kind == types.Pointer:
		if t.Space != types.Function && t.Space != types.Private {
			c.need(unrestrictedPointers, id.Span)
		}
		return t
	case t.Is(types.Constructible) || t.IsHandle():
		return t
	default:
		c.errorf(id.Span, "a parameter cannot be `%s`: %s", t, whyNotConstructible(t)).Helpf("pass a pointer to it")
		return nil
	}
}

func whyNotConstructible(t *types.Type) string {
	switch {
	case t.Is(types.HasAtomic):
		return "atomics cannot be copied"
	case t.Is(types.RuntimeSized):
		return "its size is only known at run time"
	case t.Is(types.OverrideSized):
		return "its size depends on an override"
	}
	return "it is not made of scalars"
}

func (c *checker) funcBody(o *Object) {
	d := o.Decl.(*syntax.Func)
	c.beginUses()
	c.fn, c.calls = o, c.calls[:0]
	scope := c.openScope()
	for _, p := range o.Function.Params {
		c.declare(p)
	}
	behaviour := c.statements(d.Body)
	c.closeScope(scope)
	if d.Result != nil && behaviour&Next != 0 {
		end := syntax.Span{Start: d.Body.Span.End - 1, End: d.Body.Span.End}
		c.errorf(end, "`%s` can reach its end without returning a value", c.name(d.Name)).
			Notef(c.at(d.Result.Span), "its result is declared here")
	}
	o.uses = append(append(c.arena.uses.Make(len(o.uses) + len(c.uses))[:0], o.uses...), c.uses...)
	o.Function.calls = slices.Clone(c.calls)
	c.fn = nil
}

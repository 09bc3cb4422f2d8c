package check

import (
	"github.com/wgslgen/wgslgen/internal/suggest"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// A use is a module-scope object that a declaration names.
type use struct {
	object *Object
	at     syntax.Span
	access types.Access // of the declaration's own loads and stores
}

// openScope starts a scope, and returns what closeScope needs to end it.
func (c *checker) openScope() int {
	c.depth++
	return len(c.locals)
}

func (c *checker) closeScope(mark int) {
	for i := len(c.locals) - 1; i >= mark; i-- {
		c.scope[c.locals[i].Name.Symbol] = c.locals[i].shadows
	}
	c.locals = c.locals[:mark]
	c.depth--
}

func (c *checker) newObject(kind ObjectKind, name syntax.Name, decl syntax.Node) *Object {
	o := c.arena.objects.New()
	o.Kind, o.Name, o.Decl = kind, name, decl
	if c.partial != nil {
		c.partial.Declared[decl] = o
	}
	return o
}

// declare puts o in the current scope.
func (c *checker) declare(o *Object) {
	o.depth, o.shadows = c.depth, c.scope[o.Name.Symbol]
	if first := o.shadows; first != nil && first.depth == c.depth && c.partial == nil {
		c.errorf(o.Name.Span, "`%s` is declared twice", c.name(o.Name)).Notef(c.at(first.Name.Span), "the first declaration is here")
		o = &Object{Kind: Const, Name: o.Name, depth: o.depth, shadows: first, blamed: true} // neither is surely the one meant
	}
	c.scope[o.Name.Symbol] = o
	if c.depth > 0 {
		c.locals = append(c.locals, o)
	}
}

func (c *checker) lookup(s syntax.Symbol) *Object {
	if o := c.scope[s]; o != nil || int(s) >= len(universe) {
		return o
	}
	return universe[s]
}

// A role is what the place of an identifier calls for.
type role struct {
	name  string
	kinds uint16 // a set of ObjectKind
}

func (r *role) fits(o *Object) bool { return o != nil && r.kinds>>o.Kind&1 != 0 }

var (
	asValue  = role{"a value", 1<<Const | 1<<Override | 1<<Let | 1<<Param | 1<<Var}
	asType   = role{"a type", 1<<TypeName | 1<<generator}
	asCallee = role{"a function", 1<<Func | 1<<Builtin | asType.kinds}
	asSpace  = role{"an address space", 1 << spaceName}
	asAccess = role{"an access mode", 1 << accessName}
	asFormat = role{"a texel format", 1 << formatName}
)

// resolve returns the object that id names, or nil if there is none that fits the role.
func (c *checker) resolve(id *syntax.Ident, want *role) *Object {
	o := c.lookup(id.Name.Symbol)
	if c.partial != nil {
		c.partial.Named[id.ID] = o
	}
	switch {
	case o == nil:
		c.undeclared(id, want)
		return nil
	case !want.fits(o):
		c.misused(id, o, want)
		return nil
	case id.Template() != nil && o.Kind != generator && o.Kind != Builtin:
		c.errorf(id.Span, "`%s` is %s that takes no template arguments", c.name(id.Name), o.Kind)
		return nil
	}
	c.Exprs[id.ID].Object = o
	if o.Global != nil && o.stamp != c.stamp && (o.Kind == Var || o.Kind == Override || o.reach != nil) {
		o.stamp, o.slot = c.stamp, int32(len(c.uses))
		c.uses = append(c.uses, use{object: o, at: id.Span})
	}
	return o
}

// misused reports a name that denotes the wrong kind of thing.
func (c *checker) misused(id *syntax.Ident, o *Object, want *role) {
	if o.blamed {
		return
	}
	name := c.name(id.Name)
	d := c.declaredHere(c.errorf(id.Name.Span, "expected %s, but `%s` is %s", want.name, name, o.Kind), o)
	switch s := id.Name.Symbol; {
	case int(s) < len(universe) && want.fits(universe[s]):
		d.Helpf("the declaration hides WGSL's own `%s`: rename it", name)
		o.blamed = true
	case want == &asValue && asCallee.fits(o):
		d.Helpf("to call it, write `%s(...)`", syntax.Clip(c.file.Text(id.Span)))
	}
}

// maxSuggestionWork bounds the names that are compared in search of suggestions, past the first error.
const maxSuggestionWork = 1 << 20

func (c *checker) undeclared(id *syntax.Ident, want *role) {
	name := c.name(id.Name)
	d := c.errorf(id.Name.Span, "cannot find %s named `%s`", want.name, name)
	if own := translate(name); own != "" {
		d.DidYouMean(own)
		return
	}
	if c.partial != nil || (c.errors-1)*len(c.scope) > maxSuggestionWork {
		return
	}
	d.DidYouMean(suggest.Closest(name, func(yield func(string) bool) {
		for s := range c.scope {
			if o := c.lookup(syntax.Symbol(s)); want.fits(o) && !yield(c.nameOf(o)) {
				return
			}
		}
	}))
}

// resolveExpr is resolve for a template argument, which can be any expression.
func (c *checker) resolveExpr(e syntax.Expr, want *role) *Object {
	id, ok := syntax.Unparen(e).(*syntax.Ident)
	if !ok {
		c.errorf(span(e), "expected %s", want.name)
		return nil
	}
	return c.resolve(id, want)
}

// beginUses starts a new list of uses.
func (c *checker) beginUses() {
	c.stamp++
	c.uses = c.uses[:0]
}

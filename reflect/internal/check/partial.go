package check

import (
	"slices"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// Partial holds what can be known of a module that may have errors, as one has while it is typed.
// A declaration or a call keeps the type that is written for it, whatever else is wrong with it.
type Partial struct {
	*Info
	// Declared has the object of each declaration and parameter.
	Declared map[syntax.Node]*Object
	// Named has what each identifier means, by its ID, even if it may not stand where it does.
	Named []*Object
	// Structs has the declaration of each struct type. The type lacks the members that have errors.
	Structs map[*types.Type]*syntax.Struct
}

// Partly checks any tree, and keeps the facts in place of the errors.
func Partly(file *syntax.File) *Partial {
	p := &Partial{Declared: map[syntax.Node]*Object{}, Named: make([]*Object, file.NumExprs), Structs: map[*types.Type]*syntax.Struct{}}
	c := newChecker(new(arena), file) // the facts are kept for long, so they take no more than they need
	c.partial = p
	c.run()
	for _, o := range c.Globals {
		p.Declared[o.Decl] = o
		if s, ok := o.Decl.(*syntax.Struct); ok && o.Type != nil {
			p.Structs[o.Type] = s
		}
	}
	p.Info, c.diags = &c.Info, nil
	return p
}

// salvageCall gives a call that has an error the type of its callee's result.
func (c *checker) salvageCall(x *operand, e *syntax.Call, callee *Object) {
	switch {
	case c.partial == nil || callee == nil:
	case callee.Kind == Func, callee.Kind == TypeName && callee.Type != nil && callee.Type.Is(types.Constructible):
		x.set(callee.Type, RuntimePhase)
	case callee.Kind == generator && e.Callee.Template() != nil && callee.Type.Kind <= types.Matrix:
		x.set(c.typeOf(e.Callee, callee), RuntimePhase)
	}
}

// salvageStruct gives a struct the members that have a type.
func (c *checker) salvageStruct(o *Object, members []types.Member) {
	if c.partial == nil {
		return
	}
	members = slices.DeleteFunc(members, func(m types.Member) bool { return m.Type == nil || m.Type.Kind > types.Atomic })
	o.MemberIO = nil
	if len(members) > 0 {
		o.Type = c.withinLimits(types.NewStruct(c.name(o.Name), members), o.Name.Span)
	}
}

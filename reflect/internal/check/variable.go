package check

import (
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

func kindOf(d *syntax.Var) ObjectKind {
	switch d.Keyword {
	case syntax.KwConst:
		return Const
	case syntax.KwOverride:
		return Override
	case syntax.KwLet:
		return Let
	}
	return Var
}

// variable checks a var, let, const or override declaration.
func (c *checker) variable(o *Object, d *syntax.Var) {
	var init operand
	at := d.Name.Span
	if o.Kind == Const || o.Kind == Override {
		o.Value = c.arena.values.New() // before the initializer, which may name it
	}
	switch {
	case d.Type != nil:
		o.Type, at = c.typ(d.Type), d.Type.Span
		if d.Init != nil {
			c.value(&init, d.Init)
			c.assign(&init, o.Type, "the declared type")
		}
	case d.Init != nil:
		c.value(&init, d.Init)
		if o.Kind != Const {
			c.concretize(&init)
		}
		o.Type, at = init.Type, init.span
	default:
		c.errorf(at, "`%s` needs a type or an initializer", c.name(d.Name))
	}
	var ok bool
	switch o.Kind {
	case Const:
		ok = c.constant(o, d, &init)
	case Override:
		ok = c.override(o, d, &init, at)
	case Let:
		ok = c.let(o, &init, at)
	default:
		ok = c.memory(o, d, &init, at)
	}
	if !ok && (c.partial == nil || o.Value != nil) {
		o.Type = nil
	}
}

func (c *checker) constant(o *Object, d *syntax.Var, init *operand) bool {
	if init.Type == nil || !c.knownBy(init, d.Init, ConstPhase, "the initializer of a `const`") || !c.short(init.Type, init.span) {
		return false
	}
	*o.Value = init.value
	if o.Global != nil {
		c.scalars += o.Value.Weight()
		if c.scalars > maxScalars {
			c.errorf(d.Name.Span, "the module's constants hold too many numbers: the limit is %d", maxScalars)
			panic(stop{})
		}
	}
	return true
}

func (c *checker) override(o *Object, d *syntax.Var, init *operand, at syntax.Span) bool {
	id := c.attributes(d.Attrs, &onOverride)[syntax.AttrID]
	o.ID = c.number(id, 0)
	switch {
	case o.ID > 65535:
		c.errorf(id.Span, "`@id` must be at most 65535, but is %d", o.ID)
	case c.ids[o.ID] != nil:
		c.declaredHere(c.errorf(id.Span, "`@id(%d)` already belongs to `%s`", o.ID, c.nameOf(c.ids[o.ID])), c.ids[o.ID])
	case o.ID >= 0:
		if c.ids == nil {
			c.ids = map[int64]*Object{}
		}
		c.ids[o.ID] = o
	}
	if init.Type != nil && c.knownBy(init, d.Init, OverridePhase, "the initializer of an override") {
		*o.Value, o.ConstDefault = init.value, init.Phase == ConstPhase
	}
	if o.Type != nil && !o.Type.IsScalar() {
		c.errorf(at, "an override must be a scalar, but this is `%s`", o.Type)
		return false
	}
	return true
}

func (c *checker) let(o *Object, init *operand, at syntax.Span) bool {
	if init.Type == nil {
		return false
	}
	if o.Type.IsHandle() {
		c.need(handleLet, at)
	}
	o.Root, o.view = init.root, init.View
	return c.short(o.Type, at)
}

// memory checks a var declaration.
func (c *checker) memory(o *Object, d *syntax.Var, init *operand, at syntax.Span) bool {
	if !c.addressSpace(o, d) || o.Type != nil && !c.storable(o.Type, o.Space, o.Access, at, false) {
		o.Space = 0 // it is in doubt, so nothing is held against it
		return false
	}
	if o.Global != nil {
		c.binding(o, d)
	}
	switch {
	case d.Init == nil:
	case o.Space != types.Function && o.Space != types.Private:
		c.errorf(span(d.Init), "a variable in the `%s` address space cannot have an initializer", o.Space)
	case o.Space == types.Private && init.Type != nil:
		c.knownBy(init, d.Init, OverridePhase, "the initializer of a `private` variable")
	}
	return true
}

// addressSpace sets a variable's address space and access mode.
func (c *checker) addressSpace(o *Object, d *syntax.Var) bool {
	switch {
	case len(d.Template) > 2:
		c.errorf(span(d.Template[2]), "`var` takes an address space and an access mode, and no more")
	case len(d.Template) > 0:
		o.Space, o.Access = c.spaceAndAccess(d.Template[0], d.Template[1:])
		if o.Space == 0 || (o.Space == types.Function) == (o.Global == nil) {
			return o.Space != 0
		}
		where := "outside"
		if o.Global == nil {
			where = "inside"
		}
		c.errorf(span(d.Template[0]), "a `%s` variable cannot be declared %s a function", o.Space, where)
	case o.Global == nil:
		o.Space, o.Access = types.Function, types.ReadWrite
		return true
	case o.Type == nil:
	case o.Type.IsHandle():
		o.Space, o.Access = types.Handle, types.Read
		return true
	default:
		c.errorf(d.Name.Span, "`%s` needs an address space", c.name(d.Name)).
			Helpf("write `var<private>`, `var<workgroup>`, `var<uniform>` or `var<storage>`")
	}
	return false
}

// spaceAndAccess checks an address space and its optional access mode. The space is 0 after an error.
func (c *checker) spaceAndAccess(spaceArg syntax.Expr, accessArg []syntax.Expr) (types.Space, types.Access) {
	space := c.resolveExpr(spaceArg, &asSpace)
	if space == nil {
		return 0, 0
	}
	if space.Space == types.Immediate {
		c.need(immediates, span(spaceArg))
	}
	if len(accessArg) == 0 {
		return space.Space, space.Space.DefaultAccess()
	}
	switch access := c.resolveExpr(accessArg[0], &asAccess); {
	case access == nil:
	case space.Space != types.Storage:
		c.errorf(span(accessArg[0]), "only the `storage` address space takes an access mode")
	case access.Access == types.Write:
		c.errorf(span(accessArg[0]), "a storage buffer cannot be write-only").DidYouMean("read_write")
	default:
		return space.Space, access.Access
	}
	return 0, 0
}

// IsResource reports whether o is a variable that has a group and a binding.
func (o *Object) IsResource() bool {
	return o.Kind == Var && (o.Space == types.Uniform || o.Space == types.Storage || o.Space == types.Handle)
}

func (c *checker) binding(o *Object, d *syntax.Var) {
	if !o.IsResource() {
		c.attributes(d.Attrs, &onVariable)
		return
	}
	attrs := c.attributes(d.Attrs, &onResource)
	o.Group, o.Binding = c.number(attrs[syntax.AttrGroup], 0), c.number(attrs[syntax.AttrBinding], 0)
	if attrs[syntax.AttrGroup] == nil || attrs[syntax.AttrBinding] == nil {
		c.errorf(d.Name.Span, "the resource `%s` needs both `@group` and `@binding`", c.name(d.Name))
	}
}

// storable checks that an address space can hold a type. A pointer can also point to a view of a buffer.
func (c *checker) storable(t *types.Type, space types.Space, access types.Access, at syntax.Span, pointer bool) bool {
	if reason := whyNotStorable(t, space, access, pointer); reason != "" {
		c.errorf(at, "`%s` cannot be in the `%s` address space: %s", t, space, reason)
		return false
	}
	if space == types.Uniform && t.Is(types.Compact) {
		c.need(standardUniformLayout, at)
	}
	return space == types.Storage || c.short(t, at)
}

func whyNotStorable(t *types.Type, space types.Space, access types.Access, pointer bool) string {
	shared := space == types.Uniform || space == types.Storage || space == types.Immediate
	views := space == types.Uniform || space == types.Storage || space == types.Workgroup
	switch {
	case space == types.Handle:
		return ""
	case t.IsHandle():
		return "textures and samplers are declared at module scope, with a plain `var`"
	case t.Kind == types.Pointer:
		return "a pointer cannot be stored; `let` can name one"
	case t.Kind == types.Buffer && !views:
		return "buffers belong in `storage`, `uniform` or `workgroup`"
	case t.Is(types.OverrideSized) && space != types.Workgroup:
		return "only in `workgroup` can a size depend on an override"
	case t.Is(types.RuntimeSized) && space != types.Storage && (!pointer || !views || t.Is(types.HasAtomic)):
		return "only in `storage` can a size be left to run time"
	case t.Is(types.HasWideAtomic) && space != types.Storage:
		return "an `atomic<vec2<u32>>` belongs in `storage`"
	case t.Is(types.HasAtomic) && space == types.Storage && access != types.ReadWrite:
		return "atomics need the access mode `read_write`"
	case t.Is(types.HasAtomic) && space != types.Storage && space != types.Workgroup:
		return "atomics belong in `storage` or `workgroup`"
	case shared && !t.Is(types.HostShareable):
		return "`bool` has no layout to share with the host; use `u32`"
	case space == types.Immediate && t.Is(types.HasArray):
		return "immediate data cannot hold arrays"
	}
	return ""
}

// short checks the limit on the length of arrays outside storage buffers.
func (c *checker) short(t *types.Type, at syntax.Span) bool {
	if t.Is(types.HasLongArray) {
		c.errorf(at, "`%s` is too long: outside storage buffers the limit is %d elements an array", t, types.MaxLength)
		return false
	}
	return true
}

func (c *checker) constAssert(s *syntax.ConstAssert) {
	var x operand
	if c.condition(&x, s.X) && c.knownBy(&x, s.X, ConstPhase, "the condition of a `const_assert`") && !x.value.Bool() {
		c.errorf(x.span, "this assertion is false")
	}
}

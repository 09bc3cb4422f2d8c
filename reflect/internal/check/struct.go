package check

import (
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

func (c *checker) structure(o *Object, d *syntax.Struct) {
	if len(d.Members) > maxMembers {
		c.errorf(d.Name.Span, "`%s` has too many members: the limit is %d", c.name(d.Name), maxMembers)
		return
	}
	members, ok := make([]types.Member, len(d.Members)), true
	errors := c.errors
	for i, field := range d.Members {
		ok = c.member(o, &members[i], field, i, len(members)) && ok
	}
	if !ok || len(members) == 0 {
		c.salvageStruct(o, members)
		return
	}
	t := types.NewStruct(c.name(d.Name), members)
	for i, field := range d.Members {
		if first := t.MemberIndex(members[i].Name); first != i {
			c.errorf(field.Name.Span, "`%s` has two members named `%s`", t, members[i].Name).
				Notef(c.at(d.Members[first].Name.Span), "the first is here")
		}
	}
	o.Type = c.withinLimits(t, d.Name.Span)
	if c.structs == nil {
		c.structs = map[*types.Type]*Object{}
	}
	if c.errors == errors {
		c.locations(o, d)
	}
	if c.errors == errors {
		c.structs[t] = o
	}
}

// member checks the i'th of n members, and reports whether it can be laid out.
func (c *checker) member(o *Object, m *types.Member, field *syntax.Field, i, n int) bool {
	m.Name, m.Type = c.file.Name(field.Name.Symbol), c.typ(field.Type)
	switch t := m.Type; {
	case t == nil:
		return false
	case t.Kind == types.Array && t.Is(types.RuntimeSized):
		if i < n-1 {
			c.errorf(field.Type.Span, "a runtime-sized array must be the last member of its struct")
			return false
		}
	case !c.nestable(t, field.Type.Span, "a struct's member"):
		return false
	}
	if field.Attrs == nil {
		return true
	}
	attrs := c.attributes(field.Attrs, &onMember)
	c.layout(m, attrs[syntax.AttrAlign], attrs[syntax.AttrSize])
	if io := c.io(&attrs, m.Type); io.IsSet() {
		if o.MemberIO == nil {
			o.MemberIO = c.arena.ios.Make(n)
		}
		o.MemberIO[i] = io
	}
	return true
}

// layout applies @align and @size, either of which can be nil.
func (c *checker) layout(m *types.Member, align, size *syntax.Attr) {
	switch n := c.number(align, 1); {
	case n < 0:
	case !isPowerOfTwo(n):
		c.errorf(align.Span, "`@align` must be a power of two, but is %d", n)
	case n < m.Type.Align:
		c.errorf(align.Span, "`@align` must be at least %d, the alignment of `%s`", m.Type.Align, m.Type)
	default:
		m.Align = n
	}
	switch n := c.number(size, 1); {
	case n < 0:
	case m.Type.Is(types.RuntimeSized):
		c.errorf(size.Span, "`@size` cannot stand on a runtime-sized array")
	case n < m.Type.Size:
		c.errorf(size.Span, "`@size` must be at least %d, the size of `%s`", m.Type.Size, m.Type)
	default:
		m.Size = n
	}
}

// locations checks that a struct's locations differ, or else are the two sources of dual-source blending.
func (c *checker) locations(o *Object, d *syntax.Struct) {
	located := make([]int, 0, 16)
	blends := false
	for i, io := range o.MemberIO {
		if io.IsSet() && io.Location >= 0 {
			located = append(located, i)
			blends = blends || io.BlendSrc >= 0
		}
	}
	if !blends {
		var seen slots
		for _, i := range located {
			c.claim(&seen, IO{Location: o.MemberIO[i].Location, at: o.MemberIO[i].at})
		}
		return
	}
	first, last := located[0], located[len(located)-1]
	a, b := o.MemberIO[first], o.MemberIO[last]
	switch {
	case len(located) != 2 || a.Location != 0 || b.Location != 0 || a.BlendSrc+b.BlendSrc != 1:
		c.errorf(d.Name.Span, "a struct that uses `@blend_src` must have just two locations: `@location(0) @blend_src(0)` and `@location(0) @blend_src(1)`")
	case o.Type != nil && o.Type.Members[first].Type != o.Type.Members[last].Type:
		c.errorf(d.Members[last].Type.Span, "both sources of a blend must have one type").
			Notef(c.at(d.Members[first].Type.Span), "the other is `%s`", o.Type.Members[first].Type)
	}
}

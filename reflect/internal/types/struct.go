package types

// A Member is one member of a struct.
type Member struct {
	Name string
	Type *Type
	// Size and Align are those of the attributes, or else the type's.
	Offset, Size, Align int64
}

// inherited are the flags that a composite has if any of its parts does.
const inherited = Abstract | RuntimeSized | HasAtomic | HasWideAtomic | HasArray | HasLongArray | Compact

// NewStruct lays the members out and returns a new struct type.
// A member's Size and Align are 0 unless an attribute sets them.
func NewStruct(name string, members []Member) *Type {
	t := &Type{Kind: Struct, Name: name, Members: members, Len: int64(len(members)), Align: 1}
	every := Constructible | HostShareable
	var uniformEnd int64 // where a uniform buffer of the first WGSL lets the next member start
	for i := range members {
		m := &members[i]
		if m.Size == 0 {
			m.Size = m.Type.Size
		}
		if m.Align == 0 {
			m.Align = m.Type.Align
		}
		m.Offset = RoundUp(m.Align, t.Size)
		t.Size = m.Offset + m.Size
		t.Align = max(t.Align, m.Align)
		t.Depth = max(t.Depth, m.Type.Depth+1)
		t.Flags |= m.Type.Flags & inherited
		every &= m.Type.Flags

		nested := m.Type.Kind == Struct || m.Type.Kind == Array
		if m.Offset < uniformEnd || nested && m.Offset%16 != 0 {
			t.Flags |= Compact
		}
		if m.Type.Kind == Struct {
			uniformEnd = m.Offset + RoundUp(16, m.Type.Size)
		}
	}
	t.Flags |= every
	t.Size = RoundUp(t.Align, t.Size)
	if len(members) > 32 {
		t.byName = make(map[string]int, len(members))
		for i := len(members) - 1; i >= 0; i-- {
			t.byName[members[i].Name] = i
		}
	}
	return t
}

// MemberIndex returns the index of the first member with the name, or -1.
func (t *Type) MemberIndex(name string) int {
	if t.byName != nil {
		if i, ok := t.byName[name]; ok {
			return i
		}
		return -1
	}
	for i := range t.Members {
		if t.Members[i].Name == name {
			return i
		}
	}
	return -1
}

// Tail returns the type of a struct's last member, or else t.
func (t *Type) Tail() *Type {
	if t.Kind == Struct {
		return t.Members[len(t.Members)-1].Type
	}
	return t
}

// MinSize is Size, but without any padding after the one element of a runtime-sized array.
func (t *Type) MinSize() int64 {
	if t.Kind == Struct && t.Is(RuntimeSized) {
		return t.Members[len(t.Members)-1].Offset + t.Tail().Size
	}
	return t.Size
}

package model

import (
	"fmt"
	"strings"

	"github.com/wgslgen/wgslgen/reflect"
)

// explicitlyAligned returns a module's source with an @align on each member whose
// type is aligned only through an @align inside it. That changes nothing in WGSL,
// but naga overlooks the inner one, and would put the member at another offset than Go does.
func explicitlyAligned(m *reflect.Module) string {
	if len(implicitlyAligned(m)) == 0 {
		return m.Source
	}
	// Positions in m are in the author's files, and those in this one are in the source.
	plain, err := reflect.Parse(m.Name, []byte(m.Source))
	if err != nil {
		return m.Source // and a driver will say why
	}
	var source strings.Builder
	var done int32
	for _, member := range implicitlyAligned(plain) {
		fmt.Fprintf(&source, "%s @align(%d) ", strings.TrimSuffix(m.Source[done:member.Pos.Start], " "), member.Align)
		done = member.Pos.Start
	}
	return source.String() + m.Source[done:]
}

// implicitlyAligned returns the members that explicitlyAligned adds to, in source order.
func implicitlyAligned(m *reflect.Module) []*reflect.Member {
	var members []*reflect.Member
	plain := plainAlignments{}
	for _, s := range m.Structs {
		for _, member := range s.Members {
			if !member.HasAlign && member.Align != plain.of(member.Type) {
				members = append(members, member)
			}
		}
	}
	return members
}

// plainAlignments holds the alignments that structs would have with no @align.
type plainAlignments map[*reflect.Struct]int

func (p plainAlignments) of(t *reflect.Type) int {
	switch t.Kind {
	case reflect.Array:
		return p.of(t.Elem)
	case reflect.Structure:
		if p[t.Struct] == 0 {
			for _, member := range t.Struct.Members {
				p[t.Struct] = max(p[t.Struct], p.of(member.Type))
			}
		}
		return p[t.Struct]
	}
	return t.Align
}

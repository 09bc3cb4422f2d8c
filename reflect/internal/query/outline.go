package query

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// Outline implements ide.File.
func (f *File) Outline() (symbols []ide.Symbol) {
	for _, v := range f.variants() {
		for _, d := range v.decls() {
			o := v.facts().Declared[d]
			if o == nil || o.Name.Symbol == syntax.Missing {
				continue
			}
			symbol := v.symbol(d, kindOf(d), v.declaration(o))
			if s, ok := d.(*syntax.Struct); ok {
				for _, m := range s.Members {
					symbol.Children = append(symbol.Children, v.symbol(m, ide.Member, v.typeText(nil, m.Type)))
				}
			}
			symbols = append(symbols, symbol)
		}
	}
	return inOrder(symbols, func(s ide.Symbol) int32 { return s.At.Start })
}

func (v *variant) symbol(n syntax.Node, kind ide.Kind, detail string) ide.Symbol {
	name := v.nameAt(syntax.NameOf(n))
	return ide.Symbol{Name: name.Text(), Detail: detail, Kind: kind, At: name.Span, Whole: v.at(n).Span}
}

// Hints implements ide.File.
func (f *File) Hints() (hints []ide.Hint) {
	for _, v := range f.variants() {
		v.walk(func(n syntax.Node) {
			switch n := n.(type) {
			case *syntax.Var:
				if o := v.facts().Declared[n]; n.Type == nil && n.Name.Symbol != syntax.Missing && o != nil && o.Type != nil {
					hints = append(hints, ide.Hint{Offset: v.nameAt(n.Name).End, Text: ": " + o.Type.String(), IsType: true})
				}
			case *syntax.Struct:
				if f.variantAt(v.nameAt(n.Name).End) == v { // the layouts of two variants would not add up
					hints = append(hints, v.padding(n)...)
				}
			}
		})
	}
	return inOrder(hints, func(h ide.Hint) int32 { return h.Offset })
}

// padding returns a hint after each member that padding follows, unless the struct is not for buffers.
func (v *variant) padding(s *syntax.Struct) (hints []ide.Hint) {
	t := v.layoutOf(s)
	isIO := func(f *syntax.Field) bool {
		return syntax.HasAttr(f.Attrs, syntax.AttrLocation) || syntax.HasAttr(f.Attrs, syntax.AttrBuiltin)
	}
	if t == nil || !t.Is(types.HostShareable) || slices.ContainsFunc(s.Members, isIO) {
		return nil
	}
	for i, m := range t.Members {
		next := t.Size
		if i+1 < len(t.Members) {
			next = t.Members[i+1].Offset
		}
		if gap := next - m.Offset - m.Type.Size; gap > 0 && !m.Type.Is(types.RuntimeSized) {
			hints = append(hints, ide.Hint{Offset: v.at(s.Members[i]).End, Text: fmt.Sprintf("+ %d bytes of padding", gap)})
		}
	}
	return hints
}

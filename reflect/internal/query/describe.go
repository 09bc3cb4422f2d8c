package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// Describe implements ide.File.
func (f *File) Describe(name ide.Name) (d ide.Description) {
	switch {
	case name.Kind == ide.Module:
		return ide.Description{Facts: "`" + f.path + "`"}
	case name.Declared.File == nil:
		return f.describeUndeclared(name)
	}
	if name.Declared.Filename() != f.Source().Name { // one of constants::, which no shader declares
		v := f.variantAt(name.At.End)
		if i := slices.IndexFunc(v.facts().Globals, func(o *check.Object) bool { return v.nameAt(o.Name) == name.Declared }); i >= 0 {
			d.Code = v.declaration(v.facts().Globals[i])
		}
		return d
	}
	v := f.variantAt(name.Declared.End)
	v.walk(func(n syntax.Node) {
		if s, ok := n.(*syntax.Struct); ok {
			if i := slices.IndexFunc(s.Members, func(m *syntax.Field) bool { return v.nameAt(m.Name).Span == name.Declared.Span }); i >= 0 {
				d = v.describeMember(s, i)
			}
		}
		if o := v.facts().Declared[n]; o != nil && v.nameAt(o.Name).Span == name.Declared.Span {
			d = v.describe(o)
		}
	})
	return d
}

func (f *File) describeUndeclared(name ide.Name) ide.Description {
	word := name.Of.Name
	switch name.Of.Scope {
	case "":
		return describePredeclared(word)
	case ide.FeatureScope:
		if slices.Contains(f.varying, word) {
			return ide.Description{Facts: "This feature differs between the variants of the shader."}
		} else if on, ok := f.usual.Features()[word]; ok {
			return ide.Description{Facts: fmt.Sprintf("This feature is %t.", on)}
		}
	case builtinValueScope:
		if typ, where := check.BuiltinValue(word); typ != "" {
			return ide.Description{Code: "@builtin(" + word + "): " + typ, Facts: "It can be " + where + "."}
		}
	default:
		return ide.Description{Code: word + ": " + name.Of.Scope}
	}
	return ide.Description{}
}

func describePredeclared(word string) (d ide.Description) {
	for o := range check.Universe() {
		switch {
		case syntax.PredeclaredName(o.Name.Symbol) != word:
		case o.Kind == check.Builtin:
			var lines []string
			for _, s := range builtinSignatures(o) {
				lines = append(lines, "fn "+s.Text)
			}
			d = ide.Description{Code: strings.Join(lines, "\n"), Facts: builtinFacts(o.Builtin)}
		case o.Kind == check.TypeName && o.Type.String() != word:
			d = ide.Description{Code: "alias " + word + " = " + o.Type.String(), Facts: sizeOf(o.Type)}
		case o.Kind == check.TypeName:
			d = ide.Description{Code: word, Facts: sizeOf(o.Type)}
		default:
			d = ide.Description{Code: word, Facts: "This is " + o.Kind.String() + "."}
		}
	}
	return d
}

// describe describes an object that has a declaration.
func (v *variant) describe(o *check.Object) ide.Description {
	d := ide.Description{Code: v.declaration(o), Doc: v.Linked.Doc(v.Linked.CommentsOf(o.Decl))}
	switch decl := o.Decl.(type) {
	case *syntax.Struct:
		d.Code = clipLines(v.at(decl).Text())
		d.Facts = sizeOf(v.layoutOf(decl))
	case *syntax.Alias:
		d.Facts = sizeOf(o.Type)
	case *syntax.Var:
		d.Code = v.attributes(decl.Attrs) + d.Code
		if o.Global != nil && o.Kind == check.Var {
			d.Facts = sizeOf(o.Type)
		}
	case *syntax.Func:
		d.Code = v.attributes(decl.Attrs) + d.Code
	case *syntax.Field:
		d.Code = v.attributes(decl.Attrs) + d.Code
	}
	return d
}

func (v *variant) describeMember(s *syntax.Struct, i int) ide.Description {
	field := s.Members[i]
	d := ide.Description{Code: v.attributes(field.Attrs) + v.field(field), Doc: v.Linked.Doc(v.Linked.CommentsOf(field))}
	if t := v.layoutOf(s); t != nil && t.Is(types.HostShareable) {
		m, size := t.Members[i], fmt.Sprint("size ", t.Members[i].Size)
		if m.Type.Is(types.RuntimeSized) {
			size = fmt.Sprint("stride ", m.Type.Stride())
		}
		d.Facts = fmt.Sprintf("In `%s`, in bytes: offset %d, %s, alignment %d.", t, m.Offset, size, m.Align)
	}
	return d
}

func sizeOf(t *types.Type) string {
	switch {
	case t == nil || !t.Is(types.HostShareable) || t.Is(types.OverrideSized) || t.Kind == types.Buffer:
		return ""
	case t.Is(types.RuntimeSized) && t.Tail().Kind == types.Array:
		return fmt.Sprintf("In bytes: size %d and %d for each element, alignment %d.", t.MinSize()-t.Tail().Size, t.Tail().Stride(), t.Align)
	case t.Kind == types.Array:
		return fmt.Sprintf("In bytes: size %d, stride %d, alignment %d.", t.Size, t.Stride(), t.Align)
	}
	return fmt.Sprintf("In bytes: size %d, alignment %d.", t.Size, t.Align)
}

// declaration returns an object's declaration on one line, with the type and the value that the checker found, and with no attributes.
func (v *variant) declaration(o *check.Object) string {
	name := v.nameAt(o.Name).Text()
	switch decl := o.Decl.(type) {
	case *syntax.Func:
		return "fn " + v.functionSignature(decl).Text
	case *syntax.Alias:
		return "alias " + name + " = " + v.typeText(o.Type, decl.Type)
	case *syntax.Field:
		return v.field(decl)
	case *syntax.Var:
		text := decl.Keyword.String()
		if decl.Template != nil {
			text += "<" + oneLine(v.Linked.Text(decl.Template[0].Node().Span.To(decl.Template[len(decl.Template)-1].Node().Span))) + ">"
		}
		text += " " + name
		if o.Type != nil || decl.Type != nil {
			text += ": " + v.typeText(o.Type, decl.Type)
		}
		if o.Type != nil && (o.Kind == check.Const || o.Kind == check.Override && o.ConstDefault) {
			text += " = " + formatValue(*o.Value, o.Type, new(maxShownNumbers))
		}
		return text
	}
	return "struct " + name
}

// typeText returns a type as the checker found it, or else as it is written.
func (v *variant) typeText(t *types.Type, written *syntax.Ident) string {
	if t != nil {
		return t.String()
	}
	return oneLine(v.at(written).Text())
}

func (v *variant) field(f *syntax.Field) string {
	return v.nameAt(f.Name).Text() + ": " + v.typeText(nil, f.Type)
}

func (v *variant) attributes(attrs []*syntax.Attr) (text string) {
	for _, a := range attrs {
		text += oneLine(v.at(a).Text()) + " "
	}
	return text
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

const (
	maxShownLines   = 40
	maxShownNumbers = 32
)

func clipLines(text string) string {
	if lines := strings.SplitN(text, "\n", maxShownLines+1); len(lines) > maxShownLines {
		return strings.Join(lines[:maxShownLines], "\n") + "\n…"
	}
	return strings.TrimSpace(text)
}

// formatValue writes a constant as WGSL, with no more numbers than there is room for.
func formatValue(v constant.Value, t *types.Type, room *int) string {
	if t.IsScalar() {
		*room--
		text := v.Format(t.Kind)
		if types.Floats.Has(t.Kind) && !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return text
	}
	var parts []string
	for i := range int(t.Len) {
		if *room <= 0 {
			parts = append(parts, "…")
			break
		}
		parts = append(parts, formatValue(v.At(i), t.Part(i), room))
	}
	name, _, _ := strings.Cut(t.String(), "<")
	return name + "(" + strings.Join(parts, ", ") + ")"
}

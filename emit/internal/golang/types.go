package golang

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/reflect"
)

// typ returns the Go for a type. The first use of one of the user's adds a check of its size.
func (w *writer) typ(t *model.Type) *jen.Statement {
	switch t.Kind {
	case model.Half:
		return gpu("Float16")
	case model.Array:
		return jen.Index(jen.Lit(t.Len)).Add(w.typ(t.Elem))
	case model.Matrix:
		return jen.Index(jen.Lit(t.Len * t.Rows)).Add(w.typ(t.Elem))
	case model.Padded:
		return gpu(t.Name).Types(w.typ(t.Elem))
	case model.Structured:
		return jen.Id(t.Struct.Name)
	case model.Mapped:
		if !w.mapped[t] {
			w.mapped[t] = true
			w.check("Sizeof", jen.Op("*").New(named(t.GoType)), t.Size)
		}
	}
	return named(t.GoType)
}

func named(t model.GoType) *jen.Statement {
	if t.Path == "" {
		return jen.Id(t.Name)
	}
	return jen.Qual(t.Path, t.Name)
}

// check has the compiler check a size or an offset.
func (w *writer) check(measure string, of jen.Code, want int) {
	difference := jen.Qual("unsafe", measure).Call(of)
	if want > 0 {
		difference.Op("-").Lit(want)
	}
	w.checks = append(w.checks, jen.Id("_").Op("=").Id("same").Index(difference))
}

func (w *writer) resource(r model.Resource) *jen.Statement {
	var arguments []jen.Code
	for _, t := range [...]*model.Type{r.Head, r.Elem} {
		if t != nil {
			arguments = append(arguments, w.typ(t))
		}
	}
	if r.Texel != "" {
		arguments = append(arguments, gpu(r.Texel))
	}
	return gpu(r.Name).Types(arguments...)
}

func isScalar(t *model.Type) bool { return t.Kind == model.Basic || t.Kind == model.Half }

// value returns the Go for a constant's value. An element of an array leaves out its type.
func (w *writer) value(t *model.Type, v reflect.Value, element bool) *jen.Statement {
	switch t.Kind {
	case model.Basic:
		return jen.Op(scalar(t, v))
	case model.Half:
		return gpu("ToFloat16").Call(float(v.Float, 32))
	case model.Mapped:
		return w.mappedValue(t, w.value(t.Elem, v, false))
	}
	literal := jen.Null()
	if !element {
		literal = w.typ(t)
	}
	parts, tall := w.parts(t, v.Elems)
	if tall && len(parts) > 1 {
		return literal.Custom(perLine, parts...)
	}
	return literal.Values(parts...)
}

// mappedValue returns a value as one of the user's types, which may be of any kind that has the right size.
func (w *writer) mappedValue(t *model.Type, plain *jen.Statement) *jen.Statement {
	if t.Elem.Kind == model.Basic {
		plain = w.typ(t.Elem).Call(plain)
	}
	return jen.Op("*").Parens(jen.Op("*").Add(w.typ(t))).Call(jen.Qual("unsafe", "Pointer").Call(jen.New(plain)))
}

// parts returns what stands in the braces of a value, and whether each should have a line.
func (w *writer) parts(t *model.Type, elems []reflect.Value) (parts []jen.Code, tall bool) {
	for i, e := range elems {
		switch {
		case t.Kind == model.Structured:
			f := t.Struct.Fields[i]
			parts = append(parts, jen.Id(f.Name).Op(":").Add(w.value(f.Type, e, false)))
		case t.Kind == model.Matrix:
			parts = append(parts, jen.List(w.column(t.Elem, e, t.Rows)...))
		case t.Kind == model.Padded && t.Len > 0:
			parts = append(parts, jen.Values(w.column(t.Elem, e, 3)...))
		default:
			parts = append(parts, w.value(t.Elem, e, true))
		}
	}
	return parts, t.Kind == model.Structured || t.Kind == model.Matrix || !isScalar(t.Elem)
}

func (w *writer) column(scalar *model.Type, column reflect.Value, rows int) []jen.Code {
	components := make([]jen.Code, rows)
	for i := range components {
		var v reflect.Value
		if column.Elems != nil {
			v = column.Elems[i]
		}
		components[i] = w.value(scalar, v, true)
	}
	return components
}

func scalar(t *model.Type, v reflect.Value) string {
	switch {
	case t.Name == "bool":
		return strconv.FormatBool(v.Bool)
	case strings.HasPrefix(t.Name, "float"):
		if v.Float == 0 { // a Go constant has no negative zero
			return "0"
		}
		return strconv.FormatFloat(v.Float, 'g', -1, 8*t.Size)
	}
	return strconv.FormatInt(v.Int, 10)
}

package golang

import (
	"go/token"
	"reflect"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/wgslgen/wgslgen/emit/internal/frame"
	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
)

func (w *frameWriter) descValue(value any) jen.Code {
	return qualified(w.literal(reflect.ValueOf(value), false))
}

// variable returns the name of a parameter or an index. Indices of one name share it, as they never nest.
func (w *frameWriter) variable(v *frame.Variable) *jen.Statement {
	if w.variables[v.Name] == "" {
		w.variables[v.Name] = w.locals.Claim(naming.Local(v.Name))
	}
	return jen.Id(w.variables[v.Name])
}

func numberType(e *frame.Expr) string {
	if e.Float {
		return "float64"
	}
	return "int"
}

// constant returns a literal whose default type is that of a constant expression.
func constant(e *frame.Expr) string {
	if !e.Float {
		return strconv.FormatInt(int64(e.Number), 10)
	}
	return pointed(strconv.FormatFloat(e.Number, 'g', -1, 64))
}

const highestPrecedence = token.UnaryPrec

var precedences = map[string]int{"+": 4, "-": 4, "*": 5, "/": 5, "%": 5, "<<": 5, ">>": 5}

// expr returns the Go for an expression, which is an int or a float64.
func (w *frameWriter) expr(e *frame.Expr) *jen.Statement {
	switch {
	case e.Constant():
		return jen.Op(constant(e))
	case e.Variable != nil:
		return w.variable(e.Variable)
	case e.Measure != "":
		size := jen.Id("size")
		if e.Of != nil {
			size.Dot("Of").Call(w.view(e.Of))
		}
		if size.Dot(e.Measure); e.Measure == "Mips" {
			size.Call()
		}
		return size
	}
	a, b, precedence := e.Args[0], e.Args[1], precedences[e.Op]
	left, right := w.operand(a, precedence, e.Float), w.operand(b, precedence+1, e.Float)
	switch {
	case precedence == 0:
		return jen.Id(e.Op).Call(left, right)
	case (e.Op == "<<" || e.Op == ">>") && !b.Constant():
		if right = jen.Max(w.expr(b), jen.Lit(0)); a.Constant() { // or it would take the type of a conversion around it
			left = jen.Int().Call(left)
		}
	}
	return left.Op(e.Op).Add(right)
}

// operand returns an expression in parentheses if it binds less tightly than its place needs.
func (w *frameWriter) operand(e *frame.Expr, needs int, asFloat bool) *jen.Statement {
	switch precedence := precedences[e.Op]; {
	case asFloat && !e.Float && !e.Constant():
		return jen.Float64().Call(w.expr(e))
	case precedence > 0 && precedence < needs:
		return jen.Parens(w.expr(e))
	}
	return w.expr(e)
}

// converted returns an expression for a place of a Go type.
func (w *frameWriter) converted(e *frame.Expr, goType string) *jen.Statement {
	switch {
	case goType == "bool" && e.Constant():
		return jen.Lit(e.Number != 0)
	case goType == "bool":
		return w.expr(e).Op("!=").Lit(0)
	case e.Constant() || goType == numberType(e):
		return w.expr(e)
	}
	return jen.Id(goType).Call(w.expr(e))
}

func (w *frameWriter) overrideValue(o frame.Override) jen.Code {
	if o.Type.Name == "bool" && !o.Number.Constant() {
		square := w.operand(o.Number, highestPrecedence, false).Op("*").Add(w.operand(o.Number, highestPrecedence, false))
		return jen.Float64().Call(jen.Min(square, jen.Lit(1)))
	}
	return w.converted(o.Number, "float64")
}

// fixed returns the Go for a value. An element of an array leaves out its type.
func (w *frameWriter) fixed(v frame.Value, element bool) *jen.Statement {
	t := v.Type
	switch {
	case v.Input != nil:
		return jen.Op("*").Id("in").Dot(v.Input.Field)
	case t.Kind == model.Basic:
		return w.converted(v.Number, t.Name)
	case t.Kind == model.Half:
		return gpu("ToFloat16").Call(w.converted(v.Number, "float32"))
	case t.Kind == model.Mapped:
		return w.mappedValue(t, w.fixed(v.Parts[0], false))
	}
	var parts []jen.Code
	for i, part := range v.Parts {
		if t.Kind != model.Structured {
			parts = append(parts, w.fixed(part, true))
		} else if part.Type != nil {
			parts = append(parts, jen.Id(t.Struct.Fields[i].Name).Op(":").Add(w.fixed(part, false)))
		}
	}
	if element {
		return jen.Values(parts...)
	}
	return w.typ(t).Values(parts...)
}

// pointer returns the Go for a pointer to a value.
func (w *frameWriter) pointer(v frame.Value) jen.Code {
	switch kind := v.Type.Kind; {
	case v.Input != nil:
		return jen.Id("in").Dot(v.Input.Field)
	case kind == model.Basic && v.Number.Constant():
		return jen.New(w.typ(v.Type).Call(w.fixed(v, false)))
	case kind == model.Mapped:
		return jen.Parens(jen.Op("*").Add(w.typ(v.Type))).Call(jen.Qual("unsafe", "Pointer").Call(w.pointer(v.Parts[0])))
	case kind == model.Basic || kind == model.Half:
		return jen.New(w.fixed(v, false))
	}
	return jen.Op("&").Add(w.fixed(v, false))
}

package golang

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// variables gives the name of the variable that holds each pointer to a desc value.
type variables map[any]string

func variablesOf(pkg *model.Package) variables {
	vars := variables{}
	for _, s := range pkg.Structs {
		if s.Vertex != nil {
			vars[s.Vertex] = s.VertexName
		}
	}
	for _, g := range pkg.Groups {
		vars[g.Layout] = g.LayoutName
	}
	for _, s := range pkg.Stages {
		vars[s.Desc] = s.DescName
	}
	for _, m := range pkg.Modules {
		vars[m.Desc] = m.Name
	}
	return vars
}

var (
	perLine       = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}
	stageNames    = []string{"Vertex", "Fragment", "Compute"}
	channelNames  = []string{"Red", "Green", "Blue", "Alpha"}
	writtenIfZero = map[string]bool{"Number": true, "Location": true, "Offset": true, "Group": true, "Binding": true, "Texture": true, "Sampler": true}
)

// variable declares a variable that holds a desc value, or points to one.
func (w *writer) variable(doc jen.Code, name string, value any) {
	declaration := jen.Var().Id(name).Op("=")
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Pointer {
		v = v.Elem()
		declaration.Op("&")
	}
	w.declare(doc, declaration.Add(descType(v.Type()), w.composite(v, true)))
}

func descType(t reflect.Type) *jen.Statement {
	switch t.Kind() {
	case reflect.Pointer:
		return jen.Op("*").Add(descType(t.Elem()))
	case reflect.Slice:
		return jen.Index().Add(descType(t.Elem()))
	case reflect.Array:
		return jen.Index(jen.Lit(t.Len())).Add(descType(t.Elem()))
	}
	return descName(t.Name())
}

// literal returns the Go for a desc value. Enumerations are written as strings,
// which spells them as WebGPU does.
func (w *writer) literal(v reflect.Value, tall bool) jen.Code {
	switch value := v.Interface().(type) {
	case desc.Visibility:
		return flags(uint8(value), stageNames)
	case desc.Channels:
		return flags(uint8(value), channelNames)
	case desc.Blend:
		for _, preset := range state.Presets {
			if preset.Blend == value {
				return descName(preset.GoName)
			}
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return jen.Nil()
		}
		return jen.Id(w.vars[v.Interface()])
	case reflect.Struct, reflect.Slice, reflect.Array:
		return descType(v.Type()).Add(w.composite(v, tall))
	case reflect.String:
		return jen.Op(strconv.Quote(v.String()))
	case reflect.Bool:
		return jen.Lit(v.Bool())
	case reflect.Float32:
		return float(v.Float(), 32)
	case reflect.Uint8:
		return jen.Op("0x" + strconv.FormatUint(v.Uint(), 16))
	}
	return integer(v.Int())
}

// composite returns the braces of a literal. If it is tall, it has a line for each part.
func (w *writer) composite(v reflect.Value, tall bool) jen.Code {
	var parts []jen.Code
	if v.Kind() == reflect.Struct {
		for i := range v.NumField() {
			field, name := v.Field(i), v.Type().Field(i).Name
			switch {
			case v.Type() == reflect.TypeFor[desc.Module]() && name == "Source":
				parts = append(parts, jen.Id(name).Op(":").Id(sourceName(w.vars[v.Addr().Interface()])))
			case writtenIfZero[name] || !isEmpty(field):
				parts = append(parts, jen.Id(name).Op(":").Add(w.literal(field, tall && isLong(field))))
			}
		}
	} else {
		parts = w.elements(v)
	}
	if tall {
		return jen.Custom(perLine, parts...)
	}
	return jen.Values(parts...)
}

func (w *writer) elements(v reflect.Value) []jen.Code {
	n := v.Len()
	for v.Kind() == reflect.Array && n > 0 && v.Index(n-1).IsZero() {
		n--
	}
	parts := make([]jen.Code, n)
	for i := range parts {
		if e := v.Index(i); e.Kind() == reflect.Struct {
			parts[i] = w.composite(e, false)
		} else {
			parts[i] = w.literal(e, false)
		}
	}
	return parts
}

func isEmpty(v reflect.Value) bool { return v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0 }

// isLong reports whether a field reads better over several lines.
func isLong(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct || v.Type() == reflect.TypeFor[desc.State]()
}

func flags(set uint8, names []string) jen.Code {
	var union jen.Statement
	for i, name := range names {
		if set&(1<<i) == 0 {
			continue
		}
		if len(union) > 0 {
			union.Op("|")
		}
		union.Add(descName(name))
	}
	return &union
}

func integer(n int64) *jen.Statement { return jen.Op(strconv.FormatInt(n, 10)) }

// float returns the shortest literal that gives f back in so many bits.
func float(f float64, bits int) *jen.Statement {
	return jen.Op(strconv.FormatFloat(f, 'g', -1, bits))
}

// pointed returns a number as a literal that Go takes for a float.
func pointed(number string) string {
	if strings.ContainsAny(number, ".e") {
		return number
	}
	return number + ".0"
}

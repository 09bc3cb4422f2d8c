package golang

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

var (
	perLine       = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}
	stageNames    = []string{"Vertex", "Fragment", "Compute"}
	channelNames  = []string{"Red", "Green", "Blue", "Alpha"}
	writtenIfZero = map[string]bool{"Number": true, "Location": true, "Offset": true, "Group": true, "Binding": true, "Texture": true, "Sampler": true}
)

// inDesc stands for the qualifier of package desc in the text of a literal, as
// its name depends on the file's other imports.
const inDesc = "\x02"

// qualified returns the text of a literal as code.
func qualified(text string) jen.Code {
	pieces := strings.Split(text, inDesc)
	code := jen.Op(pieces[0])
	for _, piece := range pieces[1:] {
		code.Add(descName(piece))
	}
	return code
}

func descType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return "*" + descType(t.Elem())
	case reflect.Slice:
		return "[]" + descType(t.Elem())
	case reflect.Array:
		return "[" + strconv.Itoa(t.Len()) + "]" + descType(t.Elem())
	}
	if t.PkgPath() == "" {
		return t.Name()
	}
	return inDesc + t.Name()
}

// literal returns the Go for a desc value, as gofmt writes it unless it is tall.
// Enumerations are written as strings, which spells them as WebGPU does.
func (w *writer) literal(v reflect.Value, tall bool) string {
	switch v.Type() {
	case reflect.TypeFor[desc.Visibility]():
		return flags(v.Uint(), stageNames)
	case reflect.TypeFor[desc.Channels]():
		return flags(v.Uint(), channelNames)
	case reflect.TypeFor[desc.Blend]():
		for _, preset := range state.Presets {
			if v.Interface() == preset.Blend {
				return inDesc + preset.GoName
			}
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return "nil"
		}
		if name, shared := w.vars[v.Interface()]; shared {
			return name
		}
		return "&" + w.literal(v.Elem(), tall)
	case reflect.Struct, reflect.Slice, reflect.Array:
		return descType(v.Type()) + w.composite(v, tall)
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case reflect.Float32, reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case reflect.Uint8:
		return "0x" + strconv.FormatUint(v.Uint(), 16)
	}
	return strconv.FormatInt(v.Int(), 10)
}

// composite returns the braces of a literal. If it is tall, it has a line for each part.
func (w *writer) composite(v reflect.Value, tall bool) string {
	if v.Type() == reflect.TypeFor[desc.Position]() {
		at := v.Interface().(desc.Position)
		if w.sources == nil { // a test shares nothing
			return position(at.File, strconv.Itoa(at.Line))
		}
		return position(at.File, w.sources[at.File].mark(at.Line))
	}
	parts := w.elements
	if v.Kind() == reflect.Struct {
		parts = w.keyedFields
	}
	list := parts(v, tall)
	if tall && len(list) > 0 {
		return "{\n" + strings.Join(list, ",\n") + ",\n}"
	}
	return "{" + strings.Join(list, ", ") + "}"
}

func (w *writer) keyedFields(v reflect.Value, tall bool) []string {
	parts := make([]string, 0, v.NumField())
	for i := range v.NumField() {
		switch field, name := v.Field(i), v.Type().Field(i).Name; {
		case v.Type() == reflect.TypeFor[desc.Module]() && name == "Source" && !field.IsZero():
			parts = append(parts, name+": "+sourceName(w.vars[v.Addr().Interface()]))
		case isEmpty(field) && (!writtenIfZero[name] || field.Kind() == reflect.Pointer), !field.CanInterface():
		case tall && !isLong(field):
			parts = append(parts, name+": "+w.verbatim(w.literal(field, false)))
		default:
			parts = append(parts, name+": "+w.literal(field, tall))
		}
	}
	return parts
}

func (w *writer) elements(v reflect.Value, tall bool) []string {
	n := v.Len()
	for v.Kind() == reflect.Array && n > 0 && v.Index(n-1).IsZero() {
		n--
	}
	parts := make([]string, n)
	for i := range parts {
		e := v.Index(i)
		if e.Kind() == reflect.Pointer && !e.IsNil() && w.vars[e.Interface()] == "" {
			e = e.Elem()
		}
		switch {
		case tall && tallTypes[e.Type()]:
			parts[i] = w.composite(e, true)
			continue
		case e.Kind() == reflect.Struct:
			parts[i] = w.composite(e, false)
		default:
			parts[i] = w.literal(e, false)
		}
		if tall {
			parts[i] = w.verbatim(parts[i])
		}
	}
	return parts
}

func isEmpty(v reflect.Value) bool { return v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0 }

// tallTypes holds the types that have a line for each field even as elements of a list.
var tallTypes = map[reflect.Type]bool{reflect.TypeFor[desc.FrameStep](): true, reflect.TypeFor[desc.FramePipeline](): true}

// isLong reports whether a field reads better over several lines.
func isLong(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct && v.Type() != reflect.TypeFor[[]desc.LineRun]() ||
		v.Type() == reflect.TypeFor[desc.State]() || v.Type() == reflect.TypeFor[desc.FormEdits]() ||
		v.Type() == reflect.TypeFor[desc.Printing]() || v.Type() == reflect.TypeFor[*desc.Choices]() ||
		v.Type() == reflect.TypeFor[*desc.FramePass]() || v.Type() == reflect.TypeFor[[]*desc.FramePipeline]()
}

func flags(set uint64, names []string) string {
	var union []string
	for i, name := range names {
		if set&(1<<i) != 0 {
			union = append(union, inDesc+name)
		}
	}
	return strings.Join(union, " | ")
}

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

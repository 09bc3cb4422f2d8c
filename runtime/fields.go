package runtime

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// VertexFields is VertexStream for an array of any struct, such as one that a compute shader writes.
// It supplies those fields of V that the struct has too, by their names. Other streams can supply the rest.
// A vector of 32-bit numbers may have another length than V's: as in WebGPU, a missing y or z is 0, and a missing w is 1.
func VertexFields[V Vertex, E any](array Array[E]) Stream {
	var v V
	layout, err := layoutByName(v.VertexLayout(), reflect.TypeFor[V](), reflect.TypeFor[E]())
	return LayoutStream(Array[E]{array.with(array.span.Unless(err))}, layout)
}

// InstanceFields is VertexFields with an element for each instance, as in InstanceStream.
func InstanceFields[V Vertex, E any](array Array[E]) Stream {
	s := VertexFields[V](array)
	s.stream.Layout.Instanced = true
	return s
}

// layoutByName returns the layout that finds the attributes of a struct of inputs in the fields of another.
func layoutByName(layout *desc.VertexLayout, inputs, stored reflect.Type) (*desc.VertexLayout, error) {
	found := &desc.VertexLayout{Stride: int(stored.Size()), Instanced: layout.Instanced}
	if stored.Kind() != reflect.Struct || inputs.Kind() != reflect.Struct {
		return found, fmt.Errorf("%v cannot supply %v by the names of fields: both must be structs", stored, inputs)
	}
	at := map[int]reflect.StructField{}
	for field := range inputs.Fields() {
		if field.IsExported() {
			at[int(field.Offset)] = field
		}
	}
	for _, a := range layout.Attributes {
		wanted := at[a.Offset]
		field, ok := stored.FieldByName(wanted.Name)
		if !ok {
			continue
		}
		if field.Type.Size() != wanted.Type.Size() {
			a.Format, ok = resized(a.Format, int(field.Type.Size()))
		}
		if !ok || scalarOf(field.Type) != scalarOf(wanted.Type) {
			return found, fmt.Errorf("the field %s of %v is %v, but that of %v is %v: give it that type, or use LayoutStream with its own vertex format",
				field.Name, stored, field.Type, inputs, wanted.Type)
		}
		a.Offset = 0
		for i := range field.Index { // it may be in an embedded struct
			a.Offset += int(stored.FieldByIndex(field.Index[:i+1]).Offset)
		}
		found.Attributes = append(found.Attributes, a)
	}
	if found.Attributes == nil {
		return found, fmt.Errorf("%v has no field with the name of one of %v", stored, inputs)
	}
	return found, nil
}

// resized returns the vertex format of a size in bytes that has the same 32-bit components as another, if there is one.
func resized(f desc.VertexFormat, size int) (desc.VertexFormat, bool) {
	component, _, _ := strings.Cut(string(f), "x")
	suffix, ok := map[int]string{4: "", 8: "x2", 12: "x3", 16: "x4"}[size]
	return desc.VertexFormat(component + suffix), ok && strings.HasSuffix(component, "32")
}

// scalarOf returns the kind of the first number in a vector, which may be an array or a struct.
func scalarOf(t reflect.Type) reflect.Kind {
	switch {
	case t.Kind() == reflect.Array:
		return scalarOf(t.Elem())
	case t.Kind() == reflect.Struct && t.NumField() > 0:
		return scalarOf(t.Field(0).Type)
	}
	return t.Kind()
}

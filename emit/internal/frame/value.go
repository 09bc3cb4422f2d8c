package frame

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/internal/expand"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// scalars gives WGSL's name for each of Go's numbers.
var scalars = map[string]desc.Scalar{"bool": desc.Bool, "int32": desc.I32, "uint32": desc.U32, "float32": desc.F32}

// value reads the numbers in a value of a type that lies at an offset: a table for a struct, and a
// list for a vector, an array or a matrix's columns.
func (r *resolver) value(n *node, t *model.Type, offset int) (numbers []desc.FrameNumber) {
	rows := cmp.Or(t.Rows, 3)
	switch {
	case t.Kind == model.Basic || t.Kind == model.Half:
		scalar := cmp.Or(scalars[t.Name], desc.F16)
		return []desc.FrameNumber{{Offset: offset, Scalar: scalar, Value: r.expr(n, expand.Place(scalar))}}
	case t.Kind == model.Mapped:
		return r.value(n, t.Elem, offset)
	case t.Kind == model.Structured:
		return r.fields(n, t.Struct, offset)
	case t.Kind == model.Array:
		return r.elements(n, t.Elem, t.Len, offset)
	case t.Len == 0: // a padded vector
		return r.elements(n, t.Elem, rows, offset)
	}
	for i, column := range r.tuple(n, "a list of "+strconv.Itoa(t.Len)+" columns", t.Len) {
		numbers = append(numbers, r.elements(column, t.Elem, rows, offset+i*t.Size/t.Len)...)
	}
	return numbers
}

func (r *resolver) elements(n *node, t *model.Type, length, offset int) (numbers []desc.FrameNumber) {
	for i, element := range r.tuple(n, "a list of "+strconv.Itoa(length), length) {
		numbers = append(numbers, r.value(element, t, offset+i*t.Size)...)
	}
	return numbers
}

func (r *resolver) fields(n *node, s *model.Struct, offset int) (numbers []desc.FrameNumber) {
	names := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		names[i] = naming.Snake(f.Name)
	}
	for _, entry := range r.entries(n) {
		if i := slices.Index(names, naming.Snake(naming.Exported(entry.Key))); i >= 0 {
			numbers = append(numbers, r.value(entry, s.Fields[i].Type, offset+s.Fields[i].Offset)...)
		} else {
			r.unknown(entry.KeyAt, entry.Key, names, "`%s` has no member `%s`", s.WGSL, entry.Key)
		}
	}
	return numbers
}

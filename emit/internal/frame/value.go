package frame

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
)

// value reads a value of a type: a table for a struct, and a list for a vector, an array or a matrix's columns.
func (r *resolver) value(n *node, t *model.Type) Value {
	v := Value{Type: t}
	switch t.Kind {
	case model.Basic:
		v.Number = r.expr(n, t.Name)
	case model.Half:
		v.Number = r.expr(n, "float32")
	case model.Mapped:
		v.Parts = []Value{r.value(n, t.Elem)}
	case model.Structured:
		v.Parts = r.fields(n, t.Struct)
	case model.Array:
		v.Parts = r.elements(n, t.Elem, t.Len)
	default:
		rows := cmp.Or(t.Rows, 3)
		if t.Len == 0 { // a padded vector
			return Value{Type: t, Parts: r.elements(n, t.Elem, rows)}
		}
		for _, column := range r.tuple(n, "a list of "+strconv.Itoa(t.Len)+" columns", t.Len) {
			if parts := r.elements(column, t.Elem, rows); t.Kind == model.Padded {
				v.Parts = append(v.Parts, Value{Type: &model.Type{Kind: model.Padded, GoType: model.GoType{Name: "PaddedVec3"}, Elem: t.Elem}, Parts: parts})
			} else {
				v.Parts = append(v.Parts, parts...)
			}
		}
	}
	return v
}

func (r *resolver) elements(n *node, t *model.Type, length int) (parts []Value) {
	for _, element := range r.tuple(n, "a list of "+strconv.Itoa(length), length) {
		parts = append(parts, r.value(element, t))
	}
	return parts
}

func (r *resolver) fields(n *node, s *model.Struct) []Value {
	parts, names := make([]Value, len(s.Fields)), make([]string, len(s.Fields))
	for i, f := range s.Fields {
		names[i] = naming.Snake(f.Name)
	}
	for _, entry := range r.entries(n) {
		if i := slices.Index(names, naming.Snake(naming.Exported(entry.key))); i >= 0 {
			parts[i] = r.value(entry, s.Fields[i].Type)
		} else {
			r.unknown(entry.keyAt, entry.key, names, "`%s` has no member `%s`", s.WGSL, entry.key)
		}
	}
	return parts
}

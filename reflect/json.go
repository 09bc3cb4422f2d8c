package reflect

import (
	"bytes"
	"encoding/json"
)

// marshal is json.Marshal, but leaves it to the caller's encoder whether the < and > of type names are escaped.
func marshal(v any) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return b.Bytes(), err
}

// typeJSON is a Type that names its struct, so that the JSON grows no faster than the source.
type typeJSON struct {
	Name         string    `json:"name,omitempty"`
	Kind         Kind      `json:"kind"`
	Size         int       `json:"size,omitempty"`
	Align        int       `json:"align,omitempty"`
	Len          int       `json:"len,omitempty"`
	Columns      int       `json:"columns,omitempty"`
	Rows         int       `json:"rows,omitempty"`
	Stride       int       `json:"stride,omitempty"`
	Dimension    string    `json:"dimension,omitempty"`
	Multisampled bool      `json:"multisampled,omitempty"`
	Format       string    `json:"format,omitempty"`
	Access       Access    `json:"access,omitempty"`
	Elem         *typeJSON `json:"elem,omitempty"`
}

func (t *Type) json() *typeJSON {
	j := &typeJSON{
		Kind: t.Kind, Size: t.Size, Align: t.Align, Len: t.Len, Columns: t.Columns, Rows: t.Rows, Stride: t.Stride,
		Dimension: t.Dimension, Multisampled: t.Multisampled, Format: t.Format, Access: t.Access,
	}
	if t.Struct != nil {
		j.Name = t.Struct.Name
	}
	if t.Elem != nil {
		j.Elem = t.Elem.json()
	}
	return j
}

// MarshalJSON gives the type's name and its fields, but of a struct no members.
func (t *Type) MarshalJSON() ([]byte, error) {
	j := t.json()
	j.Name = t.String()
	return marshal(j)
}

// json returns v as a bool, a number or a list, or nil for a composite that is zero throughout.
func (v Value) json(t *Type) any {
	switch t.Kind {
	case Bool:
		return v.Bool
	case I32, U32, AbstractInt:
		return v.Int
	case F32, F16:
		return float32(v.Float)
	case AbstractFloat:
		return v.Float
	}
	var list []any
	for i, elem := range v.Elems {
		part := t.Elem
		switch t.Kind {
		case Structure:
			part = t.Struct.Members[i].Type
		case Matrix:
			part = &Type{Kind: Vector, Elem: t.Elem}
		}
		list = append(list, elem.json(part))
	}
	return list
}

// MarshalJSON gives the value as a bool, a number, a list, or null for a composite that is zero throughout.
func (c *Constant) MarshalJSON() ([]byte, error) {
	type fields Constant
	return marshal(struct {
		*fields
		Value any `json:"value"`
	}{(*fields)(c), c.Value.json(c.Type)})
}

// MarshalJSON gives the default as a bool or a number.
func (o *Override) MarshalJSON() ([]byte, error) {
	type fields Override
	var value any
	if o.Default != nil {
		value = o.Default.json(o.Type)
	}
	return marshal(struct {
		*fields
		Default any `json:"default,omitempty"`
	}{(*fields)(o), value})
}

// MarshalJSON gives the names of the parameter and the struct, whose own entries hold the position and the comments.
func (v *Varying) MarshalJSON() ([]byte, error) {
	j := struct {
		Name string `json:"name,omitempty"`
		IO
		Type   *Type  `json:"type"`
		Param  string `json:"param,omitempty"`
		Struct string `json:"struct,omitempty"`
	}{Name: v.Name, IO: v.IO, Type: v.Type}
	if v.Param != nil {
		j.Param = v.Param.Name
	}
	if v.Struct != nil {
		j.Struct = v.Struct.Name
	}
	return marshal(j)
}

// MarshalJSON gives the names of what the entry point uses.
func (e *EntryPoint) MarshalJSON() ([]byte, error) {
	type fields EntryPoint
	type sampling struct {
		Texture string `json:"texture"`
		Sampler string `json:"sampler"`
	}
	j := struct {
		*fields
		Overrides []string   `json:"overrides,omitempty"`
		Bindings  []string   `json:"bindings,omitempty"`
		Immediate string     `json:"immediate,omitempty"`
		Samplings []sampling `json:"samplings,omitempty"`
	}{fields: (*fields)(e)}
	for _, o := range e.Overrides {
		j.Overrides = append(j.Overrides, o.Name)
	}
	for _, b := range e.Bindings {
		j.Bindings = append(j.Bindings, b.Name)
	}
	if e.Immediate != nil {
		j.Immediate = e.Immediate.Name
	}
	for _, s := range e.Samplings {
		j.Samplings = append(j.Samplings, sampling{s.Texture.Name, s.Sampler.Name})
	}
	return marshal(j)
}

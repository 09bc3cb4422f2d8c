package model

import (
	"fmt"
	"strconv"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// texelOf returns the runtime's name for the kind of texture that holds a scalar.
func texelOf(scalar reflect.Kind) string {
	switch scalar {
	case reflect.I32:
		return "Sint"
	case reflect.U32:
		return "Uint"
	}
	return "Float"
}

// targetsOf returns the targets struct of a fragment stage, or nil if it outputs no colour.
func (b *builder) targetsOf(s *Stage) *Targets {
	outputs := located(s.entry.Outputs)
	if len(outputs) == 0 {
		return nil
	}
	t := &Targets{Symbol: Symbol{File: s.File, at: s.at}, Fields: make([]Binding, len(outputs))}
	reserved := []string{"Attachments", "Depth"}
	var fields []*Symbol
	for i, out := range outputs {
		d := s.Desc.Outputs[i]
		decl := out.Decl
		decl.Name = d.Name
		t.Fields[i] = Binding{
			Symbol:   b.symbol(&decl, naming.Exported),
			Resource: Resource{Name: "Texture2D", Texel: texelOf(reflect.Kind(d.Scalar))},
		}
		d.At = desc.Position{}
		t.Outputs, fields = append(t.Outputs, d), append(fields, &t.Fields[i].Symbol)
		reserved = append(reserved, "Location"+strconv.Itoa(d.Location))
	}
	b.nameMembers(fields, reserved...)
	if result := outputs[0].Struct; result != nil && (len(outputs) > 1 || t.Fields[0].Name != "Color" || find(&result.Decl, "name") != nil) {
		t.Symbol = b.symbol(&result.Decl, naming.Exported)
	} else {
		t.Name = colorName(t.Fields[0].Resource.Texel, outputs[0].Location)
	}
	return b.shareTargets(t)
}

// colorName names the targets of a stage whose only output is a colour.
func colorName(texel string, location int) string {
	name := "Color"
	if texel != "Float" {
		name = texel + name
	}
	if location > 0 {
		name += strconv.Itoa(location)
	}
	return name
}

func (b *builder) shareTargets(t *Targets) *Targets {
	var key string
	for i, f := range t.Fields {
		key += fmt.Sprintln(f.Name, t.Outputs[i].Location, f.Resource.Texel)
	}
	first := b.sameTargets[key]
	if first == nil {
		first, b.sameTargets[key] = t, t
		b.pkg.Targets = append(b.pkg.Targets, t)
	}
	b.current.targets = append(b.current.targets, mention[*Targets]{t.Symbol, first})
	first.merge(t.Symbol)
	for i, out := range t.Outputs {
		first.Outputs[i].Components = min(first.Outputs[i].Components, out.Components)
	}
	return first
}

package state

import (
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/internal/suggest"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A Preset is a blend that has a name.
type Preset struct {
	Name   string
	GoName string // in package desc
	Blend  desc.Blend
}

// Presets lists the blends that have names.
var Presets = []Preset{
	{"alpha", "BlendAlpha", desc.BlendAlpha},
	{"premultiplied", "BlendPremultiplied", desc.BlendPremultiplied},
	{"add", "BlendAdd", desc.BlendAdd},
	{"multiply", "BlendMultiply", desc.BlendMultiply},
	{"min", "BlendMin", desc.BlendMin},
	{"max", "BlendMax", desc.BlendMax},
	{"constant", "BlendConstant", desc.BlendConstant},
	{Name: "none"},
}

// blend parses a preset, or op(src,dst) with an optional /op(src,dst) for alpha.
func blend(field *desc.Blend) setter {
	return func(s Setting) *diag.Diagnostic {
		if !strings.Contains(s.Value, "(") {
			return preset(field, s)
		}
		color, alpha, separate := strings.Cut(s.Value, "/")
		if !separate {
			alpha = color
		}
		if fault := blendTerm(&field.Color, color, s); fault != nil {
			return fault
		}
		return blendTerm(&field.Alpha, alpha, s)
	}
}

func preset(field *desc.Blend, s Setting) *diag.Diagnostic {
	var names []string
	for _, p := range Presets {
		if p.Name == s.Value {
			*field = p.Blend
			return nil
		}
		names = append(names, p.Name)
	}
	return invalid(s, "one of "+strings.Join(names, ", ")+", or an equation such as add(one,one-minus-src)").
		DidYouMean(suggest.Among(s.Value, names))
}

func blendTerm(term *desc.BlendTerm, text string, s Setting) *diag.Diagnostic {
	op, rest, _ := strings.Cut(text, "(")
	rest, closed := strings.CutSuffix(strings.TrimSpace(rest), ")")
	src, dst, two := strings.Cut(rest, ",")
	if !closed || !two {
		return invalid(s, "the form operation(source,destination), as in add(one,one-minus-src)")
	}
	for _, part := range []struct {
		name, text string
		set        setter
	}{
		{"operation", op, oneOf(&term.Op, plan.BlendOps)},
		{"factor", src, oneOf(&term.Src, plan.BlendFactors)},
		{"factor", dst, oneOf(&term.Dst, plan.BlendFactors)},
	} {
		value := strings.TrimSpace(part.text)
		if fault := part.set(Setting{Value: value}); fault != nil {
			return diag.Errorf(s.ValueAt, "unknown blend %s `%s`", part.name, value).Helpf("%s", fault.Help)
		}
	}
	if (term.Op == desc.Min || term.Op == desc.Max) && (term.Src != desc.One || term.Dst != desc.One) {
		return invalid(s, string(term.Op)+"(one,one): WebGPU allows this operation no other factors")
	}
	return nil
}

// Package state reads render state from keys and values, as pipeline
// directives and frame files give it.
package state

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/internal/suggest"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A Setting is one key and its value, with where each was written.
type Setting struct {
	Key, Value     string
	KeyAt, ValueAt diag.Location
}

// Keys returns the keys that Parse knows, sorted. Those of colour targets also
// take an output's name or location after a dot, as in blend.albedo.
func Keys() []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(fields(&desc.State{}))), maps.Keys(colorFields(&desc.ColorState{})))
	slices.Sort(keys)
	return keys
}

// Parse applies settings to the state of a pipeline with the given fragment
// outputs. A setting for one output wins over one for all, in any order.
// An unknown key may be a slip for one of otherKeys, which the caller handles.
func Parse(s *desc.State, settings []Setting, outputs []desc.Varying, otherKeys ...string) diag.List {
	var faults diag.List
	settings = slices.Clone(settings)
	slices.SortStableFunc(settings, func(a, b Setting) int { return strings.Compare(a.Key, b.Key) })
	for _, setting := range settings {
		if fault := apply(s, setting, outputs, otherKeys); fault != nil {
			faults = append(faults, fault)
		}
	}
	return faults
}

func apply(s *desc.State, setting Setting, outputs []desc.Varying, otherKeys []string) *diag.Diagnostic {
	if set, ok := fields(s)[setting.Key]; ok {
		return set(setting)
	}
	key, output, named := strings.Cut(setting.Key, ".")
	if _, ok := colorFields(&desc.ColorState{})[key]; !ok {
		return diag.Errorf(setting.KeyAt, "unknown key `%s`", setting.Key).
			DidYouMean(suggest.Among(setting.Key, append(Keys(), otherKeys...)))
	}
	if len(outputs) == 0 {
		return diag.Errorf(setting.KeyAt, "`%s` needs a colour output, and the pipeline has none", key)
	}
	var others []string
	for _, o := range outputs {
		if named && output != o.Name && output != strconv.Itoa(o.Location) {
			others = append(others, key+"."+o.Name)
		} else if fault := colorFields(&s.Colors[o.Location])[key](setting); fault != nil {
			return fault
		}
	}
	if len(others) == len(outputs) {
		return diag.Errorf(setting.KeyAt, "the fragment stage has no output `%s`", output).
			Helpf("use one of %s", strings.Join(others, ", ")).DidYouMean(suggest.Among(setting.Key, others))
	}
	return nil
}

// A setter parses a value into one part of a state.
type setter func(Setting) *diag.Diagnostic

func fields(s *desc.State) map[string]setter {
	all := map[string]setter{
		"topology":           oneOf(&s.Topology, plan.Topologies),
		"cull":               oneOf(&s.Cull, plan.Culls),
		"front":              oneOf(&s.Front, plan.Windings),
		"alpha-to-coverage":  boolean(&s.AlphaToCoverage, true, false),
		"depth-test":         oneOf(&s.DepthTest, plan.Compares),
		"depth-write":        boolean(&s.DepthWrite, desc.DepthWriteOn, desc.DepthWriteOff),
		"depth-clamp":        boolean(&s.DepthClamp, true, false),
		"depth-bias":         integer(&s.DepthBias.Constant),
		"depth-bias-slope":   float(&s.DepthBias.Slope),
		"depth-bias-clamp":   float(&s.DepthBias.Clamp),
		"stencil-read-mask":  stencilMask(&s.Stencil.NoRead),
		"stencil-write-mask": stencilMask(&s.Stencil.NoWrite),
	}
	for prefix, face := range map[string]*desc.StencilFace{"stencil-": &s.Stencil.Front, "stencil-back-": &s.Stencil.Back} {
		all[prefix+"test"] = oneOf(&face.Test, plan.Compares)
		all[prefix+"fail"] = oneOf(&face.Fail, plan.StencilOps)
		all[prefix+"depth-fail"] = oneOf(&face.DepthFail, plan.StencilOps)
		all[prefix+"pass"] = oneOf(&face.Pass, plan.StencilOps)
	}
	return all
}

func colorFields(c *desc.ColorState) map[string]setter {
	return map[string]setter{"blend": blend(&c.Blend), "write-mask": writeMask(&c.Masked)}
}

func invalid(s Setting, want string) *diag.Diagnostic {
	return diag.Errorf(s.ValueAt, "`%s` cannot be `%s`", s.Key, s.Value).Helpf("use %s", want)
}

// Comparisons returns the names of the comparisons.
func Comparisons() []string { return namesOf(plan.Compares) }

func namesOf[T ~string](values []T) []string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = string(v)
	}
	return names
}

func oneOf[T ~string](field *T, values []T) setter {
	return func(s Setting) *diag.Diagnostic {
		if slices.Contains(values, T(s.Value)) {
			*field = T(s.Value)
			return nil
		}
		names := namesOf(values)
		return invalid(s, "one of "+strings.Join(names, ", ")).DidYouMean(suggest.Among(s.Value, names))
	}
}

func boolean[T bool | desc.DepthWrite](field *T, yes, no T) setter {
	return func(s Setting) *diag.Diagnostic {
		switch s.Value {
		case "true", "on":
			*field = yes
		case "false", "off":
			*field = no
		default:
			return invalid(s, "true or false")
		}
		return nil
	}
}

func integer(field *int32) setter {
	return func(s Setting) *diag.Diagnostic {
		n, err := strconv.ParseInt(s.Value, 10, 32)
		if err != nil {
			return invalid(s, "a whole number of 32 bits")
		}
		*field = int32(n)
		return nil
	}
}

func float(field *float32) setter {
	return func(s Setting) *diag.Diagnostic {
		f, err := strconv.ParseFloat(s.Value, 32)
		if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
			return invalid(s, "a finite number")
		}
		*field = float32(f)
		return nil
	}
}

func stencilMask(leftOut *uint8) setter {
	return func(s Setting) *diag.Diagnostic {
		mask, err := strconv.ParseUint(s.Value, 0, 8)
		if err != nil {
			return invalid(s, "a number from 0 to 0xff")
		}
		*leftOut = ^uint8(mask)
		return nil
	}
}

func writeMask(masked *desc.Channels) setter {
	return func(s Setting) *diag.Diagnostic {
		*masked = desc.AllChannels
		if s.Value == "none" {
			return nil
		}
		if s.Value == "" || strings.Trim(s.Value, "rgba") != "" {
			return invalid(s, "some of the letters rgba, or none")
		}
		for _, letter := range s.Value {
			*masked &^= 1 << strings.IndexRune("rgba", letter)
		}
		return nil
	}
}

package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Unfed returns the first input of a fragment stage that a vertex stage does not feed, or nil,
// with the output at its location if there is one. A nil vertex stage is the full-screen
// triangle, which feeds one vec2f that is not flat.
func Unfed(vertex, fragment *desc.Stage) (in, out *desc.Varying) {
	for i := range fragment.Inputs {
		in = &fragment.Inputs[i]
		if vertex == nil {
			if i > 0 || in.Scalar != desc.F32 || in.Components != 2 || strings.HasPrefix(in.Interpolation, "flat") {
				return in, nil
			}
			continue
		}
		if out := at(vertex.Outputs, in.Location); out == nil || !feeds(out, in) {
			return in, out
		}
	}
	return nil, nil
}

func feeds(out, in *desc.Varying) bool {
	return out.Scalar == in.Scalar && out.Components == in.Components && out.Interpolation == in.Interpolation
}

// at returns the varying at a location, or nil.
func at(varyings []desc.Varying, location int) *desc.Varying {
	if i, found := slices.BinarySearchFunc(varyings, location, func(v desc.Varying, location int) int { return v.Location - location }); found {
		return &varyings[i]
	}
	return nil
}

// checkFit checks that a pipeline's vertex stage feeds each input of its fragment stage.
func (s site) checkFit(p *desc.Pipeline) {
	if p.Fragment == nil {
		return
	}
	for rest := *p.Fragment; ; {
		in, out := Unfed(p.Vertex, &rest)
		switch {
		case in == nil:
			return
		case p.Vertex == nil:
			s.fail("%q needs a vertex stage: the full-screen triangle gives it only the position and one vec2f that is not flat", p.Fragment.Entry)
			return
		case out == nil:
			s.near(in.At).fail("%q reads %q at location %d, which the vertex stage %q (%s) does not write: add the output there, or drop the input",
				p.Fragment.Entry, in.Name, in.Location, p.Vertex.Entry, p.Vertex.At)
		case out.Scalar != in.Scalar || out.Components != in.Components:
			s.near(in.At).fail("%q is %s, but the vertex stage writes %s to location %d (%s): give both one type", in.Name, typeName(*in), typeName(*out), in.Location, out.At)
		default:
			s.near(in.At).fail("%q is interpolated as (%s), but in the vertex stage as (%s) (%s): give both the same @interpolate", in.Name,
				cmp.Or(in.Interpolation, "perspective, center"), cmp.Or(out.Interpolation, "perspective, center"), out.At)
		}
		rest.Inputs = rest.Inputs[slices.Index(rest.Inputs, *in)+1:]
	}
}

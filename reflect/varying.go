package reflect

import (
	"cmp"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Located returns the entry point's inputs and outputs that have a @location, as a [desc.Stage] lists them. place says where each is written.
func (e *EntryPoint) Located(place func(Location) desc.Position) (inputs, outputs []desc.Varying) {
	return located(e.Inputs, e.Stage == Fragment, place), located(e.Outputs, e.Stage == Vertex, place)
}

func located(all []*Varying, interpolated bool, place func(Location) desc.Position) (list []desc.Varying) {
	for _, v := range all {
		if v.Builtin != "" || v.BlendSrc == 1 {
			continue
		}
		d := desc.Varying{Name: v.Name, Location: v.Location, Scalar: desc.Scalar(v.Type.Kind), Components: 1, At: place(v.Pos)}
		if v.Type.Kind == Vector {
			d.Scalar, d.Components = desc.Scalar(v.Type.Elem.Kind), v.Type.Len
		}
		switch {
		case interpolated && (v.Interpolation != "perspective" || v.Sampling != "center"):
			d.Interpolation = v.Interpolation + ", " + v.Sampling
		case !interpolated && v.Name == "":
			d.Name = "color"
		}
		list = append(list, d)
	}
	slices.SortFunc(list, func(a, b desc.Varying) int { return cmp.Compare(a.Location, b.Location) })
	return list
}

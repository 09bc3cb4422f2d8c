package diagnose

import (
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// room holds, for each pixel, the distances of some walls that face inwards and of all the faces of their pass.
type room struct {
	nearWall, farWall []float32 // the walls' nearest back face, and their farthest front face
	front, back       []float32 // the pass's nearest front face, and its farthest back face
	width             int
}

// isRoom reports whether the meshes of a pipeline, whose back faces are the nearest, enclose things that face outwards.
// So does a Cornell box that is seen through its near wall. Had the winding been reversed, that of those things would be too.
func (e *examiner) isRoom(s *step, walls *pipeline, nearWall []float32) bool {
	all := &pipeline{}
	for _, p := range s.pipelines {
		all.builds = append(all.builds, p.only(func(program *plan.Program) bool { return program.Vertex != nil }).builds...)
	}
	r := room{
		nearWall: nearWall, farWall: e.farthest(s, walls, desc.CullBack),
		front: e.nearest(s, all, desc.CullBack, false), back: e.farthest(s, all, desc.CullFront), width: e.area(s).Width,
	}
	return e.err == nil && r.facesOutwards() && r.isFurnished()
}

// hasThing reports whether a ray meets a near wall, then a front face, then a back face, and then a far wall.
func (r *room) hasThing(i int) bool {
	return r.nearWall[i] < r.front[i] && r.front[i] < r.back[i] && r.front[i] < r.farWall[i]
}

// facesOutwards reports whether more rays meet a thing's front face first than its back face.
func (r *room) facesOutwards() bool {
	balance := 0
	for i := range r.front {
		if r.hasThing(i) {
			balance++
		} else if r.nearWall[i] < r.back[i] && r.back[i] < r.front[i] && r.front[i] < r.farWall[i] {
			balance--
		}
	}
	return balance > 0
}

// isFurnished looks along the outline of the pixels that have a thing. Two meshes that are inside out also give
// such pixels where they overlap, but there a wall ends with them. Around a thing in a room, both walls go on.
func (r *room) isFurnished() bool {
	inside, elsewhere := 0, 0
	across := func(i, step int) {
		if r.hasThing(i) == r.hasThing(i+step) {
			return
		}
		switch thing, wall := jump(r.front, i, step), max(jump(r.nearWall, i, step), jump(r.farWall, i, step)); {
		case thing > roundingError && thing > 2*wall:
			inside++
		case wall > roundingError:
			elsewhere++
		}
	}
	for i := range r.front {
		if x := i % r.width; x > 0 && x+2 < r.width {
			across(i, 1)
		}
		if i >= r.width && i+2*r.width < len(r.front) {
			across(i, r.width)
		}
	}
	return inside > elsewhere
}

// roundingError is a few steps of a float32 near 1, where most depths are.
const roundingError = 5e-7

// jump returns how much more a distance changes from a pixel to the next than it does on either side of the two.
// That is not above zero on a slope, nor in a corner.
func jump(distances []float32, i, step int) float32 {
	change := func(from int) float32 {
		return max(distances[from]-distances[from+step], distances[from+step]-distances[from])
	}
	return change(i) - max(change(i-step), change(i+step))
}

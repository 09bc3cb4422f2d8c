package exampletest

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
)

// World is a tree of boxes around triangles, to cast rays into.
type World struct {
	low, high mgl32.Vec3
	halves    []World
	leaf      *triangle
}

type triangle struct {
	corners, normals [3]mgl32.Vec3
	object           int
	model            *gen.Model
}

// NewWorld holds the very triangles that the GPU is given.
func NewWorld(objects ...scene.Object) World {
	var parts []World
	for index, o := range objects {
		transform := mgl32.Mat4(o.Model.Transform)
		var leaves []World
		for first := 0; first < len(o.Shape.Indices); first += 3 {
			t := &triangle{object: index, model: &objects[index].Model}
			for i := range 3 {
				vertex := o.Shape.Vertices[o.Shape.Indices[first+i]]
				t.corners[i] = mgl32.TransformCoordinate(vertex.Position, transform)
				t.normals[i] = mgl32.TransformNormal(vertex.Normal, transform)
			}
			a, b, c := t.corners[0], t.corners[1], t.corners[2]
			leaves = append(leaves, World{low: Min(a, Min(b, c)).Sub(Grey(1e-4)), high: Max(a, Max(b, c)).Add(Grey(1e-4)), leaf: t})
		}
		parts = append(parts, join(leaves))
	}
	return join(parts)
}

func join(parts []World) World {
	if len(parts) == 1 {
		return parts[0]
	}
	a, b := join(parts[:len(parts)/2]), join(parts[len(parts)/2:])
	return World{low: Min(a.low, b.low), high: Max(a.high, b.high), halves: []World{a, b}}
}

// Hit is where a ray ends: on the front of a triangle, or else at its full length, black and with no normal.
type Hit struct {
	Spot
	Object int // the index of the object, or -1
	Glow   mgl32.Vec3
}

// See casts a ray through a place on the screen, from the near plane to the far one.
func (w *World) See(camera gen.Camera, u, v float32) Hit {
	at := func(depth float32) mgl32.Vec3 {
		return mgl32.TransformCoordinate(mgl32.Vec3{2*u - 1, 1 - 2*v, depth}, camera.Inverse)
	}
	return w.Cast(at(0), at(1))
}

// Cast casts a ray between two points.
func (w *World) Cast(from, to mgl32.Vec3) Hit {
	r := ray{from: from, along: to.Sub(from), reach: 1}
	r.enter(w)
	hit := Hit{Spot: Spot{Position: from.Add(r.along.Mul(r.reach)), ToEye: r.along.Normalize().Mul(-1)}, Object: -1}
	if t := r.nearest; t != nil {
		hit.Normal = t.normals[0].Mul(1 - r.b - r.c).Add(t.normals[1].Mul(r.b)).Add(t.normals[2].Mul(r.c)).Normalize()
		hit.Albedo, hit.Gloss, hit.Glow, hit.Object = t.model.Color, t.model.Gloss, t.model.Glow, t.object
	}
	return hit
}

type ray struct {
	from, along mgl32.Vec3
	reach       float32 // as a share of along
	nearest     *triangle
	b, c        float32 // the weights of its second and third corners
}

func (r *ray) enter(w *World) {
	in, out := float32(0), r.reach
	for i := range 3 {
		a, b := (w.low[i]-r.from[i])/r.along[i], (w.high[i]-r.from[i])/r.along[i]
		in, out = max(in, min(a, b)), min(out, max(a, b))
		if in > out {
			return
		}
	}
	if w.leaf != nil {
		r.meet(w.leaf)
	}
	for i := range w.halves {
		r.enter(&w.halves[i])
	}
}

// meet solves from + reach·along = corner + b·ab + c·ac by Cramer's rule.
func (r *ray) meet(t *triangle) {
	ab, ac, offset := t.corners[1].Sub(t.corners[0]), t.corners[2].Sub(t.corners[0]), r.from.Sub(t.corners[0])
	normal, sweep := ab.Cross(ac), offset.Cross(r.along)
	facing := -r.along.Dot(normal)
	reach, b, c := offset.Dot(normal)/facing, ac.Dot(sweep)/facing, -ab.Dot(sweep)/facing
	const seam = 1e-4 // so that no ray slips between two triangles
	if facing > 0 && reach >= 0 && reach < r.reach && b > -seam && c > -seam && b+c < 1+seam {
		r.reach, r.nearest, r.b, r.c = reach, t, b, c
	}
}

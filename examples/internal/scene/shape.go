// Package scene has the shapes and cameras of the examples.
package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
)

// Shape is triangles that run counter-clockwise, seen from outside.
type Shape struct {
	Vertices []gen.Vertex
	Indices  []uint16
}

// grid joins the points of a surface into triangles. Columns and rows count the gaps between them.
func grid(columns, rows int, point func(column, row int) (position, normal mgl32.Vec3)) *Shape {
	s := &Shape{}
	for row := range rows + 1 {
		for column := range columns + 1 {
			if row < rows && column < columns {
				here := uint16(len(s.Vertices))
				above := here + uint16(columns) + 1
				s.Indices = append(s.Indices, here, here+1, above+1, here, above+1, above)
			}
			position, normal := point(column, row)
			s.Vertices = append(s.Vertices, gen.Vertex{Position: position, Normal: normal})
		}
	}
	return s
}

// chequers is every other unit square of a level board: the even ones, or the odd ones.
func chequers(odd int) *Shape {
	const reach = 24
	s := &Shape{}
	for x := -reach; x < reach; x++ {
		for z := -reach + (x+odd)&1; z < reach; z += 2 {
			first := uint16(len(s.Vertices))
			s.Indices = append(s.Indices, first, first+1, first+2, first, first+2, first+3)
			for _, corner := range [4][2]int{{x, z}, {x, z + 1}, {x + 1, z + 1}, {x + 1, z}} {
				s.Vertices = append(s.Vertices, gen.Vertex{Position: mgl32.Vec3{float32(corner[0]), 0, float32(corner[1])}, Normal: mgl32.Vec3{0, 1, 0}})
			}
		}
	}
	return s
}

// Ball is a sphere.
func Ball(radius float32) *Shape { return rounded(mgl32.Vec3{}, radius, 12) }

// Box has rounded edges.
func Box(width, height, depth, radius float32) *Shape {
	return rounded(mgl32.Vec3{width/2 - radius, height/2 - radius, depth/2 - radius}, radius, 2+int(20*radius))
}

// rounded is a sphere whose eighths are moved apart, each by core. An arc of a quarter turn has so many steps.
func rounded(core mgl32.Vec3, radius float32, steps int) *Shape {
	points := steps + 1
	signs := [4][2]float32{{1, 1}, {1, -1}, {-1, -1}, {-1, 1}}
	return grid(4*points, 2*points+1, func(column, row int) (position, normal mgl32.Vec3) {
		// The first and last rows close the flat bottom and top.
		ring := min(max(row-1, 0), 2*points-1)
		quarter, half := column/points%4, ring/points
		around := (float32(quarter) + float32(column%points)/float32(steps)) / 4
		up := (float32(half-1) + float32(ring%points)/float32(steps)) / 4
		normal = Around(around, Cos(up), Sin(up))
		centre := mgl32.Vec3{signs[quarter][0] * core[0], float32(2*half-1) * core[1], signs[quarter][1] * core[2]}
		if ring != row-1 {
			centre[0], centre[2] = 0, 0
		}
		return centre.Add(normal.Mul(radius)), normal
	})
}

// Ring is an upright torus that faces along z.
func Ring(radius, thickness float32) *Shape {
	return tube(96, thickness, func(turn float32) mgl32.Vec3 { return mgl32.Vec3{Cos(turn), Sin(turn), 0}.Mul(radius) })
}

// Knot is an upright trefoil that faces along z.
func Knot(radius, thickness float32) *Shape {
	return tube(192, thickness, func(turn float32) mgl32.Vec3 {
		reach := 2 + Cos(3*turn)
		return mgl32.Vec3{reach * Sin(2*turn), reach * Cos(2*turn), 1.2 * Sin(3*turn)}.Mul(radius / 3)
	})
}

// tube follows a closed path that never runs along z.
func tube(segments int, thickness float32, path func(turn float32) mgl32.Vec3) *Shape {
	const sides = 20
	return grid(sides, segments, func(column, row int) (position, normal mgl32.Vec3) {
		turn, side := float32(row%segments)/float32(segments), float32(column%sides)/sides
		ahead := path(turn + 0.001).Sub(path(turn - 0.001)).Normalize()
		across := ahead.Cross(mgl32.Vec3{0, 0, 1}).Normalize()
		normal = across.Mul(Cos(side)).Add(ahead.Cross(across).Mul(Sin(side)))
		return path(turn).Add(normal.Mul(thickness)), normal
	})
}

// Sin takes an angle in whole turns.
func Sin(turn float32) float32 { return float32(math.Sin(2 * math.Pi * float64(turn))) }

// Cos takes an angle in whole turns.
func Cos(turn float32) float32 { return Sin(turn + 0.25) }

// Around returns a point on a level circle about the y axis.
func Around(turn, radius, height float32) mgl32.Vec3 {
	return mgl32.Vec3{radius * Sin(turn), height, radius * Cos(turn)}
}

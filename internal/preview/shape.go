package preview

import (
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// A point is a vertex of a mesh. Its tangent runs along u.
type point struct {
	position, normal, tangent mgl64.Vec3
	uv                        mgl64.Vec2
}

// A mesh is triangles that run counter-clockwise, seen from outside. It lies within -1 to 1 on each axis.
type mesh struct {
	points  []point
	indices []uint32
}

var (
	xAxis, yAxis, zAxis = mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, 1, 0}, mgl64.Vec3{0, 0, 1}

	shapes = map[string]func(*mesh){
		"quad":  func(m *mesh) { m.addSquare(1, mgl64.Vec3{}, xAxis, yAxis) },
		"plane": func(m *mesh) { m.addSquare(64, mgl64.Vec3{}, xAxis, zAxis.Mul(-1)) },
		"cube": func(m *mesh) {
			for _, side := range []float64{1, -1} {
				m.addSquare(1, zAxis.Mul(side), xAxis.Mul(side), yAxis)
				m.addSquare(1, xAxis.Mul(side), zAxis.Mul(-side), yAxis)
				m.addSquare(1, yAxis.Mul(side), xAxis, zAxis.Mul(-side))
			}
		},
		"sphere": func(m *mesh) { m.addRevolved(0, 1, math.Pi) },
		"torus":  func(m *mesh) { m.addRevolved(0.7, 0.3, 2*math.Pi) },
	}
)

// Meshes returns the names of the meshes.
func Meshes() []string { return slices.Sorted(maps.Keys(shapes)) }

// addGrid adds a surface with some cells on each side. Seen from outside, u runs to the right and v downwards.
func (m *mesh) addGrid(cells int, at func(u, v float64) point) {
	for row := range cells + 1 {
		for column := range cells + 1 {
			if row < cells && column < cells {
				here := uint32(len(m.points))
				below := here + uint32(cells) + 1
				m.indices = append(m.indices, here, below, below+1, here, below+1, here+1)
			}
			uv := mgl64.Vec2{float64(column) / float64(cells), float64(row) / float64(cells)}
			p := at(uv.Elem())
			m.points = append(m.points, point{p.position, p.normal, p.tangent, uv})
		}
	}
}

func (m *mesh) addSquare(cells int, centre, right, up mgl64.Vec3) {
	m.addGrid(cells, func(u, v float64) point {
		return point{position: centre.Add(right.Mul(2*u - 1)).Add(up.Mul(1 - 2*v)), normal: right.Cross(up), tangent: right}
	})
}

// addRevolved turns an arc round the y axis. The arc starts at the top of a circle whose centre is offset from the axis.
func (m *mesh) addRevolved(offset, radius, arc float64) {
	m.addGrid(64, func(u, v float64) point {
		sin, cos := math.Sincos(2 * math.Pi * (u - 0.5))
		outwards := mgl64.Vec3{sin, 0, cos}
		normal := outwards.Mul(math.Sin(arc * v)).Add(yAxis.Mul(math.Cos(arc * v)))
		return point{position: outwards.Mul(offset).Add(normal.Mul(radius)), normal: normal, tangent: mgl64.Vec3{cos, 0, -sin}}
	})
}

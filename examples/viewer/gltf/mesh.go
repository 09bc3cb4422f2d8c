package gltf

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// vertexBytes is about what a vertex with every attribute takes, here or on a GPU.
const vertexBytes = 96

// attributes is the accessors of a primitive's vertices, as text that can key a map.
type attributes string

func (l *loader) mesh(index int) (primitives []*Primitive) {
	mesh := enterItem(l, "meshes", l.Meshes, index)
	defer l.leave()
	for i := range mesh.Primitives {
		if p := l.primitive(enterItem(l, "primitives", mesh.Primitives, i)); p != nil {
			primitives = append(primitives, p)
		}
		l.leave()
	}
	return primitives
}

// primitive returns nil if there is nothing to draw.
func (l *loader) primitive(from primitiveJSON) *Primitive {
	if _, ok := from.Attributes["POSITION"]; !ok {
		return nil
	}
	if len(from.Targets) > 0 {
		l.ignore("morph targets")
	}
	key := attributes(fmt.Sprint(from.Attributes))
	if l.vertices[key] == nil {
		l.vertices[key] = l.readVertices(from.Attributes)
	}
	p := &Primitive{Vertices: l.vertices[key], Material: &defaultMaterial}
	if from.Material != nil {
		p.Material = l.materials.get(*from.Material, l.material)
	}
	count := len(p.Vertices.Positions)
	if from.Indices == nil {
		l.spend(count, 4)
		p.Indices = sequence(count)
	} else {
		p.Indices = accessor(l, "indices", *from.Indices, scalar[uint32], "SCALAR")
	}
	if i := slices.IndexFunc(p.Indices, func(index uint32) bool { return int(index) >= count }); i >= 0 {
		l.fail("index %d is %d, but there are %d vertices", i, p.Indices[i], count)
	}
	p.Corners, p.Indices = l.list(valueOr(from.Mode, triangles), p.Indices)
	if len(p.Indices) == 0 {
		return nil
	}
	if p.Corners == 3 && p.Vertices.Normals == nil {
		l.spend(len(p.Indices), vertexBytes)
		p.flatten()
	}
	return p
}

func (l *loader) readVertices(from map[string]int) *Vertices {
	v := &Vertices{Positions: accessor(l, "POSITION", from["POSITION"], vector[mgl32.Vec3], "VEC3")}
	count := len(v.Positions)
	l.spend(count, vertexBytes)
	v.Measure()
	v.Normals = attribute(l, from, count, "NORMAL", vector[mgl32.Vec3], "VEC3")
	v.Tangents = attribute(l, from, count, "TANGENT", vector[mgl32.Vec4], "VEC4")
	v.UV[0] = attribute(l, from, count, "TEXCOORD_0", vector[mgl32.Vec2], "VEC2")
	v.UV[1] = attribute(l, from, count, "TEXCOORD_1", vector[mgl32.Vec2], "VEC2")
	v.Colors = attribute(l, from, count, "COLOR_0", vector[mgl32.Vec4], "VEC3", "VEC4")
	v.Weights = attribute(l, from, count, "WEIGHTS_0", shares, "VEC4")
	v.Joints = attribute(l, from, count, "JOINTS_0", func(n []uint32) (joints [4]uint16) {
		for i, joint := range n {
			joints[i] = uint16(min(joint, maxJoints)) // which no skin has
		}
		return joints
	}, "VEC4")
	if _, ok := from["JOINTS_1"]; ok {
		l.ignore("a vertex's joints after its first four")
	}
	return v
}

func attribute[N number, E any](l *loader, from map[string]int, count int, name string, element func([]N) E, types ...string) []E {
	index, ok := from[name]
	if !ok {
		return nil
	}
	values := accessor(l, name, index, element, types...)
	l.require(len(values) == count, "%s has %d elements, but POSITION has %d", name, len(values), count)
	return values
}

// shares makes four weights sum to 1.
func shares(n []float32) mgl32.Vec4 {
	if sum := n[0] + n[1] + n[2] + n[3]; sum > 0 {
		return mgl32.Vec4{n[0] / sum, n[1] / sum, n[2] / sum, n[3] / sum}
	}
	return mgl32.Vec4{1}
}

// The modes of a primitive.
const (
	points = iota
	lines
	lineLoop
	lineStrip
	triangles
	triangleStrip
	triangleFan
)

// list turns the indices of any mode into those of a list.
func (l *loader) list(mode int, in []uint32) (corners int, out []uint32) {
	corners = choose(l, "mode", mode, map[int]int{points: 1, lines: 2, lineLoop: 2, lineStrip: 2, triangles: 3, triangleStrip: 3, triangleFan: 3})
	if mode == points || mode == lines || mode == triangles {
		return corners, in[:len(in)-len(in)%corners]
	}
	l.spend(len(in), 4*corners)
	if mode == lineLoop {
		in = append(in, in[0])
	}
	for i := range len(in) - corners + 1 {
		switch mode {
		case triangleStrip:
			out = append(out, in[i], in[i+1+i%2], in[i+2-i%2])
		case triangleFan:
			out = append(out, in[i+1], in[i+2], in[0])
		default:
			out = append(out, in[i], in[i+1])
		}
	}
	return corners, out
}

// flatten gives each triangle vertices of its own, with its normal and, as glTF asks, no tangents.
func (p *Primitive) flatten() {
	old, at := p.Vertices, p.Indices
	v := &Vertices{
		Positions: gather(old.Positions, at), Colors: gather(old.Colors, at),
		UV:     [2][]mgl32.Vec2{gather(old.UV[0], at), gather(old.UV[1], at)},
		Joints: gather(old.Joints, at), Weights: gather(old.Weights, at),
	}
	for corner := range slices.Chunk(v.Positions, 3) {
		normal := corner[1].Sub(corner[0]).Cross(corner[2].Sub(corner[0]))
		if normal.Len() > 0 {
			normal = normal.Normalize()
		}
		v.Normals = append(v.Normals, normal, normal, normal)
	}
	v.Measure()
	p.Vertices, p.Indices = v, sequence(len(at))
}

func gather[E any](from []E, indices []uint32) []E {
	if from == nil {
		return nil
	}
	out := make([]E, len(indices))
	for i, index := range indices {
		out[i] = from[index]
	}
	return out
}

func sequence(count int) []uint32 {
	indices := make([]uint32, count)
	for i := range indices {
		indices[i] = uint32(i)
	}
	return indices
}

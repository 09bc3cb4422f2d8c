package main

import (
	"fmt"
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/internal/scene"
	"github.com/wgslgen/wgslgen/examples/viewer/gltf"
)

// The stalk is a chain of joints, each of which sways about z.
const (
	stalkJoints = 5
	stalkLink   = 0.45
	stalkSway   = 0.3 // radians
	swayPeriod  = 4   // seconds
)

var stalkFoot = mgl32.Vec3{0.4, 0, -0.9}

// stillLife is the scene for when there is no file. It has each kind of part that the renderer can draw.
func stillLife() *gltf.Model {
	m := &gltf.Model{}
	add := func(name string, p *gltf.Primitive, material gltf.Material, x, y, z float32) *gltf.Part {
		p.Material = &material
		m.Parts = append(m.Parts, gltf.Part{Primitive: p, Node: addNode(m, name, nil, mgl32.Vec3{x, y, z})})
		return &m.Parts[len(m.Parts)-1]
	}
	add("table", solid(scene.Box(6.4, 0.2, 4.4, 0.04)), paint(0.36, 0.3, 0.22, 0, 1), 0, -0.1, 0)
	for i := range 5 {
		n := float32(i)
		material := paint(1, 0.72, 0.3, 1, 0.1+0.18*n)
		if i%2 == 1 {
			material = paint(0.6, 0.03, 0.02, 0, 0.2*n)
		}
		add(fmt.Sprint("ball ", i+1), solid(scene.Ball(0.36)), material, 0.9*n-2.4, 0.36, 1.4)
	}
	add("knot", solid(scene.Knot(0.8, 0.15)), paint(0.9, 0.9, 0.92, 1, 0.25), -0.9, 0.88, -0.1)

	lamp := paint(0, 0, 0, 0, 1)
	lamp.Emissive = mgl32.Vec3{9, 3, 0.6}
	add("lamp", solid(scene.Ring(0.4, 0.04)), lamp, 2.3, 0.44, -1.1)

	screen := paint(0.25, 0.1, 0.04, 0, 0.7)
	screen.Alpha, screen.AlphaCutoff, screen.BaseColorMap = gltf.Mask, 0.5, pattern(lattice, 4)
	add("screen", pane(1.6), screen, -2.3, 0.8, -1.3)

	tile := paint(0.05, 0.3, 0.4, 0, 0.3)
	tile.NormalScale, tile.NormalMap = 1, pattern(dimple, 3)
	add("tile", pane(1.1), tile, 1.6, 0.55, -1.9)

	for i, tint := range [...]mgl32.Vec3{{0.9, 0.1, 0.4}, {0.05, 0.5, 0.9}} { // the nearer first, to need sorting
		glass := paint(tint[0], tint[1], tint[2], 0, 0.1)
		glass.Alpha, glass.BaseColor[3] = gltf.Blend, 0.4
		add(fmt.Sprint("glass ", i+1), pane(1.1), glass, 2.45-0.7*float32(i), 0.55, 1.1-0.7*float32(i))
	}

	stalk := add("stalk", solid(stalkShape()), paint(0.1, 0.45, 0.08, 0, 0.4), 0, 0, 0)
	stalk.Skin = addBones(m, stalk.Vertices)
	return m
}

func addNode(m *gltf.Model, name string, parent *gltf.Node, at mgl32.Vec3) *gltf.Node {
	node := &gltf.Node{Name: name, Parent: parent, Rest: gltf.Transform{Translation: at, Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{1, 1, 1}}}
	m.Nodes = append(m.Nodes, node)
	return node
}

func paint(r, g, b, metallic, roughness float32) gltf.Material {
	return gltf.Material{BaseColor: mgl32.Vec4{r, g, b, 1}, Metallic: metallic, Roughness: roughness, DoubleSided: true}
}

func solid(shape *scene.Shape) *gltf.Primitive {
	p := &gltf.Primitive{Corners: 3, Vertices: &gltf.Vertices{}}
	for _, v := range shape.Vertices {
		p.Vertices.Positions, p.Vertices.Normals = append(p.Vertices.Positions, v.Position), append(p.Vertices.Normals, v.Normal)
	}
	for _, index := range shape.Indices {
		p.Indices = append(p.Indices, uint32(index))
	}
	p.Vertices.Measure()
	return p
}

// pane is an upright square that faces along z.
func pane(side float32) *gltf.Primitive {
	v := &gltf.Vertices{}
	v.UV[0] = []mgl32.Vec2{{0, 0}, {0, 1}, {1, 1}, {1, 0}}
	for _, uv := range v.UV[0] {
		v.Positions, v.Normals = append(v.Positions, mgl32.Vec3{uv.X() - 0.5, 0.5 - uv.Y(), 0}.Mul(side)), append(v.Normals, mgl32.Vec3{0, 0, 1})
	}
	v.Measure()
	return &gltf.Primitive{Corners: 3, Vertices: v, Indices: []uint32{0, 1, 2, 0, 2, 3}}
}

// pattern repeats a square picture, whose places run from -1 to 1 with y up.
func pattern(texel func(at mgl32.Vec2) color.NRGBA, repeats float32) gltf.Map {
	const size = 64
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	for y := range size {
		for x := range size {
			picture.SetNRGBA(x, y, texel(mgl32.Vec2{float32(2*x+1)/size - 1, 1 - float32(2*y+1)/size}))
		}
	}
	return gltf.Map{Image: picture, Transform: mgl32.Scale2D(repeats, repeats)}
}

func lattice(at mgl32.Vec2) color.NRGBA {
	return color.NRGBA{255, 255, 255, uint8(255 * mgl32.Clamp(at.Len()-0.3, 0, 1))}
}

// dimple is the normal map of a dome.
func dimple(at mgl32.Vec2) color.NRGBA {
	if at.Len() > 0.85 {
		at = mgl32.Vec2{}
	}
	n := at.Vec3(1).Normalize().Add(mgl32.Vec3{1, 1, 1}).Mul(127.5)
	return color.NRGBA{uint8(n[0] + 0.5), uint8(n[1] + 0.5), uint8(n[2] + 0.5), 255}
}

// stalkShape is the upper half of a ball, drawn out into a horn that stands on the origin.
func stalkShape() *scene.Shape {
	const radius, height = 0.26, stalkJoints * stalkLink
	shape := scene.Ball(1)
	for i := range shape.Vertices {
		v := &shape.Vertices[i]
		x, y, z := v.Position[0], max(v.Position[1], 0), v.Position[2]
		v.Position, v.Normal = mgl32.Vec3{x * radius, y * height, z * radius}, mgl32.Vec3{x / radius, v.Normal[1] / height, z / radius}.Normalize()
	}
	return shape
}

// addBones gives the stalk its joints and their animation. Each vertex follows the joints whose links' middles it lies between.
func addBones(m *gltf.Model, v *gltf.Vertices) *gltf.Skin {
	skin, sway := &gltf.Skin{}, gltf.Animation{Name: "sway", Seconds: swayPeriod}
	var parent *gltf.Node
	for i, offset := 0, stalkFoot; i < stalkJoints; i, offset = i+1, up.Mul(stalkLink) {
		parent = addNode(m, fmt.Sprint("joint ", i), parent, offset)
		skin.Joints, skin.InverseBind = append(skin.Joints, parent), append(skin.InverseBind, mgl32.Translate3D(0, -stalkLink*float32(i), 0))
		if i == 0 {
			continue // the foot stays on the table
		}
		const keys = 32
		channel := gltf.Channel{Node: parent, Property: gltf.Rotation}
		for key := range keys + 1 {
			turn := float32(key) / keys
			q := mgl32.QuatRotate(-stalkSway*scene.Cos(turn), mgl32.Vec3{0, 0, 1})
			channel.Times, channel.Values = append(channel.Times, turn*swayPeriod), append(channel.Values, q.V.Vec4(q.W))
		}
		sway.Channels = append(sway.Channels, channel)
	}
	m.Animations = append(m.Animations, sway)
	for _, p := range v.Positions {
		along := mgl32.Clamp(p.Y()/stalkLink-0.5, 0, stalkJoints-1)
		lower := min(uint16(along), stalkJoints-2)
		share := along - float32(lower)
		v.Joints, v.Weights = append(v.Joints, [4]uint16{lower, lower + 1}), append(v.Weights, mgl32.Vec4{1 - share, share})
	}
	return skin
}

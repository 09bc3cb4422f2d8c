package gltf

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	maxJoints = math.MaxUint16
	partBytes = 1024 // about what a renderer keeps for each
)

// readScene reads the nodes, and the parts that the default scene shows.
func (l *loader) readScene() {
	order := l.readNodes()
	shown := map[*Node]bool{}
	if len(l.Scenes) > 0 || l.Scene != nil {
		for _, root := range enterItem(l, "scenes", l.Scenes, valueOr(l.Scene, 0)).Nodes {
			shown[item(l, "nodes", l.nodes, root)] = true
		}
		l.leave()
	}
	for _, index := range order {
		node := l.nodes[index]
		l.model.Nodes = append(l.model.Nodes, node)
		shown[node] = shown[node] || shown[node.Parent] || len(l.Scenes) == 0
		if shown[node] {
			l.addParts(index)
		}
	}
	l.require(len(l.model.Parts) > 0, "its scene has nothing to draw")
}

// readNodes returns the indices of the nodes, each after its parent's.
func (l *loader) readNodes() (order []int) {
	for i := range l.Nodes {
		l.nodes = append(l.nodes, l.node(i))
	}
	for i := range l.Nodes {
		for _, index := range enterItem(l, "nodes", l.Nodes, i).Children {
			child := item(l, "nodes", l.nodes, index)
			l.require(child.Parent == nil, "its child nodes[%d] already has a parent", index)
			child.Parent = l.nodes[i]
		}
		l.leave()
	}
	for i, node := range l.nodes {
		if node.Parent == nil {
			order = append(order, i)
		}
	}
	reached := make([]bool, len(l.nodes))
	for i := 0; i < len(order); i++ {
		reached[order[i]] = true
		order = append(order, l.Nodes[order[i]].Children...)
	}
	l.require(len(order) == len(l.nodes), "the parents of nodes[%d] form a cycle", slices.Index(reached, false))
	return order
}

func (l *loader) node(index int) *Node {
	from := enterItem(l, "nodes", l.Nodes, index)
	defer l.leave()
	node := &Node{Name: from.Name, Rest: Transform{
		Translation: mgl32.Vec3(l.numbers("translation", from.Translation, 0, 0, 0)),
		Rotation:    quaternion(mgl32.Vec4(l.numbers("rotation", from.Rotation, 0, 0, 0, 1))),
		Scale:       mgl32.Vec3(l.numbers("scale", from.Scale, 1, 1, 1)),
	}}
	if from.Mesh != nil {
		node.Name = cmp.Or(node.Name, item(l, "meshes", l.Meshes, *from.Mesh).Name)
	}
	node.Name = cmp.Or(node.Name, fmt.Sprintf("nodes[%d]", index))
	identity := mgl32.Ident4()
	if matrix := mgl32.Mat4(l.numbers("matrix", from.Matrix, identity[:]...)); matrix != identity {
		node.Matrix = &matrix
	}
	return node
}

func (l *loader) addParts(index int) {
	from := enterItem(l, "nodes", l.Nodes, index)
	defer l.leave()
	if from.Mesh == nil {
		return
	}
	for _, primitive := range l.meshes.get(*from.Mesh, l.mesh) {
		l.spend(1, partBytes)
		part := Part{Primitive: primitive, Node: l.nodes[index]}
		if v := primitive.Vertices; from.Skin != nil && v.Joints != nil && v.Weights != nil {
			part.Skin = l.skins.get(*from.Skin, l.skin)
			l.spend(len(v.Joints), vertexBytes) // each use is checked here, and posed by Bounds
			for i, joints := range v.Joints {
				if joint := slices.Max(joints[:]); int(joint) >= len(part.Skin.Joints) {
					l.fail("vertex %d of meshes[%d] has joint %d, but skins[%d] has %d joints", i, *from.Mesh, joint, *from.Skin, len(part.Skin.Joints))
				}
			}
		}
		l.model.Parts = append(l.model.Parts, part)
	}
}

func (l *loader) skin(index int) *Skin {
	from := enterItem(l, "skins", l.Skins, index)
	defer l.leave()
	l.require(len(from.Joints) <= maxJoints, "it has %d joints, and the most is %d", len(from.Joints), maxJoints)
	skin := &Skin{}
	for _, joint := range from.Joints {
		skin.Joints = append(skin.Joints, item(l, "nodes", l.nodes, joint))
		skin.InverseBind = append(skin.InverseBind, mgl32.Ident4())
	}
	if from.InverseBindMatrices != nil {
		matrices := accessor(l, "inverseBindMatrices", *from.InverseBindMatrices, vector[mgl32.Mat4], "MAT4")
		l.require(len(matrices) >= len(from.Joints), "it has %d joints, but %d inverseBindMatrices", len(from.Joints), len(matrices))
		copy(skin.InverseBind, matrices)
	}
	return skin
}

func (l *loader) animation(index int) Animation {
	from := enterItem(l, "animations", l.Animations, index)
	defer l.leave()
	a := Animation{Name: cmp.Or(from.Name, fmt.Sprintf("animations[%d]", index))}
	for i := range from.Channels {
		// The others move morph targets, or belong to an extension.
		if target := from.Channels[i].Target; target.Node != nil && target.Path != "weights" {
			c := l.channel(from, i)
			a.Channels, a.Seconds = append(a.Channels, c), max(a.Seconds, c.Times[len(c.Times)-1])
		}
	}
	return a
}

func (l *loader) channel(animation animationJSON, index int) (c Channel) {
	from := enterItem(l, "channels", animation.Channels, index)
	defer l.leave()
	c.Node = item(l, "nodes", l.nodes, *from.Target.Node)
	l.require(c.Node.Matrix == nil, "nodes[%d] cannot be animated, since it has a matrix", *from.Target.Node)
	c.Property = choose(l, "path", from.Target.Path, map[string]Property{"translation": Translation, "rotation": Rotation, "scale": Scale})

	sampler := enterItem(l, "samplers", animation.Samplers, from.Sampler)
	defer l.leave()
	c.Interpolation = choose(l, "interpolation", sampler.Interpolation, map[string]Interpolation{"": Linear, "LINEAR": Linear, "STEP": Step, "CUBICSPLINE": CubicSpline})
	c.Times = accessor(l, "input", sampler.Input, scalar[float32], "SCALAR")
	l.require(slices.IsSorted(c.Times), "its times are out of order")
	c.Values = accessor(l, "output", sampler.Output, vector[mgl32.Vec4], [...]string{Translation: "VEC3", Rotation: "VEC4", Scale: "VEC3"}[c.Property])
	want := len(c.Times)
	if c.Interpolation == CubicSpline {
		want *= 3
	}
	l.require(len(c.Values) == want, "it has %d values, but its times take %d", len(c.Values), want)
	return c
}

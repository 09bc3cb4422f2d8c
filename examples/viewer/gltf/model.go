// Package gltf reads glTF 2.0 files into plain values, and poses them. It knows nothing of the GPU.
//
// It reads meshes, metallic-roughness materials, skins and animations, and the extensions KHR_materials_unlit,
// KHR_materials_emissive_strength, KHR_texture_transform and KHR_mesh_quantization. It skips cameras, and
// lists morph targets and other extensions in Model.Ignored, unless the file requires them, which is an error.
package gltf

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"
)

// Model is a file's default scene.
type Model struct {
	Nodes      []*Node // each comes after its parent
	Parts      []Part
	Animations []Animation
	Ignored    []string // what the file has that the model lacks
}

// Node is a place in the hierarchy.
type Node struct {
	Name   string
	Parent *Node
	Rest   Transform
	Matrix *mgl32.Mat4 // stands for Rest, if set
	World  mgl32.Mat4  // set by Model.Pose

	posed Transform
}

// Transform scales, then rotates, then translates.
type Transform struct {
	Translation mgl32.Vec3
	Rotation    mgl32.Quat
	Scale       mgl32.Vec3
}

// Part is a primitive in its place. If it has a skin, that places it and its node does not.
type Part struct {
	*Primitive
	Node *Node
	Skin *Skin
}

// Skin is the nodes that move a part's vertices.
type Skin struct {
	Joints      []*Node
	InverseBind []mgl32.Mat4 // for each joint
}

// Primitive is a list of points, lines or triangles. Strips, loops and fans become lists.
type Primitive struct {
	Corners  int // 1 for points, 2 for lines, 3 for triangles
	Indices  []uint32
	Vertices *Vertices // primitives may share them
	Material *Material
}

// Vertices has a slice for each attribute, which is nil if the file has none. Triangles always have normals.
type Vertices struct {
	Positions []mgl32.Vec3
	Normals   []mgl32.Vec3
	Tangents  []mgl32.Vec4
	UV        [2][]mgl32.Vec2
	Colors    []mgl32.Vec4
	Joints    [][4]uint16
	Weights   []mgl32.Vec4 // each sums to 1

	Low, High mgl32.Vec3 // the box around the positions, set by Measure
}

// AlphaMode says what a material's alpha means.
type AlphaMode uint32

// The alpha modes.
const (
	Opaque AlphaMode = iota
	Mask             // a fragment is drawn if its alpha reaches the cutoff
	Blend
)

// Material is a metallic-roughness material. Its colours are linear, and its maps multiply its factors.
type Material struct {
	BaseColor                      mgl32.Vec4
	Emissive                       mgl32.Vec3
	Metallic, Roughness            float32
	NormalScale, OcclusionStrength float32
	Alpha                          AlphaMode
	AlphaCutoff                    float32
	DoubleSided, Unlit             bool

	BaseColorMap, MetallicRoughnessMap, NormalMap, OcclusionMap, EmissiveMap Map
}

// Map is a picture on a surface. The zero value is none.
type Map struct {
	Image     image.Image
	Sampler   Sampler
	UV        int        // which of Vertices.UV it takes
	Transform mgl32.Mat3 // of those coordinates
}

// Sampler says how a map is sampled. The zero value repeats, and filters linearly with mips.
type Sampler struct {
	NearestMagnify, NearestMinify, NearestMip bool
	NoMips                                    bool
	WrapU, WrapV                              Wrap
}

// Wrap says what lies outside a map.
type Wrap int

// The wrap modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// Animation moves some nodes, and then starts again.
type Animation struct {
	Name     string
	Seconds  float32
	Channels []Channel
}

// Channel changes one property of a node.
type Channel struct {
	Node          *Node
	Property      Property
	Interpolation Interpolation
	Times         []float32
	Values        []mgl32.Vec4 // for CubicSpline three for each time: the tangent in, the value and the tangent out
}

// Property is a field of a Transform.
type Property int

// The properties.
const (
	Translation Property = iota
	Rotation
	Scale
)

// Interpolation says how a channel gets from one value to the next.
type Interpolation int

// The interpolations.
const (
	Linear Interpolation = iota
	Step
	CubicSpline
)

package main

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/viewer/gen"
	"github.com/wgslgen/wgslgen/examples/viewer/gltf"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// world is a model on the GPU, scaled to fit a ball of radius 1 about the origin.
type world struct {
	model                      *gltf.Model
	animation                  gltf.Animation
	fit                        mgl32.Mat4
	corner                     mgl32.Vec3 // of the box about the origin that the model then fills
	parts, opaque, transparent []*part

	skins  []*gltf.Skin // a part with no skin has one of a single joint, its node
	posed  []gen.Joint  // of each skin in turn
	joints gen.JointsGroup
}

// part is a draw.
type part struct {
	mesh     gpu.Mesh
	material gpu.Material[gen.MaterialGroup]
	instance gen.Instance
	options  gpu.Option // what it asks of each pipeline that draws it
	winding  gpu.Option // which changes if an animation mirrors it
	shares   []share    // of the joints that move it
	centre   mgl32.Vec3 // of its vertices
	distance float32    // from the eye
}

// share is how much of a part one joint of its skin moves.
type share struct {
	joint  uint16
	weight float32
}

var topologies = [...]desc.Topology{1: gpu.PointList, 2: gpu.LineList, 3: gpu.TriangleList}

func newWorld(dev *gpu.Device, model *gltf.Model) *world {
	w := &world{model: model}
	meshOf, materialOf := meshUploader(dev), materialUploader(dev)
	firstJoint := once(func(skin *gltf.Skin) uint32 {
		w.skins, w.posed = append(w.skins, skin), append(w.posed, make([]gen.Joint, len(skin.Joints))...)
		return uint32(len(w.posed) - len(skin.Joints))
	})
	sharesOf := once(shares)
	for i, from := range model.Parts {
		m, v := from.Material, from.Vertices
		rigid := &gltf.Skin{Joints: []*gltf.Node{from.Node}, InverseBind: []mgl32.Mat4{mgl32.Ident4()}}
		p := &part{
			mesh: meshOf(from.Primitive), material: materialOf(m), centre: v.Low.Add(v.High).Mul(0.5),
			instance: gen.Instance{Joint: firstJoint(cmp.Or(from.Skin, rigid)), ID: uint32(i + 1)},
			options:  options(from), shares: []share{{weight: 1}},
		}
		if from.Skin != nil {
			p.shares = sharesOf(from.Primitive)
		}
		w.parts = append(w.parts, p)
		if m.Alpha == gltf.Blend {
			w.transparent = append(w.transparent, p)
		} else {
			w.opaque = append(w.opaque, p)
		}
	}
	w.joints.Joints = gpu.NewArrayOf(dev, w.posed)
	w.play(0)
	return w
}

// shares returns the joints that move the vertices that a primitive draws. Their weights sum to 1.
func shares(p *gltf.Primitive) (all []share) {
	weights := map[uint16]float64{}
	for _, index := range p.Indices {
		for i, joint := range p.Vertices.Joints[index] {
			weights[joint] += float64(p.Vertices.Weights[index][i])
		}
	}
	for _, joint := range slices.Sorted(maps.Keys(weights)) {
		all = append(all, share{joint, float32(weights[joint] / float64(len(p.Indices)))})
	}
	return all
}

// options returns the variant that suits a part, in any pass.
func options(p gltf.Part) gpu.Option {
	m, cull := p.Material, gpu.CullBack
	if m.DoubleSided {
		cull = gpu.CullNone
	}
	return gpu.Preset(topologies[p.Corners], cull, gen.SurfaceOverrides{
		AlphaMode:    new(uint32(m.Alpha)),
		Skinned:      new(p.Skin != nil),
		NormalMapped: new(m.NormalMap.Image != nil),
		Unlit:        new(m.Unlit || p.Vertices.Normals == nil),
	})
}

// play picks an animation or, past the last, the rest pose. The ball holds all of it.
func (w *world) play(index int) {
	w.animation = gltf.Animation{Name: "rest pose"}
	if index < len(w.model.Animations) {
		w.animation = w.model.Animations[index]
	}
	low, high := w.model.Bounds(w.animation)
	scale := 2 / cmp.Or(high.Sub(low).Len(), 1)
	w.fit = mgl32.Scale3D(scale, scale, scale).Mul4(mgl32.Translate3D(low.Add(high).Mul(-0.5).Elem()))
	w.corner = high.Sub(low).Mul(scale / 2)
	w.pose(0, mgl32.Vec3{}) // for the first frame to have moved from
}

// pose moves the joints to some time of the animation, and sorts the transparent parts in place, from back to front.
func (w *world) pose(seconds float32, eye mgl32.Vec3) {
	w.model.Pose(w.animation, seconds)
	next := w.posed
	for _, skin := range w.skins {
		for i := range skin.Joints {
			next[i] = gen.Joint{Now: w.fit.Mul4(skin.Matrix(i)), Before: next[i].Now}
		}
		next = next[len(skin.Joints):]
	}
	w.joints.Joints.Set(w.posed)
	for _, p := range w.parts {
		p.follow(w.posed[p.instance.Joint:], eye)
	}
	slices.SortStableFunc(w.transparent, func(a, b *part) int { return cmp.Compare(b.distance, a.distance) })
}

// follow finds a part's distance and winding, given its joints. A draw has one winding, so it takes that of most of the part.
func (p *part) follow(joints []gen.Joint, eye mgl32.Vec3) {
	var centre mgl32.Vec3
	var mirrored float32
	for _, s := range p.shares {
		placement := mgl32.Mat4(joints[s.joint].Now)
		centre = centre.Add(mgl32.TransformCoordinate(p.centre, placement).Mul(s.weight))
		if placement.Mat3().Det() < 0 {
			mirrored += s.weight
		}
	}
	p.winding, p.distance = gpu.CounterClockwise, centre.Sub(eye).Len()
	if mirrored > 0.5 {
		p.winding = gpu.Clockwise
	}
}

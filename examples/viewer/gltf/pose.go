package gltf

import (
	"math"
	"sort"

	"github.com/go-gl/mathgl/mgl32"
)

// Pose sets each node's World, for some time into an animation. The zero animation is the rest pose.
func (m *Model) Pose(animation Animation, seconds float32) {
	if animation.Seconds > 0 {
		seconds = float32(math.Mod(float64(seconds), float64(animation.Seconds)))
	}
	for _, n := range m.Nodes {
		n.posed = n.Rest
	}
	for _, c := range animation.Channels {
		switch value := c.at(seconds); c.Property {
		case Translation:
			c.Node.posed.Translation = value.Vec3()
		case Rotation:
			c.Node.posed.Rotation = quaternion(value)
		case Scale:
			c.Node.posed.Scale = value.Vec3()
		}
	}
	for _, n := range m.Nodes {
		n.World = n.local()
		if n.Parent != nil {
			n.World = n.Parent.World.Mul4(n.World)
		}
	}
}

func (n *Node) local() mgl32.Mat4 {
	if n.Matrix != nil {
		return *n.Matrix
	}
	t := n.posed
	return mgl32.Translate3D(t.Translation.Elem()).Mul4(t.Rotation.Mat4()).Mul4(mgl32.Scale3D(t.Scale.Elem()))
}

func quaternion(xyzw mgl32.Vec4) mgl32.Quat {
	return mgl32.Quat{V: xyzw.Vec3(), W: xyzw.W()}.Normalize()
}

// at returns the channel's value, which holds still before its first time and after its last.
func (c Channel) at(seconds float32) mgl32.Vec4 {
	value := func(key int) mgl32.Vec4 {
		if c.Interpolation == CubicSpline {
			return c.Values[3*key+1]
		}
		return c.Values[key]
	}
	next := sort.Search(len(c.Times), func(i int) bool { return c.Times[i] > seconds })
	if next == 0 || next == len(c.Times) || c.Interpolation == Step {
		return value(max(next-1, 0))
	}
	from, to, span := value(next-1), value(next), c.Times[next]-c.Times[next-1]
	t := (seconds - c.Times[next-1]) / span
	switch {
	case c.Interpolation == CubicSpline:
		out, in := c.Values[3*next-1].Mul(span/3), c.Values[3*next].Mul(span/3)
		u := 1 - t // the same curve in Bézier's form
		return from.Mul(u * u * u).Add(from.Add(out).Mul(3 * u * u * t)).Add(to.Sub(in).Mul(3 * u * t * t)).Add(to.Mul(t * t * t))
	case c.Property == Rotation:
		if from.Dot(to) < 0 { // take the short way round
			to = to.Mul(-1)
		}
		q := mgl32.QuatSlerp(quaternion(from), quaternion(to), t)
		return q.V.Vec4(q.W)
	}
	return from.Mul(1 - t).Add(to.Mul(t))
}

// Matrix takes a vertex to where one joint would put it in the latest pose.
func (s *Skin) Matrix(joint int) mgl32.Mat4 { return s.Joints[joint].World.Mul4(s.InverseBind[joint]) }

// Measure sets Low and High. There must be a position.
func (v *Vertices) Measure() {
	v.Low, v.High = v.Positions[0], v.Positions[0]
	for _, p := range v.Positions {
		v.Low, v.High = stretch(v.Low, v.High, p)
	}
}

// Bounds returns a box around the model, at some moments all through an animation. It poses the model.
func (m *Model) Bounds(animation Animation) (low, high mgl32.Vec3) {
	const far = math.MaxFloat32
	low, high = mgl32.Vec3{far, far, far}, mgl32.Vec3{-far, -far, -far}
	moments := 1
	if animation.Seconds > 0 {
		moments = 12
	}
	for moment := range moments {
		m.Pose(animation, animation.Seconds*float32(moment)/float32(moments))
		for _, part := range m.Parts {
			part.extremes(func(p mgl32.Vec3) { low, high = stretch(low, high, p) })
		}
	}
	return low, high
}

// extremes visits points that the posed part lies among.
func (p Part) extremes(visit func(mgl32.Vec3)) {
	v := p.Vertices
	if p.Skin == nil {
		ends := [2]mgl32.Vec3{v.Low, v.High}
		for i := range 8 {
			visit(mgl32.TransformCoordinate(mgl32.Vec3{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]}, p.Node.World))
		}
		return
	}
	for i, position := range v.Positions {
		var sum mgl32.Vec4
		for k, joint := range v.Joints[i] {
			bound := p.Skin.InverseBind[joint].Mul4x1(position.Vec4(1))
			sum = sum.Add(p.Skin.Joints[joint].World.Mul4x1(bound).Mul(v.Weights[i][k]))
		}
		visit(sum.Vec3())
	}
}

func stretch(low, high, to mgl32.Vec3) (mgl32.Vec3, mgl32.Vec3) {
	for i, x := range to {
		low[i], high[i] = min(low[i], x), max(high[i], x)
	}
	return low, high
}

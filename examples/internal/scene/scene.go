package scene

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// Object is a shape in its place.
type Object struct {
	Shape *Shape
	Model gen.Model
	Mesh  gpu.Mesh // set by Upload
}

// At places a shape, turned about the y axis, with the material that a model has.
func (s *Shape) At(position mgl32.Vec3, turn float32, material gen.Model) Object {
	material.Transform = mgl32.Translate3D(position.Elem()).Mul4(mgl32.HomogRotate3DY(mgl32.DegToRad(360 * turn)))
	return Object{Shape: s, Model: material}
}

// Floor is a chequered board, on which every other square is darker by some share.
func Floor(light gen.Model, darker float32) []Object {
	dark := light
	dark.Color = mgl32.Vec3(light.Color).Mul(1 - darker)
	return []Object{chequers(0).At(mgl32.Vec3{}, 0, light), chequers(1).At(mgl32.Vec3{}, 0, dark)}
}

// Upload gives objects their meshes, one for each shape, and returns them.
func Upload(dev *gpu.Device, objects []Object) []Object {
	meshes := map[*Shape]gpu.Mesh{}
	for i, o := range objects {
		if _, ok := meshes[o.Shape]; !ok {
			meshes[o.Shape] = gpu.NewIndexedMesh(dev, o.Shape.Vertices, o.Shape.Indices)
		}
		objects[i].Mesh = meshes[o.Shape]
	}
	return objects
}

// Hue is a wheel of pure colours that goes round once from 0 to 1.
func Hue(turn float32) (color mgl32.Vec3) {
	for i := range color {
		c := 0.5 + 0.5*Cos(turn-float32(i)/3)
		color[i] = c * c * c
	}
	return color
}

// Perspective looks from eye at target.
func Perspective(eye, target mgl32.Vec3, aspect float32) gen.Camera {
	return camera(mgl32.Perspective(mgl32.DegToRad(35), aspect, 0.5, 100), eye, target, aspect)
}

// Parallel looks from eye at a ball of some radius about the origin.
func Parallel(eye mgl32.Vec3, radius float32) gen.Camera {
	return camera(mgl32.Ortho(-radius, radius, -radius, radius, eye.Len()-radius, eye.Len()+radius), eye, mgl32.Vec3{}, 1)
}

func camera(projection mgl32.Mat4, eye, target mgl32.Vec3, aspect float32) gen.Camera {
	// mathgl's depth runs from -1 to 1, and WebGPU's from 0 to 1.
	depth := mgl32.Translate3D(0, 0, 0.5).Mul4(mgl32.Scale3D(1, 1, 0.5))
	m := depth.Mul4(projection).Mul4(mgl32.LookAtV(eye, target, mgl32.Vec3{0, 1, 0}))
	return gen.Camera{ViewProjection: m, Inverse: m.Inv(), Eye: eye, Aspect: aspect}
}

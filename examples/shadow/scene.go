package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
)

// courtyard is a pergola, a knot, some steps and some balls.
func courtyard() []scene.Object {
	chalk := gen.Model{Color: mgl32.Vec3{0.7, 0.66, 0.6}, Gloss: 0.2}
	glazed := func(r, g, b float32) gen.Model { return gen.Model{Color: mgl32.Vec3{r, g, b}, Gloss: 0.8} }
	objects := []scene.Object{
		scene.Knot(1, 0.18).At(mgl32.Vec3{0.4, 1.05, 1.6}, 0.03, glazed(0.6, 0.06, 0.03)),
		scene.Ball(0.55).At(mgl32.Vec3{-2.3, 0.55, 2.6}, 0, glazed(0.02, 0.22, 0.28)),
		scene.Ball(0.3).At(mgl32.Vec3{1.4, 0.3, 3.4}, 0, glazed(0.7, 0.35, 0.02)),
		scene.Ball(0.4).At(mgl32.Vec3{3.6, 1.6, -1.6}, 0, glazed(0.03, 0.08, 0.3)),
		scene.Ring(0.7, 0.1).At(mgl32.Vec3{3.3, 0.8, 1.6}, -0.05, glazed(0.7, 0.35, 0.02)),
	}
	for i := range 4 {
		n := float32(i)
		objects = append(objects, scene.Box(0.8, 0.6*(n+1), 1.4, 0.03).At(mgl32.Vec3{1.2 + 0.8*n, 0, -1.6}, 0, chalk))
	}
	post, beam, slat := scene.Box(0.26, 5, 0.26, 0.03), scene.Box(0.16, 0.2, 5, 0.02), scene.Box(2.8, 0.1, 0.16, 0.02)
	for _, x := range []float32{-4, -2} {
		objects = append(objects, beam.At(mgl32.Vec3{x, 2.55, -1.4}, 0, chalk))
		for _, z := range []float32{-3.4, -1.4, 0.6} {
			objects = append(objects, post.At(mgl32.Vec3{x, 0, z}, 0, chalk))
		}
	}
	for i := range 11 {
		objects = append(objects, slat.At(mgl32.Vec3{-3, 2.7, -3.6 + 0.44*float32(i)}, 0, chalk))
	}
	return append(objects, scene.Floor(gen.Model{Color: mgl32.Vec3{0.4, 0.27, 0.18}}, 0.1)...)
}

func views(now gen.Clock) gen.Cameras {
	return gen.Cameras{
		Viewer: scene.Perspective(scene.Around(0.07, 10.4, 8), mgl32.Vec3{0, 0.75, 0}, now.Aspect),
		Sun:    scene.Parallel(scene.Around(-0.23+now.Time/40, 12, 8), 8),
	}
}

package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
)

// pillars stand in a rippled field, where most hide parts of others.
func pillars() []scene.Object {
	const reach = 6
	china := gen.Model{Color: mgl32.Vec3{0.7, 0.7, 0.7}, Gloss: 0.6}
	objects := scene.Floor(gen.Model{Color: mgl32.Vec3{0.08, 0.08, 0.08}}, 0.3)
	pillar := scene.Box(0.6, 4, 0.6, 0.06)
	for x := -reach; x <= reach; x++ {
		for z := -reach; z <= reach; z++ {
			p := mgl32.Vec3{float32(x), 0, float32(z)}.Mul(0.72)
			p[1] = -1.2 + (0.6+0.6*scene.Cos(p.Len()/3.6))*(1+1/(1+p.LenSqr()))
			objects = append(objects, pillar.At(p, 0, china))
		}
	}
	return objects
}

var lamps = []gen.Light{
	{Position: mgl32.Vec3{-3, 4.2, 5}, Range: 14, Color: mgl32.Vec3{18, 4.5, 0.8}},
	{Position: mgl32.Vec3{5.5, 4.2, -1}, Range: 14, Color: mgl32.Vec3{0.5, 7, 16}},
	{Position: mgl32.Vec3{-3, 5, -3}, Range: 12, Color: mgl32.Vec3{5, 0.5, 6}},
}

func view(now gen.Clock) gen.Camera {
	return scene.Perspective(scene.Around(0.1+now.Time/60, 12, 9.5), mgl32.Vec3{0, -0.1, 0}, now.Aspect)
}

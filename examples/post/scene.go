package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
)

const gateCount, gateRadius = 5, 1.6

func gate(i int) (centre, color mgl32.Vec3) {
	return mgl32.Vec3{0, 1.2, 1.5 * float32(gateCount/2-i)}, scene.Hue(0.46 + 0.15*float32(i)).Add(mgl32.Vec3{0.02, 0.02, 0.02})
}

// gates is a row of neon rings, and some balls.
func gates() []scene.Object {
	china := gen.Model{Color: mgl32.Vec3{0.3, 0.3, 0.3}, Gloss: 0.9}
	objects := []scene.Object{
		scene.Ball(0.75).At(mgl32.Vec3{0, 0.75, 0.4}, 0, china),
		scene.Ball(0.4).At(mgl32.Vec3{0.2, 0.4, 4}, 0, china),
		scene.Ball(0.3).At(mgl32.Vec3{2.4, 0.3, -0.6}, 0, china),
	}
	ring := scene.Ring(gateRadius, 0.04)
	for i := range gateCount {
		centre, color := gate(i)
		objects = append(objects, ring.At(centre, 0, gen.Model{Glow: color.Add(mgl32.Vec3{0.08, 0.08, 0.08}).Mul(7)}))
	}
	return append(objects, scene.Floor(gen.Model{Color: mgl32.Vec3{0.2, 0.2, 0.22}, Gloss: 0.6}, 0.4)...)
}

// lamps stand in for the light that the rings cast.
func lamps() (lights []gen.Light) {
	for i := range gateCount {
		centre, color := gate(i)
		for j := range 5 {
			turn := 0.17 * float32(j-2)
			position := centre.Add(mgl32.Vec3{scene.Sin(turn), scene.Cos(turn), 0}.Mul(gateRadius))
			lights = append(lights, gen.Light{Position: position, Range: 5, Color: color.Mul(1.5)})
		}
	}
	return lights
}

func view(now gen.Clock) gen.Camera {
	return scene.Perspective(scene.Around(0.14+now.Time/50, 8.8, 2.6), mgl32.Vec3{0, 0.9, 0.6}, now.Aspect)
}

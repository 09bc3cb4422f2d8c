package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
)

// hall is a knot on a dais, in a circle of balls and a colonnade.
func hall() []scene.Object {
	stone := gen.Model{Color: mgl32.Vec3{0.45, 0.45, 0.48}, Gloss: 0.45}
	china := gen.Model{Color: mgl32.Vec3{0.8, 0.8, 0.8}, Gloss: 0.85}
	objects := []scene.Object{
		scene.Box(3, 0.4, 3, 0.05).At(mgl32.Vec3{}, 0.125, stone),
		scene.Box(2.2, 0.8, 2.2, 0.05).At(mgl32.Vec3{}, 0.125, stone),
		scene.Knot(1.3, 0.23).At(mgl32.Vec3{0, 1.75, 0}, 0, china),
	}
	plinth, ball := scene.Box(0.8, 0.6, 0.8, 0.04), scene.Ball(0.42)
	for i := range 8 {
		turn := (float32(i) + 0.5) / 8
		objects = append(objects, plinth.At(scene.Around(turn, 4.2, 0), turn, stone), ball.At(scene.Around(turn, 4.2, 0.7), 0, china))
	}
	foot, column := scene.Box(1.1, 0.7, 1.1, 0.05), scene.Box(0.7, 16, 0.7, 0.12)
	for i := range 13 {
		turn := 0.2 + float32(i)/20
		objects = append(objects, foot.At(scene.Around(turn, 7.5, 0), turn, stone), column.At(scene.Around(turn, 7.5, 0), turn, stone))
	}
	return append(objects, scene.Floor(gen.Model{Color: mgl32.Vec3{0.17, 0.17, 0.19}, Gloss: 0.9}, 0.5)...)
}

const lampCount = 32

// lamps circle in three rings.
func lamps(now gen.Clock) []gen.Light {
	rings := []struct{ count, radius, height, bob, speed, power float32 }{
		{6, 2.5, 2, 0.9, 0.04, 5},
		{10, 5.1, 0.65, 0.2, -0.015, 2.2},
		{16, 6.5, 1.7, 1.1, 0.01, 2.4},
	}
	lights := make([]gen.Light, 0, lampCount)
	for _, r := range rings {
		for i := range int(r.count) {
			share := float32(i) / r.count
			turn := share + 0.03 + r.speed*now.Time
			position := scene.Around(turn, r.radius, r.height+r.bob*scene.Sin(0.382*float32(i)+0.1*now.Time))
			// From amber on one side, through magenta, to cyan on the other.
			hue := 0.8 - 0.28*scene.Sin(share+0.03) + 0.05*scene.Cos(0.382*float32(i))
			color := scene.Hue(hue).Add(mgl32.Vec3{0.03, 0.03, 0.03})
			lights = append(lights, gen.Light{Position: position, Range: 4, Color: color.Mul(r.power)})
		}
	}
	return lights
}

func view(now gen.Clock) gen.Camera {
	return scene.Perspective(scene.Around(0.02+0.06*scene.Sin(now.Time/30), 11.5, 3.8), mgl32.Vec3{0, 1, 0}, now.Aspect)
}

package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
)

// selected is how many of the first toys have an outline. They are convex, so it is one layer thick.
const selected = 3

func toys() []scene.Object {
	toy := func(hue float32) gen.Model {
		color := scene.Hue(hue)
		return gen.Model{Color: color.Mul(0.3).Add(mgl32.Vec3{0.02, 0.02, 0.02}), Gloss: 0.8, Glow: color.Mul(0.55).Add(mgl32.Vec3{0.45, 0.45, 0.45})}
	}
	slate := gen.Model{Color: mgl32.Vec3{0.13, 0.14, 0.17}, Gloss: 0.3}
	objects := []scene.Object{
		scene.Ball(0.85).At(mgl32.Vec3{-1.1, 0.85, 0.6}, 0, toy(0.03)),
		scene.Box(1.4, 1.4, 1.4, 0.2).At(mgl32.Vec3{0, 0.7, -0.8}, 0.1, toy(0.52)),
		scene.Box(1, 2.3, 1, 0.5).At(mgl32.Vec3{2, 1.15, -0.2}, 0, toy(0.16)),
		scene.Box(2, 1.9, 0.3, 0.04).At(mgl32.Vec3{1.45, 0, 1}, 0.02, slate),
		scene.Box(0.4, 4, 0.4, 0.04).At(mgl32.Vec3{-1.8, 0, 1.8}, 0, slate),
	}
	return append(objects, scene.Floor(gen.Model{Color: mgl32.Vec3{0.045, 0.05, 0.065}}, 0.3)...)
}

// pulse is the outlines' opacity.
func pulse(now gen.Clock) float32 { return 0.6 + 0.2*scene.Cos(now.Time/2) }

func view(now gen.Clock) gen.Camera {
	return scene.Perspective(scene.Around(now.Time/30, 6.5, 5), mgl32.Vec3{0, 0.8, 0}, now.Aspect)
}

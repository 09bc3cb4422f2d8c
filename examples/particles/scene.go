package main

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
)

// spiral has a warm core and blue arms. One star in eight is a wide, dim cloud.
func spiral(count int) []gen.Star {
	random := rand.New(rand.NewPCG(1, 2))
	stars := make([]gen.Star, count)
	for i := range stars {
		out := random.Float32()
		radius := 5.5*out*(0.4+0.6*out) + 0.02*float32(random.ExpFloat64())
		color := mgl32.Vec3{1, 0.45, 0.15}.Mul(1 - out).Add(mgl32.Vec3{0.12, 0.35, 1}.Mul(out))
		size, power := float32(0.03), 0.25*float32(random.ExpFloat64())
		switch {
		case i%8 == 0:
			size, power = 0.9, 0.009
		case i%101 == 0:
			size, power, color = 0.07, 1.2*out, mgl32.Vec3{1, 0.2, 0.45}
		}
		stars[i] = gen.Star{
			Color: color.Mul(power), Size: size, Radius: radius,
			Angle:  2 * math.Pi * random.Float32(),
			Height: float32(random.NormFloat64()) * (0.03 + 0.12/(1+4*radius*radius)),
		}
	}
	return stars
}

func view(now gen.Clock) gen.Camera {
	return scene.Perspective(scene.Around(0.2+now.Time/120, 8, 7), mgl32.Vec3{0, -0.5, 0}, now.Aspect)
}

package main

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
	cpu "github.com/wgslgen/wgslgen/examples/internal/exampletest"
	"github.com/wgslgen/wgslgen/internal/browsertest"
)

func TestMatchesSimulationAndSplatting(t *testing.T) {
	// Few stars, large enough to see in a small picture, and some of them out of view.
	galaxy = spiral(150)
	for i := range galaxy {
		galaxy[i].Size, galaxy[i].Color, galaxy[i].Radius = 1.2, cpu.Hue(float32(i)/7).Mul(0.1), 0.06*float32(i)
	}
	now := cpu.Clock(cpu.Small, 3)
	var sprites []gen.Sprite
	for _, star := range galaxy {
		sprites = append(sprites, sprite(star, now))
	}
	hdr := cpu.Rasterize(cpu.Small, cpu.OneSample, func(u, v float32) mgl32.Vec3 {
		sum := mgl32.Vec3{0.002, 0.002, 0.006}
		for _, s := range sprites {
			x, y := (2*u-1-s.Centre[0])/s.Extent[0], (1-2*v-s.Centre[1])/s.Extent[1]
			if fade := 1 - x*x - y*y; fade > 0 {
				sum = sum.Add(mgl32.Vec4(s.Color).Vec3().Mul(fade * fade))
			}
		}
		return sum
	})
	cpu.Check(t, build, hdr.Then(cpu.Tonemap), cpu.Flat, 1, 1.5, now.Time)
}

// sprite moves a star in one step, where the GPU takes one for each frame.
func sprite(star gen.Star, now gen.Clock) gen.Sprite {
	circle := mgl32.Rotate2D(star.Angle + 0.5*now.Time/(0.5+star.Radius)).Col(0)
	p := mgl32.Rotate2D(1.15*star.Radius + 5*star.Height).Mul2x1(mgl32.Vec2{circle.X(), 0.7 * circle.Y()}).Mul(star.Radius)
	clip := mgl32.Mat4(view(now).ViewProjection).Mul4x1(mgl32.Vec4{p.X(), star.Height, p.Y(), 1})
	return gen.Sprite{
		Centre: clip.Vec2().Mul(1 / clip.W()),
		Extent: mgl32.Vec2{1 / now.Aspect, 1}.Mul(star.Size / clip.W()),
		Color:  mgl32.Vec3(star.Color).Vec4(0),
	}
}

func TestInBrowser(t *testing.T) { browsertest.Run(t) }

package main

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
	cpu "github.com/wgslgen/wgslgen/examples/internal/exampletest"
	"github.com/wgslgen/wgslgen/internal/browsertest"
)

func TestMagnifiesOnlyTheRectangle(t *testing.T) {
	size := image.Pt(600, 340)
	now := cpu.Clock(size, 1)
	want := cpu.Rasterize(size, cpu.OneSample, func(u, v float32) mgl32.Vec3 {
		if x, y := 600*u, 340*v; x > 390 && x < 390+190 && y > 150 && y < 150+150 {
			u, v = (x+500)/1600, (y+380)/1000
		}
		return cards(now, mgl32.Vec2{2*u - 1, 1 - 2*v})
	})
	cpu.Check(t, build, want, cpu.Flat, now.Time)
}

// cards returns the colour of the topmost quad at a point of clip space.
func cards(now gen.Clock, p mgl32.Vec2) mgl32.Vec3 {
	chequer := func(color mgl32.Vec3, x, y float32) mgl32.Vec3 {
		return color.Mul(1 - 0.2*float32((cpu.Floor(x)+cpu.Floor(y))&1))
	}
	for i := float32(5); i > 0; i-- {
		offset := mgl32.Vec2{(p.X() - 0.24*i + 1.03) * now.Aspect, p.Y() + 0.2 - 0.8*cpu.Sin(0.63*i)}.Mul(1 / 0.19)
		if offset.LenSqr() > 2 {
			continue
		}
		if q := mgl32.Rotate2D(-0.3*now.Time - 0.35*i).Mul2x1(offset); max(q.X(), -q.X(), q.Y(), -q.Y()) < 1 {
			return chequer(cpu.Hue(0.4+i/7), 4*q.X(), 4*q.Y())
		}
	}
	return chequer(mgl32.Vec3{0.2, 0.23, 0.34}, 30*p.X(), 17*p.Y())
}

func TestInBrowser(t *testing.T) { browsertest.Run(t) }

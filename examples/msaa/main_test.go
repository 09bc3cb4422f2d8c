package main

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
	cpu "github.com/wgslgen/wgslgen/examples/internal/exampletest"
	"github.com/wgslgen/wgslgen/internal/browsertest"
)

// A pixel on an edge takes a quarter of a spoke's colour for each sample that the spoke covers.
func TestResolvesFourSamples(t *testing.T) {
	now := cpu.Clock(cpu.Small, 1)
	var spokes [gen.SpokeCount][3]mgl32.Vec2
	for i := range spokes {
		for corner, radius := range []float32{0.1, 0.95, 0.8} {
			angle := 2*math.Pi*(float32(i)+0.4*float32(corner))/gen.SpokeCount + 0.05*now.Time
			spokes[i][corner] = mgl32.Rotate2D(angle).Col(0).Mul(radius)
		}
	}
	want := cpu.Rasterize(cpu.Small, cpu.FourSamples, func(u, v float32) mgl32.Vec3 {
		p, color := mgl32.Vec2{(2*u - 1) * now.Aspect, 1 - 2*v}, mgl32.Vec3{0.06, 0.07, 0.12}
		leftOf := func(a, b mgl32.Vec2) bool { return mgl32.Mat2FromCols(b.Sub(a), p.Sub(a)).Det() > 0 }
		for i, s := range spokes {
			if leftOf(s[0], s[1]) && leftOf(s[1], s[2]) && leftOf(s[2], s[0]) {
				color = cpu.Hue(float32(i) / gen.SpokeCount)
			}
		}
		return color
	})
	cpu.Check(t, build, want, cpu.Flat, now.Time)
}

func TestInBrowser(t *testing.T) { browsertest.Run(t) }

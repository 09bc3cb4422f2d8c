package main

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	cpu "github.com/wgslgen/wgslgen/examples/internal/exampletest"
	"github.com/wgslgen/wgslgen/internal/browsertest"
)

func TestMatchesRayCastingAndConvolution(t *testing.T) {
	now := cpu.Clock(cpu.Small, 1)
	world, camera, lights := cpu.NewWorld(gates()...), view(now), lamps()
	hdr := cpu.Rasterize(cpu.Small, cpu.FourSamples, func(u, v float32) mgl32.Vec3 {
		hit := world.See(camera, u, v)
		return hit.Glow.Add(hit.Skylight().Mul(0.25 / (1 + 0.03*hit.Position.LenSqr()))).Add(hit.Lamplight(lights))
	})
	cpu.Check(t, build, hdr.Then(withGlare), cpu.Meshes, now.Time)
}

// withGlare convolves the bright parts in both directions at once.
func withGlare(hdr cpu.Picture) cpu.Picture {
	bright := cpu.Paint(hdr.Size.Div(4), func(u, v float32) mgl32.Vec3 {
		return cpu.Max(hdr.Cross(u, v, 1).Sub(cpu.Grey(1)), cpu.Grey(0))
	})
	return cpu.Develop(hdr, cpu.Paint(bright.Size, func(u, v float32) (sum mgl32.Vec3) {
		var total float32
		for i := range 31 * 31 {
			x, y := float32(i%31-15), float32(i/31-15)
			weight := cpu.Exp(-(x*x + y*y) / 50)
			sum, total = sum.Add(bright.Sample(u, v, x, y).Mul(weight)), total+weight
		}
		return sum.Mul(1 / total)
	}))
}

func TestInBrowser(t *testing.T) { browsertest.Run(t) }

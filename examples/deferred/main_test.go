package main

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	cpu "github.com/wgslgen/wgslgen/examples/internal/exampletest"
	"github.com/wgslgen/wgslgen/internal/browsertest"
)

func TestMatchesRayCasting(t *testing.T) {
	now := cpu.Clock(cpu.Small, 3)
	world, camera, lights := cpu.NewWorld(hall()...), view(now), lamps(now)
	want := cpu.Rasterize(cpu.Small, cpu.FourSamples, func(u, v float32) mgl32.Vec3 {
		hit := world.See(camera, u, v)
		sum := hit.Skylight().Mul(0.2 / (1 + 0.02*hit.Position.LenSqr())).Add(hit.Lamplight(lights))
		for _, light := range lights {
			toLight := mgl32.Vec3(light.Position).Sub(hit.Position)
			near := 1 / (toLight.Sub(hit.ToEye.Mul(max(toLight.Dot(hit.ToEye), 0))).LenSqr() + 0.001)
			color := mgl32.Vec3(light.Color)
			sum = sum.Add(color.Mul(0.0007 * near)).Add(color.Add(cpu.Grey(0.3)).Mul(0.000006 * near * near))
		}
		return cpu.Display(sum)
	})
	cpu.Check(t, build, want, cpu.Meshes, now.Time)
}

func TestInBrowser(t *testing.T) { browsertest.Run(t) }

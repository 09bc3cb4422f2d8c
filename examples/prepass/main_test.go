package main

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	cpu "github.com/wgslgen/wgslgen/examples/internal/exampletest"
	"github.com/wgslgen/wgslgen/internal/browsertest"
)

// The lamps' light is added, so a hidden surface that was shaded would show through.
func TestLightsOnlyTheNearestSurface(t *testing.T) {
	now := cpu.Clock(cpu.Small, 1)
	world, camera := cpu.NewWorld(pillars()...), view(now)
	hdr := cpu.Rasterize(cpu.Small, cpu.FourSamples, func(u, v float32) mgl32.Vec3 {
		return world.See(camera, u, v).Lamplight(lamps)
	})
	cpu.Check(t, build, hdr.Then(cpu.Tonemap), cpu.Meshes, now.Time)
}

func TestInBrowser(t *testing.T) { browsertest.Run(t) }

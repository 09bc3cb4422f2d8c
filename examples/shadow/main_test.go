package main

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	cpu "github.com/wgslgen/wgslgen/examples/internal/exampletest"
	"github.com/wgslgen/wgslgen/internal/browsertest"
)

func TestMatchesRaysToTheSun(t *testing.T) {
	now := cpu.Clock(cpu.Small, 2)
	world, cameras := cpu.NewWorld(courtyard()...), views(now)
	toSun := mgl32.Vec3(cameras.Sun.Eye).Normalize()
	// The map's shadows are soft for a few texels, so either answer will do where nearby rays differ.
	const softness = 0.018
	across := toSun.Cross(mgl32.Vec3{0, 1, 0}).Normalize().Mul(softness)
	up := across.Cross(toSun)
	want := cpu.RasterizeBetween(cpu.Small, cpu.FourSamples, func(u, v float32) (low, high mgl32.Vec3) {
		hit := world.See(cameras.Viewer, u, v)
		shaded, sunny := cpu.Display(hit.Skylight()), cpu.Display(hit.Skylight().Add(hit.Sunlight(toSun)))
		low, high = sunny, shaded
		for _, offset := range [...]mgl32.Vec3{across, across.Mul(-1), up, up.Mul(-1)} {
			from := hit.Position.Add(hit.Normal.Mul(0.02)).Add(offset)
			if world.Cast(from, from.Add(toSun.Mul(20))).Object < 0 {
				high = sunny
			} else {
				low = shaded
			}
		}
		return low, high
	})
	cpu.Check(t, build, want, cpu.Meshes, now.Time)
}

func TestInBrowser(t *testing.T) { browsertest.Run(t) }

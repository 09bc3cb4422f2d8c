package main

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/gen"
	cpu "github.com/wgslgen/wgslgen/examples/internal/exampletest"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
	"github.com/wgslgen/wgslgen/internal/browsertest"
)

func TestOutlinesAllButTheObjectItself(t *testing.T) {
	now := cpu.Clock(cpu.Small, 0.7)
	world, camera := cpu.NewWorld(toys()...), view(now)
	var shells []cpu.World
	for _, o := range toys()[:selected] {
		shells = append(shells, cpu.NewWorld(swollen(o)))
	}
	want := cpu.Rasterize(cpu.Small, cpu.FourSamples, func(u, v float32) mgl32.Vec3 {
		hit := world.See(camera, u, v)
		color := cpu.Display(hit.Skylight().Add(hit.Sunlight(mgl32.Vec3{0.48, 0.8, 0.36}).Mul(0.6)))
		for i, shell := range shells {
			if outline := shell.See(camera, u, v); outline.Object >= 0 && hit.Object != i {
				color = cpu.Mix(color, outline.Glow, pulse(now))
			}
		}
		return color
	})
	cpu.Check(t, build, want, cpu.Meshes, now.Time)
}

func swollen(o scene.Object) scene.Object {
	o.Shape = &scene.Shape{Vertices: slices.Clone(o.Shape.Vertices), Indices: o.Shape.Indices}
	for i, v := range o.Shape.Vertices {
		o.Shape.Vertices[i].Position = mgl32.Vec3(v.Normal).Mul(gen.OutlineWidth).Add(v.Position)
	}
	return o
}

func TestInBrowser(t *testing.T) { browsertest.Run(t) }

// Deferred fills a G-buffer, then lights it with many lamps in one full-screen pass.
package main

import (
	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

func main() { app.Run(app.Example{Name: "deferred", Build: build}) }

func build(dev *gpu.Device) (*gpu.Graph, app.Update, error) {
	objects := scene.Upload(dev, hall())
	camera := gen.CameraGroup{Camera: gpu.NewBuffer[gen.Camera](dev)}
	lights := gpu.NewArray[gen.Light](dev, lampCount)

	g := gpu.NewGraph(dev)
	albedo := gpu.NewTarget(g, "albedo", gpu.RGBA8Unorm)
	normal := gpu.NewTarget(g, "normal", gpu.RGBA16Float)
	depth := gpu.NewTarget(g, "depth", gpu.Depth32Float)

	geometry := gpu.NewPass(g, "geometry", gen.GBufferTargets{Albedo: albedo, Normal: normal, Depth: depth})
	geometry.Multisample()
	solid := gen.NewSolid(geometry, camera)
	geometry.OnDraw(func() {
		for _, o := range objects {
			solid.Draw(o.Mesh, o.Model)
		}
	})

	gbuffer := gen.LightingGroup{Albedo: albedo.Samples(), Normal: normal.Samples(), Depth: depth.Samples(), Lights: lights}
	gen.AddLighting(g, camera, gbuffer, g.Screen())

	return g, func(now gen.Clock) {
		camera.Camera.Set(view(now))
		lights.Set(lamps(now))
	}, nil
}

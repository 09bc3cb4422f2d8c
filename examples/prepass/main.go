// Prepass draws depth first, so that each lamp then shades only the surfaces that show.
package main

import (
	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

func main() { app.Run(app.Example{Name: "prepass", Build: build}) }

func build(dev *gpu.Device) (*gpu.Graph, app.Update) {
	objects := scene.Upload(dev, pillars())
	camera := gpu.NewBuffer[gen.Camera](dev)

	g := gpu.NewGraph(dev)
	hdr := gpu.NewTarget(g, "hdr", gpu.RGBA16Float)
	depth := gpu.NewTarget(g, "depth", gpu.Depth24Plus)
	first := gpu.NewPass(g, "depth", gpu.DepthTargets{Depth: depth})
	first.Multisample()
	depthOnly := gen.NewDepthOnly(first, gen.CameraGroup{Camera: camera})
	first.OnDraw(func() {
		for _, o := range objects {
			depthOnly.Draw(o.Mesh, o.Model)
		}
	})
	pass := gpu.NewPass(g, "scene", gen.ColorTargets{Color: hdr, Depth: depth})
	pass.Multisample()
	lamplit := gen.NewLamplit(pass, gen.CameraGroup{Camera: camera})
	pass.OnDraw(func() {
		for _, lamp := range lamps {
			for _, o := range objects {
				lamplit.Draw(o.Mesh, o.Model, lamp)
			}
		}
	})
	gen.AddTonemap(g, gen.HDRGroup{HDR: hdr}, g.Screen())

	return g, func(now gen.Clock) { camera.Set(view(now)) }
}

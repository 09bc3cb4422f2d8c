// Post draws a scene in HDR, then thresholds, blurs and tone maps it in full-screen passes.
package main

import (
	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

func main() { app.Run(app.Example{Name: "post", Build: build}) }

func build(dev *gpu.Device) (*gpu.Graph, app.Update) {
	objects := scene.Upload(dev, gates())
	camera := gpu.NewBuffer[gen.Camera](dev)

	g := gpu.NewGraph(dev)
	hdr := gpu.NewTarget(g, "hdr", gpu.RGBA16Float)
	depth := gpu.NewTarget(g, "depth", gpu.Depth24Plus)
	glare := gpu.NewTarget(g, "glare", gpu.RGBA16Float, gpu.Scale(0.25))
	pass := gpu.NewPass(g, "scene", gen.ColorTargets{Color: hdr, Depth: depth})
	pass.Multisample()
	neon := gen.NewNeon(pass, gen.CameraGroup{Camera: camera}, gen.LightsGroup{Lights: gpu.NewArrayOf(dev, lamps())})
	pass.OnDraw(func() {
		for _, o := range objects {
			neon.Draw(o.Mesh, o.Model)
		}
	})
	gen.AddThreshold(g, gen.SourceGroup{Source: hdr}, glare)
	gen.AddBlurAcross(g, gen.SourceGroup{Source: glare}, glare)
	gen.AddBlurDown(g, gen.SourceGroup{Source: glare}, glare)
	gen.AddDevelop(g, gen.DevelopGroup{Source: hdr, Glare: glare}, g.Screen())

	return g, func(now gen.Clock) { camera.Set(view(now)) }
}

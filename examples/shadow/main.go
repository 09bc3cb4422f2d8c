// Shadow draws depth from the sun into a map, then compares against it from the viewer.
package main

import (
	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

func main() { app.Run(app.Example{Name: "shadow", Build: build}) }

func build(dev *gpu.Device) (*gpu.Graph, app.Update, error) {
	objects := scene.Upload(dev, courtyard())
	cameras := gen.CamerasGroup{Cameras: gpu.NewBuffer[gen.Cameras](dev)} // one group for both pipelines

	g := gpu.NewGraph(dev)
	shadowMap := gpu.NewTarget(g, "shadow map", gpu.Depth32Float, gpu.Fixed(2048, 2048))
	depth := gpu.NewTarget(g, "depth", gpu.Depth24Plus)

	fromSun := gpu.NewPass(g, "from the sun", gpu.DepthTargets{Depth: shadowMap})
	caster := gen.NewCaster(fromSun, cameras)
	fromSun.OnDraw(func() {
		for _, o := range objects {
			caster.Draw(o.Mesh, o.Model)
		}
	})

	fromViewer := gpu.NewPass(g, "from the viewer", gen.ColorTargets{Color: g.Screen(), Depth: depth})
	fromViewer.Multisample()
	receiver := gen.NewReceiver(fromViewer, cameras, gen.ShadowGroup{ShadowMap: shadowMap, Nearer: gpu.ComparisonSampler{Compare: gpu.LessEqual}})
	fromViewer.OnDraw(func() {
		for _, o := range objects {
			receiver.Draw(o.Mesh, o.Model)
		}
	})

	return g, func(now gen.Clock) { cameras.Cameras.Set(views(now)) }, nil
}

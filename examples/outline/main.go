// Outline marks each object in the stencil with a number of its own, then draws around and through the marks.
package main

import (
	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

func main() { app.Run(app.Example{Name: "outline", Build: build}) }

func build(dev *gpu.Device) (*gpu.Graph, app.Update, error) {
	objects := scene.Upload(dev, toys())
	camera := gen.CameraGroup{Camera: gpu.NewBuffer[gen.Camera](dev)}
	var opacity float32

	g := gpu.NewGraph(dev)
	depth := gpu.NewTarget(g, "depth", gpu.Depth24PlusStencil8)

	pass := gpu.NewPass(g, "toys", gen.ColorTargets{Color: g.Screen(), Depth: depth})
	pass.Multisample()
	marked := gen.NewMarked(pass, camera)
	outline := gen.NewOutline(pass, camera)
	pass.OnDraw(func() {
		for i, o := range objects {
			pass.SetStencilReference(uint8(i + 1))
			marked.Draw(o.Mesh, o.Model)
		}
		pass.SetBlendConstant(opacity, opacity, opacity, 0)
		for i, o := range objects[:selected] {
			pass.SetStencilReference(uint8(i + 1))
			outline.Draw(o.Mesh, o.Model)
		}
	})

	return g, func(now gen.Clock) {
		camera.Camera.Set(view(now))
		opacity = pulse(now)
	}, nil
}

// Post draws a scene in HDR, then thresholds, blurs and tone maps it in full-screen passes.
// Its passes are in ../shaders/post.frame.toml.
package main

import (
	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

func main() { app.Run(app.Example{Name: "post", Build: build}) }

func build(dev *gpu.Device) (*gpu.Graph, app.Update, error) {
	objects := scene.Upload(dev, gates())
	camera := gpu.NewBuffer[gen.Camera](dev)

	g := gpu.NewGraph(dev)
	_, err := gen.NewPostFrame(g, gen.PostInputs{
		Camera: camera,
		Lights: gpu.NewArrayOf(dev, lamps()),
		DrawNeon: func(p gen.PostNeonPass) {
			for _, o := range objects {
				p.Neon.Draw(o.Mesh, o.Model)
			}
		},
	})

	return g, func(now gen.Clock) { camera.Set(view(now)) }, err
}

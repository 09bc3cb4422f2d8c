// Prepass draws depth first, so that each lamp then shades only the surfaces that show.
// Its passes are in ../shaders/prepass.frame.toml.
package main

import (
	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

func main() { app.Run(app.Example{Name: "prepass", Build: build}) }

func build(dev *gpu.Device) (*gpu.Graph, app.Update, error) {
	objects := scene.Upload(dev, pillars())
	camera := gpu.NewBuffer[gen.Camera](dev)

	g := gpu.NewGraph(dev)
	_, err := gen.NewPrepassFrame(g, gen.PrepassInputs{
		Camera: camera,
		DrawDepthOnly: func(p gen.PrepassDepthOnlyPass) {
			for _, o := range objects {
				p.DepthOnly.Draw(o.Mesh, o.Model)
			}
		},
		DrawLamplit: func(p gen.PrepassLamplitPass) {
			for _, lamp := range lamps {
				for _, o := range objects {
					p.Lamplit.Draw(o.Mesh, o.Model, lamp)
				}
			}
		},
	})

	return g, func(now gen.Clock) { camera.Set(view(now)) }, err
}

// MSAA draws thin spokes with four samples a pixel, resolved to the screen.
// Its passes are in ../shaders/msaa.frame.toml.
package main

import (
	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

func main() { app.Run(app.Example{Name: "msaa", Build: build}) }

func build(dev *gpu.Device) (*gpu.Graph, app.Update, error) {
	clock := gpu.NewBuffer[gen.Clock](dev)

	g := gpu.NewGraph(dev)
	_, err := gen.NewMSAAFrame(g, gen.MSAAInputs{
		Clock:      clock,
		DrawSpokes: func(p gen.MSAASpokesPass) { p.Spokes.Draw(gpu.Vertices(3).Instanced(gen.SpokeCount)) },
	})

	return g, clock.Set, err
}

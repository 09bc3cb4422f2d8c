// Msaa draws thin spokes with four samples a pixel, resolved to the screen.
package main

import (
	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

func main() { app.Run(app.Example{Name: "msaa", Build: build}) }

func build(dev *gpu.Device) (*gpu.Graph, app.Update) {
	clock := gpu.NewBuffer[gen.Clock](dev)
	g := gpu.NewGraph(dev)
	pass := gpu.NewPass(g, "spokes", gen.ColorTargets{Color: g.Screen()})
	pass.Multisample()
	pass.Clear(g.Screen(), 0.06, 0.07, 0.12, 1)
	spokes := gen.NewSpokes(pass, gen.ClockGroup{Clock: clock})
	pass.OnDraw(func() { spokes.Draw(gpu.Vertices(3).Instanced(gen.SpokeCount)) })
	return g, clock.Set
}

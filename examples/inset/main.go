// Inset draws six quads with no vertex buffer, then magnifies a part of them through a viewport and a scissor.
package main

import (
	"image"

	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

const width, height = 600, 340

func main() { app.Run(app.Example{Name: "inset", Build: build, Size: image.Pt(width, height)}) }

func build(dev *gpu.Device) (*gpu.Graph, app.Update, error) {
	clock := gen.ClockGroup{Clock: gpu.NewBuffer[gen.Clock](dev)}
	quads := gpu.Vertices(4).Instanced(6)

	g := gpu.NewGraph(dev)
	whole := gpu.NewPass(g, "whole", gen.ColorTargets{Color: g.Screen()})
	cards := gen.NewCards(whole, clock)
	whole.OnDraw(func() { cards.Draw(quads) })

	// The screen has been written, so this pass loads it.
	inset := gpu.NewPass(g, "inset", gen.ColorTargets{Color: g.Screen()})
	magnified := gen.NewCards(inset, clock)
	inset.OnDraw(func() {
		// The rectangles stretch with the window.
		x, y := float32(inset.Size().Width)/width, float32(inset.Size().Height)/height
		inset.SetViewport(-500*x, -380*y, 1600*x, 1000*y)
		inset.SetScissor(int(390*x), int(150*y), int(190*x), int(150*y))
		magnified.Draw(quads)
	})

	return g, clock.Clock.Set, nil
}

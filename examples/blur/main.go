// Blur reads and writes one image in each of any number of passes, and the graph does the ping-pong.
package main

import (
	"flag"

	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

var passes = flag.Uint("passes", 15, "how often to blur")

func main() { app.Run(app.Example{Name: "blur", Build: build}) }

func build(dev *gpu.Device) (*gpu.Graph, app.Update, error) {
	clock := gen.ClockGroup{Clock: gpu.NewBuffer[gen.Clock](dev)}

	g := gpu.NewGraph(dev)
	image := gpu.NewTarget(g, "image", gpu.RGBA16Float)
	gen.AddDots(g, clock, image)
	for range *passes {
		gen.AddBlur(g, clock, gen.ImageGroup{Image: image}, image)
	}
	gen.AddShow(g, gen.PictureGroup{Picture: image}, g.Screen())

	return g, clock.Clock.Set, nil
}

// Bloom spreads light down and up a mip chain, and leaves trails by reading its last frame.
package main

import (
	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

func main() { app.Run(app.Example{Name: "bloom", Build: build, Lead: 1.2}) }

func build(dev *gpu.Device) (*gpu.Graph, app.Update) {
	clock := gpu.NewBuffer[gen.Clock](dev)

	g := gpu.NewGraph(dev)
	trails := gpu.NewTarget(g, "trails", gpu.RGBA16Float)
	glare := gpu.NewTarget(g, "glare", gpu.RGBA16Float, gpu.Scale(0.5), gpu.Mips(gpu.AllMips))
	gen.AddComets(g, gen.ClockGroup{Clock: clock}, gen.BeforeGroup{Before: trails.Previous()}, trails)
	gen.AddShrink(g, gen.SourceGroup{Source: trails}, glare.Mip(0))
	g.Sized(func(screen gpu.Size) {
		levels := min(screen.Scale(0.5).Mips(), 6)
		for i := 1; i < levels; i++ {
			gen.AddShrink(g, gen.SourceGroup{Source: glare.Mip(i - 1)}, glare.Mip(i))
		}
		for i := levels - 1; i > 0; i-- {
			gen.AddGrow(g, gen.SourceGroup{Source: glare.Mip(i)}, glare.Mip(i-1))
		}
	})
	gen.AddDevelop(g, gen.DevelopGroup{Source: trails, Glare: glare.Mip(0)}, g.Screen())
	return g, clock.Set
}

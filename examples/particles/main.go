// Particles moves stars in a compute pass, which lists those in view for an indirect, instanced draw.
package main

import (
	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

func main() { app.Run(app.Example{Name: "particles", Build: build}) }

var galaxy = spiral(40_000)

func build(dev *gpu.Device) (*gpu.Graph, app.Update, error) {
	clock := gpu.NewBuffer[gen.Clock](dev)
	camera := gpu.NewBuffer[gen.Camera](dev)
	stars := gpu.NewArrayOf(dev, galaxy)

	g := gpu.NewGraph(dev)
	sprites := gpu.NewScratch[gen.Sprite](g, "sprites", stars.Len())
	count := gpu.NewScratch[gen.SpriteCount](g, "count", 1).At(0) // zero at the start of each frame
	hdr := gpu.NewTarget(g, "hdr", gpu.RGBA16Float, gpu.ClearColor(0.002, 0.002, 0.006, 1))

	group := gen.GalaxyGroup{Camera: camera, Stars: stars, Sprites: sprites, Count: count}
	gen.AddOrbit(g, gen.ClockGroup{Clock: clock}, group, gpu.Over(stars))

	pass := gpu.NewPass(g, "sparks", gen.ColorTargets{Color: hdr})
	pass.Uses(sprites, count)
	sparks := gen.NewSparks(pass)
	inView := gpu.MeshOf(gpu.InstanceStream(sprites)).Indirect(gpu.View[gpu.DrawArgs](count))
	pass.OnDraw(func() { sparks.Draw(inView) })

	gen.AddTonemap(g, gen.HDRGroup{HDR: hdr}, g.Screen())

	return g, func(now gen.Clock) {
		clock.Set(now)
		camera.Set(view(now))
	}, nil
}

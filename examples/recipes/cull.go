package recipes

import (
	"github.com/wgslgen/wgslgen/examples/recipes/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// A Field is many copies of one shape, which fits a ball of radius 1.
type Field struct {
	Points  gpu.Array[gen.Point]
	Indices gpu.Array[uint16]
	Balls   gpu.Array[gen.Ball]
}

// AddField adds passes that draw the copies that are in a frustum. It returns the arguments of that draw.
func AddField(dev *gpu.Device, g *gpu.Graph, f Field, camera gen.CameraGroup, planes gpu.Buffer[[6][4]float32]) gpu.Buffer[gpu.DrawIndexedArgs] {
	indices := gpu.NewBufferOf(dev, uint32(f.Indices.Len()))
	visible := gpu.NewScratchFor[gen.Ball](g, "visible", f.Balls)
	tally := gpu.NewScratch[gen.Tally](g, "tally", 1).At(0)
	gen.AddCull(g, gen.CullGroup{Planes: planes, Indices: indices, Balls: f.Balls, Visible: visible, Tally: tally}, gpu.Over(f.Balls))

	args := gpu.View[gpu.DrawIndexedArgs](tally)
	mesh := gpu.MeshOf(gpu.VertexStream(f.Points), gpu.IndexStream(f.Indices), gpu.InstanceStream(visible)).IndirectIndexed(args)
	pass := gpu.NewPass(g, "field", gen.ColorTargets{Color: g.Screen()})
	pass.Uses(visible, tally)
	white := gen.NewWhite(pass, camera)
	pass.OnDraw(func() { white.Draw(mesh) })
	return args
}

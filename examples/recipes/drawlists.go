package recipes

import (
	"image"

	"github.com/wgslgen/wgslgen/examples/recipes/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// A DrawList is what an immediate-mode interface, such as Dear ImGui, makes of one window.
type DrawList struct {
	Vertices []gen.WidgetVertex
	Indices  []uint16
	Commands []Command
}

// A Command draws some of its list's indices.
type Command struct {
	Clip         image.Rectangle
	Picture      gpu.Material[gen.PictureGroup]
	First, Count int
}

// AddInterface adds a pass that draws each frame's lists over the screen, whose size in pixels is in display.
func AddInterface(dev *gpu.Device, g *gpu.Graph, display gpu.Buffer[[2]float32], lists func() []DrawList) {
	vertices, indices := gpu.NewArray[gen.WidgetVertex](dev, 0), gpu.NewArray[uint16](dev, 0)
	mesh := gpu.MeshOf(gpu.VertexStream(vertices), gpu.IndexStream(indices))
	pass := gpu.NewPass(g, "interface", gen.ColorTargets{Color: g.Screen()})
	pass.Encoded()
	widgets := gen.NewWidgets(pass, gen.DisplayGroup{Display: display}, gen.PictureGroup{})
	pass.OnDraw(func() {
		vertices.Set(nil)
		indices.Set(nil)
		for _, list := range lists() {
			base, first := vertices.Len(), indices.Len()
			vertices.Append(list.Vertices...)
			indices.Append(list.Indices...)
			for _, c := range list.Commands {
				pass.SetScissor(c.Clip.Min.X, c.Clip.Min.Y, c.Clip.Dx(), c.Clip.Dy())
				widgets.SetPictureGroup(c.Picture)
				widgets.Draw(mesh.Range(first+c.First, c.Count).BaseVertex(int32(base)))
			}
		}
	})
}

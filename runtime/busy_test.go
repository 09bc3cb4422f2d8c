//go:build !js

package runtime_test

import (
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	model "github.com/wgslgen/wgslgen/runtime/internal/fixture/model/gen"
)

// busyScene has a little of everything that a frame can do.
type busyScene struct {
	dev    *gpu.Device
	graph  *gpu.Graph
	screen *gpu.Offscreen
	clock  uint32

	tint      gpu.Buffer[model.Tint]
	sums      gpu.Array[uint32]
	indices   gpu.Array[uint16]
	grain     gpu.Texture2D[gpu.Float]
	trail     gpu.Texture2D[gpu.Float]
	glazes    [2]gpu.Buffer[model.Glaze]
	meshes    [2]gpu.Mesh
	optional  *gpu.Pass
	stir      model.Stir
	texels    []byte
	triangle  []uint16
	resources []interface{ Close() }
}

func newBusyScene(dev *gpu.Device) *busyScene {
	s := &busyScene{
		dev: dev, graph: gpu.NewGraph(dev), screen: gpu.NewOffscreen(dev, 16, 16), texels: make([]byte, 16), triangle: []uint16{0, 1, 2},
		tint: gpu.NewBuffer[model.Tint](dev), sums: gpu.NewArray[uint32](dev, 8), indices: gpu.NewArray[uint16](dev, 3),
		grain:  gpu.NewTexture(dev, "grain", gpu.RGBA8Unorm, 2, 2),
		glazes: [2]gpu.Buffer[model.Glaze]{gpu.NewBuffer[model.Glaze](dev), gpu.NewBufferOf(dev, model.Glaze{Amount: 9})},
	}
	corners := gpu.NewArrayOf(dev, busyCorners)
	s.meshes = [2]gpu.Mesh{gpu.NewIndexedMesh(dev, busyCorners, []uint16{0, 1, 2, 0, 2, 3}), gpu.MeshOf(gpu.VertexStream(corners), gpu.IndexStream(s.indices))}
	s.resources = []interface{ Close() }{s.screen, s.tint, s.sums, s.indices, s.grain, s.glazes[0], s.glazes[1], corners, s.meshes[0]}

	g := s.graph
	scene := gpu.NewTarget(g, "scene", gpu.RGBA8Unorm)
	s.trail = gpu.NewTarget(g, "trail", gpu.RGBA8Unorm, gpu.Keep())
	s.addTiles(scene)
	gpu.AddUpload(g, "upload", s.grain, func() { s.grain.Write(s.texels) })
	inputs := model.FirstGroup{First: scene, Second: s.grain, Tint: s.tint}
	s.optional = model.AddSieve(g, inputs, &s.stir, scene).Pass
	s.addTally(inputs)
	model.AddMerge(g, model.FirstGroup{First: scene, Second: s.trail.Previous(), Tint: s.tint}, &s.stir, s.trail)
	g.Sized(func(size gpu.Size) {
		row := gpu.NewScratch[uint32](g, "row", size.Width)
		model.AddTally(g, model.FirstGroup{First: s.trail, Second: scene, Tint: s.tint}, model.SumsGroup{Sums: row}, &s.stir, gpu.Over(row))
		model.AddSpread(g, model.TotalsGroup{Totals: row}, &s.stir, g.Screen())
	})
	return s
}

func (s *busyScene) addTiles(target gpu.Texture2D[gpu.Float]) {
	pass := gpu.NewPass(s.graph, "tiles", model.ColorTargets{Color: target, Depth: gpu.NewTarget(s.graph, "depth", gpu.Depth24Plus)})
	single, crowd := model.NewSingle(pass, model.GlazeGroup{}), model.NewCrowd(pass, model.GlazeGroup{Glaze: s.glazes[0], Grain: s.grain})
	var materials [2]gpu.Material[model.GlazeGroup]
	for i, glaze := range s.glazes {
		materials[i] = gpu.NewMaterial(model.GlazeGroup{Glaze: glaze, Grain: s.grain})
	}
	pass.OnDraw(func() {
		pass.SetViewport(0, 0, model.Grid, model.Grid)
		for i := range uint32(40) {
			single.SetGlazeGroup(materials[i/4%2])
			single.Draw(s.meshes[i%2], model.Place{Shift: [2]uint32{i % 8, i / 8}, Tone: s.clock + i, Depth: 9})
		}
		for i := range uint32(40) {
			crowd.Draw(s.meshes[0], model.Spot{Shift: [2]uint32{i / 4, i % 4}, Tone: s.clock, Depth: 8})
		}
	})
}

func (s *busyScene) addTally(inputs model.FirstGroup) {
	pass := gpu.NewComputePass(s.graph, "tally")
	tally := model.NewTally(pass, inputs, model.SumsGroup{Sums: s.sums})
	pass.OnDispatch(func() {
		s.tint.Set(model.Tint{Amount: s.clock + 1})
		tally.Dispatch(gpu.Over(s.sums), model.Stir{Salt: s.clock})
	})
}

func (s *busyScene) render(frame *gpu.Frame) error {
	s.clock++
	s.stir.Salt, s.texels[0] = s.clock, byte(s.clock)
	s.tint.Set(model.Tint{Amount: s.clock})
	s.indices.Set(s.triangle)
	return frame.Render(s.screen)
}

func (s *busyScene) renderSome(t testing.TB, frame *gpu.Frame, count int) {
	t.Helper()
	for range count {
		must(t, s.render(frame))
	}
}

func (s *busyScene) close() {
	for _, r := range s.resources {
		r.Close()
	}
}

package runtime_test

import (
	"slices"

	gpu "github.com/wgslgen/wgslgen/runtime"
	model "github.com/wgslgen/wgslgen/runtime/internal/fixture/model/gen"
)

// simWrite is a write between two draws, to a material or else a mesh that other passes use too.
type simWrite struct {
	material *simMaterial
	amount   uint32
	grain    simImage // in place of amount, if it is set

	mesh *simMesh
	quad []model.Corner
}

// simMostRectangles is where a write replaces a mesh's rectangles, in place of adding one.
const simMostRectangles = 7

func (t *simTiles) newWrite(before *simDraw) *simWrite {
	w := &simWrite{material: simPick(t.sim, t.materials), amount: t.byte()}
	switch t.IntN(4) {
	case 0:
		w.grain = t.noise(w.material.grain.bounds.Max)
	case 1, 2:
		w.mesh, w.quad = before.mesh, t.quad()
	}
	return w
}

// apply changes the model, and if asked to the device.
func (w *simWrite) apply(onDevice bool) {
	switch m := w.material; {
	case w.mesh != nil:
		w.addRectangle(onDevice)
	case w.grain.texels != nil:
		m.grain = w.grain
		if onDevice {
			m.group.Grain.Write(w.grain.bytes())
		}
	default:
		m.amount = w.amount
		if onDevice {
			m.group.Glaze.Set(model.Glaze{Amount: w.amount})
		}
	}
}

func (w *simWrite) addRectangle(onDevice bool) {
	m := w.mesh
	first := m.rectangles() % simMostRectangles
	added := m.cornersOf(w.quad)
	m.corners = slices.Concat(m.corners[:first*m.stride()], added)
	if !onDevice {
		return
	}
	m.owning.Close() // which is no copy of it any more
	m.owning = gpu.Mesh{}
	if first == 0 {
		m.vertices.Set(nil)
		m.short.Set(nil)
		m.long.Set(nil)
	}
	m.vertices.Append(added...)
	m.short.Append(simIndices[uint16](first, first+1)...)
	m.long.Append(simIndices[uint32](first, first+1)...)
	m.all.Write(0, []uint32{uint32(6 * m.rectangles())})
}

// noteScenery lets the model go back to the meshes and materials as they are now, since the draw functions change those as they write.
func (s *sim) noteScenery() {
	var undo []func()
	for _, m := range s.meshes {
		corners := m.corners
		undo = append(undo, func() { m.corners = corners })
	}
	for _, m := range s.materials {
		before := *m
		undo = append(undo, func() { *m = before })
	}
	s.rewindScenery = func() {
		for _, f := range undo {
			f()
		}
	}
}

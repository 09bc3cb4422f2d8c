package runtime_test

import (
	"slices"
	"strings"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/diagnose"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// columns returns two meshes, without indices and with, whose nth indirect draw covers the nth of four pixels.
func (r *rig) columns() (plain, indexed gpu.Mesh) {
	squares := slices.Concat(square(0), square(1), square(2), square(3))
	args, indexedArgs := []gpu.DrawArgs{{Vertices: 24, Instances: 1}}, []gpu.DrawIndexedArgs{{Indices: 6, Instances: 1, BaseVertex: 18}}
	for i := range 4 {
		args = append(args, gpu.DrawArgs{Vertices: 6, Instances: 1, FirstVertex: uint32(6 * i)})
		indexedArgs = append(indexedArgs, gpu.DrawIndexedArgs{Indices: 6, Instances: 1, BaseVertex: int32(6 * i)})
	}
	return gpu.NewMesh(r.dev, squares).IndirectEach(gpu.NewArrayOf(r.dev, args).Slice(1, 5)),
		gpu.NewIndexedMesh(r.dev, squares, []uint16{0, 1, 2, 3, 4, 5}).IndirectIndexedEach(gpu.NewArrayOf(r.dev, indexedArgs).Slice(1, 5))
}

// inking adds a pass whose function draws meshes in the colours of letters.
func (r *rig) inking(draws func(draw func(gpu.Mesh, byte))) gpu.RenderPass[gen.ColorTargets] {
	pass := gpu.NewPass(r.g, "inking", gen.ColorTargets{Color: r.g.Screen()})
	inked := gen.NewInkedMesh(pass, r.view(), gen.InkGroup{})
	inks := map[byte]gpu.Material[gen.InkGroup]{}
	for letter, c := range inkOfLetter {
		inks[letter] = gpu.NewMaterial(gen.InkGroup{Ink: gpu.NewBufferOf(r.dev, gen.Ink{RGB: [3]float32(c[:3]), Alpha: 1})})
	}
	pass.OnDraw(func() {
		draws(func(mesh gpu.Mesh, letter byte) {
			inked.SetInkGroup(inks[letter])
			inked.Draw(mesh)
		})
	})
	return pass
}

func TestTheGPUWritesTheDrawCount(t *testing.T) {
	r := newRig(t)
	plain, indexed := r.columns()
	for _, mesh := range []gpu.Mesh{plain, indexed} {
		r.reset()
		counts := gpu.NewArray[uint32](r.dev, 2)
		r.inking(func(draw func(gpu.Mesh, byte)) { draw(mesh.DrawCount(counts.At(1)), 'R') })
		gen.AddCount(r.g, gen.CountsGroup{Counts: counts}, gpu.Over(counts))
		for _, want := range []string{"....", "R...", "RR..", "RRR.", "RRRR", "RRRR"} {
			r.shows(want)
		}
		counts.Set([]uint32{0, 1<<32 - 1})
		r.shows("RRRR")
	}
}

func TestADrawCountIsOneDrawWhereTheDriverHasMultiDraw(t *testing.T) {
	r := newRig(t)
	if r.dev.Info().MultiDraw != driver.MultiDrawOneCall {
		t.Skip("the driver has no multi-draw")
	}
	plain, _ := r.columns()
	count := gpu.NewBufferOf[uint32](r.dev, 3)
	r.inking(func(draw func(gpu.Mesh, byte)) { draw(plain.DrawCount(count), 'G') })
	r.shows("GGG.")
	r.equal("passes, copies and draws", []int{len(r.sent.passes), r.sent.count(driver.CopyBuffer), r.sent.count(driver.DrawIndirect)}, []int{2, 2, 1})
}

func TestEachDrawHasItsOwnCount(t *testing.T) {
	r := newRig(t)
	plain, indexed := r.columns()
	scratch, changing := gpu.NewScratch[uint32](r.g, "scratch", 1), gpu.NewBuffer[uint32](r.dev)
	gen.AddCount(r.g, gen.CountsGroup{Counts: scratch}, gpu.Over(scratch))
	r.inking(func(draw func(gpu.Mesh, byte)) { draw(plain, 'W') })
	r.inking(func(draw func(gpu.Mesh, byte)) {
		changing.Set(3)
		draw(plain.DrawCount(changing), 'B')
		changing.Set(2)
		draw(indexed.DrawCount(changing), 'G')
		draw(plain.DrawCount(scratch.At(0)), 'R')
	}).Uses(scratch)
	r.shows("RGBW")
	r.shows("RGBW")
}

func TestDrawCountsInMergedMultisampledPasses(t *testing.T) {
	r := newRig(t)
	plain, indexed := r.columns()
	count := gpu.NewBuffer[uint32](r.dev)
	for _, letters := range []string{"WB", "GR"} {
		r.inking(func(draw func(gpu.Mesh, byte)) {
			for i, mesh := range []gpu.Mesh{plain, indexed} {
				count.Set(uint32(1 + strings.IndexByte("RGBW", letters[i])))
				draw(mesh.DrawCount(count), letters[i])
			}
		}).Multisample()
	}
	r.mirrorTo(r.g.Screen(), r.g.Screen())
	r.shows("WBGR")
	r.shows("WBGR")
}

func TestADrawCountOfZeroIsDiagnosed(t *testing.T) {
	r := newRig(t)
	plain, _ := r.columns()
	none := gpu.NewBuffer[uint32](r.dev)
	r.inking(func(draw func(gpu.Mesh, byte)) { draw(plain.DrawCount(none), 'R') })
	r.shows("....")
	report, err := diagnose.Frame(t.Context(), r.frame, r.screen)
	must(r, err)
	if text := report.String(); !strings.Contains(text, "a count of zero") {
		r.Errorf("the diagnosis is %s", text)
	}
}

func TestMistakesWithADrawCount(t *testing.T) {
	r := newRig(t)
	plain, _ := r.columns()
	count, closed := gpu.NewArray[uint32](r.dev, 1), gpu.NewBuffer[uint32](r.dev)
	closed.Close()
	for words, mesh := range map[string]func() gpu.Mesh{
		"give the mesh their arguments":           func() gpu.Mesh { return gpu.NewMesh(r.dev, square(0)).DrawCount(count.At(0)) },
		"the draw count: the resource is not set": func() gpu.Mesh { return plain.DrawCount(gpu.Buffer[uint32]{}) },
		"does not fit":          func() gpu.Mesh { return plain.DrawCount(count.At(1)) },
		"it is closed":          func() gpu.Mesh { return plain.DrawCount(closed) },
		"add it with Pass.Uses": func() gpu.Mesh { return plain.DrawCount(gpu.NewScratch[uint32](r.g, "count", 1).At(0)) },
	} {
		r.reset()
		faulty := mesh()
		r.inking(func(draw func(gpu.Mesh, byte)) { draw(faulty, 'R') })
		r.failsToRender(r.screen, words)
	}
}

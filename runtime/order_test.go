package runtime_test

import (
	"errors"
	"slices"
	"sync"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// summing adds a compute pass whose function gets a way to add an array to the one that is returned.
func (r *rig) summing(length int, function func(add func(gpu.Array[uint32]))) gpu.Array[uint32] {
	total := gpu.NewArray[uint32](r.dev, length)
	pass := gpu.NewComputePass(r.g, "sum")
	sum := gen.NewSum(pass, gen.SumGroup{})
	materials := map[gpu.Array[uint32]]gpu.Material[gen.SumGroup]{}
	add := func(addends gpu.Array[uint32]) {
		if _, ok := materials[addends]; !ok {
			materials[addends] = gpu.NewMaterial(gen.SumGroup{Counts: total, Addends: addends})
		}
		sum.SetSumGroup(materials[addends])
		sum.Dispatch(gpu.Over(total))
	}
	pass.OnDispatch(func() { function(add) })
	return total
}

// beside returns a rig with another graph on the same device.
func (r *rig) beside() *rig {
	return &rig{T: r.T, dev: r.dev, ledger: r.ledger, g: gpu.NewGraph(r.dev)}
}

func elsewhere(f func()) {
	var other sync.WaitGroup
	other.Go(f)
	other.Wait()
}

func TestAPassIsBrokenOnlyByAWriteToWhatItHasUsed(t *testing.T) {
	r := newRig(t)
	r.run("Set", func(r *rig) {
		x := gpu.NewArray[uint32](r.dev, 1)
		total := r.summing(1, func(add func(gpu.Array[uint32])) {
			for _, v := range []uint32{1, 10, 100} {
				x.Set([]uint32{v})
				add(x)
			}
			x.Set([]uint32{7}) // no dispatch follows
		})
		r.compute()
		r.equal("passes", r.sent.passNames(), "sum, sum, sum")
		r.counted(total, 111)
		r.counted(x, 7)
	})
	r.run("other slices", func(r *rig) {
		x := gpu.NewArray[uint32](r.dev, 3*64)
		total := r.summing(1, func(add func(gpu.Array[uint32])) {
			for i, v := range []uint32{1, 10, 100} {
				x.At(64 * i).Set(v)
				add(x.Slice(64*i, 64*i+1))
			}
		})
		r.compute()
		r.equal("passes", r.sent.passNames(), "sum")
		r.counted(total, 111)
	})
	r.run("Append", func(r *rig) {
		corners, indices := gpu.NewArray[gen.Point](r.dev, 0), gpu.NewArray[uint16](r.dev, 0)
		mesh := gpu.MeshOf(gpu.VertexStream(corners), gpu.IndexStream(indices))
		pass := gpu.NewPass(r.g, "sprites", gen.ColorTargets{Color: r.g.Screen()})
		white := gen.NewWhite(pass, r.view())
		pass.OnDraw(func() {
			corners.Set(nil)
			indices.Set(nil)
			for half := range slices.Chunk(slices.Concat(square(0), square(2), square(3)), 3) {
				n := uint16(corners.Len())
				corners.Append(half...)
				indices.Append(n, n+1, n+2)
				white.Draw(mesh.Range(int(n), 3))
			}
		})
		for range 2 {
			r.shows("W.WW")
			r.equal("passes", r.sent.passNames(), "sprites")
		}
	})
	r.run("other layers", func(r *rig) {
		layers := gpu.NewTextureOf[gpu.Dim2DArray](r.dev, "layers", gpu.RGBA8Unorm, 4, 1, gpu.Layers(2))
		pass := gpu.NewPass(r.g, "glyphs", gen.ColorTargets{Color: r.g.Screen()})
		show := gen.NewShow(pass, gen.SourceGroup{}, gpu.BlendAdd)
		pass.OnDraw(func() {
			for i, texels := range []string{"R...", ".G..", "..B."} {
				layers.Layer(i % 2).Write(inkTexels(texels))
				show.SetSourceGroup(gpu.NewMaterial(gen.SourceGroup{Source: layers.Layer(i % 2)}))
				show.Draw()
			}
		})
		r.shows("RGB.")
		r.equal("passes", r.sent.passNames(), "glyphs, glyphs")
	})
}

func TestABrokenPassHasOneTimeAndOneResolve(t *testing.T) {
	r := newRig(t)
	atlas := r.texture("....")
	pass := gpu.NewPass(r.g, "glyphs", gen.ColorTargets{Color: r.g.Screen()})
	pass.Multisample()
	show := gen.NewShow(pass, gen.SourceGroup{Source: atlas}, gpu.BlendAdd)
	pass.OnDraw(func() {
		pass.SetScissor(0, 0, 3, 1)
		for _, texels := range []string{"R..R", ".G.G", "..BB"} {
			atlas.Write(inkTexels(texels))
			show.Draw()
		}
	})
	r.shows("RGB.")
	resolves := slices.DeleteFunc(r.sent.passes, func(p driver.Pass) bool { return p.Colors[0].Resolve == 0 })
	r.equal("resolves", len(resolves), 1)
	r.needs("timestamp-query")
	times, err := r.frame.Time(t.Context(), r.screen)
	must(t, err)
	r.equal("times", len(times), 1)
}

func TestTooManyBreaksAreRefused(t *testing.T) {
	r := newRig(t)
	x, sets, set := gpu.NewArray[uint32](r.dev, 1).Named("x"), uint32(0), func(f func()) { f() }
	total := r.summing(1, func(add func(gpu.Array[uint32])) {
		for i := range sets {
			set(func() { x.Set([]uint32{i + 1}) })
			add(x)
		}
	})
	sets = 1001
	r.compute()
	r.counted(total, 1001*1002/2)
	sets = 1002
	r.failsToRender(nil, `"x" is written between`, "1000 times", "//wgslgen:dynamic", "order_test.go")
	r.counted(x, 1002)
	set = elsewhere // another goroutine cannot know its timing
	r.compute()
	r.counted(total, 1001*1002/2+1002*1003/2)
}

func TestWritesInAFrameAreSeenOutsideIt(t *testing.T) {
	r := newRig(t)
	// during renders a frame that adds up an array, sets it, calls a function, and adds it again.
	during := func(r *rig, x gpu.Array[uint32], f func()) {
		total := r.summing(1, func(add func(gpu.Array[uint32])) {
			add(x)
			x.Set([]uint32{10})
			x.Append(20, 30)
			f()
			add(x)
		})
		r.compute()
		r.counted(total, 11)
	}
	r.run("by a read", func(r *rig) {
		x := gpu.NewArrayOf(r.dev, []uint32{1})
		during(r, x, func() {
			r.counted(x, 10, 20, 30)
			x.Append(40)
			elsewhere(func() { r.counted(x, 10, 20, 30, 40) })
		})
		r.counted(x, 10, 20, 30, 40)
	})
	r.run("by a kernel that reads them", func(r *rig) {
		x, sum := gpu.NewArrayOf(r.dev, []uint32{1}), gpu.NewArray[uint32](r.dev, 3)
		during(r, x, func() { must(r, gen.RunSum(r.Context(), r.dev, gen.SumGroup{Counts: sum, Addends: x}, gpu.Over(sum))) })
		r.counted(sum, 10, 20, 30)
	})
	r.run("by another goroutine's kernel, whose result stays", func(r *rig) {
		x := gpu.NewArrayOf(r.dev, []uint32{1})
		during(r, x, func() {
			elsewhere(func() { must(r, gen.RunCount(r.Context(), r.dev, gen.CountsGroup{Counts: x}, gpu.Over(x))) })
		})
		r.counted(x, 11, 21, 31)
	})
	r.run("by another frame, which writes too", func(r *rig) {
		x, other := gpu.NewArrayOf(r.dev, []uint32{1}), r.beside()
		seen := other.summing(3, func(add func(gpu.Array[uint32])) {
			add(x)
			x.Write(1, []uint32{200, 300})
			x.Append(4, 5, 6, 7)
			add(x)
		})
		frame := compile(r, other.g)
		during(r, x, func() { elsewhere(func() { must(r, frame.Render(nil)) }) })
		r.counted(seen, 20, 220, 330)
		r.counted(x, 10, 200, 300, 4, 5, 6, 7)
	})
	r.run("of a texture", func(r *rig) {
		atlas := gpu.NewTexture(r.dev, "atlas", gpu.RGBA8Unorm, 4, 1, gpu.Mips(2))
		atlas.Write(inkTexels("R..."))
		pass := gpu.NewPass(r.g, "glyphs", gen.ColorTargets{Color: r.g.Screen()})
		show := gen.NewShow(pass, gen.SourceGroup{Source: atlas.Mip(0)}, gpu.BlendAdd)
		pass.OnDraw(func() {
			show.Draw()
			atlas.Write(inkTexels("..GG"))
			atlas.MakeMips()
			r.holds(atlas.Mip(1), ".G")
			show.Draw()
		})
		r.shows("R.GG")
		r.holds(atlas, "..GG")
	})
}

func TestAnOrderThatCannotBeKeptIsRefused(t *testing.T) {
	r := newRig(t)
	count := func(r *rig, x gpu.Array[uint32]) error {
		return gen.RunCount(r.Context(), r.dev, gen.CountsGroup{Counts: x}, gpu.Over(x))
	}
	r.run("a kernel in a pass writes what the frame has read", func(r *rig) {
		x := gpu.NewArrayOf(r.dev, []uint32{1})
		total := r.summing(1, func(add func(gpu.Array[uint32])) {
			must(r, count(r, x))
			add(x)
			wantError(r, count(r, x), "not yet submitted", "as a pass")
		})
		r.compute()
		r.counted(total, 2)
		r.counted(x, 2)
	})
	r.run("two frames write what is set meanwhile", func(r *rig) {
		var total gpu.Array[uint32]
		one := gpu.NewArrayOf(r.dev, []uint32{1})
		total = r.summing(1, func(add func(gpu.Array[uint32])) {
			add(one)
			total.Set([]uint32{10})
			add(one)
			elsewhere(func() { wantError(r, count(r, total), "have no order") })
		})
		r.compute()
		r.counted(total, 11)
	})
}

// busySurface calls a function as its image is taken, and again as that is shown.
type busySurface struct {
	*gpu.Offscreen
	meanwhile func()
}

func (s *busySurface) Present() error {
	elsewhere(s.meanwhile)
	return s.Offscreen.Present()
}

func (s *busySurface) Acquire(on driver.Device, f desc.Format, width, height int) (driver.Handle, error) {
	elsewhere(s.meanwhile)
	return s.Offscreen.Acquire(on, f, width, height)
}

func TestWritesWhileASurfaceIsBusyAreKept(t *testing.T) {
	r := newRig(t)
	x := gpu.NewArrayOf(r.dev, []uint32{0})
	total := r.summing(1, func(add func(gpu.Array[uint32])) { add(x) })
	gen.AddFill(r.g, &inkRed, r.g.Screen())
	surface := &busySurface{r.screen, func() {
		x.Append(uint32(x.Len()))
		x.Write(0, []uint32{uint32(x.Len())})
	}}
	must(t, errors.Join(r.try(surface), r.try(surface)))
	r.counted(x, 5, 1, 2, 3, 4)
	r.counted(total, 3)
}

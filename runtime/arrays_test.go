package runtime_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/arrays/gen"
)

// limited is a device with some lower limits.
type limited struct {
	driver.Device
	limits desc.Limits
}

func (l limited) Info() driver.Info {
	info := l.Device.Info()
	info.Limits = l.limits
	return info
}

func newLimitedRig(t *testing.T, limits desc.Limits) *rig {
	return rigOn(t, limited{testenv.Device(t, testDriver), limits})
}

func TestEmptyArrays(t *testing.T) {
	r := newRig(t)
	measure := func(r *rig, arrays gen.SourceGroup) gpu.Array[uint32] {
		lengths := gpu.NewArray[uint32](r.dev, 3)
		gen.AddMeasure(r.g, gen.LengthsGroup{Lengths: lengths}, arrays, gpu.Workgroups(1))
		return lengths
	}
	words := func(r *rig, n int) gpu.Array[uint32] { return gpu.NewArray[uint32](r.dev, n) }
	r.run("of the device, and scratch", func(r *rig) {
		lengths := measure(r, gen.SourceGroup{Source: words(r, 0), First: gpu.NewScratch[uint32](r.g, "none", 0), Second: words(r, 2)})
		r.compute()
		r.counted(lengths, 0, 0, 2)
	})
	r.run("a write through a slice reaches nothing", func(r *rig) {
		a, b := gpu.NewArrayOf(r.dev, []uint32{1, 2, 3}), gpu.NewArrayOf(r.dev, []uint32{4, 5})
		lengths := measure(r, gen.SourceGroup{Source: words(r, 5), First: a.Slice(1, 1), Second: b.Slice(0, 0)})
		r.compute()
		r.counted(lengths, 5, 0, 0)
		r.counted(a, 1, 2, 3)
		r.counted(b, 4, 5)
	})
	r.run("as lengths change", func(r *rig) {
		arrays := gen.SourceGroup{Source: words(r, 1), First: words(r, 1), Second: words(r, 1)}
		lengths, random := measure(r, arrays), rand.New(rand.NewPCG(1, 2))
		for range 60 {
			var want []uint32
			for _, a := range []gpu.Array[uint32]{arrays.Source, arrays.First, arrays.Second} {
				a.Set(make([]uint32, random.IntN(3)))
				want = append(want, uint32(a.Len()))
			}
			for range 1 + random.IntN(3) { // the later frames are replayed
				r.compute()
				r.counted(lengths, want...)
			}
		}
	})
	r.run("work over one is skipped", func(r *rig) {
		none := words(r, 0)
		gen.AddScale(r.g, gen.ScaleGroup{Input: words(r, 0), Output: none}, new(uint32(2)), gpu.Over(none))
		r.compute()
		r.equal("dispatches", r.sent.count(driver.Dispatch), 0)
		r.counted(none)
	})
}

func TestShortTails(t *testing.T) {
	r := newRig(t)
	bag := gpu.NewTailed[gen.Bag, uint32](r.dev, 0)
	gen.AddWeigh(r.g, gen.BagGroup{Bag: bag}, gpu.Workgroups(1))
	for n := range uint32(7) { // WebGPU binds at least 4
		bag.Set(gen.Bag{Label: [4]uint32{100}}, make([]uint32, n))
		r.compute()
		r.counted(gpu.ViewArray[uint32](bag), []uint32{100, 100 + n, 0, 0, 9, 0, 0, 0, 0, 0}[:4+n]...)
	}
	r.run("a view that a write could pass", func(r *rig) {
		view := gpu.ViewTailed[gen.Bag, uint32](gpu.NewArray[uint32](r.dev, 16).Slice(0, 4))
		gen.AddWeigh(r.g, gen.BagGroup{Bag: view}, gpu.Workgroups(1))
		r.failsToRender(nil, "bag.wgsl:6", "give it a buffer of its own")
	})
}

func TestOddArraysOfHalves(t *testing.T) {
	r := newRig(t)
	r.needs("shader-f16")
	holds := func(r *rig, a gpu.Array[gpu.Float16], want ...float32) {
		r.Helper()
		halves, err := a.Read(r.Context())
		must(r, err)
		var got []float32
		for _, h := range halves {
			got = append(got, h.Float32())
		}
		r.equal("the halves", got, want)
	}
	for n := range 6 {
		r.reset()
		all := gpu.NewArray[gpu.Float16](r.dev, 6)
		gen.AddNumber(r.g, gen.HalvesGroup{Halves: all.Slice(0, n)}, gpu.Workgroups(1))
		r.compute()
		holds(r, all, append(slices.Repeat([]float32{float32(n)}, n), make([]float32, 6-n)...)...)
	}
	r.run("an index out of bounds stays in the slice", func(r *rig) {
		all := gpu.NewArray[gpu.Float16](r.dev, 4)
		gen.AddOverrun(r.g, gen.HalvesGroup{Halves: all.Slice(0, 3)}, gpu.Workgroups(1))
		r.compute()
		holds(r, all, 5, 5, 5, 0)
	})
}

func TestEmptyArraysInDraws(t *testing.T) {
	r := newRig(t)
	vectors := func(r *rig, n int) gpu.Array[[4]float32] { return gpu.NewArray[[4]float32](r.dev, n) }
	r.run("through materials", func(r *rig) {
		pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
		lit := gen.NewLit(pass, gen.BonesGroup{}, gen.LampsGroup{})
		var bones [4]gpu.Material[gen.BonesGroup]
		var lamps [4]gpu.Material[gen.LampsGroup]
		for i, lengths := range [4][2]int{{2, 3}, {1, 0}, {0, 1}, {4, 5}} {
			bones[i] = gpu.NewMaterial(gen.BonesGroup{Bones: vectors(r, lengths[0])})
			lamps[i] = gpu.NewMaterial(gen.LampsGroup{Lamps: vectors(r, lengths[1])})
		}
		pass.OnDraw(func() {
			for i := range 400 { // enough for a bundle
				lit.SetBonesGroup(bones[i%4])
				lit.SetLampsGroup(lamps[i%4])
				lit.Draw(gpu.Vertices(12).Range(i%4*3, 3))
			}
		})
		for range 5 {
			r.shows("(2 3 0)(1 0 0)(0 1 0)(4 5 0)")
		}
	})
	r.run("the first lamp waits for no pipeline", func(r *rig) {
		pass, lamps := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()}), vectors(r, 0)
		lit := gen.NewLit(pass, gen.BonesGroup{Bones: vectors(r, 7)}, gen.LampsGroup{Lamps: lamps}, gpu.CullBack)
		pass.OnDraw(func() { lit.Draw(gpu.Vertices(3)) })
		r.frame = compile(r, r.g)
		r.ledger.take()
		for n, want := range []string{"(7 0 0)...", "(7 1 0)..."} {
			lamps.Set(make([][4]float32, n))
			r.shows(want)
			r.equal("pipelines made after Compile", len(r.sent.pipelines), 0)
		}
	})
}

func TestOrdinaryArraysTakeThePlainShader(t *testing.T) {
	r := newLimitedRig(t, desc.Limits{"maxUniformBuffersPerShaderStage": 1})
	input, output := gpu.NewArrayOf(r.dev, []uint32{1, 2}), gpu.NewArray[uint32](r.dev, 2)
	gen.AddScale(r.g, gen.ScaleGroup{Input: input, Output: output}, new(uint32(10)), gpu.Workgroups(1))
	r.compute()
	r.counted(output, 10, 21)
	output.Set(nil)
	r.failsToRender(nil, "scale.wgsl:8", "exact lengths", "maxUniformBuffersPerShaderStage of 1")
}

func TestScratchArraysTakeTurnsInOnePass(t *testing.T) {
	r := newRig(t)
	for name, declare := range map[string]func(pass gpu.ComputePass, there gen.ScaleGroup) gen.ScaleGroup{
		"with an empty group": func(pass gpu.ComputePass, there gen.ScaleGroup) gen.ScaleGroup {
			pass.Uses(there.Input, there.Output)
			return gen.ScaleGroup{}
		},
		"with one way as the group": func(pass gpu.ComputePass, there gen.ScaleGroup) gen.ScaleGroup {
			pass.Uses(there.Input)
			return there
		},
	} {
		r.run(name, func(r *rig) {
			a, b, result := gpu.NewScratch[uint32](r.g, "a", 3), gpu.NewScratch[uint32](r.g, "b", 3), gpu.NewArray[uint32](r.dev, 3)
			there, back := gen.ScaleGroup{Input: a, Output: b}, gen.ScaleGroup{Input: b, Output: a}
			ways := [...]gpu.Material[gen.ScaleGroup]{gpu.NewMaterial(there), gpu.NewMaterial(back)}
			pass := gpu.NewComputePass(r.g, "turns")
			scale := gen.NewScale(pass, declare(pass, there))
			pass.OnDispatch(func() {
				for i := range 4 {
					scale.SetScaleGroup(ways[i%2])
					scale.Dispatch(gpu.Over(a), 10)
				}
			})
			gpu.AddCopy(r.g, "result", result, a)
			for range 2 { // each frame starts from zeros
				r.compute()
				r.counted(result, 0, 1111, 2222)
			}
		})
	}
	r.run("undeclared", func(r *rig) {
		pass := gpu.NewComputePass(r.g, "turns")
		scale := gen.NewScale(pass, gen.ScaleGroup{})
		way := gpu.NewMaterial(gen.ScaleGroup{Input: gpu.NewArray[uint32](r.dev, 1), Output: gpu.NewScratch[uint32](r.g, "a", 1)})
		pass.Keep()
		pass.OnDispatch(func() {
			scale.SetScaleGroup(way)
			scale.Dispatch(gpu.Workgroups(1), 1)
		})
		r.failsToRender(nil, "Pass.Uses")
	})
}

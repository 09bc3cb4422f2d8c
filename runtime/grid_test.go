package runtime_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/arrays/gen"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// wantedVisits returns what the invocations of a grid of workgroups of width × 3 × 1 see.
func wantedVisits(workgroups [3]uint32, width uint32) (visits []gen.Visit) {
	for z := range workgroups[2] {
		for y := range 3 * workgroups[1] {
			for x := range width * workgroups[0] {
				visits = append(visits, gen.Visit{
					ID: [3]uint32{x, y, z}, Index: uint32(len(visits)), Workgroups: workgroups, Times: 1,
					Workgroup: [3]uint32{x / width, y / 3, z}, WorkgroupIndex: x/width + workgroups[0]*(y/3+workgroups[1]*z),
				})
			}
		}
	}
	return visits
}

func TestGridsOverTheLimit(t *testing.T) {
	r, random := newLimitedRig(t, desc.Limits{"maxComputeWorkgroupsPerDimension": 9}), rand.New(rand.NewPCG(3, 4))
	for i := range 21 {
		width, x, y, z := 2+3*(i%2), 1+random.IntN(40), 1+random.IntN(16), 1+random.IntN(5)
		want := wantedVisits([3]uint32{uint32((x + width - 1) / width), uint32((y + 2) / 3), uint32(z)}, uint32(width))
		r.reset()
		visits := gen.VisitsGroup{Visits: gpu.NewArray[gen.Visit](r.dev, len(want))}
		work := gpu.Elements(x, y, z)
		if counts := want[0].Workgroups; i%3 == 0 {
			args := gpu.NewArray[gpu.DispatchArgs](r.dev, 30).At(i + 9)
			args.Set(gpu.DispatchArgs{X: counts[0], Y: counts[1], Z: counts[2]})
			work = gpu.Indirect(args)
		}
		gen.AddSurvey(r.g, visits, work, gpu.Override("width", float64(width)))
		gen.AddEnumerate(r.g, visits, work, gpu.Override("width", float64(width)))
		for range 3 {
			visits.Visits.Set(make([]gen.Visit, len(want)))
			r.compute()
			got, err := visits.Visits.Read(t.Context())
			must(t, err)
			r.equal("the visits", got, want)
		}
	}
}

func TestWorkOverLongArrays(t *testing.T) {
	r := newLimitedRig(t, nil)
	arrays := gen.ScaleGroup{Input: gpu.NewArray[uint32](r.dev, 1), Output: gpu.NewArray[uint32](r.dev, 1)}
	gen.AddScale(r.g, arrays, new(uint32(3)), gpu.Over(arrays.Output))
	for _, n := range []int{65535*64 + 70, 0, 100} {
		input := make([]uint32, n)
		for i := range input {
			input[i] = uint32(i % 7)
		}
		arrays.Input.Set(input)
		arrays.Output.Set(input)
		r.compute()
		got, err := arrays.Output.Read(t.Context())
		must(t, err)
		r.equal("the length", len(got), n)
		for i, value := range got {
			if want := uint32(i%7*3 + i); value != want {
				t.Fatalf("element %d of %d is %d, want %d", i, n, value, want)
			}
		}
	}
}

func TestIndirectDispatchesOfAnyLength(t *testing.T) {
	r := newLimitedRig(t, nil)
	const long = 65536*64 + 70
	outputs := []gpu.Array[uint32]{gpu.NewArray[uint32](r.dev, long), gpu.NewArray[uint32](r.dev, 200), gpu.NewArray[uint32](r.dev, 200), gpu.NewArray[uint32](r.dev, 200)}
	args := gpu.NewArrayOf(r.dev, []gpu.DispatchArgs{{X: 65538, Y: 1, Z: 1}, {X: 2, Y: 1, Z: 1}, {X: 1 << 20, Y: 0, Z: 1}, {X: math.MaxUint32, Y: 1, Z: 1}})
	pass := gpu.NewComputePass(r.g, "scale")
	pass.Keep()
	scale, input := gen.NewScale(pass, gen.ScaleGroup{}), gpu.NewArray[uint32](r.dev, long)
	pass.OnDispatch(func() {
		for i, output := range outputs {
			scale.SetScaleGroup(gpu.NewMaterial(gen.ScaleGroup{Input: input, Output: output}))
			scale.Dispatch(gpu.Indirect(args.At(i)), 0)
		}
	})
	r.compute()
	for i, reached := range []int{long, 128, 0, 0} { // no u32 can number the invocations of the last
		got, err := outputs[i].Read(t.Context())
		must(t, err)
		for at, value := range got {
			if at < reached && value != uint32(at) || at >= reached && value != 0 {
				t.Fatalf("element %d of dispatch %d is %d", at, i, value)
			}
		}
	}
}

func TestGridsThatCannotBeAreRefusedAtCompile(t *testing.T) {
	r := newLimitedRig(t, desc.Limits{"maxUniformBuffersPerShaderStage": 1})
	for words, work := range map[string]gpu.Work{
		"more invocations than a u32 can number": gpu.Workgroups(1 << 27),
		"more than a u32 can number":             gpu.Workgroups(1<<20, 1<<20),
		"a count of -1 along y":                  gpu.Elements(1, -1),
		"maxUniformBuffersPerShaderStage of 1":   gpu.Elements(1 << 23),
	} {
		r.reset()
		gen.AddScale(r.g, gen.ScaleGroup{Input: gpu.NewArray[uint32](r.dev, 1), Output: gpu.NewArray[uint32](r.dev, 1)}, new(uint32(3)), work)
		_, err := r.g.Compile(t.Context())
		wantError(t, err, words)
	}
}

func TestEditsReachEveryForm(t *testing.T) {
	r := newLimitedRig(t, desc.Limits{"maxComputeWorkgroupsPerDimension": 2})
	arrays := gen.ScaleGroup{Input: gpu.NewArray[uint32](r.dev, 0), Output: gpu.NewArray[uint32](r.dev, 150)}
	gen.AddScale(r.g, arrays, new(uint32(0)), gpu.Over(arrays.Output))
	r.compute() // in both forms at once
	edited := *gen.ScaleModule
	edited.Source = strings.Replace(edited.Source, "factor + id.x", "factor + id.x + 1000", 1)
	must(t, sealed.Of(r.dev).Pipelines.Replace(t.Context(), gen.ScaleModule, &edited))
	for _, lengths := range [][2]int{{0, 150}, {150, 150}, {0, 3}, {3, 3}} { // the middle two are first made after the edit
		arrays.Input.Set(make([]uint32, lengths[0]))
		arrays.Output.Set(make([]uint32, lengths[1]))
		r.compute()
		r.counted(arrays.Output.Slice(lengths[1]-1, lengths[1]), uint32(999+lengths[1]))
	}
}

func TestSpareWorkgroupsOfAFoldedGridDoNothing(t *testing.T) {
	r := newLimitedRig(t, desc.Limits{"maxComputeWorkgroupsPerDimension": 3})
	visits := gpu.NewArray[gen.Visit](r.dev, 12)
	must(t, gen.RunGather(t.Context(), r.dev, gen.VisitsGroup{Visits: visits}, gpu.Workgroups(11)))
	got, err := visits.Read(t.Context())
	must(t, err)
	r.equal("the visits", got, append(slices.Repeat([]gen.Visit{{Times: 2}}, 11), gen.Visit{}))
}

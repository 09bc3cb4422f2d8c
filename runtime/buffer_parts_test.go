package runtime_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

func wantElements[E comparable](t *testing.T, array gpu.Array[E], want []E) {
	t.Helper()
	got, err := array.Read(t.Context())
	must(t, err)
	if !slices.Equal(got, want) {
		t.Fatalf("the array holds %v, want %v", got, want)
	}
}

func TestTheBitsOfAFloat16(t *testing.T) {
	for bits, value := range map[uint16]float64{0x3c00: 1, 0xc000: -2, 0x7bff: 65504, 1: 0x1p-24, 0x7c00: math.Inf(1)} {
		if got := gpu.Float16FromBits(bits).Float32(); got != float32(value) || gpu.ToFloat16(float32(value)).Bits() != bits {
			t.Errorf("%#x is %v, want %v", bits, got, value)
		}
	}
	if got := gpu.Float16FromBits(0x7d01).Bits(); got != 0x7d01 {
		t.Errorf("a NaN's bits became %#x", got)
	}
}

func TestAnOddFloat16KeepsWhatAShaderWroteBesideIt(t *testing.T) {
	r := newRig(t)
	halves := gpu.NewArray[gpu.Float16](r.dev, 6)
	words := gpu.ViewArray[uint32](halves)
	before, after := gpu.NewArray[uint32](r.dev, 3), gpu.NewArray[uint32](r.dev, 3)
	gen.AddCount(r.g, gen.CountsGroup{Counts: words}, gpu.Over(words))
	gpu.AddCopy(r.g, "before", before, words)
	gpu.AddUpload(r.g, "odd", halves, func() { halves.At(1).Set(gpu.ToFloat16(1)) })
	gpu.AddCopy(r.g, "after", after, words)
	r.compute()
	r.counted(before, 1, 1, 1)
	r.counted(after, 0x3c00_0001, 1, 1)
	halves.Write(3, []gpu.Float16{gpu.ToFloat16(-2), gpu.Float16FromBits(0xabcd)})
	r.counted(words, 0x3c00_0001, 0xc000_0001, 0xabcd)
}

func TestWritesAndClearsTakeAnyBytes(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	for size := 1; size < 14; size++ {
		array, want := gpu.NewArray[uint8](r.dev, size), make([]uint8, size)
		for range 6 {
			first := random.IntN(len(want))
			data := make([]uint8, random.IntN(len(want)-first+1))
			for i := range data {
				data[i] = uint8(random.Uint32())
			}
			switch random.IntN(4) {
			case 0:
				array.Append(data...)
				want = append(want, data...)
			case 1:
				g := gpu.NewGraph(r.dev)
				gpu.AddClear(g, "clear", array.Slice(first, first+len(data)))
				must(t, g.Run(t.Context()))
				clear(want[first:][:len(data)])
			default:
				array.Write(first, data)
				copy(want[first:], data)
			}
			if random.IntN(2) == 0 { // a read would hide a fault in how a new buffer is zeroed
				wantElements(t, array, want)
			}
		}
		wantElements(t, array, want)
	}
}

func TestAClearComesBetweenItsNeighbours(t *testing.T) {
	r := newRig(t)
	for name, declare := range map[string]func(*rig) gpu.Array[uint32]{
		"of the device": func(r *rig) gpu.Array[uint32] { return gpu.NewArray[uint32](r.dev, 4) },
		"scratch":       func(r *rig) gpu.Array[uint32] { return gpu.NewScratch[uint32](r.g, "counts", 4) },
	} {
		r.run(name, func(r *rig) {
			counts := declare(r)
			count := func() gpu.ComputePass { return gen.AddCount(r.g, gen.CountsGroup{Counts: counts}, gpu.Over(counts)) }
			gpu.AddClear(r.g, "all", counts)
			count()
			middle := gpu.AddClear(r.g, "middle", counts.Slice(1, 3))
			count().Keep()
			r.compute()
			r.compute()
			r.counted(counts, 2, 1, 1, 2)
			middle.Enable(false)
			r.compute()
			r.counted(counts, 2, 2, 2, 2)
		})
	}
	gpu.AddClear(r.g, "empty", gpu.NewArray[uint32](r.dev, 0))
	r.compute()
	r.reset()
	gpu.AddClear(r.g, "nothing", nil)
	r.refused("nothing", "is not set")
}

func TestASliceBindsAtItsAlignment(t *testing.T) {
	lesser := newLesserRig(t).dev // which takes multiples of 256 bytes
	if got := []int{
		gpu.NewArray[gpu.Float16](lesser, 1).Alignment(), gpu.NewArray[[3]float32](lesser, 1).Alignment(), gpu.NewArray[[128]float32](lesser, 1).Alignment(),
	}; !slices.Equal(got, []int{128, 64, 1}) {
		t.Errorf("elements of 2, 12 and 512 bytes align at %v", got)
	}
	dev := open(t)
	counts, want := gpu.NewArray[uint32](dev, 80), make([]uint32, 80)
	count := func(first int) error {
		slice := counts.Slice(first, first+1)
		return gen.RunCount(t.Context(), dev, gen.CountsGroup{Counts: slice}, gpu.Over(slice))
	}
	step := counts.Alignment()
	must(t, count(step))
	if step > 1 {
		wantError(t, count(step/2), "takes a multiple of")
	}
	want[step] = 1
	wantElements(t, counts, want)
}

func TestASubgroupIsWithinTheDevicesSizes(t *testing.T) {
	r := newRig(t)
	r.needs("subgroups")
	size := gpu.NewBuffer[uint32](r.dev)
	must(t, gen.RunSizeSubgroup(t.Context(), r.dev, gen.LanesGroup{Lanes: size}, gpu.Workgroups(1)))
	got, err := size.Read(t.Context())
	must(t, err)
	if info := r.dev.Info(); info.SubgroupMinSize < 4 || int(got) < info.SubgroupMinSize || int(got) > info.SubgroupMaxSize {
		t.Errorf("a subgroup has %d invocations, and the device says %d to %d", got, info.SubgroupMinSize, info.SubgroupMaxSize)
	}
}

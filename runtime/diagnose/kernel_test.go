package diagnose_test

import (
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/diagnose"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/black/gen"
)

// kernels is a graph in which each dispatch writes the length of one array to the start of another.
type kernels struct {
	dev   *gpu.Device
	g     *gpu.Graph
	total gpu.Array[uint32]
}

func (k kernels) array(length int) gpu.Array[uint32] {
	return gpu.NewArrayOf(k.dev, make([]uint32, length))
}

func (k kernels) count(items, total gpu.Array[uint32]) {
	gen.AddCount(k.g, gen.CountGroup{Items: items, Total: total}, gpu.Workgroups(1))
}

// indirectBetween makes an indirect dispatch, in a pass that sets its number of workgroups before and after it.
func (k kernels) indirectBetween(start uint32, before, after int) {
	args := gpu.NewArrayOf(k.dev, []uint32{start, 1, 1})
	pass := gpu.NewComputePass(k.g, "sweep")
	swarm := gpu.NewArrayOf(k.dev, []gen.Particle{{Speed: [2]float32{1, 0}}})
	steer := gen.NewSteer(pass, gen.SwarmGroup{Particles: swarm})
	open := gen.NewCount(pass, gen.CountGroup{Items: k.array(before), Total: args})
	shut := gen.NewCount(pass, gen.CountGroup{Items: k.array(after), Total: args})
	pass.OnDispatch(func() {
		open.Dispatch(gpu.Workgroups(1))
		steer.Dispatch(gpu.Indirect(gpu.View[gpu.DispatchArgs](args)))
		shut.Dispatch(gpu.Workgroups(1))
	})
	k.count(gpu.ViewArray[uint32](swarm), k.total)
}

func TestKernels(t *testing.T) {
	dev := open(t, testDriver)
	for _, c := range []struct {
		name  string
		add   func(kernels)
		total uint32
		want  []string
	}{
		{"an empty array, which is bound with padding", func(k kernels) { k.count(gpu.NewArray[uint32](dev, 0), k.total) }, 0, nil},
		{"arguments that the pass sets and then resets", func(k kernels) { k.indirectBetween(0, 1, 0) }, 4, nil},
		{"arguments that are zero only during the dispatch", func(k kernels) { k.indirectBetween(1, 0, 1) }, 4, []string{`idle sweep: the pipeline "steer" .*count of zero`}},
		{"storage that nothing writes", func(k kernels) {
			weights := gpu.NewArray[uint32](dev, 5).Named("weights")
			k.count(weights, k.array(1))
			k.count(weights, k.total)
		}, 5, []string{`unset count #1 \(kernel_test.go:\d+\): count.wgsl:2: the storage "items" \(which is "weights"\) is read, but was never written`}},
		{"storage that an earlier pass writes", func(k kernels) {
			between := gpu.NewArray[uint32](dev, 2)
			k.count(k.array(1), between)
			k.count(between, k.total)
		}, 2, nil},
		{"state that starts as zeros", func(k kernels) {
			state := gpu.NewArray[uint32](dev, 3)
			k.count(state, k.total)
			k.count(k.total, state)
		}, 3, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			k := kernels{dev, gpu.NewGraph(dev), gpu.NewArrayOf(dev, []uint32{99})}
			c.add(k)
			frame, err := k.g.Compile(t.Context())
			must(t, err)
			defer frame.Close()
			report, err := diagnose.Frame(t.Context(), frame, nil)
			must(t, err)
			mistake{want: c.want}.check(t, report)
			if got, err := k.total.Read(t.Context()); err != nil || got[0] != c.total {
				t.Errorf("the total is %v, %v; want %d", got, err, c.total)
			}
		})
	}
}

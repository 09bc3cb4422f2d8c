package runtime_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/arrays/gen"
	rules "github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// bufferCounter is a real device that counts its buffers.
type bufferCounter struct {
	driver.Device
	buffers atomic.Int64
}

func (c *bufferCounter) CreateBuffer(b driver.Buffer) (driver.Handle, error) {
	c.buffers.Add(1)
	return c.Device.CreateBuffer(b)
}

func (c *bufferCounter) Release(kind driver.Kind, handle driver.Handle) {
	if kind == driver.KindBuffer {
		c.buffers.Add(-1)
	}
	c.Device.Release(kind, handle)
}

func TestKernelsRunFromAnyGoroutine(t *testing.T) {
	counter := &bufferCounter{Device: testenv.Device(t, testDriver)}
	dev := openOn(t, counter)
	input, total := gpu.NewArrayOf(dev, []uint32{1, 2, 3}), gpu.NewArray[uint32](dev, 1)
	shared := gpu.NewGraph(dev)
	one := gpu.NewScratch[uint32](shared, "one", 1)
	rules.AddCount(shared, rules.CountsGroup{Counts: one}, gpu.Over(one))
	rules.AddSum(shared, rules.SumGroup{Counts: total, Addends: one}, gpu.Over(total))

	const goroutines, rounds = 4, 25
	var group sync.WaitGroup
	for range goroutines {
		group.Go(func() {
			output := gpu.NewArray[uint32](dev, 3)
			defer output.Close()
			for factor := range uint32(rounds) {
				err := gen.RunScale(t.Context(), dev, gen.ScaleGroup{Input: input, Output: output}, factor, gpu.Over(output))
				got, unread := output.Read(t.Context())
				err = errors.Join(err, unread, shared.Run(t.Context()))
				if err != nil || !slices.Equal(got, []uint32{factor, 2*factor + 1, 3*factor + 2}) {
					t.Errorf("scaled by %d: %v, %v", factor, got, err)
				}
			}
		})
	}
	group.Wait()
	if got, err := total.Read(t.Context()); err != nil || got[0] != goroutines*rounds {
		t.Errorf("the shared graph ran %v times: %v", got, err)
	}
	if left := counter.buffers.Load(); left > 2+3*goroutines { // staging buffers and the kernels' values are kept
		t.Errorf("%d buffers are left", left)
	}
}

// idleDevice is a real device that runs nothing, so that a call's own cost shows.
type idleDevice struct{ bufferCounter }

func (*idleDevice) Submit(*driver.List) error { return nil }

func TestRunningAgainPlansNothing(t *testing.T) {
	if testenv.Race() {
		t.Skip("the race detector allocates")
	}
	idle := &idleDevice{bufferCounter{Device: testenv.Device(t, testDriver)}}
	dev := openOn(t, idle)
	group := gen.ScaleGroup{Input: gpu.NewArray[uint32](dev, 3), Output: gpu.NewArray[uint32](dev, 3)}
	g := gpu.NewGraph(dev)
	gen.AddScale(g, group, new(uint32(2)), gpu.Elements(3))
	gen.AddScale(g, group, new(uint32(3)), gpu.Elements(3))
	must(t, g.Run(t.Context()))
	if left := idle.buffers.Load(); left != 2 {
		t.Errorf("a graph that was run once leaves %d buffers", left-2)
	}
	if n := testing.AllocsPerRun(20, func() { must(t, g.Run(t.Context())) }); n > 0 {
		t.Errorf("Run makes %v allocations", n)
	}
	if n := testing.AllocsPerRun(20, func() { must(t, gen.RunScale(t.Context(), dev, group, 2, gpu.Elements(3))) }); n > 12 { // for its arguments
		t.Errorf("RunScale makes %v allocations", n)
	}
}

func TestAKernelKeepsNoArrayAlive(t *testing.T) {
	counter := &bufferCounter{Device: testenv.Device(t, testDriver)}
	dev := openOn(t, counter)
	must(t, rules.RunCount(t.Context(), dev, rules.CountsGroup{Counts: gpu.NewArray[uint32](dev, 4)}, gpu.Elements(4)))
	for tries := 0; counter.buffers.Load() > 0; tries++ {
		if tries == 1000 {
			t.Fatal("the array is never released")
		}
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
}

func TestRun(t *testing.T) {
	r := newRig(t)
	r.run("kept targets outlast it", func(r *rig) {
		tally := gpu.NewTarget(r.g, "tally", gpu.R32Uint, gpu.Fixed(2, 1), gpu.Persistent())
		rules.AddBump(r.g, rules.TallyGroup{Tally: tally}, gpu.Over(tally))
		must(r, errors.Join(r.g.Run(r.Context()), r.g.Run(r.Context()), r.g.Run(r.Context())))
		r.near(r.reds(tally), 0, 3, 3)
	})
	r.run("it follows changes to its graph, and releases scratch arrays each time", func(r *rig) {
		total, one := gpu.NewArray[uint32](r.dev, 1), gpu.NewScratch[uint32](r.g, "one", 1)
		rules.AddCount(r.g, rules.CountsGroup{Counts: one}, gpu.Over(one))
		add := func() gpu.ComputePass {
			return rules.AddSum(r.g, rules.SumGroup{Counts: total, Addends: one}, gpu.Over(total))
		}
		thrice := func(want uint32) {
			must(r, errors.Join(r.g.Run(r.Context()), r.g.Run(r.Context()), r.g.Run(r.Context())))
			got, err := total.Read(r.Context())
			must(r, err)
			r.equal("total", got[0], want)
			_, err = one.Read(r.Context())
			wantError(r, err, "Run releases scratch arrays")
		}
		first := add()
		thrice(3)
		second := add()
		thrice(9)
		second.Enable(false)
		thrice(12)
		second.Enable(true)
		first.Remove()
		thrice(15)
		total.Close()
		r.equal("closed", errors.Is(r.g.Run(r.Context()), gpu.ErrClosed), true)
	})
	r.run("each call of a kernel has its own options, arrays and errors", func(r *rig) {
		for side := range 70 { // more than a device keeps
			counts := gpu.NewArray[uint32](r.dev, 80)
			group := rules.CountsGroup{Counts: counts}
			must(r, rules.RunCount(r.Context(), r.dev, group, gpu.Workgroups(1), gpu.Override("side", float64(side+1))))
			got, err := counts.Read(r.Context())
			must(r, err)
			r.equal("invocations", slices.Index(got, 0), side+1)
			counts.Close()
			r.equal("closed", errors.Is(rules.RunCount(r.Context(), r.dev, group, gpu.Workgroups(1)), gpu.ErrClosed), true)
		}
	})
	r.run("mistakes", func(r *rig) {
		wantError(r, gen.RunScale(r.Context(), r.dev, gen.ScaleGroup{}, 1, gpu.Workgroups(1)), `"input"`, "not set")
		wantError(r, gen.RunScale(r.Context(), nil, gen.ScaleGroup{}, 1, gpu.Workgroups(1)), "not set")
		ended, cancel := context.WithCancel(r.Context())
		cancel()
		r.equal("cancelled", errors.Is(r.g.Run(ended), context.Canceled), true)
	})
	r.run("from its own function", func(r *rig) {
		var inner error
		pass := gpu.NewComputePass(r.g, "again")
		pass.Keep()
		pass.OnDispatch(func() { inner = r.g.Run(r.Context()) })
		must(r, r.g.Run(r.Context()))
		wantError(r, inner, "already running")
	})
}

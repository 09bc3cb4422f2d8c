package runtime_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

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
				if err = errors.Join(err, unread, shared.Run(t.Context())); err != nil || !slices.Equal(got, []uint32{factor, 2*factor + 1, 3*factor + 2}) {
					t.Errorf("scaled by %d: %v, %v", factor, got, err)
				}
			}
		})
	}
	group.Wait()
	if got, err := total.Read(t.Context()); err != nil || got[0] != goroutines*rounds {
		t.Errorf("the shared graph ran %v times: %v", got, err)
	}
	if left := counter.buffers.Load(); left > 2+2*goroutines {
		t.Errorf("%d buffers are left", left)
	}
}

func TestRun(t *testing.T) {
	r := newRig(t)
	r.run("kept targets outlast it", func(r *rig) {
		tally := gpu.NewTarget(r.g, "tally", gpu.R32Uint, gpu.Fixed(2, 1), gpu.Persistent())
		rules.AddBump(r.g, rules.TallyGroup{Tally: tally}, gpu.Over(tally))
		must(r, errors.Join(r.g.Run(r.Context()), r.g.Run(r.Context())))
		r.near(r.reds(tally), 0, 2, 2)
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

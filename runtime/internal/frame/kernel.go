package frame

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/option"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
)

// Dispatch runs a compute pipeline once. If the arguments leave nothing to plan, it gives them
// to a graph that the device keeps for the pipeline. Otherwise it runs a graph of its own.
func (d *Device) Dispatch(ctx context.Context, described *desc.Pipeline, options []desc.Option, with record.Arguments) error {
	if err := errors.Join(ctx.Err(), d.Err()); err != nil {
		return err
	}
	key, err := option.AppendKey(nil, options)
	if err != nil || !with.NeedNoPlan() {
		pass := d.passFor(described)
		with.Bind(pass.AddPipeline(*described, with.Groups, options))
		return pass.Graph.Run(ctx)
	}
	k := d.kernels.take(described, key)
	if k == nil {
		k = d.newKernel(described, options, key)
	}
	k.next = with
	err = k.Run(ctx)
	k.next = record.Arguments{}
	if oldest := d.kernels.put(k); oldest != nil {
		oldest.runner.closeFrame()
	}
	return err
}

// passFor returns an empty pass for a compute pipeline, in a graph of its own.
func (d *Device) passFor(described *desc.Pipeline) *Pass {
	pass := NewGraph(d).AddPass(described.Name, plan.Compute)
	pass.Keep = true
	return pass
}

// kernel is a graph that dispatches one pipeline, with other arguments each time.
type kernel struct {
	*Graph
	described *desc.Pipeline
	options   []byte // their key
	next      record.Arguments
}

func (d *Device) newKernel(described *desc.Pipeline, options []desc.Option, key []byte) *kernel {
	pass := d.passFor(described)
	k := &kernel{Graph: pass.Graph, described: described, options: key}
	k.runner.ran = true // so that it keeps its frame from the first call on
	p := pass.AddPipeline(*described, nil, options)
	pass.SetFunction("OnDispatch", func() { k.next.Dispatch(p) })
	return k
}

// kernels holds those that no goroutine is using, the latest last.
type kernels struct {
	mu   sync.Mutex
	idle []*kernel
}

const maxIdleKernels = 64

// take removes and returns a kernel for a pipeline with some options, or nil.
func (ks *kernels) take(described *desc.Pipeline, options []byte) *kernel {
	ks.mu.Lock()
	defer ks.mu.Unlock()
	for i, k := range slices.Backward(ks.idle) {
		if k.described == described && slices.Equal(k.options, options) {
			ks.idle = slices.Delete(ks.idle, i, i+1)
			return k
		}
	}
	return nil
}

// put adds a kernel, and returns one that has to make room, or nil.
func (ks *kernels) put(k *kernel) (oldest *kernel) {
	ks.mu.Lock()
	defer ks.mu.Unlock()
	ks.idle = append(ks.idle, k)
	if len(ks.idle) > maxIdleKernels {
		oldest = ks.idle[0]
		ks.idle = slices.Delete(ks.idle, 0, 1)
	}
	return oldest
}

package frame

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Frame is a compiled graph.
type Frame struct {
	dev      *Device
	graph    *Graph
	items    []item
	format   desc.Format // of the screen
	sized    bool        // some item is a section
	closed   atomic.Bool
	latest   atomic.Pointer[plan.Plan]
	declared *pipeline.Declared

	recorder *record.Recorder
	*holdings
	cleanup runtime.Cleanup

	setup              // for the latest surface
	parked  []setup    // for the others, the latest last
	evicted surfaceSet // those that lost contents for want of room among the parked

	line store.ID // see historyOn

	// Of the rendering that is going on.
	rendering *store.History
	stores    []*store.Memory
	lasting   []lasting
}

// holdings is what a frame alone holds. Nothing leads from it to a user's
// function, and so back to the frame, which can therefore be collected.
type holdings struct {
	members  []*member // of its setups
	recorded *record.Holdings
	textures []*store.Memory // the transient ones, which the schedules share
	// Each is made when it is first asked for.
	timestamps, occlusion record.Queries
}

// release is all that happens to a frame that is dropped without Close, as its kept targets may still be read.
func (h *holdings) release() {
	for _, m := range h.members {
		m.leave(false)
	}
	h.recorded.Release()
	h.timestamps.Retire()
	h.occlusion.Retire()
	for _, m := range h.textures {
		m.Retire()
	}
}

// basis is what a frame's passes and plans hold for.
type basis struct {
	size      plan.Size
	builds    uint64 // of the graph's sections: another frame may have built them again
	revisions uint64 // of shaders that use more than they did
	resizes   uint64 // of the graph's targets
	madeUp    bool   // its sections were built before any rendering
	edited    bool   // a shader has been replaced
}

func (f *Frame) basisFor(size plan.Size) basis {
	b := basis{size: size, edited: f.dev.Pipelines.Edits() > 0, revisions: f.dev.Pipelines.Revisions(), resizes: f.graph.resizes.Load()}
	if f.sized {
		b.builds = f.graph.builds.Load()
	}
	return b
}

// Plan returns the plan of the latest rendering, or before the first that for a nominal size.
// Its needs include those of the frame's draws so far.
func (f *Frame) Plan() *plan.Plan {
	p := *f.latest.Load()
	var needs plan.Needs
	needs.Add(p.Needs)
	f.recorder.AddNeeds(&needs)
	p.Needs = desc.Capabilities(needs)
	return &p
}

// Replayed returns how many passes the latest rendering replayed.
func (f *Frame) Replayed() int { return f.recorder.Replayed }

// Close retires what the frame holds. Twice is harmless.
func (f *Frame) Close() {
	if f.closed.Swap(true) {
		return
	}
	f.cleanup.Stop()
	f.refuseQuestions()
	f.declared.Store(nil)
	f.dev.Retire(func() {
		f.release()
		f.holdObjects(nil)
		for i := range f.parked {
			f.parked[i].holdObjects(nil)
		}
	})
}

// Pending returns how the frame treats pipelines that are being made.
func (f *Frame) Pending() *record.Pending { return &f.recorder.Pending }

// Warm makes the pipelines of every variant that has been named, for every mesh layout, and waits for them.
func (f *Frame) Warm(ctx context.Context) error {
	passes, making, err := f.startVariants()
	return errors.Join(err, f.waitFor(ctx, passes, making))
}

func (f *Frame) startVariants() ([]*record.Live, [][]*pipeline.Build, error) {
	if f.graph.Rendering.Swap(true) {
		return nil, nil, errors.New("the graph is rendering: call Warm between frames")
	}
	defer f.graph.Rendering.Store(false)
	defer f.dev.Pin().Unpin()
	if err := f.ready(); err != nil {
		return nil, nil, err
	}
	making := make([][]*pipeline.Build, len(f.passes))
	var errs []error
	for i, p := range f.passes {
		var err error
		if making[i], err = f.recorder.Warm(p, f.passes, f.schedules[0].plan); err != nil {
			errs = append(errs, fmt.Errorf("pass %q: %w", p.Name, err))
		}
	}
	return f.passes, making, errors.Join(errs...)
}

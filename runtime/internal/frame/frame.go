package frame

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Frame is a compiled graph.
type Frame struct {
	dev         *Device
	graph       *Graph
	items       []item
	format      desc.Format // of the screen
	hasSections bool

	closed  atomic.Bool
	latest  atomic.Pointer[plan.Plan]
	edits   *pipeline.Subscription
	cleanup runtime.Cleanup
	// inspector is called in place of Render, while a tool has work for it.
	inspector atomic.Pointer[func(driver.Surface) error]

	// Only the graph's current rendering uses the rest.
	recorder *record.Recorder
	*holdings
	*fitting                  // the latest
	others    []*fitting      // for other surfaces' sizes, the latest last
	untrimmed bool            // a fitting has been given up since the last trim
	stores    []*store.Memory // of the plan that is being rendered
}

// holdings is what a frame alone must release. The frame's cleanup points to it, so it must not
// point to a user's function: that could point to the frame, which would then never be collected.
type holdings struct {
	recorded *record.Holdings
	textures []*store.Memory // the transient ones, which the schedules share
	// Each is made when it is first asked for.
	timestamps, occlusion record.Queries
}

// release is also called for a frame that is collected without Close. It leaves the graph's targets, which may still be read.
func (h *holdings) release() {
	h.recorded.Release()
	h.timestamps.Retire()
	h.occlusion.Retire()
	for _, m := range h.textures {
		m.Retire()
	}
}

// Plan returns the plan of the latest rendering, or before the first that of Compile.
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
func (f *Frame) Replayed() int { return f.recorder.Replayed() }

// Close retires what the frame holds. Twice is harmless.
func (f *Frame) Close() {
	if f.closed.Swap(true) {
		return
	}
	f.cleanup.Stop()
	f.refuseQuestions()
	f.edits.Store(nil)
	f.graph.contents.letGo()
	f.dev.Retire(f.release)
}

// Pending returns how the frame treats pipelines that are being made.
func (f *Frame) Pending() *record.Pending { return &f.recorder.Pending }

// Warm makes the pipelines of every variant that has been named, for every mesh layout, and waits for them.
func (f *Frame) Warm(ctx context.Context) error {
	passes, making, err := f.startVariants()
	return errors.Join(err, f.waitFor(ctx, passes, making))
}

func (f *Frame) startVariants() ([]*record.Live, [][]*pipeline.Build, error) {
	if f.graph.owner.Rendering.Swap(true) {
		return nil, nil, errors.New("the graph is rendering: call Warm between frames")
	}
	defer f.graph.owner.Rendering.Store(false)
	defer f.dev.Pin().Unpin()
	if err := f.ready(); err != nil {
		return nil, nil, err
	}
	defer f.subscribeVariants()
	making := make([][]*pipeline.Build, len(f.passes))
	var errs []error
	for i, p := range f.passes {
		builds, err := f.recorder.Warm(p, f.passes, f.schedules[0].plan)
		if err != nil {
			errs = append(errs, fmt.Errorf("pass %q: %w", p.Name, err))
		}
		making[i] = builds
	}
	return f.passes, making, errors.Join(errs...)
}

// subscribe has shader edits tried on the frame's passes as they are now.
func (f *Frame) subscribe() {
	declared := &pipeline.Declared{Graph: f.planInput(f.fitting), Names: f.names}
	for _, p := range f.passes {
		pass, variants := p.Unrevised()
		declared.Passes, declared.Variants = append(declared.Passes, pass), append(declared.Variants, variants)
	}
	f.edits.Store(declared)
	if f.closed.Load() {
		f.edits.Store(nil)
	}
}

func (f *Frame) subscribeVariants() {
	if f.recorder.TakeAdmitted() {
		f.subscribe()
	}
}

package runtime

import (
	goruntime "runtime"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Frame is a compiled graph. Later changes to the graph do not touch it, so it
// can keep rendering while they are compiled.
type Frame struct {
	dev    *Device
	graph  *Graph
	items  []item
	format desc.Format // of the screen
	// sized says that some item is a section.
	sized  bool
	closed atomic.Bool

	basis
	passes  []*livePass
	objects map[*plan.Resource]*object
	// schedules holds a plan for each recent set of switched-off passes, the latest first.
	schedules []*schedule
	textures  []*memory // the transient ones, which the schedules share
	stores    []*memory // of the latest schedule, for the frame being recorded

	values, staging *arena
	spare           *memory // see spareBuffer
}

// livePass is a pass in a frame.
type livePass struct {
	declared *Pass
	declaration
	pipelines []*livePipeline
	// arena is the frame's for a pass with no function. Any other has its own,
	// so that a change in its draws does not move the offsets of other passes.
	arena            *arena
	runs             []run
	replay           replay
	plain            bool // no run of it can be a bundle
	blendsByConstant bool
}

// joined reports whether the pass has been checked and given its pipelines.
func (p *livePass) joined() bool { return p.arena != nil }

// basis is what a frame's passes and plans hold for.
type basis struct {
	size   plan.Size
	builds uint64 // of the graph's sections: another frame may have built them again
	edited bool   // see Device.edited
}

func (f *Frame) basisFor(size plan.Size) basis {
	b := basis{size: size, edited: f.dev.edited.Load()}
	if f.sized {
		b.builds = f.graph.builds.Load()
	}
	return b
}

func (f *Frame) dropPasses(passes []*livePass) {
	d := f.dev
	for _, p := range passes {
		for _, l := range p.pipelines {
			d.dropProgram(l.program)
		}
		if p.Custom && p.joined() {
			p.arena.truncate(d, 0)
		}
		d.whenIdle(func() { d.dropRuns(p, 0) })
	}
}

// holdObjects makes objects the ones that the frame holds. The memory of a graph's object goes with its last frame.
func (f *Frame) holdObjects(objects map[*plan.Resource]*object) {
	d := f.dev
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, o := range objects {
		o.frames++
	}
	for _, o := range f.objects {
		o.frames--
		if o.frames == 0 && o.graph != nil {
			o.setMemory(nil, nil)
		}
	}
	f.objects = objects
}

// Needs returns the features that the frame takes, and the limits that it takes
// above WebGPU's defaults, for a program that requests its own device.
func (f *Frame) Needs() desc.Capabilities {
	if !f.compiled() {
		return desc.Capabilities{}
	}
	return f.schedules[0].plan.Needs
}

func (f *Frame) compiled() bool { return f != nil && f.dev != nil }

// Close releases what the frame holds. Twice is harmless. A graph's targets go
// with its last frame, so to keep their contents, compile the next one first.
func (f *Frame) Close() {
	if !f.compiled() || f.closed.Swap(true) {
		return
	}
	goruntime.SetFinalizer(f, nil)
	f.dev.betweenFrames(func() {
		f.release()
		f.holdObjects(nil)
	})
}

// release frees what is the frame's alone. That is all that happens to a frame
// that is dropped without Close, as its kept targets may still be read.
func (f *Frame) release() {
	f.dropPasses(f.passes)
	f.values.truncate(f.dev, 0)
	f.staging.truncate(f.dev, 0)
	f.dev.freeLater(f.spare)
	for _, m := range f.textures {
		f.dev.freeLater(m)
	}
}

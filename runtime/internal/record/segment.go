package record

import (
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/bundle"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
)

// segment is a stretch of a pass's commands that assumes nothing of those before it, and so can be a bundle.
type segment struct {
	commands []driver.Command
	draw     driver.Command // the latest
	plain    bool           // it holds something that a bundle cannot
	bound
}

// bound is what the commands of a segment have set.
type bound struct {
	pipeline      *livePipeline
	layout        *pipeline.MeshLayout
	withInstances bool
	fed           *fed // how those feed the pipeline
	handle        driver.Handle
	groups        [pipeline.MaxSlots]driver.Handle // zero for a group with a dynamic offset, which is always set again
	buffers       [pipeline.MaxSlots]bufferRange
	indices       bufferRange
	indexSize     driver.IndexSize

	// merges is the pipeline whose next draw may join the latest command, or nil. That command draws the mesh in merged.
	merges *livePipeline
	merged Mesh
}

// next adds a command for the caller to overwrite. That is far quicker than
// append, which copies its value through the stack.
func (r *segment) next() *driver.Command {
	n := len(r.commands)
	if n < cap(r.commands) {
		r.commands = r.commands[:n+1]
	} else {
		r.commands = append(r.commands, driver.Command{})
	}
	return &r.commands[n]
}

// bindBuffers sets a mesh's buffers, and moves r.draw to where the mesh starts in them.
func (r *segment) bindBuffers(place *placement, index driver.IndexSize) {
	for slot, stream := range r.fed.Streams {
		r.bindVertices(slot, place.streams[stream])
	}
	if index == 0 {
		r.draw.Args[2] += place.firstVertex
		return
	}
	r.draw.Args[2] += place.firstIndex
	r.draw.Args[3] += place.firstVertex
	if r.indices != place.indices || r.indexSize != index {
		r.indices, r.indexSize = place.indices, index
		r.bindBuffer(driver.SetIndexBuffer, uint8(index), place.indices)
	}
}

func (r *segment) bindVertices(slot int, to bufferRange) {
	if r.buffers[slot] != to {
		r.buffers[slot] = to
		r.bindBuffer(driver.SetVertexBuffer, uint8(slot), to)
	}
}

func (r *segment) bindBuffer(op driver.Op, slot uint8, to bufferRange) {
	c := r.next()
	*c = driver.Command{}
	c.Op, c.Slot, c.Handle, c.Args[0], c.Args[1] = op, slot, to.handle, to.offset, to.size
}

// passState is the arguments of the commands from SetViewport to SetStencilReference.
type passState [driver.SetStencilReference - driver.SetViewport + 1]args

// firstState returns the state that the pass begins with.
func (r *Recorder) firstState() passState {
	w, h := r.area.Width, r.area.Height
	return passState{floatArgs(0, 0, float32(w), float32(h), 0, 1), {0, 0, uint32(w), uint32(h)}}
}

// restoreState begins a part of a render pass with the state that the pass has now.
func (r *Recorder) restoreState() {
	for i, first := range r.firstState() {
		op := driver.SetViewport + driver.Op(i)
		if r.state[i] != first || op == driver.SetBlendConstant && r.pass.blendsByConstant { // wgpu has no default for that
			r.body = append(r.body, driver.Command{Op: op, Args: r.state[i]})
		}
	}
}

// beginSegments starts the pass's first segment.
func (r *Recorder) beginSegments() {
	p, depth := r.pass, &r.described.Depth
	r.commands, r.bound, r.plain, r.state = r.commands[:0], bound{}, p.plain, r.firstState()
	if p.blendsByConstant {
		r.restoreState()
	}
	if !p.plain && p.pipelines != nil {
		p.held.segments.Begin(driver.Bundle{
			Label: p.Name, Attachments: p.pipelines[0].program.Attachments,
			DepthReadOnly: depth.Depth.Load == driver.LoadReadOnly, StencilReadOnly: depth.Stencil.Load == driver.LoadReadOnly,
		})
	}
}

// endSegment moves the commands so far to the pass's body, as a bundle if it can, or else with multi-draws.
func (r *Recorder) endSegment() {
	commands, bundled := r.commands, driver.Handle(0)
	r.commands = commands[:0]
	if !r.plain && r.err == nil && r.Watcher == nil {
		bundled, r.commands = r.pass.held.segments.Next(commands)
	}
	switch {
	case bundled != 0:
		r.body = append(r.body, driver.Command{Op: driver.ExecuteBundle, Handle: bundled})
	case r.multi.pays(commands, r.dev.Info.Quirks):
		var err error
		r.body, err = r.multi.append(r.body, commands)
		r.fail(err)
	default:
		r.body = append(r.body, commands...)
	}
	r.bound, r.plain = bound{}, r.pass.plain
}

// setState records a command that a bundle cannot hold, unless it changes nothing.
func (r *Recorder) setState(op driver.Op, to args) {
	current := &r.state[op-driver.SetViewport]
	if *current == to {
		return
	}
	*current = to
	if len(r.commands) >= bundle.MinSegment && !r.plain {
		r.endSegment()
	}
	command := driver.Command{Op: op, Args: to}
	if len(r.commands) == 0 {
		r.body = append(r.body, command)
	} else {
		r.commands, r.plain, r.merges = append(r.commands, command), true, nil
	}
}

// betweenSegments records a command that no draw may be merged across.
func (r *Recorder) betweenSegments(c driver.Command) {
	r.endSegment()
	r.body = append(r.body, c)
}

// checkConstant refuses a pass that has drawn with a blend by the constant, and never set that. Call it after the pass's function.
func (r *Recorder) checkConstant() {
	if r.constantSet || !r.pass.blendsByConstant {
		return
	}
	for _, l := range r.pass.pipelines {
		if l.program.UsesBlendConstant() && l.drawn {
			r.fail(fmt.Errorf("%q blends by the constant, which the draw function never sets: call SetBlendConstant", l.program.Name))
		}
	}
}

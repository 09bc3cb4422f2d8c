package runtime

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// recorder turns a frame's steps into a driver's list. A device has one.
type recorder struct {
	dev    *Device
	frame  *Frame
	list   driver.List
	colors []driver.ColorAttachment // backs list.Passes
	staged []stagedWrite
	timer  *timer

	// scope counts usage scopes: steps, and in a compute pass each change of bindings.
	// stamp also counts the moves of a dynamic binding to another buffer.
	scope, passStart, stamp uint64

	// The step that is being recorded.
	step     *plan.Step
	pass     *livePass // nil for a step that the planner added
	err      error
	area     plan.Size
	depth    driver.DepthAttachment
	state    [driver.SetStencilReference - driver.SetViewport + 1]args
	body     []driver.Command // its finished runs
	commands []driver.Command // the current run
	draw     driver.Command   // the latest
	runs     int
	plain    bool // the current run cannot be a bundle
	bound
}

type args = [driver.MaxOffsets]uint32

// maxSlots is above any device's number of groups or of vertex buffers that we use.
const maxSlots = 16

// bound is what the commands of the current run have set.
type bound struct {
	pipeline      *livePipeline
	layout        *meshLayout
	withInstances bool
	fed           *fed // how those feed the pipeline
	handle        driver.Handle
	groups        [maxSlots]driver.Handle
	buffers       [maxSlots]bufferRange
	indices       bufferRange
	indexSize     driver.IndexSize

	// The latest draw was of the mesh repeated. The pipeline repeats can draw
	// that again as it is, and the pipeline merges can add instances to it.
	repeats, merges *livePipeline
	repeated        Mesh
	mergeEnd        int // of the latest draw's instances, in the arena
	mergeStride     uintptr
}

// next adds a command for the caller to overwrite. That is far quicker than
// append, which copies its value through the stack.
func (r *recorder) next() *driver.Command {
	n := len(r.commands)
	if n < cap(r.commands) {
		r.commands = r.commands[:n+1]
	} else {
		r.commands = append(r.commands, driver.Command{})
	}
	return &r.commands[n]
}

func (r *recorder) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// record adds a step to the list.
func (r *recorder) record(step *plan.Step) error {
	r.step, r.pass, r.err = step, nil, nil
	r.nextScope()
	r.passStart = r.scope
	if step.Pass != plan.Derived {
		r.pass = r.frame.passes[step.Pass]
	}
	replayable := r.pass != nil && r.canReplay()
	if !replayable || !r.replayPass() {
		r.recordAfresh(!replayable) // a failed replay has moved the values from where the next frame will put them
	}
	r.pass = nil
	r.fail(r.dev.takeFailure())
	if r.err != nil {
		return fmt.Errorf("pass %q: %w", step.Name, r.err)
	}
	return nil
}

func (r *recorder) recordAfresh(remember bool) {
	if r.err = r.frame.checkImports(r.step, r.scope); r.err != nil {
		return
	}
	switch r.step.Kind {
	case plan.Render, plan.Compute:
		described := r.recordPass()
		if remember && r.err == nil && r.pass != nil && !r.pass.Custom {
			r.remember(described)
		}
		r.addPass(described, r.body)
	case plan.Upload:
		r.call()
	case plan.Copy:
		r.fail(r.recordCopy())
	case plan.Zero:
		r.fail(r.recordZero())
	}
}

func (r *recorder) nextScope() {
	r.scope++
	r.stamp++
}

// recordPass describes a render or compute pass, and makes r.body its commands.
func (r *recorder) recordPass() driver.Pass {
	described := driver.Pass{Label: r.step.Name}
	r.body = r.body[:0]
	if r.step.Kind == plan.Render {
		r.err = r.attach(&described)
	}
	if p := r.pass; p != nil && r.err == nil {
		r.commands, r.runs, r.plain, r.depth = r.commands[:0], 0, p.plain, described.Depth
		r.beginState()
		r.call()
		r.endRun()
		r.dev.dropRuns(p, r.runs)
	}
	return described
}

func (r *recorder) addPass(described driver.Pass, body []driver.Command) {
	list, begin := &r.list, driver.BeginRenderPass
	if r.step.Kind == plan.Compute {
		begin = driver.BeginComputePass
	}
	r.timer.attach(&described)
	list.Commands = append(list.Commands, driver.Command{Op: begin, Args: args{uint32(len(list.Passes))}})
	list.Commands = append(append(list.Commands, body...), driver.Command{Op: driver.EndPass})
	list.Passes = append(list.Passes, described)
}

// beginState notes the state that a pass begins with.
func (r *recorder) beginState() {
	w, h := r.area.Width, r.area.Height
	r.state = [...]args{floatArgs(0, 0, float32(w), float32(h), 0, 1), {0, 0, uint32(w), uint32(h)}, {}, {}}
	if r.pass.blendsByConstant { // wgpu has no default for it
		r.body = append(r.body, driver.Command{Op: driver.SetBlendConstant})
	}
}

// call runs the pass's function, or else each of its pipelines once.
func (r *recorder) call() {
	p := r.pass
	defer func() {
		for _, l := range p.pipelines {
			l.declared.live = nil
		}
		if cause := recover(); cause != nil {
			r.err = panicError("its function", cause)
		}
	}()
	for _, l := range p.pipelines {
		l.begin(r)
	}
	if p.run != nil {
		p.run()
		return
	}
	for _, l := range p.pipelines {
		if r.step.Kind == plan.Compute {
			l.declared.Dispatch(*l.declared.work)
		} else {
			l.declared.Draw(Vertices(3))
		}
	}
}

// setState records a command that a bundle cannot hold, unless it changes nothing.
func (r *recorder) setState(op driver.Op, to args) {
	current := &r.state[op-driver.SetViewport]
	if *current == to {
		return
	}
	*current = to
	if len(r.commands) >= minBundle && !r.plain {
		r.endRun()
	}
	command := driver.Command{Op: op, Args: to}
	if len(r.commands) == 0 {
		r.body = append(r.body, command)
	} else {
		r.commands, r.plain, r.merges = append(r.commands, command), true, nil
	}
}

// screenView stands for the screen's view until that is acquired, just before the submit.
const screenView = ^driver.Handle(0)

func (r *recorder) attach(pass *driver.Pass) error {
	first := len(r.colors)
	if r.pass != nil {
		r.colors = append(r.colors, make([]driver.ColorAttachment, len(r.pass.Colors))...)
	} else if r.step.Uses[0].Role == plan.Color {
		r.colors = append(r.colors, driver.ColorAttachment{})
	}
	pass.Colors = r.colors[first:]
	for i := range r.step.Uses {
		use := &r.step.Uses[i]
		if use.Role != plan.Color && use.Role != plan.Resolve && use.Role != plan.DepthStencil {
			continue
		}
		view, slice, err := r.attachmentView(use)
		if err != nil {
			return err
		}
		switch use.Role {
		case plan.Color:
			pass.Colors[use.Location] = driver.ColorAttachment{View: view, Slice: slice, Ops: use.Ops, Clear: use.Clear}
		case plan.Resolve:
			pass.Colors[use.Location].Resolve = view
		default:
			pass.Depth = driver.DepthAttachment{
				View: view, Depth: use.Ops, Stencil: use.StencilOps, ClearDepth: float32(use.Clear[0]), ClearStencil: uint32(use.Clear[1]),
			}
		}
	}
	return nil
}

func (r *recorder) attachmentView(use *plan.Use) (view driver.Handle, slice int, err error) {
	r.area, slice = use.Resource.SizeOn(r.frame.size).Mip(use.Mip), driver.NoSlice
	m := r.frame.stores[use.Store]
	if m == nil {
		return screenView, slice, nil
	}
	if m.texture.Dimension == desc.D3 {
		slice = use.Layer
	}
	view, err = r.dev.view(m, use.Range, desc.D2, driver.AllAspects)
	return view, slice, err
}

// useScreen puts the screen's view in the place of screenView.
func (r *recorder) useScreen(view driver.Handle) {
	for _, pass := range r.list.Passes {
		for i := range pass.Colors {
			if c := &pass.Colors[i]; c.View == screenView {
				c.View = view
			} else if c.Resolve == screenView {
				c.Resolve = view
			}
		}
	}
}

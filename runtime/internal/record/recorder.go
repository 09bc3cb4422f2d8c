package record

import (
	"fmt"
	"iter"
	"runtime/debug"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/arena"
	"github.com/wgslgen/wgslgen/runtime/internal/caller"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Recorder records a frame, time after time.
type Recorder struct {
	usage
	// Replayed counts the passes of the latest rendering that were replayed, which the list does not show.
	Replayed int

	edits uint64 // of shaders, that its pipelines have taken

	list   driver.List
	colors []driver.ColorAttachment // backs list.Passes

	// stamp counts usage scopes, and the moves of a dynamic binding to another buffer.
	stamp     uint64
	materials table[resolved]
	entries   []driver.GroupEntry // of the group that is being resolved
	padding   []byte              // of the same: pairs of a binding number and a count
	part      gridPart            // that is being dispatched
	meshes    table[placedMesh]
	ranges    []bufferRange   // backs meshes
	printed   []*livePipeline // those with a printout

	// The step that is being recorded.
	pass        *Live // nil for a step that the planner added
	calling     bool  // a user's function is running
	querying    bool  // it is inside Query
	constantSet bool  // it has set the blend constant
	err         error
	area        plan.Size
	attached    []driver.ColorAttachment
	state       [driver.SetStencilReference - driver.SetViewport + 1]args
	body        []driver.Command // its finished runs
	run
}

// Input is what one rendering of a frame is recorded from.
type Input struct {
	Plan    *plan.Plan
	Passes  []*Live // as the plan counts them
	Objects map[*plan.Resource]*store.Object
	Stores  []*store.Memory // as the plan counts them; the screen's is nil, as is a closed object's
	Pin     store.Pin       // which lasts until End
	// The queries that have been asked for. Each may be nil.
	Timer     *Timer
	Occlusion *Occlusion
	Watcher   Watcher // or nil
}

type args = [driver.MaxOffsets]uint32

// NewRecorder returns the recorder for one of an owner's frames.
func NewRecorder(dev *Device, owner *Owner) *Recorder {
	h := &Holdings{
		dev: dev, batch: store.NewBatch(dev.Device), passes: map[*passHoldings]struct{}{},
		values: arena.New(dev.Device, "values"), staging: arena.New(dev.Device, "staged writes"), multi: newMultiDrawer(dev),
	}
	return &Recorder{usage: usage{Holdings: h, owner: owner}}
}

// TakeEdits gives passes the pipelines of shaders that have been replaced. It sees each edit once, so
// give it every pass that has joined the frame. Call it with the device pinned, before Record.
func (r *Recorder) TakeEdits(passes iter.Seq[*Live]) {
	for r.edits != r.dev.Pipelines.Edits() {
		r.edits = r.dev.Pipelines.Edits()
		for p := range passes {
			p.replay.step = nil
			for _, l := range p.pipelines {
				l.takeEdits()
			}
		}
	}
}

// Record fills the list: first the clears of textures that are new, then the steps. End must follow.
func (r *Recorder) Record(in Input) error {
	list := &r.list
	list.Writes, list.Commands, list.Passes, list.Copies = list.Writes[:0], list.Commands[:0], list.Passes[:0], list.Copies[:0]
	r.Input, r.colors, r.Replayed = in, r.colors[:0], 0
	if r.printer = r.dev.Printer.Load(); in.Watcher != nil { // which may repeat draws
		r.printer = nil
	}
	r.batch.Begin()
	for i := range in.Plan.Stores {
		if init := in.Plan.Stores[i].Init; init != nil && in.Stores[i] != nil && in.Stores[i].Blank.Load() {
			if err := r.recordAll(init); err != nil {
				return err
			}
		}
	}
	if err := r.recordAll(in.Plan.Steps); err != nil {
		return err
	}
	r.resolveQueries()
	r.eachArena(func(a uploader) { a.Flush(list) })
	return nil
}

// Submit submits what was recorded, with a view for the screen if it has one, and one for the steps that are Encoded.
func (r *Recorder) Submit(screen, encoded driver.Handle) error {
	if r.Watcher != nil {
		return r.Watcher.Submit(r.Input, &r.list)
	}
	for _, pass := range r.list.Passes {
		for i := range pass.Colors {
			if c := &pass.Colors[i]; c.View == screenView {
				c.View = screen
			} else if c.View == encodedView {
				c.View = encoded
			} else if c.Resolve == screenView {
				c.Resolve = screen
			}
		}
	}
	return r.dev.Driver.Submit(&r.list)
}

// End ends a rendering.
func (r *Recorder) End(submitted bool) {
	r.batch.End(submitted)
	r.eachArena(func(a uploader) { a.Reset(submitted) })
	r.dev.groups.Age()
	r.Input, r.pass, r.step, r.bound = Input{}, nil, nil, bound{}
}

// uploader is an arena, or a table of them.
type uploader interface {
	Flush(*driver.List)
	Reset(written bool)
}

func (r *Recorder) eachArena(visit func(uploader)) {
	visit(r.values)
	visit(r.staging)
	visit(r.multi.arguments)
	for _, p := range r.Passes {
		if p.Custom {
			visit(p.held.values)
			for _, t := range p.held.tables {
				visit(t)
			}
		}
	}
}

// fail keeps the step's first error. In a user's function, it adds the place of the call.
func (r *Recorder) fail(err error) {
	if r.err != nil || err == nil {
		return
	}
	if r.err = err; r.calling {
		r.err = caller.Blame(err)
	}
}

func (r *Recorder) recordAll(steps []plan.Step) error {
	for i := range steps {
		if step := &steps[i]; step.Pass < len(r.Passes) { // a later one only stands for a capture
			if r.record(step); r.err != nil {
				return fmt.Errorf("pass %q: %w", step.Name, r.err)
			}
			if r.Watcher != nil {
				r.Watcher.Recorded(step, r.pass, len(r.list.Commands))
			}
		}
	}
	return nil
}

// record adds a step to the list.
func (r *Recorder) record(step *plan.Step) {
	r.step, r.pass, r.err = step, nil, nil
	r.batch.NextStep()
	r.nextScope()
	if step.Pass != plan.Derived {
		r.pass = r.Passes[step.Pass]
	}
	isPass := step.Kind == plan.Render || step.Kind == plan.Compute
	var kept *replay
	if isPass && r.pass != nil && !r.pass.Custom && r.dev.Off&Replay == 0 && r.Watcher == nil {
		if kept = &r.pass.replay; kept.holds(&r.usage) {
			if kept.putValues(r.pass.held.values, r.dev) {
				r.Replayed++
				r.addPass(kept.described, kept.commands)
				return
			}
			kept = nil // the values have moved from where the next frame will put them
		}
	}
	r.used, r.noting = r.used[:0], kept != nil
	if r.err = r.useDeclared(); r.err != nil {
		return
	}
	switch step.Kind {
	case plan.Upload:
		r.call()
		r.stageWrites()
	case plan.Copy:
		r.fail(copier{r}.copy(r.pass))
	case plan.Mips:
		r.fail(copier{r}.mips())
	case plan.Zero:
		r.fail(copier{r}.zero())
	default:
		described := r.recordPass()
		if r.noting && r.err == nil {
			kept.remember(r, described)
		}
		r.addPass(described, r.body)
	}
}

func (r *Recorder) nextScope() {
	r.scope++
	r.stamp++
	r.ranges, r.mover.used = r.ranges[:0], 0
}

// recordPass describes a render or compute pass, and makes r.body its commands.
func (r *Recorder) recordPass() driver.Pass {
	described := driver.Pass{Label: r.step.Name}
	r.body = r.body[:0]
	if r.step.Kind == plan.Render {
		r.err = r.attach(&described)
	}
	if r.pass != nil && r.err == nil {
		r.beginRuns(described.Depth)
		r.constantSet = false
		r.call()
		r.checkConstant()
		r.endRun()
		r.pass.held.runs.End()
	}
	return described
}

// addPass adds a pass to the list, after the writes that its function made.
func (r *Recorder) addPass(described driver.Pass, body []driver.Command) {
	r.stageWrites()
	list, begin := &r.list, driver.BeginRenderPass
	if r.step.Kind == plan.Compute {
		begin = driver.BeginComputePass
	}
	first := len(r.colors)
	r.colors = append(r.colors, described.Colors...)
	described.Colors = r.colors[first:]
	r.Timer.attach(&described)
	r.Occlusion.attach(&described, r.pass)
	list.Commands = append(list.Commands, driver.Command{Op: begin, Args: args{uint32(len(list.Passes))}})
	list.Commands = append(append(list.Commands, body...), driver.Command{Op: driver.EndPass})
	list.Passes = append(list.Passes, described)
}

// stageWrites adds the writes that have waited for the end of a step, and takes the errors of its calls that return none.
func (r *Recorder) stageWrites() {
	writes, err := r.batch.Take()
	r.fail(err)
	r.fail(r.owner.TakeStray())
	for _, w := range writes {
		r.fail(copier{r}.stage(w))
	}
}

// call runs the pass's function, or else each of its pipelines once.
func (r *Recorder) call() {
	p := r.pass
	defer func() {
		r.calling, p.Declared.recorder = false, nil
		for _, l := range p.pipelines {
			l.declared.live = nil
		}
		switch cause := recover().(type) {
		case nil:
		case misplacedCall:
			r.fail(cause.err)
		default:
			r.err = PanicError("its function", cause)
		}
	}()
	for _, l := range p.pipelines {
		l.begin()
	}
	if p.Function != nil {
		r.calling, p.Declared.recorder = true, r
		caller.Run(p.Function)
		return
	}
	for _, l := range p.pipelines {
		if r.step.Kind == plan.Compute {
			l.declared.Dispatch(l.declared.work)
		} else {
			l.declared.Draw(&triangle)
		}
	}
}

var triangle = Mesh{Data: NoBuffers, Count: 3, Set: Ranged}

// PanicError is the error for a panic in a user's function.
func PanicError(what string, cause any) error {
	if err, ok := cause.(error); ok {
		return fmt.Errorf("%s panicked: %w\n%s", what, err, debug.Stack())
	}
	return fmt.Errorf("%s panicked: %v\n%s", what, cause, debug.Stack())
}

// These stand for the screen's views until those are acquired, just before the submit.
const (
	screenView = ^driver.Handle(iota)
	encodedView
)

func (r *Recorder) attach(pass *driver.Pass) error {
	count := 0
	if r.pass != nil {
		count = len(r.pass.Colors)
	} else if r.step.Uses[0].Role == plan.Color {
		count = 1
	}
	r.attached = append(r.attached[:0], make([]driver.ColorAttachment, count)...)
	pass.Colors = r.attached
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

func (r *Recorder) attachmentView(use *plan.Use) (view driver.Handle, slice int, err error) {
	r.area, slice = r.Plan.SizeOf(use.Resource).Mip(use.Mip), driver.NoSlice
	m := r.Stores[use.Store]
	if m == nil && r.step.Encoded {
		return encodedView, slice, nil
	}
	if m == nil {
		return screenView, slice, nil
	}
	if m.Texture.Dimension == desc.D3 {
		slice = use.Layer
	}
	view, err = m.View(use.Range, desc.D2, driver.AllAspects)
	return view, slice, err
}

package record

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/arena"
	"github.com/wgslgen/wgslgen/runtime/internal/caller"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Recorder records a frame, time after time.
type Recorder struct {
	usage
	Pending
	replayed int  // see Replayed
	admitted bool // see TakeAdmitted

	list   driver.List
	colors []driver.ColorAttachment // backs list.Passes
	last   lastPass

	// stamp changes whenever the bind groups in materials may be out of date: with each
	// epoch, and when a dynamic or hidden binding moves.
	stamp     uint64
	materials table[resolved]
	entries   []driver.GroupEntry // of the group that is being resolved
	padding   []byte              // of that group too: pairs of a binding's number and its extra elements
	meshes    table[placedMesh]
	ranges    []bufferRange   // backs meshes
	printed   []*livePipeline // those with a printout

	// The step that is being recorded.
	pass        *Live // nil for a step that the planner added
	calling     bool  // a user's function is running
	query       openQuery
	breaks      int  // how often writes have ended and resumed the pass
	constantSet bool // it has set the blend constant
	err         error
	area        plan.Size
	attached    []driver.ColorAttachment
	firstColors []driver.ColorAttachment // of the pass's first part, which is the one that clears
	state       passState

	// The part of its pass that is being recorded, which is all of it unless a write breaks it.
	described driver.Pass
	body      []driver.Command // its finished segments
	segment
}

// Input is what one rendering of a frame is recorded from.
type Input struct {
	Plan    *plan.Plan
	Sizes   Sizer
	Passes  []*Live // as the plan counts them
	Objects map[*plan.Resource]*store.Object
	Stores  []*store.Memory // as the plan counts them; the screen's is nil, as is a closed object's
	Pin     store.Pin       // which lasts until End
	// The queries that have been asked for. Each may be nil.
	Timer     *Timer
	Occlusion *Occlusion
	Watcher   Watcher // or nil
	// Faithful says that the watcher submits each command once, and to the real screen, as the inspector does.
	// Prints and queries then work as usual. A diagnosis is not faithful, as it repeats draws.
	Faithful bool
	Printer  *Printer // in place of the device's, unless it is nil
}

// Sizer knows the sizes of a graph's targets, also of those that no pass names.
type Sizer interface {
	SizeOf(*store.Object) (plan.Size, error)
}

type args = [driver.MaxOffsets]uint32

// NewRecorder returns the recorder for one of an owner's frames.
func NewRecorder(dev *Device, owner *Owner) *Recorder {
	h := &Holdings{
		dev: dev, recording: store.NewRecording(dev.Device), passes: map[*passHoldings]struct{}{},
		values: arena.New(dev.Device, "values"), staging: arena.New(dev.Device, "staged writes"), multi: newMultiDrawer(dev),
	}
	return &Recorder{usage: usage{Holdings: h, owner: owner}}
}

// Replayed returns how many passes the latest rendering replayed.
func (r *Recorder) Replayed() int { return r.replayed }

// Record fills the list: first the clears of textures that are new, then the steps. End must follow.
func (r *Recorder) Record(in Input) (err error) {
	list := &r.list
	list.Writes, list.Commands, list.Passes, list.Copies = list.Writes[:0], list.Commands[:0], list.Passes[:0], list.Copies[:0]
	r.Input, r.colors, r.replayed, r.err, r.printer = in, r.colors[:0], 0, nil, cmp.Or(in.Printer, r.dev.Printer.Load())
	if in.Watcher != nil && !in.Faithful {
		r.printer = nil
	}
	r.nextRendering()
	r.recording.Begin()
	caller.Record(func() { err = r.recordPlan() })
	return err
}

func (r *Recorder) recordPlan() error {
	for i := range r.Plan.Stores {
		if init := r.Plan.Stores[i].Init; init != nil && r.Stores[i] != nil && r.Stores[i].Blank.Load() {
			if err := r.recordAll(init); err != nil {
				return err
			}
		}
	}
	if err := r.recordAll(r.Plan.Steps); err != nil {
		return err
	}
	r.resolveQueries()
	return nil
}

// fail keeps the step's first error. In a user's function, it adds the place of the call.
func (r *Recorder) fail(err error) {
	if r.err != nil || err == nil {
		return
	}
	if r.calling {
		err = caller.Blame(err)
	}
	r.err = err
}

func (r *Recorder) recordAll(steps []plan.Step) error {
	for i := range steps {
		step := &steps[i]
		if step.Pass >= len(r.Passes) { // a capture or a probe, which only marks a place and has no commands
			if r.Watcher != nil {
				r.Watcher.Recorded(step, nil, len(r.list.Commands))
			}
			continue
		}
		r.record(step)
		r.endStep()
		if r.err != nil {
			return fmt.Errorf("pass %q: %w", step.Name, r.err)
		}
		if r.Watcher != nil {
			r.Watcher.Recorded(step, r.pass, len(r.list.Commands))
		}
	}
	return nil
}

// record adds a step to the list.
func (r *Recorder) record(step *plan.Step) {
	r.step, r.pass, r.breaks = step, nil, 0
	r.steps++
	r.nextScope()
	r.beginPart()
	if step.Pass != plan.Derived {
		r.pass = r.Passes[step.Pass]
	}
	kept, replayed := r.tryReplay()
	if replayed {
		return
	}
	r.used, r.noting = r.used[:0], kept != nil
	r.err = r.useDeclared()
	if r.err != nil {
		return
	}
	switch step.Kind {
	case plan.Upload:
		r.upload()
	case plan.Copy:
		r.fail(copier{r}.copy(r.pass))
	case plan.Mips:
		r.fail(copier{r}.mips())
	case plan.Zero:
		r.fail(copier{r}.zero())
	default:
		r.recordPass()
		if r.noting && r.err == nil {
			kept.remember(r, r.described)
		}
		r.addPass(&r.described, r.body)
	}
}

// endStep adds the writes that no draw of the step came after, and takes the errors of its calls that return none.
func (r *Recorder) endStep() {
	writes, err := r.recording.Take()
	r.fail(err)
	r.fail(r.owner.TakeStray())
	r.stage(writes)
}

// upload calls a function that may write the step's object, even if that is a graph's.
func (r *Recorder) upload() {
	use := &r.step.Uses[0]
	if o := r.Objects[use.Resource]; o.Owner != nil {
		r.err = r.recording.Grant(o, r.Stores[use.Store], use.Range)
		if r.err != nil {
			return
		}
		defer r.recording.Revoke(o)
	}
	r.call()
}

func (r *Recorder) nextScope() {
	r.scope++
	r.nextEpoch()
}

func (r *Recorder) nextEpoch() {
	r.epoch++
	r.stamp++
	r.ranges = r.ranges[:0]
}

func (r *Recorder) beginPart() {
	r.parts++
	r.body, r.indexCopies.used, r.argumentCopies.used = r.body[:0], 0, 0
}

// recordPass describes a render or compute pass, and makes r.body the commands of its last part.
func (r *Recorder) recordPass() {
	r.described = driver.Pass{Label: r.step.Name}
	if r.step.Kind == plan.Render {
		r.err = r.attach(&r.described)
	}
	if r.pass == nil && len(r.step.Uses) > 1 && r.err == nil {
		r.err = r.moveScreen()
	}
	if r.pass != nil && r.err == nil {
		r.beginSegments()
		r.constantSet = false
		r.call()
		r.checkConstant()
		r.endSegment()
		r.pass.held.segments.End()
	}
}

// addPass adds a pass, or a part of one, to the list.
func (r *Recorder) addPass(described *driver.Pass, body []driver.Command) {
	list := &r.list
	r.Occlusion.attach(described, r.pass)
	if r.canMerge(described) {
		r.mergePass(described, body)
	} else {
		r.beginPass(*described)
		list.Commands = append(list.Commands, body...)
	}
	list.Commands = append(list.Commands, driver.Command{Op: driver.EndPass})
	r.notePass(body)
}

func (r *Recorder) beginPass(described driver.Pass) {
	list, begin := &r.list, driver.BeginRenderPass
	if r.step.Kind == plan.Compute {
		begin = driver.BeginComputePass
	}
	first := len(r.colors)
	r.colors = append(r.colors, described.Colors...)
	described.Colors = r.colors[first:]
	r.Timer.attach(&described, TimedPart{Step: r.step, Resumed: r.breaks > 0})
	if r.Watcher != nil {
		r.Watcher.Began(len(list.Commands))
	}
	list.Commands = append(list.Commands, driver.Command{Op: begin, Args: args{uint32(len(list.Passes))}})
	list.Passes = append(list.Passes, described)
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
		p.Function()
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

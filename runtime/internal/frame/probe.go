package frame

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
)

// Intercept has Render call a function instead, until that is set to nil. Any goroutine may call it.
func (f *Frame) Intercept(render func(driver.Surface) error) {
	if render == nil {
		f.inspector.Store(nil)
	} else {
		f.inspector.Store(&render)
	}
}

// Inspection is a rendering that a tool looks into. It gives the pixels that Render would.
type Inspection struct {
	// Watcher must submit each command once. It is told of a probe as of a step with no pass.
	Watcher record.Watcher
	Probes  []*Probe
	Printer *record.Printer // in place of the device's, unless it is nil
}

// Probe is a place between two passes, at which a view holds all that has been written to it.
type Probe struct {
	After *record.Pass // or nil for the frame's end
	View  plan.View    // unset for an object of the device that no pass declares

	// Inspect sets one of these before it records. Step marks the probe's place in the plan.
	// Its one use is of View or, if no pass has resolved that, of View's samples.
	Step *plan.Step
	Err  error
}

// ErrStale is the error of a probe whose pass or target the frame no longer has, as after a resize.
var ErrStale = errors.New("the frame has changed meanwhile")

// Inspect is Render for a tool. It reports whether the frame was submitted.
func (f *Frame) Inspect(surface driver.Surface, in Inspection) (submitted bool, _ error) {
	err := f.whileRendering(surface, func(r rendering) (err error) {
		r.schedule, r.Watcher, r.Faithful, r.Printer = f.withProbes(r.schedule, in.Probes), in.Watcher, true, in.Printer
		submitted, err = f.submit(r)
		return err
	})
	return submitted, err
}

// withProbes returns a schedule like another, with a step for each probe that can have one.
func (f *Frame) withProbes(plain *schedule, probes []*Probe) *schedule {
	if len(probes) == 0 {
		return plain
	}
	if all, err := f.probed(plain, probes); err == nil {
		return all
	}
	var possible []*Probe
	for _, p := range probes {
		_, p.Err = f.probed(plain, []*Probe{p})
		if p.Err != nil && p.View.Resource != nil && !p.View.Resource.Buffer && p.View.Plane == plan.Current { // it may have only samples
			p.View = p.View.OfSamples()
			if _, err := f.probed(plain, []*Probe{p}); err == nil {
				p.Err = nil
			}
		}
		p.Step = nil
		if p.Err == nil {
			possible = append(possible, p)
		}
	}
	s, err := f.probed(plain, possible)
	if err == nil {
		return s
	}
	for _, p := range possible {
		p.Err = err
	}
	return plain
}

// probed plans a schedule again with probes among its passes. The result counts them after the frame's own.
func (f *Frame) probed(plain *schedule, probes []*Probe) (*schedule, error) {
	before := make([][]int, len(f.passes)+1) // by pass, the probes that come just before it
	for i, p := range probes {
		at, err := f.placeOf(p)
		if err != nil {
			return nil, err
		}
		before[at] = append(before[at], i)
	}
	input := f.planInput(f.fitting)
	var counted []int // for each of the planner's passes, the index that the recorder knows it by
	for at, here := range before {
		for _, i := range here {
			input.Passes, counted = append(input.Passes, probes[i].pass()), append(counted, len(f.passes)+i)
		}
		if at < len(f.passes) {
			input.Passes, counted = append(input.Passes, &f.passes[at].Pass), append(counted, at)
		}
	}
	planned, err := plan.Make(&input)
	if err != nil {
		return nil, err
	}
	recount(planned, counted)
	if err := f.checkRevived(plain.plan, planned); err != nil {
		return nil, err
	}
	for i, step := range planned.Steps {
		if step.Pass >= len(f.passes) {
			probes[step.Pass-len(f.passes)].Step = &planned.Steps[i]
		}
	}
	return scheduleOf(f.fitting, planned, plain.off)
}

// placeOf returns how many of the frame's passes come before a probe.
func (f *Frame) placeOf(p *Probe) (int, error) {
	if r := p.View.Resource; r != nil && f.objects[r] == nil {
		return 0, ErrStale
	}
	if p.After == nil {
		return len(f.passes), nil
	}
	at := slices.IndexFunc(f.passes, func(live *record.Live) bool { return live.Declared == p.After })
	if at < 0 {
		return 0, ErrStale
	}
	return at + 1 + len(f.passes[at].StandIns), nil
}

func (p *Probe) pass() *plan.Pass {
	pass := &plan.Pass{Name: "probe", Kind: plan.Probe, Keep: true}
	if p.View.Resource != nil {
		pass.Uses = []plan.View{p.View}
	}
	return pass
}

// recount gives the passes of a plan other indices.
func recount(p *plan.Plan, counted []int) {
	for i, step := range p.Steps {
		if step.Pass != plan.Derived {
			p.Steps[i].Pass = counted[step.Pass]
		}
	}
	for i, dropped := range p.Dropped {
		p.Dropped[i].Pass = counted[dropped.Pass]
	}
	pipelines := make([][]plan.Program, len(counted))
	for i, programs := range p.Pipelines {
		pipelines[counted[i]] = programs
	}
	p.Pipelines = pipelines
}

// checkRevived refuses probes that would make a dropped pass run, if that has a function.
// Looking must change nothing, and a function could change anything.
func (f *Frame) checkRevived(plain, probed *plan.Plan) error {
	for _, d := range plain.Dropped {
		if f.passes[d.Pass].Function != nil && !slices.ContainsFunc(probed.Dropped, func(still plan.Dropped) bool { return still.Pass == d.Pass }) {
			return fmt.Errorf("pass %q is dropped, as %s: to look at that, call its Keep before Compile", d.Name, d.Why)
		}
	}
	return nil
}

// TrySwitch switches a pass on or off, unless the frame could then not be planned. Call it between frames.
func (f *Frame) TrySwitch(p *record.Pass, on bool) error {
	if f.graph.owner.Rendering.Swap(true) {
		return errors.New("the graph is rendering")
	}
	defer f.graph.owner.Rendering.Store(false)
	if _, err := f.placeOf(&Probe{After: p}); err != nil {
		return err
	}
	wasOff := p.Off.Swap(!on)
	_, err := f.plan(f.fitting)
	if err != nil {
		p.Off.Store(wasOff)
	}
	return err
}

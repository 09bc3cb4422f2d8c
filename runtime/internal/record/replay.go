package record

import (
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/arena"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// replay is what a pass with no function recorded. Such a pass records the same
// in every frame while all that it names stays the same, so it is checked and resolved once.
type replay struct {
	replayBasis
	described driver.Pass
	commands  []driver.Command
	stores    []*store.Memory // of each use of the step
	objects   []usedObject
	values    []placedValue
}

type replayBasis struct {
	step   *plan.Step
	epoch  uint64 // of the device's pin: while it stays the same, no handle in the commands has been retired
	period uint64 // of the bind groups' cache, which releases those that are not asked for in time
	prints bool
}

type usedObject struct {
	object *store.Object
	state  store.State
	writes bool
}

// placedValue is a value from BindValue, and where the commands expect it.
type placedValue struct {
	data []byte
	arena.Place
}

func basisOf(u *usage) replayBasis {
	return replayBasis{u.step, u.Pin.Epoch, u.dev.groups.Period(), u.printer != nil}
}

// tryReplay adds the step's pass as it was last recorded, if that still holds.
// Otherwise it returns where to remember the pass, or nil if that cannot be replayed.
func (r *Recorder) tryReplay() (_ *replay, replayed bool) {
	isPass := r.step.Kind == plan.Render || r.step.Kind == plan.Compute
	if !isPass || r.pass == nil || r.pass.Custom || r.dev.Off&Replay != 0 || r.Watcher != nil {
		return nil, false
	}
	kept := &r.pass.replay
	if !kept.holds(&r.usage) {
		return kept, false
	}
	if !kept.putValues(r.pass.held.values, r.dev) {
		return nil, false // the values have moved from where the next frame will put them
	}
	r.replayed++
	r.addPass(&kept.described, kept.commands)
	return nil, true
}

// remember keeps the pass that was just recorded.
func (p *replay) remember(r *Recorder, described driver.Pass) {
	described.Colors = append(p.described.Colors[:0], described.Colors...)
	*p = replay{basisOf(&r.usage), described, append(p.commands[:0], r.body...), p.stores[:0], append(p.objects[:0], r.used...), p.values[:0]}
	for i := range r.step.Uses {
		p.stores = append(p.stores, r.Stores[r.step.Uses[i].Store])
	}
	for _, l := range r.pass.pipelines {
		for i, v := range l.values {
			p.values = append(p.values, placedValue{l.declared.values[i], v.Place})
		}
	}
}

// holds reports whether what the pass remembers still holds, and notes the uses of its objects.
func (p *replay) holds(u *usage) bool {
	if p.replayBasis != basisOf(u) {
		return false
	}
	for i, m := range p.stores {
		if u.Stores[p.step.Uses[i].Store] != m {
			return false
		}
	}
	for _, was := range p.objects {
		if !u.recording.UseAsBefore(was.object, was.writes, was.state) {
			return false
		}
	}
	return true
}

// putValues stores the pass's values. It fails, and forgets the pass, if they no longer land where they did.
func (p *replay) putValues(a *arena.Arena, d *Device) bool {
	for _, v := range p.values {
		if at, err := a.Put(v.data, d.uniformLimits.alignment); err != nil || at != v.Place {
			p.step = nil
			return false
		}
	}
	return true
}

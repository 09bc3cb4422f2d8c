package runtime

import (
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// replay is what a pass with no function recorded. Such a pass records the same
// in every frame while all that it names stays the same, so it is checked and resolved once.
type replay struct {
	replayBasis
	described driver.Pass
	commands  []driver.Command
	objects   []objectState
	values    []placedValue
}

type replayBasis struct {
	step     *plan.Step
	releases uint64 // of any object that commands can name
	// period ends often enough that the pass's bind groups never count as unused.
	period uint64
}

type objectState struct {
	object *object
	memory *memory
	size   int
}

// placedValue is a value from BindValue, and where the commands expect it.
type placedValue struct {
	data   []byte
	chunk  *chunk
	offset int
}

func (r *recorder) replayBasis() replayBasis {
	return replayBasis{r.step, r.dev.releases, r.dev.frames / (groupAge / 2)}
}

// remember keeps the pass that was just recorded.
func (r *recorder) remember(described driver.Pass) {
	p, kept := r.pass, &r.pass.replay
	described.Colors = append(kept.described.Colors[:0], described.Colors...)
	*kept = replay{r.replayBasis(), described, append(kept.commands[:0], r.body...), kept.objects[:0], kept.values[:0]}
	for _, o := range p.objects {
		if o.graph == nil || o.memory != nil { // a transient target's memory is the step's
			kept.objects = append(kept.objects, objectState{o, o.memory, o.size})
		}
	}
	for _, l := range p.pipelines {
		for i, v := range l.values {
			kept.values = append(kept.values, placedValue{l.declared.values[i], v.chunk, int(v.offset)})
		}
	}
}

// canReplay reports whether what the pass remembers still holds.
func (r *recorder) canReplay() bool {
	kept := &r.pass.replay
	if kept.replayBasis != r.replayBasis() {
		return false
	}
	for _, was := range kept.objects {
		o := was.object
		if o.memory != was.memory || o.size != was.size || o.closed.Load() {
			return false
		}
	}
	return true
}

// replayPass adds what the pass remembers to the list. It fails if the pass's values no longer land where they did.
func (r *recorder) replayPass() bool {
	kept := &r.pass.replay
	for _, v := range kept.values {
		c, at, err := r.pass.arena.reserve(r.dev, len(v.data), r.dev.uniformLimits.alignment)
		if err != nil || c != v.chunk || at != v.offset {
			kept.step = nil
			return false
		}
		c.store(at, v.data)
	}
	for _, was := range kept.objects {
		was.object.usedIn = r.scope
	}
	described, first := kept.described, len(r.colors)
	r.colors = append(r.colors, described.Colors...)
	described.Colors = r.colors[first:]
	r.addPass(described, kept.commands)
	return true
}

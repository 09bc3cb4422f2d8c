package plan

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Most of a frame's CPU time is the driver's cost for each pass, and on a tiled GPU each render pass also loads
// and stores its attachments. So neighbouring steps share one WebGPU pass wherever its usage rules allow.

// merge marks the steps that can go on in the pass of the step before.
func (p *planner) merge() {
	p.clearArraysEarly()
	steps := p.plan.Steps
	for first, end := 0, 1; first < len(steps); first, end = end, end+1 {
		for end < len(steps) && p.canFollow(steps[first:end], &steps[end]) {
			end++
		}
		if end-first == 1 {
			continue
		}
		label := labelOf(steps[first:end])
		for i := first + 1; i < end; i++ {
			steps[i].MergedAs = label
		}
	}
}

func labelOf(steps []Step) string {
	first, last := steps[0].Name, steps[len(steps)-1].Name
	if len(steps) == 2 {
		return first + " and " + last
	}
	return fmt.Sprintf("%s to %s (%d passes)", first, last, len(steps))
}

// clearArraysEarly moves the clears of scratch arrays ahead of the compute passes around them, which can then be merged.
// That is safe, since a clear comes before the first use of its array.
func (p *planner) clearArraysEarly() {
	clearsArray := func(s Step) bool { return s.Kind == Zero && s.Pass == Derived && s.Uses[0].Resource.Buffer }
	steps := p.plan.Steps
	for end := 0; end < len(steps); end++ {
		first := end
		var clears []Step
		for ; end < len(steps) && (steps[end].Kind == Compute || clearsArray(steps[end])); end++ {
			if steps[end].Kind == Zero {
				clears = append(clears, steps[end])
			}
		}
		if clears != nil {
			passes := slices.DeleteFunc(steps[first:end], clearsArray)
			copy(steps[first+len(clears):], passes)
			copy(steps[first:], clears)
		}
	}
}

// canFollow reports whether a step can go on in the WebGPU pass that some earlier ones share.
func (p *planner) canFollow(earlier []Step, step *Step) bool {
	before := &earlier[len(earlier)-1]
	switch {
	case before.Kind != step.Kind || before.Pass == Derived || step.Pass == Derived:
		return false
	case step.Kind == Compute: // each dispatch is a usage scope of its own
		return true
	case len(p.Passes[before.Pass].Colors) != len(p.Passes[step.Pass].Colors): // wgpu counts a gap at the end too
		return false
	}
	// A render pass is one usage scope, in which no draw is sure to see what another has written through a binding.
	return step.Kind == Render && goesOnWith(before.Uses, step.Uses) &&
		!p.passes[before.Pass].mayWriteBindings() && !p.passes[step.Pass].mayWriteBindings() &&
		!slices.ContainsFunc(step.Uses, func(use Use) bool { return use.Role == Resolve && p.mayRead(earlier, &use) })
}

// mayRead reports whether any of some steps can have a resolve target in a binding, which one pass cannot.
// Its texture may have held another target for them.
func (p *planner) mayRead(steps []Step, target *Use) bool {
	reads := func(use Use) bool { return use.Role == Read && use.Store == target.Store && use.Overlaps(target.Range) }
	return slices.ContainsFunc(steps, func(step Step) bool {
		// A material can hold a texture of the device that the pass has not declared.
		return slices.ContainsFunc(step.Uses, reads) || target.Resource.Life == Imported && p.passes[step.Pass].Custom
	})
}

// goesOnWith reports whether a render pass has the attachments of the one before, and takes them as that leaves them.
func goesOnWith(before, uses []Use) bool {
	attachments := 0
	for i := range before {
		switch a := &before[i]; a.Role {
		case Resolve: // it would show the next pass's draws too
			return false
		case Color, DepthStencil:
			attachments++
			if !slices.ContainsFunc(uses, func(b Use) bool { return b.loads(a) }) {
				return false
			}
		}
	}
	for i := range uses {
		if role := uses[i].Role; role == Color || role == DepthStencil {
			attachments--
		}
	}
	return attachments == 0
}

// loads reports whether an attachment is the same as an earlier one, and neither clears it nor differs in being read-only.
func (use *Use) loads(earlier *Use) bool {
	follows := func(first, second driver.Ops) bool {
		if first.Load == driver.LoadClear {
			return second.Load == driver.LoadKeep
		}
		return second.Load == first.Load
	}
	return use.Role == earlier.Role && use.Location == earlier.Location && use.Store == earlier.Store && use.Range == earlier.Range &&
		use.Format() == earlier.Format() && follows(earlier.Ops, use.Ops) && follows(earlier.StencilOps, use.StencilOps)
}

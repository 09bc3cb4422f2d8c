package diagnose

import (
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// findPartial reports a pipeline that shows, but without its nearest faces.
func (e *examiner) findPartial(s *step, p *pipeline) {
	culled := p.only(func(program *plan.Program) bool { return program.Vertex != nil && program.State.Cull == desc.CullBack })
	if culled.builds != nil && e.hasWrongWinding(s, culled) {
		e.add(Partial, s.Name, "The faces that it culls lie in front of those that it draws, which is right only for an empty room that is seen from outside. "+windingAdvice,
			"the pipeline %q draws its meshes inside out", p.name)
	}
	clipped := p.only(func(program *plan.Program) bool {
		return program.Vertex != nil && program.State.DepthTest != desc.Always && !program.Reversed && !program.State.DepthClamp
	})
	if clipped.builds != nil && e.dev.Info.Has(clampFeature) && isCut(e.nearest(s, clipped, desc.CullNone, true), e.nearest(s, clipped, desc.CullNone, false)) {
		e.add(Partial, s.Name, nearAdvice, "the near plane cuts away much of what the pipeline %q has in view", p.name)
	}
	if s.described.Depth.View == 0 && e.needsDepth(s, p) {
		e.add(Partial, s.Name, "The pass has no depth target, so each pixel shows what was drawn last. Give its targets a Depth.",
			"the pipeline %q draws far faces over near ones", p.name)
	}
}

// needsDepth reports whether the picture of an opaque pipeline depends on an order that is not sorted by depth, in either direction.
func (e *examiner) needsDepth(s *step, p *pipeline) bool {
	targets := s.colorTargets()
	opaque := p.only(func(program *plan.Program) bool {
		return program.Vertex != nil && program.State.Colors[targets[0].Location].Blend == desc.Blend{}
	})
	if opaque.builds == nil {
		return false
	}
	under := func(test desc.Compare) []float32 { return e.depths(s, opaque, test, opaque.first().State.Cull, false) }
	last, least, most := under(desc.Always), under(desc.Less), under(desc.Greater)
	covered, above, below := 0, 0, 0
	for i := range min(len(last), len(least), len(most)) {
		if least[i] < 1 {
			covered++
		}
		if last[i] > least[i] {
			above++
		}
		if last[i] < most[i] {
			below++
		}
	}
	if wrong := min(above, below); wrong < fewestTexels || 10*wrong < covered {
		return false
	}
	shaded := e.shade(s, opaque, targets[0])
	return shaded.count > 0 && !shaded.isFlat() // a mask of one colour is right in any order
}

// hasWrongWinding reports whether a pipeline's meshes are inside out, and are not the walls of a room.
func (e *examiner) hasWrongWinding(s *step, p *pipeline) bool {
	front, back := e.nearest(s, p, desc.CullBack, false), e.nearest(s, p, desc.CullFront, false)
	return isInsideOut(front, back) && !e.isRoom(s, p, back)
}

// isInsideOut reports whether back faces are nearer than front faces, at nine in ten of the pixels that have either.
func isInsideOut(front, back []float32) bool {
	covered, behind := 0, 0
	for i := range min(len(front), len(back)) {
		if front[i] < 1 || back[i] < 1 {
			covered++
		}
		if back[i] < front[i] && front[i] < 1 {
			behind++
		}
	}
	return behind >= fewestTexels && 10*behind >= 9*covered
}

// isCut reports whether a third of the pixels that would be covered with no clipping lose a face
// to the near plane. Less than that is common, as when a floor runs out of a light's box.
func isCut(unclipped, clipped []float32) bool {
	covered, cut := 0, 0
	for i := range min(len(unclipped), len(clipped)) {
		if unclipped[i] < 1 {
			covered++
		}
		if unclipped[i] <= 0 && clipped[i] > 0 {
			cut++
		}
	}
	return cut >= fewestTexels && 3*cut >= covered
}

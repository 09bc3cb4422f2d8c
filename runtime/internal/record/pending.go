package record

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
)

// Fallback is what a draw does while its pipeline is being made.
type Fallback uint32

// The fallbacks.
const (
	Wait Fallback = iota
	DrawBase
	SkipDraw
)

// Pending is how a recorder treats pipelines that are being made. Any goroutine may use its exported fields.
type Pending struct {
	Choice   atomic.Uint32 // a Fallback
	FellBack atomic.Bool   // some draw of the latest rendering did

	renderings uint64
}

// NextRendering is called before each.
func (p *Pending) NextRendering() {
	p.renderings++
	p.FellBack.Store(false)
}

// fallback returns that of the current step. A dispatch always waits, since its results may last.
func (r *Recorder) fallback() Fallback {
	if r.step.Kind != plan.Render || !r.pass.Custom {
		return Wait
	}
	return Fallback(r.Choice.Load())
}

// mustSkip reports whether a draw of a mesh layout is to be left out, because its build is not done.
func (l *livePipeline) mustSkip(mesh *pipeline.MeshLayout, withInstances bool) bool {
	r := l.rec
	if at := feedIndex(mesh, withInstances); at < len(l.feeds) && l.feeds[at] != nil || r.fallback() == Wait {
		return false
	}
	if _, build, err := r.dev.Pipelines.FeedFor(l.program, mesh, withInstances); err != nil || build.Done() {
		return false
	}
	r.FellBack.Store(true)
	return true
}

// prepareForms starts the pipeline's builds for every mesh layout, and returns them.
func (l *livePipeline) prepareForms() (making []*pipeline.Build) {
	for _, f := range l.known {
		making = append(making, l.rec.dev.Pipelines.Prepare(f.program)...)
	}
	return making
}

// standIn returns the pipeline to draw with in place of one that was started in the background.
func (r *Recorder) standIn(m *livePipeline) *livePipeline {
	if !slices.ContainsFunc(m.making, func(b *pipeline.Build) bool { return !b.Done() }) {
		m.making = nil
	} else if base := r.pass.members[m.declared.family.base]; r.fallback() == DrawBase && canStandIn(&base.planned, &m.planned) {
		r.FellBack.Store(true)
		return base
	}
	return m
}

// canStandIn reports whether a program can draw whatever meshes and materials a variant of it can.
func canStandIn(base, variant *plan.Program) bool {
	lacks := func(in desc.Varying) bool {
		return !slices.ContainsFunc(variant.Vertex.Inputs, func(v desc.Varying) bool { return v.Location == in.Location })
	}
	return base.State.Topology == variant.State.Topology &&
		(base.Vertex == nil || !slices.ContainsFunc(base.Vertex.Inputs, lacks)) &&
		!slices.ContainsFunc(variant.Idle, func(slot desc.Slot) bool { return !slices.Contains(base.Idle, slot) })
}

// Warm checks every variant of a pass that has been named, and starts its pipelines for every mesh layout. Call it between frames.
func (r *Recorder) Warm(pass *Live, passes []*Live, sized *plan.Plan) (making []*pipeline.Build, _ error) {
	var errs []error
	for _, declared := range pass.Declaration.pipelines {
		if declared.isVariant() {
			continue
		}
		for _, v := range declared.family.named() {
			if m := pass.members[v]; m != nil {
				m.wanted = r.renderings
			} else if _, err := r.admit(pass, v, passes, sized); err != nil {
				errs = append(errs, err)
			}
		}
	}
	for _, l := range pass.pipelines {
		making = append(making, l.prepareForms()...)
	}
	return making, errors.Join(errs...)
}

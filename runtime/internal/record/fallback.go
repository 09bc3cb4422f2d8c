package record

import (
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
	FellBack atomic.Bool   // some draw of the latest rendering took the fallback

	renderings uint64
}

func (p *Pending) nextRendering() {
	p.renderings++
	p.FellBack.Store(false)
}

// canSubstitute reports whether a program can draw whatever meshes and materials a variant of it can.
func canSubstitute(base, variant *plan.Program) bool {
	lacks := func(in desc.Varying) bool {
		return !slices.ContainsFunc(variant.Vertex.Inputs, func(v desc.Varying) bool { return v.Location == in.Location })
	}
	return base.State.Topology == variant.State.Topology &&
		(base.Vertex == nil || !slices.ContainsFunc(base.Vertex.Inputs, lacks)) &&
		!slices.ContainsFunc(variant.Idle, func(slot desc.Slot) bool { return !slices.Contains(base.Idle, slot) })
}

// fallback returns the current step's fallback. A dispatch always waits, since its results may last.
func (r *Recorder) fallback() Fallback {
	if r.step.Kind != plan.Render || !r.pass.Custom {
		return Wait
	}
	return Fallback(r.Choice.Load())
}

// substitute returns the pipeline to draw with in place of one that was started in the background.
func (r *Recorder) substitute(m *livePipeline) *livePipeline {
	if !slices.ContainsFunc(m.making, func(b *pipeline.Build) bool { return !b.Done() }) {
		m.making = nil
	} else if base := r.pass.members[m.declared.family.base]; r.fallback() == DrawBase && canSubstitute(base.planned, m.planned) {
		r.FellBack.Store(true)
		return base
	}
	return m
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

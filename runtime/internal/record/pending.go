package record

import (
	"slices"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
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

// canStandIn reports whether a program can draw whatever meshes and materials a variant of it can.
func canStandIn(base, variant *plan.Program) bool {
	lacks := func(in desc.Varying) bool {
		return !slices.ContainsFunc(variant.Vertex.Inputs, func(v desc.Varying) bool { return v.Location == in.Location })
	}
	return base.State.Topology == variant.State.Topology &&
		(base.Vertex == nil || !slices.ContainsFunc(base.Vertex.Inputs, lacks)) &&
		!slices.ContainsFunc(variant.Idle, func(slot desc.Slot) bool { return !slices.Contains(base.Idle, slot) })
}

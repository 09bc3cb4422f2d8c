package runtime

import (
	"context"

	"github.com/wgslgen/wgslgen/runtime/internal/record"
)

// Variant returns the pipeline with more options, over those that it has. It
// allocates only the first time, so call it for each draw, or keep its result.
// A pipeline and its variants share their materials and values.
//
// A variant is checked and made at its first draw or by [Frame.Warm]. One that
// is named before Compile is planned, checked and made with its pass.
func (p *Pipeline) Variant(options ...Option) *Pipeline {
	return (*Pipeline)(p.inner().Variant(options))
}

// Fallback is what a draw does if the driver has yet to make its pipeline,
// because its variant or the layout of its mesh is new. A dispatch always waits.
type Fallback uint32

// The fallbacks. With any but Wait, pipelines are made in the background.
const (
	Wait     = Fallback(record.Wait)     // the default: the frame is late, and right
	DrawBase = Fallback(record.DrawBase) // draw with the constructor's own pipeline where that can, and else skip the draw
	SkipDraw = Fallback(record.SkipDraw) // draw nothing
)

// SetFallback chooses what the frame's draws do while their pipelines are being made.
func (f *Frame) SetFallback(fallback Fallback) {
	if !f.unset() {
		f.inner().Pending().Choice.Store(uint32(fallback))
	}
}

// FellBack reports whether a draw of the latest Render took the fallback, so that a later one will look different.
func (f *Frame) FellBack() bool { return !f.unset() && f.inner().Pending().FellBack.Load() }

// Warm checks every variant of the frame's pipelines that has been named so far, makes
// them in parallel for every mesh layout so far, and waits. Call it between frames.
func (f *Frame) Warm(ctx context.Context) error {
	if f.unset() {
		return errNoFrame
	}
	return f.inner().Warm(ctx)
}

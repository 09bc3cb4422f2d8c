package runtime

import (
	"errors"

	"github.com/wgslgen/wgslgen/runtime/internal/frame"
)

// TimeLater asks for the GPU's time for each render and compute pass in the frame's next Render.
// It takes the feature "timestamp-query", without which the request's error wraps [errors.ErrUnsupported].
func (f *Frame) TimeLater() Request[[]Timing] {
	if f.unset() {
		return failed[[]Timing](errNoFrame)
	}
	return Request[[]Timing]{frame.TimeLater[Timing](f.inner())}
}

// Query calls draw, whose draws make up the occlusion query of an index. Call it from the draw function.
// The GPU runs the query only in a frame that [RenderPass.VisibleLater] has asked about.
func (p RenderPass[T]) Query(index int, draw func()) { p.recorded().Query(index, draw) }

// VisibleLater asks for the results of the pass's occlusion queries in the next Render. The answer says, by
// index, whether any sample passed the scissor, depth and stencil tests. It ends with the greatest index that was queried.
func (p RenderPass[T]) VisibleLater() Request[[]bool] {
	if p.inner().Graph == nil {
		return failed[[]bool](errors.New("the pass is not set: make it with NewPass"))
	}
	return Request[[]bool]{p.inner().VisibleLater()}
}

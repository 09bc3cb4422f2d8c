package record

import (
	"math"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// depthRange is a viewport's least and greatest depth, which the form desc.DepthRange reads.
type depthRange [2]float32

var allDepths = depthRange{0, 1}

var depthBinding = hidden{
	pipeline.Hidden{Binding: desc.Binding{
		Name: "to clamp frag_depth to the viewport's range", Number: desc.DepthBinding,
		Type: desc.Uniform, Visibility: desc.Fragment, MinSize: store.SizeOf[depthRange](),
	}},
	func(r *Recorder, _ *liveGroup) (driver.GroupEntry, error) {
		return r.hiddenValue(store.BytesOf(&r.pipeline.depths))
	},
}

func (r *Recorder) viewportDepths() depthRange {
	viewport := &r.state[0]
	return depthRange{math.Float32frombits(viewport[4]), math.Float32frombits(viewport[5])}
}

// followDepths has the pipeline's next draw clamp its depth to the viewport that is set now.
func (l *livePipeline) followDepths() {
	depths := l.rec.viewportDepths()
	if depths == l.depths {
		return
	}
	if err := l.switchTo(l.forms | desc.DepthRange); err != nil {
		l.rec.fail(err)
		return
	}
	l.depths, l.groups[0].command.Handle, l.dirty = depths, 0, l.dirty|1
}

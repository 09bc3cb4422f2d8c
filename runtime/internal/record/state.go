package record

import (
	"fmt"
	"math"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// recording returns the recorder if the function of a pass, which may be nil, is running. Otherwise it reports what was called.
func (p *Pass) recording(call string) *Recorder {
	switch {
	case p == nil || p.owner == nil:
		(*Owner).misplaced(nil, fmt.Errorf("%s was called on a pass that is not set: make it with its constructor first", call))
	case p.recorder == nil:
		p.owner.misplaced(fmt.Errorf("%s was called outside the draw function of the pass %q", call, p.Name))
	default:
		return p.recorder
	}
	return nil
}

// Area returns the size of the pass's targets.
func (p *Pass) Area() plan.Size {
	if r := p.recording("Size"); r != nil {
		return r.area
	}
	return plan.Size{}
}

// SetViewport records a viewport.
func (p *Pass) SetViewport(x, y, width, height, near, far float32) {
	r := p.recording("SetViewport")
	if r == nil {
		return
	}
	side := float32(r.dev.Limit("maxTextureDimension2D"))
	fits := func(at, length float32) bool {
		return 0 <= length && length <= side && -2*side <= at && at+length <= 2*side-1
	}
	if !fits(x, width) || !fits(y, height) || !(0 <= near && near <= far && far <= 1) {
		r.fail(fmt.Errorf("the viewport (%v, %v, %v, %v) with depths %v to %v is out of range: a side is 0 to %v, and depths ascend within 0 to 1",
			x, y, width, height, near, far, side))
		return
	}
	r.setState(driver.SetViewport, floatArgs(x, y, width, height, near, far))
}

// SetScissor records a scissor rectangle.
func (p *Pass) SetScissor(x, y, width, height int) {
	r := p.recording("SetScissor")
	if r == nil {
		return
	}
	if min(x, y, width, height) < 0 || width > r.area.Width-x || height > r.area.Height-y {
		r.fail(fmt.Errorf("the scissor rectangle (%d, %d, %d, %d) does not fit the targets, which are %d × %d", x, y, width, height, r.area.Width, r.area.Height))
		return
	}
	r.setState(driver.SetScissor, args{uint32(x), uint32(y), uint32(width), uint32(height)})
}

// SetBlendConstant records a blend constant.
func (p *Pass) SetBlendConstant(red, green, blue, alpha float32) {
	r := p.recording("SetBlendConstant")
	if r == nil {
		return
	}
	if sum := float64(red) + float64(green) + float64(blue) + float64(alpha); math.IsNaN(sum) || math.IsInf(sum, 0) {
		r.fail(fmt.Errorf("the blend constant (%v, %v, %v, %v) is not finite", red, green, blue, alpha))
		return
	}
	r.setState(driver.SetBlendConstant, floatArgs(red, green, blue, alpha))
}

// SetStencilReference records a stencil reference.
func (p *Pass) SetStencilReference(value uint8) {
	if r := p.recording("SetStencilReference"); r != nil {
		r.setState(driver.SetStencilReference, args{uint32(value)})
	}
}

func floatArgs(values ...float32) (a args) {
	for i, v := range values {
		a[i] = math.Float32bits(v)
	}
	return a
}
